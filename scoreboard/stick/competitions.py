"""Carries the competitions from table to table: each download takes in every board's copy on the stick."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from scoreboard.club import competition_file, forgotten
from scoreboard.club.competition_file import FILE, LARGEST, Fact, merged, read_facts
from scoreboard.club.forgotten import Forgotten
from scoreboard.files import disk
from scoreboard.journal.erasing import in_json_file
from scoreboard.stick.folder import Folder
from scoreboard.stick.folder_update import FolderUpdate
from scoreboard.stick.forgetting import lacking_in


def take_from_stick(data: Path, stick: Folder, boards: Sequence[str]) -> list[str]:
    """Merges the copies in these boards' folders into this board's file, and returns what went wrong."""
    facts: list[Fact] = []
    problems = []
    for board in boards:
        try:
            if content := stick.read(f"{board}/{FILE}", LARGEST):
                theirs = forgotten.read(stick.read(f"{board}/{forgotten.FILE}", forgotten.LARGEST))
                gone = Forgotten(lacking_in(theirs, forgotten.load_or_empty(data)))
                facts = merged([*facts, *read_facts(in_json_file(gone, content))])
        except (ValueError, OSError):
            problems.append(f"{ascii(board)[1:-1]}: {FILE} cannot be read")
    try:
        if facts:
            competition_file.take_in(data, facts)
    except (ValueError, OSError):
        problems.append("The stick's competitions could not be saved on the board")
    return problems


def put_competitions(update: FolderUpdate, data: Path, gone: Forgotten) -> None:
    """Puts the board's file in the download, unless the copy that is there has something that it lacks."""
    old = update.find(FILE)
    kept = in_json_file(gone, (old and update.folder.read(old.path, LARGEST)) or b"")
    on_stick: list[Fact] = []
    with suppress(ValueError, OSError):
        on_stick = read_facts(kept)
    with suppress(ValueError, FileNotFoundError, PermissionError):
        content = disk.read_at(data / FILE, 0, LARGEST)
        if merged([*on_stick, *(ours := read_facts(content))]) == ours:
            update.put(FILE, content)
            return
    if kept:
        update.put(FILE, kept)


def restore_competitions(copy: Path, data: Path, gone: Forgotten) -> Iterator[str]:
    """Merges a download's competitions into the board's, and yields what to tell the user."""
    try:
        if competition_file.take_in(data, read_facts(in_json_file(gone, disk.read_at(copy, 0, LARGEST)))):
            yield "The competitions are restored"
    except ValueError:
        yield f"{FILE} in the download cannot be read"

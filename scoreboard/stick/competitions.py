"""Carries the competitions from table to table: a download takes in every board's copy on the stick."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from scoreboard.club import competition_file, forgotten
from scoreboard.club.competition_file import FILE, LARGEST, Fact, merged, read_facts
from scoreboard.club.forgotten import Forgotten
from scoreboard.files import disk
from scoreboard.journal.erasing import in_json_file
from scoreboard.records.event_matches import keep_other_tables
from scoreboard.records.index import Index
from scoreboard.stick.copies import played_on
from scoreboard.stick.folder import Folder
from scoreboard.stick.folder_update import FolderUpdate
from scoreboard.stick.forgetting import lacking_in
from scoreboard.stick.layout import MOST_BOARDS, downloads_on


def has_news(data: Path, stick: Folder, own: str) -> bool:
    """Says whether the stick might change this board's competitions or its ladder. `own` is its folder."""
    boards = list(downloads_on(stick))[:MOST_BOARDS]
    ours: list[Fact] = []
    with suppress(ValueError, OSError):
        ours = competition_file.load_facts(data)
    has_other_table = any(board != own for board in boards)
    # On a blank card the other folder is likely its own download, which it is about to offer to restore.
    if has_other_table and (competition_file.competitions_of(ours) or any(True for _ in played_on(data))):
        return True
    return merged([*ours, *_facts_on(stick, boards, data)[0]]) != ours


def take_from_stick(data: Path, stick: Folder, boards: Sequence[str]) -> list[str]:
    """Merges the copies in these boards' folders into this board's file, and returns what went wrong."""
    facts, problems = _facts_on(stick, boards[:MOST_BOARDS], data)
    try:
        if facts:
            competition_file.take_in(data, facts)
    except (ValueError, OSError):
        problems.append("The stick's competitions could not be saved on the board")
    return problems


def take_results(index: Index) -> list[str]:
    """Keeps the other tables' results that the index has just read, and returns what went wrong."""
    try:
        keep_other_tables(index.db, index.data)
    except OSError:
        return ["The other tables' results could not be saved on the board"]
    return []


def _facts_on(stick: Folder, boards: Sequence[str], data: Path) -> tuple[list[Fact], list[str]]:
    """Returns the facts in these boards' folders, less any forgotten name, and what could not be read."""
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
    return facts, problems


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

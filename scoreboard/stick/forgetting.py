"""Brings the decisions to forget together on a stick, and names what still holds a forgotten name there."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from scoreboard.club import forgotten
from scoreboard.club.forgotten import Decision, Forgotten
from scoreboard.club.roster_file import LARGEST_WORKBOOK, read_file
from scoreboard.model.member import Member
from scoreboard.snooker import UnreadableError
from scoreboard.snooker.text import decode
from scoreboard.stick import checksums
from scoreboard.stick.checksums import ChecksumList
from scoreboard.stick.folder import Folder

MOST_FILES_READ = 200
DEEPEST = 3


def decisions_in(board_folder: Folder) -> list[Decision]:
    return forgotten.read(board_folder.read(forgotten.FILE, forgotten.LARGEST))


def for_all_tables(own: Sequence[Decision], others: Iterable[Decision]) -> list[Decision]:
    """Returns every decision, numbered so that one member has one label, and no two members share one."""
    every = {one.id: one for one in own}
    for one in others:
        if one.id not in every and len(every) < forgotten.MOST_DECISIONS:
            same = next((known for known in every.values() if known.is_like(one)), None)
            number = same.number if same else forgotten.free_number(every.values(), one.number)
            every[one.id] = one._replace(number=number)
    return list(every.values())


def lacking_in(theirs: Sequence[Decision], every: Iterable[Decision]) -> list[Decision]:
    """Returns the decisions that another board has not made for itself."""
    return [one for one in every if not any(map(one.is_like, theirs))]


def as_members(decisions: Iterable[Decision]) -> list[Member]:
    """Returns a roster on which each former member's id leads to his label."""
    return [Member(one.label, id=one.id) for one in decisions]


def users_files_with_names(folder: Folder, gone: Forgotten, depth: int) -> Iterator[str]:
    """Yields each file that no download wrote, or that was edited since, and that has a forgotten name."""
    ours = {one.path for one in ChecksumList(folder)}
    theirs = (path for path in _paths(folder, "", depth) if path not in ours)
    for _, path in zip(range(MOST_FILES_READ), theirs, strict=False):
        with suppress(OSError, UnreadableError):
            if _has_name(folder.read(path, LARGEST_WORKBOOK) or b"", path, gone):
                yield path


def _paths(folder: Folder, start: str, depth: int) -> Iterator[str]:
    for name in folder.names(start):
        path = f"{start}/{name}" if start else name
        if folder.has_file(path):
            yield path
        elif depth > 1 and name != checksums.FOLDER and folder.has_folder(path):
            with suppress(OSError):
                yield from _paths(folder, path, depth - 1)


def _has_name(content: bytes, path: str, gone: Forgotten) -> bool:
    if path.lower().endswith(".xlsx"):
        members = read_file(content).members
        return gone.in_members(members) != members
    # A spreadsheet of strokes has thousands of lines, and few different cells.
    pieces = set(decode(content).replace("\n", ",").split(","))
    return any(gone.in_text(piece) != piece for piece in pieces)

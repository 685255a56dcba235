"""Which folder on a stick is this board's.

A name is not enough: two boards may share one, a board may be renamed, and a new SD card numbers its
matches from 1 again. A folder is ours if we hold all that was downloaded into it. So a download never
replaces the only copy of anything.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from scoreboard.club import roster
from scoreboard.journal.reader import MATCHES, journal_numbers, journal_path
from scoreboard.stick.copies import LARGEST_JOURNAL, Lines, identity_of, kept_paths
from scoreboard.stick.folder import Folder, checksum, spellings
from scoreboard.stick.manifest import FOLDER, TOP, ManifestError, manifest_names, read_manifest
from scoreboard.stick.summary_cache import JournalStamp

MATCHES_IN_A_GROUP = 250
ALL_TABLES = "All tables"
"""The folder for the records of several boards. No board's folder takes this name."""

_DEVICE_NAME = r"(?i)(con|prn|aux|nul|com[0-9]|lpt[0-9])(\.|$)"
_UNUSABLE = (OSError, ManifestError, ValueError, LookupError, TypeError, AttributeError)


class _Downloaded(NamedTuple):
    """One journal in a board's folder."""

    number: int
    stamp: JournalStamp
    read: Callable[[], bytes | None]


def folder_name(board: str) -> str:
    """The board's name, changed where FAT or Windows would refuse it or take it for a path."""
    name = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "-", board).strip(" .") or "Snooker"
    return f"_{name}" if re.match(_DEVICE_NAME, name) or is_all_tables(name) else name


def is_all_tables(name: str) -> bool:
    return _is_spelling(name, ALL_TABLES)


def is_named_after(name: str, board: str) -> bool:
    return _is_spelling(name, folder_name(board))


def group_of(number: int) -> str:
    """The name of the folder that holds a match. FAT is slow with thousands of names in one folder."""
    first = (number - 1) // MATCHES_IN_A_GROUP * MATCHES_IN_A_GROUP + 1
    return f"{max(0, first):06}-{first + MATCHES_IN_A_GROUP - 1:06}"


def find_destination(stick: Folder, board: str, data: Path) -> str:
    """The name of the folder to download into. It may be an earlier name of the board. Nothing is written."""
    card = _Card(data)
    namesakes = [name for name in stick.names() if is_named_after(name, board)]
    for holds in (card.holds_in_place, card.holds_anywhere):
        for name in namesakes:
            if _is_ours(stick, name, data, holds):
                return name
    for name in stick.names():
        if name not in namesakes and _was_ours(stick, name, card):
            return name
    return next(
        name
        for name in spellings(folder_name(board))
        if stick.status(name) is None or _is_vacant(stick, name)
    )


def rename_after(stick: Folder, name: str, board: str) -> str:
    """Gives the folder of a board that was renamed its new name, and returns that."""
    if is_named_after(name, board) or not stick.has_folder(name):
        return name
    new_name = next(one for one in spellings(folder_name(board)) if stick.status(one) is None)
    stick.move(name, stick, new_name)
    stick.sync()
    return new_name


def board_of(board_folder: Folder) -> str:
    """The name of the board that last wrote a folder, or "" if that cannot be told."""
    with suppress(*_UNUSABLE):
        if board := read_manifest(board_folder, TOP).notes.get("board"):
            return str(board)
        for group in _groups(board_folder):
            for note in read_manifest(board_folder, group).notes.values():
                return str(note["board"])
    return ""


class _Card:
    """The journals on the board."""

    def __init__(self, data: Path) -> None:
        self.data = data

    def holds_in_place(self, copy: _Downloaded) -> bool:
        """Whether the journal of that number starts with all that was downloaded of it.

        It is always read, because a failing card spoils a file and leaves its size and time as they were.
        """
        with suppress(OSError), journal_path(self.data, copy.number).open("rb") as file:
            return checksum(file, copy.stamp.good_size) == copy.stamp.crc
        return False

    def holds_anywhere(self, copy: _Downloaded) -> bool:
        """A restore may have given the match another number, put that copy aside, or found it empty."""
        if self.holds_in_place(copy):
            return True
        if (content := copy.read()) is None:
            return False
        lines = Lines(content)
        if lines.is_unplayed:
            return True
        held = (path.read_bytes() for path in self._paths.get(lines.identity, ()))
        return any(one == content or (lines.identity and Lines(one).includes(lines)) for one in held)

    @cached_property
    def _paths(self) -> dict[bytes | None, list[Path]]:
        journals = [journal_path(self.data, number) for number in journal_numbers(self.data)]
        paths: dict[bytes | None, list[Path]] = {}
        for path in journals + kept_paths(self.data):
            with suppress(OSError):
                paths.setdefault(identity_of(path), []).append(path)
        return paths


def _is_spelling(name: str, wanted: str) -> bool:
    return bool(re.fullmatch(rf"{re.escape(wanted)}( \([0-9]+\))?", name, re.IGNORECASE))


def _groups(board_folder: Folder) -> list[str]:
    return [group for group in manifest_names(board_folder) if group != TOP]


def _is_vacant(stick: Folder, name: str) -> bool:
    """Whether it is a folder with no download in it, which the user made, perhaps for a players.csv."""
    try:
        with stick.child(name) as board_folder:
            return board_folder.is_writable() and not (
                board_folder.status(FOLDER) or board_folder.status(MATCHES)
            )
    except OSError:
        return False


def _was_ours(stick: Folder, name: str, card: _Card) -> bool:
    """Whether we wrote it under an earlier name. A folder that its owner has renamed is left to him."""
    with suppress(OSError), stick.child(name) as board_folder:
        board = board_of(board_folder)
        if board and is_named_after(name, board) and _groups(board_folder):
            return _is_ours(stick, name, card.data, card.holds_in_place)
    return False


def _is_ours(stick: Folder, name: str, data: Path, holds: Callable[[_Downloaded], bool]) -> bool:
    try:
        with stick.child(name) as board_folder:
            known_roster = read_manifest(board_folder, TOP).notes.get("roster")
            if (
                not board_folder.has_folder(FOLDER)
                or not board_folder.is_writable()
                or not _has_no_obstacle(board_folder)
            ):
                return False
            if not (groups := _groups(board_folder)):
                return known_roster in (None, *roster.history(data))
            return all(holds(copy) for group in groups for copy in _downloaded(board_folder, group))
    except _UNUSABLE:
        return False


def _downloaded(board_folder: Folder, group: str) -> list[_Downloaded]:
    manifest = read_manifest(board_folder, group)

    def downloaded(number: int, note: dict[str, Any]) -> _Downloaded:
        def read() -> bytes | None:
            name = manifest.files[f"{number:06}.journal"].name
            with board_folder.child(MATCHES) as groups, groups.child(group) as folder:
                return folder.read(name, LARGEST_JOURNAL)

        return _Downloaded(number, JournalStamp(*note["source"]), read)

    return [downloaded(int(number), note) for number, note in manifest.notes.items()]


def _has_no_obstacle(board_folder: Folder) -> bool:
    """Whether no link or file stands where a folder of ours belongs."""
    if board_folder.status(MATCHES) is None:
        return True
    with board_folder.child(MATCHES) as groups:
        return all(groups.has_folder(name) for name in groups.names() if re.fullmatch(r"\d+-\d+", name))

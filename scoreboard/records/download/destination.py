"""Which folder on a stick is this board's.

A name is not enough: two boards may share one, and a new SD card numbers its matches from 1 again.
A folder is ours if every journal that was downloaded into it is the start of the one that we hold.
So a download never replaces the only copy of anything.
"""

import re
from pathlib import Path
from typing import Any, NamedTuple

from scoreboard.records import roster
from scoreboard.records.download.folder import Folder, checksum, spellings
from scoreboard.records.download.manifest import FOLDER, TOP, LedgerError, ledger_names, read_ledger
from scoreboard.records.journal import MATCHES, journal_path

MATCHES_IN_A_FOLDER = 250

_DEVICE_NAME = r"(?i)(con|prn|aux|nul|com[0-9]|lpt[0-9])(\.|$)"


class Source(NamedTuple):
    """A journal on the board, as it was when it was downloaded."""

    size: int
    modified: int
    good_size: int
    crc: int
    """Of the good lines. A torn tail after them may since have been trimmed."""

    def is_unchanged(self, path: Path) -> bool:
        found = path.stat()
        return (found.st_size, found.st_mtime_ns) == (self.size, self.modified)


def folder_name(board: str) -> str:
    """The board's name, less what FAT, Windows or a path would make something else of."""
    name = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "-", board).strip(" .") or "Snooker"
    return f"_{name}" if re.match(_DEVICE_NAME, name) else name


def run_of(number: int) -> str:
    """The folder for a match. FAT grows slow, and then full, with many thousands of names in one."""
    first = (number - 1) // MATCHES_IN_A_FOLDER * MATCHES_IN_A_FOLDER + 1
    return f"{max(0, first):06}-{first + MATCHES_IN_A_FOLDER - 1:06}"


def find_home(stick: Folder, board: str, data: Path) -> str:
    """The name of the folder to download into. Nothing is written."""
    wanted = folder_name(board)
    pattern = re.compile(rf"{re.escape(wanted)}( \([0-9]+\))?", re.IGNORECASE)
    for name in stick.names():
        if pattern.fullmatch(name) and _is_ours(stick, name, data):
            return name
    return next(name for name in spellings(wanted) if stick.status(name) is None or _is_vacant(stick, name))


def _is_vacant(stick: Folder, name: str) -> bool:
    """A folder that the user made, perhaps for a players.csv."""
    try:
        with stick.child(name) as home:
            return home.is_writable() and not (home.status(FOLDER) or home.status(MATCHES))
    except OSError:
        return False


def _is_ours(stick: Folder, name: str, data: Path) -> bool:
    try:
        with stick.child(name) as home:
            known_roster = read_ledger(home, TOP).notes.get("roster")
            runs = [run for run in ledger_names(home) if run != TOP]
            if not home.has_folder(FOLDER) or not home.is_writable() or not _has_no_obstacle(home):
                return False
            if not runs:
                return known_roster in (None, *roster.history(data))
            return all(_continues(read_ledger(home, run).notes, data) for run in runs)
    except (OSError, LedgerError, ValueError, LookupError, TypeError):
        return False


def _has_no_obstacle(home: Folder) -> bool:
    """Whether no link or file stands where a folder of ours belongs."""
    if home.status(MATCHES) is None:
        return True
    with home.child(MATCHES) as runs:
        return all(runs.has_folder(name) for name in runs.names() if re.fullmatch(r"\d+-\d+", name))


def _continues(notes: dict[str, Any], data: Path) -> bool:
    for number, note in notes.items():
        source, path = Source(*note["source"]), journal_path(data, int(number))
        if not source.is_unchanged(path):
            with path.open("rb") as file:
                if checksum(file, source.good_size) != source.crc:
                    return False
    return True

"""Which folder on a stick is this board's.

A name is not enough: two boards may share one, and a new SD card numbers its matches from 1 again.
A folder is ours if every journal that was downloaded into it is the start of the one that we hold.
So a download never replaces the only copy of anything.
"""

import re
from pathlib import Path
from typing import Any

from scoreboard.records import roster
from scoreboard.records.download.folder import Folder, checksum, spellings
from scoreboard.records.download.manifest import FOLDER, TOP, ManifestError, manifest_names, read_manifest
from scoreboard.records.journal import MATCHES, journal_path
from scoreboard.records.summary_cache import JournalStamp

MATCHES_IN_A_GROUP = 250

_DEVICE_NAME = r"(?i)(con|prn|aux|nul|com[0-9]|lpt[0-9])(\.|$)"


def folder_name(board: str) -> str:
    """The board's name, changed where FAT or Windows would refuse it or take it for a path."""
    name = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "-", board).strip(" .") or "Snooker"
    return f"_{name}" if re.match(_DEVICE_NAME, name) else name


def group_of(number: int) -> str:
    """The name of the folder that holds a match. FAT is slow with thousands of names in one folder."""
    first = (number - 1) // MATCHES_IN_A_GROUP * MATCHES_IN_A_GROUP + 1
    return f"{max(0, first):06}-{first + MATCHES_IN_A_GROUP - 1:06}"


def find_destination(stick: Folder, board: str, data: Path) -> str:
    """The name of the folder to download into. Nothing is written."""
    wanted = folder_name(board)
    pattern = re.compile(rf"{re.escape(wanted)}( \([0-9]+\))?", re.IGNORECASE)
    for name in stick.names():
        if pattern.fullmatch(name) and _is_ours(stick, name, data):
            return name
    return next(name for name in spellings(wanted) if stick.status(name) is None or _is_vacant(stick, name))


def _is_vacant(stick: Folder, name: str) -> bool:
    """Whether it is a folder with no download in it, which the user made, perhaps for a players.csv."""
    try:
        with stick.child(name) as board_folder:
            return board_folder.is_writable() and not (
                board_folder.status(FOLDER) or board_folder.status(MATCHES)
            )
    except OSError:
        return False


def _is_ours(stick: Folder, name: str, data: Path) -> bool:
    try:
        with stick.child(name) as board_folder:
            known_roster = read_manifest(board_folder, TOP).notes.get("roster")
            groups = [group for group in manifest_names(board_folder) if group != TOP]
            if (
                not board_folder.has_folder(FOLDER)
                or not board_folder.is_writable()
                or not _has_no_obstacle(board_folder)
            ):
                return False
            if not groups:
                return known_roster in (None, *roster.history(data))
            return all(_board_has_all(read_manifest(board_folder, group).notes, data) for group in groups)
    except (OSError, ManifestError, ValueError, LookupError, TypeError):
        return False


def _has_no_obstacle(board_folder: Folder) -> bool:
    """Whether no link or file stands where a folder of ours belongs."""
    if board_folder.status(MATCHES) is None:
        return True
    with board_folder.child(MATCHES) as groups:
        return all(groups.has_folder(name) for name in groups.names() if re.fullmatch(r"\d+-\d+", name))


def _board_has_all(notes: dict[str, Any], data: Path) -> bool:
    """Whether each journal on the board starts with all that was downloaded of it."""
    for number, note in notes.items():
        stamp, path = JournalStamp(*note["source"]), journal_path(data, int(number))
        if not stamp.is_unchanged(path):
            with path.open("rb") as file:
                if checksum(file, stamp.good_size) != stamp.crc:
                    return False
    return True

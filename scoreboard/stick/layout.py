"""Names a board's folder on a stick, and finds the downloads and their journals."""

import re
from collections.abc import Iterator
from contextlib import suppress

from scoreboard.journal.reader import MATCHES
from scoreboard.stick.checksums import ChecksumList
from scoreboard.stick.folder import Folder

ALL_TABLES = "All tables"
"""The folder for the records of several boards. No board's folder takes this name."""
MOST_BOARDS = 32
JOURNAL = re.compile(r"(?!0{6})([0-9]{6})( \([0-9]+\))?\.journal")

_GROUP = re.compile(r"[0-9]{6}-[0-9]{6,7}")
_DEVICE_NAME = r"(?i)(con|prn|aux|nul|com[0-9]|lpt[0-9])(\.|$)"


def folder_name(board: str) -> str:
    """Returns the board's name, changed where FAT or Windows would refuse it or take it for a path."""
    name = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "-", board).strip(" .") or "Snooker"
    return f"_{name}" if re.match(_DEVICE_NAME, name) or is_all_tables(name) else name


def is_all_tables(name: str) -> bool:
    return _is_spelling(name, ALL_TABLES)


def is_named_after(name: str, board: str) -> bool:
    return _is_spelling(name, folder_name(board))


def _is_spelling(name: str, wanted: str) -> bool:
    return bool(re.fullmatch(rf"{re.escape(wanted)}( \([0-9]+\))?", name, re.IGNORECASE))


def groups_in(board_folder: Folder) -> list[str]:
    """Returns the paths of the folders that hold its matches."""
    names = board_folder.names(MATCHES) if board_folder.has_folder(MATCHES) else []
    return [f"{MATCHES}/{name}" for name in names if _GROUP.fullmatch(name)]


def journal_number(path: str) -> int:
    """Returns the match's number if the path is a journal's, and otherwise 0."""
    found = JOURNAL.fullmatch(path.rpartition("/")[2])
    return int(found[1]) if found else 0


def downloads_on(stick: Folder) -> Iterator[str]:
    """Yields the name of each folder that holds a board's download."""
    for name in stick.names():
        with suppress(OSError), stick.child(name) as folder:
            if not is_all_tables(name) and (groups_in(folder) or ChecksumList(folder).read_through().notes):
                yield name

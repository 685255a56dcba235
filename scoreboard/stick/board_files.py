"""The board's small files in the download: its roster, calibration, house settings and config.

A folder passes from one card to the next, and a copy in it may be the last of its kind. Nothing in these
files says which card wrote them, so a copy that is replaced stays, under another name.
"""

import os
import re
from binascii import crc32
from collections.abc import Callable
from pathlib import Path

from scoreboard.club import calibration, house_file, roster
from scoreboard.journal.missing import missing_files
from scoreboard.stick import config_copy
from scoreboard.stick.folder_update import FolderUpdate

LARGEST = 8_000_000

LOADERS: dict[str, Callable[[Path], object]] = {
    roster.FILE: roster.load,
    calibration.FILE: calibration.load,
    house_file.FILE: house_file.load,
}

_EARLIER = re.compile(r"[a-z]+-earlier-[0-9a-f]{8}\.[a-z]+")


def back_up(top: FolderUpdate, data: Path, config: bytes) -> list[str]:
    """Returns the names of the files that the board has lost or cannot read. Their earlier copies stay."""
    for name in filter(_EARLIER.fullmatch, top.old.files):
        top.keep(name)
    contents, damaged = {config_copy.FILE: config}, missing_files(data)
    for name, load in LOADERS.items():
        contents[name] = b""
        try:
            if (data / name).exists() and load(data):
                contents[name] = (data / name).read_bytes()
        except (ValueError, OSError):
            damaged.append(name)
    for name, content in contents.items():
        old = _last_copy(top, name)
        # The roster remembers those before it, so a board's own old rosters do not pile up.
        is_own_roster = name == roster.FILE and _is_own_roster(top, data)
        if old and content and old != content and not is_own_roster:
            stem, suffix = os.path.splitext(name)
            top.put(f"{stem}-earlier-{crc32(old):08x}{suffix}", old)
        if content or old:
            top.put(name, content or old)
    return damaged


def _last_copy(top: FolderUpdate, name: str) -> bytes:
    """Empty if there is none, or if it was edited. An edited file is never replaced anyway."""
    known = top.old.files.get(name)
    if known is None or not top.old.owns(top.folder, known.name):
        return b""
    return top.folder.read(known.name, LARGEST) or b""


def _is_own_roster(top: FolderUpdate, data: Path) -> bool:
    # After a download that was cut short, the note may describe a file that never arrived.
    return not top.old.former and top.old.notes.get("roster") in roster.history(data)

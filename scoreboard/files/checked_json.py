"""The data folder's JSON files. Each ends with a `crc` field, so that a changed digit is noticed."""

import json
from binascii import crc32
from pathlib import Path
from typing import Any

from scoreboard.files import disk, progress

LARGEST = 16_000_000


def load(path: Path) -> Any:
    """Reads a file, or raises `ValueError` if it is damaged. One that has no CRC is taken as it is."""
    return parse(disk.read_whole(path, LARGEST))


def parse(content: bytes) -> Any:
    """Does what `load` does, for a file that has already been read."""
    stored = json.loads(content)
    if isinstance(stored, dict) and "crc" in stored and stored.pop("crc") != _crc(stored):
        raise ValueError("The file fails its CRC")
    return stored


def written(fields: dict[str, Any], separators: tuple[str, str] | None = None) -> bytes:
    text = json.dumps(fields | {"crc": _crc(fields)}, ensure_ascii=False, separators=separators)
    return f"{text}\n".encode()


def save(path: Path, fields: dict[str, Any], separators: tuple[str, str] | None = None) -> None:
    disk.replace_file(path, written(fields, separators))
    # The board makes the record, so that it never belongs to a command that ran as root.
    if path.name in progress.CLUB_FILES and progress.FILE in disk.names_in(path.parent):
        progress.record_file(path.parent, path.name)


def _crc(fields: dict[str, Any]) -> str:
    return f"{crc32(json.dumps(fields, separators=(',', ':')).encode()):08x}"

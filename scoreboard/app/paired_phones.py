"""Stores who may use the pages: the paired phones and the owner's PIN, in a private part of the data folder.

Each phone is a file, named by the hash of its cookie. So the web process can add one while the board
removes another, with no lock, and nothing here would let a reader in. The download takes none of it.
"""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from scoreboard.files import disk

FOLDER = "phones"
FORMAT = 1
MOST_PHONES = 200
PIN_FILE = "pin.json"

_SUFFIX = ".phone"
_LARGEST = 1000


class Phone(NamedTuple):
    id: str
    kind: str
    """What it is, such as "iPhone"."""
    address: str
    """Where it was when it was paired."""
    date: str
    """When it was paired, or "" if the board did not know the date."""
    pin_salt: str | None
    """The salt of the PIN that it gave, if any. A new PIN has a new salt, which ends its rights as owner."""


def pin_salt(data: Path) -> str:
    """Gives the salt of the owner's PIN, or "" if no PIN has been set."""
    return str(read_file(data, PIN_FILE).get("salt", ""))


def is_owner(data: Path, phone: Phone) -> bool:
    return phone.pin_salt == pin_salt(data)


def find(data: Path, phone_id: str) -> Phone | None:
    stored = read_file(data, phone_id + _SUFFIX)
    return Phone(phone_id, *map(stored.get, Phone._fields[1:])) if stored else None  # type: ignore[arg-type]


def ids(data: Path) -> list[str]:
    return [name.removesuffix(_SUFFIX) for name in disk.names_in(data / FOLDER) if name.endswith(_SUFFIX)]


def phones(data: Path) -> list[Phone]:
    """Lists the paired phones, the latest first."""
    found = filter(None, (find(data, phone_id) for phone_id in ids(data)))
    return sorted(found, key=lambda phone: phone.date, reverse=True)


def add(data: Path, phone: Phone) -> None:
    """Stores a phone. If there is no room, the earliest phone that is not the owner's makes way."""
    if len(ids(data)) >= MOST_PHONES:
        earliest_last = sorted(phones(data), key=lambda other: not is_owner(data, other))
        revoke(data, [other.id for other in earliest_last[MOST_PHONES - 1 :]])
    write_file(data, phone.id + _SUFFIX, dict(zip(Phone._fields[1:], phone[1:], strict=True)))


def revoke(data: Path, phone_ids: list[str]) -> None:
    if known := set(phone_ids).intersection(ids(data)):
        for phone_id in known:
            (data / FOLDER / (phone_id + _SUFFIX)).unlink(missing_ok=True)
        disk.sync(data / FOLDER)


def read_file(data: Path, name: str) -> dict[str, object]:
    """Reads a file of the private folder. One that is missing or damaged is empty, and lets nobody in."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        stored: dict[str, object] = json.loads(disk.read_at(data / FOLDER / name, 0, _LARGEST))
        if stored["format"] == FORMAT:
            return stored
    return {}


def write_file(data: Path, name: str, fields: dict[str, object]) -> None:
    folder = data / FOLDER
    disk.make_folder(folder)
    folder.chmod(0o700)
    disk.replace_file(folder / name, f"{json.dumps({'format': FORMAT, **fields})}\n".encode())

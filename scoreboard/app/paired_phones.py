"""Stores who may use the pages: the paired phones and the owner's PIN, in a private part of the data folder.

Each phone is a file, named by the hash of its cookie. So the web process can add one while the board
removes another, with no lock, and nothing here would let a reader in. The download takes none of it.
What changes about a phone is in a second file, so that saving it can never bring back one just unpaired.
"""

import json
import os
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from scoreboard.files import disk

FOLDER = "phones"
FORMAT = 1
MOST_PHONES = 200
PIN_FILE = "pin.json"

_SUFFIX = ".phone"
_ABOUT = ".about"
_COOKIE_FILE = "cookie.json"
_CODE_FILE = "code.json"
_LARGEST = 20_000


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
    name: str = ""
    used: str = ""
    """When it was last used, as far as the board knew the date."""


_FIXED = ("kind", "address", "date", "pin_salt")


def pin_salt(data: Path) -> str:
    """Gives the salt of the owner's PIN, or "" if no PIN has been set."""
    return str(read_file(data, PIN_FILE).get("salt", ""))


def is_owner(data: Path, phone: Phone) -> bool:
    return phone.pin_salt == pin_salt(data)


def find(data: Path, phone_id: str) -> Phone | None:
    if not (stored := read_file(data, phone_id + _SUFFIX)):
        return None
    phone = Phone(phone_id, *map(stored.get, _FIXED))  # type: ignore[arg-type]
    about = read_file(data, phone_id + _ABOUT)
    return phone._replace(name=str(about.get("name") or phone.kind), used=str(about.get("used", "")))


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
    save_name_and_use(data, phone)
    write_file(data, phone.id + _SUFFIX, {field: getattr(phone, field) for field in _FIXED})


def save_name_and_use(data: Path, phone: Phone) -> None:
    write_file(data, phone.id + _ABOUT, {"name": phone.name, "used": phone.used})


def unused_name(data: Path, kind: str) -> str:
    """Names a phone that gave no name, as in "iPhone 2"."""
    taken = {phone.name for phone in phones(data)}
    return next(name for number in count(1) if (name := f"{kind} {number}") not in taken)


def revoke(data: Path, phone_ids: list[str]) -> None:
    if known := set(phone_ids).intersection(ids(data)):
        for phone_id in known:
            (data / FOLDER / (phone_id + _SUFFIX)).unlink(missing_ok=True)
            (data / FOLDER / (phone_id + _ABOUT)).unlink(missing_ok=True)
        disk.sync(data / FOLDER)


def cookie_suffix(data: Path) -> str:
    """Gives the random text that tells this board's cookie from other boards', and makes it if need be."""
    if "suffix" not in (stored := read_file(data, _COOKIE_FILE)):
        stored = {"suffix": os.urandom(4).hex()}
        write_file(data, _COOKIE_FILE, stored)
    return str(stored["suffix"])


def end_code(data: Path, link: str) -> None:
    """Stops the code that has this link from pairing any more phones."""
    write_file(data, _CODE_FILE, {"ended": link})


def is_code_ended(data: Path, link: str) -> bool:
    return read_file(data, _CODE_FILE).get("ended") == link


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

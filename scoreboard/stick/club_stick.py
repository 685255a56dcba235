"""Tells the club's own stick from any other, because only the club's may change competitions or the ladder.

Anyone may take a download, so holding one proves nothing. When the owner accepts a stick, the board leaves
its pass there: an empty file whose name has a secret that is in no download.
"""

import os
from contextlib import suppress
from pathlib import Path

from scoreboard.files import disk
from scoreboard.stick.folder import Folder

SECRET_FILE = "stick-pass"
_SECRET_BYTES = 16


def has_pass(stick: Folder, data: Path) -> bool:
    with suppress(FileNotFoundError):
        return stick.has_file(_name_of_pass(data))
    return False


def give_pass(stick: Folder, data: Path) -> None:
    if not (data / SECRET_FILE).exists():
        disk.replace_file(data / SECRET_FILE, os.urandom(_SECRET_BYTES))
    stick.create(_name_of_pass(data)).close()


def _name_of_pass(data: Path) -> str:
    return f".scoreboard-pass-{disk.read_at(data / SECRET_FILE, 0, _SECRET_BYTES).hex()}"

"""Tells whether a stored report was made by this very program."""

from binascii import crc32
from functools import cache
from pathlib import Path

import scoreboard


@cache
def report_version() -> str:
    """A checksum of all the code and templates, so that nobody has to remember to raise a number.

    A change that alters no report costs one slow download, in which no report is rewritten.
    """
    package = Path(scoreboard.__file__).parent
    crc = 0
    for path in sorted(package.rglob("*")):
        if path.suffix in (".py", ".html", ".css"):
            crc = crc32(path.read_bytes(), crc)
    return f"{crc:08x}"

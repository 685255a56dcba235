"""Reads and writes a line of text that proves itself whole: `NUMBER KIND {JSON} CRC`."""

import json
from binascii import crc32
from typing import Any, NamedTuple

from scoreboard.files.disk import LONGEST_LINE

UNREADABLE = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)
"""What is raised by a line that has a good CRC, and fields that this version cannot read."""

Fields = dict[str, Any]

_CRC_LENGTH = len(" 1a2b3c4d")
_decode = json.JSONDecoder().decode
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class Line(NamedTuple):
    number: int
    kind: str
    body: bytes
    """The JSON. It is parsed only on demand, because recovery needs the fields of very few lines."""

    @property
    def fields(self) -> Fields:
        fields: Fields = _decode(self.body.decode())
        return fields


def write_line(number: int, kind: str, fields: Fields) -> bytes:
    text = f"{number} {kind} {_encode(fields)}".encode()
    return b"%s %08x\n" % (text, crc32(text))


def read_line(raw: bytes) -> Line | None:
    """Returns the line, or `None` if it fails its CRC."""
    raw = raw.rstrip(b"\r\n")
    text = raw[:-_CRC_LENGTH]
    if not 0 < len(text) <= LONGEST_LINE or raw[-_CRC_LENGTH:] != b" %08x" % crc32(text):
        return None
    try:
        number, kind, body = text.split(b" ", 2)
        return Line(int(number), kind.decode(), body)
    except ValueError:
        return None

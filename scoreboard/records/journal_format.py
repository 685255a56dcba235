"""The journal's lines: `NUMBER KIND {JSON} CRC`, and the entries inside them."""

import json
import re
from binascii import crc32
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from scoreboard.records.position_format import position_fields, read_position
from scoreboard.snooker import Ball, Player, read_call, write_call
from scoreboard.snooker.miss import Route
from scoreboard.storage import Citation, Entry, Tally

FORMAT = 2
"""The format of new journals. Raise it when a position or the tags gain something after a release."""

Fields = dict[str, Any]

_CRC_LENGTH = len(" 1a2b3c4d")
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
_read_call = lru_cache(maxsize=256)(read_call)


class Line(NamedTuple):
    number: int
    kind: str
    body: bytes
    """The JSON. It is parsed only on demand, because recovery needs the fields of very few lines."""

    @property
    def fields(self) -> Fields:
        fields: Fields = json.loads(self.body.decode())
        return fields


def write_line(number: int, kind: str, fields: Fields) -> bytes:
    text = f"{number} {kind} {_encode(fields)}".encode()
    return b"%s %08x\n" % (text, crc32(text))


def read_line(raw: bytes) -> Line | None:
    """The line, or `None` if it fails its CRC."""
    raw = raw.rstrip(b"\r\n")
    text = raw[:-_CRC_LENGTH]
    if not text or raw[-_CRC_LENGTH:] != b" %08x" % crc32(text):
        return None
    try:
        number, kind, body = text.split(b" ", 2)
        return Line(int(number), kind.decode(), body)
    except ValueError:
        return None


def salvage(raw: bytes) -> Iterator[tuple[int, int, Line]]:
    """The good lines in a stretch whose line endings were destroyed, each with its start and end."""
    done = 0
    for end in (found.end() for found in re.finditer(rb"\} [0-9a-f]{8}", raw)):
        # The damage may itself look like digits, so every digit is tried as the start.
        for found in re.compile(rb"[0-9](?=[0-9]{0,9} [a-z]+ \{)").finditer(raw, done, end):
            if line := read_line(raw[found.start() : end]):
                yield found.start(), end, line
                break
        done = end


def entry_fields(entry: Entry) -> Fields:
    assert entry.call is not None
    fields: Fields = {"call": write_call(entry.call), "parent": entry.parent, "undo": entry.undo_to}
    if entry.player is not None:
        fields["by"] = entry.player.name
    if entry.route:
        fields["path"] = entry.route
    if entry.verdict:
        fields["verdict"] = entry.verdict
    if entry.is_rated:
        fields["rated"] = True
    if entry.drops:
        fields["drops"] = entry.drops
    if entry.is_claimed:
        fields["claimed"] = True
    return fields | {"from": entry.source, "tally": entry.tally, "position": position_fields(entry.position)}


def read_entry(line: Line) -> Entry:
    """The entry in a call's line, or the start of the match in a header."""
    fields = line.fields
    position = read_position(fields["position"])
    if line.kind == "header":
        return Entry(None, position, date=fields["date"])
    last_frame, began_at, high_breaks, fouls = fields["tally"]
    return Entry(
        _read_call(fields["call"]),
        position,
        Player[fields["by"]] if "by" in fields else None,
        Route(fields["path"]) if "path" in fields else None,
        fields.get("verdict", ""),
        fields.get("rated", False),
        fields["from"],
        read_citations(fields),
        fields.get("claimed", False),
        line.number,
        fields["parent"],
        fields["undo"],
        Tally(last_frame, began_at, tuple(high_breaks), tuple(fouls)),
        fields["t"],
        fields["date"],
    )


def read_citations(fields: Fields) -> tuple[Citation, ...]:
    return tuple([(drop, None if ball is None else Ball(ball)) for drop, ball in fields.get("drops", ())])

"""The Pi's side of docs/protocol.md."""

import re
from binascii import crc32
from typing import NamedTuple

from scoreboard.model.inputs import Lighting, Sample

BAUD = 115_200
LONGEST_LINE = 512

_REPLY = re.compile(
    rb"([ID]) (\d) (\d{1,9}) (\d{1,9}) (\d{1,9}) (ok|blocked|blind)"
    rb"(?: (\d{1,9})((?: \d{1,5},\d{1,5},\d{1,5},\d{1,5})*))?"
)
_LIGHT = re.compile(rb"L (\d) (\d{1,9})((?: \d{1,5},\d{1,5},\d{1,5},\d{1,5}){2})")


class NodeReply(NamedTuple):
    node: int
    tag: int
    boot: int
    sequence: int
    health: str
    age: float | None = None
    """The drop's age in seconds, or `None` if the node has no drop to report."""
    samples: tuple[Sample, ...] = ()
    lighting: Lighting | None = None
    """The lamp check from the line before the reply, if the node sent one."""


def poll_line(node: int, tag: int, boot: int, sequence: int) -> bytes:
    text = f"P {node} {tag} {boot} {sequence}".encode()
    return b"\n" + text + _check(text) + b"\n"


def read_reply(line: bytes) -> NodeReply | None:
    """Reads a node's reply, and gives `None` for any line that is not an intact one."""
    if not (match := _match(_REPLY, line)):
        return None
    kind, node, tag, boot, sequence, health, age, samples = match.groups()
    if (kind == b"D") != (age is not None):
        return None
    reply = NodeReply(int(node), int(tag), int(boot), int(sequence), health.decode())
    if age is None:
        return reply
    return reply._replace(age=int(age) / 1000, samples=tuple(map(_sample, samples.split())))


class LineCutter:
    """Cuts a stream of bytes into lines, in bounded memory."""

    def __init__(self) -> None:
        self._rest = b""

    def feed(self, data: bytes) -> list[bytes]:
        *lines, rest = (self._rest + data).split(b"\n")
        self._rest = rest[-LONGEST_LINE:]
        return [line for line in lines if 0 < len(line) < LONGEST_LINE]


class Replies:
    """Finds the replies in a stream of bytes, and joins each to the lighting that was sent with it."""

    def __init__(self) -> None:
        self._lines = LineCutter()
        self._lighting: dict[tuple[int, int], Lighting] = {}

    def feed(self, data: bytes) -> list[NodeReply]:
        replies = []
        for line in self._lines.feed(data):
            if match := _match(_LIGHT, line):
                node, tag, samples = match.groups()
                self._lighting = {(int(node), int(tag)): Lighting(*map(_sample, samples.split()))}
            elif reply := read_reply(line):
                replies.append(reply._replace(lighting=self._lighting.pop((reply.node, reply.tag), None)))
        return replies


def _match(pattern: re.Pattern[bytes], line: bytes) -> re.Match[bytes] | None:
    text = line[:-9]
    return pattern.fullmatch(text) if line[-9:] == _check(text) else None


def _check(text: bytes) -> bytes:
    return b" %08x" % crc32(text)


def _sample(word: bytes) -> Sample:
    clear, red, green, blue = map(int, word.split(b","))
    return clear, red, green, blue

"""Copies of a match, on a card or a stick: which match each is, and whether one holds all of another."""

import re
from binascii import crc32
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from scoreboard.files import disk
from scoreboard.files.checked_lines import Line, read_line
from scoreboard.journal.lines import LINE_END, salvage
from scoreboard.journal.reader import MATCHES

LARGEST_JOURNAL = 32_000_000
"""A match of 35 frames takes about 1 MB."""

KEPT = re.compile(r"([0-9]{6})\.[0-9a-f]{8}\.kept")
"""A copy that `restore` put aside. It is in no report."""

# None of these changes the play, so two copies that differ only in them have not parted.
_BESIDE_PLAY = ("header", "idle", "question", "amend", "lost")


class Lines:
    """The good lines of one copy."""

    def __init__(self, content: bytes) -> None:
        self.by_number: dict[int, Line] = {}
        for line in _good_lines(content.split(b"\n")):
            self.by_number.setdefault(line.number, line)
        lines = self.by_number.values()
        self.identity = _identity(lines)
        self.play = {line for line in lines if line.kind not in _BESIDE_PLAY}
        self.amendments = [line for line in lines if line.kind == "amend"]

    @property
    def is_unplayed(self) -> bool:
        """Whether nothing stands in it. With a line lost, that cannot be told."""
        if self.identity is None or len(self.by_number) != max(self.by_number) + 1:
            return False
        moves = [line for line in sorted(self.play) if line.kind in ("call", "head", "undo", "redo")]
        return not moves or (moves[-1].kind == "undo" and moves[-1].fields.get("to") == 0)

    def amendments_not_in(self, *others: "Lines") -> list[Line]:
        """An amendment may have another line number in each copy."""
        known: Counter[bytes] = Counter()
        for other in others:
            known |= Counter(line.body for line in other.amendments)
        lacking = []
        for line in self.amendments:
            known[line.body] -= 1
            if known[line.body] < 0:
                lacking.append(line)
        return lacking

    def includes(self, other: "Lines") -> bool:
        return self.play >= other.play and not other.amendments_not_in(self)


def identity_of(path: Path) -> bytes | None:
    """As `Lines.identity`, from no more of the file than it takes."""
    return _identity(_good_lines(disk.read_lines(path, LINE_END)))


def kept_name(number: int, content: bytes) -> str:
    return f"{number:06}.{crc32(content):08x}.kept"


def kept_paths(data: Path) -> list[Path]:
    return [data / MATCHES / name for name in sorted(disk.names_in(data / MATCHES)) if KEPT.fullmatch(name)]


def _good_lines(rows: Iterable[bytes]) -> Iterator[Line]:
    for row in rows:
        if line := read_line(row):
            yield line
        else:
            yield from (line for _, _, line in salvage(row))


def _identity(lines: Iterable[Line]) -> bytes | None:
    """As `Journal.identity`."""
    return next((line.body for line in lines if line.kind == "header"), None)

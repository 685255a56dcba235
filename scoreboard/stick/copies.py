"""Reads the copies of a match, on a card or a stick, and tells whether one has all of another's play."""

import re
from binascii import crc32
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from scoreboard.files import disk
from scoreboard.files.checked_lines import UNREADABLE, Line, read_line, write_line
from scoreboard.journal.amendments import all_in_force, frames_played
from scoreboard.journal.lines import LINE_END, read_times, salvage
from scoreboard.journal.reader import (
    LARGEST_JOURNAL,
    MATCHES,
    TOO_LARGE,
    Journal,
    JournalError,
    journal_numbers,
    journal_path,
)
from scoreboard.snooker import Side

KEPT = re.compile(r"([0-9]{6})\.[0-9a-f]{8}\.kept")
"""A copy that `restore` put aside. It is in no report."""

NOTHING_PLAYED = "nothing played"
UNUSABLE = (JournalError, OSError, *UNREADABLE)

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
        """Says whether nothing stands in it. With a line lost, that cannot be told."""
        if self.identity is None or len(self.by_number) != max(self.by_number) + 1:
            return False
        moves = [line for line in sorted(self.play) if line.kind in ("call", "head", "undo", "redo")]
        return not moves or (moves[-1].kind == "undo" and moves[-1].fields.get("to") == 0)

    def amendments_not_in(self, *others: "Lines") -> list[Line]:
        """Compares amendments by their content, since one may have another line number in each copy."""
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


class Copy(NamedTuple):
    """What a restore needs to know of one copy of a match. It is small, so that all can be held at once."""

    number: int
    path: Path
    identity: bytes | None
    """`None` if no header could be read."""
    result: str = "unreadable"
    calls: int = -1
    """How many stand, or -1 if that cannot be told."""
    is_void: bool = False
    is_over: bool = False
    losses: tuple[str, ...] = ()
    match_id: str = ""
    has_no_header: bool = False
    """It was read to its end, and none was found."""
    is_cut_short: bool = False
    """Only a download's list of checksums can tell, since what is left may look whole."""

    @property
    def is_readable(self) -> bool:
        return self.calls >= 0

    @property
    def is_whole(self) -> bool:
        return self.is_readable and not self.losses and not self.is_cut_short

    @property
    def is_empty(self) -> bool:
        """Says whether nothing stands in it.

        A damaged match is never empty, since it may have lost its play.
        """
        return self.calls == 0 and self.is_whole

    def content(self) -> bytes:
        """Returns its bytes. One that was cut short gains a `lost` line, so that the board reports it too."""
        content = self.path.read_bytes()
        if not self.is_cut_short or not self.is_readable:
            return content
        last = max(Lines(content).by_number.values())
        elapsed, date = read_times(last)
        fields = {"t": elapsed, "date": date and date.isoformat(), "lines": None}
        return content.removesuffix(b"\n") + b"\n" + write_line(last.number + 2, "lost", fields)


def read_copy(number: int, path: Path) -> Copy:
    """Reads one copy of a match. It raises nothing, whatever the file holds."""
    identity = None
    try:
        if path.stat().st_size > LARGEST_JOURNAL:
            return Copy(number, path, None, losses=(f"It {TOO_LARGE}",))
        if (identity := identity_of(path)) is None:
            return Copy(number, path, None, losses=("None of it can be used",), has_no_header=True)
        journal = Journal(path).load()
        played = [] if journal.is_void else journal.played()[1:]
        is_over = bool(played) and played[-1].position.match_over
        result = _result(journal) if played else NOTHING_PLAYED
        losses = tuple(journal.losses)
        return Copy(
            number, path, identity, result, len(played), journal.is_void, is_over, losses, journal.match_id
        )
    except UNUSABLE as error:
        reason = str(error) if isinstance(error, JournalError) else "It cannot be read"
        return Copy(number, path, identity, losses=(reason,))


def _result(journal: Journal) -> str:
    """Words the result, such as "Ada 1-0 Ben, at 12-7 in frame 2", with all that was amended."""
    rules, end = journal.rules, journal.entry(journal.head_number).position
    amended = all_in_force(journal)
    parts = [f"{rules.side_name(Side.A)} {end.frames[0]}-{end.frames[1]} {rules.side_name(Side.B)}"]
    if end.match_over:
        parts.append("finished")
    elif frames_played(journal) == end.frame:
        parts.append(f"at {end.scores[0]}-{end.scores[1]} in frame {end.frame}")
    parts += [f"{player.name} is now {name or 'nameless'}" for player, name in sorted(amended.players)]
    parts += [f"frame {frame} given to {side.name}" for frame, side in sorted(amended.winners)]
    if amended.counts is False:
        parts.append("not counted")
    return ", ".join(parts)


def identity_of(path: Path) -> bytes | None:
    """Returns the journal's header, as `Journal.identity` does, reading no more than it must."""
    return _identity(_good_lines(disk.read_lines(path, LINE_END)))


def played_on(data: Path) -> Iterator[bytes | None]:
    """Yields the identity of each of a board's matches in which anything stands."""
    copies = (read_copy(number, journal_path(data, number)) for number in journal_numbers(data))
    return (copy.identity for copy in copies if not copy.is_empty)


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
    return next((line.body for line in lines if line.kind == "header"), None)

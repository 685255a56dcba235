"""A match's playing time, and the times that each line of its journal carries."""

import math
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime

from scoreboard.club.calendar import NETWORK, Calendar
from scoreboard.files.checked_lines import UNREADABLE, Fields, Line
from scoreboard.journal.lines import read_times
from scoreboard.journal.reader import Journal
from scoreboard.model.storage import Entry


class MatchClock:
    """Counts playing time from where the journal left it, and stands still while the board is idle.

    With no `calendar`, dates are never corrected.
    """

    def __init__(self, date: Callable[[float], datetime | None], calendar: Calendar | None = None) -> None:
        self.seconds_off = math.inf
        """How long before `open` the last line of play was written. Infinite if either date is unknown."""
        self._date = date
        self._calendar = calendar
        self._source = calendar.source() if calendar else ""
        if self._source == NETWORK:
            # The network may have set the clock while the program was not running.
            self._source = ""
        self._began: float | None = None
        self._latest = 0.0
        self._gap = math.inf
        """The seconds since the head was entered that playing time leaves out."""
        self._line_before_gap = 0

    def open(self, journal: Journal, head: Entry, now: float) -> None:
        assert journal.last_line is not None and journal.last_play_line is not None
        (elapsed, date), today = read_times(journal.last_play_line), self._date(now)
        self._latest = max(elapsed, head.elapsed)
        self._began = now - self._latest
        self._line_before_gap = journal.last_line.number
        self.seconds_off = self._gap = abs((today - date).total_seconds()) if today and date else math.inf
        if today and (entered := journal.date_of(head)):
            # The board may have been idle before it wrote its last line.
            self._gap = max(self._gap, (today - entered).total_seconds() - (self._latest - head.elapsed))

    def stop(self, since: float, last_line: Line) -> None:
        self._latest, self._began = self.elapsed(since), None
        self._line_before_gap, self._gap = last_line.number, math.inf

    def go_on(self, now: float) -> None:
        if self._began is None:
            self._began = now - self._latest

    def elapsed(self, now: float) -> float:
        return self._latest if self._began is None else max(self._latest, round(now - self._began, 1))

    def age(self, entry: Entry, now: float) -> float:
        gap = self._gap if entry.number <= self._line_before_gap else 0
        return round(self.elapsed(now) - entry.elapsed + gap, 1)

    def times(self, now: float) -> Fields:
        self._latest = self.elapsed(now)
        return {"t": self._latest} | self._dated(now)

    def correction(self, now: float) -> Fields | None:
        """Gives the fields of a `date` line but for `t`, once each time that the date is set."""
        if self._calendar is None or (source := self._calendar.source()) == self._source:
            return None
        self._source = source
        fields = self._dated(now)
        return fields | {"at": self._calendar.clock(now)} if fields["date"] else None

    def _dated(self, now: float) -> Fields:
        date = self._date(now)
        fields: Fields = {"date": date and date.isoformat(timespec="seconds")}
        # Nothing outranks the network's time, so a line that has it will need no correction.
        if self._calendar and self._source != NETWORK:
            fields["clock"] = self._calendar.clock(now)
        return fields


def is_corrected_by(correction: Fields, journal: Journal) -> bool:
    """Says whether the journal was last played in the same boot, and without the network's time."""
    with suppress(*UNREADABLE):
        boot = correction["at"][0]
        line = journal.last_play_line
        return bool(boot and line and line.fields["clock"][0] == boot)
    return False

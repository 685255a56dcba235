"""A match's playing time, and the times that each line of its journal carries."""

import math
from collections.abc import Callable
from datetime import datetime

from scoreboard.records.journal_format import Fields, Line
from scoreboard.storage import Entry


class MatchClock:
    """Playing time goes on from where the journal left it, and stands still while the board is idle."""

    def __init__(self, date: Callable[[float], datetime | None]) -> None:
        self.seconds_off = math.inf
        """How long before `open` the last line was written. Infinite if either date is unknown."""
        self._date = date
        self._began: float | None = None
        self._latest = 0.0
        self._line_before_gap = 0

    def open(self, last_line: Line, head: Entry, now: float) -> None:
        fields, today = last_line.fields, self._date(now)
        self._latest = max(fields.get("t", 0), head.elapsed)
        self._began = now - self._latest
        self._line_before_gap = last_line.number
        self.seconds_off = math.inf
        if today and fields.get("date"):
            self.seconds_off = abs((today - datetime.fromisoformat(fields["date"])).total_seconds())

    def stop(self, since: float, last_line: Line) -> None:
        self._latest, self._began = self.elapsed(since), None
        self._line_before_gap, self.seconds_off = last_line.number, math.inf

    def go_on(self, now: float) -> None:
        if self._began is None:
            self._began = now - self._latest

    def elapsed(self, now: float) -> float:
        return self._latest if self._began is None else max(self._latest, round(now - self._began, 1))

    def age(self, entry: Entry, now: float) -> float:
        gap = self.seconds_off if entry.number <= self._line_before_gap else 0
        return round(self.elapsed(now) - entry.elapsed + gap, 1)

    def times(self, now: float) -> Fields:
        date = self._date(now)
        self._latest = self.elapsed(now)
        return {"t": self._latest, "date": date and date.isoformat(timespec="seconds")}

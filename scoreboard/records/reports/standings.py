"""The club's records, added up one match at a time. Only named players have any."""

from collections import deque
from dataclasses import dataclass
from typing import NamedTuple

from scoreboard.records.reports.summary import HIGH_BREAKS, Break, Summary
from scoreboard.snooker import Side

LATEST = 30


class Listed(NamedTuple):
    """A match, and the path of its page."""

    summary: Summary
    page: str


@dataclass(slots=True)
class Record:
    """One player's results against everyone, or one side's against one opponent."""

    name: str
    opponent: str = ""
    won: int = 0
    lost: int = 0
    frames_won: int = 0
    frames_lost: int = 0
    high_break: int = 0

    def add(self, summary: Summary, side: Side) -> None:
        if summary.winner == side:
            self.won += 1
        elif summary.winner == side.other:
            self.lost += 1
        self.frames_won += summary.won[side]
        self.frames_lost += summary.won[side.other]


class Standings:
    def __init__(self) -> None:
        self.matches = 0
        self.frames = 0
        self.seconds = 0
        self.latest: deque[Listed] = deque(maxlen=LATEST)
        self.breaks: list[tuple[Break, Listed]] = []
        self.players: dict[str, Record] = {}
        self.rivals: dict[tuple[str, str], Record] = {}

    def add(self, listed: Listed) -> None:
        """Matches come oldest first, so of two equal breaks the earlier ranks higher."""
        summary = listed.summary
        self.matches += 1
        self.frames += sum(summary.won)
        self.seconds += summary.seconds
        self.latest.append(listed)
        self.breaks += [(made, listed) for made in summary.breaks]
        self.breaks.sort(key=lambda pair: -pair[0].points)
        del self.breaks[HIGH_BREAKS:]
        for side in Side:
            for name in filter(None, summary.names[side]):
                self.players.setdefault(name.casefold(), Record(name)).add(summary, side)
        for made in summary.breaks:
            record = self.players[made.name.casefold()]
            record.high_break = max(record.high_break, made.points)
        is_everyone_named = all(name for names in summary.names for name in names)
        if is_everyone_named:
            self._add_rivals(summary)

    def _add_rivals(self, summary: Summary) -> None:
        sides = [" & ".join(sorted(names, key=str.casefold)) for names in summary.names]
        first = min(Side, key=lambda side: sides[side].casefold())
        name, opponent = sides[first], sides[first.other]
        if name.casefold() != opponent.casefold():
            key = (name.casefold(), opponent.casefold())
            self.rivals.setdefault(key, Record(name, opponent)).add(summary, first)

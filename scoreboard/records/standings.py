"""The club's records, added up one match at a time. Only named players have any, from matches that count."""

from bisect import insort
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from scoreboard.records.site import Listed
from scoreboard.records.summary import HIGH_BREAKS, Break, Summary

Names = tuple[str, ...]


@dataclass(slots=True)
class Record:
    """One player's results against everyone, or one side's against one opponent."""

    names: Names
    opponents: Names = ()
    won: int = 0
    lost: int = 0
    drawn: int = 0
    frames_won: int = 0
    frames_lost: int = 0
    high_breaks: dict[str, int] = field(default_factory=dict)
    """By the game."""

    def add(self, summary: Summary, side: int) -> None:
        if summary.winner == side:
            self.won += 1
        elif summary.winner is not None:
            self.lost += 1
        elif summary.is_over:
            self.drawn += 1
        self.frames_won += summary.won[side]
        self.frames_lost += summary.won[1 - side]


class HighBreaks:
    """Each game's highest. Matches come oldest first, so of two equal breaks the earlier ranks higher."""

    def __init__(self, length: int) -> None:
        self.by_game: dict[str, list[tuple[Break, Listed]]] = {}
        self._length = length
        self._matches: Counter[str] = Counter()

    def add(self, listed: Listed, breaks: Iterable[Break]) -> None:
        """The breaks come highest first."""
        self._matches[listed.summary.game] += 1
        for made in breaks:
            best = self.by_game.setdefault(listed.summary.game, [])
            if len(best) == self._length and made.points <= best[-1][0].points:
                break
            insort(best, (made, listed), key=lambda pair: -pair[0].points)
            del best[self._length :]

    def most_played_first(self) -> list[tuple[str, list[tuple[Break, Listed]]]]:
        return sorted(self.by_game.items(), key=lambda pair: (-self._matches[pair[0]], pair[0]))


class Standings:
    def __init__(self) -> None:
        self.matches = 0
        self.frames = 0
        self.seconds = 0
        self.breaks = HighBreaks(HIGH_BREAKS)
        self.players: dict[str, Record] = {}
        self.rivals: dict[tuple[Names, Names], Record] = {}

    def add(self, listed: Listed) -> None:
        summary = listed.summary
        if not summary.counts:
            return
        self.matches += 1
        self.frames += sum(summary.won)
        self.seconds += summary.seconds
        self.breaks.add(listed, (made for made in summary.breaks if made.name))
        keys = [side_key(names) for names in summary.names]
        for side, names in enumerate(summary.names):
            # One player may have taken both turns of a side.
            for key, name in {name.casefold(): name for name in names if name}.items():
                if key not in self.players:
                    self.players[key] = Record((name,))
                self.players[key].add(summary, side)
        for name, points in {made.name: made.points for made in summary.breaks[::-1] if made.name}.items():
            best = self.players[name.casefold()].high_breaks
            best[summary.game] = max(best.get(summary.game, 0), points)
        is_everyone_named = "" not in keys[0] + keys[1]
        if is_everyone_named:
            first = 0 if keys[0] < keys[1] else 1
            if (pair := (keys[first], keys[1 - first])) not in self.rivals:
                self.rivals[pair] = Record(in_order(summary.names[first]), in_order(summary.names[1 - first]))
            self.rivals[pair].add(summary, first)


def side_key(names: Names) -> Names:
    """The same for the same partners, whichever of them played first."""
    return tuple(sorted(map(str.casefold, names)))


def in_order(names: Names) -> Names:
    return tuple(sorted(names, key=str.casefold))

"""The ladder: a rating for each player, earned frame by frame. docs/ladder.md explains the constants."""

from array import array
from collections.abc import MutableSequence
from dataclasses import dataclass

from scoreboard.model.storage import Rated
from scoreboard.model.typed_results import WALKOVER
from scoreboard.records.summary import Summary

RATING_PER_POINT = 5
"""What one point of a start is worth."""
NEW_FRAMES = 30
NEW_K = 32
SETTLED_K = 12


@dataclass(slots=True)
class Career:
    name: str
    ratings: MutableSequence[float]
    """The rating that he started at, and then that after each frame."""
    won: int = 0

    @property
    def rating(self) -> float:
        return self.ratings[-1]

    @property
    def frames(self) -> int:
        return len(self.ratings) - 1

    def add_frame(self, has_won: bool, chance: float) -> None:
        k = NEW_K if self.frames < NEW_FRAMES else SETTLED_K
        result = 1 if has_won else 0
        self.ratings.append(self.rating + k * (result - chance))
        self.won += result


class Ladder:
    def __init__(self) -> None:
        self.last_date: str | None = None
        """Of the latest match that had both a date and a rated frame."""
        self._careers: dict[str, Career] = {}

    def add(self, summary: Summary) -> None:
        """Matches must come in order of play, with today's names."""
        if not summary.counts or summary.typed == WALKOVER:
            return
        players = [
            self._career(name, rating)
            for names, ratings in zip(summary.names, summary.ratings, strict=True)
            for name, rating in zip(names, ratings, strict=True)
            if name
        ]
        is_singles = all(len(names) == 1 for names in summary.names)
        if not is_singles or len(players) < 2:
            return
        a, b = players
        start = RATING_PER_POINT * (summary.starts[0] - summary.starts[1])
        for frame in summary.frames:
            if frame.winner is not None:
                chance = 1 / (1 + 10 ** ((b.rating - a.rating - start) / 400))
                a.add_frame(frame.winner == 0, chance)
                b.add_frame(frame.winner == 1, 1 - chance)
                self.last_date = summary.date or self.last_date

    def careers(self) -> list[Career]:
        """Everyone who has played a rated frame, highest first."""
        rated = (career for career in self._careers.values() if career.frames)
        return sorted(rated, key=lambda career: (-career.rating, career.name.casefold()))

    def rounded(self) -> tuple[Rated, ...]:
        return tuple(Rated(one.name, round(one.rating), one.frames) for one in self.careers())

    def _career(self, name: str, rating: int) -> Career:
        if (key := name.casefold()) not in self._careers:
            self._careers[key] = Career(name, array("d", [rating]))
        return self._careers[key]


def fair_start(giver: Career, receiver: Career) -> int:
    """The start that makes their chances even. It is negative if the giver should be receiving."""
    return round((giver.rating - receiver.rating) / RATING_PER_POINT)

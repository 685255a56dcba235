"""Rates each player, frame by frame. docs/ladder.md explains the sum and its constants."""

from array import array
from collections.abc import MutableSequence
from dataclasses import dataclass

from scoreboard.model.member import alphabetical
from scoreboard.model.typed_results import WALKOVER
from scoreboard.records.book import IN_ORDER, Book
from scoreboard.records.summary import PARTNERS

RATING_PER_POINT = 5
"""What one point of a start is worth."""
NEW_FRAMES = 30
NEW_K = 32
SETTLED_K = 12

_RATED_FRAMES = f"""
    FROM result CROSS JOIN frame USING (id)
    WHERE is_counted AND typed != '{WALKOVER}' AND frame.winner IS NOT NULL
        AND names_a != '' AND names_b != '' AND NOT instr(names_a, '{PARTNERS}')
"""
"""The finished frames of singles between named players."""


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


def has_frames(book: Book) -> bool:
    return bool(book.db.execute(f"SELECT 1 {_RATED_FRAMES}").fetchone())


def rate(book: Book) -> tuple[list[Career], str | None]:
    """Returns everyone who has played a rated frame, highest first, and the date of the latest such frame."""
    book.focus(None)
    first_matches = book.db.execute(
        "SELECT player, name, rating, min(rowid) FROM appearance"
        " WHERE is_counted AND typed != ? GROUP BY player",
        [WALKOVER],
    )
    careers = {player: Career(name, array("d", [rating])) for player, name, rating, _ in first_matches}
    last_date = None
    for player_a, player_b, start, winner, date in book.db.execute(
        f"SELECT player_key(names_a), player_key(names_b), start_a - start_b, frame.winner, date"
        f" {_RATED_FRAMES} ORDER BY {IN_ORDER}, frame"
    ):
        a, b = careers[player_a], careers[player_b]
        chance = 1 / (1 + 10 ** ((b.rating - a.rating - RATING_PER_POINT * start) / 400))
        a.add_frame(winner == 0, chance)
        b.add_frame(winner == 1, 1 - chance)
        last_date = date or last_date
    rated = (career for career in careers.values() if career.frames)
    return sorted(rated, key=lambda career: (-career.rating, alphabetical(career.name))), last_date


def fair_start(giver: Career, receiver: Career) -> int:
    """Returns the start that makes their chances even. It is negative if the giver should be receiving."""
    return round((giver.rating - receiver.rating) / RATING_PER_POINT)

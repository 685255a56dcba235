"""Rates each player, frame by frame. docs/ladder.md explains the sum and its constants."""

from array import array
from collections import deque
from collections.abc import MutableSequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from scoreboard.model.member import alphabetical
from scoreboard.model.typed_results import WALKOVER
from scoreboard.records.book import IN_ORDER, Book
from scoreboard.records.summary import PARTNERS

RATING_PER_POINT = 5
"""What one point of a start is worth."""
NEW_FRAMES = 30
NEW_K = 32
SETTLED_K = 12
RECENT_FRAMES = 10

_RATED_FRAMES = f"""
    FROM result CROSS JOIN frame USING (id)
    WHERE is_counted AND is_snooker AND typed != '{WALKOVER}' AND frame.winner IS NOT NULL
        AND names_a != '' AND names_b != '' AND NOT instr(names_a, '{PARTNERS}')
"""
"""The finished frames of snooker singles between named players."""


class RatingChange(NamedTuple):
    """What one frame did to one player's rating. Its figures are rounded, so that they add up as shown."""

    frame: Any
    """The frame's row, with its match's `board`, `number`, `date` and `date_text`."""
    opponent: str
    opponents_rating: int
    start: int
    """The points that he received, or minus those that he gave."""
    has_won: bool
    change: int
    rating: int


@dataclass(slots=True)
class Career:
    name: str
    ratings: MutableSequence[float]
    """The rating that he started at, and then that after each frame."""
    won: int = 0
    recent: deque[tuple[Any, int, str, float]] = field(default_factory=lambda: deque(maxlen=RECENT_FRAMES))
    """His latest frames, each with his side, and his opponent's name and rating before it."""

    @property
    def rating(self) -> float:
        return self.ratings[-1]

    @property
    def frames(self) -> int:
        return len(self.ratings) - 1

    @property
    def movement(self) -> int:
        """Gives the change in his rating over his recent frames."""
        return round(self.rating) - round(self.ratings[-1 - len(self.recent)])

    def moves(self) -> list[RatingChange]:
        """Lists his recent frames, newest first."""
        moves = []
        for age, (frame, side, opponent, opponents_rating) in enumerate(reversed(self.recent), 1):
            before, after = round(self.ratings[-age - 1]), round(self.ratings[-age])
            start = -frame.start if side else frame.start
            has_won = frame.winner == side
            moves.append(
                RatingChange(frame, opponent, round(opponents_rating), start, has_won, after - before, after)
            )
        return moves

    def add_frame(self, has_won: bool, chance: float) -> None:
        k = NEW_K if self.frames < NEW_FRAMES else SETTLED_K
        result = 1 if has_won else 0
        self.ratings.append(self.rating + k * (result - chance))
        self.won += result


def has_frames(book: Book) -> bool:
    return bool(book.db.execute(f"SELECT 1 {_RATED_FRAMES}").fetchone())


def has_frames_in_focus(book: Book) -> bool:
    """Says whether the player whom the book is focused on is on the ladder."""
    return bool(book.db.execute(f"SELECT 1 {_RATED_FRAMES} AND id IN (SELECT id FROM appearance)").fetchone())


def rate(book: Book) -> tuple[list[Career], str | None]:
    """Returns everyone who has played a rated frame, highest first, and the date of the latest such frame."""
    book.focus(None)
    first_matches = book.db.execute(
        "SELECT player, name, rating, min(rowid) FROM appearance"
        " WHERE is_counted AND is_snooker AND typed != ? GROUP BY player",
        [WALKOVER],
    )
    careers = {player: Career(name, array("d", [rating])) for player, name, rating, _ in first_matches}
    last_date = None
    for frame in book.rows(
        f"""
        SELECT player_key(names_a) AS a, player_key(names_b) AS b, start_a - start_b AS start,
            frame.winner, frame, board_name AS board, number, date, date_text
        {_RATED_FRAMES} ORDER BY {IN_ORDER}, frame
        """
    ):
        a, b = careers[frame.a], careers[frame.b]
        a.recent.append((frame, 0, b.name, b.rating))
        b.recent.append((frame, 1, a.name, a.rating))
        chance = 1 / (1 + 10 ** ((b.rating - a.rating - RATING_PER_POINT * frame.start) / 400))
        a.add_frame(frame.winner == 0, chance)
        b.add_frame(frame.winner == 1, 1 - chance)
        last_date = frame.date or last_date
    rated = (career for career in careers.values() if career.frames)
    return sorted(rated, key=lambda career: (-career.rating, alphabetical(career.name))), last_date


def fair_start(giver: Career, receiver: Career) -> int:
    """Returns the start that makes their chances even. It is negative if the giver should be receiving."""
    return round((giver.rating - receiver.rating) / RATING_PER_POINT)

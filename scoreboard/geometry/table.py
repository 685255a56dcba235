"""A table's size, and its spots, pockets and D."""

import math
import re
from dataclasses import dataclass

from scoreboard.snooker import Ball

Point = tuple[float, float]

LENGTHS, BALLS = (1200, 4000), (35, 70)
"""The least and the most millimetres that a playing area's length and a ball may have."""

# The straight part of a cushion stops this many ball widths from a corner, or from a middle pocket's centre.
CORNER_MOUTH, MIDDLE_MOUTH = 1.6, 1.1


class GeometryError(ValueError):
    """A layout or a table's size that cannot be used, worded for whoever gave it."""


@dataclass(frozen=True)
class Table:
    """The playing area between the cushions, and the width of a ball. The markings scale with the area."""

    length: float = 3569
    width: float = 1778
    ball: float = 52.5

    @classmethod
    def parse(cls, text: str) -> "Table":
        """Reads a size such as "2540x1270", or "2540x1270x54" with the ball's width."""
        parts = re.split(r"\s*[x×]\s*", text.strip().lower())
        if len(parts) not in (2, 3) or not all(re.fullmatch(r"[0-9]{1,5}(\.[0-9]{1,3})?", p) for p in parts):
            raise GeometryError("Give the table's playing area in millimetres, such as 3569x1778")
        first, second, *ball = map(float, parts)
        table = cls(max(first, second), min(first, second), *ball)
        if not (LENGTHS[0] <= table.length <= LENGTHS[1] and 1.7 <= table.length / table.width <= 2.3):
            raise GeometryError(f"A table is {LENGTHS[0]} to {LENGTHS[1]} mm long, and about half as wide")
        if not BALLS[0] <= table.ball <= BALLS[1]:
            raise GeometryError(f"A ball is {BALLS[0]} to {BALLS[1]} mm across")
        return table

    def __str__(self) -> str:
        return f"{self.length:g}x{self.width:g}x{self.ball:g}"

    @property
    def reach(self) -> Point:
        """Gives the furthest that a ball's centre can be from the centre spot, across and along."""
        return (self.width - self.ball) / 2, (self.length - self.ball) / 2

    @property
    def baulk_line(self) -> float:
        return self.length * (737 / 3569 - 0.5)

    @property
    def d_radius(self) -> float:
        return self.width * 292 / 1778

    @property
    def spots(self) -> dict[Ball, Point]:
        return {
            Ball.YELLOW: (self.d_radius, self.baulk_line),
            Ball.GREEN: (-self.d_radius, self.baulk_line),
            Ball.BROWN: (0, self.baulk_line),
            Ball.BLUE: (0, 0),
            Ball.PINK: (0, self.length / 4),
            Ball.BLACK: (0, self.length * (0.5 - 324 / 3569)),
        }

    @property
    def pockets(self) -> tuple[Point, ...]:
        return tuple((x * self.width / 2, y * self.length / 2) for y in (-1, 0, 1) for x in (-1, 1))

    def in_d(self, place: Point, slack: float = 0) -> bool:
        behind_the_line = place[1] <= self.baulk_line + slack
        return behind_the_line and math.dist(place, (0, self.baulk_line)) <= self.d_radius + slack

    def in_mouth(self, place: Point) -> bool:
        """Says whether a ball that reaches the table's edge at this place meets a pocket, not a cushion."""
        across, along = self.width / 2 - abs(place[0]), self.length / 2 - abs(place[1])
        return max(across, along) < CORNER_MOUTH * self.ball or abs(place[1]) < MIDDLE_MOUTH * self.ball

    def pocket_words(self, pocket: Point) -> str:
        """Names a pocket as a player would, such as "the middle pocket on the green's side"."""
        side = "yellow" if pocket[0] > 0 else "green"
        if pocket[1] < 0:
            return f"the {side} pocket"
        return f"the {'black' if pocket[1] else 'middle'} pocket on the {side}'s side"


FULL_SIZE = Table()

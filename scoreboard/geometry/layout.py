"""Where every ball is, and that as JSON."""

import json
import math
from dataclasses import dataclass
from typing import Any, NamedTuple

from scoreboard.geometry.table import FULL_SIZE, GeometryError, Point, Table
from scoreboard.snooker import Ball

LARGEST_LAYOUT = 65536
"""The most bytes in a layout's file. A full table takes about 400."""

MOST_REDS = 15

_NAMES = {ball.word: ball for ball in Ball}
_EXAMPLE = '{"balls": {"white": [[-310, -1120]], "red": [[120, 980]]}}'


class Placed(NamedTuple):
    ball: Ball
    place: Point


@dataclass(frozen=True)
class Layout:
    """The balls on a table. It is `exact` if it was given as numbers, and not if it was read from a picture.

    One that is not `sure` may lack a ball, or have one too many or of the wrong colour.
    """

    balls: tuple[Placed, ...]
    table: Table = FULL_SIZE
    sure: bool = True
    exact: bool = True

    def places(self, ball: Ball) -> list[Point]:
        return [placed.place for placed in self.balls if placed.ball is ball]

    def count(self, ball: Ball) -> int:
        return len(self.places(ball))

    @property
    def cue_ball(self) -> Point | None:
        return next(iter(self.places(Ball.WHITE)), None)

    def is_fresh_rack(self) -> bool:
        """Says whether the colours are on their spots, with 6, 10 or 15 reds racked behind the pink."""
        table, reds = self.table, self.places(Ball.RED)
        rows = {6: 3, 10: 4, 15: 5}.get(len(reds))
        if rows is None:
            return False
        for ball, spot in table.spots.items():
            if not any(math.dist(place, spot) < table.ball for place in self.places(ball)):
                return False
        # Half a ball of slack allows for a loose rack and for a camera's error.
        apex = table.spots[Ball.PINK][1] + table.ball
        return all(
            -table.ball / 2 < y - apex < rows * table.ball
            and abs(x) < (y - apex) * math.tan(math.pi / 6) + table.ball / 2
            for x, y in reds
        )

    def to_json(self) -> dict[str, Any]:
        """Gives what `from_json` reads, in whole millimetres, and leaves out what goes without saying."""
        balls = {
            ball.word: [whole(place) for place in self.places(ball)] for ball in Ball if self.count(ball)
        }
        data: dict[str, Any] = {"balls": balls, "sure": self.sure}
        if not self.exact:
            data["exact"] = False
        if self.table != FULL_SIZE:
            data["table"] = str(self.table)
        return data

    @classmethod
    def from_json(cls, data: object, table: Table = FULL_SIZE) -> "Layout":
        """Checks a parsed layout. A `table` of its own comes before the one given here."""
        if not isinstance(data, dict) or not isinstance(data.get("balls"), dict):
            raise GeometryError(f"A layout looks like {_EXAMPLE}")
        if "table" in data:
            table = Table.parse(str(data["table"]))
        sure, exact = data.get("sure", True), data.get("exact", True)
        if not isinstance(sure, bool) or not isinstance(exact, bool):
            raise GeometryError('"sure" and "exact" are true or false')
        balls: list[Placed] = []
        for name, places in data["balls"].items():
            ball = ball_named(name)
            if not isinstance(places, list):
                raise GeometryError(f"Give the {ball.word} as a list of places, such as [[120, 980]]")
            most = MOST_REDS if ball is Ball.RED else 1
            balls += [Placed(ball, _place(ball, place, table)) for place in places]
            if sum(placed.ball is ball for placed in balls) > most:
                raise GeometryError(f"Too many of the {ball.word}: a table has at most {most}")
        return cls(tuple(sorted(balls, key=lambda placed: placed.ball)), table, sure, exact)


def read_layout(content: bytes, table: Table = FULL_SIZE) -> Layout:
    """Reads a layout's file."""
    if len(content) > LARGEST_LAYOUT:
        raise GeometryError(f"A layout is at most {LARGEST_LAYOUT // 1024} kB")
    try:
        data = json.loads(content, object_pairs_hook=_without_repeats)
    except GeometryError:
        raise
    except json.JSONDecodeError as error:
        raise GeometryError(f"This is not JSON: {error.msg}, on line {error.lineno}") from None
    except (ValueError, RecursionError):
        raise GeometryError(f"This is not a layout, which looks like {_EXAMPLE}") from None
    return Layout.from_json(data, table)


def fresh_rack(table: Table = FULL_SIZE, rows: int = 5) -> Layout:
    """Gives the table as it is set for a frame, with the cue ball in the D."""
    apex, step = table.spots[Ball.PINK][1] + table.ball + 2, table.ball * math.sqrt(3) / 2
    reds = [((n - row / 2) * table.ball, apex + row * step) for row in range(rows) for n in range(row + 1)]
    white = Placed(Ball.WHITE, (table.d_radius / 2, table.baulk_line - table.ball))
    colours = [Placed(ball, spot) for ball, spot in table.spots.items()]
    return Layout((white, *(Placed(Ball.RED, place) for place in reds), *colours), table)


def ball_named(name: str) -> Ball:
    ball = _NAMES.get(name.strip().lower())
    if ball is None:
        raise GeometryError(f"No ball is called {name[:20]!r}: they are {', '.join(_NAMES)}")
    return ball


def whole(place: Point) -> list[int]:
    """Rounds a place, as it is written in JSON."""
    return [round(place[0]), round(place[1])]


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Puts names in lower case, and refuses one that is given twice, since JSON would drop the first."""
    found: dict[str, Any] = {}
    for typed, value in pairs:
        name = typed.strip().lower()
        if name in found:
            raise GeometryError(f"{name[:20]!r} is given twice")
        found[name] = value
    return found


def _place(ball: Ball, place: object, table: Table) -> Point:
    if not isinstance(place, list) or len(place) != 2 or not all(type(n) in (int, float) for n in place):
        raise GeometryError(f"Give the {ball.word} as a list of places, such as [[120, 980]]")
    # A ball in a pocket's jaws lies a little past the cushions.
    if not (
        abs(place[0]) <= (table.width + table.ball) / 2 and abs(place[1]) <= (table.length + table.ball) / 2
    ):
        raise GeometryError(
            f"A {ball.word} is off the table, which is {table.length:g} by {table.width:g} mm"
        )
    return float(place[0]), float(place[1])

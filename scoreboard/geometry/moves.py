"""The difference between two layouts, and the words that guide each ball back."""

import math
from itertools import combinations, product
from typing import NamedTuple

from scoreboard.geometry.layout import Layout
from scoreboard.geometry.table import Point
from scoreboard.snooker import Ball

NEAR_ENOUGH = 10
"""A ball within this many millimetres of its old place is back. A camera repeats itself more closely."""


class Move(NamedTuple):
    """A ball that is not where it was. `old` is None if it has come on to the table, `new` if it has left."""

    ball: Ball
    old: Point | None
    new: Point | None

    @property
    def words(self) -> str:
        """Says how to put the ball back, such as "White: 3 cm toward baulk"."""
        name = self.ball.word.capitalize()
        if self.old is None:
            return f"{name}: take it off the table"
        if self.new is None:
            return f"{name}: put it back on the table"
        across, along = self.old[0] - self.new[0], self.old[1] - self.new[1]
        steps = [
            (round(abs(along) / 10), "the black end" if along > 0 else "baulk"),
            (round(abs(across) / 10), "yellow's side" if across > 0 else "green's side"),
        ]
        steps.sort(key=lambda step: -step[0])
        return f"{name}: " + ", ".join(f"{cm} cm toward {where}" for cm, where in steps if cm)


def moves(before: Layout, after: Layout, within: float = NEAR_ENOUGH) -> list[Move]:
    """Lists the balls that differ, with the cue ball first. It is empty when every ball is back."""
    found = []
    for ball in Ball:
        old, new = before.places(ball), after.places(ball)
        pairs = []
        for was, now in sorted(product(old, new), key=lambda pair: math.dist(*pair)):
            if was in old and now in new:
                old.remove(was)
                new.remove(now)
                if math.dist(was, now) > within:
                    pairs.append((was, now))
        found += [Move(ball, was, now) for was, now in _uncrossed(pairs)]
        found += [Move(ball, was, None) for was in old] + [Move(ball, None, now) for now in new]
    return found


def _uncrossed(pairs: list[tuple[Point, Point]]) -> list[tuple[Point, Point]]:
    """Swaps the reds' old places wherever that shortens the way back, since any red will do for any other."""
    for i, j in combinations(range(len(pairs)), 2):
        (a, b), (c, d) = pairs[i], pairs[j]
        if math.dist(a, d) + math.dist(c, b) < math.dist(a, b) + math.dist(c, d):
            pairs[i], pairs[j] = (a, d), (c, b)
    return pairs

"""A stroke as a camera reports it."""

import math
from typing import Any, NamedTuple

from scoreboard.geometry.layout import Layout, whole
from scoreboard.geometry.moves import NEAR_ENOUGH, moves
from scoreboard.geometry.table import Point
from scoreboard.snooker import Ball


class Potted(NamedTuple):
    """A ball that left the table, and the likeliest of `Table.pockets`."""

    ball: Ball
    pocket: Point


class StrokeLayouts(NamedTuple):
    """The layouts on either side of a stroke. `sure` speaks for the pots, and each layout for itself."""

    before: Layout
    after: Layout
    potted: tuple[Potted, ...]
    sure: bool

    def to_json(self) -> dict[str, Any]:
        return {
            "before": self.before.to_json(),
            "after": self.after.to_json(),
            "potted": [{"ball": ball.word, "pocket": whole(pocket)} for ball, pocket in self.potted],
            "sure": self.sure,
        }


def stroke_between(before: Layout, after: Layout) -> StrokeLayouts | None:
    """Returns the stroke between two layouts, if the cue ball left its place."""
    # A roll-up may fall short after a few millimetres, which only exact layouts can show.
    moved = moves(before, after, 0 if before.exact and after.exact else NEAR_ENOUGH)
    if not any(move.ball is Ball.WHITE and move.old for move in moved):
        return None
    potted = [
        Potted(ball, min(before.table.pockets, key=lambda pocket: math.dist(pocket, old)))
        for ball, old, new in moved
        if old and not new
    ]
    return StrokeLayouts(before, after, tuple(potted), before.sure and after.sure)

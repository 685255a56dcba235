"""Scenes that the simulator's owner can show the board, in place of a camera."""

from typing import NamedTuple

from scoreboard.geometry.layout import Layout, Placed, fresh_rack
from scoreboard.geometry.strokes import stroke_between
from scoreboard.geometry.survey import survey
from scoreboard.geometry.table import FULL_SIZE, Point
from scoreboard.model.inputs import Seen
from scoreboard.snooker import Ball


def _late_in_a_frame(white: Point) -> Layout:
    reds = [Placed(Ball.RED, place) for place in ((-150, 1100), (200, 1270))]
    colours = [Placed(ball, spot) for ball, spot in FULL_SIZE.spots.items()]
    return Layout((Placed(Ball.WHITE, white), *reds, *colours))


_SNOOKER = _late_in_a_frame((0, -110))
_MISSED = _late_in_a_frame((-480, 500))


class Example(NamedTuple):
    label: str
    then: str
    """What to try on the remote afterwards."""
    layout: Layout
    before: Layout | None = None


SCENES = {
    "snooker": Example("A snooker", "Foul gives a free ball", _SNOOKER),
    "miss": Example("He misses", "Then No hit, and Replace", _MISSED, _SNOOKER),
    "nearly": Example("Nearly back", "After Replace", _late_in_a_frame((0, -140)), _MISSED),
    "back": Example("All back", "After Replace", _SNOOKER, _MISSED),
    "rack": Example("A fresh rack", "After a break as a number", fresh_rack()),
}


def scene(name: str) -> Seen:
    _, _, layout, before = SCENES[name]
    return Seen(0, survey(layout), stroke_between(before, layout) if before else None)

"""A plan of the table, as discs and lines that a picture or a page can draw.

A plan is in millimetres from its top left corner, as SVG is. Baulk is on the left, so the yellow's side is
at the bottom.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from scoreboard.geometry.layout import Layout
from scoreboard.geometry.moves import Move
from scoreboard.geometry.table import Point
from scoreboard.snooker import Ball

RAIL = 90
WOOD, CLOTH, MARKING, POCKET, CHALK = "#4a2c1a", "#1c6b3c", "#7fb894", "#0a0a0a", "#ffffff"
PAINT = {
    Ball.WHITE: "#fbf8ec",
    Ball.RED: "#e0242c",
    Ball.YELLOW: "#ffd21f",
    Ball.GREEN: "#2fc46e",
    Ball.BROWN: "#9a5b22",
    Ball.BLUE: "#2a6cf0",
    Ball.PINK: "#ff94b8",
    Ball.BLACK: "#111111",
}


class Disc(NamedTuple):
    """A circle. Its outline, `width` thick, lies inside the radius. With no fill it is a ring."""

    centre: Point
    radius: float
    fill: str | None
    outline: str | None = None
    width: float = 0


class Polyline(NamedTuple):
    """A line through some points, or a polygon if it has a fill."""

    points: tuple[Point, ...]
    colour: str
    width: float
    fill: str | None = None


class Plan(NamedTuple):
    """The shapes, from the back to the front."""

    width: float
    height: float
    shapes: tuple[Disc | Polyline, ...]


def plan(layout: Layout, route: Sequence[Point] = (), moved: Sequence[Move] = ()) -> Plan:
    """Describes a layout, with the cue ball's route, and a ring at the old place of each ball that moved."""
    table, radius = layout.table, layout.table.ball / 2
    width, height = table.length + 2 * RAIL, table.width + 2 * RAIL

    def at(place: Point) -> Point:
        return place[1] + width / 2, place[0] + height / 2

    def box(inset: float, colour: str) -> Polyline:
        right, bottom = width - inset, height - inset
        return Polyline(((inset, inset), (right, inset), (right, bottom), (inset, bottom)), colour, 0, colour)

    turns = [math.pi * step / 24 for step in range(25)]
    d = [(table.d_radius * math.cos(t), table.baulk_line - table.d_radius * math.sin(t)) for t in turns]
    baulk_line = [(side * table.width / 2, table.baulk_line) for side in (-1, 1)]
    shapes: list[Disc | Polyline] = [box(0, WOOD), box(RAIL, CLOTH)]
    shapes += [Polyline(tuple(map(at, line)), MARKING, 5) for line in (baulk_line, d)]
    shapes += [Disc(at(spot), 6, MARKING) for spot in table.spots.values()]
    shapes += [Disc(at(pocket), table.ball, POCKET) for pocket in table.pockets]
    for ball, old, new in moved:
        if old and new:
            shapes.append(Polyline((at(old), at(new)), PAINT[ball], 4))
        if old:
            shapes.append(Disc(at(old), radius, CLOTH, PAINT[ball], 8))
    if route:
        shapes += [Polyline(tuple(map(at, route)), CHALK, 8), Disc(at(route[-1]), radius, None, CHALK, 5)]
    # A pale rim shows up the black and the green against the cloth.
    shapes += [Disc(at(place), radius, PAINT[ball], CHALK, 2.5) for ball, place in layout.balls]
    return Plan(width, height, tuple(shapes))

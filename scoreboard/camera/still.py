"""Reads one picture: where each ball is, and whether that is sure."""

import math
from dataclasses import dataclass, replace
from enum import Enum
from itertools import combinations

import cv2
import numpy as np

from scoreboard.camera import colours
from scoreboard.camera.balls import Body, census
from scoreboard.camera.cloth import Cloth
from scoreboard.camera.colours import USUAL, Palette, Tone
from scoreboard.camera.edges import find_view
from scoreboard.camera.view import Array, Viewpoint
from scoreboard.geometry.layout import Layout, Placed
from scoreboard.geometry.table import FULL_SIZE, Point, Table
from scoreboard.snooker import Ball
from scoreboard.snooker.table import COLOURS

_LEAST_RADIUS = 4.5
"""A ball on the centre spot needs this radius in pixels."""

_MOST_HIDDEN = 0.006
"""The share of the table that may be hidden in a sure reading. A bridge hand and its forearm hide less."""


class Doubt(Enum):
    """A reason to be unsure."""

    HIDDEN = "someone may be hiding a ball"
    BEHIND = "a missing colour may be behind another ball"
    STRAY = "something may or may not be a ball"
    COLOUR = "a ball's colour is unclear"
    CROWDED = "some balls cannot be told apart"
    NO_CUE_BALL = "the cue ball is not in sight"
    SMALL = "the table is too small in the picture"
    PARTIAL = "part of the table is out of the picture"
    ENDS = "nothing shows which end is baulk"


@dataclass(frozen=True)
class PictureReading:
    """A layout with its doubts, and the place and tone of everything that passed for a ball.

    `cover` marks where a ball could be out of sight, in a picture that `view` fits from `origin`.
    """

    layout: Layout
    doubts: frozenset[Doubt]
    things: tuple[tuple[Point, Tone], ...]
    view: Viewpoint
    origin: Array
    cover: Array

    def hides(self, place: Point) -> bool:
        """Says whether something is in the way of a ball at this place."""
        x, y = np.round(self.view.pixels(place) - self.origin).astype(int)
        reach = round(self.view.radius(place))
        return bool(self.cover[max(0, y - reach) : y + reach + 1, max(0, x - reach) : x + reach + 1].any())


def read_picture(picture: Array, table: Table = FULL_SIZE) -> PictureReading:
    """Finds the table in a picture and reads it, knowing nothing of the camera or the balls.

    The ends are known if colours lie on their spots, or if the table is seen end on, as on television.
    """
    view = find_view(picture, table)
    reading = read(picture, Cloth(picture, view))
    spots = {ball: spot for ball, spot in table.spots.items() if ball is not Ball.BLUE}
    spotted = [(place, spots[ball]) for ball, place in reading.layout.balls if ball in spots]
    as_found, turned = (
        sum(math.dist((sign * x, sign * y), spot) < table.ball for (x, y), spot in spotted)
        for sign in (1, -1)
    )
    if turned >= as_found + 2:
        return read(picture, Cloth(picture, view.turned()))
    if as_found >= turned + 2 or view.camera[1] > table.length / 2:
        return reading
    return replace(reading, layout=replace(reading.layout, sure=False), doubts=reading.doubts | {Doubt.ENDS})


def read(picture: Array, cloth: Cloth, palette: Palette = USUAL, knows_ends: bool = True) -> PictureReading:
    """Reads a picture from a known view."""
    view = cloth.view
    bodies, clutter, strays = census(cloth.compare(picture))
    tones = colours.tones([body.colour for body in bodies], cloth.colour)
    namings = colours.name(tones, palette)
    places = [_on_table(body.candidate.place, view.table) for body in bodies]
    balls = [
        Placed(ball, place) for (ball, _), place in zip(namings, places, strict=True) if ball is not None
    ]
    present = {ball for ball, _ in balls}
    radius = view.radius((0, 0))
    cover = cv2.morphologyEx(clutter, cv2.MORPH_OPEN, np.ones((round(radius),) * 2, np.uint8))
    hidden = cv2.erode(cover, np.ones((round(radius),) * 2, np.uint8)).sum() / max(1, cloth.bed.sum())
    reasons = {
        Doubt.HIDDEN: hidden > _MOST_HIDDEN or (hidden > 0 and _lacks_a_colour(present)),
        Doubt.BEHIND: _lacks_a_colour(present) and any(_screens_a_cushion(place, view) for place in places),
        Doubt.STRAY: strays or len(balls) < len(bodies),
        Doubt.COLOUR: any(naming.ball is not None and not naming.is_clear for naming in namings),
        Doubt.CROWDED: any(_are_confused(*pair) for pair in combinations(bodies, 2)),
        Doubt.NO_CUE_BALL: Ball.WHITE not in present,
        Doubt.SMALL: radius < _LEAST_RADIUS,
        Doubt.PARTIAL: not view.is_whole,
        Doubt.ENDS: not knows_ends,
    }
    doubts = frozenset(doubt for doubt, holds in reasons.items() if holds)
    layout = Layout(tuple(sorted(balls)), view.table, sure=not doubts, exact=False)
    return PictureReading(layout, doubts, tuple(zip(places, tones, strict=True)), view, cloth.origin, cover)


def _lacks_a_colour(present: set[Ball]) -> bool:
    """Says whether a colour is missing although a ball of less value is still on the table."""
    lowest = min(present - {Ball.WHITE}, default=Ball.BLACK)
    return any(colour > lowest and colour not in present for colour in COLOURS)


def _screens_a_cushion(place: Point, view: Viewpoint) -> bool:
    """Tells whether a ball could lie just behind this one, lost in the shade of a cushion."""
    table, away = view.table, np.array(place) - view.camera[:2]
    behind = np.array(place) + table.ball * away / (np.linalg.norm(away) + 1e-6)
    shade = np.array(table.reach) - table.ball / 2
    return bool(np.any((np.abs(place) < shade) & (np.abs(behind) > shade)))


def _are_confused(first: Body, second: Body) -> bool:
    """Says whether one ball overlaps another in the picture, with no glints to count them by."""
    one, other = first.candidate, second.candidate
    return one.glint is None and math.dist(one.pixel, other.pixel) < 1.6 * one.radius


def _on_table(place: Array, table: Table) -> Point:
    """Brings a ball that seems to be inside a cushion back to touching it."""
    x, y = (
        place.tolist()
        if table.in_mouth(tuple(place))
        else np.clip(place, -np.array(table.reach), table.reach).tolist()
    )
    return max(-table.width / 2, min(x, table.width / 2)), max(-table.length / 2, min(y, table.length / 2))

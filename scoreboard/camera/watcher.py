"""Watches a table frame by frame: keeps hold of the view, learns the balls, and reports what happens."""

import math
from enum import Enum
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from scoreboard.camera import colours
from scoreboard.camera.colours import USUAL, Palette
from scoreboard.camera.edges import find_view
from scoreboard.camera.errors import CameraError
from scoreboard.camera.following import Follower, Still
from scoreboard.camera.motion import Glance, Landmarks
from scoreboard.camera.still import Doubt, PictureReading, read_picture
from scoreboard.camera.view import Array, Viewpoint
from scoreboard.geometry.layout import Layout, Placed
from scoreboard.geometry.strokes import StrokeLayouts
from scoreboard.geometry.table import FULL_SIZE, Point, Table
from scoreboard.snooker import Ball

_GRACE = 0.9
"""The seconds for which the table may be out of sight before that is reported."""

_RETRY = 2
"""The seconds between searches for a table that is lost."""

_LIGHT_CHANGE = 0.12
"""The share by which the cloth's colour must change to count as another light."""


class Sight(Enum):
    """How well the table can be seen. Each change is reported."""

    NO_TABLE = "no table is in sight"
    CLEAR = "the table is in sight"
    BLOCKED = "the camera is blocked"
    KNOCKED = "the camera has been knocked"


class Learned(NamedTuple):
    """A racked table has shown the view and the colours. A new watcher can be given them."""

    corners: tuple[Point, ...]
    palette: Palette


Event = Still | StrokeLayouts | Sight | Learned


class Watcher:
    """Turns frames, at three or more a second, into events.

    With no `corners` it finds the table by itself, and finds it again after a knock. Corners that are
    given are pixels, in the order of `view.CORNER_SIGNS`, and after a knock a new watcher needs new ones.
    `landmarks` say how the table looked when those corners were right.
    """

    def __init__(
        self,
        table: Table = FULL_SIZE,
        corners: ArrayLike | None = None,
        palette: Palette = USUAL,
        landmarks: Landmarks | None = None,
    ) -> None:
        self.table, self.sight = table, Sight.NO_TABLE
        self._corners, self._palette, self._landmarks = corners, palette, landmarks
        self._follower: Follower | None = None
        self._lost_since: float | None = None
        self._next_search = -math.inf
        self._is_racked = False

    @property
    def view(self) -> Viewpoint | None:
        return self._follower.glance.view if self._follower else None

    @property
    def is_in_stroke(self) -> bool:
        return self._follower is not None and self._follower.is_in_stroke

    def feed(self, picture: Array, time: float) -> list[Event]:
        """Takes a frame and its time in seconds. It keeps the frame briefly, so do not write over it."""
        if self._follower is None:
            return self._search(picture, time)
        glance = self._follower.glance
        if picture.shape[1::-1] != glance.view.size:
            return self._lost(Sight.KNOCKED, picture, time)
        small = glance.small(picture)
        if glance.cloth_share(small) < 0.6:
            return self._lost(Sight.BLOCKED, picture, time)
        # A player can cover most of one edge, but a knock moves at least two.
        if glance.edges_lost(picture) >= 2:
            return self._lost(Sight.KNOCKED, picture, time)
        self._lost_since = None
        events = self._now(Sight.CLEAR)
        colour = glance.colour(small)
        if np.linalg.norm(colour - glance.cloth) > _LIGHT_CHANGE * np.linalg.norm(glance.cloth):
            # The light has changed, so later frames are measured against the cloth as it looks in this one.
            glance.cloth = colour
        events += self._follower.feed(picture, small, time)
        if any(isinstance(event, Still) for event in events):
            events += self._learn(self._follower, picture)
        return events

    def finish(self) -> list[Event]:
        """Reports a stroke that is under way, at the end of a film."""
        return [*self._follower.finish()] if self._follower else []

    def _now(self, sight: Sight) -> list[Event]:
        changed, self.sight = sight is not self.sight, sight
        return [sight] if changed else []

    def _lost(self, sight: Sight, picture: Array, time: float) -> list[Event]:
        assert self._follower is not None
        self._lost_since = time if self._lost_since is None else self._lost_since
        if time - self._lost_since < _GRACE:
            return []
        events: list[Event] = []
        if self.sight is Sight.CLEAR:
            # Anything may happen out of sight, so nothing that was seen before is carried past it.
            events += self._follower.finish()
            self._follower = Follower(self._follower.glance, self._palette, self._follower.knows_ends)
        events += self._now(sight)
        return events + (self._search(picture, time) if self._corners is None else [])

    def _search(self, picture: Array, time: float) -> list[Event]:
        if self._corners is not None:
            view, knows_ends = (
                Viewpoint(self._corners, (picture.shape[1], picture.shape[0]), self.table),
                True,
            )
        elif time < self._next_search:
            return []
        else:
            self._next_search = time + _RETRY
            try:
                view, knows_ends = self._found(picture)
            except CameraError:
                return []
        self._follower = Follower(Glance(view, picture, self._landmarks), self._palette, knows_ends)
        self._lost_since = None
        self._follower.feed(picture, self._follower.glance.small(picture), time)
        return self._now(Sight.CLEAR)

    def _found(self, picture: Array) -> tuple[Viewpoint, bool]:
        if self._follower is None:
            reading = read_picture(picture, self.table)
            return reading.view.resized(
                (picture.shape[1], picture.shape[0])
            ), Doubt.ENDS not in reading.doubts
        # A knock does not carry the camera to the table's other end.
        view, old = find_view(picture, self.table), self._follower.glance.view
        nearest = min(view, view.turned(), key=lambda view: float(np.abs(view.corners - old.corners).sum()))
        return nearest, self._follower.knows_ends

    def _learn(self, follower: Follower, picture: Array) -> list[Event]:
        """Learns the ends and the colours if the table is racked, where a ball's place gives its name."""
        assert follower.reading is not None
        turned = _names_in_a_rack(follower.reading, is_turned=True)
        names = turned or _names_in_a_rack(follower.reading, is_turned=False)
        was_racked, self._is_racked = self._is_racked, names is not None
        if names is None or was_racked:
            return []
        tones = [tone for _, tone in follower.reading.things]
        follower.palette = self._palette = colours.learn(list(zip(names, tones, strict=True)))
        view = follower.glance.view.turned() if turned else follower.glance.view
        if not (follower.reading.layout.sure and follower.reading.layout.is_fresh_rack()):
            # What was just read is wrong in the light of what has been learned, so it is read again.
            self._follower = Follower(Glance(view, picture), self._palette, knows_ends=True)
        return [Learned(tuple((x, y) for x, y in view.corners.tolist()), self._palette)]


def _names_in_a_rack(reading: PictureReading, is_turned: bool) -> list[Ball] | None:
    """Names each thing by its place, if together they make a racked table."""
    table, sign = reading.layout.table, -1 if is_turned else 1
    balls = []
    for (x, y), _ in reading.things:
        place = (sign * x, sign * y)
        spotted = (ball for ball, spot in table.spots.items() if math.dist(place, spot) < table.ball / 2)
        balls.append(Placed(next(spotted, Ball.WHITE if place[1] < 0 else Ball.RED), place))
    rack = Layout(tuple(balls), table)
    is_whole = all(rack.count(ball) == 1 for ball in Ball if ball is not Ball.RED)
    return [ball for ball, _ in balls] if is_whole and rack.is_fresh_rack() else None

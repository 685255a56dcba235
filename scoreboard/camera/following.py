"""Follows the play from one fixed view: when the balls are at rest, and what each stroke did."""

import math
from collections import deque
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from scoreboard.camera.cloth import Cloth
from scoreboard.camera.colours import Palette
from scoreboard.camera.motion import Glance, Glimpse
from scoreboard.camera.pots import pots
from scoreboard.camera.still import Doubt, PictureReading, read
from scoreboard.camera.view import Array
from scoreboard.geometry.layout import Layout, Placed
from scoreboard.geometry.moves import moves
from scoreboard.geometry.strokes import StrokeLayouts
from scoreboard.snooker import Ball

_QUIET = 0.3
"""The seconds for which balls must keep their places to be at rest."""

_BUSY = 1.25
"""The seconds between readings while something keeps moving."""

_PATIENCE = 3
"""The seconds for which a doubtful end of a stroke is given the chance to clear."""

_CLOTH_LIFE = 10
"""The seconds for which the bare cloth is reused in a steady light, to save working it out again."""

_MOST_FRAMES, _MOST_LOOKS = 300, 20
"""Only so many frames' sightings and full readings are kept, which is more than a stroke has."""

_MISCOUNTS = {Doubt.STRAY, Doubt.COLOUR, Doubt.CROWDED, Doubt.SMALL, Doubt.PARTIAL}


class Still(NamedTuple):
    """The balls are at rest, in a layout that differs from the last one reported or is surer."""

    layout: Layout
    doubts: frozenset[Doubt]


class _Look(NamedTuple):
    """A frame that was read in full. `known` adds the covered balls, where they were last seen."""

    time: float
    small: Array
    reading: PictureReading
    known: Layout


class _Rest(NamedTuple):
    still: Still
    look: _Look


class Follower:
    """Takes frames in which the table can be seen, and reads one in full only when it must."""

    def __init__(self, glance: Glance, palette: Palette, knows_ends: bool) -> None:
        self.glance, self.palette, self.knows_ends = glance, palette, knows_ends
        self._looks: deque[_Look] = deque(maxlen=_MOST_LOOKS)
        self._cloth: Cloth | None = None
        self._lit, self._stale_at = glance.cloth, -math.inf
        self._rest: _Rest | None = None
        self._frames: deque[list[Glimpse]] = deque(maxlen=_MOST_FRAMES)
        self._recent: deque[tuple[float, Array, Array]] = deque()
        self._doubted_since: float | None = None

    @property
    def reading(self) -> PictureReading | None:
        """Gives the reading behind the last still layout."""
        return self._rest.look.reading if self._rest else None

    @property
    def is_in_stroke(self) -> bool:
        """Says whether a ball has plainly left its place since the last still layout."""
        rest = self._rest
        return bool(
            rest and rest.look is not self._looks[-1] and _lacks(self._looks[-1].reading, rest.still.layout)
        )

    def feed(self, picture: Array, small: Array, time: float) -> list[Still | StrokeLayouts]:
        self._recent.append((time, picture, small))
        while len(self._recent) > 1 and time - self._recent[1][0] >= _QUIET:
            self._recent.popleft()
        if not self._looks:
            self._look(picture, small, time)
            return []
        latest = self._looks[-1]
        if not self.glance.differs(small, latest.small):
            is_reported = self._rest is not None and self._rest.look is latest
            return [] if is_reported or time - latest.time < _QUIET else self._at_rest(latest, time)
        self._frames.append(self.glance.sightings(small, (self._rest.look if self._rest else latest).small))
        is_quiet = not self.glance.differs(small, self._recent[0][2])
        if time - latest.time < (_QUIET if is_quiet or self._rest is None else _BUSY):
            return []
        look = self._look(picture, small, time)
        if is_quiet or _agree(latest.reading, look.reading):
            return self._at_rest(look, time)
        # A film may begin just as the cue ball is struck, so its first frame has to serve.
        return self._at_rest(latest, time) if self._rest is None else []

    def finish(self) -> list[Still | StrokeLayouts]:
        """Ends a stroke that is under way with the last frame, because no more can be seen."""
        if not self._looks:
            return []
        time, picture, small = self._recent[-1]
        if self.glance.differs(small, self._looks[-1].small):
            self._look(picture, small, time)
        return self._at_rest(self._looks[-1], time, is_last=True)

    def _look(self, picture: Array, small: Array, time: float) -> _Look:
        colour = self.glance.colour(small)
        if (
            self._cloth is None
            or np.abs(colour - self._lit).max() > 0.03 * colour.max()
            or time > self._stale_at
        ):
            self._cloth, self._lit, self._stale_at = (
                Cloth(picture, self.glance.view),
                colour,
                time + _CLOTH_LIFE,
            )
        reading = read(picture, self._cloth, self.palette, self.knows_ends)
        known = _filled_in(reading.layout, reading, self._looks[-1].known) if self._looks else reading.layout
        self._looks.append(_Look(time, small, reading, known))
        return self._looks[-1]

    def _at_rest(self, look: _Look, time: float, is_last: bool = False) -> list[Still | StrokeLayouts]:
        rest, reading = self._rest, look.reading
        still = Still(reading.layout, reading.doubts)
        if rest is None:
            return self._settle(still, look)
        before = rest.still.layout
        if not _absent(before, reading.layout) and not _lacks(reading, before):
            # No ball has moved, so a hand that has come into view takes nothing from what is known.
            return self._settle(still if reading.doubts < rest.still.doubts else rest.still, look)
        covered = [place for layout in (before, look.known) for place in layout.places(Ball.WHITE)]
        if reading.layout.cue_ball is None and any(map(reading.hides, covered)) and not is_last:
            # Whether there has been a stroke cannot be told until the cue ball or its place is in sight.
            return []
        if not _cue_ball_left(before, look):
            return self._settle(still, look)
        stroke = self._stroke(rest, look)
        self._doubted_since = time if self._doubted_since is None else self._doubted_since
        is_clear = stroke.sure and reading.doubts <= {Doubt.NO_CUE_BALL}
        if is_clear or is_last or time - self._doubted_since > _PATIENCE:
            return [stroke, *self._settle(still, look)]
        return []

    def _settle(self, still: Still, look: _Look) -> list[Still | StrokeLayouts]:
        """Takes the balls to be at rest, forgets how they got there, and reports the layout if it is news."""
        is_news = self._rest is None or still is not self._rest.still
        self._rest, self._doubted_since = _Rest(still, look), None
        if look is self._looks[-1]:
            self._frames.clear()
        while self._looks[0] is not look:
            self._looks.popleft()
        return [still] if is_news else []

    def _stroke(self, rest: _Rest, look: _Look) -> StrokeLayouts:
        # A clear reading counts better than a last one that a player spoils, unless a ball has gone since.
        clear = [
            one
            for one in list(self._looks)[1:]
            if not one.reading.doubts & _MISCOUNTS and len(one.known.balls) <= len(look.known.balls)
        ]
        counted = clear[-1] if clear else look
        objects = tuple(placed for placed in counted.known.balls if placed.ball is not Ball.WHITE)
        before = _filled_in(rest.still.layout, rest.look.reading, replace(counted.known, balls=objects))
        # A colour may be potted and spotted again before the other balls stop. One absence proves nothing.
        absences = {placed: self._absences(placed) for placed in counted.known.balls}
        left = tuple(placed for placed, count in absences.items() if count < 2)
        contrasts = {
            ball: np.median([self.glance.contrast(rest.look.small, place) for place in places], axis=0)
            for ball in Ball
            if (places := rest.still.layout.places(ball))
        }
        potted, sure = pots(before, replace(before, balls=left), self._frames, contrasts)
        # That nothing was potted is sure only if every ball is in sight at the end.
        is_all_seen = len(look.reading.layout.balls) == len(before.balls)
        is_miscounted = (rest.still.doubts | counted.reading.doubts) & _MISCOUNTS or 1 in absences.values()
        return StrokeLayouts(
            before, look.known, potted, sure and not is_miscounted and (bool(potted) or is_all_seen)
        )

    def _absences(self, placed: Placed) -> int:
        """Says how many of this stroke's readings lacked a colour that has ended on its spot."""
        table = self.glance.view.table
        is_on_spot = math.dist(placed.place, table.spots.get(placed.ball, (math.inf, 0))) < table.ball / 2
        if not is_on_spot or not self._looks[0].known.count(placed.ball):
            return 0
        return sum(not look.known.count(placed.ball) for look in self._looks)


def _cue_ball_left(before: Layout, look: _Look) -> bool:
    was, now, reading = before.cue_ball, look.known.cue_ball, look.reading
    if was is None:
        # The cue ball was covered or already a blur, so the other balls must show that it was struck.
        return _lacks(reading, before)
    return math.dist(was, now) > before.table.ball / 4 if now else _lacks(reading, before)


def _agree(first: PictureReading, second: PictureReading) -> bool:
    """Says whether every ball is in the same place in both, unless one of them cannot see that place."""
    return not _lacks(first, second.layout) and not _lacks(second, first.layout)


def _lacks(reading: PictureReading, other: Layout) -> bool:
    """Says whether a ball of the other layout is plainly not in its place."""
    return any(not reading.hides(place) for _, place in _absent(reading.layout, other))


def _absent(layout: Layout, other: Layout) -> list[Placed]:
    """Gives the other layout's balls that this one does not have in the same place."""
    return [Placed(move.ball, move.old) for move in moves(other, layout) if move.old]


def _filled_in(layout: Layout, reading: PictureReading, other: Layout) -> Layout:
    """Adds the balls that a layout is short of, if the other has them where this reading could not see."""
    balls = list(layout.balls)
    for ball, place in _absent(layout, other):
        is_short = sum(placed.ball is ball for placed in balls) < other.count(ball)
        if is_short and reading.hides(place):
            balls.append(Placed(ball, place))
    return (
        layout if len(balls) == len(layout.balls) else replace(layout, balls=tuple(sorted(balls)), sure=False)
    )

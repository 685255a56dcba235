"""Finds aims that take the cue ball to a ball on: straight, off cushions, or off one cushion with side.

The cue ball is treated as a point, and every other ball as a disc of twice its size. An aim is an angle in
radians, and a fan is a range of aims.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from scoreboard.geometry.table import Point, Table

Fan = tuple[float, float]
Path = tuple[Point, ...]

SIDE = ((0, -27, 27), (15, -15, 38), (30, 2, 49), (45, 35, 59), (60, 60, 69), (75, 75, 80), (90, 90, 90))
"""Degrees from square going in to a cushion, and coming out with strong check side and running side.

They were simulated in pooltool 0.6.0, except the first and last rows, which continue the trend.
"""

_STEP = math.radians(0.5)
"""Aims are tried at least this close together."""

_TOUCH = 1e-6


@dataclass(frozen=True)
class Obstacles:
    """The balls on, and the others, which stop a cue ball whose centre comes within `clearance` of theirs."""

    table: Table
    targets: Sequence[Point]
    others: Sequence[Point]
    clearance: float

    def is_clear(self, start: Point, aim: float, distance: float) -> bool:
        """Tells whether the cue ball can go this far without touching a ball that is not on."""
        return _run(start, math.cos(aim), math.sin(aim), self.others, self.clearance) >= distance

    def obstacles(self, start: Point, aim: float, distance: float) -> list[Point]:
        """Gives the balls not on that the cue ball would touch within this distance."""
        dx, dy = math.cos(aim), math.sin(aim)
        return [other for other in self.others if _run(start, dx, dy, (other,), self.clearance) < distance]

    def roll(self, start: Point, aim: float, cushions: int) -> Path | None:
        """Gives the cue ball's path if it hits a ball on first, after no more than so many cushions."""
        path, dx, dy = [start], math.cos(aim), math.sin(aim)
        for _ in range(cushions + 1):
            to_cushion, is_side = self._to_cushion(start, dx, dy)
            to_target = _run(start, dx, dy, self.targets, self.table.ball)
            distance = min(to_target, to_cushion)
            if _run(start, dx, dy, self.others, self.clearance) < distance:
                return None
            start = (start[0] + dx * distance, start[1] + dy * distance)
            path.append(start)
            if to_target <= to_cushion:
                return tuple(path)
            if self.table.in_mouth(start):
                return None
            dx, dy = (-dx, dy) if is_side else (dx, -dy)
        return None

    def plain(self, start: Point, cushions: int) -> Path | None:
        """Finds a path with no side off this many cushions, and prefers the widest gap.

        A path off cushions is a straight line to the ball's image in a grid of mirrored tables.
        """
        images = self._mirrored(self.others, cushions)
        shadows = [shadow(start, image, self.clearance) for image in images]
        gaps = [
            gap
            for target in self._mirrored(self.targets, cushions, only_last=True)
            for gap in self._gaps(start, target, shadows)
        ]
        return self._first(start, gaps, cushions)

    def with_side(self, start: Point) -> Path | None:
        """Finds a path off one cushion with side, and prefers the one that needs the least."""
        shadows = [shadow(start, other, self.clearance) for other in self.others]
        tries: list[tuple[float, Point, Point, Fan]] = []
        for low, high in _uncovered((-math.pi, math.pi), [fan for _, fan in shadows]):
            steps = math.ceil((high - low) / _STEP)
            for step in range(steps):
                tries += self._bounces(start, low + (high - low) * (step + 0.5) / steps)
        for _, bounce, target, fan in sorted(tries):
            shadows = [shadow(bounce, other, self.clearance) for other in self.others]
            if path := self._first(bounce, self._gaps(bounce, target, shadows, fan), 0):
                return (start, *path)
        return None

    def _bounces(self, start: Point, aim: float) -> Iterator[tuple[float, Point, Point, Fan]]:
        """Yields the side needed, the bounce, the ball and the fan, for each ball on that side can reach."""
        dx, dy = math.cos(aim), math.sin(aim)
        distance, is_side = self._to_cushion(start, dx, dy)
        bounce = (start[0] + dx * distance, start[1] + dy * distance)
        if self.table.in_mouth(bounce):
            return
        square = math.atan2(0, -dx) if is_side else math.atan2(-dy, 0)
        mirror = _turn((math.atan2(dy, -dx) if is_side else math.atan2(-dy, dx)) - square)
        ends = [square + math.copysign(1, mirror) * angle for angle in _coming_out(abs(mirror))]
        for target in self.targets:
            low, high = shadow(bounce, target, self.table.ball)[1]
            middle = (low + high) / 2
            shift = square + _turn(middle - square) - middle
            fan = (max(low, min(ends) - shift), min(high, max(ends) - shift))
            if fan[0] < fan[1]:
                yield abs(_turn(middle - square - mirror)), bounce, target, fan

    def _gaps(
        self, start: Point, target: Point, shadows: list[tuple[float, Fan]], within: Fan | None = None
    ) -> list[Fan]:
        """Gives the fans at a ball that no ball well in front of it covers.

        Rolling settles those beside it.
        """
        distance, fan = shadow(start, target, self.table.ball)
        return _uncovered(
            within or fan, [cover for far, cover in shadows if far < distance - self.table.ball]
        )

    def _first(self, start: Point, gaps: list[Fan], cushions: int) -> Path | None:
        """Rolls the cue ball through each gap until it hits, from the middle of the widest outward."""
        for low, high in sorted(gaps, key=lambda gap: gap[0] - gap[1]):
            steps = max(4, math.ceil((high - low) / _STEP / 2))
            for step in sorted(range(-steps, steps + 1), key=abs):
                aim = (low + high) / 2 + (high - low) * 0.495 * step / steps
                if path := self.roll(start, aim, cushions):
                    return path
        return None

    def _mirrored(self, places: Sequence[Point], cushions: int, only_last: bool = False) -> list[Point]:
        """Gives the places' images in the tables that lie up to, or only, so many cushions away."""
        across, along = self.table.reach
        cells = range(-cushions, cushions + 1)
        return [
            (2 * i * across + (-x if i % 2 else x), 2 * j * along + (-y if j % 2 else y))
            for i in cells
            for j in cells
            if (cushions if only_last else 0) <= abs(i) + abs(j) <= cushions
            for x, y in places
        ]

    def _to_cushion(self, start: Point, dx: float, dy: float) -> tuple[float, bool]:
        """Gives the distance to the next cushion, and whether that is a side cushion."""
        across, along = self.table.reach
        side = (math.copysign(across, dx) - start[0]) / dx if dx else math.inf
        end = (math.copysign(along, dy) - start[1]) / dy if dy else math.inf
        return max(0, min(side, end)), side < end


def shadow(start: Point, centre: Point, radius: float) -> tuple[float, Fan]:
    """Gives the distance to a disc, and the fan of aims that meet it."""
    dx, dy = centre[0] - start[0], centre[1] - start[1]
    distance, aim = math.hypot(dx, dy), math.atan2(dy, dx)
    half = math.asin(radius / distance) if distance > radius else math.pi / 2
    return distance, (aim - half, aim + half)


def _run(start: Point, dx: float, dy: float, centres: Iterable[Point], radius: float) -> float:
    """Says how far a point travels before it meets one of these discs.

    It may leave one that it is touching.
    """
    nearest, (x, y) = math.inf, start
    for cx, cy in centres:
        beside = (cx - x) * dy - (cy - y) * dx
        if -radius < beside < radius and (ahead := (cx - x) * dx + (cy - y) * dy) > _TOUCH:
            nearest = min(nearest, max(0, ahead - math.sqrt(radius * radius - beside * beside)))
    return nearest


def _uncovered(fan: Fan, covers: Iterable[Fan]) -> list[Fan]:
    """Returns the parts of a fan that lie outside all these covers."""
    low, high = fan
    overlapping = [
        (first + lap, last + lap)
        for first, last in covers
        for lap in (-math.tau, 0, math.tau)
        if first + lap < high and last + lap > low
    ]
    gaps = []
    for first, last in sorted(overlapping):
        if first > low:
            gaps.append((low, first))
        low = max(low, last)
    return [*gaps, (low, high)] if low < high else gaps


def _coming_out(going_in: float) -> Fan:
    """Gives the angles from square at which strong check side and running side leave a cushion."""
    degrees = math.degrees(going_in)
    below, above = next((pair for pair in pairwise(SIDE) if degrees <= pair[1][0]), SIDE[-2:])
    share = (degrees - below[0]) / (above[0] - below[0])
    check, running = (math.radians(below[n] + share * (above[n] - below[n])) for n in (1, 2))
    return check, running


def _turn(angle: float) -> float:
    """Gives the same angle, within half a turn of nought."""
    return math.remainder(angle, math.tau)

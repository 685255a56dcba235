"""The easiest way from the cue ball to a ball on, and how far a camera's error could change it."""

import math
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from scoreboard.geometry.aiming import Obstacles, Path, shadow
from scoreboard.geometry.layout import Layout, Placed, ball_named, whole
from scoreboard.geometry.table import GeometryError, Point
from scoreboard.snooker import Ball
from scoreboard.snooker.miss import Route, rated_miss
from scoreboard.snooker.table import COLOURS

ERROR = 15
"""The millimetres by which a ball that was read from a picture may be nearer a path, or further from it."""


class Way(NamedTuple):
    """The easiest way to a ball on.

    `route` has the cue ball's centre at the start, at each cushion and at the hit, and is empty if there
    is no way. `blockers` are the balls that snooker the cue ball, with the nearest first.
    """

    way: Route
    route: Path
    snookered: bool
    blockers: tuple[Placed, ...]

    def to_json(self) -> dict[str, Any]:
        return {"way": int(self.way), "snookered": self.snookered, "route": [whole(p) for p in self.route]}


class Spread(NamedTuple):
    """The easiest and the hardest that the way could really be, and `snookered` unless that is in doubt."""

    easiest: Route
    hardest: Route
    snookered: bool | None

    def settles(self, rating: int) -> bool:
        """Says whether every way in the spread gives a player of this rating the same verdict."""
        return rated_miss(self.easiest, rating).miss == rated_miss(self.hardest, rating).miss


def balls_on(word: str) -> tuple[Ball, ...]:
    """Gives the balls that a word such as `Position.on` means: "red", "colour", "yellow" and so on."""
    if word.strip().lower() in ("colour", "color"):
        return COLOURS
    if (ball := ball_named(word)) is Ball.WHITE:
        raise GeometryError("The white is never the ball on")
    return (ball,)


def easiest_way(layout: Layout, on: Collection[Ball], in_hand: bool = False) -> Way:
    """Finds the easiest way. A cue ball in hand may start anywhere in the D, unless it lies outside it."""
    return _search(layout, on, in_hand, 0)


def spread_of_ways(layout: Layout, on: Collection[Ball], in_hand: bool = False) -> Spread:
    """Finds the way with the other balls shrunk and then swollen by a camera's error, if there is one."""
    easiest = _search(layout, on, in_hand, 0 if layout.exact else -ERROR)
    # Where thinner balls leave no way at all, fatter ones cannot leave one.
    is_final = layout.exact or easiest.way is Route.HARDER
    hardest = easiest if is_final else _search(layout, on, in_hand, ERROR)
    return Spread(
        easiest.way, hardest.way, easiest.snookered if easiest.snookered == hardest.snookered else None
    )


def may_be_in_hand(layout: Layout) -> bool:
    """Tells whether the cue ball is in the D or off the table."""
    return layout.cue_ball is None or layout.table.in_d(layout.cue_ball, slack=1 if layout.exact else ERROR)


def _search(layout: Layout, on: Collection[Ball], in_hand: bool, swell: float) -> Way:
    """Finds the easiest way when each ball that is not on reaches `swell` millimetres further."""
    targets = [place for ball, place in layout.balls if ball in on]
    others = [placed for placed in layout.balls if placed.ball not in on and placed.ball is not Ball.WHITE]
    if not targets:
        raise GeometryError("No ball on is on the table")
    scene = Obstacles(layout.table, targets, [placed.place for placed in others], layout.table.ball + swell)
    starts = _starts(layout, in_hand, spacing=0.25)
    snookered = not any(
        all(scene.is_clear(start, *edge) for edge in _edges(scene, start, target))
        for start in starts
        for target in targets
    )
    edges = [edge for target in targets for edge in _edges(scene, starts[0], target) if snookered]
    blocking = {place for edge in edges for place in scene.obstacles(starts[0], *edge)}
    blockers = sorted((p for p in others if p.place in blocking), key=lambda p: math.dist(p.place, starts[0]))
    paths = _paths(scene, starts, _starts(layout, in_hand, spacing=2), _starts(layout, in_hand, spacing=6))
    way, route = next(((way, path) for way, path in paths if path), (Route.HARDER, ()))
    return Way(way, route, snookered, tuple(blockers))


def _paths(
    scene: Obstacles, many: list[Point], some: list[Point], few: list[Point]
) -> Iterator[tuple[Route, Path | None]]:
    """Tries each kind of way in turn. The harder ones cost far more to seek, so they get fewer starts."""
    yield from ((Route.FULL_BALL, _full_ball(scene, start)) for start in many)
    yield from ((Route.PART_BALL, scene.plain(start, 0)) for start in many)
    yield from ((Route.ONE_CUSHION, scene.plain(start, 1)) for start in some)
    yield from ((Route.CUSHION_WITH_SPIN, scene.with_side(start)) for start in few)
    for cushions in (2, 3, 4):
        yield from ((Route.SEVERAL_CUSHIONS, scene.plain(start, cushions)) for start in few)


def _full_ball(scene: Obstacles, start: Point) -> Path | None:
    for target in sorted(scene.targets, key=lambda target: math.dist(start, target)):
        aim = math.atan2(target[1] - start[1], target[0] - start[0])
        distance = max(0, math.dist(start, target) - scene.table.ball)
        if scene.is_clear(start, aim, distance):
            hit = (start[0] + distance * math.cos(aim), start[1] + distance * math.sin(aim))
            # Another ball on may lie in the way, and then the route ends there.
            return scene.roll(start, aim, 0) or (start, hit)
    return None


def _edges(scene: Obstacles, start: Point, target: Point) -> list[tuple[float, float]]:
    """Gives the aim and the distance at which the cue ball grazes each edge of this ball."""
    distance, aims = shadow(start, target, scene.table.ball)
    to_edge = math.sqrt(max(0, distance**2 - scene.table.ball**2))
    return [(aim, to_edge) for aim in aims]


def _starts(layout: Layout, in_hand: bool, spacing: float) -> list[Point]:
    """Says where the cue ball may start: its own place first, and then the D's, so many ball widths apart."""
    table, cue = layout.table, layout.cue_ball
    starts = [] if cue is None else [cue]
    if in_hand and may_be_in_hand(layout):
        rings = math.ceil(table.d_radius / (spacing * table.ball))
        taken = [
            place for ball, place in layout.balls if ball is not Ball.WHITE and table.in_d(place, table.ball)
        ]
        for ring in range(rings + 1):
            radius, steps = table.d_radius * ring / rings, 3 * ring
            for step in range(steps + 1):
                angle = math.pi * step / max(steps, 1)
                place = (radius * math.cos(angle), table.baulk_line - radius * math.sin(angle))
                if all(math.dist(place, other) >= table.ball for other in taken):
                    starts.append(place)
    if not starts:
        raise GeometryError("The cue ball is not on the table")
    return starts

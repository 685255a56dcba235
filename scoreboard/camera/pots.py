"""Works out what a stroke potted. A ball must be gone from the table, and seen on its way to the pocket."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from scoreboard.camera.motion import Sighting
from scoreboard.camera.view import Array
from scoreboard.geometry.layout import Layout
from scoreboard.geometry.moves import moves
from scoreboard.geometry.strokes import Potted
from scoreboard.geometry.table import Point, Table
from scoreboard.snooker import Ball

Track = list[list[Point]]
"""Where balls of one colour were sighted, frame by frame."""


class _Run(NamedTuple):
    """A sighting of a ball that is heading for a pocket, with `left` millimetres to go."""

    left: float
    pocket: Point
    place: Point
    frame: int


def pots(
    before: Layout, after: Layout, frames: Sequence[Sequence[Sighting]], contrasts: Mapping[Ball, Array]
) -> tuple[tuple[Potted, ...], bool]:
    """Gives the pots and whether they are sure, from each frame's sightings and how each colour looks."""
    table = before.table
    moved = moves(before, after, within=table.ball / 2)
    suspects = {move.ball for move in moved} | {Ball.WHITE}
    tracks = _tracks(frames, {ball: contrast for ball, contrast in contrasts.items() if ball in suspects})
    potted: list[Potted] = []
    sure = all(after.count(ball) <= before.count(ball) for ball in Ball)
    for ball in Ball:
        origins = [move.old for move in moved if move.ball is ball and move.old]
        track = tracks.get(ball, [])
        for resting in (move.new for move in moved if move.ball is ball and move.new):
            _take_out(track, resting, table)
        for _ in range(before.count(ball) - after.count(ball)):
            runs = _last_runs(track, origins, table) or _hanging(origins, table)
            if runs:
                potted.append(Potted(ball, runs[0].pocket))
                _take_out(track[: runs[0].frame + 1], runs[0].place, table)
            else:
                potted.append(
                    Potted(ball, min(table.pockets, key=lambda p: _awkwardness(before, origins, p)))
                )
            sure = (
                sure
                and bool(runs)
                and all(run.left > 2 * runs[0].left for run in runs if run.pocket != runs[0].pocket)
            )
    return tuple(potted), sure


def _tracks(frames: Sequence[Sequence[Sighting]], contrasts: Mapping[Ball, Array]) -> dict[Ball, Track]:
    """Sorts the sightings by colour. One that could be either of two colours is given to both."""
    tracks: dict[Ball, Track] = {ball: [[] for _ in frames] for ball in contrasts}
    for number, frame in enumerate(frames):
        for place, contrast in frame:
            cosines = {
                ball: contrast @ own / (np.linalg.norm(contrast) * np.linalg.norm(own) + 1e-6)
                for ball, own in contrasts.items()
            }
            for ball, cosine in cosines.items():
                if cosine > max(0.75, max(cosines.values()) - 0.02):
                    tracks[ball][number].append(place)
    return tracks


def _take_out(track: Track, end: Point, table: Table) -> None:
    """Removes one ball's sightings, by following it back in time from where it ended."""
    step, unseen = 2 * table.ball, 0
    for places in reversed(track):
        nearest = min(places, key=lambda place: math.dist(place, end), default=None)
        unseen += 1
        if nearest and math.dist(nearest, end) < (2 * step + table.ball) * min(unseen, 2):
            places.remove(nearest)
            step, end, unseen = math.dist(nearest, end) / unseen, nearest, 0


def _last_runs(track: Track, origins: list[Point], table: Table) -> list[_Run]:
    """Finds the last frame in which a ball was heading for a pocket, and gives its runs, shortest first."""
    sighted = [number for number, places in enumerate(track) if places]
    for number in reversed(sighted):
        earlier = [place for places in track[max(0, number - 2) : number] for place in places]
        if number in sighted[:2]:
            earlier += origins
        runs = [
            _Run(math.dist(place, pocket), pocket, place, number)
            for place in track[number]
            for pocket in table.pockets
            if any(_heads_for(start, place, pocket, table) for start in earlier)
        ]
        if runs:
            return sorted(runs)
    return []


def _hanging(origins: list[Point], table: Table) -> list[_Run]:
    """Gives the run of a lone ball that lay over a pocket, and so could drop between two frames."""
    runs = [
        _Run(math.dist(origin, pocket), pocket, origin, 0) for origin in origins for pocket in table.pockets
    ]
    return [run for run in runs if len(origins) == 1 and run.left < 5 * table.ball]


def _heads_for(start: Point, place: Point, pocket: Point, table: Table) -> bool:
    travelled, left = math.dist(start, place), math.dist(place, pocket)
    # A ball that is far from the pocket for its speed would have been seen again.
    if travelled < table.ball or left > 3 * travelled + 2 * table.ball:
        return False
    dx, dy = (place[0] - start[0]) / travelled, (place[1] - start[1]) / travelled
    ahead = (pocket[0] - place[0]) * dx + (pocket[1] - place[1]) * dy
    wide = abs((pocket[0] - place[0]) * dy - (pocket[1] - place[1]) * dx)
    return ahead > -table.ball / 2 and wide < table.ball * (1.2 + 0.4 * left / travelled)


def _awkwardness(before: Layout, origins: list[Point], pocket: Point) -> float:
    """Ranks the pockets for a ball that was not seen to go: a short, straight pot is the likeliest."""

    def pot_from(origin: Point) -> float:
        cue = before.cue_ball or origin
        aim = math.atan2(origin[1] - cue[1], origin[0] - cue[0])
        cut = math.atan2(pocket[1] - origin[1], pocket[0] - origin[0]) - aim
        return math.dist(origin, pocket) / max(math.cos(cut), 0.01)

    return min(map(pot_from, origins))

"""Works out what a stroke potted. A ball must be gone from the table, and seen on its way to the pocket."""

import math
from collections.abc import Mapping, Sequence
from itertools import product

import numpy as np

from scoreboard.camera.motion import Glimpse
from scoreboard.camera.view import Array
from scoreboard.geometry.layout import Layout
from scoreboard.geometry.moves import moves
from scoreboard.geometry.strokes import Potted
from scoreboard.geometry.table import Point, Table
from scoreboard.snooker import Ball

Track = list[list[Point]]
"""Where balls of one colour were sighted, frame by frame."""


def pots(
    before: Layout, after: Layout, frames: Sequence[Sequence[Glimpse]], contrasts: Mapping[Ball, Array]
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
        gone = before.count(ball) - after.count(ball)
        if gone > 0:
            seen = _pockets_reached(track, origins, table)
            seen += [pocket for pocket in _hung_over(origins, table) if pocket not in seen]
            guess = min(table.pockets, key=lambda pocket: _awkwardness(before, origins, pocket))
            potted += [Potted(ball, pocket) for pocket in [*seen, *[guess] * gone][:gone]]
            sure = sure and len(seen) == gone
    return tuple(potted), sure


def _tracks(frames: Sequence[Sequence[Glimpse]], contrasts: Mapping[Ball, Array]) -> dict[Ball, Track]:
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


def _pockets_reached(track: Track, origins: list[Point], table: Table) -> list[Point]:
    """Lists the pockets that a ball was heading for when it was last seen, with the closest first."""
    sighted = [number for number, places in enumerate(track) if places]
    endings = []
    for number in sighted:
        earlier = [place for places in track[max(0, number - 2) : number] for place in places]
        later = [place for places in track[number + 1 : number + 3] for place in places]
        for place in track[number]:
            # Only the first sightings can have come straight from where a ball lay, and not from far off.
            nearby = [origin for origin in origins if math.dist(origin, place) < table.length / 4]
            starts = earlier + nearby if number in sighted[:2] else earlier
            runs = sorted(
                (math.dist(place, pocket), pocket, math.dist(start, place))
                for pocket, start in product(table.pockets, starts)
                if _heads_for(start, place, pocket, table)
            )
            for left, pocket, step in runs:
                # A ball that rattles in the jaws and runs away is seen again, and not in the pocket's mouth.
                again = [other for other in later if math.dist(other, place) < 2 * step + table.ball]
                if left <= 2 * runs[0][0] and all(
                    math.dist(other, pocket) < 2 * table.ball for other in again
                ):
                    endings.append((left, pocket))
    return list(dict.fromkeys(pocket for _, pocket in sorted(endings)))


def _hung_over(origins: list[Point], table: Table) -> list[Point]:
    """Gives the pocket that a lone ball lay over, since such a ball can drop between two frames."""
    if len(origins) != 1:
        return []
    return [pocket for pocket in table.pockets if math.dist(origins[0], pocket) < 5 * table.ball]


def _heads_for(start: Point, place: Point, pocket: Point, table: Table) -> bool:
    travelled, left = math.dist(start, place), math.dist(place, pocket)
    # A ball that is far from the pocket for its speed would have been seen again.
    if not table.ball < travelled < table.length / 2 or left > 3 * travelled + 2 * table.ball:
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

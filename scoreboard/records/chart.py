"""Lays out the chart that shows the score through a frame. templates/chart.html draws it."""

from itertools import count
from math import ceil, floor
from typing import NamedTuple

from scoreboard.records.match import Frame

MOST_LINES = 5


class Chart(NamedTuple):
    strokes: int
    height: int
    """In points, from the bottom edge to the top. The bottom is below zero if a side owes."""
    grid: list[tuple[int, str]]
    """Each level line's points, and how far down the chart it is."""
    paths: list[str]
    """Each side's line as an SVG path, with a unit across for each stroke and a unit up for each point."""
    final: tuple[int, int]


def chart(frame: Frame, opening: tuple[int, int]) -> Chart:
    scores = [opening] + [event.entry.position.scores for event in frame.events]
    a, b = zip(*scores, strict=True)
    lowest, highest = min(0, *a, *b), max(1, *a, *b)
    round_numbers = (digit * 10**power for power in count(1) for digit in (1, 2, 5))
    step = next(step for step in round_numbers if highest - lowest <= step * MOST_LINES)
    bottom, top = floor(lowest / step) * step, ceil(highest / step) * step
    height = top - bottom
    grid = [(points, f"{100 * (top - points) / height:.1f}%") for points in range(bottom, top + 1, step)]
    return Chart(len(scores) - 1, height, grid, [_path(a, top), _path(b, top)], scores[-1])


def _path(scores: tuple[int, ...], top: int) -> str:
    last = scores[0]
    moves = [f"M0 {top - last}"]
    for x, score in enumerate(scores):
        if score != last:
            last = score
            moves.append(f"H{x - 1}L{x} {top - last}")
    return f"{''.join(moves)}H{len(scores) - 1}"

"""The ready files themselves, measured by where a straight line passes through their surfaces."""

import functools
import math
import struct
from pathlib import Path

import pytest

PRINTED = Path(__file__).parents[2] / "hardware" / "printed"
X, Y, Z = range(3)
BALL, ROD = 52.5, 5
LOWER_HALF_MOVED = -8
"""The two halves of a shroud are printed this far apart."""
MIDDLE = 30
RAILS = {
    "shroud": [(-15, 0), (15, 0)],
    "shroud-three-rods": [(-22.5, 0), (22.5, 0), (0, -11)],
}


@functools.cache
def triangles(name):
    records = struct.iter_unpack("<12x9f2x", (PRINTED / f"{name}.stl").read_bytes()[84:])
    return [(record[0:3], record[3:6], record[6:9]) for record in records]


def surfaces(name, axis, *place):
    """Where a line along the axis meets the part, in order. `place` is on the other two axes."""
    # The offsets keep the line off the triangles' edges.
    (u, v), at_u, at_v = [other for other in (X, Y, Z) if other != axis], place[0] + 1e-3, place[1] + 2e-3
    found = []
    for a, b, c in triangles(name):
        weights = [
            (p[u] - at_u) * (q[v] - at_v) - (q[u] - at_u) * (p[v] - at_v) for p, q in ((b, c), (c, a), (a, b))
        ]
        if min(weights) > 0 or max(weights) < 0:
            found.append(sum(w * p[axis] for w, p in zip(weights, (a, b, c), strict=True)) / sum(weights))
    return sorted(found)


def circle(x, y, diameter):
    angles = [math.radians(degrees) for degrees in range(10, 360, 20)]
    return [(x + diameter / 2 * math.cos(angle), y + diameter / 2 * math.sin(angle)) for angle in angles]


@pytest.mark.parametrize(("name", "rods"), RAILS.items())
def test_the_rods_and_a_ball_on_them_pass_through_the_shroud(name, rods):
    height = max(y + math.sqrt(((BALL + ROD) / 2) ** 2 - x**2) for x, y in rods)
    outlines = circle(0, height, BALL + 2) + [point for rod in rods for point in circle(*rod, ROD)]
    for x, y in outlines:
        assert not surfaces(name, Z, x, y if y > 0 else y + LOWER_HALF_MOVED)


@pytest.mark.parametrize(("name", "rods"), RAILS.items())
def test_both_halves_grip_the_outer_rods(name, rods):
    for x, _ in rods[:2]:
        outward = math.copysign(ROD / 2, x)
        assert surfaces(name, Z, x + outward, 1.5) and surfaces(name, Z, x + outward, -1.5 + LOWER_HALF_MOVED)


@pytest.mark.parametrize("name", RAILS)
def test_the_whole_window_looks_down_on_the_flat_recess_for_the_white_strip(name):
    seen = [surfaces(name, Y, x, MIDDLE + z) for x in (-9, 0, 9) for z in (-9, 0, 9)]
    assert {len(levels) for levels in seen} == {2}
    (recess,) = {round(levels[1], 2) for levels in seen}
    assert surfaces(name, Y, 0, 2)[1] == pytest.approx(recess + 0.4, abs=0.01)


@pytest.mark.parametrize("name", RAILS)
def test_a_square_sensor_board_sits_level_in_a_seat_of_its_own(name):
    half = 20.3 / 2
    (seat,) = {round(surfaces(name, Y, x, MIDDLE + z)[-1], 2) for x in (-half, half) for z in (-half, half)}
    assert surfaces(name, Y, half + 1, MIDDLE)[-1] > seat + 0.5


@pytest.mark.parametrize("name", ["front-keypad", "front-buttons"])
def test_the_front_has_big_holes_for_a_and_b_with_two_small_ones_between(name):
    edges = surfaces(name, X, 35, 1.5)
    holes = [right - left for left, right in zip(edges[1:-1:2], edges[2::2], strict=True)]
    assert holes == pytest.approx([30.2, 16.3, 16.3, 30.2], abs=0.01)

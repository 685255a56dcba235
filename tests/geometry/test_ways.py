import math
import tomllib
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pytest

from scoreboard.geometry.layout import Layout, Placed
from scoreboard.geometry.table import FULL_SIZE, GeometryError
from scoreboard.geometry.ways import balls_on, easiest_way, spread_of_ways
from scoreboard.snooker import Ball
from scoreboard.snooker.miss import Route
from tests.geometry.layouts import layout, scattered

FILE = Path(__file__).parent.parent / "cases" / "layouts.toml"
# The cases with keys in place of a ball on are played through the board.
CASES = [case for case in tomllib.loads(FILE.read_text(encoding="utf-8"))["case"] if "on" in case]
RED = (Ball.RED,)
CUSHIONS = {1: [0], 2: [0], 3: [1], 4: [1], 5: [2, 3, 4]}


def gap(point, start, end):
    """The distance from a point to a leg of a route."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    share = ((point[0] - start[0]) * dx + (point[1] - start[1]) * dy) / (dx * dx + dy * dy or 1)
    share = min(1, max(0, share))
    return math.dist(point, (start[0] + share * dx, start[1] + share * dy))


def assert_playable(table, on, way):
    if way.way is Route.HARDER:
        assert way.route == ()
        return
    start, *bounces, hit = way.route
    assert start == table.cue_ball and len(bounces) in CUSHIONS[way.way]
    assert min(math.dist(hit, place) for ball, place in table.balls if ball in on) == pytest.approx(52.5)
    for bounce in bounces:
        assert min(abs(abs(bounce[n]) - FULL_SIZE.reach[n]) for n in (0, 1)) < 0.01
        assert min(math.dist(bounce, pocket) for pocket in FULL_SIZE.pockets) > 52.5
    for ball, place in table.balls:
        assert ball is Ball.WHITE or all(gap(place, *leg) > 52.49 for leg in pairwise(way.route))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case):
    table, on = Layout.from_json(case), balls_on(case["on"])
    way = easiest_way(table, on)
    assert {"way": way.way, "snookered": way.snookered} == case["expect"]
    assert_playable(table, on, way)


def test_any_route_is_playable_and_a_mirror_changes_no_answer():
    for seed in range(150):
        table, on = scattered(seed), (Ball(2 + seed % 6),)
        way = easiest_way(table, on)
        assert_playable(table, on, way)
        mirrored = easiest_way(Layout(tuple(Placed(ball, (-x, y)) for ball, (x, y) in table.balls)), on)
        assert (mirrored.way, mirrored.snookered) == (way.way, way.snookered)


def test_a_cue_ball_in_hand_may_start_anywhere_in_the_d():
    table = layout(white=(0, -1200), brown=(0, -1047), red=[(0, 900)])
    assert easiest_way(table, RED).snookered
    way = easiest_way(table, RED, in_hand=True)
    assert (way.way, way.snookered) == (Route.FULL_BALL, False) and FULL_SIZE.in_d(way.route[0], 0.01)


def test_a_cue_ball_outside_the_d_stays_where_it_is():
    assert easiest_way(layout(white=(0, -200), blue=(0, 0), red=[(0, 900)]), RED, in_hand=True).snookered


def test_a_cue_ball_in_hand_need_not_be_on_the_table():
    assert easiest_way(layout(red=[(0, 900)]), RED, in_hand=True).way is Route.FULL_BALL
    with pytest.raises(GeometryError, match="cue ball is not on the table"):
        easiest_way(layout(red=[(0, 900)]), RED)


def test_a_middle_pocket_is_no_cushion():
    assert (
        easiest_way(layout(white=(0, -900), blue=(0, 0), red=[(0, 900)]), RED).way is Route.CUSHION_WITH_SPIN
    )


def test_the_blockers_come_nearest_first():
    table = layout(white=(0, -600), pink=(-40, 500), blue=(30, 0), black=(500, 0), red=[(0, 900)])
    assert [ball for ball, _ in easiest_way(table, RED).blockers] == [Ball.BLUE, Ball.PINK]


def test_the_cue_ball_can_leave_a_ball_that_it_touches():
    assert easiest_way(layout(white=(0, 0), blue=(0, -52), red=[(0, 900)]), RED).way is Route.FULL_BALL


def test_a_cameras_error_matters_only_where_it_could_change_the_verdict():
    exact = layout(white=(0, -500), blue=(22, 400), red=[(0, 1300)])
    assert spread_of_ways(exact, RED) == (Route.ONE_CUSHION, Route.ONE_CUSHION, True)
    spread = spread_of_ways(replace(exact, exact=False), RED)
    assert spread == (Route.PART_BALL, Route.ONE_CUSHION, True)
    assert spread.settles(1501) and not spread.settles(1500)


def test_a_narrow_snooker_from_a_picture_is_in_doubt():
    table = replace(layout(white=(0, -900), blue=(75, 0), red=[(0, 900)]), exact=False)
    assert spread_of_ways(table, RED).snookered is None

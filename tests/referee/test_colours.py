import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoreboard.referee.sensing.colours import calibrate, name_ball
from scoreboard.snooker import Ball
from tests.firmware.optics import REFLECTS, Mark, roll, taught
from tests.referee.colour_trial import trial

CALIBRATION = calibrate(taught())


@pytest.mark.parametrize("ball", Ball)
@pytest.mark.parametrize("speed", [0.05, 0.25, 1.0])
def test_each_ball_is_named(ball, speed):
    assert name_ball(CALIBRATION, roll(ball, speed=speed)) is ball


def test_synthetic_accuracy():
    counts = trial(range(2_000_000, 2_000_060), 12)
    assert counts["wrong"] < 0.001 * counts["drops"]
    assert counts["unsure"] < 0.05 * counts["drops"]


@pytest.mark.parametrize("ball", Ball)
@pytest.mark.parametrize(
    "change",
    [
        {"lamp": (0, 0, 0)},
        {"lamp": (0.4, 0.4, 0.4)},
        {"lamp": (2, 2, 2)},
        {"lamp": (1.8, 1, 0.3)},
        {"room": 0.1},
        {"speed": 3.0},
    ],
    ids=["dead lamp", "dim lamp", "bright lamp", "another lamp", "no shroud", "too fast"],
)
def test_far_outside_calibration_is_unsure(ball, change):
    assert name_ball(CALIBRATION, roll(ball, **change)) is None


@pytest.mark.parametrize("reflects", [(0.3, 0.04, 0.45), (0.3, 0.3, 0.3), (0.1, 0.7, 0.7), (0.4, 0.8, 0.05)])
def test_a_ball_that_was_never_taught_is_unsure(reflects):
    assert name_ball(CALIBRATION, roll(Ball.RED, reflects=reflects)) is None


def test_a_white_disc_does_not_turn_red_to_pink():
    chance = random.Random(0)
    marks = [Mark(REFLECTS[Ball.WHITE], at, cover) for at in range(-20, 21, 2) for cover in (0.3, 0.6, 1)]
    named = {name_ball(CALIBRATION, roll(Ball.RED, chance, mark=mark)) for mark in marks}
    assert named - {None} == {Ball.RED}


@pytest.mark.parametrize("second", [ball for ball in Ball if ball is not Ball.RED])
def test_two_different_balls_in_one_passage_are_unsure(second):
    assert name_ball(CALIBRATION, roll(Ball.RED, speed=1) + roll(second, speed=1)[1:]) is None


def test_balls_that_look_alike_are_both_unsure():
    calibration = calibrate({**taught(), Ball.BROWN: [roll(Ball.RED)]})
    assert name_ball(calibration, roll(Ball.RED)) is None
    assert name_ball(calibration, roll(Ball.BLUE)) is Ball.BLUE


def test_a_pocket_with_a_ball_missing_names_nothing():
    assert name_ball(calibrate({**taught(), Ball.PINK: []}), roll(Ball.BLUE)) is None


COUNT = st.integers(0, 0xFFFF)
ROLL = st.lists(st.tuples(COUNT, COUNT, COUNT, COUNT), max_size=8).map(tuple)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(ROLL, ROLL)
def test_no_reading_or_calibration_raises(lesson, samples):
    assert name_ball(CALIBRATION, samples) in (None, *Ball)
    assert name_ball(calibrate({ball: [lesson] for ball in Ball}), samples) is None

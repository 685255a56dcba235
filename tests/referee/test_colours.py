import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoreboard.model.inputs import Lighting, Roll
from scoreboard.referee.sensing.colours import calibrate, name_ball
from scoreboard.referee.sensing.light import light_trouble
from scoreboard.snooker import Ball
from tests.firmware.optics import POCKET, REFLECTS, SHROUDS, Mark, Passage, roll, taught
from tests.referee.colour_trial import bare, brightest_room, trial

CALIBRATION = calibrate(taught())


@pytest.mark.parametrize("ball", Ball)
@pytest.mark.parametrize("speed", [0.05, 0.25, 1.0])
def test_each_ball_is_named(ball, speed):
    assert name_ball(CALIBRATION, roll(ball, speed=speed)) is ball


@pytest.mark.parametrize(
    "conditions",
    [(), (bare(SHROUDS[0]), brightest_room), (bare(SHROUDS[1]), brightest_room)],
    ids=["any", "darkest shroud", "lightest shroud"],
)
def test_synthetic_accuracy(conditions):
    counts = trial(range(2_000_000, 2_000_040), 4, *conditions)
    assert counts["wrong"] == 0
    assert counts["unsure"] < 0.05 * counts["drops"]
    assert counts["faults"] < 0.005 * counts["drops"]


def taught_in(pocket):
    chance = random.Random(0)
    return {ball: [roll(ball, chance, pocket=pocket)] for ball in Ball}


@pytest.mark.parametrize("is_new_firmware", [True, False])
@pytest.mark.parametrize("shroud", SHROUDS)
def test_no_ball_is_named_though_the_lamp_died_after_it_was_last_checked(shroud, is_new_firmware):
    pocket = POCKET._replace(**bare(shroud))
    calibration, chance = calibrate(taught_in(pocket)), random.Random(0)
    lighting = Passage(pocket, REFLECTS[Ball.RED]).lighting(chance) if is_new_firmware else None
    for ball in list(Ball) * 20:
        dark = roll(ball, chance, pocket=pocket, lamp=(0, 0, 0), shadow=chance.uniform(0.4, 1))
        assert name_ball(calibration, Roll(dark.samples, lighting)) is None


@pytest.mark.parametrize(
    ("change", "trouble"),
    [
        ({"room": 4}, ""),
        ({"room": 0, "lamp": (0.85, 0.85, 0.85)}, ""),
        ({"window": 0.5}, "window dirty"),
        ({"haze": 0.02}, "window dirty"),
        ({"room": 30}, "stray light"),
    ],
)
def test_the_lamp_is_judged_apart_from_the_room(change, trouble):
    pink = roll(Ball.PINK, **change)
    assert light_trouble(CALIBRATION.usual, pink.lighting) == trouble
    assert name_ball(CALIBRATION, pink) is (None if trouble else Ball.PINK)


@pytest.mark.parametrize("ball", Ball)
@pytest.mark.parametrize(
    "change",
    [
        {"lamp": (0, 0, 0)},
        {"lamp": (0.4, 0.4, 0.4)},
        {"lamp": (2, 2, 2)},
        {"lamp": (1.8, 1, 0.3)},
        {"room": 30},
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
    samples, lighting = roll(Ball.RED, speed=1)
    assert name_ball(CALIBRATION, Roll(samples + roll(second, speed=1).samples[1:], lighting)) is None


def test_balls_that_look_alike_are_both_unsure():
    calibration = calibrate({**taught(), Ball.BROWN: [roll(Ball.RED)]})
    assert name_ball(calibration, roll(Ball.RED)) is None
    assert name_ball(calibration, roll(Ball.BLUE)) is Ball.BLUE


def test_a_pocket_with_a_ball_missing_names_nothing():
    assert name_ball(calibrate({**taught(), Ball.PINK: []}), roll(Ball.BLUE)) is None


COUNT = st.integers(0, 0xFFFF)
SAMPLE = st.tuples(COUNT, COUNT, COUNT, COUNT)
ROLL = st.builds(
    Roll, st.lists(SAMPLE, max_size=8).map(tuple), st.none() | st.builds(Lighting, SAMPLE, SAMPLE)
)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(ROLL, ROLL)
def test_no_reading_or_calibration_raises(lesson, seen):
    assert name_ball(CALIBRATION, seen) in (None, *Ball)
    assert name_ball(calibrate({ball: [lesson] for ball in Ball}), seen) is None

import pytest

from scoreboard.model.inputs import POCKETS, Key, Roll
from scoreboard.referee.sensing.calibration import Guide
from scoreboard.referee.sensing.colours import calibrate, name_ball
from scoreboard.snooker import Ball
from tests.firmware.optics import roll


def at_pocket(key=Key.RED, pockets=POCKETS):
    guide = Guide(list(pockets))
    assert guide.press(key)
    return guide


def teach(guide, pocket, balls=Ball):
    for ball in balls:
        assert guide.drop(pocket, roll(ball))
        assert guide.drop(pocket, roll(ball, speed=0.3))


def test_one_pocket_takes_sixteen_rolls():
    guide = at_pocket(Key.GREEN)
    assert guide.question.title == "Middle left: roll the white"
    teach(guide, 3)
    assert guide.question.text == "Middle left is done."
    assert ("3", "Middle left, done") in guide.question.answers
    assert name_ball(calibrate(guide.taught[3]), roll(Ball.PINK, speed=0.8)) is Ball.PINK
    assert not guide.is_done
    assert guide.press(Key.NEXT)
    assert guide.is_done


def test_all_pockets_in_turn_and_stopping_keeps_the_finished_ones():
    guide = at_pocket(Key.BLACK, [5, 2, 6])
    teach(guide, 2)
    assert guide.question.title == "Baulk left: roll the white"
    teach(guide, 5, [Ball.WHITE])
    guide.press(Key.MENU)
    assert guide.is_done
    assert list(guide.taught) == [2]


def test_undo_steps_back_and_then_leaves():
    guide = Guide([1, 2])
    seen = [guide.question]
    guide.press(Key.RED)
    for ball in (Ball.WHITE, Ball.WHITE, Ball.RED):
        seen.append(guide.question)
        guide.drop(1, roll(ball))
    for question in reversed(seen):
        assert guide.press(Key.UNDO)
        assert guide.question == question
    guide.press(Key.UNDO)
    assert guide.is_done


def test_what_means_nothing_changes_nothing():
    guide = Guide([1])
    before = guide.question
    assert not guide.press(Key.YELLOW)
    assert not guide.press(Key.FOUL)
    assert not guide.drop(1, roll(Ball.WHITE))
    assert guide.question == before
    guide.press(Key.RED)
    assert not guide.press(Key.RED)


@pytest.mark.parametrize(
    ("pocket", "samples", "remark"),
    [
        (2, roll(Ball.WHITE), "That was the top right pocket."),
        (1, Roll(), "No reading"),
        (1, roll(Ball.WHITE, speed=3), "Too fast"),
        (1, roll(Ball.WHITE, lamp=(0, 0, 0)), "The lamp is dead"),
        (1, roll(Ball.WHITE, lamp=(0.1, 0.1, 0.1)), "Too dark"),
        (1, roll(Ball.WHITE, lamp=(8, 8, 8)), "Too bright"),
        (1, roll(Ball.WHITE, room=20), "Stray light"),
    ],
)
def test_a_bad_roll_is_explained_and_not_counted(pocket, samples, remark):
    guide = at_pocket()
    assert not guide.drop(pocket, samples)
    assert guide.question.text.startswith(remark)
    assert guide.drop(1, roll(Ball.WHITE))
    assert guide.question.text == "Once more. Ball 1 of 8."


def test_one_wrong_ball_costs_one_more_roll():
    guide = at_pocket()
    guide.drop(1, roll(Ball.WHITE))
    assert not guide.drop(1, roll(Ball.PINK))
    assert "differ" in guide.question.text
    assert guide.drop(1, roll(Ball.WHITE))
    teach(guide, 1, list(Ball)[1:])
    assert guide.taught[1][Ball.WHITE] == [roll(Ball.WHITE)] * 2


def test_balls_that_look_alike_can_be_rolled_again_or_kept():
    guide = at_pocket()
    teach(guide, 1, [Ball.RED if ball is Ball.BROWN else ball for ball in Ball])
    assert guide.question.title == "Red and brown look alike"
    assert not guide.taught
    guide.press(Key.RED)
    teach(guide, 1, [Ball.RED, Ball.RED])
    guide.press(Key.YELLOW)
    assert name_ball(calibrate(guide.taught[1]), roll(Ball.RED)) is None


def test_keeping_two_alike_balls_does_not_hide_a_swap():
    guide = at_pocket()
    rolled = {Ball.BROWN: Ball.RED, Ball.YELLOW: Ball.BLUE, Ball.BLUE: Ball.YELLOW}
    teach(guide, 1, [rolled.get(ball, ball) for ball in Ball])
    assert guide.question.title == "Red and brown look alike"
    guide.press(Key.YELLOW)
    assert guide.question.title == "Was that the yellow?"
    assert not guide.taught


@pytest.mark.parametrize(
    ("one", "other"), [(Ball.GREEN, Ball.BROWN), (Ball.RED, Ball.BROWN), (Ball.BLUE, Ball.PINK)]
)
def test_two_balls_swapped_are_noticed(one, other):
    guide = at_pocket()
    teach(guide, 1, [{one: other, other: one}.get(ball, ball) for ball in Ball])
    assert guide.question.title.startswith("Was that the ")
    assert not guide.taught

"""Players who keep their own score. tests/cases/self-scoring.toml has the worked examples."""

import os
import random

import pytest

from scoreboard.config.settings import Pockets, Settings
from scoreboard.journal.check import check
from scoreboard.model.inputs import Key, Press
from scoreboard.model.view import Sound
from tests.monkey import Monkey
from tests.referee import club_players

FRAMES = int(os.environ.get("FRAMES", 6))
LAST_BLACK = "set(A=40,B=44,reds=0,colours=7)"
DOUBLES = {"A2": "Cy", "B2": "Di"}


@pytest.fixture(autouse=True)
def quick_disk(monkeypatch):
    monkeypatch.setattr("os.fsync", lambda _: None)


@pytest.mark.parametrize("game", ["american", "international"])
@pytest.mark.parametrize("way", club_players.WAYS, ids=lambda way: way.__name__)
def test_every_way_of_pressing_ends_on_the_true_score(open_table, game, way):
    for seed in range(FRAMES):
        chance = random.Random(f"{game} {way.__name__} {seed}")
        table = open_table(game, **(DOUBLES if seed % 3 == 2 else {}))
        visits, end = club_players.true_frame(table.board.matches.rules, chance)
        club_players.play_frame(table, way, visits, end, chance)
        assert (seed, table.state["scores"], table.state["winner"]) == (seed, [*end.scores], end.winner.name)
        assert not list(check(table.data))
        table.close()


@pytest.mark.parametrize("game", ["american", "international"])
def test_somebody_who_never_ends_a_frame_is_told_how_to_start_the_next_from_its_first_break(open_table, game):
    table, ends = open_table(game), []
    for seed in range(FRAMES):
        chance = random.Random(f"{game} never ends {seed}")
        visits, end = club_players.true_frame(table.board.matches.rules, chance)
        first = next(at for at, visit in enumerate(visits) if visit.pots or visit.foul)
        club_players.foul_points_for_himself(
            table.play("wait:240"),
            visits[first]._replace(foul=None) if visits[first].pots else visits[first],
            chance,
        )
        if ends:
            assert "A new frame? MENU 2, 1, 5" in table.view.prompt
            table.play("MENU,YELLOW,RED,BLUE")
            assert (table.view.results[-1].scores, table.view.results[-1].winner) == (
                ends[-1].scores,
                ends[-1].winner,
            )
        later = [visits[first]._replace(pots=[])] * bool(visits[first].pots) + visits[first + 1 :]
        club_players.play_frame(
            table, club_players.foul_points_for_himself, later, end, chance, ends_it=False
        )
        table.has(frame=seed + 1, scores=[*end.scores])
        ends.append(end)
    assert not list(check(table.data))


@pytest.mark.parametrize(
    ("before", "trip"),
    [
        ("", "B RED BLACK RED PINK FOUL BLUE REDOFF"),
        ("", "RED BLACK RED B FOUL REDOFF B"),
        ("", "B BREAK YELLOW GREEN NOHIT BROWN RED"),
        ("", "BREAK YELLOW GREEN B"),
        ("drop:red drop:black", "B RED PINK"),
        ("drop:red drop:black drop:red,drop:white", "B FOUL BLUE"),
        ("set(reds=2)", "B GREEN BROWN"),
        (LAST_BLACK, "BLACK B FOUL"),
        ("RED wait:1000", "B RED BLACK"),
    ],
)
def test_a_power_cut_between_any_two_keys_loses_nothing_that_was_shown(open_table, before, trip):
    keys = trip.split()
    for cut in range(1, len(keys) + 1):
        table = open_table().play(before).play(",".join(keys[:cut]), gap=4)
        shown = table.state
        # The digits of a number stand, but only one that began with a side key is asked for again.
        after = table.restart().state | ({"asking": "break"} if shown["asking"] == "break" else {})
        assert after == shown, keys[:cut]


@pytest.mark.parametrize(
    ("before", "after", "last", "scores"),
    [
        ("FOUL", "PINK", "F6", [0, 6]),
        ("FOUL REDOFF", "wait:30", "F4r", [0, 4]),
        ("NOHIT BLUE", "RED", "M5", [0, 5]),
        ("drop:red,drop:white FOUL", "BROWN", "F4rw", [0, 4]),
        ("drop:red,drop:white FOUL", "UNDO", "1", [1, 0]),
        ("FOUL UNDO", "RED", "1", [1, 0]),
        ("FOUL PINK", "RED", "1", [0, 7]),
        ("RED wait:1000 B,RED,BLACK", "MENU,BLUE", "7", [1, 8]),
        ("drop:red drop:black", "B", "-", [0, 8]),
        ("drop:red drop:black A", "B", "-", [8, 0]),
    ],
)
def test_what_was_under_way_goes_on_after_a_power_cut(open_table, before, after, last, scores):
    open_table().play(before).restart().play(after).has(last=last, scores=scores, asking=None)


@pytest.mark.parametrize("seed", range(6))
def test_one_undo_takes_back_whatever_a_side_key_did(open_table, seed):
    table, tried = open_table(Reds=3, **(DOUBLES if seed % 2 else {})), 0
    monkey, matches = Monkey(table, random.Random(seed)), table.board.matches
    for _ in range(400):
        monkey.act(restarts=False)
        table.play("wait:0", gap=0.5)
        head, match, asking = matches.head, matches.match_id, table.state["asking"]
        if monkey.chance.random() < 0.3 and asking in (None, "first", "red", "break"):
            table.post(Press, monkey.chance.choice([Key.A, Key.B]), gap=0)
            if matches.head.number > head.number and matches.match_id == match and not table.view.question:
                table.post(Press, Key.UNDO, gap=0.5)
                assert matches.head == head
                tried += 1
    assert tried > 10


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("B", "Ben: the balls, BREAK or FOUL"),
        ("RED,BLACK,B", "8 to Ben"),
        ("BREAK,YELLOW,GREEN,B", "23 to Ben"),
        ("drop:red drop:black B", "8 to Ben"),
        ("set(reds=2) B,YELLOW", "The reds are gone"),
        ("set(reds=2) GREEN,B", "3 to Ben. All below the green are gone"),
        ("A,BREAK,BROWN,REPLACE A,FOUL,BROWN B,FREE", "it scores as a red. On the colours"),
        ("A,RED,BLACK,FOUL,BROWN", "The black stands. If it fell in the foul, undo twice"),
        ("RED MENU RED A", "Ada conceded. Frame to Ben"),
        ("RED MENU GREEN", "Re-racked. Undo brings the frame back"),
        (f"{LAST_BLACK} BLACK B", "Frame 2"),
        (f"{LAST_BLACK} BLACK wait:100 drop:red", "Playing again? Press your button"),
        (f"{LAST_BLACK} BLACK BREAK", "The frame is over"),
        ("drop:red drop:black B UNDO", "Undone. Back to 8-0"),
        ("CLOCK", "no clock"),
    ],
)
def test_the_board_says_what_it_did(open_table, keys, words):
    assert words in open_table().play(keys).view.prompt


def test_a_digit_past_what_is_left_says_why_and_changes_nothing(open_table):
    table = open_table().play("set(reds=0,colours=67) B,BREAK,RED,BLUE").has(scores=[0, 1], asking="break")
    assert table.sounds[-1] is Sound.REFUSED and "No more than 13" in table.view.question.keys
    table.play("GREEN", gap=1).has(scores=[0, 13], winner="B", counted=True)


def test_a_numpads_digits_are_their_own(open_table):
    table = open_table().play("BREAK").post(Press, Key.BROWN, digit=4, gap=1)
    table.post(Press, Key.MENU, digit=0, gap=1).has(scores=[40, 0]).play("B", gap=1).has(scores=[0, 40])


def test_an_uncounted_table_shows_nothing_that_may_be_false(open_table):
    view = open_table().play("A,RED,BLACK,BREAK,AGAIN,AGAIN").view
    assert (view.counted, view.on, view.reds, view.remaining, view.snookers) == (False, None, 0, 0, 0)
    assert view.numbered_break == 107


def test_the_card_is_on_an_unused_or_idle_screen(open_table):
    table = open_table()
    assert [what for what, _ in table.view.lesson] == ["Scored", "Fouled", "Frame over"]
    assert not table.play("A,RED").view.lesson
    assert table.play("wait:900").view.lesson
    assert "break ends" in open_table(settings=Settings(pockets=Pockets("nodes"))).view.lesson[0][1]


def test_sixteen_keys_enter_a_break_from_the_menu(open_table):
    table = open_table().play("NEXT MENU").pick("Enter a break").play("YELLOW,GREEN wait:6")
    table.has(scores=[0, 23], asking=None).play("UNDO").has(scores=[0, 0])


def test_a_frame_can_be_awarded_to_either_side(open_table):
    table = open_table().play("set(A=70,B=10,reds=1) MENU RED").has(winner="A")
    table.play("MENU").pick("Correct", "Ben").has(winner="B", frames=[0, 1], scores=[70, 10])
    table.play("NEXT RED MENU").pick("Correct", "Award", "Ben").has(frames=[0, 2])
    table = open_table().play(f"{LAST_BLACK} BLACK MENU").pick("Correct", "Ben")
    table.has(winner="B", scores=[47, 44]).play("UNDO").has(winner="A")

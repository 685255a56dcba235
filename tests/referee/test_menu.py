from dataclasses import replace
from datetime import datetime

import pytest

from scoreboard.club import roster
from scoreboard.config.settings import Pockets, Settings
from scoreboard.model.inputs import Drop, Key, Report, RosterOffer
from scoreboard.model.member import Member
from scoreboard.snooker import AMERICAN, INTERNATIONAL, Ball, Side
from tests.firmware import optics

ROSTER = (Member("Ada", 1750, -7), Member("Ben", None, 14), Member("Cy", 1200, 0))


def new_match(table):
    return table.play("MENU").pick("New match")


def test_rerack_and_redo(open_table):
    table = open_table().play("RED BLACK MENU").pick("Re-rack").has(scores=[0, 0], asking=None)
    table.play("UNDO UNDO").restart().play("MENU").pick("Redo").has(scores=[8, 0])
    table.play("NEXT MENU").pick("Redo").has(last="-", asking="menu")
    assert "nothing to redo" in table.view.question.keys


def test_redo_brings_back_a_match_that_was_undone(open_table):
    table = open_table(BestOf=1).play("MENU RED RED NEXT RED UNDO UNDO").has(match_winner="B")
    table.play("MENU").pick("Redo").play("MENU").pick("Redo").restart().has(scores=[1, 0], match_winner=None)


def test_a_penalty_on_the_non_striker(open_table):
    open_table().play("RED MENU").pick("Non-striker", "Pink").has(last="P6", scores=[7, 0], on="colour")
    open_table("american").play("MENU").pick("Non-striker").has(last="P7")


def test_corrections(open_table):
    table = open_table()
    table.play("MENU").pick("Correct", "Ben").type(24).has(scores=[0, 24])
    table.play("MENU").pick("Correct", "Reds").type(0).has(on="yellow")
    table.play("MENU").pick("Correct", "Colours", "Yellow", "Brown").play("NEXT").has(colours=[3, 5, 6, 7])
    table.play("MENU").pick("Correct", "At the table", "Ben").has(striker="B")
    table.play("MENU").pick("Correct", "Reds").type(1).has(reds=1, remaining=35)


def test_split_offers_only_what_can_have_happened(open_table):
    question = open_table().play("RED BLACK RED PINK MENU YELLOW RED pick(split)").view.question
    assert question.answers == (("2", "Last 2 strokes"), ("4", "Last 4 strokes"))


def test_every_setting_on_the_keys(open_table):
    table = new_match(open_table("american"))
    table.pick(
        "Game",
        "International",
        "A:",
        "YZ",
        "Z",
        "MNO",
        "O",
        "0-9",
        "ÉÈ",
        "Ë",
        "Space",
        "MNO",
        "M",
        "ABC",
        "C",
    )
    table.pick("GHI", "K").play("FREE").pick("ABC", "B").play("UNDO NEXT")
    table.pick("Frames", "Best of 5", "Handicap", "Ben").type(14).pick("Break", "Ben")
    table.pick("Singles", "Doubles", "Reds").type(10).pick("Miss limit").type(2)
    table.pick("Ben rated", "1701", "Player A2 rated", "A number").type(1400)
    table.pick("Venue", "ABC", "D").play("NEXT").pick("Miss:", "Called", "Start").has(
        striker="B", asking=None
    )
    assert table.restart().board.matches.rules == replace(
        INTERNATIONAL,
        names=("Zoë McK", "Ben", "", ""),
        best_of=5,
        starts=(0, 14),
        first_break=Side.B,
        reds=10,
        miss="called",
        miss_limit=2,
        ratings=(1500, 1800, 1400, 1500),
        notes=(("Venue", "D"),),
    )


def test_the_last_settings_are_offered_again_and_outlast_the_menu(open_table):
    table = new_match(open_table("american", BestOf=3).play("RED")).pick("After last red", "The yellow")
    new_match(table.play("wait:120").has(asking=None, scores=[1, 0])).pick("Start").has(scores=[0, 0])
    assert table.board.matches.rules == replace(
        AMERICAN, names=("Ada", "Ben"), best_of=3, colour_after_last_red=False
    )


def test_roster_players_bring_their_ratings_and_handicaps(open_table):
    table = open_table(A="", B="")
    roster.save(table.data, ROSTER)
    new_match(table).pick("A:", "From the roster", "Ada", "B:", "From the roster", "Ben", "Start")
    assert table.has(scores=[0, 21]).board.matches.rules.ratings[:2] == (1750, 1500)
    new_match(table).pick("B:", "No name", "Start").has(scores=[0, 0])


def test_five_presses_find_one_player_in_5000(open_table):
    table = open_table()
    roster.save(table.data, tuple(Member(f"P{number:04}", number) for number in range(5000)))
    new_match(table).pick("A:", "From the roster").play("YELLOW RED RED RED YELLOW").pick("Start")
    assert table.board.matches.rules.names[0] == "P0716"


def test_a_roster_is_used_only_once_confirmed(open_table):
    table = open_table().post(RosterOffer, ROSTER).has(asking="roster").play("YELLOW")
    assert roster.load(table.data) == ()
    assert table.post(RosterOffer, ROSTER).view.question.text == "3 new, 0 changed, 0 dropped"
    assert roster.load(table.play("RED").has(scores=[0, 0]).data) == ROSTER


def test_a_roster_does_not_interrupt_a_frame(open_table):
    table = open_table().play("NEXT").post(RosterOffer, ROSTER).play("RED").has(scores=[0, 1])
    assert "see the menu" in table.view.notice
    assert roster.load(table.play("MENU RED").data) == ROSTER


def test_the_date_is_set_on_the_keys(open_table):
    table = open_table().play("MENU").pick("Set the date")
    table.type(2031).type(2).type(28).type(0).type(0)
    assert datetime.fromisoformat(table.restart().play("RED").board.matches.head.date) == datetime(
        2031, 2, 28, 0, 0, 10
    )


@pytest.mark.parametrize(
    ("topic", "words"),
    [("Spotting", "highest free spot"), ("The break", "a red first"), ("Wrongly", "second stroke")],
)
def test_help(open_table, topic, words):
    assert words in open_table("american").play("MENU").pick("Help", topic).view.question.text


def test_the_self_test_covers_every_key_pocket_and_pixel_and_scores_nothing(open_table):
    table = open_table("american").play("MENU").pick("Self-test", "Keys").play(" ".join(Key.__members__))
    assert "All 20 keys work" in table.view.question.keys
    table.pick("Pockets")
    for pocket in range(1, 7):
        table.post(Drop, pocket, Ball.RED)
    assert "All six pockets work" in table.view.question.keys
    table.pick("Pixels")
    assert [table.play("NEXT").view.pattern for _ in range(4)] == ["lit", "even", "odd", None]
    table.play("wait:100").restart().has(last=None, asking=None)


def test_a_pocket_is_a_beam_until_it_is_calibrated_on_the_board(open_table):
    table = open_table(settings=Settings(pockets=Pockets("nodes")))

    def roll(ball):
        return table.post(Drop, 2, report=Report(1, len(table.views), *optics.roll(ball)))

    roll(Ball.RED).has(asking="ball").play("UNDO MENU").pick("Calibrate", "Top right")
    for _ in range(40):
        if "roll the" in (title := table.view.question.title):
            roll(Ball[title.split()[-1].upper()])
    table.play("NEXT").has(asking=None, last=None)
    roll(Ball.RED).has(asking=None, scores=[1, 0])

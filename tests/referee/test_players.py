"""Who is playing, and results that stand."""

from datetime import datetime, timedelta

import pytest

from scoreboard.club import roster
from scoreboard.club.calendar import Calendar
from scoreboard.journal.check import check
from scoreboard.model.inputs import Rename
from scoreboard.model.member import Member

WIN = "set(A=60,B=10,reds=0,colours=7) BLACK"
SURNAMES = [f"Smith{letter}{other}" for letter in "abcdefgh" for other in "abcdefghij"]


def more(table, *labels):
    return table.play("MENU").pick(*labels)


def test_players_are_named_swapped_and_made_nameless_with_the_score_kept(open_table):
    table = open_table(A="", B="").play("B,RED,BLACK")
    roster.save(table.data, (Member("Ada", 1800), Member("Ben")))
    more(table, "Who is playing", "A:", "From the roster", "Ada", "Swap", "Done").restart()
    assert table.has(scores=[0, 8], asking=None).view.names == (("Player A",), ("Ada",))
    assert table.board.matches.rules.ratings[:2] == (1500, 1800)
    assert more(table, "Who is playing", "No names").has(scores=[0, 8]).board.matches.rules.names == ("", "")
    assert not list(check(table.data))


def test_a_match_can_be_named_just_after_it(open_table):
    table = open_table(BestOf=1).play(WIN).post(Rename, ("Cy", "Di"), is_for_old=True)
    assert table.has(match_winner="A").view.names == (("Cy",), ("Di",))
    assert "himself" in table.post(Rename, ("Cy", "cy")).view.prompt


def test_nobody_can_play_himself(open_table):
    table = open_table()
    roster.save(table.data, (Member("Ada"), Member("Ben"), Member("Cy")))
    question = more(table, "Who is playing", "A:", "From the roster").view.question
    assert [label for _, label in question.answers] == ["Ada", "Cy"]
    table.play("UNDO").pick("A:", "Spell", "ABC", "B", "ABC", "E", "MNO", "N").play("NEXT")
    assert "Ben is already playing" in table.view.question.keys


def test_each_of_eighty_players_is_four_presses_away_and_no_two_ranges_read_alike(open_table):
    table = open_table(A="", B="")
    roster.save(table.data, tuple(Member(name) for name in SURNAMES))
    ranges = more(table, "Who is playing", "A:", "From the roster").view.question.answers
    ends = [end for _, label in ranges for end in label.split(" to ")]
    assert len(set(ends)) == len(ends)
    found = []
    for _, label in ranges:
        found += table.pick(label).view.question.answers
        found += table.play("NEXT").view.question.answers if "/" in table.view.question.title else ()
        table.play("UNDO")
    assert [name for _, name in found] == SURNAMES


def test_recent_players_are_one_press_away(open_table):
    table = open_table(A="Smithcc", B="Smithdd").play("RED")
    roster.save(table.data, tuple(Member(name) for name in SURNAMES))
    table.play("MENU").pick("New game")
    assert more(table, "Who is playing", "A:").view.question.answers[3:] == (
        ("4", "Smithcc"),
        ("5", "Smithdd"),
    )


def test_a_rematch_takes_todays_ratings_and_handicaps_and_says_so(open_table):
    table = open_table(BestOf=1, RatingA=1600, StartB=7).play(WIN)
    roster.save(table.data, (Member("Ada", 1750, 0), Member("Ben", None, 14)))
    assert "Ada rated 1750 and Ben starts on 14" in table.play("NEXT").has(scores=[0, 14]).view.prompt
    roster.save(table.data, (Member("Ada", 1800, 0), Member("Ben", None, 21)))
    table.play("MENU").pick("New match", "Start").has(scores=[0, 21])
    assert table.board.matches.rules.ratings[0] == 1800


def test_a_blank_handicap_gives_no_start(open_table):
    table = open_table()
    roster.save(table.data, (Member("Ada", None, 14), Member("Ben")))
    table.play("MENU").pick("New match", "Start").has(scores=[0, 0])


@pytest.mark.parametrize("keys", ["B,RED", "wait:1000 NEXT RED", "MENU BLUE B,RED"])
def test_strangers_never_play_under_the_members_names(open_table, keys):
    table = open_table(BestOf=1, StartA=7).play(WIN)
    assert "rematch" in table.view.prompt and "New players" in table.view.prompt
    assert table.play(keys).has(scores=[0, 1], asking=None).board.matches.rules.names == ("", "")


@pytest.mark.parametrize("keys", ["wait:1000", "NEXT wait:1000 RED RED", "wait:1000 RED"])
def test_undo_stops_at_a_match_that_an_idle_spell_closed(open_table, keys):
    table = open_table(BestOf=1).play(WIN).play(keys).restart().play("UNDO UNDO UNDO")
    assert "closed" in table.view.prompt
    assert [match.last.position.match_winner for match in table.board.matches.past()] == [0]


def test_with_no_date_a_restart_closes_a_finished_match(open_table, monkeypatch):
    table = open_table(BestOf=1).play(WIN).restart().play("UNDO").has(match_winner=None).play("BLACK")
    monkeypatch.setattr(Calendar, "date", lambda *_: None)
    table.restart().play("UNDO").has(match_winner="A")


def test_an_idle_spell_is_not_playing_time(open_table):
    table = open_table().play("wait:300 RED wait:110 BLACK wait:60000 MENU,BLUE RED")
    assert table.view.minutes == 2


def test_the_menu_puts_a_result_right(open_table):
    table = open_table().play("RED BLACK wait:1000")
    more(table, "Put a result right", "1: Ada 0-0 Ben", "Who won", "Ben")
    more(table, "Put a result right", "1:", "Counts", "No")
    assert "The records now have Ada 0-1 Ben, which does not count" in table.view.prompt
    more(table, "Put a result right", "1:", "A:", "ABC", "C").play("NEXT")
    [match] = table.restart().board.matches.past()
    assert (match.rules.names, match.amendment.winners, match.amendment.counts) == (
        ("C", "Ben"),
        ((1, 1),),
        False,
    )


@pytest.mark.parametrize("before", [WIN, "RED wait:1000"])
def test_names_for_a_finished_or_idle_match_start_a_new_one(open_table, before):
    table = open_table(BestOf=1).play(before).post(Rename, ("Cy", "Di")).has(scores=[0, 0])
    assert table.view.names == (("Cy",), ("Di",))
    assert [match.rules.names for match in table.board.matches.past()] == [("Ada", "Ben")]
    table = open_table(BestOf=1).play(before)
    more(table, "Who is playing", "A new game", "Done").has(scores=[0, 0])


@pytest.mark.parametrize(("before", "scores"), [("A,RED,BLACK", [8, 1]), ("A,RED MENU,RED,B", [0, 1])])
def test_with_no_date_an_unfinished_frame_carries_on_after_a_restart(open_table, monkeypatch, before, scores):
    monkeypatch.setattr(Calendar, "date", lambda *_: None)
    table = open_table().play(before).restart().play("B,RED").has(scores=scores, frames=[0, 0])
    assert table.restart().view.offer == ("New game" if scores[0] else "Carry on")


def test_a_game_that_is_carried_on_leaves_no_other_in_the_records(open_table):
    table = open_table().play("A,RED wait:1200 B,RED,BLACK")
    assert "MENU 5" in table.view.prompt
    assert "Carrying on at 1-8" in table.play("MENU,BLUE").view.prompt
    assert [match.rules.names for match in table.restart().board.matches.past()] == [("Ada", "Ben")]
    assert not list(check(table.data))


def test_a_foul_that_was_called_as_the_power_went_reaches_the_score(open_table, monkeypatch):
    table = open_table().play("RED A,FOUL")
    monkeypatch.setattr(Calendar, "date", lambda *_: datetime.now() + timedelta(days=1))
    table.restart().has(scores=[1, 4], asking=None)

"""A team night that does not go to plan."""

import pytest

from scoreboard.club import roster
from scoreboard.club.calendar import Calendar
from scoreboard.model.member import Member
from tests.referee.test_league import labels_of, more

WIN = "RED BLACK MENU RED YELLOW"


def walkover(table):
    return table.play("FREE").pick("Type in a singles", "No name", "No name", "Walkover to Player A")


def a_match(table):
    return table.pick("No name", "No name")


@pytest.mark.parametrize("is_first", [True, False])
def test_a_frame_that_is_played_after_an_undone_walkover_is_no_walkover(open_table, is_first):
    table = more(open_table(), "Team night", "Start")
    if not is_first:
        a_match(table).play(WIN + " NEXT")
    walkover(table).play("UNDO")
    assert "Result" not in dict(table.board.matches.rules.notes)
    assert (table.view.night and table.view.night.frames) == (None if is_first else (1, 0))


def test_an_undone_walkover_is_redone_whole(open_table):
    table = a_match(more(open_table(), "Team night", "Start")).play(WIN + " NEXT")
    walkover(table).play("UNDO MENU").pick("Redo")
    assert table.view.night.frames == (2, 0)


def test_a_night_that_opens_with_a_walkover_keeps_its_format(open_table):
    table = walkover(more(open_table(PlayAll=2), "Team night", "Start")).restart().play("NEXT")
    rules = a_match(table).board.matches.rules
    assert (rules.play_all, dict(rules.notes).get("NightFormat")) == (2, None)


def test_a_clubs_own_note_of_the_result_is_no_typed_result(open_table):
    table = open_table(Fixture="Week 3", Result="3-1").play("RED UNDO")
    assert table.view.prompt == "Undid Ada: red, 1"
    assert table.play(WIN).view.prompt.startswith("Ben conceded")


def test_a_walkover_is_announced_as_one(open_table):
    assert walkover(more(open_table(), "Team night", "Start")).view.prompt.startswith("Walkover. ")


@pytest.mark.parametrize(("answer", "points"), [("Keep", (0, 20)), ("Change", (40, 20))])
def test_a_typed_winner_with_fewer_points_is_asked_about(open_table, answer, points):
    table = more(open_table(), "Team night", "Start").play("FREE")
    table.pick("Type in a singles", "No name", "No name", "Player A won").play("NEXT").type(20)
    assert table.view.question.title == "Player A won with fewer points?"
    if table.pick(answer).view.question:
        table.type(40).play("NEXT")
    assert (table.view.night.frames, table.view.night.points) == ((1, 0), points)


def test_a_nights_matches_cannot_be_open_ended(open_table):
    assert "Open" not in labels_of(more(open_table(), "Team night", "Frames"))


@pytest.mark.parametrize(
    ("answer", "keys", "is_dated"), [("Set the date", "NEXT " * 5, True), ("Go on without", "", False)]
)
def test_a_board_with_no_date_offers_to_set_it(open_table, monkeypatch, answer, keys, is_dated):
    monkeypatch.setattr(Calendar, "source", lambda calendar: "keyed" if calendar._keyed else "")
    table = a_match(more(open_table(), "Team night", "Start", answer).play(keys))
    assert ("2026-01-01" in table.board.matches.rules.fixture) is is_dated


def test_the_night_follows_a_frame_that_is_played_out_after_its_amendment(open_table):
    table = a_match(more(open_table(), "Team night", "Start")).play("RED BLACK")
    assert more(table, "Put a result", "2:", "Who won", "Player B").view.night.frames == (0, 1)
    assert table.play("MENU RED YELLOW").view.night.frames == (1, 0)


def test_the_names_cannot_change_teams(open_table):
    table = a_match(more(open_table(), "Team night", "Start"))
    more(table, "Who is playing", "Swap the names")
    assert "home team is on the left" in str(table.view)


def test_a_team_is_one_team_in_any_letter_case(open_table):
    table = open_table()
    roster.save(
        table.data, (Member("Ada", team="Crown"), Member("Ben", team="Ivy"), Member("Bo", team="ivy"))
    )
    more(table.restart(), "Team night", "Crown", "Ivy", "Start", "Ada", "Bo")
    assert table.board.matches.rules.names == ("Ada", "Bo")


def test_a_match_that_does_not_count_leaves_the_nights_score_at_once(open_table):
    table = a_match(more(open_table(), "Team night", "Start")).play(WIN)
    more(table, "Put a result", "2: Player A 1-0", "Counts", "No")
    assert table.view.night.frames == (0, 0)

"""Which matches are one team night, and what a night keeps from match to match."""

from datetime import datetime

import pytest

from scoreboard.club import roster
from scoreboard.club.calendar import Calendar
from scoreboard.model.member import Member
from tests.records.matches import download
from tests.records.pages import Page, match_page
from tests.records.test_fixtures import fixtures, play
from tests.referee.test_league import labels_of, more
from tests.referee.test_team_night import WIN, a_match, walkover
from tests.table import Table


@pytest.fixture
def set_time(monkeypatch):
    def set_time(text):
        monkeypatch.setattr(Calendar, "date", lambda calendar, now: datetime.fromisoformat(text))

    set_time("2026-03-14 19:30")
    return set_time


def board(data):
    roster.save(data, (Member("Ada", team="Crown"), Member("Ben", team="Ivy")))
    return Table(data, "international")


def night(table, *choices):
    return a_match(more(table, "Team night", *choices, "Start")).play(WIN)


@pytest.mark.parametrize(
    ("teams", "time"), [(("Ivy", "Crown"), "2026-03-14 19:35"), (("Crown", "Ivy"), "2026-03-15 00:10")]
)
def test_a_second_table_joins_in_either_order_and_after_midnight(tmp_path, set_time, teams, time):
    one = night(board(tmp_path / "one"), "Crown", "Ivy")
    set_time(time)
    two = night(board(tmp_path / "two"), *teams)
    download(one.data, tmp_path / "stick", "One")
    download(two.data, tmp_path / "stick", "Two")
    score = "2,0,16,0" if teams[0] == "Crown" else "1,1,8,8"
    assert fixtures(tmp_path / "stick/All tables") == [
        f"Crown v Ivy, 2026-03-14,2026-03-14,Crown,Ivy,{score}"
    ]


@pytest.mark.parametrize("teams", [("Crown", "Ivy"), ("Ivy", "Crown")])
def test_a_new_night_with_the_same_teams_that_day_is_a_new_one(tmp_path, set_time, teams):
    table = night(night(board(tmp_path / "data"), "Crown", "Ivy"), "A new night", *teams)
    assert table.view.night.frames == (1, 0)
    folder, _ = download(table.data, tmp_path / "stick")
    assert [row.split(",2026")[0] for row in fixtures(folder)] == [
        "Crown v Ivy, 2026-03-14",
        f"{' v '.join(teams)}, 2026-03-14, night 2",
    ]
    assert "14 Mar 2026, night 2" in Page(folder / "fixtures.html").text


def test_a_night_that_is_set_up_again_before_any_play_keeps_its_name(tmp_path, set_time):
    table = a_match(more(board(tmp_path), "Team night", "Crown", "Ivy", "Start"))
    assert (
        night(table, "A new night", "Crown", "Ivy").board.matches.rules.fixture == "Crown v Ivy, 2026-03-14"
    )


def test_any_of_todays_nights_can_be_carried_on(tmp_path, set_time):
    table = night(night(board(tmp_path), "Crown", "Ivy"), "A new night", "Ivy", "Crown")
    for _ in range(12):
        more(table, "New match", "Start").play("RED")
    assert labels_of(more(table, "Team night")).startswith("Carry on: Ivy v Crown, night 2 Carry on: Crown")
    assert a_match(table.pick("Carry on: Crown")).board.matches.rules.fixture == "Crown v Ivy, 2026-03-14"


def test_stored_legs_on_one_table_and_tags_from_sheets_stay_apart(tmp_path):
    data = tmp_path / "one"
    play(data, Fixture="Crown v Ivy, 2026-03-14")
    play(data, Fixture="Ivy v Crown, 2026-03-14", TeamA="Ivy", TeamB="Crown")
    play(data, Fixture="Crown v Ivy, cup")
    play(tmp_path / "two", Fixture="Ivy v Crown, cup", TeamA="Ivy", TeamB="Crown")
    download(data, tmp_path / "stick", "One")
    download(tmp_path / "two", tmp_path / "stick", "Two")
    assert len(fixtures(tmp_path / "stick/All tables")) == 4


def test_a_walkovers_page_says_only_what_is_known(open_table, tmp_path):
    table = walkover(more(open_table(BestOf=3), "Team night", "Start")).play("NEXT FREE")
    table.pick("Type in a singles", "No name", "No name", "Player B won").type(5).type(20)
    folder, _ = download(table.data, tmp_path / "stick")
    pages = [match_page(folder, number).text.rpartition("}")[2] for number in (2, 3)]
    assert "Walkover Nothing was played" in pages[0]
    assert "Typed in The score was 5–20" in pages[1]
    for unknown in ("3 0 0", "1 min", "Conceded", "High break", "Fouls"):
        assert not any(unknown in page for page in pages)


def test_one_frame_on_aggregate_outlives_a_walkover(open_table):
    table = walkover(more(open_table(PlayAll=1, Aggregate="yes"), "Team night", "Start")).play("NEXT")
    assert a_match(table).board.matches.rules.aggregate


@pytest.mark.parametrize("key", ["NEXT", "A"])
def test_the_next_casual_frame_uses_a_new_house_game(open_table, key):
    table = more(open_table().play("RED"), "House settings", "Game", "Six-Red").play("MENU")
    assert table.play(WIN).board.matches.rules.game == "international"
    assert table.play(key).board.matches.rules.game == "six-red"


def test_a_match_in_play_keeps_its_game(open_table):
    table = more(open_table(BestOf=3).play("RED"), "House settings", "Game", "Six-Red").play("MENU")
    table.play(WIN + " NEXT")
    assert (table.board.matches.rules.game, table.board.matches.head.position.frame) == ("international", 2)

"""A team night that is run from a phone."""

import html
import re

import pytest

from scoreboard.club import roster
from scoreboard.journal.reader import Journal, journal_path, newest_number
from scoreboard.model.member import Member

NIGHT = "/remote/night"


def fields(phone, path=NIGHT, text=""):
    """What a browser would send if the form were left as it came."""
    text = text or phone.get(path).text
    found = re.findall(r'<input (?:type="hidden" )?name="(\w+)" value="(.*?)"', text)
    found += re.findall(r'<select name="(\w+)">(?:(?!</select>).)*?value="([^"]*)" selected', text, re.S)
    return {name: html.unescape(value) for name, value in found}


def send(phone, path=NIGHT, **typed):
    return phone.post(path, **fields(phone, path) | typed)


@pytest.fixture
def start(shared_club, owner):
    def start(path=NIGHT, **typed):
        reply = send(owner, path, **typed)
        assert reply.status == 303, reply.text
        data = shared_club.data
        return Journal(journal_path(data, newest_number(data))).load().rules

    return start


def new_night(start, **typed):
    return start(f"{NIGHT}?new", TeamA="Crown", TeamB="Ivy", **typed)


def test_a_new_night_with_the_same_teams_is_another_night(start):
    first = new_night(start, result="walkover-A")
    assert start(result="walkover-A").fixture == first.fixture
    assert new_night(start).fixture != first.fixture


def test_the_form_offers_to_carry_on_after_a_casual_frame(start, owner):
    night = new_night(start, frames="2")
    owner.play("RED")
    start("/remote/match", format="open", frames="")
    owner.play("RED")
    assert f"Carry on: <bdi>{night.fixture}" in owner.get(NIGHT).text
    rules = start()
    assert (rules.fixture, rules.teams, rules.play_all) == (night.fixture, ("Crown", "Ivy"), 2)


def test_a_walkover_and_a_typed_frame_go_in_the_form_and_the_format_stays(start, owner):
    new_night(start, format="BestOf", frames="3", result="walkover-B")
    start(result="won-A", ScoreA="61", ScoreB="30")
    assert owner.get("/api/position").json["scores"] == [61, 30]
    assert "Crown 1-1 Ivy" in owner.get(NIGHT).text
    rules = start()
    assert (rules.best_of, rules.play_all, rules.notes) == (3, 0, ())


def test_one_undo_takes_a_typed_frame_away(start, owner):
    new_night(start, result="walkover-B")
    start(result="won-A", ScoreA="61", ScoreB="30")
    owner.play("UNDO")
    assert "Crown 0-1 Ivy" in owner.get(NIGHT).text


def test_a_winner_with_fewer_points_is_asked_about_once(owner):
    asked = send(owner, result="won-B", ScoreA="61", ScoreB="30")
    assert "The winner has fewer points" in asked.text
    assert owner.post(NIGHT, **fields(owner, text=asked.text)).status == 303


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ({"format": "open"}, "cannot be open-ended"),
        ({"result": "won-A", "ScoreA": "61"}, "Give both scores"),
        ({"result": "won-A", "ScoreA": "lots", "ScoreB": "3"}, "A score"),
        ({"ScoreA": "61", "ScoreB": "30"}, "Choose who won"),
        ({"result": "walkover-A", "ScoreA": "61"}, "clear the scores"),
        ({"result": "won-C"}, "Choose one of the results"),
    ],
)
def test_a_mistake_starts_nothing(shared_club, owner, typed, reason):
    before = newest_number(shared_club.data)
    assert reason in send(owner, **typed).text
    assert newest_number(shared_club.data) == before


def test_a_start_that_is_typed_leaves_the_other_sides_handicap(shared_club, start):
    roster.save(shared_club.data, (Member("Ada", handicap=0), Member("Ben", handicap=14)))
    assert new_night(start, A="Ada", B="Ben", StartA="-5").starts == (-5, 14)


def test_the_forms_start_from_a_new_house_game(start, owner):
    new_night(start, Rules="international", result="walkover-A")
    assert send(owner, "/owner/house", game="american").status == 303
    assert start(result="walkover-A").game == "international"
    assert [fields(owner, path)["Rules"] for path in ("/remote/match", f"{NIGHT}?new")] == ["american"] * 2

import json
from pathlib import Path

import pytest

from scoreboard.club import roster
from scoreboard.model.member import Member
from tests.club.rosters import read_roster

CLUB = (Member("Zoë", 1650, -7), Member("Ben"))
FIXTURES = Path(__file__).parents[1] / "fixtures"
FIRST = (Member("Zoë Müller", 1650, -7), Member("Smith, Jo", None, 14), Member("=Ben"))
WITH_DETAILS = (Member("Ada Lee", None, 7, "Crown A", ("Ada", "A Lee")), Member("Ben"))


def test_no_file_is_an_empty_roster(tmp_path):
    assert (roster.load(tmp_path), roster.history(tmp_path)) == ((), [])


def test_a_saved_roster_loads_and_the_one_before_is_remembered(tmp_path):
    roster.save(tmp_path, CLUB[:1])
    roster.save(tmp_path, CLUB)
    assert roster.load(tmp_path) == CLUB
    assert roster.history(tmp_path) == [roster.fingerprint(CLUB[:1]), roster.fingerprint(CLUB[::-1])]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        '{"format": 3}',
        '{"format": 2, "players": [{"rating": 1}], "earlier": []}',
        '{"format": 2, "players": ["Ada"], "earlier": []}',
        '{"format": 1, "players": [["Ada", "high", 0]], "earlier": []}',
        '{"format": 1, "players": [["\\u001b[2J", 1, 0]], "earlier": []}',
        '{"format": 1, "players": [["Ada", 1, 0]], "earlier": [], "details": []}',
        '{"format": 1, "players": [["Ada", 1, 0]], "earlier": [], "details": {"Ada": {"team": 7}}}',
        '{"format": 1, "players": [["Ada", 1, 0]], "earlier": [], "details": {"Ada": {"was": "Al"}}}',
        pytest.param("[" * 100_000, id="nested"),
    ],
)
def test_a_damaged_roster_is_refused_and_can_be_replaced(tmp_path, text):
    (tmp_path / roster.FILE).write_text(text)
    with pytest.raises(ValueError, match="The roster is"):
        roster.load(tmp_path)
    roster.save(tmp_path, CLUB)
    assert roster.load(tmp_path) == CLUB


def test_a_roster_of_format_1_opens_and_its_copies_are_not_edits():
    first = FIXTURES / "roster-1"
    copies = [read_roster((first / name).read_bytes()) for name in ("earlier.csv", "players.csv")]
    assert roster.load(first) == FIRST
    assert roster.history(first) == [roster.fingerprint(copy) for copy in copies] == ["48802bee", "913773bb"]


@pytest.mark.parametrize("fixture", ["roster-1-details", "roster-2"])
def test_teams_and_earlier_names_open_in_each_format(fixture, tmp_path):
    roster.save(tmp_path, WITH_DETAILS)
    assert roster.load(tmp_path) == roster.load(FIXTURES / fixture) == WITH_DETAILS
    assert roster.fingerprint(WITH_DETAILS) == "843f2678"


def test_a_team_or_an_earlier_name_is_an_edit():
    adas = [Member("Ada"), Member("Ada", team="Al"), Member("Ada", was=("Al",))]
    assert len({roster.fingerprint([ada]) for ada in adas}) == 3


def test_a_field_from_a_later_release_is_passed_over(tmp_path):
    details = {"Ada": {"team": "Crown", "cue": "ash"}}
    stored = {"format": 1, "players": [["Ada", 1, 0]], "earlier": [], "details": details, "season": 2030}
    (tmp_path / roster.FILE).write_text(json.dumps(stored))
    assert roster.load(tmp_path) == (Member("Ada", 1, 0, "Crown"),)

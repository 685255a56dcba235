import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoreboard.club.roster_csv import write_roster
from scoreboard.model.member import Member
from scoreboard.snooker import UnreadableError
from tests.club.rosters import read_roster

CLEAN = 'name,rating,handicap\nZoë O\'Shea,1650,-7\n"Smith, Jo",,14\n'
CLUB = (Member("Zoë O'Shea", 1650, -7), Member("Smith, Jo", None, 14))
HEADER = "name,rating,handicap\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_any_encoding_and_line_ending(encoding, ending):
    assert read_roster(CLEAN.replace("\n", ending).encode(encoding)) == CLUB


@pytest.mark.parametrize(
    "text",
    [
        "Name;Rating;Handicap\nZoë O'Shea;1,650;-7\nSmith, Jo;;14",
        "HANDICAP\tPlayer\tRATING\n-7\tZoë O'Shea\t1650.0\n+14\tSmith, Jo\n",
        'Players\n\n,,\n name , rating , handicap \n Zoë  O\'Shea , 1650 , -7 \n\n "Smith, Jo" , , 14 \n,,\n',
        "name,rating,handicap\nZoë O’Shea,“1,650”,–7\n“Smith, Jo”,–,14\n",
        'sep=,\n"name","phone","rating","handicap",\nZoë O\'Shea,0123,1.65E+03,-7,\n"Smith, Jo",,n/a,14,\n',
        ',name,rating,handicap\n1,Zoë O\'Shea,１６５０,-7\n2,"Smith, Jo",,14\n,Total,1650,7\n',
        f'"Crown" Club; winter\n{CLEAN}',
        CLEAN + CLEAN,
    ],
)
def test_as_people_save_it(text):
    assert read_roster(text.encode()) == CLUB


@pytest.mark.parametrize(
    ("cell", "name"),
    [
        ("Ann “Ace” O’Hara–Lee", 'Ann "Ace" O\'Hara-Lee'),
        ("“Ace” Lee", '"Ace" Lee'),
        ('"Ann “Ace” Lee"', 'Ann "Ace" Lee'),
        ('"Lee, “Ace”, Jr" ', 'Lee, "Ace", Jr'),
        ("“Lee, ““Ace””” ", 'Lee, "Ace"'),
    ],
)
def test_a_nickname_in_curly_quotes(cell, name):
    assert read_roster(f"{HEADER}{cell},“1,650”,7".encode("cp1252")) == (Member(name, 1650, 7),)


@pytest.mark.parametrize(
    ("cell", "team"),
    [
        ("Yes", ""),
        ("N", ""),
        ("✓", ""),
        ("£10", ""),
        ("01/02/2020", ""),
        ("D", "D"),
        ("2", "2"),
        ("147 Club", "147 Club"),
    ],
)
def test_a_club_column_is_the_team_only_if_it_names_one(cell, team):
    assert read_roster(f"Player,Club\nAda,{cell}\n".encode()) == (Member("Ada", team=team),)


@pytest.mark.parametrize("top", ["", "Name\n", "Players, spring\nName\n", "Players\n"])
def test_names_alone(top):
    assert read_roster(f"{top}Ada\nBen\n".encode()) == (Member("Ada"), Member("Ben"))


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (HEADER + "Ada,1.650,0", 2, "fraction or thousands"),
        (HEADER + "Ada,1,650", 2, "one number or two"),
        (HEADER + "Ada,1500,0\n\nada,1600,0", 4, "also on line 2"),
        (HEADER + "Smith, Jo,1500,0", 2, "More cells"),
        (HEADER + '"Ada,1500,0\nBen,1500,0', 2, "quotation mark"),
        (HEADER + "Ada,1500,0\nBen;1650;7", 3, "as the header does"),
        (HEADER + "Ben\t1650", 2, "as the header does"),
        ("name;rating\nBen,1650", 2, "as the header does"),
        (HEADER + ",1500,0", 2, "name is missing"),
        (HEADER + "Ada,good,0", 2, "'good'"),
        (HEADER + "\x1b[32mAda\x1b[0m,1500,0", 2, "colour codes"),
        (HEADER + "A" * 41, 2, "at most 40"),
        ("Ada,1500,0", 1, "header"),
        ("name,rating,elo\nAda,1,2", 1, "Two columns"),
        ("name,ratng\nAda,1600", 1, "is the rating"),
        ("name,surnme\nAda,Byron", 1, "is the surname"),
        pytest.param("name\nAda" + ",x" * 500, 2, "500 columns", id="wide"),
        (HEADER, None, "no players"),
        ("", None, "no players"),
        pytest.param(HEADER + "".join(f"P{n}\n" for n in range(5001)), 5002, "5,000", id="many"),
        pytest.param(HEADER + "Ada\n" * 10_000, None, "10,000 rows", id="long"),
        pytest.param(HEADER + "\n" * 1_000_000, None, "1 MB", id="large"),
    ],
)
def test_what_is_unclear_is_refused_with_its_line(text, line, cause):
    with pytest.raises(UnreadableError, match=cause) as refused:
        read_roster(text.encode())
    assert refused.value.line == line


@given(
    st.text("=+-@'\",;|.1eA ", min_size=1, max_size=8).map(lambda name: " ".join(name.split())).filter(bool)
)
def test_any_name_stays_text_and_comes_back(name):
    members = (Member(name, 1500, -3, name, ("Al", "Lee, Jo")),)
    written = write_roster(members)
    _, (cell, *_) = csv.reader(io.StringIO(written.decode("utf-8-sig")))
    assert cell[0] not in "=+-@"
    assert not cell.isdigit()
    assert read_roster(written) == members

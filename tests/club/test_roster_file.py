import pytest

from scoreboard.club.roster_file import read_file, summary
from scoreboard.club.roster_file.figures import read_handicap, read_rating
from scoreboard.model.member import Member
from scoreboard.snooker import UnreadableError

HANDICAPS = {
    7: [
        "+7",
        "rec 7",
        "Rec. 7",
        "REC7",
        "R7",
        "receives 7",
        "rec +7",
        "7 rec",
        "7 pts",
        "7*",
        "7 (prov)",
        "7.0",
    ],
    -14: ["- 14", "14-", "owe 14", "Owes 14", "O14", "owe -14", "14 owe", "gives 14", "minus 14"],
    0: ["0", "scr", "Scr.", "SCRATCH", "sc", "level"],
    None: ["", "-", "?", "TBC", "n/a", "new"],
}


@pytest.mark.parametrize("handicap", HANDICAPS)
def test_the_spellings_of_a_handicap(handicap):
    assert {read_handicap(cell) for cell in HANDICAPS[handicap]} == {handicap}


@pytest.mark.parametrize("cell", ["rec -7", "owe +14", "(14)", "7.5", "owe", "7/14", "rec 1000"])
def test_an_unclear_handicap_is_refused(cell):
    with pytest.raises(UnreadableError):
        read_handicap(cell)


@pytest.mark.parametrize("cell", ["1650.4", "1649.5", "1649,501", "1,650.25", "1.650,25", "1 650,2", "1,650"])
def test_a_rating_is_rounded(cell):
    assert read_rating(cell) == 1650


@pytest.mark.parametrize("cell", ["1.650", "1.65", "1.6", "1,65", "1.650.2", "9999.5", "16,500", "16.500"])
def test_an_unclear_rating_is_refused(cell):
    with pytest.raises(UnreadableError):
        read_rating(cell)


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("Ada", {"name"}),
        ("First name,Surname,Phone,H/C\nAda,Lee,0123,7", {"name", "handicap"}),
        ("name,rating,handicap,team,was\nAda,,,,", {"name", "rating", "handicap", "team", "was"}),
    ],
)
def test_the_reading_says_which_columns_the_file_had(text, fields):
    assert read_file(text.encode()).fields == fields


def test_teams_and_earlier_names():
    reading = read_file(b"Team name,Name,Previous names\nCrown,Ada Lee,Ada; A Lee\n-,Ben,")
    assert reading.members == (Member("Ada Lee", None, None, "Crown", ("Ada", "A Lee")), Member("Ben"))


@pytest.mark.parametrize(
    ("text", "remarks"),
    [
        ("Player,H/C,Phone,Paid,\nCy,7,0123,,new cue", "Used Player, H/C. Left Phone, column E"),
        ("Player,Old Hcp,New Hcp\nJuniors\nCy,14,7", "Used Player, New Hcp. Left Old Hcp. Skipped 1 line"),
        ("Ada Lee", "Used names only. Renamed Ada? Use a was column"),
    ],
)
def test_the_remarks_for_the_board(text, remarks):
    assert summary.in_brief(read_file(text.encode()), [Member("Ada")]) == remarks


def test_the_remarks_fit_however_many_columns_there_are():
    own = [f"A long heading of the club's own {number}" for number in range(99)]
    text = f"Title\nChristian name,Family name,Handicap 2026,{','.join(own)}\nAda,Lee,7{',x' * 99}"
    remarks = summary.in_brief(read_file(text.encode()), [Member("Ada")])
    assert len(remarks) <= 100
    assert all(word in remarks for word in ("Used", "Left", "Skipped", "was column"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Name,+/-,Handicap\nAda,-,7\nBen,+,14", "The signs are in"),
        ("Name,,Handicap\nAda,-,7\nBen,,14", "The signs are in column B"),
        ("Name,Handicap,Type\nAda,7,Owe\nBen,14,Rec.\nCy,0,scr", "The signs are in Type"),
        ("Name,Give,Take\nAda,7,\nBen,,14", "Put handicaps in one column"),
    ],
)
def test_signs_that_would_be_misread_are_refused(text, cause):
    with pytest.raises(UnreadableError, match=cause):
        read_file(text.encode())


@pytest.mark.parametrize(
    "text",
    [
        "Name,Handicap,Phone\nAda,7,-\nBen,14,-",
        "Name,Handicap,Subs\nAda,7,owes\nBen,14,",
        "Name,Handicap,Notes\nAda,7,\nDivision 2,,promoted\nBen,14,",
        "Name,Handicap\nAda,7\nBen,14\nNumber of players,2\nMax handicap,40\nHighest break,87",
    ],
)
def test_notes_beside_and_below_the_players_change_nothing(text):
    assert read_file(text.encode()).members == (Member("Ada", None, 7), Member("Ben", None, 14))


def test_the_board_points_out_a_row_with_only_a_name():
    reading = read_file(b"Name,Hcp\nRed Lion\nAda,7\nBen,1\nKings Head\nCy,0")
    assert summary.in_brief(reading, []) == "Used Name, Hcp. Only a name: Red Lion +1"

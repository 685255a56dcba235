import re
import shutil
from pathlib import Path

import pytest
from openpyxl import Workbook

from scoreboard.cli import main
from scoreboard.club import competition_file, roster
from scoreboard.files import disk
from scoreboard.model.member import Member
from scoreboard.snooker import Side
from tests.competitions.club import rows, ties
from tests.records.matches import amend

FOUR = ["Ada", "Ben", "Cy", "Di"]
TEAMS = ["Railway Arms", "Legion 2", "Ivy Club"]
HEADER = "home,away,home_frames,away_frames\n"
FIXTURE = Path(__file__).parents[1] / "fixtures/competitions-1"


def test_23_entrants_make_9_byes_and_7_matches_and_then_16(board):
    names = [f"Player {number}" for number in range(23)]
    first, second, *rest = ties(board.make("Cup", "knockout", names))
    assert first[:9] == [(name, None, name) for name in names[:9]]
    assert first[9:] == [(names[at], names[at + 1], None) for at in range(9, 23, 2)]
    assert second[3:6] == [(*names[6:8], None), (names[8], None, None), (None, None, None)]
    assert [len(second), *map(len, rest)] == [8, 4, 2, 1]


@pytest.mark.parametrize("stem", ["Player ", "P"])
def test_a_bare_list_may_be_of_numbered_names(board, stem):
    names = [f"{stem}{number}" for number in range(1, 17)]
    first = ties(board.json("Cup", "--knockout", board.file("\n".join(names)), "--in-order"))[0]
    assert [name for tie in first for name in tie[:2]] == names


def test_a_draw_is_random_and_the_same_command_keeps_it(board):
    names = [f"Player {number}" for number in range(32)]
    file = board.file("\n".join(["name", *names]))
    first = board.json("Cup", "--knockout", file)
    drawn = [name for tie in ties(first)[0] for name in tie[:2]]
    assert drawn != names and sorted(drawn) == sorted(names)
    assert board.json("cup", "--knockout", file) == first


def test_an_amendment_moves_the_bracket_and_a_later_result_is_pointed_out(board):
    board.make("Cup", "knockout", FOUR)
    board.play("CUP", "ben", "ADA", "B")
    board.play("Cup", "Cy", "Di")
    board.play("Cup", "Ada", "Cy")
    board.play("Plate", "Ben", "Cy")
    assert board.json("Cup")["champion"] == "Ada"
    amend(board.data, 1, winners=((1, Side.A),))
    assert ties(board.json("Cup"))[1] == [("Ben", "Cy", None)]
    assert "Ada 1-0 Cy. They do not meet" in board.said
    amend(board.data, 1, counts=False)
    assert ties(board.json("Cup"))[1] == [(None, "Cy", None)]
    assert "It waits for" in board.said


def test_only_a_match_that_is_over_decides_a_tie(board):
    board.make("Cup", "knockout", FOUR[:2], "--best-of", 3)
    board.play("Cup", "Ada", "Ben", PlayAll="", BestOf=3)
    board.play("Cup", "Ada", "Ben", PlayAll="")
    board.play("Cup", "Ada", "Ben", "AB")
    assert board.json("Cup")["champion"] is None
    assert "must be played again" in board.said
    board.play("Cup", "Ada", "Ben", "BAB", PlayAll="")
    assert (board.json("Cup")["champion"], board.said) == ("Ben", "")
    board.play("Cup", "Ada", "Ben", "AA")
    assert board.json("Cup")["champion"] == "Ben"
    assert "already has a result" in board.said


def test_a_decided_tie_keeps_the_draw_but_a_late_entrant_may_join(board):
    board.make("Cup", "knockout", FOUR, "--walkover", "ben", "ada")
    assert "has results" in board.refusal("Cup", "--in-order", "--knockout", board.file("Ada\nCy\nBen\nDi"))
    board.make("Group", "round-robin", FOUR[:3], "--walkover", "Cy", "Ben", "--best-of", 5)
    assert rows(board.make("Group", "round-robin", FOUR))[0] == ("Cy", 1, 1, 0, 0, 3)


def test_a_table_goes_by_points_then_wins_then_frame_difference(board):
    results = "A,X,4,4\nA,X,2,2\nB,X,4,0\nB,X,2,9\nC,X,4,3\nC,X,2,3\n"
    table = board.make("League", "league", "ABCX", "--results", board.file(HEADER + results, "r.csv"))
    assert rows(table)[1:] == [("C", 2, 1, 0, 1, 6), ("B", 2, 1, 0, 1, 6), ("A", 2, 0, 2, 0, 6)]


def test_a_league_adds_up_its_nights_and_its_results_from_elsewhere(board):
    board.make("League", "league", TEAMS, "--points", 3, 1, 2, "--meetings", 1)
    night = {"Fixture": "One", "TeamA": "ivy club", "TeamB": "Legion 2"}
    board.play("League", "Ada", "Ben", "AB", **night)
    board.play("", "Cy", "Di", "B", **night | {"TeamA": "Legion 2", "TeamB": "Ivy Club"})
    first = board.file(HEADER + "Railway Arms,Ivy Club,9,0\n")
    assert board.json("League", "--results", first)["champion"] is None
    second = board.file(HEADER + "Railway Arms,Ivy Club,2,2\nLegion 2,Railway Arms,1,3\n")
    table = board.json("League", "--results", second)
    assert rows(table) == [
        ("Railway Arms", 2, 1, 1, 0, 4),
        ("Ivy Club", 2, 1, 1, 0, 4),
        ("Legion 2", 2, 0, 0, 2, 2),
    ]
    assert table["champion"] == "Railway Arms"


def test_boxes_have_a_table_each(board):
    standing = board.make("Boxes", "round-robin", [*FOUR, "Ed"], "--boxes", 2)
    assert [row["box"] for row in standing["table"]] == [1, 1, 1, 2, 2]
    assert sum(map(len, standing["rounds"])) == 3 + 1
    assert "at most 2 boxes" in board.refusal("Boxes", "--boxes", 3)


@pytest.mark.parametrize(
    "text",
    [
        "Railway Arms\nLegion 2\nIvy Club\n",
        "Teams\n\nPlace;Team name\n1;Railway Arms\n\n2;Legion 2\n3;Ivy Club\n",
        "name,team\nAda,Railway Arms\nBen,Legion 2\nCy,Ivy Club\nDi,ivy club\n",
    ],
)
def test_teams_may_have_names_that_a_roster_would_take_for_titles(board, text):
    assert [row[0] for row in rows(board.json("League", "--league", board.file(text)))] == TEAMS


def test_results_are_read_as_people_save_them(board, tmp_path):
    board.make("League", "league", TEAMS)
    untidy = "Division 4\n\nDate;Away Team;HOME;Home frames;Away Frames\n1 May; legion 2 ;Ivy Club;4.0;2\n"
    untidy += "Week 2\n8 May;Railway Arms;Ivy Club;;\n"
    table = rows(board.json("League", "--results", board.file(untidy)))
    assert table[:2] == [("Ivy Club", 1, 1, 0, 0, 4), ("Legion 2", 1, 0, 0, 1, 2)]
    assert "Skipped line 6" in board.said
    book = Workbook()
    for row in (HEADER.strip().split(","), ["Ivy Club", "Legion 2", 4, 2]):
        book.active.append(row)
    book.save(tmp_path / "results.xlsx")
    assert rows(board.json("League", "--results", tmp_path / "results.xlsx")) == table


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (HEADER + "Ivy Club,Legion 2,1,2\nCrown,Legion 2,1,2", "line 3: Crown is not entered"),
        (HEADER + "Ivy Club,ivy club,1,2", "line 2: Ivy Club is on both sides"),
        (HEADER + "Ivy Club,Legion 2,-1,2", "line 2: The home frames must be"),
        (HEADER + "Ivy Club,Legion 2,1,", "line 2: The away frames must be"),
        (HEADER + "Ivy Club,Legion 2,1,5,2", "line 2: More cells than the header"),
        (HEADER + "Ivy Club;Legion 2;1;5", "line 2: Separate the cells"),
        ("home,away,score\nIvy Club,Legion 2,1-2", "line 1: The header needs home_frames and away_frames"),
        (HEADER.strip() + ",Home frames\nIvy Club,Legion 2,1,5,2", "line 1: Two columns"),
        (HEADER + "Ivy Club,Legion 2,1,2\n" * 5001, "line 5002: A competition takes at most 5,000"),
    ],
    ids=lambda text: text[-30:],
)
def test_bad_results_are_refused_with_their_line(board, text, words):
    teams = board.file("\n".join(TEAMS), "teams.csv")
    assert words in board.refusal("League", "--league", teams, "--results", board.file(text))


def test_bad_entrants_and_settings_change_nothing(board):
    board.make("Cup", "knockout", FOUR)
    assert "line 3" in board.refusal("Cup", "--knockout", board.file(f"name\nAda\n{'x' * 41}"))
    assert "from 2 to 256" in board.refusal("Cup", "--knockout", board.file("name\nAda"))
    many = board.file("\n".join(["name", *(f"P{number}" for number in range(257))]))
    assert "from 2 to 256" in board.refusal("Cup", "--knockout", many)
    assert "Leave BYE out" in board.refusal("Cup", "--knockout", board.file("Ada\nBYE\nBen"))
    assert "needs a target" in board.refusal("Cup", "--game", "billiards")
    assert "odd number" in board.refusal("Cup", "--best-of", 4)
    assert "Zed is not entered" in board.refusal("Cup", "--best-of", 3, "--walkover", "Ada", "Zed")
    assert "no competition called Plate" in board.refusal("Plate", "--json")


def test_the_number_of_competitions_is_limited(board, monkeypatch):
    monkeypatch.setattr("scoreboard.club.competition_edits.MOST_COMPETITIONS", 1)
    board.make("Cup", "knockout", FOUR)
    assert "at most 1" in board.refusal("Plate", "--knockout", board.file("Ada\nBen"))
    assert board.run("Cup", "--delete")[0] == 0
    assert board.make("Plate", "knockout", FOUR)["rounds"]


def test_it_works_while_the_board_holds_the_data_folder(board):
    with disk.Lock(board.data):
        assert board.make("Cup", "knockout", FOUR[:2], "--walkover", "Ben", "Ada")["champion"] == "Ben"


def test_a_renamed_member_keeps_her_place(board):
    roster.save(board.data, map(Member, FOUR))
    board.make("Cup", "knockout", FOUR[:2])
    roster.save(board.data, [Member("Ada Lee", was=("Ada",))])
    board.play("Cup", "Ada Lee", "Ben")
    assert ties(board.json("Cup")) == [[("Ada Lee", "Ben", "Ada Lee")]]
    assert "are one entrant" in board.refusal("Plate", "--knockout", board.file("Ada\nAda Lee\nBen"))


def test_the_pages_show_a_junior_s_initials_and_the_command_his_name(board):
    roster.save(board.data, [Member("Joe Young", junior=True), Member("Jim Yates", junior=True)])
    for kind in ("knockout", "round-robin"):
        assert board.make(kind, kind, ["Joe Young", "Jim Yates"], "--walkover", "Joe Young", "Jim Yates")
    board.play("knockout", "Joe Young", "Jim Yates")
    assert board.json("knockout")["champion"] == "Joe Young"
    folder, _ = board.download()
    for page in (folder / "competitions.html", *folder.glob("competitions/*")):
        assert "J. Y. (2)" in page.read_text() and not re.search("Joe|Jim|Young", page.read_text())


def test_format_1_opens_whole(board):
    shutil.copytree(FIXTURE, board.data)
    assert [one.name for one in competition_file.load(board.data)] == ["Division 4", "Boxes", "Club Handicap"]
    assert ties(board.json("Club Handicap"))[1] == [("Ada", "Cy", None)]
    assert rows(board.json("Division 4")) == [("Ivy", 1, 1, 0, 0, 2), ("Crown", 1, 0, 0, 1, 1)]
    assert competition_file.load(board.data)[2].format == ("six-red", 3, 0, True, 0, 0, 0, 0, 0)


def test_a_changed_letter_is_noticed_and_the_stick_mends_it(board, capsys):
    first = board.make("Cup", "knockout", FOUR)
    board.download()
    (board.data / "competitions.json").write_bytes(board.stored().replace(b"Ada", b"Ava"))
    assert "damaged" in board.refusal("Cup")
    board.play("", "Ada", "Ben")
    assert main(["check", "--data", str(board.data)]) == 1
    assert "The competitions are damaged" in capsys.readouterr().out
    board.download()
    assert board.json("Cup") == first


def test_a_later_version_s_file_is_never_replaced(board):
    board.data.mkdir()
    (board.data / "competitions.json").write_text('{"format": 2}')
    assert "later version" in board.refusal("Cup", "--knockout", board.file("Ada\nBen"))


def test_format_1_of_the_other_tables_results_opens_whole(board):
    shutil.copytree(FIXTURE, board.data)
    shutil.copy(FIXTURE.with_name("other-tables-1") / "other-tables.json", board.data)
    assert board.json("Club Handicap")["champion"] == "Ada"

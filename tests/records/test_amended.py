"""Amendments, earlier names and matches that do not count: every report must agree."""

from contextlib import closing

import pytest

from scoreboard.club import roster
from scoreboard.model.inputs import Amend, Amendment, Rename
from scoreboard.model.member import Member
from scoreboard.records.aliases import Aliases
from scoreboard.snooker import Player, Side, read_sheet
from tests.records.matches import (
    SHEET,
    TAGS,
    amend,
    contents,
    download,
    garble,
    restore,
    rows_of,
    store,
    undo,
)
from tests.records.pages import Page, match_page, player_page, taps_from
from tests.table import Table

DECIDER = TAGS + "1 7 concede=B Frame 2 1 concede=A Frame 3 concede=A"


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


def result(folder, place=0):
    row = rows_of(folder / "matches.csv")[place]
    return ",".join(row[name] for name in ("frames_a", "frames_b", "winner", "status", "counts"))


def test_every_report_follows_an_amendment(report, data):
    report(DECIDER, SHEET)
    amend(data, 1, players=((Player.A, "Cy"),), winners=((3, Side.A),))
    folder = report()
    assert [result(folder, 0), result(folder, 1)] == ["2,1,Cy,finished,yes", "0,2,Ben,finished,yes"]
    assert [row["winner"] for row in rows_of(folder / "frames.csv")] == ["Cy", "Ben", "Cy", "Ben", "Ben"]
    assert {row["player"] for row in rows_of(folder / "strokes.csv") if row["match"] == "1"} == {"Cy", "Ben"}
    assert {"Cy 2–1 1–0 8", "Ben 3–2 1–1 22", "Ada 0–2 0–1 3", "Ben 1–2 Cy 0–1"} <= set(
        Page(folder / "index.html").rows
    )
    assert "Cy 1–2 0–1" in player_page(folder, "ben").rows
    page = match_page(folder).text
    assert "Cy Winner" in page
    assert "Amended on 21 Mar 2026, 19:30: player A was Cy , not Ada" in page
    assert "Amended on 21 Mar 2026, 19:30: frame 3 was won by Cy , not Ben" in page
    sheet = next(folder.rglob("000001.snk")).read_text()
    assert (read_sheet(sheet).rules.names, read_sheet(sheet).steps) == (
        ("Cy", "Ben"),
        read_sheet(DECIDER).steps,
    )
    assert sheet.endswith(
        "frame 3 was won by Cy, not Ben (by command)\n# The frames therefore stand at 2-1\n"
    )


@pytest.mark.parametrize(
    ("sheet", "winners", "expected"),
    [
        (SHEET, [(1, Side.A)], "1,1,,unfinished,yes"),
        (SHEET, [(1, Side.A), (1, Side.B)], "0,2,Ben,finished,yes"),
        (TAGS + "concede=B Frame 2 1 7", [(2, Side.A)], "2,0,Ada,finished,yes"),
        ('[Rules "american"] [A "Ada"] 1', [(1, Side.B)], "0,1,,open-ended,yes"),
        ('[Rules "american"] [PlayAll "2"] concede=B Frame 2 concede=B', [(2, Side.B)], "1,1,,finished,yes"),
        ('[Rules "american"] [PlayAll "3"] concede=B Frame 2 1', [(2, Side.A)], "2,0,,unfinished,yes"),
        (
            '[Rules "american"] [A "Ada"] [PlayAll "2"] [Aggregate "yes"] concede=B Frame 2 1',
            [(2, Side.B)],
            "1,1,Ada,finished,yes",
        ),
    ],
)
def test_the_match_winner_follows_the_frames(report, data, sheet, winners, expected):
    store(data, sheet)
    for winner in winners:
        amend(data, 1, winners=(winner,))
    assert result(report()) == expected


def test_a_frame_that_is_played_out_after_its_amendment_stands_as_played(report, data):
    with closing(Table(data, "international", A="Ada", B="Ben", BestOf=3)) as table:
        table.play("RED BLACK").post(Amend, 1, Amendment(winners=((1, Side.B),)))
        assert result(report()) == "0,1,,unfinished,yes"
        table.play("MENU RED B")
    assert result(report()) == "1,0,,unfinished,yes"
    assert "Amended" not in match_page(report()).text


def test_a_name_that_the_players_change_after_its_amendment_stands(report, data):
    with closing(Table(data, "international", A="Ada", B="Ben")) as table:
        table.play("RED").post(Amend, 1, Amendment(players=((Player.A, "Cy"), (Player.B, "Di"))))
        table.post(Rename, ("Eve", "Di"))
    [row] = rows_of(report() / "matches.csv")
    assert (row["player_a"], row["player_b"]) == ("Eve", "Di")


def test_a_frame_that_was_undone_takes_its_amendment_with_it(report, data):
    store(data, TAGS + "concede=B Frame 2 1")
    amend(data, 1, winners=((2, Side.A),))
    undo(data)
    assert result(report()) == "1,0,,unfinished,yes"


@pytest.mark.parametrize(("side", "expected"), [(Side.A, "1,2"), (Side.B, "0,3")])
def test_a_frame_whose_end_is_lost_is_won_once(report, data, side, expected):
    garble(store(data, DECIDER.replace('BestOf "3"', 'BestOf "5"')), 4)
    amend(data, 1, winners=((1, side),))
    assert result(report()).startswith(expected)


def test_a_match_that_does_not_count_keeps_its_page_and_rows(report, data):
    report(DECIDER, SHEET)
    amend(data, 2, counts=False)
    folder = report()
    assert result(folder, 1) == "0,2,Ben,finished,no"
    assert len(rows_of(folder / "frames.csv")) == 5
    assert "the match does not count" in match_page(folder, 2).text
    rows = Page(folder / "index.html").rows
    assert rows[1].startswith("8 Ada")
    assert "Ben 2–1 1–0 1" in rows
    assert "Ada 2–1 1–0" in player_page(folder, "ben").rows
    amend(data, 2, counts=True)
    assert Page(report() / "index.html").rows[1].startswith("22 Ben")


def test_practice_alone_is_in_no_record(report):
    folder = report(SHEET.replace("Ben", "ADA"))
    assert result(folder) == "0,2,ADA,finished,no"
    assert [row[:7] for row in Page(folder / "index.html").rows] == ["Match S", "Match 1"]
    assert "One player is on both sides" in match_page(folder).text
    assert taps_from(folder / "index.html")


def test_each_game_has_its_own_high_breaks(report):
    american = '[Rules "american"] [A "Ada"] [B "Ben"] 1 7 1 - 1 2'
    page = Page(report(SHEET, american) / "index.html")
    assert [row.split()[:2] for row in page.rows[1:3]] == [["9", "Ada"], ["3", "Ben"]]
    assert page.text.index("High breaks American") < page.text.index("High breaks International")
    assert "Ben 2–0 1–0 American 3 International 22" in page.rows


def test_earlier_names_are_joined(report, data):
    folder = report(SHEET, SHEET.replace("Ada", "Ada Lee"), SHEET.replace("Ben", "Ada Lee"))
    assert len(list(folder.glob("players/*.html"))) == 3
    roster.save(data, [Member("Ada Lee", was=("ada",))])
    report()
    assert "Ada Lee 0–4 0–2 3" in Page(folder / "index.html").rows
    assert "Ben 0–4 0–2" in player_page(folder, "ada-lee").rows
    assert [(row["player_a"], row["counts"]) for row in rows_of(folder / "matches.csv")] == [
        *(("Ada", "yes"), ("Ada Lee", "yes"), ("Ada", "no"))
    ]
    assert "Does not count" in match_page(folder, 3).text
    assert len(list(folder.glob("players/*.html"))) == 2
    assert taps_from(folder / "index.html")


def test_rosters_that_disagree_lead_to_one_name():
    lee, smith = Member("Ada Lee", was=("Ada",)), Member("Ada Smith", was=("Ada Lee",))
    assert Aliases([smith], [lee]).current("ADA") == Aliases([lee], [smith]).current("Ada") == "Ada Smith"
    back = Aliases([lee], [smith], [Member("Ada", was=("Ada Smith",))])
    assert {back.current(name) for name in ("Ada", "Ada Lee", "Ada Smith")} == {"Ada"}


def test_amendments_survive_a_download_and_a_restore(report, data, tmp_path):
    store(data, DECIDER)
    amend(data, 1, players=((Player.B, "Di"),), winners=((2, Side.A),), counts=False)
    folder = report()
    restore(folder, tmp_path / "new card")
    again, _ = download(tmp_path / "new card", tmp_path / "new stick")
    assert result(again) == "2,1,Ada,finished,no"
    # A restore closes each match with one more line in its journal.
    differing = {name for name, content in contents(again).items() if content != contents(folder)[name]}
    assert differing <= {"matches/000001-000250/000001.journal"}

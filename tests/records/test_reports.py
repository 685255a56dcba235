import re
from datetime import timedelta
from pathlib import Path

import pytest

from scoreboard.journal.store import MatchStore
from scoreboard.records import front_page, paths, tables
from scoreboard.snooker import read_sheet
from tests.records.matches import EVENING, SHEET, TAGS, contents, garble, rows_of, store, undo
from tests.records.pages import Page, match_page, taps_from


def test_a_match_page_has_every_visit(report):
    page = match_page(report(SHEET))
    assert page.rows[1:3] == ["Frame 1 1 42 1 / 22 2 / 0 6 min", "Frame 2 3 8 3 / 8 0 / 0 2 min"]
    assert page.rows[4:11] == [
        "Ada No pot 0–0",
        "Ben 1 7 1 5 1 1 6 22 0–22",
        "Ada Foul and a miss, 4 away Miss: part ball was on Ben had the balls replaced 0–26",
        "Ada 1 Foul, 7 away, cue ball in hand 1 1–33",
        "Ben Free ball Played on 1 free ball potted 7 1 9 1–42",
        "Ada Conceded by Ada 1–42",
        "Player Visit in frame 2 Break Score",
    ]
    assert "14 Mar 2026, 19:30" in page.text


def test_the_chart_ends_at_the_score(report):
    html = next(report(SHEET).rglob("000001.html")).read_text(encoding="utf-8")
    top, a, b = re.search(r'viewBox="0 0 \d+ (\d+)".*?(\d+)H\d+"/>.*?(\d+)H\d+"/>', html).groups()
    assert (int(top) - int(a), int(top) - int(b)) == (1, 42)


@pytest.mark.parametrize(
    ("sheet", "row"),
    [
        ('[Rules "american"] F lift 1', "Player B Played on Blocker lifted Red potted, no score 0–7"),
        (TAGS + "1 P5 7 rerack", "Ada 1 Penalty against the opponent, 5 7 Re-rack 8 0–0"),
        (
            TAGS + "set(A=0,B=13,reds=0,colours=67) 6 7 first=B 7",
            "Ada Board corrected: Ben ’s score from 0 to 13; "
            "reds from 15 to 0; colours left: pink and black 6 7 Level: the black is re-spotted 13 13–13",
        ),
        (
            TAGS + "M4 replace M4 replace warn M4",
            "Ada Foul and a miss, 4 away Miss: part ball was on Frame forfeited 0–12",
        ),
    ],
)
def test_rarer_visits(report, sheet, row):
    assert row in match_page(report(sheet)).rows


def test_the_spreadsheets(report):
    folder = report(SHEET)
    assert (
        (folder / "matches.csv")
        .read_bytes()
        .endswith(b"\r\n1,2026-03-14 19:30,international,3,Ada,Ben,0,2,Ben,finished,3,22,440,yes,0,0,,,\r\n")
    )
    frames = rows_of(folder / "frames.csv")
    assert [(row["score_a"], row["score_b"], row["winner"]) for row in frames] == [
        ("1", "42", "Ben"),
        ("3", "8", "Ben"),
    ]
    strokes = [row for row in rows_of(folder / "strokes.csv") if row["frame"] == "1"]
    scored = sum(int(row["points" if row["side"] == "B" else "penalty"]) for row in strokes)
    assert (scored, strokes[-1]["score_b"]) == (42, "42")
    assert [row["verdict"] for row in strokes if row["event"] == "miss"] == ["Miss: part ball was on"]
    assert all(path.read_bytes().startswith(b"\xef\xbb\xbf") for path in folder.glob("*.csv"))


def test_a_frames_high_break_includes_the_black_that_levels_the_scores(report):
    folder = report(TAGS + "set(A=0,B=13,reds=0,colours=67) 6 7 first=B 7")
    assert [(row["high_break_a"], row["high_break_b"]) for row in rows_of(folder / "frames.csv")] == [
        ("13", "7")
    ]


def test_a_frame_keeps_the_boards_figures_when_lines_are_lost(report, tmp_path):
    garble(store(tmp_path / "data"), 9, 10, 11)
    assert match_page(report()).rows[1] == "Frame 1 1 42 1 / 22 2 / 0 6 min"


def test_the_manual_names_every_column():
    manual = (Path(__file__).parents[2] / "docs/records.md").read_text(encoding="utf-8")
    assert [name for name in " ".join(tables.COLUMNS.values()).split() if f"`{name}`" not in manual] == []


def test_records_are_for_named_players_and_an_abandoned_frame_is_nobodys(report):
    swapped = '[Rules "american"] [A "ben"] [B "Ada"] 1 concede=A Frame 2 - 1 7 1'
    folder = report(SHEET, swapped, '[Rules "american"] 1 7 1 7 1 7 1 7 concede=B')
    rows = Page(folder / "index.html").rows
    assert any(row.startswith("22 Ben") for row in rows)
    assert {
        "Ada 1–2 Ben 0–1",
        "Ben 2–1 1–0 American 9 International 22",
        "Ada 1–2 0–1 International 3",
    } <= set(rows)
    assert [row["winner"] for row in rows_of(folder / "frames.csv") if row["match"] == "2"] == ["Ada", ""]


def test_a_doubles_break_is_its_makers(report):
    folder = report('[Rules "american"] [A "Di"] [B "Ben"] [A2 "Ada"] [B2 "Cy"] - - 1 7 concede=B')
    rows = Page(folder / "index.html").rows
    assert rows[1].startswith("8 Ada")
    assert "Ada Di 1–0 Ben Cy 0–0" in rows


def test_void_empty_and_undone_play_is_in_no_report(report, tmp_path):
    report(SHEET, TAGS, TAGS + "1")
    undo(tmp_path / "data", 2)
    folder = report()
    assert [row["match"] for row in rows_of(folder / "matches.csv")] == ["1"]
    assert {row["match"] for row in rows_of(folder / "strokes.csv")} == {"1"}
    assert sorted(path.name for path in folder.glob("matches/*/*")) == [
        *("000001.html", "000001.journal", "000001.snk", "000002.journal", "000003.journal")
    ]


def test_an_unknown_date_is_unknown_until_a_later_entry_has_one(report, tmp_path):
    folder = report(TAGS + "1 7 1", date=None)
    assert rows_of(folder / "matches.csv")[0]["date"] == "unknown"
    assert "Date unknown" in match_page(folder).text
    matches = MatchStore(
        tmp_path / "data", read_sheet(TAGS).rules, lambda now: EVENING + timedelta(seconds=now), 0
    )
    matches.enter(matches.entry(matches.head.parent), [matches.head._replace(number=0)], 240)
    assert matches.sync()
    matches.close()
    assert rows_of(report() / "matches.csv")[0]["date"] == "2026-03-14 19:29"


def test_a_name_stays_text(report):
    names = ("<script>alert(1)</script>", '=SUM(1;2),"é"]')
    sheet = SHEET.replace("Ada", names[0]).replace("Ben", names[1].replace('"', '\\"'))
    folder = report(sheet)
    for page in map(Page, folder.rglob("*.html")):
        assert "script" not in page.tags
        assert all(name in page.text for name in names)
    assert rows_of(folder / "matches.csv")[0]["player_b"] == f"'{names[1]}"
    assert {row["player"] for row in rows_of(folder / "strokes.csv")} == {names[0], f"'{names[1]}"}
    assert read_sheet(next(folder.rglob("*.snk")).read_bytes()).rules.names == names


def test_a_long_history_keeps_the_index_short_and_every_page_in_reach(report, monkeypatch):
    monkeypatch.setattr(front_page, "LATEST", 2)
    monkeypatch.setattr(front_page, "MATCHES_IN_A_LIST", 2)
    monkeypatch.setattr(front_page, "SHORT_LIST", 2)
    monkeypatch.setattr(paths, "MATCHES_IN_A_GROUP", 3)
    folder = report(*(f'[Rules "american"] [A "Ada"] [B "P{number}"] -' for number in range(5)))
    assert sum(row.startswith("Match ") for row in Page(folder / "index.html").rows) == 1 + 2
    reached = taps_from(folder / "index.html")
    assert max(taps for path, taps in reached.items() if path.suffix == ".html") == 2
    assert set(reached) == {
        (folder / name).resolve() for name in contents(folder) if not name.endswith(".journal")
    }

"""The jobs that people bring to the pages."""

import re
from datetime import timedelta

import pytest

from scoreboard.journal.store import MatchStore
from scoreboard.model.storage import Entry
from scoreboard.records.dates import settle_date
from scoreboard.records.paths import player_page as path_of
from scoreboard.snooker import read_sheet
from tests.records.matches import EVENING, SHEET, TAGS, download, garble, query, rows_of, store
from tests.records.pages import Page, match_page, player_page, taps_from

DOUBLES = '[Rules "international"] [A "Ada"] [B "Ben"] [A2 "Al & Sons"] [B2 "Di"] '


def html_of(folder):
    return next(folder.rglob("000001.html")).read_text(encoding="utf-8")


def test_a_players_page_has_his_matches_by_opponent_and_his_breaks(report):
    folder = report(SHEET, SHEET.replace("Ada", "Cy"), DOUBLES + "- 1 7 concede=A", SHEET.replace("Ada", ""))
    page = player_page(folder, "ben")
    assert {"Ada 2–0 1–0", "Cy 2–0 1–0", "Ada Al & Sons 1–0 0–0", "No name 2–0 1–0"} <= set(page.rows)
    assert "Against Cy Match 2 14 Mar 2026 Won 2–0" in page.text
    assert "Match 3 14 Mar 2026 · with Di Open-ended 1–0" in page.rows
    assert [row.split()[0] for row in page.rows if re.match(r"\d+ ", row)] == ["22", "22", "22", "9", "9"]


def test_a_high_break_links_to_its_own_row(report):
    folder = report(SHEET)
    place = next(link for link in Page(folder / "index.html").links if "#break" in link).partition("#")[2]
    assert match_page(folder).rows_by_id[place] == "Ben 1 7 1 5 1 1 6 22 0–22"


def test_any_name_has_a_page_of_its_own(report):
    names = ["Zoë", "Zoe", "CON", "../..", "سلمى", "سعيد", "a%20b#c?", "ß" * 40]
    folder = report(*(SHEET.replace("Ada", name) for name in names))
    assert len({path_of(name).lower() for name in names}) == len(names)
    assert {(folder / path_of(name)).resolve() for name in names} <= set(taps_from(folder / "index.html"))


def test_a_file_in_the_place_of_the_players_folder_is_named(report, tmp_path):
    folder = report(SHEET)
    (folder / "players").rename(folder / "mine")
    (folder / "players").write_text("mine")
    assert "Rename the file called players" in download(tmp_path / "data", tmp_path / "stick")[1].problems[0]


def test_names_are_isolated_in_titles_and_partners_are_apart(report):
    html = html_of(report(DOUBLES.replace("Ada", "سلمى") + "concede=B"))
    assert "\u2068سلمى\u2069 and \u2068Al &amp; Sons\u2069 1–0 \u2068Ben\u2069" in html
    assert "<bdi>سلمى</bdi><bdi>Al &amp; Sons</bdi>" in html


@pytest.mark.parametrize(
    ("sheet", "words"),
    [
        (DOUBLES + "F again", "Ben asked Ada to play again"),
        (TAGS + "F -", "Ben Played on No pot"),
        (TAGS + "1 set(A=9,striker=B)", "Board corrected: Ada ’s score from 1 to 9; Ben to play"),
        (DOUBLES + "order(A2,B2,A,B) -", "Order of play: Al & Sons , Di , Ada , Ben"),
        (TAGS + "set(A=40,B=47,reds=0,colours=7) 7 first=B - stalemate", "Stalemate"),
        ('[Rules "six-red"] ' + "M4 replace " * 4 + "M4 hand", "Player B Took the cue ball in hand"),
        ('[Rules "shoot-out"] 1 - 1 time won=B', "Time Level: a tie-break decides"),
        ('[Rules "shoot-out"] 1 - 1 time won=B', "Tie-break won by Player B"),
        (
            '[Rules "american"] [Aggregate "yes"] set(reds=1) concede=B',
            "Conceded by Player B , with 35 on the table",
        ),
        ('[Rules "american"] [PlayAll "2"] concede=A Frame 2 concede=B', "American, 2 frames · 1 min Drawn"),
        (TAGS + '[StartA "-15"] 1 7', "Owes 15"),
        (TAGS + '[StartA "-15"] 1 7', "8 −7 to 0"),
    ],
)
def test_the_page_says_what_happened(report, sheet, words):
    assert words in match_page(report(sheet)).text


def test_the_newer_calls_have_their_events(report):
    folder = report(DOUBLES + "order(A2,B2,A,B)", '[Rules "shoot-out"] [B "Ben"] 1 - 1 time won=B')
    rows = [(row["event"], row["player"]) for row in rows_of(folder / "strokes.csv")]
    assert [rows[0], *rows[-2:]] == [("order", "Al & Sons"), ("time", "Ben"), ("won", "Ben")]


def test_a_chart_reaches_below_zero(report):
    html = html_of(report(TAGS + '[StartA "-15"] 1 7'))
    height, start = re.search(r'viewBox="0 0 \d+ (\d+)".*?d="M0 (\d+)', html).groups()
    assert (height, start, re.findall(r'dy="4">(.*?)<', html)) == ("30", "25", ["−20", "−10", "0", "10"])


def test_a_draw_is_finished_and_nobodys(report):
    folder = report('[Rules "american"] [A "Ada"] [B "Ben"] [PlayAll "2"] concede=A Frame 2 concede=B')
    assert [(row["winner"], row["status"]) for row in rows_of(folder / "matches.csv")] == [("", "finished")]
    assert "Ada 1–1 0–0 1 drawn 0" in Page(folder / "index.html").rows


def test_a_damaged_match_says_what_is_missing(report, tmp_path):
    garble(store(tmp_path / "data"), 5)
    assert re.search(r"board showed\. .*frame 1", match_page(report()).text, re.IGNORECASE)


def test_the_index_has_what_a_team_nights_card_needs(tmp_path):
    tags = '[Fixture "Week 3"] [TeamA "Lion"] [TeamB "Crown"] [Event "League"] [Venue "=Hall"] [StartB "7"]'
    store(tmp_path, DOUBLES + tags + '[RatingB2 "1600"] ' + "1 7 1 7 1 7 - " * 4 + "concede=A")
    [night] = query(tmp_path, "SELECT fixture, team_a, team_b, event, venue, points_a, points_b FROM match")
    assert night == ("Week 3", "Lion", "Crown", "League", "=Hall", 48, 55)
    assert query(tmp_path, "SELECT name, rating FROM seat WHERE seat = 3") == [("Di", 1600)]
    assert query(tmp_path, "SELECT seat, points FROM break") == [(seat, 24) for seat in range(4)]


def test_time_runs_from_the_first_stroke_and_stops_for_idle_spells(report, tmp_path):
    rules, steps = read_sheet(TAGS + "set(A=1) 1 7 - concede=A Frame 2 1 -")
    matches = MatchStore(tmp_path / "data", rules, lambda now: EVENING + timedelta(seconds=now), 0)
    matches.begin(rules, 0)
    for step, now in zip(steps, [10, 600, 630, 65_000, 65_040, 65_050, 65_350, 65_370], strict=True):
        matches.enter(matches.head, [Entry(*step, matches.head.position.striker)], now)
    assert matches.sync()
    matches.close()
    folder = report()
    assert [(row["date"], row["seconds"]) for row in rows_of(folder / "matches.csv")] == [
        ("2026-03-14 19:40", "90")
    ]
    assert [row["seconds"] for row in rows_of(folder / "frames.csv")] == ["70", "20"]
    assert [row["seconds"] for row in rows_of(folder / "strokes.csv")] == [
        "0",
        "0",
        "30",
        "30",
        "70",
        "380",
        "400",
    ]


@pytest.mark.parametrize(
    ("given", "in_csv", "on_page"),
    [
        ("2025-12-01", "2025-12-01", "1 Dec 2025 ·"),
        ("2025-12-01 20:15", "2025-12-01 20:15", "1 Dec 2025, 20:15"),
        ("14 March 2026", "2026-03-14 19:30", "14 Mar 2026, 19:30"),
        ("Boxing Day", "Boxing Day", "Boxing Day"),
        ("03/04/2026", "'03/04/2026", "03/04/2026"),
    ],
)
def test_a_date_tag_is_the_date_everywhere(report, given, in_csv, on_page):
    folder = report(f'[Date "{given}"]' + SHEET)
    assert {row["date"] for name in ("matches.csv", "frames.csv") for row in rows_of(folder / name)} == {
        in_csv
    }
    assert on_page in match_page(folder).text
    assert f'[Date "{given}"]' in next(folder.rglob("*.snk")).read_text()


@pytest.mark.parametrize(
    "given", ["2026.03.14", "2026/3/14", "14/03/2026", "3-14-2026", "Sat 14th Mar 2026", "March 14, 2026"]
)
def test_a_date_is_read_as_people_type_it(given):
    assert settle_date(given, None) == ("2026-03-14", "")

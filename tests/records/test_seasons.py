from datetime import datetime

import pytest

from scoreboard.club import house_file
from scoreboard.club.calendar import Calendar
from scoreboard.model.house import House, house_of
from scoreboard.records.live import LiveRecords
from scoreboard.snooker import UnreadableError
from tests.records.matches import download, store
from tests.records.pages import Page, player_page, taps_from
from tests.referee.test_league import more
from tests.table import tags


def play(data, date, points, a="Ada", b="Ben", **others):
    sheet = tags("international", A=a, B=b, BestOf=1, **others) + "1 7 " * (points // 8) + "concede=B"
    store(data, sheet, date and datetime.fromisoformat(date))


def best_break(path):
    return next(row for row in Page(path).rows if row[0].isdigit()).split()[0]


@pytest.fixture
def data(tmp_path):
    play(tmp_path / "data", None, 40)
    play(tmp_path / "data", "2024-07-31 20:00", 32, b="Cy")
    play(tmp_path / "data", "2025-07-31 20:00", 24)
    play(tmp_path / "data", "2025-08-01 20:00", 16, "Ben", "Ada")
    return tmp_path / "data"


def test_the_front_page_has_this_season_and_the_others_are_one_tap_away(data, tmp_path):
    folder, _ = download(data, tmp_path / "stick")
    pages = {
        "season-2025.html": "16",
        "season-2024.html": "24",
        "season-2023.html": "32",
        "records.html": "40",
    }
    assert {name: best_break(folder / name) for name in pages} == pages
    taps = taps_from(folder / "index.html")
    assert [taps[(folder / name).resolve()] for name in list(pages)[1:]] == [1, 1, 1]
    assert best_break(folder / "index.html") == "16"
    assert {"Ada 0–1 0–1 0", "Ada 0–1 Ben 0–1"} <= set(Page(folder / "index.html").rows)
    assert {"Ada 3–1 3–1 40", "Ada 2–1 Ben 2–1"} <= set(Page(folder / "records.html").rows)


def test_a_player_has_one_page_with_this_season_first(data, tmp_path):
    folder, _ = download(data, tmp_path / "stick")
    assert len(list(folder.glob("players/*"))) == 3
    page = player_page(folder, "ada")
    assert page.rows[1:5] == [
        "2025–26 0–1 0–1 0",
        "2024–25 1–0 1–0 24",
        "2023–24 1–0 1–0 32",
        "All time 3–1 3–1 40",
    ]
    assert page.rows.index("Ben 0–1 0–1") < page.rows.index("Ben 2–1 2–1")
    assert "2025–26 · No matches" in player_page(folder, "cy").text


def test_the_first_day_is_the_houses_in_all_tables_and_on_a_phone(data, tmp_path):
    house_file.save(data, House(season="1 January"))
    play(tmp_path / "other", "2025-01-01 20:00", 32, "Di", "Eve")
    download(tmp_path / "other", tmp_path / "stick", "Other")
    folder, _ = download(data, tmp_path / "stick")
    assert best_break(folder / "index.html") == "24"
    assert best_break(tmp_path / "stick/All tables/index.html") == "32"
    assert "Season 2025 " in Page(folder / "season-2025.html").text
    for name in ("index.html", "season-2024.html"):
        assert LiveRecords(data, tmp_path).draw(name, "Snooker", tmp_path / "live.html")
        assert Page(tmp_path / "live.html").rows == Page(folder / name).rows
    download(tmp_path / "other", tmp_path / "stick", "Other")
    assert best_break(tmp_path / "stick/All tables/index.html") == "32"


@pytest.mark.parametrize("today", [None, datetime(2025, 8, 2), datetime(2031, 1, 1)])
def test_this_season_is_the_latest_with_a_match(data, tmp_path, monkeypatch, today):
    monkeypatch.setattr(Calendar, "date", lambda calendar, now: today)
    assert "Players 2025–26" in Page(download(data, tmp_path / "stick")[0] / "index.html").text


def test_a_mistyped_year_does_not_take_over_the_front_page(data, tmp_path):
    play(data, "2025-09-01 20:00", 8, Date="2205-09-01")
    assert best_break(download(data, tmp_path / "stick")[0] / "index.html") == "16"


def test_a_board_that_never_knew_the_date_shows_all_time(tmp_path):
    play(tmp_path / "data", None, 40)
    folder, _ = download(tmp_path / "data", tmp_path / "stick")
    assert best_break(folder / "index.html") == "40"
    assert not list(folder.glob("season-*"))


@pytest.mark.parametrize("typed", ["15 September", "15th sept.", "Sep 15", " SEPTEMBER the 15th", "15-Sep"])
def test_the_first_day_is_read_as_people_type_it(typed):
    assert house_of({"season": typed}).season == "15 September"


@pytest.mark.parametrize("typed", ["1/8", "29 February", "31 June", "August", "0 May", "1000 May", "1 2"])
def test_a_first_day_that_is_unclear_or_not_in_every_year_is_refused(typed):
    with pytest.raises(UnreadableError, match="such as 1 August"):
        house_of({"season": typed})


def test_the_first_day_is_set_on_the_keys(open_table):
    table = more(open_table(), "House settings", "Season starts: 1 August", "September").type(15)
    assert house_file.load(table.data).season == "15 September"


def test_the_ladder_says_why_a_rating_moved_and_runs_on_across_seasons(tmp_path):
    play(tmp_path / "data", "2025-07-31 20:00", 8)
    play(tmp_path / "data", "2025-08-01 20:00", 8, "Ben", "Ada", StartA=20)
    play(tmp_path / "data", "2025-08-02 20:00", 8, "Cy", "")
    folder, _ = download(tmp_path / "data", tmp_path / "stick")
    [path] = folder.glob("ladder/ada-*")
    assert Page(path).rows[1:3] == [
        "Match 2 Frame 1 · 1 Aug 2025 Ben Rated 1484 Lost Gave 20 −13 to 1503",
        "Match 1 Frame 1 · 31 Jul 2025 Ben Rated 1500 Won No start +16 to 1516",
    ]
    assert "../matches/000001-000250/000002.html#frame-1" in Page(path).links
    assert Page(folder / "ladder.html").rows[1:] == ["1 Ada New 1503 +3 1–1", "2 Ben New 1497 −3 1–1"]
    assert f"../ladder/{path.name}" in player_page(folder, "ada").links
    assert "on the ladder" not in player_page(folder, "cy").text


def test_each_undated_table_has_its_share_of_the_latest_matches(tmp_path):
    for board, date, matches in (("One", None, 2), ("Two", None, 31), ("Three", "2025-08-01 20:00", 31)):
        for _ in range(matches):
            play(tmp_path / board, date, 8)
        download(tmp_path / board, tmp_path / "stick", board)
    rows = Page(tmp_path / "stick/All tables/index.html").rows
    latest = [row.split()[1:3] for row in rows if row.startswith("Match ") and row[6].isdigit()]
    assert len(latest) == 30
    assert all(newest in latest for newest in (["2", "One"], ["31", "Two"], ["31", "Three"]))

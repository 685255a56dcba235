"""Billiards and practice in the download."""

import re

import pytest

from scoreboard.records.ladder_store import read_ladder
from scoreboard.records.paths import player_page
from tests.records.matches import download, rows_of, store
from tests.table import tags

SNOOKER = tags("international", A="Ada", B="Ben", BestOf=1) + "1 7 1 4 concede=B"
BILLIARDS = tags("billiards", A="Ada", B="Ben", Target=100) + "3 2 +18 +96 F +40"


def words(path):
    page = re.sub(r"(?s)<style.*?</style>", "", path.read_text())
    return " ".join(re.sub("<[^>]*>", " ", page).split())


@pytest.fixture
def folder(tmp_path):
    data = tmp_path / "data"
    store(data, SNOOKER)
    store(data, BILLIARDS)
    store(data, tags("international", A="Ada", Practice="Line-up") + "+71 1 7 F -")
    store(data, tags("international", A="Ada", Practice="LINE-UP") + "+21")
    store(data, tags("international", A="Cy", Practice="<b>Long blues") + "5 5")
    folder, outcome = download(data, tmp_path / "stick")
    assert outcome.problems == []
    return folder


def test_billiards_has_its_own_high_breaks_and_results(folder, tmp_path):
    front = words(folder / "index.html")
    snooker, billiards = front.split("High breaks International")[1].split("High breaks Billiards")
    assert "96" not in snooker and "96 Ben" in billiards
    assert "Ada 1–0 1–0 International 13 Ben 0–1 0–1 0" in front
    assert "Billiards 2025–26 Player Matches Ben 1–0 Ada 0–1" in front
    assert "Ada 23–100 Ben" in front
    assert "Matches 1–0 · Frames 1–0 Billiards 0–1" in words(folder / player_page("Ada"))
    assert [(one.name, one.frames) for one in read_ladder(tmp_path / "data").players] == [
        ("Ada", 1),
        ("Ben", 1),
    ]


def test_practice_is_on_the_players_page_and_in_no_other_record(folder):
    ada = words(folder / player_page("Ada"))
    assert "Line-up Practice Personal best 71 · average 25.0 · 4 attempts in 2 sessions" in ada
    assert "&lt;b&gt;Long blues Practice Personal best 10" in words(folder / player_page("Cy"))
    front = words(folder / "index.html")
    assert "2 matches" in front and "71" not in front and "Find a player Ada Ben Cy" in front
    for table in ("matches", "frames", "strokes"):
        assert {row["match"] for row in rows_of(folder / f"{table}.csv")} == {"1", "2"}


def test_a_session_has_its_page_its_sheet_and_its_journal(folder):
    [page] = folder.glob("matches/*/000003.html")
    assert "3 attempts · Best 71" in words(page) and "2 1 7 Foul 8 3 No pot 0" in words(page)
    assert "A: +71\nA: 1 7 F\nA: -\n" in page.with_suffix(".snk").read_text()
    assert list(folder.rglob("000003.journal"))

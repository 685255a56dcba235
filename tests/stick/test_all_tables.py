import os
import random
import shutil
from collections import Counter
from contextlib import closing
from dataclasses import replace
from datetime import timedelta

import pytest

from scoreboard.cli import main
from scoreboard.club import roster
from scoreboard.model.member import Member
from scoreboard.snooker import INTERNATIONAL, Side, read_sheet
from scoreboard.stick import all_tables
from tests.records.matches import (
    EVENING,
    SHEET,
    TAGS,
    amend,
    club_steps,
    contents,
    download,
    garble,
    restore,
    rows_of,
    store,
    store_steps,
    undo,
)
from tests.records.pages import Page, player_page, taps_from
from tests.table import Table

NAMES = ("Ada", "Ben", "Cy", "Di", "Eve")
FIRST = "matches/000001-000250/000001.journal"


@pytest.fixture
def stick(tmp_path):
    return tmp_path / "stick"


@pytest.fixture
def two(tmp_path, stick):
    """Two boards' data folders. The first has been downloaded."""
    store(tmp_path / "one")
    store(tmp_path / "one")
    store(tmp_path / "two", SHEET.replace("Ada", "Cy"))
    download(tmp_path / "one", stick, "One")
    return tmp_path / "one", tmp_path / "two"


def listed(stick, folder="All tables"):
    return [(row["board"], row["match"]) for row in rows_of(stick / folder / "matches.csv")]


def sums_from_sheets(stick):
    """By replaying the sheets, of which two with the same text are one match."""
    sums, best = Counter(), Counter()
    for text in {path.read_text() for path in stick.rglob("*.snk")}:
        sheet = read_sheet(text)
        end = sheet.position
        for side, name in zip(Side, sheet.rules.names, strict=True):
            sums[name, "frames won"] += end.frames[side]
            sums[name, "frames lost"] += end.frames[side.other]
            sums[name, "won"] += end.match_winner is side
            sums[name, "lost"] += end.match_winner is side.other
            sums[name, "points"] += sum(one.scores[side] for _, one in sheet.steps if one.winner is not None)
            best[name] = max(best[name], end.high_breaks[side])
    return sums, best


def test_one_stick_goes_round_three_boards(tmp_path, stick):
    chance = random.Random(1)
    boards = {"left": "Snooker", "right": "Snooker", "back": "Back room"}

    def play_a_week(week):
        for card, name in boards.items():
            for _ in range(2):
                rules = replace(INTERNATIONAL, reds=2, best_of=3, names=tuple(chance.sample(NAMES, 2)))
                date = EVENING + timedelta(weeks=week, minutes=chance.randrange(9000))
                store_steps(tmp_path / card, rules, club_steps(rules, 3, chance), date)
            download(tmp_path / card, stick, name)

    play_a_week(0)
    old_stick = shutil.copytree(stick, tmp_path / "old stick")
    play_a_week(1)
    # The new card is restored from a stick that is a week old, so two folders hold its first matches.
    shutil.rmtree(tmp_path / "back")
    restore(old_stick / "Back room", tmp_path / "back")
    play_a_week(2)

    assert sorted(os.listdir(stick)) == ["All tables", "Back room", "Back room (2)", "Snooker", "Snooker (2)"]
    assert len(list(stick.rglob("*.snk"))) == 20
    matches, frames = (rows_of(stick / "All tables" / name) for name in ("matches.csv", "frames.csv"))
    assert len(matches) == 18
    assert [row["date"] for row in matches] == sorted(row["date"] for row in matches)
    sums, best = sums_from_sheets(stick)
    front = Page(stick / "All tables/index.html")
    for name in NAMES:
        record = "{}–{} {}–{}".format(
            *(sums[name, what] for what in ("frames won", "frames lost", "won", "lost"))
        )
        assert f"{name} {record} {best[name]}" in front.rows
        assert sum(row["winner"] == name for row in matches) == sums[name, "won"]
        points = [
            int(row[f"score_{side}"]) for row in frames for side in "ab" if row[f"player_{side}"] == name
        ]
        assert sum(points) == sums[name, "points"]
        page = player_page(stick / "All tables", name.lower())
        assert f"Matches {sums[name, 'won']}–{sums[name, 'lost']}" in page.text
    taps = taps_from(stick / "All tables/index.html")
    for row in matches:
        assert taps[stick / row["board"] / f"matches/000001-000250/{row['match']:0>6}.html"] <= 3

    # Whichever board comes last, the club's records are the same.
    club = contents(stick / "All tables")
    assert download(tmp_path / "left", stick)[1].changed == 0
    assert contents(stick / "All tables") == club


def test_one_board_has_no_such_folder(two, stick):
    (stick / "Photos/matches").mkdir(parents=True)
    download(two[0], stick, "One")
    assert sorted(os.listdir(stick)) == ["One", "Photos"]


def test_the_command_names_the_clubs_page(two, stick, capsys):
    assert main(["export", "--data", str(two[1]), "--to", str(stick)]) == 0
    assert f"{stick}/All tables/index.html" in capsys.readouterr().out


def test_a_match_with_no_date_follows_the_one_before_it(tmp_path, stick):
    for card, days in {"A": [None, 3, None, 5], "B": [1, None, 4]}.items():
        for day in days:
            store(tmp_path / card, date=day and EVENING + timedelta(days=day))
        download(tmp_path / card, stick, card)
    assert ["".join(pair) for pair in listed(stick)] == ["A1", "B1", "B2", "A2", "A3", "B3", "A4"]


def test_the_later_copy_of_a_match_stands(two, stick):
    store(two[0], TAGS + "1")
    download(two[0], stick, "One")
    shutil.copytree(stick / "One", stick / "Backup")
    undo(two[0], 2)
    amend(two[0], 1, counts=False)
    download(two[0], stick, "One")
    assert [
        (row["match"], row["counts"])
        for row in rows_of(stick / "All tables/matches.csv")
        if row["match"] == "1"
    ] == [("1", "no")]
    assert sorted(number for _, number in listed(stick)) == ["1", "2"]


def test_a_copy_with_more_play_stands_and_an_amendment_that_it_lacks_is_named(tmp_path, stick):
    with closing(Table(tmp_path / "old", "international", A="Ada", B="Ben")) as table:
        table.play("RED BLACK")
    shutil.copytree(tmp_path / "old", tmp_path / "new")
    amend(tmp_path / "old", 1, counts=False)
    download(tmp_path / "old", stick, "Old")
    with closing(Table(tmp_path / "new")) as table:
        table.play("RED BLACK")
    _, outcome = download(tmp_path / "new", stick, "New")
    assert listed(stick) == [("New", "1")]
    assert outcome.warning == "Old: Match 1 is amended, but New has more of its play, and that copy stands"


def test_the_pages_of_two_tables_with_one_name_can_be_told_apart(two, stick):
    folder, _ = download(two[1], stick, "One")
    for page in ("index.html", "matches/000001-000250/000001.html"):
        assert "One (2)" in Page(folder / page).text


def test_two_matches_that_share_an_id_are_two(tmp_path, stick, monkeypatch):
    monkeypatch.setattr(os, "urandom", bytes)
    for card in ("Cy", "Di"):
        store(tmp_path / card, SHEET.replace("Ada", card))
        download(tmp_path / card, stick, card)
    assert listed(stick) == [("Cy", "1"), ("Di", "1")]


def test_an_earlier_name_on_one_boards_roster_joins_them_all(two, stick):
    roster.save(two[0], [Member("Ada", was=("Cy",))])
    download(two[0], stick, "One")
    download(two[1], stick, "Two")
    assert "Ada 0–6 0–3 3" in Page(stick / "All tables/index.html").rows


def test_another_boards_journals_are_read_once_and_never_written(two, stick, journals_read):
    before = {path: path.stat().st_mtime_ns for path in (stick / "One").rglob("*")}
    download(two[1], stick, "Two")
    assert {path: path.stat().st_mtime_ns for path in (stick / "One").rglob("*")} == before
    store(two[0])
    download(two[0], stick, "One")
    journals_read.clear()
    download(two[1], stick, "Two")
    assert (len(journals_read), len(listed(stick))) == (1, 4)


def cut_at_a_line(path):
    path.write_bytes(b"".join(path.read_bytes().splitlines(keepends=True)[:-3]))


def replace_with(make):
    def spoil(path):
        path.rename(path.parents[4] / "elsewhere")
        make(path)

    return spoil


@pytest.mark.parametrize(
    ("spoil", "problem", "matches"),
    [
        (lambda path: garble(path, 5), "One: Match 1: log damaged", 3),
        (lambda path: path.write_bytes(b"\0" * 999), "One: Match 1 cannot be read", 2),
        (lambda path: path.unlink(), "One: Match 1 is missing", 2),
        (cut_at_a_line, "One: Match 1 is cut short", 3),
        (lambda path: os.truncate(path, 10**9), "One: Match 1 is over 8 MB", 2),
        (replace_with(os.mkfifo), "One: Match 1 cannot be read", 2),
        (
            replace_with(lambda path: path.symlink_to(path.parents[4] / "elsewhere")),
            "One: Match 1 cannot be read",
            2,
        ),
        (
            lambda path: (path.parents[2] / "roster.json").write_text("["),
            "One: roster.json cannot be read",
            3,
        ),
    ],
)
def test_damage_in_another_boards_folder_is_reported_and_stops_nothing(two, stick, spoil, problem, matches):
    spoil(stick / "One" / FIRST)
    for _ in range(2):
        _, outcome = download(two[1], stick, "Two")
        assert (outcome.matches, outcome.problems, outcome.warning) == (1, [problem], problem)
    assert len(listed(stick)) == matches
    assert problem in Page(stick / "All tables/index.html").text


@pytest.mark.parametrize(("limit", "value"), [("MOST_MATCHES", 2), ("MOST_BOARDS", 1)])
def test_a_folder_past_a_limit_is_left_out_and_named(two, stick, monkeypatch, limit, value):
    monkeypatch.setattr(all_tables, limit, value)
    [problem] = download(two[1], stick, "Two")[1].problems
    assert ("One" in problem, "left out" in problem, listed(stick)) == (True, True, [("Two", "1")])


def test_a_folder_of_that_name_that_is_not_ours_is_left(two, stick):
    (stick / "All tables").mkdir()
    (stick / "All tables/index.html").write_text("mine")
    for _ in range(2):
        download(two[1], stick, "Two")
    assert contents(stick / "All tables") == {"index.html": b"mine"}
    assert len(listed(stick, "All tables (2)")) == 3

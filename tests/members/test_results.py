"""Amendments mean the same everywhere, and restores and downloads say what they did."""

import errno
import shutil

import pytest

from scoreboard.club import house_file, roster
from scoreboard.files import disk
from scoreboard.journal.check import check
from scoreboard.journal.reader import journal_numbers
from scoreboard.model.house import House
from scoreboard.model.inputs import Amend, Amendment
from scoreboard.model.member import Member
from scoreboard.model.storage import AmendmentError
from scoreboard.records.ladder_store import read_ladder
from scoreboard.snooker import Player, Side, read_sheet
from scoreboard.system.stick import unprivileged
from tests.members.club import holding, play, run, running
from tests.records.matches import TAGS, amend, download, restore, rows_of, store

WIN = "RED BLACK MENU RED B"


def test_the_screen_follows_an_amendment_to_its_match(open_table, stick):
    table = open_table(A="Ada", B="Ben", BestOf=1).play(WIN)
    table.post(Amend, 1, Amendment(((Player.B, "Cy"),), ((1, Side.B),)))
    [row] = rows_of(download(table.data, stick)[0] / "matches.csv")
    assert (row["frames_a"], row["frames_b"], row["winner"]) == ("0", "1", "Cy")
    for _ in range(2):
        view = table.has(frames=[0, 1], winner="B", match_winner="B").view
        assert (view.names, view.frames, view.results[0].winner) == ((("Ada",), ("Cy",)), (0, 1), Side.B)
        assert "Ada" not in view.prompt and "conceded" not in view.prompt
        table.restart()


@pytest.mark.parametrize(
    "keys", ["RED", "RED FOUL NEXT", "RED FOUL wait:30 AGAIN", "RED NEXT", "BREAK,BLACK,NEXT"]
)
def test_an_unfinished_frame_that_is_given_away_is_over_until_play_goes_on(open_table, keys):
    table = open_table(A="Ada", B="Ben", BestOf=3).play(f"{keys} wait:30")
    visits = table.view.visits
    table.post(Amend, 1, Amendment(winners=((1, Side.B),))).has(frames=[0, 1], winner="B")
    assert "Frame to Ben" in table.view.prompt and table.view.visits == visits
    table.play("FOUL wait:30").has(frames=[0, 1], winner=None)


def test_play_goes_on_from_the_amended_frames(open_table):
    table = open_table(A="Ada", B="Ben", BestOf=5).play(f"{WIN} NEXT RED")
    table.post(Amend, 1, Amendment(winners=((1, Side.B),))).has(frames=[0, 1], frame=2)
    table.play("BLACK").has(frames=[0, 1], winner=None)


@pytest.mark.parametrize("go_on", ["NEXT", "A"])
def test_a_best_of_goes_on_until_the_amended_frames_decide_it(open_table, stick, go_on):
    table = open_table(A="Ada", B="Ben", BestOf=3).play(WIN)
    table.post(Amend, 1, Amendment(winners=((1, Side.B),)), "key")
    table.play(f"NEXT {WIN.replace('RED BLACK', 'RED')}").has(frames=[1, 1], match_winner=None)
    table.restart().play(go_on, gap=30).has(frame=3, frames=[1, 1])
    assert read_sheet(next(download(table.data, stick)[0].rglob("*.snk")).read_text()).steps
    table.play("RED MENU RED A", gap=30).has(frames=[1, 2], match_winner="B")
    folder, _ = download(table.data, stick)
    assert rows_of(folder / "matches.csv")[0]["winner"] == "Ben" and not list(check(table.data))
    sheet = next(folder.rglob("*.snk")).read_text()
    assert read_sheet(sheet)[1][-1].position.frame == 3 and "(at the board)" in sheet
    table.play("NEXT", gap=30).has(frame=1, frames=[0, 0])


@pytest.mark.parametrize("since", ["", "NEXT", "NEXT RED"])
def test_a_best_of_is_over_once_the_amended_frames_decide_it(open_table, since):
    table = open_table(A="Ada", B="Ben", BestOf=3).play(f"{WIN} NEXT RED MENU RED A {since}")
    table.post(Amend, 1, Amendment(winners=((2, Side.A),)))
    assert table.view.visits == open_table(BestOf=3).play(f"{WIN} NEXT RED MENU RED A").view.visits
    table.play("RED", gap=30).has(frame=2, frames=[2, 0], match_winner="A")
    table.play("NEXT", gap=30).has(frame=1, frames=[0, 0])
    assert not list(check(table.data))


@pytest.mark.parametrize("go_on", ["NEXT", "A"])
def test_the_next_frame_follows_one_that_was_given_away(open_table, go_on):
    table = open_table(A="Ada", B="Ben", BestOf=3).play("RED BLACK")
    table.post(Amend, 1, Amendment(winners=((1, Side.B),)))
    table.play(go_on, gap=30).has(frame=2, frames=[0, 1], scores=[0, 0])


def test_an_amended_player_has_his_own_rating(data):
    roster.save(data, [Member("Ada", 2200), Member("Cy", 1200)])
    play(data, "Ada", "Ben", '[RatingA "2200"]')
    play(data, "Ada", "Ed", '[RatingA "2200"]')
    amend(data, 1, players=((Player.A, "Cy"),))
    amend(data, 2, players=((Player.A, "Guest"),))
    rated = {one.name: one.rating for one in read_ladder(data).players}
    assert (rated["Cy"], rated["Guest"]) == (1227, 1516)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"winners": ((2, Side.B),)}, "A best of 3 cannot end 0-3"),
        ({"players": ((Player.B, "ADA"),)}, "Nobody can play himself"),
        ({"players": ((Player.B, "Addie"),)}, "Nobody can play himself"),
    ],
)
def test_an_impossible_amendment_is_refused(data, change, reason):
    roster.save(data, [Member("Ada", was=("Addie",))])
    before = store(data, TAGS + "1 concede=A Frame 2 1 concede=B Frame 3 1 concede=A").read_bytes()
    with running(data) as board:
        assert reason in board.submit(Amend, 1, Amendment(**change)).refusal
    with pytest.raises(AmendmentError, match=reason):
        amend(data, 1, **change)
    assert (data / "matches/000001.journal").read_bytes().startswith(before)
    assert not holding(data / "matches", " amend ")


def test_the_menu_swaps_the_names_in_one_step(open_table):
    table = open_table(A="Ada", B="Ben", BestOf=1).play(WIN)
    table.play("MENU").pick("Put a result", "1:", "Swap", "Ben")
    assert table.view.names == (("Ben",), ("Ada",))


def test_cards_and_lists_mark_an_amended_result(data, stick):
    play(data, "Ada", "Ben", '[Fixture "Week 1"]')
    assert holding(download(data, stick)[0], "amended") == []
    amend(data, 1, winners=((1, Side.B),))
    marked = {path.split("/")[0] for path in holding(download(data, stick)[0], "amended")}
    assert marked >= {"cards", "index.html", "players", "matches"}


def test_another_tables_matches_stay_that_tables(data, stick, tmp_path):
    play(tmp_path / "other", "Cyrus", "Dee")
    folder, _ = download(tmp_path / "other", tmp_path / "their stick", "Table 2")
    play(data, "Ada", "Ben")
    for added in (1, 0):
        assert restore(folder, data, "Table 1").added == added
    assert len(rows_of(download(data, stick, "Table 1")[0] / "matches.csv")) == 1
    rows = rows_of(stick / "All tables/matches.csv")
    assert [(row["board"], row["winner"]) for row in rows] == [("Table 1", "Ada"), ("Table 2", "Cyrus")]
    assert run(data, "forget", "Cyrus", "--yes") == 0 and holding(data, "Cyrus") == []
    assert restore(folder, tmp_path / "new card", "Table 1").added == 1
    assert journal_numbers(tmp_path / "new card") == [1]


def test_the_owners_zip_restores(data, stick, tmp_path, capsys):
    journal = play(data, "Ada", "Ben").read_bytes()
    download(data, stick)
    archive = shutil.make_archive(tmp_path / "Snooker", "zip", stick)
    assert run(tmp_path / "card", "restore", archive) == 0
    assert (tmp_path / "card/matches/000001.journal").read_bytes().startswith(journal)
    assert run(tmp_path / "card", "restore", stick / "Snooker/matches.csv") == 1
    assert "is not a zip" in capsys.readouterr().err


def test_a_download_while_not_saving_says_so(data, stick, monkeypatch, capsys):
    def fail(*_, **__):
        raise OSError(errno.EIO, "Input/output error")

    with running(data) as board:
        board.press("RED")
        monkeypatch.setattr(disk, "write_at", fail)
        board.press("BLACK")
        assert "NOT SAVING" in unprivileged.download(stick, data, "Snooker").warning
        assert run(data, "export", "--to", stick) == 0
    assert (
        "NOT SAVING" in capsys.readouterr().err and "NOT SAVING" in (stick / "Snooker/damage.txt").read_text()
    )


def test_replaced_settings_are_out_of_the_way(data, stick):
    play(data, "Ada", "Ben")
    for cap in range(1, 13):
        house_file.save(data, House(handicap_cap=cap))
        folder, _ = download(data, stick)
    assert (len(list(folder.glob("*-earlier-*"))), len(list(folder.glob("earlier/house-*")))) == (0, 11)

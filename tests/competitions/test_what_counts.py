"""A stranger's stick, last year's name, a night that is given twice, and a lost index."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import date

from scoreboard.app.owner_pin import set_owner_pin
from scoreboard.cli import main
from scoreboard.records.ladder_store import read_ladder
from scoreboard.snooker import Side
from scoreboard.stick.competitions import has_news
from scoreboard.stick.folder import Folder
from scoreboard.system.stick import unprivileged
from tests.competitions.club import Board, go_round, rows
from tests.members.club import holding, running
from tests.records.matches import amend, contents, download
from tests.web.rig import PIN, wait_for

HEADER = "home,away,home_frames,away_frames\n"
PAIR = ["Ada Lee", "Ben"]


def two_tables(tmp_path):
    """Returns two boards that know the Cup. Only the second has played its final."""
    boards = one, two = Board(tmp_path, "One"), Board(tmp_path, "Two")
    one.make("Cup", "knockout", PAIR)
    one.play("", *PAIR)
    go_round(boards)
    two.play("Cup", *PAIR)
    two.download()
    return boards


def test_a_stick_changes_competitions_only_once_the_owner_has_accepted_it(tmp_path, monkeypatch):
    monkeypatch.setattr(unprivileged, "OWNER_SECONDS", 20)
    one, two = two_tables(tmp_path)
    two.make("Plate", "knockout", PAIR)
    two.download()
    before, stick = one.stored(), tmp_path / "stick"
    set_owner_pin(one.data, PIN)
    with running(one.data) as board, ThreadPoolExecutor() as jobs:
        job = jobs.submit(unprivileged.download, stick, one.data, "One")
        wait_for(lambda: board.view.question)
        board.press("RED")
        board.key_pin("1")
        board.press("UNDO", "UNDO")
        assert not job.result(30).failure
        assert one.stored() == before and one.json("Cup")["champion"] is None
        job = jobs.submit(unprivileged.download, stick, one.data, "One")
        wait_for(lambda: board.view.question)
        board.press("RED")
        board.key_pin(PIN)
        assert not job.result(30).failure
    assert one.json("Plate") and one.json("Cup")["champion"] == "Ada Lee"

    two.run("Cup", "--delete")
    two.download()
    shutil.copytree(stick, tmp_path / "copy", ignore=shutil.ignore_patterns(".scoreboard-pass-*"))
    unprivileged.download(tmp_path / "copy", one.data, "One")
    assert one.json("Cup")
    unprivileged.download(stick, one.data, "One")
    assert "no competition" in one.refusal("Cup")


def test_only_the_club_s_stick_changes_the_ladder(tmp_path):
    one, two = Board(tmp_path, "One"), Board(tmp_path, "Two")
    two.play("", *PAIR)
    two.download()
    shutil.copytree(tmp_path / "stick", tmp_path / "stranger")
    two.play("", *PAIR)
    go_round([two, one])
    club = read_ladder(one.data)
    assert [player.frames for player in club.players] == [2, 2]

    assert not unprivileged.download(tmp_path / "stranger", one.data, "One").failure
    assert (tmp_path / "stranger/All tables/ladder.html").exists()
    assert read_ladder(one.data) == club
    with Folder.at(tmp_path / "stick") as stick:
        assert has_news(two.data, stick, "Two") and not has_news(tmp_path / "blank card", stick, "Two (2)")


def test_other_tables_results_outlast_the_index_and_an_old_stick(tmp_path):
    one, two = two_tables(tmp_path)
    shutil.copytree(tmp_path / "stick", tmp_path / "old")
    amend(two.data, 1, winners=((1, Side.B),))
    go_round([two, one])
    before = contents(download(one.data, tmp_path / "before", "One")[0])
    shutil.rmtree(one.data / "cache")
    assert contents(download(one.data, tmp_path / "after", "One")[0]) == before
    download(one.data, tmp_path / "old", "One")
    assert one.json("Cup")["champion"] == "Ben"
    amend(two.data, 1, counts=False)
    go_round([two, one])
    assert one.json("Cup")["champion"] is None


def test_a_member_is_forgotten_in_the_other_tables_results(tmp_path):
    one, two = two_tables(tmp_path)
    one.download()
    for board in (one, two):
        assert main(["forget", "Ada Lee", "--yes", "--data", str(board.data)]) == 0
        assert holding(board.data, "Ada Lee") == []
    for board in (one, two, one):
        board.download()
    assert (one.json("Cup")["champion"], one.said) == ("Former member 1", "")


def test_a_name_that_is_used_again_starts_empty(board):
    board.play("Cup", *PAIR, Date="2020-03-01")
    assert board.make("Cup", "knockout", PAIR)["champion"] is None
    assert "1 earlier match" in board.said
    board.play("Cup", *PAIR, "B", Date=str(date.today()))
    assert board.json("Cup")["champion"] == "Ben"
    board.run("Cup", "--delete")
    assert board.make("Cup", "knockout", PAIR)["champion"] is None
    assert board.json("Cup", "--count-earlier")["champion"] == "Ada Lee"


def test_a_tie_may_be_played_before_its_competition_is_made(board):
    board.play("Cup", *PAIR, Date=str(date.today()))
    assert board.make("Cup", "knockout", PAIR)["champion"] == "Ada Lee"


def test_last_season_s_command_does_not_add_to_last_season_s_league(board):
    board.make("League", "league", ["Crown", "Ivy"])
    board.play("League", *PAIR, TeamA="Crown", TeamB="Ivy", Date="2020-03-01")
    assert "earlier season" in board.refusal("League", "--league", board.file("Crown\nIvy\nRose"))


def test_a_night_that_is_scored_and_imported_counts_once(board):
    board.make("League", "league", ["Crown", "Ivy"])
    board.play("League", *PAIR, "AAB", TeamA="Crown", TeamB="Ivy", Fixture="Week 1")

    def played(results, *words):
        return rows(board.json("League", "--results", board.file(HEADER + results), *words))[0][1]

    assert played("crown,Ivy,2,1") == 1 and "given twice" in board.said
    assert played("Crown,Ivy,2,1\nCrown,Ivy,2,1") == 2
    assert played("Ivy,Crown,1,2") == played("Crown,Ivy,3,0") == 2
    assert played("Crown,Ivy,3,0", "--meetings", 1) == 1 and "already met" in board.said


def test_a_league_s_match_may_name_its_teams_as_the_players(board):
    board.make("League", "league", ["Crown", "Ivy"])
    board.play("League", "ivy", "CROWN")
    board.play("League", *PAIR)
    assert rows(board.json("League"))[0] == ("Ivy", 1, 1, 0, 0, 1)
    assert "Home 1-0 Away. They are not both entered" in board.said

"""Juniors: initials on the download's pages, and the PIN for a new stick."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from scoreboard.app.owner_pin import set_owner_pin
from scoreboard.club import roster
from scoreboard.club.roster_csv import write_roster
from scoreboard.snooker import Player
from scoreboard.system.stick import unprivileged
from tests.club.rosters import read_roster
from tests.members.club import frames, holding, play, run, running, upload
from tests.records.matches import amend, download, restore
from tests.web.rig import PIN, wait_for

CLUB = "name,junior\nTilly Marsh,yes\nTom Moss,x\nBen,no\n"


@pytest.mark.parametrize("heading", ["junior", "Private", "Junior?", "Junior (Y/N)"])
def test_the_column_is_read_and_written(heading):
    members = read_roster(f"name,{heading}\nAda,Y\nBen,N\nCy,\nDi,TRUE\nEd,FALSE\nFay,U16\n".encode())
    assert [one.name for one in members if one.junior] == ["Ada", "Di", "Fay"]
    assert read_roster(write_roster(members)) == members


def test_the_pages_of_an_old_stick_come_to_show_initials(data, stick, tmp_path):
    play(data, "Tilly Marsh", "Ben", '[Fixture "Week 1"]')
    play(data, "Tom Moss", "Tilly Marsh")
    play(data, "Tom Moss", "Ben")
    amend(data, 3, players=((Player.A, "Cy"),))
    play(tmp_path / "other", "Dee", "Ben")
    download(tmp_path / "other", stick, "Table 2")
    download(data, stick)
    upload(data, CLUB)
    upload(data, "Tilly Marsh\nBen\n")
    folder, _ = download(data, stick)
    assert [path for path in holding(stick, "Tilly", "Marsh", "Moss") if path.endswith(".html")] == []
    assert all(f">{name}<" in (folder / "ladder.html").read_text() for name in ("T. M.", "T. M. (2)"))
    assert "Snooker/roster.json" in holding(stick, "Tilly Marsh")
    assert frames(data) == {"Tilly Marsh": 2, "Tom Moss": 1, "Ben": 2, "Cy": 1}


def test_only_a_stick_that_is_new_to_the_board_needs_the_pin(data, stick):
    upload(data, CLUB)
    set_owner_pin(data, PIN)
    (stick / "Snooker/.scoreboard").mkdir(parents=True)
    with running(data) as board, ThreadPoolExecutor() as jobs:
        job = jobs.submit(unprivileged.download, stick, data, "Snooker")
        wait_for(lambda: board.view.question)
        board.press("RED")
        board.key_pin("1")
        board.press("UNDO", "UNDO")
        assert job.result(30).failure == unprivileged.NEEDS_PIN and holding(stick, "Tilly") == []
        job = jobs.submit(unprivileged.download, stick, data, "Snooker")
        wait_for(lambda: board.view.question)
        board.press("RED")
        board.key_pin(PIN)
        assert not job.result(30).failure and holding(stick, "Tilly")
    assert not unprivileged.download(stick, data, "Snooker").failure


def test_a_stick_from_before_the_roster_is_known_by_its_matches(data, stick):
    play(data, "Ada", "Ben")
    download(data, stick)
    roster.save(data, read_roster(CLUB.encode()))
    assert not unprivileged.download(stick, data, "Snooker").failure


def test_a_mark_on_one_table_reaches_the_others_and_goes_with_it(data, stick, tmp_path):
    other = tmp_path / "other"
    play(other, "tom moss", "Ben")
    play(other, "Tilly Marsh", "Ben")
    upload(data, CLUB)
    for card, board in ((data, "Table 1"), (other, "Table 2")):
        download(card, stick, board)
    assert [path for path in holding(stick, "Tilly", "Moss") if path.endswith(".html")] == []
    (new := tmp_path / "new stick").mkdir()
    assert unprivileged.download(new, other, "Table 2").failure == unprivileged.NEEDS_PIN
    assert run(other, "forget", "Tilly Marsh", "--yes") == 0
    upload(data, "name,junior\nTilly Marsh,yes\nTom Moss,no\n")
    for card, board in ((data, "Table 1"), (other, "Table 2")):
        download(card, stick, board)
    assert holding(other, "Tilly") == [] and "Table 2/index.html" in holding(stick, "Moss")


def test_a_junior_whom_another_table_forgets_stays_hidden_meanwhile(data, stick, tmp_path):
    other = tmp_path / "other"
    upload(other, "Tilly Marsh\nBen\n")
    play(other, "Tilly Marsh", "Ben")
    upload(data, CLUB)
    for forgotten in ("Tilly Marsh", "Tom Moss"):
        download(data, stick, "Table 1")
        download(other, stick, "Table 2")
        assert run(data, "forget", forgotten, "--yes") == 0
    download(data, stick, "Table 1")
    download(other, stick, "Table 2")
    assert [path for path in holding(stick, "Tilly") if path.endswith(".html")] == []
    assert holding(other, "Moss") == []


def test_the_juniors_of_a_table_that_was_restored_here_need_the_pin_too(data, stick, tmp_path):
    upload(tmp_path / "other", CLUB)
    play(tmp_path / "other", "Tom Moss", "Ben")
    play(data, "Ada", "Ben")
    restore(download(tmp_path / "other", tmp_path / "theirs", "Table 2")[0], data, "Table 1")
    assert unprivileged.download(stick, data, "Table 1").failure == unprivileged.NEEDS_PIN

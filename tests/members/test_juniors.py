"""Juniors: initials on the download's pages, and the PIN for a new stick."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from scoreboard.app.owner_pin import set_owner_pin
from scoreboard.club import roster
from scoreboard.club.roster_csv import write_roster
from scoreboard.snooker import Player
from scoreboard.system.stick import unprivileged
from tests.club.rosters import read_roster
from tests.members.club import frames, holding, play, running, upload
from tests.records.matches import amend, download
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

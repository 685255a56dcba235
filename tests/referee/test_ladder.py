"""The menu's action that copies the ladder into the roster."""

import json
import os
import time
from pathlib import Path

import pytest

from scoreboard.cli import main
from scoreboard.club import index_process, roster
from scoreboard.journal.reader import journal_path
from scoreboard.model.inputs import SetRoster
from scoreboard.model.member import Member
from tests.records.matches import download
from tests.records.test_ladder import play
from tests.referee.test_league import more, new_match
from tests.table import tags

WIN = "RED MENU RED B"


@pytest.fixture
def table(open_table):
    """Ada has won a frame. As in a script, the board's clock is ahead of the real one."""
    table = open_table()
    table.now += time.monotonic() + 1000
    return table.play(tags("international", A="Ada", B="Ben", PlayAll=1) + WIN)


def ratings(table):
    return {member.name: member.rating for member in roster.load(table.data)}


def test_it_shows_the_changes_and_copies_them_only_when_told_to(table):
    members = (Member("ADA", None, 7, "Crown"), Member("Ben", 1600), Member("Cy", 1234))
    roster.save(table.data, members)
    assert more(table, "Ladder").view.question.text == "Ben 1484 (-116)\nADA 1516 (+16)"
    assert roster.load(table.play("UNDO").data) == members
    table.pick("Ladder", "Copy to")
    assert roster.load(table.data) == (Member("ADA", 1516, 7, "Crown"), Member("Ben", 1484), members[2])
    assert table.board.matches.rules.ratings[:2] == (1500, 1500)
    assert "already" in more(table, "Ladder").view.prompt
    assert new_match(table, "Start").board.matches.rules.ratings[:2] == (1516, 1484)


@pytest.mark.parametrize(
    ("answer", "expected"), [("Copy to", {"Ada": 1516}), ("Copy, and add 1", {"Ada": 1516, "Ben": 1484})]
)
def test_players_who_are_not_on_the_roster_are_added_only_by_choice(table, answer, expected):
    roster.save(table.data, [Member("Ada")])
    assert ratings(more(table, "Ladder", answer)) == expected


def test_every_change_can_be_seen_and_a_rating_stays_in_range(table):
    table.play(tags("international", A="Cy", B="Di", RatingA=0, RatingB=0) + WIN)
    assert more(table, "Ladder").view.question.title == "New ratings 1/2"
    assert table.play("NEXT").view.question.text == "Di 0, not on roster"
    assert ratings(table.pick("Copy")) == {"Ada": 1516, "Ben": 1484, "Cy": 16, "Di": 0}


def test_with_several_tables_it_uses_the_last_sticks_ladder_and_says_so(table, tmp_path):
    play(tmp_path / "other", A="Ada", B="Cy")
    download(tmp_path / "other", tmp_path / "stick", "Other")
    download(table.data, tmp_path / "stick")
    roster.save(table.data, [Member("Ada Lee", was=("Ada",))])
    assert "2 tables as of the last stick" in more(table, "Ladder").view.question.text
    assert ratings(table.pick("Show", "Copy to")) == {"Ada Lee": 1531}
    assert ratings(more(table, "Ladder", "Use this table", "Copy to")) == {"Ada Lee": 1516}


def test_a_roster_that_is_damaged_full_or_newer_is_not_replaced(table, monkeypatch):
    (table.data / roster.FILE).write_text("{")
    assert "cannot be read" in more(table, "Ladder").board.referee.refusal
    roster.save(table.data, [Member("Ada")])
    table.pick("Ladder").post(SetRoster, (Member("Cy"),)).pick("Copy to")
    assert "just changed" in table.board.referee.refusal
    monkeypatch.setattr(roster, "MOST_PLAYERS", 2)
    assert "could not be saved" in table.pick("Ladder", "Copy").board.referee.refusal
    assert ratings(table) == {"Cy": None}


def test_a_failed_process_is_reported(table, monkeypatch, caplog):
    monkeypatch.setattr(index_process, "_work_out", os._exit)
    assert "could not be worked out" in more(table, "Ladder").board.referee.refusal
    assert "could not be worked out" in caplog.text


def test_on_a_real_clock_keys_are_answered_while_a_niced_process_works(table, monkeypatch):
    # The process cannot finish until this journal, which is a pipe, has been opened for writing.
    table.play(tags("international", A="Ada", B="Ben", PlayAll=1) + WIN)
    table.play(tags("international") + "RED")
    held = journal_path(table.data, 1).rename(table.data / "held")
    os.mkfifo(pipe := journal_path(table.data, 1))
    monkeypatch.setattr(index_process, "time", type("RealClock", (), {"monotonic": lambda: table.now + 1e6}))
    started = []
    set_priority = os.setpriority
    monkeypatch.setattr(os, "setpriority", lambda *how: (set_priority(*how), started.append(how[1])))
    try:
        assert "Working it out" in more(table, "Ladder").play("wait:30").view.question.text
        table.play("UNDO UNDO BLACK").has(scores=[8, 0])
        wait_for(lambda: started)
        assert os.getpriority(os.PRIO_PROCESS, started[0]) == 10
    finally:
        writer = os.open(pipe, os.O_RDWR)
        held.replace(pipe)
        os.close(writer)
    more(table, "Ladder")
    wait_for(lambda: len(started) == 2 and not any(Path(f"/proc/{one}").exists() for one in started))
    wait_for(lambda: table.play("wait:1", gap=0).view.question.title == "New ratings")


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_script_gets_its_answer_at_once(tmp_path, capsys):
    script, data = tmp_path / "script", str(tmp_path / "data")
    script.write_text(tags("international", A="Ada", B="Ben") + f"{WIN} MENU,pick(ladder-to-roster),YELLOW")
    assert main(["sim", "--script", str(script), "--data", data]) == 0
    assert "Ratings copied" in capsys.readouterr().out
    main(["players", "--data", data, "--json"])
    assert [one["rating"] for one in json.loads(capsys.readouterr().out)] == [1516, 1484]

import errno
import random
import shutil
from pathlib import Path

import pytest

from scoreboard.app.errors import CommandError
from scoreboard.config.settings import Limits, Settings
from scoreboard.files import checked_lines
from scoreboard.journal import lines as journal_format
from scoreboard.journal.check import check
from scoreboard.journal.reader import Journal, journal_path
from scoreboard.model.inputs import Drop, Report
from scoreboard.snooker import Ball, write_call
from tests.journal.card import Card
from tests.monkey import Monkey
from tests.table import Table, tags

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "journals-1"
NEVER_IDLE = Settings(limits=Limits(idle=1e12))
DATA = Path("/data")


def tokens(data, number=1):
    return " ".join(
        write_call(entry.call) for entry in Journal(journal_path(data, number)).load().played()[1:]
    )


@pytest.mark.parametrize("seed", range(3))
def test_an_entry_in_memory_is_the_entry_that_a_restart_will_read(open_table, seed):
    table = open_table(BestOf=99, Miss="rated")
    monkey = Monkey(table, random.Random(seed))
    for _ in range(150):
        monkey.act(restarts=False)
        matches = table.board.matches
        if matches.head.number:
            [journal] = (
                journal
                for path in table.data.rglob("*.journal")
                if (journal := Journal(path).load()).match_id == matches.match_id
            )
            assert journal.entry(matches.head.number) == matches.head


def edit(table, change):
    path = journal_path(table.data, 1)
    rows = path.read_bytes().splitlines(keepends=True)
    change(rows)
    path.write_bytes(b"".join(rows))
    return table.restart()


def test_format_1_opens_whole(tmp_path):
    data = shutil.copytree(FORMAT_1, tmp_path / "data")
    table = Table(data).has(match_winner="A", scores=[41, 15], high_breaks=[8, 2])
    assert table.board.matches.rules.names == ("Zoë", "Ben")
    assert table.board.matches.marks == {2: (7, 1)}
    assert tokens(data) == "1 7 M4r replace M4 replace warn F5 free *+1 set(A=34,reds=0,colours=7) F7"
    assert "closed" in table.play("UNDO").has(match_winner="A").view.prompt


def test_undo_goes_back_through_a_format_1_match_that_is_not_yet_closed(tmp_path):
    data = shutil.copytree(FORMAT_1, tmp_path / "data")
    table = Table(data, settings=NEVER_IDLE)
    table.play("UNDO UNDO UNDO UNDO").has(free_ball=True, scores=[8, 13], choices=["again"])


def test_format_2_opens_whole(tmp_path):
    data = shutil.copytree(FORMAT_1.with_name("journals-2"), tmp_path / "data")
    assert tokens(data) == "- 1 7 - 1 6 - +23 concede=A"
    first = Journal(journal_path(data, 1)).load()
    assert (first.rules.names, first.is_closed, first.played()[-1].position.counted) == (
        ("A", ""),
        True,
        False,
    )
    assert not list(check(data))
    Table(data, settings=NEVER_IDLE).has(asking="value").play("PINK").has(scores=[1, 6])


def test_format_2_keeps_a_date_that_was_set_and_an_end_that_was_lost(tmp_path):
    data = shutil.copytree(FORMAT_1.with_name("journals-2-lost"), tmp_path / "data")
    journal = Journal(journal_path(data, 1)).load()
    first = journal.played()[1]
    assert (first.date, str(journal.date_of(first))) == (None, "2027-03-01 19:29:50")
    assert journal.losses == ["2 lines are missing after 9-0 in frame 1"]
    Table(data, settings=NEVER_IDLE).has(scores=[14, 0]).play("RED").restart().has(scores=[15, 0])


def test_stored_positions_are_never_played_again(open_table, monkeypatch):
    table = open_table().play("RED BLACK FOUL PINK")
    monkeypatch.setattr("scoreboard.snooker.engine.refusal", None)
    table.restart().has(scores=[8, 6]).play("UNDO").has(scores=[8, 0])


def test_a_torn_tail_is_trimmed_and_kept(open_table):
    table = edit(open_table().play("RED BLACK"), lambda rows: rows.append(b'4 call {"t":3'))
    table.play("RED").restart().has(scores=[9, 0])
    assert [path.read_bytes() for path in table.data.glob("matches/*.torn")] == [b'4 call {"t":3']
    assert not Journal(journal_path(table.data, 1)).load().damage


def test_a_long_torn_tail_leaves_nothing_behind_the_next_stroke(open_table):
    table = edit(open_table().play("RED BLACK"), lambda rows: rows.append(bytes(2000)))
    table.play("RED")
    assert Journal(journal_path(table.data, 1)).load().torn_size == 0


def test_a_last_line_that_lost_only_its_ending_still_counts(open_table):
    table = edit(open_table().play("RED BLACK"), lambda rows: rows.append(rows.pop()[:-1]))
    table.has(scores=[8, 0]).play("RED PINK UNDO").has(scores=[9, 0])
    assert not table.restart().has(scores=[9, 0]).view.notice


@pytest.mark.parametrize(
    ("row", "spoil", "left"),
    [
        (0, lambda raw: raw.replace(b"Ada", b"Adz"), "1 7 1 6"),
        (3, lambda raw: raw.replace(b'"7"', b'"5"'), "1 1 6"),
        (3, lambda raw: b"", "1 1 6"),
        (3, lambda raw: raw[:-1] + b"9", "1 7 1 6"),
        (3, lambda raw: raw[:40] + bytes(300), "1 1 6"),
        (3, lambda raw: raw + raw, "1 7 1 6"),
    ],
    ids=["header", "flipped", "deleted", "line ending", "zeroed", "doubled"],
)
def test_damage_is_reported_and_every_good_line_is_used(open_table, row, spoil, left):
    table = edit(
        open_table().play("RED BLACK RED PINK"), lambda rows: rows.__setitem__(row, spoil(rows[row]))
    )
    assert "damaged" in table.has(scores=[15, 0]).view.notice
    assert (table.view.names[0], tokens(table.data)) == (("Ada",), left)
    table.play("UNDO").has(scores=[9, 0]).play("UNDO UNDO UNDO").has(scores=[0, 0])


def test_a_lost_first_sector_loses_no_settings(open_table):
    table = open_table().play("RED BLACK " * 5)
    path = journal_path(table.data, 1)
    path.write_bytes(bytes(1024) + path.read_bytes()[1024:])
    assert table.restart().has(scores=[40, 0]).view.names == (("Ada",), ("Ben",))


def test_an_empty_journal_does_not_hide_the_match_in_play(open_table):
    table = open_table().play("RED")
    journal_path(table.data, 2).touch()
    assert "Match 2" in table.restart().has(scores=[1, 0]).view.notice


def test_lines_of_an_unknown_kind_are_skipped(open_table):
    table = edit(
        open_table().play("RED"), lambda rows: rows.append(checked_lines.write_line(3, "weather", {}))
    )
    assert not table.play("BLACK").restart().has(scores=[8, 0]).view.notice


def test_a_journal_from_a_later_release_is_left_alone(open_table, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr("scoreboard.journal.store.FORMAT", journal_format.FORMAT + 1)
        later.setattr("scoreboard.journal.reader.FORMAT", journal_format.FORMAT + 1)
        table = open_table().play("RED")
    stored = journal_path(table.data, 1).read_bytes()
    assert "cannot be read" in table.restart().view.notice
    table.play("NEXT")
    assert (journal_path(table.data, 1).read_bytes(), tokens(table.data, 2)) == (stored, "-")


def test_a_second_writer_is_refused(open_table):
    table = open_table()
    with pytest.raises(CommandError, match="in use"):
        Table(table.data)


def test_the_nodes_marks_follow_a_new_match_and_its_undoing(open_table):
    table = open_table().post(Drop, 1, Ball.RED, report=Report(9, 1)).play(tags("american"))
    assert table.restart().board.matches.marks == {1: (9, 1)}
    table.post(Drop, 1, Ball.RED, report=Report(9, 2)).play("UNDO UNDO")
    assert table.restart().board.matches.marks == {1: (9, 2)}


def test_a_reading_is_kept_with_the_ball_that_the_players_accepted(open_table):
    table = open_table().post(Drop, 5, report=Report(9, 1, ((4, 3, 2, 1),))).play("RED")
    drop, _, call = (
        journal_format.read_line(raw) for raw in journal_path(table.data, 1).read_bytes().splitlines()[2:]
    )
    assert (drop.fields["samples"], call.fields["drops"]) == ([[4, 3, 2, 1]], [[drop.number, 1]])


@pytest.mark.parametrize(
    ("error", "failing"), [(errno.EROFS, ["write"]), (errno.ENOSPC, ["pwrite"]), (errno.EIO, ["fsync"])]
)
def test_play_goes_on_while_the_disk_fails_and_the_backlog_is_written(monkeypatch, error, failing):
    card = Card().insert(monkeypatch)
    table = Table(DATA, "american", BestOf=1).play("RED")
    card.error, card.failing = error, failing
    table.play("BLACK RED UNDO MENU RED YELLOW NEXT UNDO NEXT NEXT RED").has(scores=[0, 1])
    assert table.view.faults == ("NOT SAVING",)
    card.failing = ()
    assert table.play("wait:2").view.faults == ()
    card.after_cut(random.Random(0)).insert(monkeypatch)
    assert (tokens(DATA), tokens(DATA, 3)) == ("1 7 concede=B", "- 1")
    Table(DATA).has(scores=[0, 1]).play("UNDO UNDO UNDO").has(match_winner="A")


def test_a_disk_that_cannot_be_read_stops_only_undo(monkeypatch):
    monkeypatch.setattr("scoreboard.journal.writer.HELD_SIZE", 1000)
    monkeypatch.setattr("scoreboard.journal.tail.BLOCK", 100)
    card = Card().insert(monkeypatch)
    Table(DATA, "american").play("NEXT " * 100 + "RED")
    table = Table(DATA)
    card.error, card.failing = errno.EIO, ["read", "write"]
    table.play("BLACK").has(scores=[8, 0]).play("UNDO " * 100)
    assert "cannot be read" in table.view.prompt
    table.play("drop:red")
    card.failing = ()
    state = table.play("wait:2").state
    assert Table(DATA).state == state and state["break"] == 1


def test_a_journal_that_has_vanished_holds_up_no_later_match(open_table):
    table = open_table().play("RED BLACK")
    journal_path(table.data, 1).unlink()
    table.play("RED").play(tags("american") + "NEXT RED")
    assert tokens(table.data, 2) == "- 1"


def test_a_disk_that_was_away_at_the_start_keeps_its_matches(monkeypatch):
    card = Card().insert(monkeypatch)
    Table(DATA, "american").play("RED")
    card.error, card.failing = errno.EIO, ["read", "write"]
    table = Table(DATA).play("NEXT")
    card.failing = ()
    table.play("NEXT")
    assert (tokens(DATA), tokens(DATA, 2)) == ("1", "- -")

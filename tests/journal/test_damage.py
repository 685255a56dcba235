"""What a club member is told when a journal is spoilt, and what the board does next."""

import shutil
import tracemalloc

import pytest

from scoreboard.cli import main
from scoreboard.club import roster
from scoreboard.files import disk, progress
from scoreboard.files.checked_lines import read_line, write_line
from scoreboard.journal import writer
from scoreboard.journal.check import check
from scoreboard.journal.lines import LINE_END, salvage
from scoreboard.journal.reader import Journal, journal_numbers, journal_path
from tests.journal.test_journal import edit, tokens
from tests.table import tags

BREAK = "RED BLACK RED PINK RED"
EMPTY_TABLE = {"frame": 1, "frames": [0, 0], "scores": [0, 0], "high_breaks": [0, 0], "reds": 0}


def losses(table, number=1):
    return Journal(journal_path(table.data, number)).load().losses


def faults(table):
    return [finding.text for finding in check(table.data) if finding.is_damage]


def as_an_older_version_left_it(table):
    (table.data / progress.FILE).unlink()
    return table


@pytest.mark.parametrize("filler", [b"\0", b"\xff"])
@pytest.mark.parametrize("is_old", [False, True])
def test_a_spoilt_end_is_reported_kept_and_played_past(open_table, filler, is_old):
    table = open_table().play(BREAK)
    path = journal_path(table.data, 1)
    spoilt = path.read_bytes()[:-700] + filler * 700
    path.write_bytes(spoilt)
    if is_old:
        as_an_older_version_left_it(table)
    loss = f"{'Some' if is_old else 3} lines are missing after 8-0 in frame 1"
    assert losses(table) == [loss]
    assert f"Match 1: log damaged. {loss}" in table.restart().has(scores=[8, 0]).view.notice
    table.play("RED BLUE").restart().has(scores=[14, 0])
    assert path.read_bytes().startswith(spoilt) and losses(table) == [loss] and loss in faults(table)[0]


def test_a_journal_cut_at_a_lines_end_is_reported(open_table):
    table = edit(open_table().play(BREAK), lambda rows: rows.pop())
    assert "A line is missing after 15-0 in frame 1" in table.view.notice
    assert faults(table.play("RED").restart().has(scores=[16, 0]))


def test_a_record_that_lags_raises_no_alarm(open_table):
    table = open_table().play("RED")
    earlier = (table.data / progress.FILE).read_bytes()
    table.play("BLACK").play(tags("american") + "RED")
    (table.data / progress.FILE).write_bytes(earlier)
    assert not table.restart().view.notice and not faults(table)


@pytest.mark.parametrize("number", [1, 12])
def test_a_deleted_match_is_reported_and_its_number_is_not_used_again(open_table, number):
    table = open_table().play("RED")
    for _ in range(11):
        table.play(tags("american") + "RED")
    journal_path(table.data, number).unlink()
    assert f"Match {number} is missing" in table.restart().view.notice
    assert not table.play(tags("american") + "RED").restart().view.notice
    assert journal_numbers(table.data)[0] == 13
    assert faults(table) == [f"Match {number} is missing: restore it from a download"]
    progress.forget(table.data, [number])
    assert not faults(table)


def test_a_deleted_roster_is_reported_until_it_is_loaded_again(open_table):
    table = open_table()
    roster.save(table.data, [])
    (table.data / roster.FILE).unlink()
    assert "The roster is missing" in table.restart().view.notice and faults(table)
    roster.save(table.data, [])
    assert not table.restart().view.notice and not faults(table)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda path: path.unlink(),
        lambda path: shutil.rmtree(path.parent.parent),
        lambda path: path.write_bytes(path.read_bytes()[:-400]),
        lambda path: path.write_bytes(path.read_bytes()[:-400] + bytes(400)),
    ],
    ids=["deleted", "folder deleted", "cut short", "zeroed"],
)
@pytest.mark.parametrize("then", ["NEXT", "wait:1000"])
def test_a_journal_that_is_spoilt_during_play_is_written_again(open_table, spoil, then):
    table = open_table().play(BREAK)
    spoil(journal_path(table.data, 1))
    assert not table.play(then).view.faults
    assert tokens(table.data).startswith("1 7 1 6 1") and not faults(table)


def test_a_file_that_took_the_journals_place_is_kept(open_table):
    table = open_table().play("RED")
    journal_path(table.data, 1).write_bytes(b"notes")
    assert tokens(table.play("BLACK").data) == "1 7"
    assert [path.read_bytes() for path in table.data.glob("matches/*.damaged")] == [b"notes"]


def test_a_journal_too_long_for_memory_is_written_again_in_part_and_reported(open_table, monkeypatch):
    monkeypatch.setattr(writer, "HELD_SIZE", 1000)
    monkeypatch.setattr("scoreboard.journal.tail.BLOCK", 100)
    table = open_table().play(BREAK)
    journal_path(table.data, 1).unlink()
    table.play("BLACK").restart().has(scores=[23, 0])
    assert table.view.names == (("Ada",), ("Ben",)) and "missing at the start" in table.view.notice


@pytest.mark.parametrize(
    ("kind", "change"),
    [
        ("call", {"call": "jump"}),
        ("call", {"position": {"frame": 1}}),
        ("call", {"position": {"frame": 1, "frames": [0], "scores": "ab", "high_breaks": [], "reds": 1}}),
        ("call", {"position": EMPTY_TABLE | {"striker": "A"}}),
        ("call", {"position": EMPTY_TABLE | {"earlier_points": "x"}}),
        ("call", {"by": "A2"}),
        ("call", {"parent": 99}),
        ("call", {"t": "noon"}),
        ("call", {"date": "Friday"}),
        ("call", {"drops": 3}),
        ("undo", {"to": 99}),
        ("tags", {"tags": {"Rules": "croquet"}}),
        ("drop", {"pocket": 9}),
        ("question", {"open": {"drops": [[None, 9, 1, 0.5, None]]}}),
        ("amend", {"players": {"C": "Cy"}, "winners": {}, "counts": None}),
        ("date", {}),
    ],
)
def test_a_line_that_this_version_cannot_read_stops_nothing(open_table, tmp_path, kind, change):
    table = open_table().play("RED BLACK")
    path = journal_path(table.data, 1)
    last = read_line(path.read_bytes().splitlines()[-1])
    path.write_bytes(path.read_bytes() + write_line(last.number + 1, kind, last.fields | change))
    assert "A line cannot be read after 8-0" in table.restart().has(scores=[8, 0]).view.notice
    table.play("RED UNDO UNDO RED").play(tags("american") + "RED").close()
    (tmp_path / "stick").mkdir()
    main(["export", "--data", str(table.data), "--to", str(tmp_path / "stick")])
    assert len(list(tmp_path.glob("stick/*/matches/*/*.snk"))) == 2


def test_a_header_that_this_version_cannot_read_stops_only_its_match(open_table):
    def change(rows):
        fields = read_line(rows[0]).fields | {"tags": {"Rules": "croquet"}}
        rows[:2] = write_line(0, "header", fields), write_line(1, "header", fields)

    table = edit(open_table().play("RED"), change)
    assert "Match 1 cannot be read" in table.view.notice and faults(table)
    assert tokens(table.play("RED").data, 2) == "1"


def test_a_long_run_of_zeros_is_read_in_little_memory_and_hides_no_line_after_it(open_table):
    table = open_table().play(BREAK)
    path = journal_path(table.data, 1)
    rows = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join([*rows[:3], bytes(10 * disk.LONGEST_LINE), *rows[3:]]))
    tracemalloc.start()
    journal = Journal(path).load()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert journal.damage == [4] and tokens(table.data) == "1 7 1 6 1"
    assert peak < 8 * disk.LONGEST_LINE


def test_garbage_that_looks_like_many_lines_hides_none():
    line = write_line(5, "void", {})
    assert [found.number for _, _, found in salvage(b"1 a {" * 100_000 + b"\0" + line)] == [5]


@pytest.mark.parametrize(("keys", "is_empty"), [("", True), ("RED UNDO", True), ("RED", False)])
def test_a_match_is_empty_if_no_call_stands(open_table, keys, is_empty):
    assert Journal(journal_path(open_table().play(keys).data, 1)).load().is_empty is is_empty


@pytest.mark.parametrize("garbage", [b"\n", b"} \n"])
def test_a_run_of_short_rows_is_read_in_few_pieces_and_its_rows_are_counted(open_table, garbage):
    table = open_table().play(BREAK)
    path = journal_path(table.data, 1)
    *rows, last = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join([*rows, garbage * 1_000_000, last]))
    pieces = list(disk.read_lines(path, LINE_END))
    assert b"".join(pieces) == path.read_bytes() and len(pieces) < 2 * disk.CHUNK
    assert Journal(path).load().damage == list(range(len(rows) + 1, len(rows) + 1001))
    table.restart().has(scores=[16, 0])

"""Whatever happens to the index, every page stays the same."""

import fcntl
import itertools
import os
import random
import shutil
import signal
import sqlite3
import tempfile
from pathlib import Path

import pytest

from scoreboard.club import roster
from scoreboard.model.member import Member
from scoreboard.records import index, parallel
from scoreboard.records.ladder_store import read_ladder
from scoreboard.records.live import LiveRecords
from scoreboard.snooker import Side
from tests.records.matches import SHEET, TAGS, amend, contents, download, garble, query, store, undo

SERVICE, STRANGER = 999, 998
NIGHT = '[Fixture "Week 1"] [TeamA "Crown"] [TeamB "Ivy"] '
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs root")


@pytest.fixture
def data(monkeypatch):
    """Outside pytest's own folder, which other users cannot enter."""
    monkeypatch.setattr(os, "fsync", lambda file: None)
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        data = Path(folder, "data")
        store(data)
        store(data, NIGHT + SHEET.replace("Ada", "Cy"), date=None)
        store(data, TAGS + "1 7")
        amend(data, 1, winners=((1, Side.A),))
        yield data


def index_file(data):
    return data / index.FOLDER / index.FILE


def pages(data):
    with tempfile.TemporaryDirectory() as stick:
        return contents(download(data, Path(stick))[0])


def live_page(live, path, folder):
    return (folder / "answer").read_bytes() if live.draw(path, "Snooker", folder / "answer") else None


@pytest.mark.parametrize(
    "spoil", [Path.unlink, lambda path: os.truncate(path, 5000), lambda path: path.write_text("x" * 999)]
)
def test_an_index_that_is_deleted_or_destroyed_changes_nothing(data, tmp_path, spoil):
    download(data, tmp_path)
    spoil(index_file(data))
    assert download(data, tmp_path)[1].changed == 0
    assert sqlite3.connect(index_file(data)).execute("SELECT count(*) FROM match").fetchone() == (3,)


def test_a_changed_byte_anywhere_in_the_index_changes_no_page(data, tmp_path):
    download(data, tmp_path / "stick")
    live, chance = LiveRecords(data, tmp_path), random.Random(0)
    front, whole = live_page(live, "index.html", tmp_path), index_file(data).read_bytes()
    names = [place for place in range(len(whole)) if whole.startswith(b"Ben", place)]
    used = [place for place, byte in enumerate(whole) if byte]
    for turn, place in enumerate([*chance.sample(names, 10), *chance.sample(used, 50)]):
        index_file(data).write_bytes(
            whole[:place] + bytes([whole[place] ^ 1 << turn % 8]) + whole[place + 1 :]
        )
        if turn % 2:
            assert live_page(live, "index.html", tmp_path) == front
        assert download(data, tmp_path / "stick")[1].changed == 0


@pytest.mark.parametrize("is_first", [True, False])
def test_a_job_that_is_killed_at_any_point_changes_no_page(data, tmp_path, monkeypatch, is_first):
    monkeypatch.setattr(index, "JOURNALS_IN_A_COMMIT", 1)
    if not is_first:
        download(data, tmp_path / "stick")
    undo(data, 4)
    cache = shutil.copytree(data, tmp_path / "before") / index.FOLDER
    expected = pages(data)
    for steps in itertools.count(1, 17):
        shutil.rmtree(data / index.FOLDER, ignore_errors=True)
        if cache.exists():
            shutil.copytree(cache, data / index.FOLDER)
        if (child := os.fork()) == 0:
            refresh_until_killed(data, steps)
        if os.waitpid(child, 0)[1] == 0:
            break
        assert contents(download(data, tmp_path / "stick")[0]) == expected
    assert steps > 100


def refresh_until_killed(data, steps):
    """Runs in a fork, which is killed after that many of SQLite's steps."""
    connect = sqlite3.connect

    def doomed(path):
        db, counted = connect(path), itertools.count()
        db.set_progress_handler(lambda: next(counted) == steps and os.kill(os.getpid(), signal.SIGKILL), 10)
        # With so small a cache, SQLite writes to the file in the middle of a transaction.
        db.execute("PRAGMA cache_size = 1")
        return db

    try:
        sqlite3.connect = doomed
        index.with_index(data, index.Index.refresh)
    finally:
        os._exit(0)


def test_an_index_of_another_version_is_built_again(data, monkeypatch):
    query(data, "SELECT 1 AS one")
    with sqlite3.connect(index_file(data)) as db:
        db.execute("UPDATE match SET side_a = 'Stale'")
    monkeypatch.setattr(index, "VERSION", index.VERSION + 1)
    assert query(data, "SELECT side_a FROM match ORDER BY number") == [("Ada",), ("Cy",), ("Ada",)]


def test_workers_give_the_same_download_and_ladder(data, monkeypatch):
    expected = pages(data), read_ladder(data)
    monkeypatch.setattr(parallel, "FEWEST_JOBS", 1)
    monkeypatch.setattr(parallel, "JOBS_AHEAD", 1)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    index_file(data).unlink()
    ladder = read_ladder(data)
    assert (pages(data), ladder) == expected


@pytest.mark.parametrize("obstacle", ["file", "link", "full card", "another job"])
def test_without_its_place_the_index_is_temporary(data, tmp_path, monkeypatch, obstacle):
    expected, cache = pages(data), data / index.FOLDER
    index_file(data).unlink()
    held = os.open(cache, os.O_RDONLY)
    if obstacle == "full card":
        monkeypatch.setattr(index, "ROOM_FOR_JOURNALS", shutil.disk_usage(data).total + 1)
    elif obstacle == "another job":
        monkeypatch.setattr(index, "BUSY_SECONDS", 0.1)
        fcntl.flock(held, fcntl.LOCK_EX)
    else:
        cache.rmdir()
        cache.touch() if obstacle == "file" else cache.symlink_to(tmp_path)
    assert pages(data) == expected
    os.close(held)
    assert not index_file(data).exists()


def test_the_stick_jobs_open_umask_does_not_open_the_index(data):
    usual = os.umask(0)
    try:
        read_ladder(data)
    finally:
        os.umask(usual)
    assert [path.stat().st_mode & 0o777 for path in (index_file(data).parent, index_file(data))] == [
        0o755,
        0o644,
    ]


@needs_root
def test_only_the_data_folders_owner_has_an_index(data):
    ladder = read_ladder(data)
    shutil.rmtree(data / index.FOLDER)
    os.chown(data, SERVICE, SERVICE)
    data.chmod(0o777)
    os.seteuid(STRANGER)
    try:
        assert index.with_index(data, lambda one: one.is_new) and not (data / index.FOLDER).exists()
    finally:
        os.seteuid(0)
    assert read_ladder(data) == ladder
    assert {path.stat().st_uid for path in (index_file(data).parent, index_file(data))} == {SERVICE}


def test_each_live_page_is_the_downloads_whatever_has_just_changed(data, tmp_path):
    live = LiveRecords(data, tmp_path)
    changes = [
        lambda: None,
        lambda: amend(data, 2, winners=((2, Side.A),)),
        lambda: undo(data),
        lambda: store(data, SHEET.replace("Ben", "Di")),
        lambda: roster.save(data, [Member("Ada Lee", was=("Ada", "Cy"))]),
        lambda: (garble(data / "matches/000001.journal", 5), (data / "matches/000003.journal").unlink()),
    ]
    for turn, change in enumerate(changes):
        change()
        expected = pages(shutil.copytree(data, tmp_path / str(turn), ignore=shutil.ignore_patterns("cache")))
        public = {
            path: content for path, content in expected.items() if not path.endswith((".journal", ".json"))
        }
        assert {path: live_page(live, path, tmp_path) for path in public} == public
    for path in (
        "players/nobody.html",
        "matches/000001-000250/000003.html",
        "matches/1-2/000001.html",
        "roster.json",
    ):
        assert live_page(live, path, tmp_path) is None

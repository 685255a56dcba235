import errno
import os
import random
import shutil
import tempfile
from pathlib import Path

import pytest

from scoreboard.stick import summary_cache
from scoreboard.stick.folder import Folder
from scoreboard.stick.summary_cache import SummaryCache, read_journal
from tests.records.matches import TAGS, contents, download, store, undo

SERVICE, STRANGER = 999, 998
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs root")


@pytest.fixture
def data():
    """Outside pytest's own folder, which other users cannot enter."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        store(Path(folder, "data"))
        yield Path(folder, "data")


@pytest.fixture
def journals_read(monkeypatch):
    read, journal = [], summary_cache.Journal
    monkeypatch.setattr(summary_cache, "Journal", lambda path: read.append(path.name) or journal(path))
    return read


def digest_as(user, data):
    os.seteuid(user)
    try:
        return SummaryCache(data).digest(1)
    finally:
        os.seteuid(0)


def test_a_journal_is_read_once_and_again_when_it_grows(data, journals_read):
    first = SummaryCache(data).digest(1)
    assert (SummaryCache(data).digest(1), len(journals_read)) == (first, 1)
    assert first.summary.won == (0, 2)
    undo(data)
    assert SummaryCache(data).digest(1).summary.won == (0, 1)


def test_what_another_version_cached_is_not_used(data, journals_read, monkeypatch):
    SummaryCache(data).digest(1)
    monkeypatch.setattr(summary_cache, "report_version", lambda: "later")
    SummaryCache(data).digest(1)
    assert len(journals_read) == 2


def test_damage_anywhere_in_a_file_is_mended(data):
    cache, path, chance = SummaryCache(data), data / "cache/000001.summary", random.Random(0)
    right = cache.digest(1)
    whole = path.read_bytes()
    for place in (0, *chance.sample(range(len(whole)), 20)):
        flipped = whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :]
        for damaged in (whole[:place], flipped):
            path.write_bytes(damaged)
            assert (cache.digest(1), path.read_bytes()) == (right, whole)


def test_a_download_with_the_cache_deleted_or_blocked_writes_nothing_new(data, tmp_path):
    store(data, TAGS)
    folder, _ = download(data, tmp_path)
    before = contents(folder)
    shutil.rmtree(data / "cache")
    assert download(data, tmp_path)[1].changed == 0
    shutil.rmtree(data / "cache")
    (data / "cache").touch()
    assert download(data, tmp_path)[1].changed == 0
    assert contents(folder) == before


def test_a_read_only_card_only_costs_time(data, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(Folder, "create", refuse)
    assert SummaryCache(data).digest(1).summary.won == (0, 2)


def test_a_card_that_is_nearly_full_is_left_to_the_journals(data, monkeypatch):
    monkeypatch.setattr(summary_cache, "ROOM_FOR_JOURNALS", shutil.disk_usage(data).total + 1)
    assert SummaryCache(data).digest(1).summary.won == (0, 2)
    assert not (data / "cache").exists()


def test_a_link_in_its_place_is_not_followed(data, tmp_path):
    (data / "cache").symlink_to(tmp_path)
    assert SummaryCache(data).digest(1).summary.won == (0, 2)
    assert os.listdir(tmp_path) == []


def test_the_stick_jobs_open_umask_does_not_open_the_cache(data):
    usual = os.umask(0)
    try:
        SummaryCache(data).digest(1)
    finally:
        os.umask(usual)
    assert [path.stat().st_mode & 0o777 for path in (data / "cache", *data.glob("cache/*"))] == [0o755, 0o644]


@needs_root
def test_the_service_can_replace_what_root_cached(data, journals_read):
    os.chown(data, SERVICE, SERVICE)
    SummaryCache(data).digest(1)
    assert {path.stat().st_uid for path in (data / "cache", *data.glob("cache/*"))} == {SERVICE}
    undo(data)
    assert digest_as(SERVICE, data) == digest_as(SERVICE, data)
    assert len(journals_read) == 2


@needs_root
def test_another_user_leaves_nothing_even_where_he_may_write(data):
    data.chmod(0o777)
    right = read_journal(data / "matches/000001.journal", 1).digest
    assert digest_as(STRANGER, data) == right
    assert not (data / "cache").exists()

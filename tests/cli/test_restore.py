import os
import shutil
from pathlib import Path

import pytest

from scoreboard.cli import main
from scoreboard.inputs import Roll
from scoreboard.member import Member
from scoreboard.records import calibration, disk, roster
from scoreboard.snooker import Ball
from tests.records.matches import TAGS, contents, download, garble, rows_of, store, undo

RELEASED = Path(__file__).parents[1] / "records/fixtures/download-1"


@pytest.fixture
def old(tmp_path):
    data = tmp_path / "old"
    store(data)
    store(data, TAGS + "1 7")
    roster.save(data, [Member("Ada", 1650)])
    calibration.save(data, {1: {Ball.RED: [Roll(((9, 5, 2, 2),))]}})
    download(data, tmp_path / "stick")
    return data


@pytest.fixture
def restore(tmp_path, capsys):
    def restore(folder="stick", status=0):
        assert main(["restore", str(tmp_path / folder), "--data", str(tmp_path / "new")]) == status
        return "".join(capsys.readouterr())

    return restore


@pytest.mark.parametrize("folder", ["stick", "stick/Snooker", "old"])
def test_a_new_card_gets_everything_and_carries_on_in_the_same_folder(old, restore, tmp_path, folder):
    assert restore(folder) == "2 matches restored\nThe roster is restored\nThe calibration is restored\n"
    assert contents(tmp_path / "new") == contents(old)
    store(tmp_path / "new")
    assert download(tmp_path / "new", tmp_path / "stick")[0].name == "Snooker"


def test_what_the_board_has_stays_and_twice_is_once(old, restore, tmp_path):
    new = tmp_path / "new"
    store(new, TAGS + "-")
    roster.save(new, [Member("Cy")])
    before = contents(new)
    assert "numbered from 2" in restore()
    after = contents(new)
    assert before.items() <= after.items()
    assert after["matches/000003.journal"] == contents(old)["matches/000002.journal"]
    assert "0 matches restored, 2 already there" in restore()
    assert contents(new) == after


def test_a_later_download_extends_a_match_and_an_earlier_one_shortens_none(old, restore, tmp_path):
    restore()
    undo(old)
    download(old, tmp_path / "later")
    assert "1 brought up to date" in restore("later")
    restore()
    assert contents(tmp_path / "new") == contents(old)


def test_a_damaged_journal_is_mended_unless_it_has_lines_that_the_download_lacks(old, restore, tmp_path):
    restore()
    new = tmp_path / "new"
    undo(new)
    for path in new.glob("matches/*.journal"):
        garble(path, 2)
    played_on = contents(new)["matches/000002.journal"]
    assert "1 brought up to date, 1 already there" in restore()
    assert contents(new) == contents(old) | {"matches/000002.journal": played_on}


def test_the_download_of_an_unused_board(restore, tmp_path):
    (tmp_path / "old").mkdir()
    download(tmp_path / "old", tmp_path / "stick")
    assert restore() == "0 matches restored\n"


def test_the_better_of_two_copies_is_taken(old, restore, tmp_path):
    garble(next((tmp_path / "stick").rglob("000001.journal")), 5)
    download(old, tmp_path / "stick")
    restore()
    assert contents(tmp_path / "new") == contents(old)


def test_a_damaged_copy_is_restored_and_reported(old, restore, tmp_path):
    garble(next((tmp_path / "stick").rglob("000001.journal")), 5)
    assert "2 matches restored\nMatch 1 is damaged" in restore()


def test_refusals(old, restore, tmp_path):
    with disk.Lock(tmp_path / "new"):
        assert "running board" in restore(status=1)
    assert "no download" in restore("new", status=1)
    store(tmp_path / "other")
    download(tmp_path / "other", tmp_path / "stick", "Table 2")
    assert "Snooker, Table 2" in restore(status=1)
    assert contents(tmp_path / "new") == {}


@pytest.mark.skipif(os.geteuid() != 0, reason="needs root")
def test_root_leaves_the_files_to_the_service(old, restore, tmp_path):
    (tmp_path / "new").mkdir()
    os.chown(tmp_path / "new", 999, 999)
    restore()
    assert {path.stat().st_uid for path in (tmp_path / "new").rglob("*")} == {999}


def test_a_download_in_the_first_format_restores_and_is_kept_up(restore, tmp_path):
    shutil.copytree(RELEASED, tmp_path / "stick")
    restore()
    assert roster.load(tmp_path / "new") == (Member("Zoë", 1650, -7), Member("Ben"))
    store(tmp_path / "new")
    folder, _ = download(tmp_path / "new", tmp_path / "stick")
    assert [row["frames_b"] for row in rows_of(folder / "matches.csv")] == ["0", "2"]
    assert not list((tmp_path / "stick").rglob("*(2)*"))

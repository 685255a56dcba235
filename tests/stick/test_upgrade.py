"""What an earlier release wrote meets this one, and a later one: a copy of the program that is changed."""

import os
import re
import shutil
import subprocess
import sys
from binascii import crc32
from pathlib import Path

import pytest

import scoreboard
from scoreboard.journal.check import check
from scoreboard.records import index
from scoreboard.records.ladder_store import read_ladder
from tests.records.matches import contents, download, query, restore, rows_of, store

RELEASED = Path(__file__).parents[1] / "fixtures/download-1"
TWO_TABLES = Path(__file__).parents[1] / "fixtures/download-2"
PAGE = "matches/000001-000250/000001.html"

NEW_DESIGN = [("templates/page.html", "</main>", "</main><footer>New design</footer>")]
NEW_COLUMNS = [
    ("summary.py", "    best_of: int\n", "    best_of: int\n    reds: int\n"),
    ("summary.py", "        game=rules.game,\n", "        game=rules.game,\n        reds=rules.reds,\n"),
    ("schema.sql", "best_of, play_all", "best_of, reds, play_all"),
    ("tables.py", 'event venue",', 'event venue reds",'),
    ("tables.py", "summary.venue, *more)),\n", "summary.venue, *more)),\n        summary.reds,\n"),
    ("tables.py", 'verdict source",', 'verdict source game",'),
    ("tables.py", "entry.source,\n", "entry.source, match.rules.game,\n"),
]


@pytest.fixture
def stick(tmp_path):
    return shutil.copytree(RELEASED, tmp_path / "stick")


@pytest.fixture
def data(stick, tmp_path):
    restore(stick / "Snooker", tmp_path / "data")
    return tmp_path / "data"


def later_release(tmp_path, edits):
    """Returns its `export` command."""
    package = shutil.copytree(Path(scoreboard.__file__).parent, tmp_path / "later/scoreboard")
    for name, old, new in edits:
        path = package / "records" / name
        text = path.read_text(encoding="utf-8")
        assert old in text
        path.write_text(text.replace(old, new, 1), encoding="utf-8")

    def export(data, to):
        command = [sys.executable, "-m", "scoreboard", "export", "--data", data, "--to", to]
        environment = os.environ | {"PYTHONPATH": str(package.parent)}
        subprocess.run(command, cwd=package.parent, env=environment, check=True)
        return to / "Snooker"

    return export


def test_the_first_releases_stick_becomes_what_a_new_stick_would_be(data, stick, tmp_path):
    folder, _ = download(data, stick)
    assert os.listdir(stick) == ["Snooker"]
    assert contents(folder) == contents(download(data, tmp_path / "fresh")[0])
    for name in ("matches.csv", "frames.csv", "strokes.csv"):
        old_rows = rows_of(RELEASED / "Snooker" / name)
        # That release counted the 20 seconds before the first stroke as playing time.
        old_rows = [row | {"seconds": str(int(row["seconds"]) - 20)} for row in old_rows]
        assert all(
            old.items() <= new.items() for old, new in zip(old_rows, rows_of(folder / name), strict=True)
        )
    assert download(data, stick)[1].changed == 0


@pytest.mark.parametrize("is_from_first_release", [True, False])
def test_new_columns_and_summary_fields_reach_every_row(data, stick, tmp_path, is_from_first_release):
    if not is_from_first_release:
        download(data, stick)
    store(data)
    own = {"notes.txt": b"Mine", "matches/000001-000250/photo.html": b"Also mine"}
    for name, content in own.items():
        (stick / "Snooker" / name).write_bytes(content)
    export = later_release(tmp_path, NEW_COLUMNS + NEW_DESIGN)

    folder = export(data, stick)
    assert [row["reds"] for row in rows_of(folder / "matches.csv")] == ["15", "15"]
    assert {(row["match"], row["game"]) for row in rows_of(folder / "strokes.csv")} == {
        ("1", "international"),
        ("2", "international"),
    }
    assert b"New design" in (folder / PAGE).read_bytes()
    assert os.listdir(stick) == ["Snooker"]
    assert contents(folder) == contents(export(data, tmp_path / "fresh")) | own


def test_a_change_to_a_template_alone_redraws_old_pages(data, stick, tmp_path):
    download(data, stick)
    folder = later_release(tmp_path, NEW_DESIGN)(data, stick)
    assert [b"New design" in (folder / name).read_bytes() for name in (PAGE, "index.html")] == [True, True]


def test_an_upgrade_that_changes_no_page_reads_no_journal(data, stick, tmp_path):
    download(data, stick)
    never_reads = [("journal_rows.py", "    journal = Journal(path)\n", "    raise SystemExit(1)\n")]
    before = contents(stick)
    later_release(tmp_path, never_reads)(data, stick)
    assert contents(stick) == before


def test_the_version_is_raised_when_a_journal_gives_other_rows_or_files(tmp_path):
    """If this fails, raise `index.VERSION`, and then put the new pair here."""
    data = shutil.copytree(TWO_TABLES / "data", tmp_path / "data")
    folder, _ = download(data, tmp_path / "stick")
    rows = [query(data, f"SELECT * FROM {table}") for table in ("match", "seat", "frame", "break")]
    files = [path.read_text() for path in (folder / "strokes.csv", *sorted(folder.glob("matches/*/*.snk")))]
    # The templates have a checksum of their own, so only a page's visits are compared.
    visits = [re.findall("<tr.*</tr>", path.read_text()) for path in sorted(folder.glob("matches/*/*.html"))]
    assert (index.VERSION, crc32(repr([rows, files, visits]).encode())) == (4, 2620525097)


@pytest.mark.parametrize("is_restored", [False, True])
def test_two_tables_of_the_second_release_carry_on_in_their_folders(tmp_path, is_restored):
    stick, data = shutil.copytree(TWO_TABLES / "stick", tmp_path / "stick"), tmp_path / "data"
    if is_restored:
        assert restore(stick / "Snooker", data) == (2, 0, 0, ["The roster is restored"])
    else:
        shutil.copytree(TWO_TABLES / "data", data)
        assert read_ladder(data).tables == 2
    assert list(check(data)) == []
    assert download(data, stick)[1].problems == []
    assert contents(stick).keys() >= contents(TWO_TABLES / "stick").keys()
    assert not list(stick.rglob("*(2)*"))
    for name in ("Snooker", "All tables"):
        for old in (TWO_TABLES / "stick" / name).glob("*.csv"):
            pairs = zip(rows_of(old), rows_of(stick / name / old.name), strict=True)
            assert all(before.items() <= after.items() for before, after in pairs)
        assert [path.name for path in (stick / name).rglob("*.ledger")] == ["top.ledger"]
    assert sorted(os.listdir(data / "cache")) == ["all-tables.ladder", "index.sqlite"]
    assert download(data, stick)[1].changed == 0


def test_a_page_that_the_user_edited_outlives_an_upgrade(data, stick):
    (stick / "Snooker" / PAGE).write_text("Mine")
    folder, _ = download(data, stick)
    assert (folder / PAGE).read_text() == "Mine"
    assert [path.name for path in stick.rglob("*(2)*")] == ["000001 (2).html"]


def test_a_board_renamed_only_in_letter_case_redraws_its_pages(data, stick):
    download(data, stick)
    folder, _ = download(data, stick, "SNOOKER")
    assert b"SNOOKER" in (folder / PAGE).read_bytes()

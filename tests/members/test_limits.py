"""Inputs that would fill a small Pi's memory, each given to a command that has 200 MB."""

import io
import os
import resource
import subprocess
import sys
import zipfile
from random import Random

import pytest

from scoreboard.journal.reader import journal_path
from scoreboard.model.member import Member
from scoreboard.stick.folder import Folder
from scoreboard.stick.roster_edits import propose
from tests.club.workbooks import with_xml, workbook
from tests.members.club import play
from tests.records.matches import download, rows_of

CAP = 200_000_000
PLAIN = workbook([["name", "handicap"], ["Ada", 7]])


def capped(*words):
    done = subprocess.run(
        [sys.executable, "-m", "scoreboard", *map(str, words)],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP)),
        capture_output=True,
        text=True,
    )
    assert "MemoryError" not in done.stderr and "Traceback" not in done.stderr
    return done.returncode, done.stdout + done.stderr


@pytest.mark.parametrize("has_a_start", [False, True])
def test_a_journal_of_zeros_is_refused_and_the_sound_matches_are_copied(data, stick, has_a_start):
    for _ in range(3):
        play(data, "Ada", "Ben")
    if has_a_start:
        download(data, stick)
    else:
        os.truncate(journal_path(data, 2), 0)
    os.truncate(journal_path(data, 2), 450_000_000)
    status, said = capped("check", "--data", data)
    assert status == 1 and "000002.journal is over 32 MB" in said
    status, said = capped("export", "--data", data, "--to", stick)
    assert status == 0 and "Match 2 is over 32 MB" in said
    assert [row["match"] for row in rows_of(stick / "Snooker/matches.csv")] == ["1", "3"]
    assert len(list(stick.rglob("*.journal"))) == (3 if has_a_start else 2)


def test_a_row_of_empty_cells(data, tmp_path):
    row = b"<row>" + b"<c/>" * 1_200_000 + b"</row></sheetData>"
    (file := tmp_path / "players.xlsx").write_bytes(with_xml(PLAIN, b"</sheetData>", row))
    status, said = capped("players", file, "--data", data)
    assert status == 1 and "The roster is unchanged" in said


def test_a_legal_sheet_of_a_megabyte(tmp_path):
    (file := tmp_path / "long.snk").write_text('[Rules "international"]\n' + "- " * 499_000)
    assert capped("replay", file, "--json")[0] == 0


def test_a_long_dotted_key_in_the_config(data, tmp_path):
    (file := tmp_path / "config.toml").write_text("a." * 30_000 + "a = 1\n")
    status, said = capped("players", "--config", file, "--data", data)
    assert status == 1 and "config.toml" in said


def test_a_leagues_workbook_on_a_stick_is_read(data, stick):
    with zipfile.ZipFile(content := io.BytesIO(PLAIN), "a") as archive:
        archive.writestr("xl/media/image1.png", Random(1).randbytes(2_600_000))
    (stick / "players.xlsx").write_bytes(content.getvalue())
    with Folder.at(stick) as folder:
        assert propose(folder, "Snooker", data).members == (Member("Ada", handicap=7),)

"""Downloads from a running board, with whatever random keys and drops have left in its journals."""

import random

import pytest

from scoreboard.journal.check import check
from scoreboard.journal.reader import Journal
from scoreboard.snooker import read_sheet
from tests.monkey import Monkey
from tests.records.matches import contents, download, rows_of


@pytest.mark.parametrize("seed", range(2))
def test_the_reports_agree_with_the_board(open_table, tmp_path, seed):
    table = open_table(("american", "international")[seed % 2], Reds=2, BestOf=3)
    monkey = Monkey(table, random.Random(seed))
    for _ in range(3):
        for _ in range(150):
            monkey.act()
        folder, outcome = download(table.data, tmp_path / "stick")
    assert (folder.name, outcome.problems, list(check(table.data))) == ("Snooker", [], [])
    assert contents(folder) == contents(download(table.data, tmp_path / "fresh")[0])

    sheets, frames = sorted(folder.rglob("*.snk")), rows_of(folder / "frames.csv")
    assert sheets
    for sheet in sheets:
        shown = Journal(sheet.with_suffix(".journal")).load().played()[-1].position
        assert read_sheet(sheet.read_bytes()).position == shown
        own = [row for row in frames if int(row["match"]) == int(sheet.stem)]
        assert tuple(max(int(row[f"high_break_{side}"]) for row in own) for side in "ab") == shown.high_breaks
        assert sum(bool(row["winner"]) for row in own) == sum(shown.frames)

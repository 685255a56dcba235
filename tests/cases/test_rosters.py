"""The worked examples of rosters, through the command, as CSV and as a workbook."""

import csv
import json
import re
import tomllib
from pathlib import Path

import pytest

from scoreboard.cli import main
from tests.club.workbooks import workbook

CASES = tomllib.loads(Path(__file__).with_name("rosters.toml").read_text(encoding="utf-8"))["case"]


def as_workbook(text):
    rows = csv.reader(text.splitlines(keepends=True), delimiter=";" if ";" in text else ",")
    return workbook([[int(cell) if re.fullmatch("-?[0-9]+", cell) else cell for cell in row] for row in rows])


@pytest.mark.parametrize("save", [str.encode, as_workbook])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case, save, tmp_path, capsys):
    (tmp_path / "players").write_bytes(save(case["roster"]))
    status = main(["players", str(tmp_path / "players"), "--data", str(tmp_path / "data"), "--json"])
    said = capsys.readouterr()
    assert status == (1 if "refused" in case else 0), said
    if "refused" in case:
        assert case["refused"] in said.err
    else:
        assert [list(player.values())[:3] for player in json.loads(said.out)] == case["players"]

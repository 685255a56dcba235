"""The worked examples, run through the commands.

A case has `rules`, optional `tags`, and either a `sheet` or `keys`; a list of keys is several runs on one
data folder. It expects fields of the final position ("none" is null), or names the token that is `refused`.
"""

import json
import tomllib
from pathlib import Path

import pytest

from scoreboard.cli import main
from tests.table import tags

CASES = [
    pytest.param(case, id=f"{path.stem}: {case['name']}")
    for path in sorted(Path(__file__).parent.glob("*.toml"))
    if path.stem != "rosters"
    for case in tomllib.loads(path.read_text(encoding="utf-8"))["case"]
    if "balls" not in case
]


@pytest.mark.parametrize("case", CASES)
def test_case(case, tmp_path, capsys):
    file = tmp_path / "case.txt"
    for name, layout in case.get("layouts", {}).items():
        (tmp_path / f"{name}.json").write_text(json.dumps(layout))
    runs = case.get("sheet", case.get("keys"))
    command = ["replay"] if "sheet" in case else ["sim", "--data", str(tmp_path / "data"), "--script"]
    for number, text in enumerate(runs if isinstance(runs, list) else [runs]):
        header = "" if number else tags(case["rules"], **case.get("tags", {}))
        file.write_text(header + text, encoding="utf-8")
        status = main([*command, str(file), "--json"])
        position = json.loads(capsys.readouterr().out)
    if "refused" in case:
        assert (status, position["token"]) == (1, case["refused"])
    else:
        expected = {field: None if value == "none" else value for field, value in case["expect"].items()}
        assert (status, {field: position.get(field) for field in expected}) == (0, expected), position

import json
import re
from pathlib import Path

import pytest

from scoreboard.cli import main
from scoreboard.club import roster
from scoreboard.files import disk
from scoreboard.model.member import Member
from tests.link.rig import listening
from tests.records.matches import download


@pytest.fixture
def players(tmp_path, capsys):
    def players(*words, text=None, status=0):
        if text is not None:
            words = (tmp_path / "typed.csv", *words)
            words[0].write_text(text, encoding="utf-8")
        assert main(["players", *map(str, words), "--data", str(tmp_path / "data")]) == status
        return capsys.readouterr()

    return players


def test_the_manuals_example(players):
    manual = (Path(__file__).parents[2] / "docs/roster.md").read_text(encoding="utf-8")
    text, listed = re.search(r"(?s)```csv\n(.*?)```.*?--json\n(.*?)```", manual).groups()
    assert json.loads(players("--json", text=text).out) == json.loads(listed)


def test_it_says_what_was_used_and_left_and_the_json_stays_clean(players):
    said = players("--json", text="Player,H/C,Phone,Team,Was\nAda Lee,,0123,Crown,Ada\nLate entries:")
    assert (
        said.out == '[{"name": "Ada Lee", "rating": 1500, "handicap": 0, "team": "Crown", "was": ["Ada"]}]\n'
    )
    assert said.err.splitlines() == [
        "scoreboard: Columns used: Player (name), H/C (handicap), Team, Was (earlier names)",
        "scoreboard: Columns left: Phone",
        "scoreboard: Skipped line 3, as not a player: Late entries:",
        "scoreboard: Players: 1 new, 0 changed, 0 dropped",
    ]
    assert players().out.endswith("  Ada Lee (Crown), was Ada\n")


@pytest.mark.parametrize(
    ("text", "is_hinted"),
    [("Ada Lee", True), ("name,was\nAda Lee,Ada", False), ("Ben", False), ("Ada\nAda Lee", False)],
)
def test_a_name_that_seems_changed_brings_up_the_was_column(players, text, is_hinted):
    players(text="Ada")
    assert ("a column headed was" in players(text=text).err) == is_hinted


def test_the_file_is_the_new_roster(players):
    assert players("--json").out == "[]\n"
    players(text="Ada\nBen")
    players(text="name,handicap\nCy,-7")
    assert players().out == "Rating  Handicap  Name\n  1500        -7  Cy\n"


@pytest.mark.parametrize("text", ["", "name\n", "name,rating\nBen,lots"])
def test_a_bad_file_leaves_the_roster(players, tmp_path, text):
    players(text="Ada")
    assert "The roster is unchanged" in players(text=text, status=1).err
    assert roster.load(tmp_path / "data") == (Member("Ada"),)


def test_an_older_download_that_is_asked_for_comes_back(players, tmp_path):
    players(text="=Ada")
    exported = download(tmp_path / "data", tmp_path / "stick")[0] / "players.csv"
    players(text="Ben")
    players(exported)
    assert roster.load(tmp_path / "data") == (Member("=Ada"),)


def test_a_folder_that_cannot_be_written_is_named(players, tmp_path):
    (tmp_path / "data").touch()
    assert "data: Not a directory. The roster is unchanged" in players(text="Ada", status=1).err


def test_a_running_board_is_offered_the_roster(players, tmp_path):
    with disk.Lock(tmp_path / "data"):
        assert "running board" in players(text="Ada", status=1).err
        with listening(tmp_path / "data") as posted:
            assert "confirm it on the keys" in players(text="Ada").err
    assert posted.get_nowait()[1:] == ((Member("Ada"),), "Used names only")
    assert roster.load(tmp_path / "data") == ()

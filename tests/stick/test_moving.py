"""A stick meets a new card, a new name, and a board with damage."""

import os
import shutil

import pytest

from scoreboard.cli import main
from scoreboard.club import calibration, house_file, roster
from scoreboard.config.load import DEFAULT_CONFIG, load
from scoreboard.files.checked_lines import write_line
from scoreboard.model.house import House
from scoreboard.model.inputs import Roll
from scoreboard.model.member import Member
from scoreboard.snooker import Ball
from scoreboard.stick import match_files
from scoreboard.stick.config_copy import config_copy
from scoreboard.stick.folder import Folder
from scoreboard.system.stick.mount import OPTIONS
from tests.records.matches import TAGS, contents, download, garble, rows_of, store
from tests.stick.test_players import ADA, BEN, CY, Club

ODD_CONFIG = """
# The PIN is 4711
[board]
name = "Zoë's \\"best\\" table"  # hotspot password: 4711
[keys]
wiring = "none"
[numpad]
enabled = true
[numpad.map]
KEY_KP0 = "UNDO"
[[panel]]
type = "ssd1306"
bus = "i2c"
[[panel]]
type = "max7219"
[limits]
double_press = 0.25
"""


@pytest.fixture
def data(tmp_path):
    store(tmp_path / "data")
    return tmp_path / "data"


@pytest.fixture
def stick(tmp_path):
    return tmp_path / "stick"


@pytest.mark.parametrize(
    "text", ["", ODD_CONFIG, DEFAULT_CONFIG.read_text()], ids=["empty", "odd", "default"]
)
def test_the_config_is_copied_without_its_comments(data, stick, tmp_path, text):
    (config := tmp_path / "config.toml").write_text(text, encoding="utf-8")
    assert main(["export", "--data", str(data), "--to", str(stick), "--config", str(config)]) == 0
    (copy,) = stick.glob("*/config.toml")
    assert load(copy) == load(config)
    assert copy.read_bytes() == config_copy(load(config))
    assert b"4711" not in copy.read_bytes()


def test_a_table_that_is_renamed_takes_its_folder_along(data, stick, capsys):
    (download(data, stick)[0] / "notes.txt").write_text("Mine")
    shutil.copytree(stick / "Snooker", stick / "Last season")
    house_file.save(data, House(name="Table 2"))
    assert main(["export", "--data", str(data), "--to", str(stick)]) == 0
    assert f"{stick}/Table 2/index.html" in capsys.readouterr().out
    assert sorted(os.listdir(stick)) == ["All tables", "Last season", "Table 2"]
    assert (stick / "Table 2/notes.txt").exists()
    assert house_file.load(stick / "Table 2").name == "Table 2"


def test_another_tables_folder_is_not_taken_for_an_earlier_name(data, stick, tmp_path):
    (tmp_path / "unused").mkdir()
    store(tmp_path / "other")
    for board, name in (("unused", "Table 1"), ("other", "Table 2"), ("data", "All Tables")):
        download(tmp_path / board, stick, name)
    assert sorted(os.listdir(stick)) == ["All tables", "Table 1", "Table 2", "_All Tables"]


def test_another_cards_only_roster_calibration_and_settings_stay(data, stick, tmp_path):
    new = shutil.copytree(data, tmp_path / "new")
    for count, board in enumerate((data, new), 1):
        roster.save(board, [Member(f"Player {count}")])
        calibration.save(board, {count: {Ball.RED: [Roll(((9, 5, 2, 2),))]}})
        house_file.save(board, House(miss_limit=count))
        folder, _ = download(board, stick)
    roster.save(new, [CY])
    download(new, stick)
    for name in (roster.FILE, calibration.FILE, house_file.FILE):
        (earlier,) = (folder / "earlier").glob(name.replace(".", "-earlier-*."))
        assert earlier.read_bytes() == (data / name).read_bytes()
        assert (folder / name).read_bytes() == (new / name).read_bytes()


@pytest.mark.parametrize("was_missed", [False, True])
def test_an_edit_is_offered_though_the_download_moves_to_a_new_folder(tmp_path, was_missed):
    club = Club(tmp_path)
    path = store(club.data)
    club.insert()
    club.file.write_text("Cy")
    if was_missed:
        assert club.insert() == (CY,)
    garble(path, 4)
    assert club.insert() == club.insert() == (CY,)
    assert (club.stick / "Snooker (2)").exists()
    club.confirm(ADA, BEN, CY)
    assert club.insert() == ()


def test_an_empty_match_on_the_stick_does_not_move_the_download(data, stick, tmp_path):
    store(tmp_path / "unused", TAGS)
    download(tmp_path / "unused", stick)
    assert download(data, stick)[0].name == "Snooker"


def test_the_boards_losses_are_in_the_download_until_they_are_mended(data, stick):
    gone, zeroed = store(data), store(data)
    store(data)
    whole = {path: path.read_bytes() for path in (gone, zeroed)}
    gone.unlink()
    zeroed.write_bytes(whole[zeroed][:-700] + bytes(700))
    for _ in range(2):
        folder, outcome = download(data, stick)
        missing, damaged = (folder / "damage.txt").read_text().splitlines()
        assert missing == "Match 2 is missing"
        assert damaged.startswith(f"{outcome.warning}. ")
        assert "Match 3" in outcome.warning
        assert b'href="damage.txt"' in (folder / "index.html").read_bytes()
    for path, content in whole.items():
        path.write_bytes(content)
    assert "damage.txt" not in contents(download(data, stick)[0])


@pytest.mark.parametrize("fault", ["line", "page"])
def test_one_bad_match_stops_no_other_and_its_bytes_are_copied(data, stick, monkeypatch, fault):
    path = store(data, TAGS + "1")
    store(data)
    if fault == "line":
        path.write_bytes(path.read_bytes() + write_line(3, "call", {"call": "juggle", "position": 3}))
    else:
        page = match_files.match_page
        monkeypatch.setattr(
            match_files, "match_page", lambda match, *rest: {1: page, 3: page}[match.number](match, *rest)
        )
    for _ in range(2):
        folder, outcome = download(data, stick)
        assert {row["match"] for row in rows_of(folder / "matches.csv")} >= {"1", "3"}
        assert "Match 2" in outcome.warning
        assert next(folder.rglob(path.name)).read_bytes() == path.read_bytes()


def test_each_file_is_synced_under_its_new_name_as_fat_needs(data, stick, monkeypatch):
    steps, move = [], Folder.move
    monkeypatch.setattr(Folder, "move", lambda *given: steps.append(("move", given[-1])) or move(*given))
    monkeypatch.setattr(Folder, "sync", lambda _, name="": steps.append(("sync", name)))
    download(data, stick)
    moves = [index for index, (step, _) in enumerate(steps) if step == "move"]
    assert len(moves) > 8
    assert all(steps[index + 1] == ("sync", steps[index][1]) for index in moves)
    assert all("dirsync" in OPTIONS[kind].split(",") for kind in ("vfat", "exfat"))

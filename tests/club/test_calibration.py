import shutil
from pathlib import Path

import pytest

from scoreboard.club.calibration import load, save
from scoreboard.model.inputs import Lighting, Roll
from scoreboard.snooker import Ball
from tests.firmware.optics import taught

FORMAT_1 = '{"format":1,"pockets":{"3":{"white":[[[90,31,30,28],[1500,520,500,430]]],"red":[]}}}\n'
FORMAT_2 = (
    '{"format":2,"pockets":{"3":{"white":[{"samples":[[90,31,30,28]],"lighting":[[9,8,7,6],[4,3,2,1]]}]}}}\n'
)
FIXTURES = Path(__file__).parents[1] / "fixtures"


def test_no_file_means_nothing_is_taught(tmp_path):
    assert load(tmp_path) == {}


def test_what_is_saved_loads(tmp_path):
    save(tmp_path, {1: taught(), 6: taught()})
    assert load(tmp_path) == {1: taught(), 6: taught()}


@pytest.mark.parametrize(
    ("text", "balls"),
    [
        (FORMAT_1, {Ball.WHITE: [Roll(((90, 31, 30, 28), (1500, 520, 500, 430)))], Ball.RED: []}),
        (FORMAT_2, {Ball.WHITE: [Roll(((90, 31, 30, 28),), Lighting((9, 8, 7, 6), (4, 3, 2, 1)))]}),
    ],
)
def test_each_format_is_read(tmp_path, text, balls):
    (tmp_path / "calibration.json").write_text(text)
    assert load(tmp_path) == {3: balls}


def test_format_2_is_written_as_its_fixture_with_a_crc_added(tmp_path):
    save(tmp_path, load(FIXTURES / "calibration-2"))
    written = (tmp_path / "calibration.json").read_bytes().partition(b',"crc"')[0]
    assert written + b"}\n" == (FIXTURES / "calibration-2/calibration.json").read_bytes()


def test_a_pocket_from_format_1_stays_whole_when_another_is_calibrated(tmp_path):
    shutil.copy(FIXTURES / "calibration-1/calibration.json", tmp_path)
    old = load(tmp_path)
    assert [len(old[1][ball]) for ball in Ball] == [2] * len(Ball)
    save(tmp_path, old | {2: taught()})
    assert load(tmp_path) == {1: old[1], 2: taught()}


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        pytest.param("[" * 100_000, id="deep"),
        FORMAT_1[:40],
        FORMAT_1.replace('"3"', '"7"'),
        FORMAT_1.replace("red", "mauve"),
        FORMAT_1.replace("90,", ""),
        FORMAT_1.replace("90", "-1"),
        FORMAT_1.replace("90", "NaN"),
        FORMAT_1.replace(":1,", ":2,"),
        FORMAT_2.replace(",[4,3,2,1]", ""),
        FORMAT_2.replace("9,8", "9,-8"),
    ],
)
def test_damage_is_named(tmp_path, text):
    (tmp_path / "calibration.json").write_text(text)
    with pytest.raises(ValueError, match=r"calibration\.json is damaged: calibrate"):
        load(tmp_path)


def test_a_later_format_is_not_guessed_at(tmp_path):
    (tmp_path / "calibration.json").write_text('{"format":3}')
    with pytest.raises(ValueError, match="another version"):
        load(tmp_path)

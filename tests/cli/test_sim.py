import json

import pytest
from PIL import Image

from scoreboard.app.script import read_script
from scoreboard.cli import main


@pytest.fixture
def sim(tmp_path, capsys):
    def sim(script, *flags):
        (tmp_path / "keys").write_text(script, encoding="utf-8")
        status = main(["sim", "--script", str(tmp_path / "keys"), "--data", str(tmp_path / "data"), *flags])
        return status, *capsys.readouterr()

    return sim


def test_the_gaps_of_a_script():
    items = read_script("RED,RED set(A=1,B=2)\nwait:30,drop:red # FOUL\nnext").items
    assert [item.at for item in items] == [0, 0.5, 10.5, 50.5, 51, 61]


def test_the_final_position_in_words(sim):
    status, out, _ = sim('[Rules "american"] [A "Ada\x1b[2J"]\nRED PINK')
    assert status == 0 and "Ada [2J 7-0 Player B" in out and "Re-spot the pink" in out


def test_rules_picks_the_game(sim):
    assert json.loads(sim("FOUL", "--json")[1])["last"] == "F7"
    assert json.loads(sim("FOUL BROWN", "--json", "--rules", "international")[1])["scores"] == [0, 4]
    assert json.loads(sim("RED", "--json", "--rules", "international")[1])["scores"] == [0, 5]


def test_a_misspelt_script_plays_nothing(sim):
    status, out, _ = sim("RED\nBLAK", "--json")
    assert (status, json.loads(out)["line"], json.loads(out)["token"]) == (1, 2, "BLAK")
    assert json.loads(sim("", "--json")[1])["scores"] == [0, 0]


def test_an_illegal_correction_is_refused_with_its_place(sim):
    status, _, err = sim("RED\nset(colours=67)")
    assert status == 1 and "line 2, 'set(colours=67)': All six colours" in err


@pytest.mark.parametrize(
    ("panel", "size"),
    [("ssd1322", (256, 64)), ("ssd1306", (128, 64)), ("max7219", (64, 16)), ("hdmi", (1920, 1080))],
)
def test_png_is_the_panel_at_its_own_size(sim, tmp_path, panel, size):
    pictures = []
    for key in ("RED", "BLACK"):
        assert sim(key, "--panel", panel, "--png", str(tmp_path / "screen"))[0] == 0
        with Image.open(tmp_path / "screen") as picture:
            assert picture.size == size
            pictures.append(picture.tobytes())
    assert pictures[0] != pictures[1]

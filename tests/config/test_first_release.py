"""A config written for the first release loads, and its keys and pins are what they were."""

from pathlib import Path

import pytest

from scoreboard.config.load import load
from scoreboard.config.pins import claims
from scoreboard.model.inputs import Key

SHIPPED = Path(__file__).parent / "fixtures" / "configs-1"
SIXTEEN = "RED YELLOW GREEN BROWN BLUE PINK BLACK NEXT FOUL NOHIT REDOFF FREE AGAIN REPLACE UNDO MENU"
ROWS, COLUMNS = (5, 6, 13, 19), (12, 16, 20, 21)
DIRECT = (4, 17, 27, 22, 5, 6, 13, 19, 26, 14, 15, 23, 12, 16, 20, 21)
FIRST_BUILD = {*ROWS, *COLUMNS, 7, 8, 9, 10, 11, 18, 24, 25}


@pytest.fixture
def loaded(tmp_path):
    def load_text(text):
        (tmp_path / "config.toml").write_text(text)
        return load(tmp_path / "config.toml")

    return load_text


def pins_of(settings):
    return {claim.pin for claim in claims(settings)}


def test_the_first_sixteen_keys_keep_their_places():
    assert [(key.value, key.name) for key in Key][:16] == list(enumerate(SIXTEEN.split(), 1))


@pytest.mark.parametrize(
    ("name", "beams"),
    [("default", ()), ("1-keys", ()), ("2-beams", (4, 17, 27, 22, 23, 26)), ("3-colours", ())],
)
def test_a_shipped_config_keeps_its_keys_and_takes_no_new_pin(name, beams):
    settings = load(SHIPPED / f"{name}.toml")
    assert (settings.keys.wiring, settings.keys.rows, settings.keys.columns) == ("matrix", ROWS, COLUMNS)
    assert pins_of(settings) == {*FIRST_BUILD, *beams}


@pytest.mark.parametrize("pins", ["", f"pins = {list(DIRECT)}"])
def test_sixteen_keys_on_their_own_pins_stay_there(loaded, pins):
    settings = loaded(f"[keys]\nwiring = 'direct'\n{pins}")
    assert settings.keys.pins == DIRECT
    assert pins_of(settings) == {*FIRST_BUILD, *DIRECT}


@pytest.mark.parametrize(("wiring", "taken"), [("matrix", FIRST_BUILD), ("direct", {*FIRST_BUILD, *DIRECT})])
def test_every_pin_that_was_free_is_still_free(loaded, wiring, taken):
    for pin in set(range(2, 28)) - taken:
        assert loaded(f"[keys]\nwiring = '{wiring}'\n[buzzer]\npin = {pin}").buzzer.pin == pin


def test_a_numpad_map_keeps_its_meanings(loaded):
    lines = [f"KEY_F{number} = '{name}'" for number, name in enumerate(SIXTEEN.split(), 1)]
    settings = loaded("[numpad]\nenabled = true\n[numpad.map]\n" + "\n".join(lines))
    assert [meaning for _, meaning in settings.numpad.map] == SIXTEEN.split()

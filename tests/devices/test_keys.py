import time

import pytest
from gpiozero import OutputDevice

from scoreboard.config.settings import Keys
from scoreboard.devices import keys
from scoreboard.devices.errors import DeviceError
from scoreboard.devices.keys import open_keys
from scoreboard.devices.probes import held_keys
from scoreboard.model.inputs import Key
from tests.devices.keypad import FIVE_ROWS, TWENTY_PINS, DirectKeypad, MatrixKeypad
from tests.devices.wires import wait_until
from tests.system.doctor_pi import Grounded


def listen(keypad, heard):
    return open_keys(keypad.settings, lambda press: heard.append(press.key), lambda: keypad.factory)


def let_it_scan(keypad):
    changes = keypad.changes
    wait_until(lambda: keypad.changes > changes + 40)


@pytest.mark.parametrize(
    ("wiring", "settings", "count"),
    [
        (DirectKeypad, None, 16),
        (MatrixKeypad, None, 16),
        (DirectKeypad, TWENTY_PINS, 20),
        (MatrixKeypad, FIVE_ROWS, 20),
    ],
)
def test_each_key_is_heard_once_a_press(wiring, settings, count):
    keypad, heard, pressed = wiring(settings), [], []
    with listen(keypad, heard):
        for key in [*list(Key)[:count], Key.MENU]:
            pressed.append(key)
            keypad.down(key)
            wait_until(lambda: heard == pressed)
            keypad.up(key)
            keypad.settle()
    assert heard == pressed


@pytest.mark.parametrize("wiring", [DirectKeypad, MatrixKeypad])
def test_a_bouncing_key_is_one_press(monkeypatch, wiring):
    monkeypatch.setattr(keys, "SETTLE", 30)
    keypad, heard = wiring(), []
    with listen(keypad, heard):
        for _ in range(8):
            keypad.down(Key.RED)
            wait_until(lambda: heard)
            time.sleep(keys.SCAN)
            keypad.up(Key.RED)
            time.sleep(keys.SCAN)
    assert heard == [Key.RED]


def test_the_matrix_is_left_alone_at_rest_and_a_spike_is_no_press():
    keypad, heard = MatrixKeypad(), []
    with listen(keypad, heard):
        keypad.settle()
        changes = keypad.changes
        keypad.columns[0].drive_low()
        wait_until(lambda: keypad.changes > changes)
        wait_until(lambda: keypad.changes == changes + 16)
        time.sleep(5 * keys.SCAN)
        assert keypad.changes == changes + 16
    assert heard == []


def test_three_keys_down_conjure_no_fourth():
    keypad, heard = MatrixKeypad(), []
    with listen(keypad, heard):
        for key in (Key.RED, Key.BLUE, Key.YELLOW):
            keypad.down(key)
            let_it_scan(keypad)
        keypad.up(Key.BLUE)
        let_it_scan(keypad)
    assert heard == [Key.RED, Key.BLUE]
    assert not keypad.has_shorted


def test_a_stuck_key_is_no_press_and_the_others_still_work():
    keypad, heard = MatrixKeypad(), []
    keypad.down(Key.RED)
    with listen(keypad, heard):
        let_it_scan(keypad)
        keypad.down(Key.NEXT)
        wait_until(lambda: heard)
    assert heard == [Key.NEXT]


def test_a_pin_in_use_is_named_and_the_others_are_given_back():
    keypad = MatrixKeypad()
    with OutputDevice(21, pin_factory=keypad.factory), pytest.raises(DeviceError, match=r"Keys: .* GPIO 21"):
        listen(keypad, [])
    listen(keypad, []).close()


def test_the_doctor_finds_a_stuck_key_in_the_fifth_row():
    matrix, direct = MatrixKeypad(FIVE_ROWS), DirectKeypad(TWENTY_PINS)
    matrix.down(Key.CLOCK)
    direct.factory.pin(TWENTY_PINS.pins[-1], pin_class=Grounded)
    assert held_keys(FIVE_ROWS, matrix.factory) == [Key.CLOCK]
    assert held_keys(TWENTY_PINS, direct.factory) == [Key.B]


def test_no_keys_need_no_pins():
    assert open_keys(Keys("none"), print, pytest.fail) is None

import errno
import os
import re
import struct
import subprocess
import sys
import types
from pathlib import Path

import pytest

from scoreboard.config.load import DEFAULT_CONFIG, load
from scoreboard.config.settings import Keys, Numpad
from scoreboard.devices import numpad
from scoreboard.devices.errors import DeviceError
from scoreboard.devices.numpad import find_numpads, open_numpad
from scoreboard.devices.numpad_keys import STANDARD_MAP
from scoreboard.model.inputs import Fault, Key, Press
from tests.devices.wires import wait_until

PAGE = Path(__file__).parents[2] / "docs" / "keypads.md"
USB, CEC = 0x03, 0x1E


@pytest.fixture
def evdev():
    return pytest.importorskip("evdev")


@pytest.fixture
def plug(evdev, monkeypatch, tmp_path):
    """Event devices as named pipes. evdev reads real event records, and only the ioctls are answered here."""
    plugged = {}

    class Socket:
        def __init__(self, name, bus=USB, keys=tuple(STANDARD_MAP)):
            self.path, self.bus, self.keys, self.is_grabbed = tmp_path / name, bus, keys, False
            os.mkfifo(self.path)
            self.file = os.open(self.path, os.O_RDWR)
            self.milliseconds = 0
            plugged[str(self.path)] = self

        def send(self, name, value):
            self.milliseconds += 8
            kind = evdev.ecodes.EV_SYN if name.startswith("SYN_") else evdev.ecodes.EV_KEY
            record = struct.pack(
                "llHHi", *divmod(1000 * self.milliseconds, 10**6), kind, evdev.ecodes.ecodes[name], value
            )
            os.write(self.file, record + struct.pack("llHHi", 0, 0, evdev.ecodes.EV_SYN, 0, 0))

        def unplug(self):
            del plugged[str(self.path)]
            self.send("KEY_NUMLOCK", 0)
            os.close(self.file)
            self.path.unlink()

    class Device(evdev.eventio.EventIO):
        def __init__(self, path):
            self.socket, self.name = plugged[path], Path(path).name
            self.fd = os.open(path, os.O_RDWR | os.O_NONBLOCK)
            self.info = types.SimpleNamespace(bustype=self.socket.bus)

        def capabilities(self, absinfo):
            return {evdev.ecodes.EV_KEY: [evdev.ecodes.ecodes[name] for name in self.socket.keys]}

        def grab(self):
            self.socket.is_grabbed = True

        def read(self):
            if self.socket not in plugged.values():
                raise OSError(errno.ENODEV, "No such device")
            return super().read()

        def close(self):
            self.socket.is_grabbed = False
            os.close(self.fd)

    monkeypatch.setattr(evdev, "InputDevice", Device)
    monkeypatch.setattr(evdev, "list_devices", lambda: list(plugged))
    monkeypatch.setattr(numpad, "LOOK", 0.01)
    return Socket


@pytest.fixture
def typed(plug):
    """The presses from a pad. `+X` and `-X` are a key going down and up, and `X` is both."""

    def type_on_pad(events, **changes):
        posted, pad = [], plug("event0")
        last = ("KEY_F12", "REDOFF")
        device = open_numpad(Numpad(True, (*changes.items(), last)), posted.append)
        for word in [*events.split(), "F12"]:
            if word == "lost":
                pad.send("SYN_DROPPED", 0)
            elif word == "wait":
                pad.milliseconds += 300
            else:
                for value in {"+": [1], "-": [0]}.get(word[0], [1, 0]):
                    pad.send(f"KEY_{word.lstrip('+-')}", value)
        try:
            wait_until(lambda: any(isinstance(it, Press) and it.key is Key.REDOFF for it in posted))
        finally:
            device.close()
        return [it for it in posted if isinstance(it, Press)][:-1]

    return type_on_pad


def names(presses):
    return " ".join(press.key.name for press in presses)


def test_a_numpad_comes_and_goes(plug):
    posted = []

    def heard():
        return [
            it.key if isinstance(it, Press) else it.text for it in posted if isinstance(it, Press | Fault)
        ]

    others = [plug("event0", bus=CEC), plug("event1", keys=["KEY_POWER"])]
    device = open_numpad(Numpad(enabled=True), posted.append)
    wait_until(lambda: heard() == ["No numpad"])
    for _ in range(2):
        posted.clear()
        pad = plug("event2")
        wait_until(lambda pad=pad: pad.is_grabbed)
        for name, value in [("KEY_NUMLOCK", 1), ("KEY_KP1", 1), ("KEY_KP1", 2), ("KEY_KP1", 0), ("KEY_7", 1)]:
            pad.send(name, value)
        wait_until(lambda: Key.BLACK in heard())
        pad.unplug()
        wait_until(lambda: heard() == ["", Key.RED, Key.BLACK, "No numpad"])
    assert not any(other.is_grabbed for other in others)
    device.close()


def test_numpads_are_listed(plug):
    with pytest.raises(DeviceError, match="none is plugged in"):
        find_numpads(Numpad())
    plug("event3")
    assert find_numpads(Numpad()) == ["event3"]


def test_the_config_is_laid_over_the_standard_map(typed):
    presses = typed("KP0 TAB KPDOT KP5", KEY_KP0="UNDO", KEY_TAB="MENU", KEY_KPDOT="none")
    assert names(presses) == "UNDO MENU BLUE"


@pytest.mark.parametrize(
    "events",
    [
        "+LEFTALT KP6 KP1 -LEFTALT +LEFTALT KP4 KP0 -LEFTALT +RIGHTALT KP0 KP4 KP1 -RIGHTALT",
        "NUMLOCK +LEFTALT KP6 KP1 -LEFTALT NUMLOCK +LEFTALT LEFT INSERT -LEFTALT +LEFTALT LEFT END -LEFTALT",
        "KPEQUAL +LEFTSHIFT 9 0 -LEFTSHIFT",
    ],
)
def test_a_sign_sent_as_several_keys_is_one_key_and_no_ball(typed, events):
    signs = {"KEY_KPEQUAL": "MENU", "KEY_KPLEFTPAREN": "FOUL", "KEY_KPRIGHTPAREN": "NEXT"}
    assert names(typed(f"{events} KP1 9", **signs)) == "MENU FOUL NEXT RED AGAIN"


@pytest.mark.parametrize("code", ["", "KP3 KP6", "KP6 KP1 " * 50])
def test_any_other_alt_code_does_nothing(typed, code):
    assert names(typed(f"+LEFTALT {code} -LEFTALT KP2")) == "YELLOW"


def test_a_lost_release_of_alt_does_not_silence_the_pad(typed):
    assert names(typed("+LEFTALT KP6 lost KP2")) == "YELLOW"


def test_a_map_may_make_a_key_of_alt(typed):
    assert names(typed("+LEFTALT KP6 -LEFTALT", KEY_LEFTALT="MENU")) == "MENU PINK"


def test_numlock_makes_no_difference(typed):
    off = typed("END DOWN PAGEDOWN LEFT KP5 RIGHT HOME UP PAGEUP INSERT DELETE")
    assert names(off) == "RED YELLOW GREEN BROWN BLUE PINK BLACK FREE AGAIN MENU UNDO"


def test_with_numlock_off_a_key_follows_its_digit_unless_the_map_names_it(typed):
    changes = {"KEY_KP0": "UNDO", "KEY_KP1": "none", "KEY_HOME": "NEXT", "KEY_UP": "none"}
    assert names(typed("INSERT END HOME UP KP7 KP8", **changes)) == "UNDO NEXT BLACK FREE"


@pytest.mark.parametrize(
    "events",
    [
        "KPLEFTPAREN KPEQUAL TAB KPRIGHTPAREN",
        "+LEFTALT KP4 KP0 -LEFTALT EQUAL TAB +LEFTSHIFT 0 -LEFTSHIFT",
        "+NUMLOCK wait KP4 KP5 KP8 KP6 -NUMLOCK",
        "+NUMLOCK wait LEFT 5 UP RIGHT -NUMLOCK",
    ],
)
def test_the_fifth_row_is_on_spare_keys_or_under_numlock_and_is_no_digit(typed, events):
    presses = typed(f"{events} KP4")
    assert names(presses) == "A BREAK CLOCK B BROWN"
    assert [press.digit for press in presses] == [None, None, None, None, 4]


@pytest.mark.parametrize(
    "events",
    ["NUMLOCK KP4 NUMLOCK wait KP6", "+NUMLOCK +KP4 wait KP6 -KP4 -NUMLOCK", "NUMLOCK wait KP4 KP6"],
)
def test_a_numlock_that_is_tapped_or_sent_by_the_pad_changes_no_key(typed, events):
    assert names(typed(events)) == "BROWN PINK"


def test_a_map_that_already_uses_the_spare_keys_keeps_them(typed):
    changes = {"KEY_TAB": "MENU", "KEY_NUMLOCK": "UNDO", "KEY_EQUAL": "none"}
    assert names(typed("TAB EQUAL +NUMLOCK wait KP4 -NUMLOCK", **changes)) == "MENU UNDO BROWN"


@pytest.mark.parametrize(
    "events",
    [
        "KP0 KP1 KP2 KP3 KP4 KP5 KP6 KP7 KP8 KP9",
        "0 1 2 3 4 5 6 7 8 9",
        "INSERT END DOWN PAGEDOWN LEFT KP5 RIGHT HOME UP PAGEUP",
    ],
)
def test_a_digit_key_is_its_own_digit_whatever_board_key_it_is(typed, events):
    presses = typed(f"{events} KPPLUS KPENTER", KEY_KP9="BREAK", KEY_KP1="BLACK")
    assert [press.digit for press in presses] == [*range(10), None, None]


def test_an_unknown_key_name_comes_with_its_fix(evdev):
    with pytest.raises(DeviceError, match=r"KEY_KPENTRE.*Did you mean KEY_KPENTER\?"):
        open_numpad(Numpad(enabled=True, map=(("KEY_KPENTRE", "NEXT"),)), print)


def test_evdev_is_needed_only_when_the_numpad_is_enabled():
    program = """
import sys
sys.modules["evdev"] = None
from scoreboard.devices.numpad import open_numpad, settings
print(open_numpad(settings.Numpad(), print))
open_numpad(settings.Numpad(enabled=True), print)
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert result.stdout == "None\n"
    assert "apt install python3-evdev" in result.stderr


def test_the_manual_has_the_standard_map():
    rows = re.findall(r"^\|[^|]+\| `([A-Z]+)` \| (`KEY_.*) \|$", PAGE.read_text(), re.MULTILINE)
    assert {name: Key[key] for key, names in rows for name in re.findall(r"KEY_\w+", names)} == STANDARD_MAP
    assert set(STANDARD_MAP.values()) == set(Key)


def test_the_manuals_examples_load(tmp_path):
    examples = re.findall(r"(?s)```toml\n(.*?)```", PAGE.read_text())
    assert examples
    for example in examples:
        (tmp_path / "config.toml").write_text(example)
        settings = load(tmp_path / "config.toml")
        assert settings.keys.has_fifth_row or settings.numpad.map


def test_the_manual_has_the_panels_layout():
    text, keys = PAGE.read_text(), Keys()
    assert "| | " + " | ".join(f"GPIO {pin}" for pin in keys.columns) + " |" in text
    for y, pin in enumerate(load(DEFAULT_CONFIG).keys.rows):
        row = range(4 * y, 4 * y + 4)
        assert f"| GPIO {pin} | " + " | ".join(f"`{Key(n + 1).name}`" for n in row) + " |" in text
    for number, pin in enumerate(keys.pins, 1):
        assert f"| `{Key(number).name}` {pin} |" in text

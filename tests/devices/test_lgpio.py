"""gpiozero's real LGPIOFactory, where mock pins behave differently. tests/appliance adds the real lgpio."""

import sys
import time
from contextlib import closing
from types import SimpleNamespace

import pytest
from gpiozero.pins import local

from scoreboard.config.settings import Buzzer, Keys, Pockets
from scoreboard.devices.buzzer import open_buzzer
from scoreboard.devices.errors import DeviceError
from scoreboard.devices.keys import open_keys
from scoreboard.devices.pins import Pins
from scoreboard.devices.pockets.beams import Beams
from scoreboard.model.inputs import Drop
from scoreboard.model.view import Sound
from tests.devices.wires import wait_until

BEAMS = Pockets("beams")


class Lgpio:
    """The calls that gpiozero makes, on a chip whose inputs are all high."""

    SET_PULL_NONE, SET_PULL_UP, SET_PULL_DOWN = 128, 32, 64
    RISING_EDGE, FALLING_EDGE, BOTH_EDGES = 1, 2, 3
    IS_OUTPUT = 2
    error = OSError

    def __init__(self):
        self.busy, self.callbacks, self.modes, self.waves, self.levels = set(), [], {}, [], {}

    def gpiochip_open(self, chip):
        return 0

    def gpio_claim_input(self, handle, pin, flags=0):
        if pin in self.busy:
            raise self.error("GPIO busy")
        self.modes[pin] = flags

    def gpio_claim_output(self, handle, pin):
        self.gpio_claim_input(handle, pin, self.IS_OUTPUT)

    def gpio_get_mode(self, handle, pin):
        return self.modes[pin]

    def gpio_read(self, handle, pin):
        return 1

    def gpio_write(self, handle, pin, level):
        self.levels[pin] = level

    def tx_pwm(self, handle, pin, hertz, duty):
        self.waves.append((hertz, duty))
        # A wave that is stopped leaves the pin wherever it was.
        self.levels[pin] = True

    def callback(self, handle, pin, edges, function):
        self.callbacks.append((pin, function))
        return SimpleNamespace(cancel=lambda: self.callbacks.remove((pin, function)))

    def edge(self, pin, level, seconds):
        for function in [function for number, function in self.callbacks if number == pin]:
            function(0, pin, level, int(seconds * 1e9))

    gpiochip_close = gpio_free = gpio_claim_alert = gpio_set_debounce_micros = lambda *_: None


@pytest.fixture
def lgpio(monkeypatch):
    lgpio = Lgpio()
    monkeypatch.delenv("GPIOZERO_PIN_FACTORY", raising=False)
    monkeypatch.setitem(sys.modules, "lgpio", lgpio)
    monkeypatch.setattr(local, "get_pi_revision", lambda: 0xC03114)
    sys.modules.pop("gpiozero.pins.lgpio", None)
    yield lgpio
    del sys.modules["gpiozero.pins.lgpio"]


@pytest.fixture
def pins(lgpio):
    with closing(Pins()) as pins:
        yield pins


PARTS = {
    "beams": (26, lambda pins: Beams(BEAMS, print, pins.factory())),
    "direct keys": (21, lambda pins: open_keys(Keys("direct"), print, pins.factory)),
    "matrix": (21, lambda pins: open_keys(Keys("matrix"), print, pins.factory)),
    "buzzer": (18, lambda pins: open_buzzer(Buzzer("passive"), print, pins.factory)),
    "panel": (24, lambda pins: pins.command_line(24) and pins),
}


@pytest.mark.parametrize("part", ["beams", "direct keys", "matrix"])
def test_a_closed_part_leaves_no_callback_to_end_lgpios_thread(lgpio, pins, part):
    with closing(PARTS[part][1](pins)):
        assert lgpio.callbacks
    assert lgpio.callbacks == []


@pytest.mark.parametrize("part", PARTS)
def test_a_busy_pin_can_be_had_once_it_is_freed(lgpio, part):
    pin, open_part = PARTS[part]
    lgpio.busy.add(pin)
    # The service keeps the error too, and with it everything that the error refers to.
    with closing(Pins()) as pins, pytest.raises(DeviceError) as failure:
        open_part(pins)
    assert lgpio.callbacks == []
    lgpio.busy.clear()
    with closing(Pins()) as pins:
        open_part(pins).close()
    assert f"GPIO {pin} (GPIO busy)" in str(failure.value)


@pytest.mark.parametrize("first_tick", [time.monotonic(), 1.7e9], ids=["since the boot", "since 1970"])
def test_balls_heard_in_a_bunch_are_told_apart_by_the_kernels_ticks(lgpio, pins, first_tick):
    heard = []
    with closing(Beams(BEAMS, heard.append, pins.factory())):
        began = time.monotonic()
        for ball in range(25):
            lgpio.edge(4, 0, first_tick + ball)
            lgpio.edge(4, 1, first_tick + ball + 0.012)
        lgpio.edge(17, 0, first_tick + 25)
        wait_until(lambda: heard and heard[-1].pocket == 2)
    assert heard == [Drop(drop.at, pocket) for drop, pocket in zip(heard, [1] * 25 + [2], strict=True)]
    assert all(began <= drop.at <= time.monotonic() for drop in heard)


def test_a_beam_whose_clearing_is_heard_late_is_not_called_blocked(lgpio, pins, monkeypatch):
    monkeypatch.setattr("scoreboard.devices.pockets.beams.BLOCKED", 0)
    heard = []
    with closing(Beams(BEAMS, heard.append, pins.factory())):
        for pin in (4, 17):
            lgpio.edge(pin, 0, 1)
        wait_until(lambda: len(heard) >= 2)
    assert [type(event) for event in heard] == [Drop, Drop]


def test_a_passive_buzzer_has_no_wave_and_is_low_between_sounds(lgpio, pins):
    with closing(open_buzzer(Buzzer("passive"), print, pins.factory)) as buzzer:
        assert lgpio.waves == []
        buzzer.play(Sound.ACCEPTED)
        wait_until(lambda: lgpio.waves[-2:] == [(2400, 50), (0, 0)] and not lgpio.levels[18], 5)

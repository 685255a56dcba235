from contextlib import closing

import pytest
from gpiozero import InputDevice
from gpiozero.pins.mock import MockFactory

from scoreboard.config.settings import Pockets
from scoreboard.devices.errors import DeviceError
from scoreboard.devices.pockets import beams, open_pockets
from scoreboard.devices.pockets.beams import Beam
from scoreboard.model.inputs import Drop, Fault
from tests.firmware.processes import until

PINS = Pockets().pins


@pytest.fixture
def factory():
    with closing(MockFactory()) as factory:
        yield factory


def test_each_beam_names_its_pocket(factory):
    heard = []
    with closing(open_pockets(Pockets("beams"), heard.append, lambda: factory, {})):
        for pin in PINS:
            factory.pin(pin).drive_low()
            factory.pin(pin).drive_high()
        until(lambda: len(heard) == len(PINS))
    assert heard == [Drop(drop.at, pocket) for pocket, drop in enumerate(heard, 1)]


def test_a_receiver_may_go_high_when_blocked(factory, monkeypatch):
    monkeypatch.setattr(beams, "SHORTEST_GAP", 0)
    heard = []
    with closing(open_pockets(Pockets("beams", blocked="high"), heard.append, lambda: factory, {})):
        for pin in PINS:
            factory.pin(pin).drive_low()
        factory.pin(PINS[2]).drive_high()
        until(lambda: heard)
    assert [drop.pocket for drop in heard] == [3]


def test_a_blocked_beam_is_named_until_it_clears(factory, monkeypatch):
    monkeypatch.setattr(beams, "BLOCKED", 0.02)
    heard = []
    with closing(open_pockets(Pockets("beams"), heard.append, lambda: factory, {})):
        factory.pin(PINS[1]).drive_low()
        until(lambda: len(heard) == 2)
        factory.pin(PINS[1]).drive_high()
        until(lambda: len(heard) == 3)
    assert [each.text for each in heard if isinstance(each, Fault)] == ["Top right pocket blocked", ""]


@pytest.mark.parametrize(
    ("passages", "drops"),
    [
        pytest.param([(0, 0.012)], 1, id="a fast ball"),
        pytest.param([(0, 0.002), (0.004, 0.1), (0.105, 0.11)], 1, id="chatter"),
        pytest.param([(0, 0.05), (0.1, 0.15)], 2, id="two balls"),
        pytest.param([(0, 0.047), (0.052, 0.1)], 2, id="touching balls, fast"),
        pytest.param([(0, 0.19), (0.2, 0.201), (0.206, 0.39), (0.406, 0.58)], 3, id="three, slow"),
        pytest.param([(0, 0.015), (0.02, 0.19), (0.195, 0.21)], 1, id="slow chatter"),
        pytest.param([(0, 9), (9.2, 9.3), (12, 12.1)], 2, id="a stuck ball, a hand, and the next ball"),
    ],
)
def test_balls_are_counted(passages, drops):
    beam = Beam(False, 0)
    counted = 0
    for start, end in passages:
        counted += beam.block(start) + beam.clear(end)
    assert counted == drops


def test_a_beam_blocked_from_the_start_is_a_fault_and_no_ball():
    beam = Beam(True, 10)
    assert beam.stuck_at == 13
    assert not beam.block(10)


def test_a_pin_in_use_is_explained_and_the_others_are_freed(factory):
    with InputDevice(PINS[3], pin_factory=factory):
        with pytest.raises(DeviceError, match="Middle right beam: cannot use GPIO 22"):
            open_pockets(Pockets("beams"), print, lambda: factory, {})
        InputDevice(PINS[0], pin_factory=factory).close()


def test_no_pockets_open_no_pins():
    open_pockets(Pockets(), print, pytest.fail, {}).close()

import sys

import pytest
from gpiozero.pins.mock import MockFactory

from scoreboard.config.settings import Panel
from scoreboard.devices.panels.bus import open_bus
from scoreboard.devices.pins import Pins
from tests.devices import chips
from tests.devices.wires import attach_i2c, attach_spi


def listening(chip, reset):
    """Gives the level of the reset pin at each command that the chip gets."""
    levels = []
    chip.command = lambda *_: levels.append(reset.state)
    return levels


@pytest.mark.parametrize(("name", "hertz"), [("sh1106", 4_000_000), ("ssd1322", 8_000_000)])
def test_the_clock_is_within_the_controllers_rating(monkeypatch, name, hertz):
    attach_spi(monkeypatch, {(0, 0): (chips.CHIPS[name](), None)})
    speeds = []
    speed = property(fset=lambda _, value: speeds.append(value))
    monkeypatch.setattr(sys.modules["spidev"].SpiDev, "max_speed_hz", speed, raising=False)
    open_bus(Panel(name), Pins(MockFactory()))
    assert speeds == [hertz]


@pytest.mark.parametrize("panel", [Panel("ssd1322"), Panel("ssd1309", "i2c", reset=25)])
def test_a_long_reset_ends_before_the_first_command(monkeypatch, panel):
    factory, chip = MockFactory(), chips.CHIPS[panel.type]()
    attach_spi(monkeypatch, {(0, 0): (chip, factory.pin(24))})
    attach_i2c(monkeypatch, {0x3C: chip})
    levels = listening(chip, factory.pin(25))
    pins = Pins(factory)
    open_bus(panel, pins).command(0xAE)
    assert set(levels) == {True}
    _, rise = factory.pin(25).states
    assert rise.timestamp >= 0.1


def test_an_i2c_panel_with_no_reset_needs_no_pins(monkeypatch):
    chip = chips.Ssd1306()
    attach_i2c(monkeypatch, {0x3C: chip})
    monkeypatch.setattr(Pins, "factory", pytest.fail)
    open_bus(Panel("ssd1306", "i2c", reset=None), Pins()).command(0xAF)
    assert chip.is_on

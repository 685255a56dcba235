import threading
import time

import pytest
from gpiozero.pins.mock import MockFactory

from scoreboard.config.settings import Panel
from scoreboard.devices.panels import display, framebuffer
from scoreboard.devices.panels.display import PanelDisplay
from scoreboard.devices.panels.pixels import packer
from scoreboard.devices.pins import Pins
from scoreboard.model.view import View
from scoreboard.screens import open_screen
from tests.devices import chips
from tests.devices.chips import shows
from tests.devices.wires import RGB565, Monitor, attach_i2c, attach_spi, wait_until

OLED = Panel("ssd1306", "i2c", reset=None)


def view(score, **more):
    return View(names=(("Ada",), ("Ben",)), scores=(score, 0), on="red", reds=15, **more)


def picture(panel, shown, size=None):
    screen = open_screen(panel, size)
    screen.draw(shown, 0.0)
    return screen.image


def wait_for(chip, panel, shown):
    image = picture(panel, shown)
    wait_until(lambda: shows(chip, image))


@pytest.fixture
def faults():
    return []


@pytest.fixture
def start(faults):
    started = []

    def start(panel, pins=None):
        pins = pins or Pins()
        started.append(PanelDisplay(panel.type, panel, "", pins, lambda fault: faults.append(fault.text)))
        return started[-1]

    yield start
    for each in started:
        each.close()


def test_an_i2c_oled_is_silent_when_idle_and_off_when_asleep(monkeypatch, start):
    monkeypatch.setattr(display, "REFRESH", 0.001)
    chip = chips.Ssd1306()
    attach_i2c(monkeypatch, {0x3C: chip})
    oled = start(OLED)
    oled.show(view(1))
    wait_for(chip, "ssd1306", view(1))
    received = chip.received
    oled.show(view(1))
    time.sleep(0.05)
    assert chip.received == received
    oled.show(view(1, is_asleep=True))
    wait_until(lambda: not chip.is_on)
    oled.show(view(8))
    wait_for(chip, "ssd1306", view(8))
    oled.close()
    assert not chip.is_on


def test_a_panel_that_comes_back_is_set_up_and_redrawn(monkeypatch, start, faults):
    first, second = chips.Ssd1306(), chips.Ssd1306()
    plugged = {0x3C: first, 0x3D: second}
    attach_i2c(monkeypatch, plugged)
    oleds = [start(OLED), start(OLED._replace(address=0x3D))]
    for score in (1, 8):
        for oled in oleds:
            oled.show(view(score))
        for chip in list(plugged.values()):
            wait_for(chip, "ssd1306", view(score))
        plugged.pop(0x3C, None)
    wait_until(lambda: faults == ["ssd1306 failed"])
    first.power_on()
    plugged[0x3C] = first
    wait_for(first, "ssd1306", view(8))
    wait_until(lambda: faults == ["ssd1306 failed", ""])


@pytest.mark.parametrize("name", ["ssd1322", "ssd1306", "sh1106"])
def test_a_replugged_spi_oled_comes_back_by_itself_but_not_while_asleep(monkeypatch, start, name):
    monkeypatch.setattr(display, "REFRESH", 0.02)
    chip, pins = chips.CHIPS[name](), Pins(MockFactory())
    attach_spi(monkeypatch, {(0, 0): (chip, pins.factory().pin(24))})
    oled = start(Panel(name), pins)
    oled.show(view(57))
    wait_for(chip, name, view(57))
    with chip.lock:
        chip.power_on()
    wait_for(chip, name, view(57))
    oled.show(view(57, is_asleep=True))
    wait_until(lambda: not chip.is_on)
    received = chip.received
    time.sleep(0.1)
    assert chip.received == received


@pytest.mark.parametrize("name", ["ssd1322", "ssd1306", "sh1106"])
def test_an_idle_oled_shows_the_lesson_at_its_dimmest_and_is_sent_nothing_more(monkeypatch, start, name):
    monkeypatch.setattr(display, "REFRESH", 0.02)
    monkeypatch.setattr(display, "PAUSE", 0.0)
    chip, pins = chips.CHIPS[name](), Pins(MockFactory())
    attach_spi(monkeypatch, {(0, 0): (chip, pins.factory().pin(24))})
    oled = start(Panel(name, brightness=60), pins)
    register = 0xC1 if name == "ssd1322" else 0x81
    idle = view(57, is_asleep=True, lesson=(("Scored", "Your button, then the balls"),))
    for shown, contrast in ((view(57), 153), (view(57, brightness=100), 255), (idle, 2), (view(58), 153)):
        oled.show(shown)
        wait_for(chip, name, shown)
        wait_until(lambda contrast=contrast: chip.registers[register] == [contrast])
        if shown is idle:
            received = chip.received
            time.sleep(0.1)
            assert chip.received == received


@pytest.mark.parametrize("ours", ["tty8", "tty2"])
def test_the_monitor_is_repainted_after_alt_f1_and_back(monkeypatch, tmp_path, start, ours):
    monkeypatch.setattr(display, "REFRESH", 0.02)
    terminal, looks = [ours], []
    monkeypatch.setattr(framebuffer, "_active_terminal", lambda: looks.append(1) or terminal[0])
    monitor = Monitor(monkeypatch, tmp_path / "fb0")
    monitor.plug()
    start(Panel("hdmi", device=str(monitor.path))).show(view(57))
    expected = packer(RGB565)(picture("hdmi", view(57), monitor.size))
    wait_until(lambda: monitor.pixels() == expected)

    terminal[0] = "tty1"
    looks.clear()
    wait_until(lambda: looks)
    with monitor.path.open("r+b") as memory:
        memory.write(bytes(len(expected)))
    looks.clear()
    wait_until(lambda: len(looks) > 2)
    assert monitor.pixels() == bytes(len(expected)), "the login was painted over"
    terminal[0] = ours
    wait_until(lambda: monitor.pixels() == expected)


def test_a_stalled_panel_holds_nobody_up_and_skips_to_the_newest_view(monkeypatch, start):
    is_freed = threading.Event()

    class Stalling(chips.Ssd1306):
        def data(self, values):
            is_freed.wait(20)
            super().data(values)

    chip = Stalling()
    attach_i2c(monkeypatch, {0x3C: chip})
    oled = start(OLED)
    for score in range(148):
        oled.show(view(score))
    is_freed.set()
    wait_for(chip, "ssd1306", view(147))
    assert chip.received < 2 * 1100


def test_a_matrix_that_lost_its_registers_heals(monkeypatch, start):
    monkeypatch.setattr(display, "REFRESH", 0.02)
    chip = chips.Max7219()
    attach_spi(monkeypatch, {(0, 0): (chip, None)})
    start(Panel("max7219")).show(view(57))
    wait_for(chip, "max7219", view(57))
    with chip.lock:
        chip.power_on()
    wait_for(chip, "max7219", view(57))


def test_the_house_brightness_reaches_the_matrix_at_once(monkeypatch, start):
    chip = chips.Max7219()
    attach_spi(monkeypatch, {(0, 0): (chip, None)})
    matrix = start(Panel("max7219", brightness=60))
    for brightness, intensity in ((None, 9), (100, 15), (1, 0), (None, 9)):
        matrix.show(view(57, brightness=brightness))
        wait_until(lambda intensity=intensity: {each.get(0x0A) for each in chip.chips} == {intensity})


def test_a_long_prompt_scrolls_by_itself(monkeypatch, start):
    chip = chips.Max7219()
    attach_spi(monkeypatch, {(0, 0): (chip, None)})
    start(Panel("max7219")).show(view(0, prompt="That key means nothing just now", tone="refused"))
    seen = set()
    wait_until(lambda: seen.add(chip.picture().tobytes()) or len(seen) > 12)


def test_a_monitor_may_come_late_and_be_replaced(monkeypatch, tmp_path, start, faults):
    monkeypatch.setattr(display, "REFRESH", 0.02)
    monitor = Monitor(monkeypatch, tmp_path / "fb0")
    start(Panel("hdmi", device=str(monitor.path))).show(view(57))
    wait_until(lambda: faults == ["hdmi failed"])
    for size in [(1280, 720), (1280, 800)]:
        monitor.plug(size)
        expected = packer(RGB565)(picture("hdmi", view(57), size))
        wait_until(lambda expected=expected: monitor.pixels() == expected and faults[-1] == "")

import random
import sys
import threading

import pytest
from gpiozero.pins.mock import MockFactory
from luma.led_matrix.device import max7219
from luma.oled import device as luma_oled
from PIL import Image

from scoreboard.config.settings import Panel
from scoreboard.devices.errors import DeviceError
from scoreboard.devices.panels import open_panel
from scoreboard.devices.panels.max7219 import Max7219
from scoreboard.devices.panels.oled import OLEDS
from scoreboard.devices.pins import Pins
from tests.devices import chips
from tests.devices.chips import CHIPS, shows
from tests.devices.wires import attach_i2c, attach_spi

# Stock luma still calls getdata().
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")

ANGLES = (0, 90, -90, 180)


def send(driver, image, boxes):
    if hasattr(driver, "send_columns"):
        driver.send_columns(image.transpose(Image.Transpose.TRANSPOSE).tobytes("raw", "1;R"))
    else:
        driver.send(image, boxes)


def noise(rng, mode, size):
    return Image.frombytes(mode, size, rng.randbytes(size[0] * size[1]))


def scribble(rng, image):
    """Changes the image in a few boxes: wholly, in a few pixels, or not at all."""
    boxes = []
    for _ in range(rng.randrange(4)):
        left, right = sorted(rng.sample(range(image.width + 1), 2))
        top, bottom = sorted(rng.sample(range(image.height + 1), 2))
        boxes.append((left, top, right, bottom))
        if rng.random() < 0.3:
            image.paste(noise(rng, image.mode, (right - left, bottom - top)), (left, top))
        for _ in range(rng.choice((0, 1, 5, 40))):
            image.putpixel((rng.randrange(left, right), rng.randrange(top, bottom)), rng.choice((0, 255)))
    return boxes


def first_picture(rng, panel, driver):
    return noise(rng, "L" if panel.type == "ssd1322" else "1", driver.size)


def check_random_run(panel, driver, chip, updates):
    rng = random.Random(repr(panel))
    image = first_picture(rng, panel, driver)
    for _ in range(updates):
        boxes = scribble(rng, image)
        send(driver, image, boxes)
        assert shows(chip, image.rotate(180) if panel.upside_down else image)


@pytest.mark.parametrize("upside_down", [False, True])
@pytest.mark.parametrize("bus", ["spi", "i2c"])
@pytest.mark.parametrize("name", OLEDS)
def test_an_oled_holds_exactly_the_image(monkeypatch, name, bus, upside_down):
    panel, chip, pins = Panel(name, bus, upside_down=upside_down), CHIPS[name](), Pins(MockFactory())
    attach_spi(monkeypatch, {(0, 0): (chip, pins.factory().pin(24))})
    attach_i2c(monkeypatch, {0x3C: chip})
    check_random_run(panel, open_panel(panel, pins), chip, 50)


@pytest.mark.parametrize("upside_down", [False, True])
@pytest.mark.parametrize("is_reversed", [False, True])
@pytest.mark.parametrize("angle", ANGLES)
def test_the_matrix_holds_exactly_the_image(monkeypatch, angle, is_reversed, upside_down):
    panel = Panel("max7219", block_orientation=angle, blocks_reversed=is_reversed, upside_down=upside_down)
    chip = chips.Max7219(angle, is_reversed)
    attach_spi(monkeypatch, {(0, 0): (chip, None)})
    check_random_run(panel, open_panel(panel, Pins()), chip, 30)


class Recorder:
    def __init__(self):
        self.transfers = []

    def command(self, *values):
        self.transfers.append(("command", bytes(values)))

    def data(self, values):
        self.transfers.append(("data", bytes(values)))


@pytest.mark.parametrize("upside_down", [False, True])
@pytest.mark.parametrize("name", OLEDS)
def test_an_oleds_start_up_and_whole_frame_are_stock_lumas(name, upside_down):
    ours, theirs = Recorder(), Recorder()
    panel = Panel(name, brightness=100, upside_down=upside_down)
    driver = OLEDS[name](ours, panel)
    image = first_picture(random.Random(1), panel, driver)
    send(driver, image, [])

    class Stock(getattr(luma_oled, name)):
        def clear(self):
            self.contrast(255)
            self.display(image.convert(self.mode))

        def cleanup(self):
            pass

    Stock(theirs, rotate=2 if upside_down else 0)
    assert ours.transfers == theirs.transfers


@pytest.mark.parametrize("upside_down", [False, True])
@pytest.mark.parametrize("angle", ANGLES)
def test_the_matrixs_start_up_and_whole_frame_are_stock_lumas(angle, upside_down):
    ours, theirs = Recorder(), Recorder()
    image = noise(random.Random(1), "1", (64, 16))
    panel = Panel("max7219", brightness=100, block_orientation=angle, upside_down=upside_down)
    Max7219(ours, panel).send(image, [])

    class Stock(max7219):
        def clear(self):
            self.display(image)

        def cleanup(self):
            pass

    Stock(theirs, width=64, height=16, rotate=2 if upside_down else 0, block_orientation=angle, contrast=255)
    assert ours.transfers == theirs.transfers


@pytest.mark.parametrize(("name", "most"), [("ssd1322", 18), ("ssd1306", 14), ("sh1106", 8), ("max7219", 64)])
def test_only_what_changed_is_sent(name, most):
    chip = CHIPS[name]()
    driver = OLEDS.get(name, Max7219)(chip, Panel(name))
    image = Image.new("L" if name == "ssd1322" else "1", driver.size)
    whole = [(0, 0, *image.size)]
    send(driver, image, whole)
    before = chip.received
    send(driver, image, whole)
    assert chip.received == before
    image.putpixel((0, 0), 255)
    image.putpixel((image.width - 1, image.height - 1), 255)
    send(driver, image, whole)
    assert shows(chip, image)
    assert chip.received - before == most


@pytest.mark.parametrize("name", OLEDS)
def test_a_refresh_never_darkens_an_oled_or_changes_its_brightness_or_picture(name):
    chip, panel, seen = CHIPS[name](), Panel(name, brightness=20), set()
    driver = OLEDS[name](chip, panel)
    image = first_picture(random.Random(1), panel, driver)
    send(driver, image, [])
    contrast = 0xC1 if name == "ssd1322" else 0x81
    take_command, set_up = chip.take_command, set(chip.registers)

    def watch(value):
        take_command(value)
        seen.add((chip.is_on, *(chip.registers[contrast] or [51])))

    def watch_data(value, take_data=chip.take_data):
        take_data(value)
        seen.add((chip.is_on, *(chip.registers[contrast] or [51])))

    chip.take_command, chip.take_data = watch, watch_data
    chip.registers = {contrast: [51]}
    driver.refresh()
    assert seen == {(True, 51)}
    # On the SSD1322, 0xA4 turns every pixel off.
    assert set_up - set(chip.registers) == {0xA4 if name == "ssd1322" else 0xAE}
    assert shows(chip, image)


def test_two_panels_share_dc_and_reset(monkeypatch):
    pins = Pins(MockFactory())
    dc, reset = pins.factory().pin(24), pins.factory().pin(25)
    panels = [Panel("ssd1322"), Panel("ssd1306", chip_select=1)]
    wired = {(0, panel.chip_select): (CHIPS[panel.type](), dc) for panel in panels}
    attach_spi(monkeypatch, wired)
    passed = []

    def run(panel):
        check_random_run(panel, open_panel(panel, pins), wired[0, panel.chip_select][0], 30)
        passed.append(panel)

    threads = [threading.Thread(target=run, args=[panel]) for panel in panels]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(passed) == 2
    assert [state.state for state in reset.states] == [False, True]


@pytest.mark.parametrize(
    ("panel", "fix"),
    [
        (Panel(), "no /dev/spidev0.0. Turn SPI on"),
        (Panel("max7219", port=1, chip_select=2), "MAX7219: there is no /dev/spidev1.2"),
        (Panel("sh1106", "i2c", port=3), "no /dev/i2c-3. Turn I2C on"),
        (Panel("ssd1306", "i2c", address=0x3D), "nothing answers at 0x3D"),
    ],
)
def test_a_missing_panel_comes_with_its_fix(monkeypatch, panel, fix):
    attach_spi(monkeypatch, {})
    attach_i2c(monkeypatch, {})
    with pytest.raises(DeviceError, match=fix):
        open_panel(panel, Pins(MockFactory()))


def test_a_missing_library_comes_with_its_fix(monkeypatch):
    monkeypatch.setitem(sys.modules, "spidev", None)
    with pytest.raises(DeviceError, match="apt install python3-spidev"):
        open_panel(Panel(), Pins(MockFactory()))

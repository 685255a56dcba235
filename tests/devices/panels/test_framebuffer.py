import os
import pty
import random

import pytest
from luma.core.device import linux_framebuffer
from PIL import Image

from scoreboard.devices.errors import DeviceError
from scoreboard.devices.panels import framebuffer
from scoreboard.devices.panels.framebuffer import Framebuffer
from scoreboard.devices.panels.pixels import ChannelBits, PixelFormat, packer
from scoreboard.screens import open_screen
from scoreboard.screens.cells import Cell
from scoreboard.screens.painters import Tile
from tests.devices.wires import RGB565, Monitor
from tests.screens.views import frame_of_play


def pixel_format(bits, *fields):
    return PixelFormat(bits, *(ChannelBits(*field) for field in fields))


FORMATS = {
    "RGB565": RGB565,
    "BGR565": pixel_format(16, (0, 5), (5, 6), (11, 5)),
    "ARGB1555": pixel_format(16, (10, 5), (5, 5), (0, 5), (15, 1)),
    "RGB888": pixel_format(24, (16, 8), (8, 8), (0, 8)),
    "XRGB8888": pixel_format(32, (16, 8), (8, 8), (0, 8)),
    "XBGR8888": pixel_format(32, (0, 8), (8, 8), (16, 8)),
    "RGBX8888": pixel_format(32, (24, 8), (16, 8), (8, 8)),
    "BGRX8888": pixel_format(32, (8, 8), (16, 8), (24, 8)),
    "ARGB8888": pixel_format(32, (16, 8), (8, 8), (0, 8), (24, 8)),
}


@pytest.fixture
def monitor(monkeypatch, tmp_path):
    return Monitor(monkeypatch, tmp_path / "fb0")


def tile_of(image):
    return Tile("RGB", image.size, 0, (Cell(0, 0, *image.size, None, lambda: image.convert("RGBA"), ()),))


def noise(rng, size):
    return Image.frombytes("RGB", size, rng.randbytes(3 * size[0] * size[1]))


@pytest.mark.parametrize(("padding", "pan"), [(0, (0, 0)), (14, (3, 2))])
@pytest.mark.parametrize("name", FORMATS)
def test_the_memory_holds_exactly_the_image(monkeypatch, monitor, name, padding, pan):
    monkeypatch.setattr(framebuffer, "STRIP", 100)
    rng, pixel, step = random.Random(name), FORMATS[name], FORMATS[name].bits // 8
    monitor.plug((37, 20), pixel, padding, pan)
    driver = Framebuffer(str(monitor.path))
    image = noise(rng, driver.size)
    driver.send_tiles([(0, 0, tile_of(image))])
    for _ in range(20):
        left, right = sorted(rng.sample(range(38), 2))
        top, bottom = sorted(rng.sample(range(21), 2))
        patch = noise(rng, (right - left, bottom - top))
        image.paste(patch, (left, top))
        driver.send_tiles([(left, top, tile_of(patch))])
        memory = monitor.pixels()
        words = [int.from_bytes(memory[at : at + step], "little") for at in range(0, len(memory), step)]
        for (offset, length), band in zip(pixel[1:], image.convert("RGBA").split(), strict=True):
            assert [word >> offset & (1 << length) - 1 for word in words] == [
                level >> 8 - length for level in band.tobytes()
            ]
    driver.close()


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_whole_frame_is_stock_lumas(monitor):
    monitor.plug((64, 36))
    image = noise(random.Random(1), (64, 36))
    driver = Framebuffer(str(monitor.path))
    driver.send_tiles([(0, 0, tile_of(image))])
    assert monitor.pixels() == bytes(linux_framebuffer._linux_framebuffer__toRGB565(None, image))
    driver.close()
    assert not any(monitor.pixels())


@pytest.mark.parametrize("room", [1000, 1 << 20])
def test_kept_tiles_make_the_same_picture_and_stay_within_their_room(monkeypatch, monitor, room):
    monkeypatch.setattr(framebuffer, "KEPT_BYTES", room)
    monitor.plug((640, 360), padding=6)
    driver = Framebuffer(str(monitor.path))
    tiled, drawn = open_screen("hdmi", driver.size), open_screen("hdmi", driver.size)
    for view in frame_of_play(1):
        driver.show(tiled, view, 0.0)
        drawn.draw(view, 0.0)
        assert monitor.pixels() == packer(RGB565)(drawn.image)
        assert sum(len(row) for rows in driver._kept.values() for row in rows) <= room
    driver.close()


def test_only_the_tiles_are_written(monitor):
    monitor.plug((8, 8))
    driver = Framebuffer(str(monitor.path))
    driver.send_tiles([(0, 0, tile_of(Image.new("RGB", (8, 8))))])
    driver.send_tiles([(1, 1, tile_of(Image.new("RGB", (3, 2), "white")))])
    assert monitor.pixels().count(0xFF) == 3 * 2 * 2
    driver.close()


def test_the_consoles_cursor_is_hidden_and_brought_back(monkeypatch, monitor):
    ours, theirs = pty.openpty()
    monkeypatch.setattr(framebuffer, "CONSOLE", os.ttyname(theirs))
    monkeypatch.setattr(framebuffer.stat, "S_ISCHR", lambda mode: True)
    monitor.plug((8, 8))
    driver = Framebuffer(str(monitor.path))
    driver.send_tiles([(0, 0, tile_of(Image.new("RGB", (8, 8))))])
    assert b"\x1b[?25l" in os.read(ours, 100)
    driver.close()
    assert b"\x1b[?25h" in os.read(ours, 100)
    os.close(ours)
    os.close(theirs)


def test_what_is_no_framebuffer_is_refused(tmp_path):
    with pytest.raises(DeviceError, match="Plug the monitor in"):
        Framebuffer(str(tmp_path / "notes"))
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(DeviceError, match="not a framebuffer"):
        Framebuffer(str(tmp_path / "notes"))
    assert (tmp_path / "notes").read_text() == "mine"


def test_a_palette_is_refused(monitor):
    monitor.plug((8, 8), pixel_format(8, (0, 8), (0, 8), (0, 8)))
    with pytest.raises(DeviceError, match="8 bits a pixel"):
        Framebuffer(str(monitor.path))

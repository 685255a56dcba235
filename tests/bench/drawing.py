"""The CPU and the bus bytes that an update costs, against luma. docs/performance.md gives the method.

The board's side lays out each view, draws it and sends it as its panel's thread does. The baseline draws
the same cells on luma's `canvas` and sends them with `display()`. The OLEDs' bus only counts bytes, and
the framebuffer is a file in memory.
"""

import io
import os
import pickle
import statistics
import subprocess
import sys
import tempfile
import warnings
from functools import cache
from itertools import compress, count, pairwise
from pathlib import Path
from time import monotonic, process_time, sleep
from typing import NamedTuple
from unittest import mock

import pytest
from luma.core.device import linux_framebuffer
from luma.core.render import canvas
from luma.oled import device as luma
from PIL import ImageFont

from scoreboard.config.settings import Panel
from scoreboard.devices.panels.framebuffer import Framebuffer
from scoreboard.devices.panels.oled import OLEDS
from scoreboard.devices.panels.pixels import packer
from scoreboard.model.view import View
from scoreboard.screens import open_screen
from scoreboard.screens.fonts.bitmap import BitmapFont
from scoreboard.screens.fonts.outline import OutlineFont
from scoreboard.screens.hdmi.palette import BACKDROP
from tests.bench import Figure
from tests.devices.wires import RGB565, Monitor
from tests.screens.views import frame_of_play, opening

OLED_FRAMES, HDMI_FRAMES, STARTS = 20, 4, 30


class CountingBus:
    sent = 0

    def command(self, *values):
        self.sent += len(values)

    def data(self, values):
        self.sent += len(values)

    def cleanup(self):
        pass


class Cost(NamedTuple):
    seconds: float
    sent: int


class TunedFramebuffer(linux_framebuffer):
    """luma's device and diffing, with the board's own Pillow packing in place of its loop in Python."""

    pack = staticmethod(packer(RGB565))

    def display(self, image):
        for part, (left, top, right, bottom) in self.framebuffer.redraw(image):
            packed, length = memoryview(self.pack(part)), 2 * (right - left)
            for row in range(bottom - top):
                place = 2 * ((top + row) * self.width + left)
                os.pwrite(self.file.fileno(), packed[row * length : (row + 1) * length], place)


@cache
def _pillow_font(font):
    return ImageFont.truetype(font.path, font.height, layout_engine=ImageFont.Layout.BASIC)


def draw_the_usual_way(device, cells, backdrop=0):
    with canvas(device) as draw:
        if backdrop:
            draw.rectangle(device.bounding_box, backdrop)
        for left, top, right, bottom, ink, stencil, arguments in cells:
            fill = (ink,) * 3 if device.mode == "RGB" and isinstance(ink, int) else ink
            if isinstance(stencil, BitmapFont):
                draw.text((left, top), arguments[0], fill, _pillow_font(stencil))
            elif isinstance(stencil, OutlineFont):
                draw.text((left, top + stencil.baseline), arguments[0], fill, stencil.face, "ls")
            elif stencil is None:
                draw.rectangle((left, top, right - 1, bottom - 1), fill)
            else:
                picture = stencil(*arguments)
                draw._image.paste(picture if ink is None else fill, (left, top, right, bottom), picture)


class Race:
    """The board and its baselines, which take turns frame by frame so that a busy machine slows all alike."""

    def __init__(self, panel, driver, devices, bus=None):
        self.driver, self.devices, self.bus = driver, devices, bus or CountingBus()
        self.screen = open_screen(panel)
        self.backdrop = BACKDROP if panel == "hdmi" else 0
        for device in devices:
            device.persist = True  # Or luma would clear it at exit.

    def play(self, views):
        """For each view, the board's cost and then each baseline's."""
        pictures, board = [], []
        for view in views:
            board.append(self._cost(self.driver.show, self.screen, view, 0.0))
            pictures.append(self.screen.cells)
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            baselines = [
                [self._cost(draw_the_usual_way, device, cells, self.backdrop) for cells in pictures]
                for device in self.devices
            ]
        return list(zip(board, *baselines, strict=True))

    def warm(self, frames):
        self.play(frame_of_play(0))
        return [costs for seed in range(1, frames + 1) for costs in self.play(frame_of_play(seed))]

    def _cost(self, work, *arguments):
        self.bus.sent, start = 0, process_time()
        work(*arguments)
        return Cost(process_time() - start, self.bus.sent)


def _oled_race(panel):
    bus = CountingBus()
    return Race(panel, OLEDS[panel](bus, Panel(panel)), [getattr(luma, panel)(bus)], bus)


def first_frame():
    """Runs in a fresh process, where each side has drawn only the picture with which the board starts."""
    panel, first, views = pickle.load(sys.stdin.buffer)
    race = _oled_race(panel)
    race.play([first])
    pickle.dump(race.play(views), sys.stdout.buffer)


def _cold(panel):
    command = [sys.executable, "-c", f"from {__name__} import first_frame; first_frame()"]
    updates = []
    for seed in range(1, STARTS + 1):
        job = pickle.dumps((panel, opening(seed), frame_of_play(seed)))
        updates += pickle.loads(subprocess.check_output(command, input=job, cwd=Path(__file__).parents[2]))
    return updates


def _luma_framebuffer(kind, file):
    with mock.patch("builtins.open", side_effect=[io.StringIO("1920,1080"), io.StringIO("16"), file]):
        device = kind("/dev/fb0")
    device.file = file
    return device


def _hdmi():
    with (
        # A framebuffer is memory, so no side should pay for a disk's file system.
        tempfile.TemporaryDirectory(dir="/dev/shm") as folder,
        pytest.MonkeyPatch.context() as patch,
        Path(folder, "stock").open("w+b") as stock,
        Path(folder, "tuned").open("w+b") as tuned,
    ):
        monitor = Monitor(patch, Path(folder, "board"))
        monitor.plug((1920, 1080))
        driver = Framebuffer(str(monitor.path))
        devices = [_luma_framebuffer(linux_framebuffer, stock), _luma_framebuffer(TunedFramebuffer, tuned)]
        updates = Race("hdmi", driver, devices).warm(HDMI_FRAMES)
        driver.close()
        stock.flush()
        assert Path(stock.name).read_bytes() == Path(tuned.name).read_bytes(), "the baselines differ"
        return updates


def baseline_redraws(pause):
    """Redraws an SSD1322 the usual luma way, after a pause each time, and yields each redraw's wall time."""
    device, screen = luma.ssd1322(CountingBus()), open_screen("ssd1322")
    device.persist = True
    for seed in count():
        for view in frame_of_play(seed):
            screen.draw(view, 0.0)
            with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
                sleep(pause)
                start = monotonic()
                draw_the_usual_way(device, screen.cells)
                seconds = monotonic() - start
            yield seconds


def _cpu(name, updates, at_least, against=1):
    board = statistics.mean(costs[0].seconds for costs in updates)
    baseline = statistics.mean(costs[against].seconds for costs in updates)
    detail = f"{board * 1e3:.3f} ms against {baseline * 1e3:.3f} ms, mean of {len(updates)}"
    return Figure(f"CPU, {name}: times less", baseline / board, at_least=at_least, detail=detail)


def _bytes(name, updates, at_most):
    frames = [[View(), *frame_of_play(seed)] for seed in range(1, OLED_FRAMES + 1)]
    is_pot = [len(new.potted) > len(old.potted) for views in frames for old, new in pairwise(views)]
    pots = list(compress(updates, is_pot))
    board, baseline = (statistics.mean(cost.sent for cost in side) for side in zip(*pots, strict=True))
    detail = f"{board:.0f} against {baseline:.0f}, mean of {len(pots)}"
    return Figure(f"Bus bytes for a pot, {name}: share", board / baseline, at_most=at_most, detail=detail)


def measure_oleds():
    for panel, share in (("ssd1322", 0.5), ("ssd1306", 0.35)):
        name, warm = panel.upper(), _oled_race(panel).warm(OLED_FRAMES)
        yield _cpu(f"{name}, warm", warm, 6)
        yield _cpu(f"{name}, first frame after a start", _cold(panel), 6)
        yield _bytes(name, warm, share)


def measure_hdmi():
    updates = _hdmi()
    yield _cpu("1080p, against stock luma", updates, 8)
    yield _cpu("1080p, against luma with Pillow packing", updates, 6, against=2)


def measure():
    yield from measure_oleds()
    yield from measure_hdmi()

"""The whole board through `scoreboard run`: its answer to a key, its start, its memory and its idling.

Each figure comes from fresh processes (see board_rig.py) with the default config: a key matrix and a
buzzer on mock pins, and an SSD1322 on a spidev that only takes note. So time on the wire is left out.

Answer: from a key's pin falling to the last byte of the redraw, less the time inside fsync, over the
presses of whole frames. Buttons are charged the delay of lgpio's spike filter, which mock pins
lack. Presses take turns with the baseline's redraws, which run in this process. Both are timed by the
wall clock after the same pause, and are compared at the same percentile, so both meet the same load.

Start: from launching Python to the OLED's switch-on command, which follows its first picture, resuming
a match of three frames. The board and the bare import take turns, and the pair with the median ratio counts.
An OLED's reset takes 100 ms on any machine, so with it the ratio would depend on the machine's speed. The
target is therefore judged with a reset of 1 ms, and the ratio with the whole reset is printed beside it.

Memory: the peak resident size after 100,000 entries in one match, and of a restart on that match,
whichever is greater. To save time, fsync is skipped and the panel is left to skip views.

Idle: the bytes sent to an SSD1322, an SSD1306 and a MAX7219 from 1 to 14 minutes after a pot, and
asleep from 16 to 25 minutes, on a clock that runs 200 times too fast. The burn-in shift is turned off,
and the panels' refreshes are counted apart.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from tests.bench import Figure, board_rig
from tests.bench.drawing import baseline_redraws

ROOT = Path(__file__).parents[2]
STARTS = 61
PRESSES = 1000
PAUSE = 0.04
"""Seconds before each press, and before each of the baseline's redraws."""
BARE_IMPORT = """
import charset_normalizer, gpiozero, serial, luma.oled.device, PIL.ImageDraw, PIL.ImageFont
import time
print(time.monotonic(), open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


def _python(program):
    """The numbers that the program prints, after the time at which it was launched."""
    # An installed board has its bytecode, so these processes keep theirs whatever the environment says.
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}
    launched = time.monotonic()
    output = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, env=environment)
    return launched, *map(float, output.split())


def _rig(name, folder, *arguments):
    return _python(f"from tests.bench.board_rig import {name}; {name}{(str(folder), *arguments)}")


def _answers(folder, wiring):
    board_rig.configure_keys(folder, wiring)
    keys, redraws, turns = board_rig.FRAME.split(), baseline_redraws(PAUSE), []
    program = f"from tests.bench.board_rig import press_on_request; press_on_request{(folder, wiring)}"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", program], cwd=ROOT, **pipes) as board:
        for key in islice(cycle(keys), len(keys) + PRESSES):
            time.sleep(PAUSE)
            print(key, file=board.stdin, flush=True)
            turns.append((float(board.stdout.readline().split()[1]), next(redraws)))
        board.communicate()
    ours, theirs = (statistics.quantiles(side, n=100) for side in zip(*turns[len(keys) :], strict=True))
    for name, at in (("the median", 49), ("p99", 98)):
        detail = f"{ours[at] * 1e3:.2f} ms against {theirs[at] * 1e3:.2f} ms"
        ratio = ours[at] / theirs[at]
        yield Figure(f"Key to last byte at {name}, {wiring}: redraws", ratio, at_most=1, detail=detail)


def _start(folder, panel):
    Path(folder, "config.toml").write_text(f'[[panel]]\ntype = "{panel}"\n')
    _rig("enter", folder, 150)
    turns = [
        (_rig("start", folder, 0.001), _python(BARE_IMPORT), _rig("start", folder)) for _ in range(STARTS)
    ]
    times = [[ended - launched for launched, ended, _ in turn] for turn in turns]
    board, bare, _ = sorted(times, key=lambda turn: turn[0] / turn[1])[STARTS // 2]
    whole = statistics.median(with_reset / imports for _, imports, with_reset in times)
    detail = f"{board * 1e3:.0f} ms against {bare * 1e3:.0f} ms; {whole:.2f} with the whole reset"
    name = f"Start to first picture, {panel.upper()}: bare imports"
    return Figure(name, board / bare, at_most=1.8, detail=detail)


def _memory(folder):
    _, playing = _rig("enter", folder, 100_000)
    launched, shown, resuming = _rig("start", folder)
    *_, bare = _python(BARE_IMPORT)
    detail = (
        f"{playing / 1024:.1f} MB against {bare / 1024:.1f} MB; "
        f"a restart takes {resuming / 1024:.1f} MB and {shown - launched:.2f} s"
    )
    peak = max(playing, resuming)
    return Figure("Peak memory, 100,000 entries: bare imports", peak / bare, at_most=1.5, detail=detail)


def _idle(folder):
    _, sent, matrix, oleds = _rig("idle", folder)
    detail = f"and in refreshes {matrix:.0f} to the matrix and {oleds:.0f} to the SPI OLEDs"
    return Figure("Bus bytes while idle, but for refreshes", sent - matrix - oleds, at_most=0, detail=detail)


def measure():
    for wiring in ("matrix", "direct"):
        with tempfile.TemporaryDirectory() as folder:
            yield from _answers(folder, wiring)
    starts = [(_start, "ssd1322"), (_start, "ssd1306")]
    for figure, *arguments in [*starts, (_memory,), (_idle,)]:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "config.toml").touch()
            result = figure(folder, *arguments)
        yield result

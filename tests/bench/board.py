"""The whole board through `scoreboard run`: its answer to a key, its start, its memory and its idling.

Each figure comes from fresh processes (see board_rig.py) with the default config: a key matrix and a
buzzer on mock pins, and an SSD1322 on a spidev that only takes note. So time on the wire is left out.

Answer: from a key's pin falling to the last byte of the redraw, less the time inside fsync, over the
presses of whole frames. Buttons are charged the delay of lgpio's spike filter, which mock pins
lack. This is wall time at the 99th percentile, so it needs a quiet machine. Work that follows a
pause is slower, so the baseline's redraws, timed just before and after, get the same pause as the presses.
The ratio to redraws run back to back is printed beside it.

Start: from launching Python to the OLED's switch-on command, which follows its first picture, resuming
a match of three frames. The board and the bare import take turns, and the pair with the median ratio counts.
The program loads during the OLED's reset of 100 ms. A Pi needs far longer than that, but a fast machine
sleeps through the rest, so the ratio would depend on the machine. The target is therefore judged with a
reset of 1 ms, and the ratio with the whole reset is printed beside it.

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
from pathlib import Path

from tests.bench import Figure
from tests.bench.drawing import baseline_redraws

ROOT = Path(__file__).parents[2]
STARTS = 61
PAUSE = 0.04
"""Seconds between the rig's presses."""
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


def _answer(folder, wiring):
    before = baseline_redraws(PAUSE)
    _, *seconds = _rig("time_presses", folder, wiring, 500)
    baseline = statistics.median(before + baseline_redraws(PAUSE))
    slow, warm = statistics.quantiles(seconds, n=100)[98], statistics.median(baseline_redraws(0))
    detail = (
        f"{slow * 1e3:.2f} ms against {baseline * 1e3:.2f} ms; "
        f"the median is {statistics.median(seconds) * 1e3:.2f} ms; "
        f"{slow / warm:.2f} of a redraw with no pause before it"
    )
    return Figure(f"Key to last byte at p99, {wiring}: redraws", slow / baseline, at_most=1, detail=detail)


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
    return Figure(name, board / bare, at_most=1.5, detail=detail)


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
    answers = [(_answer, "matrix"), (_answer, "direct")]
    starts = [(_start, "ssd1322"), (_start, "ssd1306")]
    for figure, *arguments in [*answers, *starts, (_memory,), (_idle,)]:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "config.toml").touch()
            result = figure(folder, *arguments)
        yield result

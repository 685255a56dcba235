"""The pages beside a real board: what 50 watchers cost a key, how soon they see it, and the memory.

The board is board_rig.py's, with a key matrix and an SSD1322, and `scoreboard web` is a second process.
The watchers are sockets on loopback in this one, reading the live page's stream. Frames with 50 of them
and frames with none take turns on the same board, so that both meet the same load. Time inside fsync is
left out of key to panel, and counted in key to last phone.
"""

import selectors
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from tests.bench import Figure, board_rig
from tests.bench.board import ROOT, _python
from tests.web.rig import Club

PHONES = 50
TURNS = 8
KEYS = board_rig.FRAME.split()
LIMITS = "[limits]\ndouble_press = 0\nsame_stroke = 0\nhabit = 0\n"
BARE_IMPORT = """
import aiohttp.web, jinja2
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


class BenchClub(Club):
    def start_board(self):
        arguments = (str(self.data.parent), "matrix", 0.04)
        program = f"from tests.bench import board_rig; board_rig.press_on_request{arguments}"
        pipe = subprocess.PIPE
        self.board = subprocess.Popen(
            [sys.executable, "-c", program], cwd=ROOT, stdin=pipe, stdout=pipe, text=True
        )


def _await_event(phones):
    """Returns once every phone has read a whole new event."""
    with selectors.DefaultSelector() as waiting:
        for phone in phones:
            waiting.register(phone, selectors.EVENT_READ, bytearray())
        while waiting.get_map():
            ready = waiting.select(30)
            assert ready, "A phone was sent nothing"
            for key, _ in ready:
                received = key.fileobj.recv(1 << 16)
                assert received, f"A phone was dropped, after {key.data}"
                key.data.extend(received)
                if b'"\n\n' in key.data:
                    waiting.unregister(key.fileobj)
    return time.monotonic()


def _frame(club, watchers):
    """For each key of a frame, the seconds to the panel and to the last phone."""
    with ExitStack() as held:
        phones = [
            held.enter_context(socket.create_connection(("127.0.0.1", club.port))) for _ in range(watchers)
        ]
        for phone in phones:
            phone.sendall(b"GET /events/live HTTP/1.0\r\nHost: localhost\r\n\r\n")
        _await_event(phones)
        for key in KEYS:
            print(key, file=club.board.stdin, flush=True)
            seen_at = _await_event(phones)
            pressed_at, seconds = map(float, club.board.stdout.readline().split())
            yield seconds, seen_at - pressed_at


def _use_every_page(club):
    owner = club.owner()
    for path in (
        "/",
        "/overlay",
        "/remote",
        "/remote/match",
        "/owner/results",
        "/records/",
        "/owner/download.zip",
    ):
        assert owner.get(path).status == 200
    assert owner.upload(b"Ada\nBen\n").status == 200


def _peak_megabytes(process):
    return int(Path(f"/proc/{process.pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def measure():
    presses = {0: [], PHONES: []}
    with tempfile.TemporaryDirectory() as folder:
        club = BenchClub(Path(folder), LIMITS)
        club.config.write_text(club.config.read_text().replace("international", "american"))
        with club:
            list(_frame(club, PHONES))
            for watchers in (0, PHONES) * TURNS:
                presses[watchers] += _frame(club, watchers)
            watching = _peak_megabytes(club.pages)
            _use_every_page(club)
            peak = _peak_megabytes(club.pages)

    alone, watched = (statistics.quantiles([one for one, _ in presses[count]], n=100) for count in presses)
    for name, at in (("median", 49), ("p95", 94)):
        detail = f"{watched[at] * 1e3:.2f} ms against {alone[at] * 1e3:.2f} ms"
        yield Figure(
            f"Key to panel, {name}, {PHONES} phones: none",
            watched[at] / alone[at],
            at_most=1.25,
            detail=detail,
        )
    last = statistics.quantiles([seconds for _, seconds in presses[PHONES]], n=100)
    detail = f"the median is {last[49] * 1e3:.0f} ms"
    yield Figure(f"Key to the last of {PHONES} phones at p95, ms", last[94] * 1e3, at_most=100, detail=detail)
    bare = _python(BARE_IMPORT)[1] / 1024
    detail = f"{watching:.1f} MB against {bare:.1f} MB; {peak:.1f} MB once the owner has used every page"
    yield Figure(
        f"Web process's memory, {PHONES} phones: bare imports", watching / bare, at_most=1.5, detail=detail
    )

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "config.toml").touch()
        _, loaded = _python(
            f"from tests.bench.phones_rig import count_web_modules; count_web_modules({folder!r})"
        )
    yield Figure("Modules of the web in a board with the pages off", loaded, at_most=0)

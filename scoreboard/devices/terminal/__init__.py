"""A terminal as the board's keys, pockets, panel and buzzer.

One thread reads the keyboard and draws, so a slow link skips views and delays no entry. Output is
UTF-8 whatever the locale says, because over SSH the locale is often unset while the terminal is fine.
"""

import contextlib
import os
import select
import signal
import termios
import threading
import time
from types import FrameType
from typing import Any, Self

from scoreboard.config.settings import PanelType
from scoreboard.devices.errors import DeviceError
from scoreboard.devices.terminal.keyboard import Keyboard
from scoreboard.devices.terminal.page import TerminalPage
from scoreboard.model.inputs import Post, Stop
from scoreboard.model.view import Sound, View

INPUT, OUTPUT = 0, 1
# The alternate screen, with no cursor and no wrapping.
ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l"
LEAVE = "\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l"
CLEAR = "\x1b[2J"
BELL = "\a"
SOUND_SHOWN = 1.0


class Terminal:
    """Takes over the terminal for the length of a `with`, which must be on the main thread."""

    def __init__(self, panel: PanelType | None, font: str, post: Post) -> None:
        if not (os.isatty(INPUT) and os.isatty(OUTPUT)):
            raise DeviceError(
                "The simulator needs a terminal. Over SSH use `ssh -t`; without one, use `--script FILE`."
            )
        self._panel, self._font, self._post = panel, font, post
        self._size = _size()
        try:
            self._page = TerminalPage(panel, font, *self._size)
        except ValueError as error:
            raise DeviceError(str(error)) from None
        self._view: View | None = None
        self._sound: tuple[Sound, float] | None = None
        self._rings = False
        self._shown: list[str] = []
        self._writing = threading.RLock()
        self._is_open = False
        self._failure: Exception | None = None
        self._thread = threading.Thread(target=self._work, name="Terminal", daemon=True)

    def __enter__(self) -> Self:
        self._woken, self._waker = os.pipe()
        os.set_blocking(self._waker, False)
        handlers = dict.fromkeys((signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT), self._on_stop)
        handlers |= {signal.SIGTSTP: self._on_suspend, signal.SIGWINCH: self._on_resize}
        self._handlers = {number: signal.signal(number, handler) for number, handler in handlers.items()}
        self._take_over()
        self._is_open = True
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._is_open = False
        try:
            self._wake()
            self._thread.join(timeout=2)
        finally:
            self._hand_back()
            for number, handler in self._handlers.items():
                signal.signal(number, handler)
        os.close(self._woken)
        os.close(self._waker)
        if self._failure:
            raise self._failure

    def show(self, view: View) -> None:
        self._view = view
        self._wake()

    def play(self, sound: Sound) -> None:
        """Names the sound under the panel. Only a refusal, or a clock that runs out, rings the bell."""
        self._sound = (sound, time.monotonic() + SOUND_SHOWN)
        self._rings |= sound in (Sound.REFUSED, Sound.TIME)
        self._wake()

    def _take_over(self) -> None:
        self._modes: list[Any] = termios.tcgetattr(INPUT)
        modes = termios.tcgetattr(INPUT)
        modes[0] &= ~termios.IXON
        modes[3] &= ~(termios.ECHO | termios.ICANON)
        modes[6][termios.VMIN], modes[6][termios.VTIME] = 1, 0
        termios.tcsetattr(INPUT, termios.TCSANOW, modes)
        self._shown = []
        _write(ENTER)

    def _hand_back(self) -> None:
        # After a hang-up there is no terminal left to restore.
        with contextlib.suppress(OSError, termios.error):
            termios.tcsetattr(INPUT, termios.TCSANOW, self._modes)
            _write(LEAVE)

    def _on_stop(self, number: int, frame: FrameType | None) -> None:
        self._post(Stop(time.monotonic()))

    def _on_suspend(self, number: int, frame: FrameType | None) -> None:
        with self._writing:
            self._hand_back()
            signal.signal(signal.SIGTSTP, signal.SIG_DFL)
            signal.raise_signal(signal.SIGTSTP)
            signal.signal(signal.SIGTSTP, self._on_suspend)
            self._take_over()
        self._wake()

    def _on_resize(self, number: int, frame: FrameType | None) -> None:
        with self._writing:
            self._shown = []
        self._wake()

    def _wake(self) -> None:
        with contextlib.suppress(BlockingIOError):
            os.write(self._waker, b".")

    def _work(self) -> None:
        # Python runs handlers on the main thread, which sleeps on if a signal lands here instead.
        signal.pthread_sigmask(signal.SIG_BLOCK, {*self._handlers, signal.SIGINT})
        keyboard = Keyboard()
        try:
            while self._is_open:
                ready, _, _ = select.select([INPUT, self._woken], [], [], self._draw())
                if self._woken in ready:
                    os.read(self._woken, 4096)
                if INPUT in ready:
                    with self._writing:
                        # A suspension since the select may have let the shell take what was typed.
                        if not select.select([INPUT], [], [], 0)[0]:
                            continue
                        if not (typed := os.read(INPUT, 4096)):
                            return
                    for item in keyboard.read(typed, time.monotonic()):
                        self._post(item)
        except Exception as error:
            if os.isatty(INPUT):
                self._failure = error
        finally:
            if self._is_open:
                self._post(Stop(time.monotonic()))

    def _draw(self) -> float | None:
        """Draws the newest view, and returns the seconds that may pass before the next draw."""
        if self._view is None:
            return None
        if (size := _size()) != self._size:
            self._size, self._page, self._shown = size, TerminalPage(self._panel, self._font, *size), []
        now = time.monotonic()
        sound, fades_at = heard if (heard := self._sound) and heard[1] > now else (None, None)
        lines, wakes_at = self._page.draw(self._view, now, sound)
        with self._writing:
            shown, self._shown = self._shown, lines
            rings, self._rings = self._rings, False
            changes = [
                f"\x1b[{y + 1}H\x1b[2K{line}" for y, line in enumerate(lines) if [line] != shown[y : y + 1]
            ]
            _write(("" if shown else CLEAR) + "".join(changes) + (BELL if rings else ""))
        return min((max(at - time.monotonic(), 0) for at in (wakes_at, fades_at) if at), default=None)


def _size() -> tuple[int, int]:
    # A serial console reports no size.
    columns, lines = os.get_terminal_size(OUTPUT)
    return columns or 80, lines or 24


def _write(text: str) -> None:
    unsent = text.encode(errors="replace")
    while unsent:
        unsent = unsent[os.write(OUTPUT, unsent) :]

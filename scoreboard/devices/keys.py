"""The keys, one to a pin or as a matrix.

A press counts as soon as it is seen to be more than a spike. It is the release that must settle, so
debouncing adds nothing to the time that the board takes to answer.
"""

import contextlib
import math
import threading
import time
from collections.abc import Callable
from typing import Any

from scoreboard.config.settings import Keys
from scoreboard.devices.pins import PinFactory, open_input
from scoreboard.devices.worker import Worker
from scoreboard.model.inputs import Key, Post, Press

SPIKE = 0.00025
"""A shorter pulse on a key's own pin is noise. The pin library filters it out."""
SETTLE = 0.02
"""How long a key must be up before it can be pressed again."""
SCAN = 0.005
"""Seconds between scans of the matrix, while a key is down."""


def open_keys(keys: Keys, post: Post, factory: Callable[[], PinFactory]) -> contextlib.ExitStack | None:
    """Starts posting presses until the result is closed, or raises DeviceError with the fix."""
    if keys.wiring == "none":
        return None
    with contextlib.ExitStack() as held:
        if keys.wiring == "direct":
            for key, number in zip(Key, keys.pins, strict=False):
                held.callback(_Button(key, open_input(held, "Keys", number, factory()), post).close)
        else:
            rows = [open_input(held, "Keys", number, factory()) for number in keys.rows]
            columns = [open_input(held, "Keys", number, factory()) for number in keys.columns]
            held.callback(_Matrix(rows, columns, post).close)
        return held.pop_all()


class _Button:
    def __init__(self, key: Key, pin: Any, post: Post) -> None:
        self._key = key
        self._pin = pin
        self._post = post
        self._last_edge: float | None = None
        pin.bounce = SPIKE
        pin.edges = "both"
        pin.when_changed = self._on_edge

    def close(self) -> None:
        self._pin.when_changed = None

    def _on_edge(self, ticks: float, level: int) -> None:
        # Ticks are the kernel's, so edges that reach Python in a bunch are still told apart.
        last, self._last_edge = self._last_edge, ticks
        quiet = math.inf if last is None else self._pin.factory.ticks_diff(ticks, last)
        if not level and quiet >= SETTLE:
            self._post(Press(time.monotonic(), self._key))


class _Matrix:
    """Scans the matrix. At rest every row is low, and the thread sleeps until a column falls.

    A row is either low or let go, and never driven high, so two keys cannot short two outputs.
    """

    def __init__(self, rows: list[Any], columns: list[Any], post: Post) -> None:
        self._rows = rows
        self._columns = columns
        self._post = post
        self._stirred = threading.Event()
        for column in columns:
            column.edges = "falling"
            column.when_changed = self._on_edge
        # A key that is stuck down from the start is no press.
        self._last_down = dict.fromkeys(self._scan(), time.monotonic())
        self._worker = Worker("Keys", self._work, post)
        self._worker.start()

    def close(self) -> None:
        self._worker.close(self._stirred.set)
        for column in self._columns:
            column.when_changed = None

    def _on_edge(self, ticks: float, level: int) -> None:
        self._stirred.set()

    def _work(self, worker: Worker) -> None:
        while not worker.stopping.is_set():
            if self._last_down:
                worker.stopping.wait(SCAN)
            else:
                self._rest(worker)
            now, down = time.monotonic(), self._scan()
            new = down - self._last_down.keys()
            # A key that has gone at a second look was a spike.
            if not all(key in self._scan_row((key.value - 1) // 4) for key in new):
                continue
            # Three keys down can conjure a fourth, and two that land together are a slip of the hand.
            if len(new) == 1 and len(down) <= 2:
                self._post(Press(now, new.pop()))
            self._last_down = {key: at for key, at in self._last_down.items() if now - at < SETTLE}
            self._last_down.update(dict.fromkeys(down, now))

    def _rest(self, worker: Worker) -> None:
        for row in self._rows:
            row.output_with_state(False)
        self._stirred.clear()
        worker.is_well()
        if all(column.state for column in self._columns) and not worker.stopping.is_set():
            self._stirred.wait()
        else:
            # A column that is low but shows no key must not spin the thread.
            time.sleep(SCAN / 5)
        for row in self._rows:
            row.function = "input"

    def _scan(self) -> set[Key]:
        return {key for y in range(len(self._rows)) for key in self._scan_row(y)}

    def _scan_row(self, y: int) -> list[Key]:
        self._rows[y].output_with_state(False)
        down = [Key(4 * y + x + 1) for x, column in enumerate(self._columns) if not column.state]
        self._rows[y].function = "input"
        return down

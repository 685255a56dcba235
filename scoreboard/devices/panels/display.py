"""A panel's thread. It draws the newest view, so a slow panel skips views and a dead one delays nothing."""

import contextlib
import threading
import time

from scoreboard.config.settings import Panel
from scoreboard.devices.panels import Driver, open_panel
from scoreboard.devices.panels.max7219 import Max7219
from scoreboard.devices.panels.oled import Oled
from scoreboard.devices.pins import Pins
from scoreboard.devices.worker import Worker
from scoreboard.model.inputs import Post
from scoreboard.model.view import View
from scoreboard.screens import open_screen

REFRESH = 3.0
"""Seconds between calls of a driver's `refresh`."""
PAUSE = 0.25
"""Seconds that a refresh waits after a new view, so that it holds up none of a quick run of them."""
DIMMEST = 1
"""Per cent: an idle OLED's brightness, while it shows the lesson."""


class PanelDisplay:
    def __init__(
        self, name: str, panel: Panel, font: str, pins: Pins, post: Post, driver: Driver | None = None
    ) -> None:
        """Starts the thread. Without a `driver` it keeps trying to open one, and posts a fault meanwhile."""
        self._panel = panel
        self._font = font
        self._pins = pins
        self._driver = driver
        self._view: View | None = None
        self._changed = threading.Event()
        self._worker = Worker(name, self._work, post)
        self._worker.start()

    def show(self, view: View) -> None:
        self._view = view
        self._changed.set()

    def close(self) -> None:
        self._worker.close(self._changed.set)
        if driver := self._driver:
            driver.close()

    def _work(self, worker: Worker) -> None:
        if self._driver is None and self._view is None:
            # Until the board has started, a missing panel is for whoever opened it to report.
            self._changed.wait()
        if worker.stopping.is_set():
            return
        driver, self._driver = self._driver or open_panel(self._panel, self._pins), None
        try:
            self._keep_drawn(driver, worker)
        finally:
            # A panel that has gone cannot be told to switch off.
            with contextlib.suppress(Exception):
                driver.close()

    def _keep_drawn(self, driver: Driver, worker: Worker) -> None:
        screen = open_screen(self._panel.type, driver.size, self._font)
        oled = driver if isinstance(driver, Oled) else None
        refreshes_at = time.monotonic() + REFRESH
        shown, was_resting = None, False
        while True:
            self._changed.clear()
            if worker.stopping.is_set():
                return
            view, now = self._view, time.monotonic()
            deadlines = []
            is_resting = bool(view and view.is_asleep and oled)
            is_dark = is_resting and not (view and view.lesson)
            if oled and (is_dark or is_resting != was_resting):
                # The next picture sets the panel up afresh, which heals one that lost its power.
                oled.sleep()
            was_resting = is_resting
            if view and not is_dark:
                if isinstance(driver, Oled | Max7219):
                    driver.set_brightness(
                        DIMMEST if is_resting else view.brightness or self._panel.brightness
                    )
                if view != shown:
                    shown, refreshes_at = view, max(refreshes_at, now + PAUSE)
                if not is_resting and now >= refreshes_at:
                    driver.refresh()
                    refreshes_at = now + REFRESH
                driver.show(screen, view, now)
                worker.is_well()
                if screen.wakes_at is not None:
                    deadlines.append(screen.wakes_at)
                if not is_resting:
                    deadlines.append(refreshes_at)
            self._changed.wait(min(deadlines) - time.monotonic() if deadlines else None)

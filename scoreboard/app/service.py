"""Runs the board on its hardware, from start to stop.

Started by hand, a board that cannot play says why and exits. As a service it has nobody to read that,
so it stays up, shows the reason on whichever panels open, and tries again.
"""

import gc
import logging
import os
import time
from contextlib import ExitStack, suppress
from math import inf
from pathlib import Path
from queue import Empty

from scoreboard.app import welcome
from scoreboard.app.board import Board
from scoreboard.app.errors import CommandError, SettingsError
from scoreboard.app.live_board import open_live_board
from scoreboard.app.setup import find_config, read_settings
from scoreboard.config.load import salvage
from scoreboard.config.settings import Settings
from scoreboard.devices.errors import DeviceError
from scoreboard.devices.hardware import open_displays, open_hardware
from scoreboard.devices.pins import has_lost_edges, open_pins
from scoreboard.devices.pockets import open_pockets
from scoreboard.devices.systemd import Systemd
from scoreboard.files import disk
from scoreboard.loop import GARBAGE, Inbox
from scoreboard.model.inputs import Fault, Stop
from scoreboard.model.view import message
from scoreboard.screens import open_screen
from scoreboard.snooker.text import printable
from scoreboard.system.paths import PLAYING

LOOK = 0.5
"""Seconds between looks at the config file, while the board cannot play."""
FIRST_RETRY = 2.0
SLOWEST_RETRY = 120.0
"""Retries slow down to this, because each blanks the panels and starts a scrolling message over."""
WARNING_TIME = 3.0
"""Seconds for which the screen says that the keys have failed, before the process ends."""

KEYS_FAILED = "Keys failed: restarting"
FORGETFUL = "Switching off loses matches"
ADVICE = "`scoreboard doctor` checks each part. To play with no hardware, run `scoreboard sim`."


log = logging.getLogger(__name__)


class Service:
    def __init__(self, config: Path | None, data: Path | None) -> None:
        """Uses the installed config and its data folder, unless `config` or `data` is given."""
        self._config = config
        self._data = data
        self._systemd = Systemd()
        self._inbox = Inbox()
        self._is_stopping = False
        self._gives_up_at = inf

    def stop(self) -> None:
        """Ends `run`. Any thread or signal handler may call it."""
        self._is_stopping = True
        self._inbox.put(Stop(time.monotonic()))

    def run(self) -> None:
        retry, told = FIRST_RETRY, ""
        while not self._is_stopping:
            stamp = self._config_stamp()
            with ExitStack() as held:
                try:
                    board = self._start(held)
                except Exception as error:
                    failure = error
                else:
                    self._systemd.ready(PLAYING)
                    board.loop.run(self._inbox, self._heartbeat)
                    self._systemd.stopping()
                    if self._gives_up_at < inf:
                        raise CommandError("GPIO: lgpio has stopped reporting the keys and beams.")
                    return
            if not self._systemd.is_present:
                raise CommandError(f"{failure}\n{ADVICE}") if isinstance(failure, DeviceError) else failure
            # What the parts posted before they were closed is no longer true.
            self._inbox = Inbox()
            if _reason(failure) != told:
                told = _reason(failure)
                is_expected = isinstance(failure, CommandError | DeviceError | OSError)
                log.error("%s", printable(told), exc_info=None if is_expected else failure)
            if isinstance(failure, SettingsError):
                self._explain("Config error", told, stamp, inf)
            else:
                self._explain("Cannot start", told, stamp, time.monotonic() + retry)
                retry = min(2 * retry, SLOWEST_RETRY)
        self._systemd.stopping()

    def _heartbeat(self) -> None:
        """Feeds the watchdog. A board that cannot hear its keys says so and ends, and systemd restarts it."""
        now = time.monotonic()
        if not has_lost_edges():
            self._systemd.feed_watchdog()
        elif self._gives_up_at == inf:
            self._gives_up_at = now + WARNING_TIME
            self._inbox.put(Fault(now, "GPIO", KEYS_FAILED))
        elif now >= self._gives_up_at:
            self.stop()

    def _wait_for_owner(self) -> None:
        self._systemd.ready(PLAYING)
        self._heartbeat()

    def _start(self, held: ExitStack) -> Board:
        """Opens the board with all the parts that its config names. `held` closes them."""
        settings, post = self._settings(), self._inbox.put
        data = self._data or Path(settings.board.data)
        pins = open_pins(held, settings.panels)
        displays, buzzers = open_hardware(held, settings, post, self._systemd.is_present, pins)
        has_keys = settings.keys.wiring != "none" or settings.numpad.enabled
        welcome.show(data, displays, self._inbox, self._wait_for_owner, has_keys)
        if self._systemd.is_present and self._data is None and disk.is_in_memory(data):
            post(Fault(time.monotonic(), "data", FORGETFUL))
        board = open_live_board(held, settings, data, post, displays, buzzers, has_pages=settings.web.enabled)
        held.callback(open_pockets(settings.pockets, post, pins.factory, board.matches.marks).close)
        # A collection takes as long as a key press. So it passes over all that has been loaded, and is left
        # to the loop's idle moments unless there are none for a long while.
        gc.freeze()
        gc.set_threshold(20 * GARBAGE)
        return board

    def _settings(self) -> Settings:
        settings = read_settings(self._config)
        if settings.board.font:
            try:
                open_screen("ssd1306", font=settings.board.font)
            except ValueError as error:
                raise CommandError(f"{find_config(self._config)}: [board] font: {error}") from None
        return settings

    def _explain(self, title: str, reason: str, stamp: object, until: float) -> None:
        """Shows the reason until the config file changes, the time comes, or the service is stopped."""
        path = find_config(self._config)
        panels = (salvage(path) if path else Settings()).panels
        with ExitStack() as held:
            displays, _ = open_displays(held, panels, "", open_pins(held, panels), lambda _: None)
            for display in displays:
                display.show(message(title, printable(reason.replace("`", ""))))
            self._systemd.ready(f"{title}: {reason}")
            while not self._is_stopping and time.monotonic() < until and self._config_stamp() == stamp:
                self._systemd.feed_watchdog()
                with suppress(Empty):
                    self._inbox.get(timeout=LOOK)

    def _config_stamp(self) -> object:
        with suppress(OSError):
            if path := find_config(self._config):
                found = os.stat(path)
                return found.st_ino, found.st_ctime_ns, found.st_size
        return None


def _reason(failure: Exception) -> str:
    if isinstance(failure, OSError) and failure.filename:
        return f"{failure.filename}: {failure.strerror}"
    return str(failure) if isinstance(failure, CommandError | DeviceError) else repr(failure)

"""The date, if the board can know it.

A Pi with no network and no clock module wakes with the time at which it last ran, which looks right
and is not. So its clock counts only once something vouches for it. The network's time outranks a keyed
date, which outranks a clock module. Nothing is ordered or timed by the date.
"""

import time
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from scoreboard.files import checked_json
from scoreboard.files.checked_lines import UNREADABLE

FILE = "date.json"
EARLIEST_YEAR = 2026
CLOCK_TOLERANCE = 120
DATE_FORMAT = 1
NETWORK = "network"


class Keyed(NamedTuple):
    boot: str
    began: float
    """The Unix time at which the boot began. Counting on from it follows daylight saving."""


def load(data: Path) -> Keyed | None:
    """Reads the date that was last keyed, in whatever boot. A damaged file raises `ValueError`."""
    try:
        stored = checked_json.load(data / FILE)
        began = datetime.fromisoformat(stored["date"]).timestamp() - float(stored["at"])
        datetime.fromtimestamp(began)
        return Keyed(stored["boot"], began)
    except FileNotFoundError:
        return None
    except UNREADABLE:
        raise ValueError("The date that was keyed is damaged: set it again") from None


class Calendar:
    """Tells the date, and takes a keyed one. `root` is where the kernel's and systemd's files are found."""

    def __init__(self, data: Path, root: Path = Path("/")) -> None:
        self._data = data
        self._root = root
        self._keyed: Keyed | None = None
        self._is_pi = (root / "proc/device-tree/model").exists()
        self._is_vouched_for = not self._is_pi
        self._is_synchronised = False
        with suppress(OSError, ValueError):
            # Monotonic time starts again at each boot, so a keyed date lasts until the power goes.
            if (keyed := load(data)) and self._boot_id and keyed.boot == self._boot_id:
                self._keyed = keyed

    def source(self) -> str:
        """Names the date's source, or gives "" if it is unknown. The name changes whenever it is set."""
        if self._is_pi and not self._is_synchronised:
            self._is_synchronised = (self._root / "run/systemd/timesync/synchronized").exists()
        if self._is_synchronised:
            return NETWORK
        if self._keyed:
            return f"keyed {self._keyed.began}"
        self._is_vouched_for = self._is_vouched_for or self._has_clock_module()
        return "clock" if self._is_vouched_for else ""

    def date(self, now: float) -> datetime | None:
        """Gives the local date and time at the monotonic time `now`, if they are known."""
        source = self.source()
        if self._keyed and source != NETWORK:
            return datetime.fromtimestamp(round(self._keyed.began + now, 3))
        date = datetime.now()
        return date if source and date.year >= EARLIEST_YEAR else None

    def clock(self, now: float) -> tuple[str, float]:
        """Gives this boot's short name and its seconds so far, from which a later date can count back."""
        return self._boot_id[:8], round(now, 1)

    def set_date(self, date: datetime, now: float) -> None:
        self._keyed = Keyed(self._boot_id, date.timestamp() - now)
        # The file only carries the date over a restart of the service, so the date holds without it.
        with suppress(OSError):
            stored = {"format": DATE_FORMAT, "boot": self._boot_id, "date": date.isoformat(), "at": now}
            checked_json.save(self._data / FILE, stored)

    @cached_property
    def _boot_id(self) -> str:
        try:
            return (self._root / "proc/sys/kernel/random/boot_id").read_text().strip()
        except OSError:
            return ""

    def _has_clock_module(self) -> bool:
        """Says whether a clock module is fitted and agrees with the system's clock."""
        for module in self._root.glob("sys/class/rtc/rtc*/since_epoch"):
            with suppress(OSError, ValueError):
                if abs(int(module.read_text()) - time.time()) < CLOCK_TOLERANCE:
                    return True
        return False

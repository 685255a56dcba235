"""A USB or wireless numpad as a second set of keys. It may be plugged in and out at any time.

evdev is imported where it is used, because a board with no numpad may not have it.
"""

import contextlib
import os
import select
import time
from typing import TYPE_CHECKING

from scoreboard.config import settings
from scoreboard.devices.errors import PartError
from scoreboard.devices.numpad_keys import KeyMap, KeyReader
from scoreboard.devices.worker import Worker
from scoreboard.model.inputs import Fault, Post, Press

if TYPE_CHECKING:
    from evdev import InputDevice

LOOK = 1.0
"""Seconds between looks for a new device."""
EV_KEY = 1
SYN_DROPPED = (0, 3)
"""The type and code with which the kernel says that events were lost."""
BUSES = (0x03, 0x05)
"""USB and Bluetooth. An HDMI port has digit keys too, from the television's remote."""


def find_numpads(numpad: settings.Numpad) -> list[str]:
    """Names the numpads that are plugged in. It raises DeviceError with the fix if there is none."""
    codes = KeyMap(numpad).codes
    from evdev import list_devices

    names = []
    for path in list_devices():
        with contextlib.suppress(OSError):
            if device := _open_if_numpad(path, codes):
                names.append(device.name)
                device.close()
    if not names:
        raise PartError("Numpad", "none is plugged in, or the user is not in the input group.")
    return names


def _open_if_numpad(path: str, codes: set[int]) -> "InputDevice[str] | None":
    from evdev import InputDevice

    device = InputDevice(path)
    if device.info.bustype in BUSES and codes.intersection(
        device.capabilities(absinfo=False).get(EV_KEY, ())
    ):
        return device
    device.close()
    return None


class NumpadReader:
    """Reads every numpad that is plugged in, and grabs each so that no key reaches the login prompt."""

    def __init__(self, key_map: KeyMap, post: Post) -> None:
        self._map = key_map
        self._post = post
        self._devices: dict[str, InputDevice[str]] = {}
        self._readers: dict[str, KeyReader] = {}
        self._others: set[tuple[str, int]] = set()
        self._is_missing = False
        self._woken, self._wake = os.pipe()
        self._worker = Worker("Numpad", self._work, post)
        self._worker.start()

    def close(self) -> None:
        self._worker.close(lambda: os.write(self._wake, b"."))
        for path in list(self._devices):
            self._drop(path)
        os.close(self._woken)
        os.close(self._wake)

    def _work(self, worker: Worker) -> None:
        while not worker.stopping.is_set():
            self._look()
            worker.is_well()
            paths = {device.fd: path for path, device in self._devices.items()}
            ready, _, _ = select.select([self._woken, *paths], [], [], LOOK)
            for file in paths.keys() & ready:
                self._read(paths[file])

    def _read(self, path: str) -> None:
        try:
            for event in self._devices[path].read():
                if (event.type, event.code) == SYN_DROPPED:
                    # If Alt's release was lost, every later key would be taken for part of a code.
                    self._readers[path] = KeyReader(self._map)
                elif event.type == EV_KEY:
                    meaning = self._readers[path].read(event.code, event.value, event.timestamp())
                    if meaning:
                        self._post(Press(time.monotonic(), meaning.key, digit=meaning.digit))
        except BlockingIOError:
            pass
        except OSError:
            self._drop(path)

    def _look(self) -> None:
        from evdev import list_devices

        others = set()
        for path in set(list_devices()) - self._devices.keys():
            # One that is going, or that another program has grabbed, is tried again at the next look.
            with contextlib.suppress(OSError):
                # The kernel gives a new device an old one's path, but not its inode.
                identity = (path, os.stat(path).st_ino)
                if identity in self._others or not self._take(path):
                    others.add(identity)
        self._others = others
        if self._is_missing != (not self._devices):
            self._is_missing = not self._devices
            self._post(Fault(time.monotonic(), "Numpad plug", "No numpad" if self._is_missing else ""))

    def _take(self, path: str) -> bool:
        if (device := _open_if_numpad(path, self._map.codes)) is None:
            return False
        self._devices[path] = device
        self._readers[path] = KeyReader(self._map)
        try:
            device.grab()
        except OSError:
            self._drop(path)
            raise
        return True

    def _drop(self, path: str) -> None:
        with contextlib.suppress(OSError):
            self._devices.pop(path).close()


def open_numpad(numpad: settings.Numpad, post: Post) -> NumpadReader | None:
    """Starts reading numpads, or raises DeviceError with the fix. An unplugged one is only a fault."""
    return NumpadReader(KeyMap(numpad), post) if numpad.enabled else None

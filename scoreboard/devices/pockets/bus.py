"""The thread that polls the nodes through a serial adapter, which may come and go."""

import errno
import glob
import termios
import time
from collections.abc import Mapping

import serial

from scoreboard.config.settings import Pockets
from scoreboard.devices.errors import DeviceError
from scoreboard.devices.pockets.poller import Poller
from scoreboard.devices.pockets.protocol import BAUD, LONGEST_LINE
from scoreboard.devices.worker import Worker
from scoreboard.model.inputs import Post

ADAPTERS = "/dev/serial/by-id/*"
PATIENCE = 0.1
"""Seconds for an answer: the longest takes 0.04 on the wire, and an adapter may hold it for 0.016."""
REST = 0.02
"""Seconds between polls. It outlasts the turn of its loop for which a node may go on driving the bus."""
REOPEN = 0.5
MISSING = "Pocket adapter missing"
REFUSALS = {
    errno.EACCES: "Pocket adapter: no permission",
    errno.EAGAIN: "Pocket adapter in use",
    errno.EBUSY: "Pocket adapter in use",
}


def open_port(name: str) -> serial.Serial:
    """Opens the named port or, with no name, the only USB serial adapter."""
    names = [name] if name else glob.glob(ADAPTERS)
    if len(names) != 1:
        raise DeviceError("Several adapters: set pockets.port" if names else MISSING)
    try:
        # A second poller would acknowledge drops that the board has not saved.
        return serial.Serial(names[0], BAUD, timeout=PATIENCE, write_timeout=1, exclusive=True)
    except (OSError, termios.error) as error:
        raise DeviceError(REFUSALS.get(getattr(error, "errno", 0), MISSING)) from error


class PocketBus:
    def __init__(self, settings: Pockets, post: Post, marks: Mapping[int, tuple[int, int]]) -> None:
        self._name = settings.port
        self._poller = Poller(settings.nodes, marks, post)
        self._worker = Worker("Pocket bus", self._work, post)
        self._worker.start()

    def close(self) -> None:
        self._worker.close()

    def _work(self, worker: Worker) -> None:
        while not worker.stopping.is_set():
            try:
                with open_port(self._name) as port:
                    self._poller.find_port(time.monotonic())
                    while not worker.stopping.wait(REST):
                        self._exchange(port)
                        worker.is_well()
            except (DeviceError, OSError, termios.error) as error:
                text = str(error) if isinstance(error, DeviceError) else MISSING
                self._poller.lose_port(text, time.monotonic())
                worker.stopping.wait(REOPEN)

    def _exchange(self, port: serial.Serial) -> None:
        if late := port.in_waiting:
            self._poller.hear(port.read(late), time.monotonic())
        started = time.monotonic()
        if line := self._poller.poll(started):
            port.write(line)
            while self._poller.is_waiting and time.monotonic() - started < PATIENCE:
                data = port.read(min(max(port.in_waiting, 1), LONGEST_LINE))
                self._poller.hear(data, time.monotonic())

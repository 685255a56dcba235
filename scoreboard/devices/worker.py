"""Runs a device's work on a thread. If the work dies, the screen says so and it starts again."""

import logging
import threading
import time
from collections.abc import Callable

from scoreboard.model.inputs import Fault, Post

FIRST_RETRY = 0.25
SLOWEST_RETRY = 5.0

log = logging.getLogger(__name__)


class Worker:
    """Calls `work(worker)`, which runs until `worker.stopping` is set.

    The work calls `worker.is_well()` whenever the part has proved itself, and that clears the fault.
    """

    def __init__(self, part: str, work: Callable[["Worker"], None], post: Post) -> None:
        self.stopping = threading.Event()
        self._part = part
        self._work = work
        self._post = post
        self._has_failed = False
        self._has_tried = threading.Event()
        self._retry = FIRST_RETRY
        self._thread = threading.Thread(target=self._run, name=part, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def wait_for_first_try(self) -> None:
        """Returns once the part has proved itself or failed."""
        self._has_tried.wait(SLOWEST_RETRY)

    def is_well(self) -> None:
        self._has_tried.set()
        if self._has_failed:
            self._has_failed = False
            self._retry = FIRST_RETRY
            self._post(Fault(time.monotonic(), self._part, ""))

    def close(self, wake: Callable[[], object] = lambda: None) -> None:
        """Stops the work. `wake` frees it from a wait on anything but `stopping`."""
        self.stopping.set()
        wake()
        if self._thread.is_alive():
            self._thread.join(timeout=2)

    def _run(self) -> None:
        while not self.stopping.is_set():
            try:
                self._work(self)
            # A library that calls sys.exit() would otherwise end the thread without a word.
            except BaseException:
                if not self._has_failed:
                    self._has_failed = True
                    log.exception("%s failed", self._part)
                    self._post(Fault(time.monotonic(), self._part, f"{self._part} failed"))
            self._has_tried.set()
            self.stopping.wait(self._retry)
            self._retry = min(2 * self._retry, SLOWEST_RETRY)

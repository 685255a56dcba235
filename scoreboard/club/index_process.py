"""Answers a query of the index in another process, at a low priority, so that no key waits for it."""

import logging
import multiprocessing
import os
import pkgutil
import time
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from threading import Thread
from typing import Generic

from scoreboard.model.index_queries import Found, IndexQuery

log = logging.getLogger(__name__)

NICENESS = 10


class IndexProcess(Generic[Found]):
    """Answers a query in another process. A thread starts it and listens, so the loop does neither."""

    def __init__(self, data: Path, query: IndexQuery[Found], now: float) -> None:
        self.percent = 0
        self._result: Found | None = None
        self._is_wanted = True
        self._is_waited_for = _is_script_time(now)
        self._thread = Thread(target=self._listen, args=(data.absolute(), query), name="index", daemon=True)
        self._thread.start()

    def result(self, now: float) -> Found | None:
        if _is_script_time(now):
            self._thread.join()
        if self._thread.is_alive():
            return None
        if self._result is None:
            raise OSError("The index's process failed")
        return self._result

    def abandon(self) -> None:
        """Ends the process at its next message. What it has read stays in the index, for the next one."""
        self._is_wanted = False

    def _listen(self, data: Path, query: IndexQuery[Found]) -> None:
        # A fork of the board would share its pins and its lock on the data folder.
        context = multiprocessing.get_context("spawn")
        with suppress(OSError, EOFError):
            receiver, sender = context.Pipe(duplex=False)
            # As a daemon it cannot hold up the board's exit.
            process = context.Process(target=_work_out, args=(data, query, sender), daemon=True)
            with receiver:
                with sender:
                    process.start()
                if process.pid and not self._is_waited_for:
                    os.setpriority(os.PRIO_PROCESS, process.pid, NICENESS)
                while self._result is None and self._is_wanted:
                    self.percent, self._result = receiver.recv()
            process.join()
        if self._is_wanted and self._result is None:
            log.error("%s could not be worked out", query.subject)


def _is_script_time(now: float) -> bool:
    """Tells whether the clock is a script's, which runs ahead of the real one and so must wait for work."""
    return now > time.monotonic()


def _work_out(data: Path, query: IndexQuery[Found], board: Connection) -> None:
    """Sends each new percentage, and then the answer. It stops if the board is no longer listening."""
    told = 0

    def on_progress(share: float) -> None:
        nonlocal told
        if (percent := int(100 * share)) != told:
            told = percent
            board.send((percent, None))

    answer = pkgutil.resolve_name(query.function)
    with suppress(BrokenPipeError):
        board.send((100, answer(data, *query.arguments, on_progress=on_progress)))

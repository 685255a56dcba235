"""Works the ladder out in another process, at a low priority, so that no key waits for it."""

import logging
import multiprocessing
import os
import pkgutil
import time
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from threading import Thread

from scoreboard.model.storage import LadderResult

log = logging.getLogger(__name__)

NICENESS = 10
READ_LADDER = "scoreboard.records.ladder_store:read_ladder"
"""Only the other process imports it, so the board's own never loads SQLite or opens the index."""


class LadderProcess:
    """A `LadderWork`. A thread starts the process and listens to it, so the loop does neither."""

    def __init__(self, data: Path, is_own: bool, now: float) -> None:
        self.percent = 0
        self._result: LadderResult | None = None
        self._is_wanted = True
        # Only a script's clock can be ahead of the real one. Its waits take no time, so it waits here.
        self._is_waited_for = now > time.monotonic()
        self._thread = Thread(target=self._listen, args=(data.absolute(), is_own), name="ladder", daemon=True)
        self._thread.start()
        if self._is_waited_for:
            self._thread.join()

    def result(self) -> LadderResult | None:
        if self._thread.is_alive():
            return None
        if self._result is None:
            raise OSError("The ladder's process failed")
        return self._result

    def abandon(self) -> None:
        """Ends the process at its next message. What it has read stays in the index, for the next one."""
        self._is_wanted = False

    def _listen(self, data: Path, is_own: bool) -> None:
        # A fork of the board would share its pins and its lock on the data folder.
        context = multiprocessing.get_context("spawn")
        with suppress(OSError, EOFError):
            receiver, sender = context.Pipe(duplex=False)
            # As a daemon it cannot hold up the board's exit.
            process = context.Process(target=_work_out, args=(data, is_own, sender), daemon=True)
            with receiver:
                with sender:
                    process.start()
                if process.pid and not self._is_waited_for:
                    os.setpriority(os.PRIO_PROCESS, process.pid, NICENESS)
                while isinstance(message := receiver.recv(), int) and self._is_wanted:
                    self.percent = message
            process.join()
            self._result = message if isinstance(message, LadderResult) else None
        if self._is_wanted and self._result is None:
            log.error("The ladder could not be worked out")


def _work_out(data: Path, is_own: bool, board: Connection) -> None:
    """Sends each new percentage, and then the ladder. It stops if the board is no longer listening."""
    told = 0

    def on_progress(share: float) -> None:
        nonlocal told
        if (percent := int(100 * share)) != told:
            board.send(told := percent)

    with suppress(BrokenPipeError):
        board.send(pkgutil.resolve_name(READ_LADDER)(data, is_own, on_progress))

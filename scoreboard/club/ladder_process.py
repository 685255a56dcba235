"""Works the ladder out in another process, at a low priority, so that no key waits for it."""

import json
import logging
import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from threading import Thread

from scoreboard.model.storage import LadderResult

log = logging.getLogger(__name__)

NICENESS = 10


class LadderProcess:
    """A `LadderWork`. A thread starts the process and listens to it, so the loop does neither."""

    def __init__(self, data: Path, is_own: bool, now: float) -> None:
        self.percent = 0
        self._result: LadderResult | None = None
        self._is_wanted = True
        # Only a script's clock can be ahead of the real one. Its waits take no time, so it waits here.
        self._is_waited_for = now > time.monotonic()
        arguments = (str(data.absolute()), "own" if is_own else "club")
        self._thread = Thread(target=self._run, args=arguments, name="ladder", daemon=True)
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
        """The process ends at its next word. What it has read stays in the cache, for the next one."""
        self._is_wanted = False

    def _run(self, *arguments: str) -> None:
        from subprocess import DEVNULL, PIPE, STDOUT, Popen

        command = [sys.executable, "-m", "scoreboard.stick.ladder_store", *arguments]
        # From this folder, Python finds the very package that is running.
        folder = Path(__file__).parents[2]
        complaints = b""
        try:
            with Popen(command, cwd=folder, stdin=DEVNULL, stdout=PIPE, stderr=STDOUT) as process:
                if not self._is_waited_for:
                    with suppress(OSError):
                        os.setpriority(os.PRIO_PROCESS, process.pid, NICENESS)
                for line in process.stdout or ():
                    if not self._is_wanted:
                        process.kill()
                        return
                    if line.strip().isdigit():
                        self.percent = int(line)
                    elif line.startswith(b"[["):
                        self._result = LadderResult.from_json(json.loads(line))
                    else:
                        complaints += line
        except (OSError, ValueError) as error:
            complaints += str(error).encode()
        if self._result is None:
            log.error("The ladder could not be worked out: %s", complaints.decode(errors="replace"))

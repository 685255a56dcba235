"""Carries out the decisions to forget while the board plays on, and finishes any that a power cut stopped.

A thread looks through the files. Only the change to each is made on the loop, so no key waits for long.
"""

import logging
import threading
import time
from functools import partial
from pathlib import Path

from scoreboard.club import forgotten
from scoreboard.files.disk import BusyError
from scoreboard.journal.erasing import FileChange, steps
from scoreboard.journal.store import MatchStore
from scoreboard.loop import call_on_loop
from scoreboard.model.inputs import Notice
from scoreboard.model.request import PostRequest, Submit

log = logging.getLogger(__name__)

RETRY = 5.0


class Eraser:
    """`wanted` is set whenever there is a new decision."""

    def __init__(self, data: Path, matches: MatchStore, post: PostRequest, wanted: threading.Event) -> None:
        self._data = data
        self._matches = matches
        self._post = post
        self._wanted = wanted
        self._is_closed = False
        threading.Thread(target=self._run, name="eraser", daemon=True).start()

    def close(self) -> None:
        self._is_closed = True
        self._wanted.set()

    def _run(self) -> None:
        while not self._is_closed:
            self._wanted.clear()
            try:
                self._erase()
                self._wanted.wait()
            except (OSError, ValueError, BusyError) as error:
                log.info("Forgetting will be tried again: %s", error)
                self._wanted.wait(RETRY)

    def _erase(self) -> None:
        for step in steps(self._data):
            if error := call_on_loop(self._post, partial(self._make, step)):
                raise error
            if step.path == self._data / forgotten.FILE:
                self._post(Notice(time.monotonic(), "The member is forgotten"))

    def _make(self, step: FileChange, submit: Submit, now: float) -> Exception | None:
        """Runs on the loop's thread, which an error must not end."""
        try:
            self._matches.change_file(step.path, step.make)
        except (OSError, ValueError, BusyError) as error:
            return error
        return None

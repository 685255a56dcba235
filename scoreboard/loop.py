"""The event loop. One thread owns all state: it steps the referee, syncs, and only then shows.

Devices stamp their inputs and queue them. An input is judged by its own time, after the deadlines
that came before it, so a stalled disk costs delay and changes no ruling.
"""

import gc
import time
from collections.abc import Callable, Sequence
from queue import Empty, SimpleQueue
from typing import Protocol, TypeVar

from scoreboard.model.inputs import Drop, Fault, Input, Stop
from scoreboard.model.request import SLOWEST_SYNC, PostRequest, Receipt, Request, Submit
from scoreboard.model.view import Sound, View
from scoreboard.referee.deadlines import INSTANT
from scoreboard.referee.referee import Referee

DISK_RETRY = 2.0
HEARTBEAT = 2.0
GARBAGE = 700
"""When the loop is idle, it collects garbage if it has gained this many objects since the last time."""

T = TypeVar("T")
Inbox = SimpleQueue[Input | Request]
"""The loop's queue. Its `put` is the `Post` that devices are given."""


class Display(Protocol):
    def show(self, view: View) -> None:
        """Takes the newest view, without blocking."""


class Speaker(Protocol):
    def play(self, sound: Sound) -> None:
        """Starts the sound, without blocking."""


class Loop:
    """Passes inputs to the referee, and shows each result once it is saved.

    `sync` makes all that has been written safe, and returns False while the disk is failing.
    """

    def __init__(
        self,
        referee: Referee,
        sync: Callable[[], bool],
        displays: Sequence[Display],
        speakers: Sequence[Speaker],
        now: float,
    ) -> None:
        self._referee = referee
        self.is_saved = True
        self.view = View()
        self._sync = sync
        self._displays = displays
        self._speakers = speakers
        self._publish(now, None)

    def run(self, inbox: Inbox, heartbeat: Callable[[], None] | None = None) -> None:
        """Serves the inbox in real time until a `Stop`. `heartbeat` is called every few seconds at least."""
        while True:
            now = time.monotonic()
            deadline = self._referee.deadline
            waits = [] if deadline is None else [max(0.0, deadline - now)]
            if not self.is_saved:
                waits.append(DISK_RETRY)
            if heartbeat:
                waits.append(HEARTBEAT)
            try:
                event = inbox.get(timeout=min(waits, default=None))
            except Empty:
                self.wait_until(time.monotonic())
                if gc.get_count()[0] > GARBAGE:
                    gc.collect()
            else:
                self.handle(event)
                if isinstance(event, Stop):
                    return
            if heartbeat:
                heartbeat()

    def handle(self, event: Input | Request) -> None:
        """Lets earlier deadlines pass, and then rules on an input or runs a request."""
        self._pass_deadlines(event.at)
        if isinstance(event, Request):
            event.act(self._submit)
            return
        self._publish(event.at, self._referee.step(event))
        # Even a failing disk acknowledges the drop, because its line waits in memory for the next sync.
        if isinstance(event, Drop) and event.acknowledge:
            event.acknowledge()

    def wait_until(self, now: float) -> None:
        """Lets the deadlines up to `now` pass, and tries a failing disk again."""
        self._pass_deadlines(now)
        if not self.is_saved:
            self._publish(now, None)

    def _submit(self, event: Input) -> Receipt:
        self.handle(event)
        return Receipt(self._referee.refusal, self.is_saved)

    def _pass_deadlines(self, now: float) -> None:
        while (deadline := self._referee.deadline) is not None and deadline <= now + INSTANT:
            self._publish(deadline, self._referee.tick(deadline))

    def _publish(self, now: float, sound: Sound | None) -> None:
        if (is_saved := self._sync()) != self.is_saved:
            self.is_saved = is_saved
            self._referee.step(Fault(now, "disk", "" if is_saved else "NOT SAVING"))
        if (view := self._referee.view()) != self.view:
            self.view = view
            for display in self._displays:
                display.show(view)
        if sound:
            for speaker in self._speakers:
                speaker.play(sound)


def call_on_loop(post: PostRequest, work: Callable[[Submit, float], T]) -> T:
    """Runs `work(submit, now)` on the loop's thread, for another thread that waits for the result."""
    results: SimpleQueue[T] = SimpleQueue()
    now = time.monotonic()
    post(Request(now, lambda submit: results.put(work(submit, now))))
    try:
        return results.get(timeout=SLOWEST_SYNC)
    except Empty:
        raise TimeoutError from None

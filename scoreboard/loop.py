"""The event loop. One thread owns all state: it steps the referee, syncs, and only then shows.

Devices stamp their inputs and queue them. An input is judged by its own time, after the deadlines
that came before it, so a stalled disk costs delay and changes no ruling.
"""

import time
from collections.abc import Callable, Sequence
from queue import Empty, SimpleQueue
from typing import Protocol, TypeVar

from scoreboard.model.inputs import Drop, Fault, Input, Stop
from scoreboard.model.request import SLOWEST_SYNC, PostRequest, Receipt, Request, Submit
from scoreboard.model.view import Sound, View
from scoreboard.referee.deadlines import INSTANT

DISK_RETRY = 2.0
HEARTBEAT = 2.0

T = TypeVar("T")
Inbox = SimpleQueue[Input | Request]
"""Its `put` is the `Post` that devices are given."""


class Decider(Protocol):
    """What the loop drives: the referee or, in a terminal, the calibration."""

    @property
    def deadline(self) -> float | None:
        """When `tick` is next needed."""

    def tick(self, now: float) -> Sound | None: ...

    def step(self, event: Input) -> Sound | None: ...

    def view(self) -> View: ...


class Display(Protocol):
    def show(self, view: View) -> None:
        """Takes the newest view, without blocking."""


class Speaker(Protocol):
    def play(self, sound: Sound) -> None:
        """Starts the sound, without blocking."""


class Loop:
    """`sync` makes all that has been written safe, and returns False while the disk is failing."""

    def __init__(
        self,
        decider: Decider,
        sync: Callable[[], bool],
        displays: Sequence[Display],
        speakers: Sequence[Speaker],
        now: float,
    ) -> None:
        self._decider = decider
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
            deadline = self._decider.deadline
            waits = [] if deadline is None else [max(0.0, deadline - now)]
            if not self.is_saved:
                waits.append(DISK_RETRY)
            if heartbeat:
                waits.append(HEARTBEAT)
            try:
                event = inbox.get(timeout=min(waits, default=None))
            except Empty:
                self.wait_until(time.monotonic())
            else:
                self.handle(event)
                if isinstance(event, Stop):
                    return
            if heartbeat:
                heartbeat()

    def handle(self, event: Input | Request) -> None:
        self._pass_deadlines(event.at)
        if isinstance(event, Request):
            event.act(self._submit)
            return
        self._publish(event.at, self._decider.step(event))
        # Even a failing disk acknowledges the drop, because its line waits in memory for the next sync.
        if isinstance(event, Drop) and event.acknowledge:
            event.acknowledge()

    def wait_until(self, now: float) -> None:
        self._pass_deadlines(now)
        if not self.is_saved:
            self._publish(now, None)

    def _submit(self, event: Input) -> Receipt:
        self.handle(event)
        # Only the referee refuses anything.
        return Receipt(getattr(self._decider, "refusal", ""), self.is_saved)

    def _pass_deadlines(self, now: float) -> None:
        while (deadline := self._decider.deadline) is not None and deadline <= now + INSTANT:
            self._publish(deadline, self._decider.tick(deadline))

    def _publish(self, now: float, sound: Sound | None) -> None:
        if (is_saved := self._sync()) != self.is_saved:
            self.is_saved = is_saved
            self._decider.step(Fault(now, "disk", "" if is_saved else "NOT SAVING"))
        if (view := self._decider.view()) != self.view:
            self.view = view
            for display in self._displays:
                display.show(view)
        if sound:
            for speaker in self._speakers:
                speaker.play(sound)


def call_on_loop(post: PostRequest, work: Callable[[Submit, float], T]) -> T:
    """From another thread, runs `work(submit, now)` on the loop's thread and waits for its result."""
    results: SimpleQueue[T] = SimpleQueue()
    now = time.monotonic()
    post(Request(now, lambda submit: results.put(work(submit, now))))
    try:
        return results.get(timeout=SLOWEST_SYNC)
    except Empty:
        raise TimeoutError from None

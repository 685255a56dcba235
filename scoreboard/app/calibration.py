"""The pockets in a terminal, on the board's own loop: the guided calibration, and a view of raw drops."""

import sys
import threading
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from scoreboard.club import calibration
from scoreboard.config.settings import Pockets
from scoreboard.devices.pockets.bus import Bus
from scoreboard.loop import Inbox, Loop
from scoreboard.model.inputs import POCKETS, Drop, Fault, Input, Key, Notice, Post, Press, Stop
from scoreboard.model.view import Question, View
from scoreboard.referee.drops import LATE_REPORT
from scoreboard.referee.sensing.calibration import BallRolls, Guide
from scoreboard.referee.sensing.colours import calibrate, name_ball

TYPED = {str(key.value): key for key in Key if key.ball} | {"b": Key.UNDO, "q": Key.MENU}
HINT = "Type a number, b to go back or q to finish, and then Enter."


class _Console:
    """Stands where the referee does. It prints the bus's news, and passes keys and drops to `take`."""

    deadline = None

    def __init__(self, take: Callable[[Press | Drop], None]) -> None:
        self._take = take
        self._faults: dict[str, str] = {}

    def run(self, pockets: Pockets, inbox: Inbox) -> None:
        with closing(Bus(pockets, inbox.put, {})):
            Loop(self, lambda: True, (), (), time.monotonic()).run(inbox)

    def step(self, event: Input) -> None:
        if isinstance(event, Fault):
            print(event.text or f"Cleared: {self._faults[event.part]}", flush=True)
            self._faults[event.part] = event.text
        elif isinstance(event, Notice) and event.is_bad:
            print(event.text, flush=True)
        elif isinstance(event, Press | Drop):
            self._take(event)

    def tick(self, now: float) -> None:
        """Nothing here is timed."""

    def view(self) -> View:
        return View()


def guide(pockets: Pockets, data: Path, known: dict[int, BallRolls]) -> None:
    """Saves each pocket as soon as it is taught, beside the `known` ones."""
    steps, inbox = Guide(pockets.nodes), Inbox()

    def take(event: Press | Drop) -> None:
        if steps.is_done or (isinstance(event, Drop) and event.age > LATE_REPORT):
            return
        before = steps.taught
        if not steps.take(event) and isinstance(event, Press):
            print(f"That means nothing now. {HINT}")
        if steps.taught != before:
            calibration.save(data, known | steps.taught)
        if steps.is_done:
            inbox.put(Stop(event.at))
        else:
            _print_question(steps.question)

    print(HINT)
    _print_question(steps.question)
    threading.Thread(target=_read_typing, args=(inbox.put,), daemon=True).start()
    _Console(take).run(pockets, inbox)
    names = ", ".join(POCKETS[pocket].lower() for pocket in sorted(steps.taught))
    print(f"Calibrated and saved: {names}." if names else "Nothing was changed.")


def watch(pockets: Pockets, known: dict[int, BallRolls]) -> None:
    calibrations = {pocket: calibrate(taught) for pocket, taught in known.items()}

    def take(drop: Press | Drop) -> None:
        assert isinstance(drop, Drop) and drop.report
        samples = drop.report.samples
        verdict = "not calibrated"
        if drop.pocket in calibrations:
            ball = name_ball(calibrations[drop.pocket], drop.report.roll)
            verdict = "unsure" if ball is None else ball.word
        print(f"\n{POCKETS[drop.pocket]}, drop {drop.report.sequence}, {drop.age:.1f} s ago: {verdict}")
        print("        clear    red  green   blue" if samples else "no readings")
        for index, sample in enumerate(samples):
            print("ball  " if index else "empty ", *(f"{count:6}" for count in sample))
        sys.stdout.flush()

    print("Roll a ball through a pocket. Ctrl-C stops.", flush=True)
    _Console(take).run(pockets, Inbox())


def _read_typing(post: Post) -> None:
    # Python cannot exit while a thread waits on a buffered stdin, so this one is unbuffered.
    with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as typing:
        for line in typing:
            if key := TYPED.get(line.decode(errors="replace").strip().lower()):
                post(Press(time.monotonic(), key))
            else:
                post(Notice(time.monotonic(), HINT, is_bad=True))
    post(Stop(time.monotonic()))


def _print_question(question: Question) -> None:
    answers = [f"  {key} {label}" for key, label in question.answers]
    print("", *filter(None, [question.title, question.text, *answers]), sep="\n", flush=True)

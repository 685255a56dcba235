"""Runs the guided calibration of the pockets in a terminal, or shows their raw drops."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from scoreboard.club import calibration
from scoreboard.config.settings import Pockets
from scoreboard.devices.pockets.bus import PocketBus
from scoreboard.loop import Inbox
from scoreboard.model.inputs import POCKETS, Drop, Fault, Key, Notice, Post, Press, Stop
from scoreboard.model.view import Question
from scoreboard.referee.drops import LATE_REPORT
from scoreboard.referee.sensing.calibration import BallRolls, Guide
from scoreboard.referee.sensing.colours import calibrate, name_ball

TYPED = {str(key.value): key for key in Key if key.ball} | {"b": Key.UNDO, "q": Key.MENU}
HINT = "Type a number, b to go back or q to finish, and then Enter."


def guide(pockets: Pockets, data: Path, known: dict[int, BallRolls]) -> None:
    """Leads the calibration, and saves each pocket beside the `known` ones as soon as it is taught."""
    steps, inbox = Guide(pockets.nodes), Inbox()
    print(HINT)
    _print_question(steps.question)
    threading.Thread(target=_read_typing, args=(inbox.put,), daemon=True).start()
    for event in _keys_and_drops(pockets, inbox):
        if isinstance(event, Drop) and event.age > LATE_REPORT:
            continue
        before = steps.taught
        if not steps.take(event) and isinstance(event, Press):
            print(f"That means nothing now. {HINT}")
        if steps.taught != before:
            calibration.save(data, known | steps.taught)
        if steps.is_done:
            break
        _print_question(steps.question)
    names = ", ".join(POCKETS[pocket].lower() for pocket in sorted(steps.taught))
    print(f"Calibrated and saved: {names}." if names else "Nothing was changed.")


def watch(pockets: Pockets, known: dict[int, BallRolls]) -> None:
    """Prints each drop's readings, and the ball that they suggest, until it is interrupted."""
    calibrations = {pocket: calibrate(taught) for pocket, taught in known.items()}
    print("Roll a ball through a pocket. Ctrl-C stops.", flush=True)
    for drop in _keys_and_drops(pockets, Inbox()):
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


def _keys_and_drops(pockets: Pockets, inbox: Inbox) -> Iterator[Press | Drop]:
    """Polls the nodes and yields each key and drop, until a `Stop`. Faults and bad news are printed."""
    faults: dict[str, str] = {}
    with closing(PocketBus(pockets, inbox.put, {})):
        while not isinstance(event := inbox.get(), Stop):
            if isinstance(event, Fault):
                print(event.text or f"Cleared: {faults[event.part]}", flush=True)
                faults[event.part] = event.text
            elif isinstance(event, Notice) and event.is_bad:
                print(event.text, flush=True)
            elif isinstance(event, Press | Drop):
                yield event
            if isinstance(event, Drop) and event.acknowledge:
                event.acknowledge()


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

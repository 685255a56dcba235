"""`scoreboard calibrate`: the board's guided calibration in a terminal, and a view of raw drops."""

import argparse
import os
import queue
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from scoreboard.app.errors import CommandError
from scoreboard.cli.common import add_data, complain, data_of, settings_of
from scoreboard.config.settings import Pockets
from scoreboard.devices.pockets.bus import Bus
from scoreboard.inputs import POCKETS, Drop, Fault, Input, Key, Notice, Post, Press, Stop
from scoreboard.records import calibration
from scoreboard.records.disk import BusyError, Lock
from scoreboard.referee.referee import LATE_REPORT
from scoreboard.referee.sensing.calibration import BallRolls, Guide
from scoreboard.referee.sensing.colours import calibrate, name_ball
from scoreboard.view import Question

TYPED = {str(key.value): key for key in Key if key.ball} | {"b": Key.UNDO, "q": Key.MENU}
HINT = "Type a number, b to go back or q to finish, and then Enter."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data(parser)
    parser.add_argument(
        "--watch",
        nargs="?",
        const="",
        metavar="PORT",
        help="only print each drop's readings, from PORT (default: the config's), until Ctrl-C",
    )


def main(arguments: argparse.Namespace) -> int:
    settings = settings_of(arguments)
    data = data_of(arguments, settings)
    if arguments.watch is not None:
        _watch(settings.pockets._replace(port=arguments.watch or settings.pockets.port), data)
        return 0
    if settings.pockets.type != "nodes":
        raise CommandError(
            'Only colour sensors are calibrated. Set type = "nodes" under [pockets] in the config.'
        )
    try:
        lock = Lock(data)
    except BusyError:
        raise CommandError(
            "The board is running, so calibrate on its keys: press MENU, then NEXT until Calibrate pockets.\n"
            "Or stop it first, with `sudo systemctl stop scoreboard`."
        ) from None
    with lock:
        # Better to hear of it now than after sixteen rolls.
        if not os.access(data, os.W_OK):
            raise CommandError(f"The calibration cannot be saved in {data}. Run this with sudo.")
        _guide(settings.pockets, data)
    return 0


def _guide(pockets: Pockets, data: Path) -> None:
    before = _load(data)
    guide = Guide(pockets.nodes)
    saved = guide.taught
    inputs: queue.SimpleQueue[Input] = queue.SimpleQueue()
    print(HINT)
    _show(guide.question)
    threading.Thread(target=_read_typing, args=(inputs.put,), daemon=True).start()
    with closing(Bus(pockets, inputs.put, {})):
        for event in _presses_and_drops(inputs):
            if isinstance(event, Press):
                if not guide.press(event.key):
                    print(f"That means nothing now. {HINT}")
            elif event.report and event.age <= LATE_REPORT:
                guide.drop(event.pocket, event.report.samples)
            else:
                continue
            if guide.taught != saved:
                saved = guide.taught
                calibration.save(data, before | saved)
            if guide.is_done:
                break
            _show(guide.question)
    names = ", ".join(POCKETS[pocket].lower() for pocket in sorted(saved))
    print(f"Calibrated and saved: {names}." if saved else "Nothing was changed.")


def _watch(pockets: Pockets, data: Path) -> None:
    calibrations = {pocket: calibrate(taught) for pocket, taught in _load(data).items()}
    inputs: queue.SimpleQueue[Input] = queue.SimpleQueue()
    print("Roll a ball through a pocket. Ctrl-C stops.", flush=True)
    with closing(Bus(pockets, inputs.put, {})):
        for drop in _presses_and_drops(inputs):
            assert isinstance(drop, Drop) and drop.report
            samples = drop.report.samples
            verdict = "not calibrated"
            if drop.pocket in calibrations:
                ball = name_ball(calibrations[drop.pocket], samples)
                verdict = "unsure" if ball is None else ball.word
            print(f"\n{POCKETS[drop.pocket]}, drop {drop.report.sequence}, {drop.age:.1f} s ago: {verdict}")
            print("        clear    red  green   blue" if samples else "no readings")
            for index, sample in enumerate(samples):
                print("ball  " if index else "empty ", *(f"{count:6}" for count in sample))
            sys.stdout.flush()


def _presses_and_drops(inputs: queue.SimpleQueue[Input]) -> Iterator[Press | Drop]:
    """Prints the bus's news on the way, and acknowledges each drop."""
    faults: dict[str, str] = {}
    while not isinstance(event := inputs.get(), Stop):
        if isinstance(event, Fault):
            print(event.text or f"Cleared: {faults[event.part]}", flush=True)
            faults[event.part] = event.text
        elif isinstance(event, Notice) and event.is_bad:
            print(event.text, flush=True)
        elif isinstance(event, Press | Drop):
            if isinstance(event, Drop) and event.acknowledge:
                event.acknowledge()
            yield event


def _read_typing(post: Post) -> None:
    # Unbuffered, because Python cannot exit while a thread waits on a buffered stdin.
    with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as typing:
        for line in typing:
            if key := TYPED.get(line.decode(errors="replace").strip().lower()):
                post(Press(time.monotonic(), key))
            else:
                post(Notice(time.monotonic(), HINT, is_bad=True))
    post(Stop(time.monotonic()))


def _load(data: Path) -> dict[int, BallRolls]:
    try:
        return calibration.load(data)
    except ValueError as error:
        complain(str(error))
        return {}


def _show(question: Question) -> None:
    lines = [
        question.title,
        question.text,
        *(f"  {answer.key} {answer.label}" for answer in question.answers),
    ]
    print("", *filter(None, lines), sep="\n", flush=True)

"""A board with phones, whose wall keys are lines on its input. After each line it prints what it shows."""

import argparse
import json
import sys
import threading
import time
from contextlib import ExitStack
from functools import partial

import segno

from scoreboard.app.live_board import open_live_board
from scoreboard.cli.common import settings_of
from scoreboard.cli.flags import add_data
from scoreboard.loop import Inbox
from scoreboard.model.inputs import Key, Press, Stop
from scoreboard.model.request import Request

inbox, links, make_qr = Inbox(), [""], segno.make_qr
segno.make_qr = lambda text, **options: links.append(text) or make_qr(text, **options)


def press(name, submit):
    """A key by its name, or an answer by its label's first word, turning pages to find it."""
    for _ in range(5):
        answers = board.loop.view.question.answers if board.loop.view.question else ()
        keys = {label.split()[0]: Key(int(number[0])) for number, label in answers} | dict(Key.__members__)
        submit(Press(time.monotonic(), keys.get(name, Key.NEXT), "script"))
        if name in keys:
            return
    raise LookupError(name)


def wait(seconds, submit):
    """Lets the board's time pass at once. Its clock then stands still until the real one catches up."""
    board.loop.wait_until(time.monotonic() + seconds)


def tell(submit):
    view = board.loop.view
    question = view.question and view.question.title
    print(json.dumps(board.report() | {"question": question, "link": links[-1], "qr": view.qr}), flush=True)


def read_keys():
    for line in sys.stdin:
        for name in line.split():
            seconds = name.partition("wait:")[2]
            act = partial(wait, float(seconds)) if seconds else partial(press, name)
            inbox.put(Request(time.monotonic(), act))
        inbox.put(Request(time.monotonic(), tell))
    inbox.put(Stop(time.monotonic()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    add_data(parser)
    arguments = parser.parse_args()
    with ExitStack() as held:
        board = open_live_board(
            held, settings_of(arguments), arguments.data, inbox.put, has_pages=True, is_simulated=True
        )
        threading.Thread(target=read_keys, daemon=True).start()
        board.loop.run(inbox)

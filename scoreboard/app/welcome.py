"""Shows a new PIN on the board's own screens before play starts, until somebody has pressed NEXT.

The board is not open meanwhile, so no phone can see the words. They are kept until the last page has been
passed, so a board that is switched off first shows the same PIN again.
"""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from math import inf
from pathlib import Path
from queue import Empty

from scoreboard.app.paired_phones import FOLDER, read_file, write_file
from scoreboard.files import disk
from scoreboard.loop import Display, Inbox
from scoreboard.model.inputs import Fault, Key, Press, Stop
from scoreboard.model.view import Question, View

FILE = "welcome.json"
BEAT = 0.5
BOUNCE = 0.5
"""Seconds within which a second NEXT is taken for a slip, which would pass a page unread."""
UNATTENDED = 300.0
"""Seconds for which each page stays on a board with no keys, where nobody can press NEXT."""


def save(data: Path, pages: Sequence[tuple[str, str]]) -> None:
    """Stores each page's title and text. Root may call it."""
    with disk.as_owner_of(data):
        write_file(data, FILE, {"pages": pages})


def forget(data: Path) -> None:
    with suppress(OSError), disk.as_owner_of(data):
        (data / FOLDER / FILE).unlink()
        disk.sync(data / FOLDER)


def view_of(title: str, text: str, has_keys: bool) -> View:
    return View(question=Question("message", title, text=f"{text}\nThen press NEXT" if has_keys else text))


def show(
    data: Path, displays: Sequence[Display], inbox: Inbox, on_beat: Callable[[], None], has_keys: bool
) -> None:
    """Returns when every page has been passed, or the board is stopped. `on_beat` is called meanwhile."""
    stored = read_file(data, FILE).get("pages")
    if not isinstance(stored, list):
        return
    pages, turned_at = list(stored), -BOUNCE
    turns_at = inf if has_keys else time.monotonic() + UNATTENDED
    for_the_board: list[Fault | Stop] = []
    while pages and not any(isinstance(event, Stop) for event in for_the_board):
        title, text = pages[0]
        for display in displays:
            display.show(view_of(title, text, has_keys))
        on_beat()
        with suppress(Empty):
            event = inbox.get(timeout=BEAT)
            if isinstance(event, Fault | Stop):
                for_the_board.append(event)
            elif isinstance(event, Press) and event.key is Key.NEXT and event.at >= turned_at + BOUNCE:
                pages, turned_at = pages[1:], event.at
        if time.monotonic() >= turns_at:
            pages, turns_at = pages[1:], turns_at + UNATTENDED
    if not pages:
        forget(data)
    for event in for_the_board:
        inbox.put(event)

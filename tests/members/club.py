"""A club's doings, in a few words each."""

import threading
from contextlib import ExitStack, contextmanager

from scoreboard.app.live_board import open_live_board
from scoreboard.cli import main
from scoreboard.club import roster
from scoreboard.config.settings import Settings
from scoreboard.loop import Inbox, call_on_loop
from scoreboard.model.inputs import Key, Press, Stop
from scoreboard.records.ladder_store import read_ladder
from tests.records.matches import store
from tests.table import DIGITS


def play(data, winner, loser, more=""):
    return store(
        data, f'[Rules "international"] [A "{winner}"] [B "{loser}"] [BestOf "1"] {more}\n1 7 concede=B'
    )


def run(data, *words):
    return main([*map(str, words), "--data", str(data)])


def upload(data, text, *flags):
    file = data.parent / "upload.csv"
    file.write_text(text)
    assert run(data, "players", file, *flags) == 0
    file.unlink()
    return roster.load(data)


def rename(data, old, new):
    """Renames a member as the owner's page does."""
    members = roster.load(data)
    roster.save(data, [one._replace(name=new) if one.name == old else one for one in members])


def frames(data, is_own=True):
    return {one.name: one.frames for one in read_ladder(data, is_own).players}


def ratings(data, is_own=True):
    return [(one.rating, one.frames) for one in read_ladder(data, is_own).players]


def holding(folder, *names):
    """The files that have any of the names in their bytes or their paths, in any letter case."""
    forms = [form for name in names for form in (name.casefold(), name.casefold().replace(" ", "-"))]
    files = (path for path in folder.rglob("*") if path.is_file())
    texts = {str(path.relative_to(folder)): path.read_bytes().decode(errors="replace") for path in files}
    return sorted(
        path for path, text in texts.items() if any(form in (path + text).casefold() for form in forms)
    )


class Running:
    def __init__(self, board, inbox):
        self.board, self._inbox = board, inbox

    def submit(self, kind, *fields):
        return call_on_loop(self._inbox.put, lambda submit, now: submit(kind(now, *fields)))

    def press(self, *keys):
        for key in keys:
            self.submit(Press, Key[key], "phone")

    def key_pin(self, pin):
        self.press(*(DIGITS[int(digit)] for digit in pin), "NEXT")

    @property
    def view(self):
        return call_on_loop(self._inbox.put, lambda *_: self.board.loop.view)


@contextmanager
def running(data):
    """A board that plays in real time, with its socket."""
    inbox = Inbox()
    with ExitStack() as held:
        board = open_live_board(held, Settings(), data, inbox.put, is_simulated=True)
        thread = threading.Thread(target=board.loop.run, args=(inbox,))
        thread.start()
        try:
            yield Running(board, inbox)
        finally:
            inbox.put(Stop(0))
            thread.join()

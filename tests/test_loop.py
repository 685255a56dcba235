"""The loop's promises: saved, then shown, and every input judged by its own time."""

import errno
import gc
import os
import threading
import time
import weakref

from scoreboard.app.board import Board
from scoreboard.config.settings import BoardSettings, Limits, Settings
from scoreboard.loop import GARBAGE, Inbox
from scoreboard.model.inputs import Drop, Key, Press, Stop
from scoreboard.snooker import Ball

INTERNATIONAL = Settings(BoardSettings(game="international"))


def test_inputs_held_up_by_a_stall_are_judged_by_their_own_times(tmp_path):
    inbox, start = Inbox(), time.monotonic() - 100
    for seconds, key in [
        (1, Key.RED),
        (2, Key.RED),
        (10, Key.FOUL),
        (29, Key.PINK),
        (40, Key.FOUL),
        (61, Key.RED),
    ]:
        inbox.put(Press(start + seconds, key))
    inbox.put(Stop(start + 62))
    with Board(INTERNATIONAL, tmp_path, start) as board:
        board.loop.run(inbox)
    assert board.loop.view.scores == (2 + 4 + 1, 6)


def test_a_deadline_passes_with_no_input_and_the_watchdog_is_fed(tmp_path):
    inbox, beats, fouled = Inbox(), [], threading.Event()

    class Display:
        def show(self, view):
            if view.scores == (0, 4):
                fouled.set()

    settings = INTERNATIONAL._replace(limits=Limits(value=0.05))
    with Board(settings, tmp_path, time.monotonic(), [Display()]) as board:
        thread = threading.Thread(target=board.loop.run, args=(inbox, lambda: beats.append(1)), daemon=True)
        thread.start()
        inbox.put(Press(time.monotonic(), Key.FOUL))
        assert fouled.wait(30)
        inbox.put(Stop(time.monotonic()))
        thread.join()
    assert len(beats) >= 2


class Witness:
    """Stands in for a panel, a buzzer and a node, and notes what was synced when each was told."""

    def __init__(self, monkeypatch, data):
        self.told, self.synced, self.is_failing = [], 0, False
        fsync = os.fsync

        def watched_fsync(file):
            if self.is_failing:
                raise OSError(errno.EIO, "The card has failed")
            fsync(file)
            self.synced = sum(path.stat().st_size for path in (data / "matches").rglob("*") if path.is_file())

        monkeypatch.setattr(os, "fsync", watched_fsync)

    def show(self, view):
        self.told.append(("shown", self.synced))

    def play(self, sound):
        self.told.append(("heard", self.synced))

    def acknowledge(self):
        self.told.append(("acknowledged", self.synced))


def test_an_entry_is_saved_then_shown_and_heard(tmp_path, monkeypatch):
    witness = Witness(monkeypatch, tmp_path)
    with Board(INTERNATIONAL, tmp_path, 0, [witness], [witness]) as board:
        for at, key in [(10, Key.RED), (20, Key.BLACK), (30, Key.RED)]:
            before, witness.told = witness.synced, []
            board.loop.handle(Press(at, key))
            assert witness.synced > before
            assert witness.told[-2:] == [("shown", witness.synced), ("heard", witness.synced)]


def test_a_drop_is_saved_then_acknowledged(tmp_path, monkeypatch):
    witness = Witness(monkeypatch, tmp_path)
    with Board(INTERNATIONAL, tmp_path, 0) as board:
        board.loop.handle(Press(1, Key.RED))
        before = witness.synced
        board.loop.handle(Drop(30, 1, Ball.BLACK, acknowledge=witness.acknowledge))
        assert witness.synced > before
        assert witness.told == [("acknowledged", witness.synced)]


def test_what_cannot_be_saved_is_shown_with_a_warning_until_it_is(tmp_path, monkeypatch):
    witness = Witness(monkeypatch, tmp_path)
    with Board(INTERNATIONAL, tmp_path, 0) as board:
        witness.is_failing = True
        board.loop.handle(Press(10, Key.RED))
        assert (board.loop.view.scores, board.loop.view.faults) == ((1, 0), ("NOT SAVING",))
        witness.is_failing = False
        board.loop.wait_until(12)
        assert board.loop.view.faults == ()
    with Board(INTERNATIONAL, tmp_path, 20) as board:
        assert board.loop.view.scores == (1, 0)


def test_garbage_is_collected_while_the_loop_is_idle(tmp_path, monkeypatch):
    class Knot:
        pass

    monkeypatch.setattr("scoreboard.loop.HEARTBEAT", 0.001)
    inbox = Inbox()
    with Board(INTERNATIONAL, tmp_path, time.monotonic()) as board:
        gc.disable()
        try:
            knots = [Knot() for _ in range(2 * GARBAGE)]
            knots[0].others, survivor = knots, weakref.ref(knots[0])
            del knots
            board.loop.run(inbox, lambda: inbox.put(Stop(time.monotonic())))
            assert survivor() is None
        finally:
            gc.enable()

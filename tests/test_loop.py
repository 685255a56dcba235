import threading
import time

from scoreboard.app.board import Board
from scoreboard.config.settings import Board as BoardSettings
from scoreboard.config.settings import Limits, Settings
from scoreboard.loop import Inbox
from scoreboard.model.inputs import Key, Press, Stop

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

"""What a running clock, and the ladder, add to the board's answer to a key.

The answer is timed as in board.py, from a key's pin to the redraw's last byte, in fresh processes. A board
with the feature and one without take turns, and each figure is the ratio of their 90th percentiles. A higher
one would count the clock's own ticks, when they follow a press, as part of its answer.

Clock: whole frames with a shot clock and a frame clock, against the same frames with neither.

Ladder: on 10,000 matches with no index, the keys open the ladder, leave it working, and play whole frames.
The other board opens the house settings instead. The run fails unless the ladder is still at work at the end.
"""

import shutil
import sqlite3
import statistics
import tempfile
from contextlib import closing
from pathlib import Path

from scoreboard.records import index
from scoreboard.snooker import Ball
from tests.bench import Figure, board_rig, records
from tests.bench.board import _python
from tests.table import Table

TURNS = 3
PRESSES = 150
STORED = 10_000
HOUSE, LADDER = "House settings", "Ladder to roster"
CLOCKS = '[ShotClock "30"] [FrameClock "60"]'


def time_presses(folder, menu_keys, has_clocks):
    """Runs in the measured process. `menu_keys` open an item of the menu."""
    from scoreboard.loop import Loop
    from scoreboard.model.inputs import Key

    keys, handle = board_rig._keys, Loop.handle
    warm_up = len(board_rig.FRAME.split())

    def with_the_menu(count):
        played = list(keys(count))
        menu = [Key[name] for name in [*menu_keys, "UNDO", "UNDO"]]
        # The first visit imports the menu, and is part of the warm-up.
        return [Key.MENU, Key.UNDO, *played[:warm_up], *menu, *played[warm_up:]]

    def handle_and_check(loop, event):
        handle(loop, event)
        assert loop.view.tone != "refused" and (loop.view.frame_clock is not None) == has_clocks, loop.view

    board_rig._keys, Loop.handle = with_the_menu, handle_and_check
    board_rig.time_presses(folder, "matrix", PRESSES)


def _keys_to(root, label, tags):
    """The names of the keys that open the menu's item with this label."""
    with closing(Table(Path(tempfile.mkdtemp(dir=root)))) as table:
        keys = ["MENU"]
        table.play(f'[Rules "american"] {tags}\nNEXT').play("MENU")
        while not (found := [key for key, text in table.view.question.answers if text.startswith(label)]):
            keys.append("NEXT")
            table.play("NEXT")
    return [*keys, Ball(int(found[0][0])).name]


def _answers(root, journals, count, item, tags):
    folder = Path(tempfile.mkdtemp(dir=root))
    data = records.fill(folder / "data", journals, count)
    (folder / "script").write_text(f'[Rules "american"] {tags}\nNEXT')
    records.run("sim", "--script", folder / "script", "--data", data, "--json")
    arguments = (str(folder), _keys_to(root, item, tags), tags == CLOCKS)
    _, *seconds = _python(f"from tests.bench.league import time_presses; time_presses{arguments}")
    if item == LADDER:
        with closing(sqlite3.connect(data / index.FOLDER / index.FILE)) as db:
            assert 0 < db.execute("SELECT count(*) FROM journal").fetchone()[0] < count
    # Without its journals, the ladder's process ends before the next turn is timed.
    shutil.rmtree(folder, ignore_errors=True)
    return seconds


def _compare(name, with_it, without):
    turns = [(with_it(), without()) for _ in range(TURNS)]
    seconds = [[one for turn in side for one in turn] for side in zip(*turns, strict=True)]
    slow, usual = (statistics.quantiles(side, n=10)[8] for side in seconds)
    detail = (
        f"{slow * 1e3:.2f} ms against {usual * 1e3:.2f} ms; "
        f"the slowest are {max(seconds[0]) * 1e3:.1f} ms and {max(seconds[1]) * 1e3:.1f} ms"
    )
    return Figure(name, slow / usual, at_most=1.5, detail=detail)


def measure():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        root = Path(folder)
        journals = [records.play(root / "played", seed) for seed in range(10)]
        yield _compare(
            "Key to last byte at p90, running clocks against none",
            lambda: _answers(root, journals, 0, HOUSE, CLOCKS),
            lambda: _answers(root, journals, 0, HOUSE, ""),
        )
        yield _compare(
            "Key to last byte at p90, ladder working against not",
            lambda: _answers(root, journals, STORED, LADDER, ""),
            lambda: _answers(root, journals, STORED, HOUSE, ""),
        )

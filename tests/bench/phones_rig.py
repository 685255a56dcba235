"""The boards that phones.py measures. Each runs the real `scoreboard run`, as those of board_rig.py do."""

import sys
import time

from tests.bench import board_rig

OF_THE_WEB = ("aiohttp", "asyncio", "segno", "ifaddr", "scoreboard.web")


def press_on_request(folder):
    """The board's process. For each key named on its input it prints when, and how long the panel took."""
    from scoreboard.model.inputs import Key
    from tests.devices.keypad import MatrixKeypad

    keypad, syncs, panel = MatrixKeypad(), board_rig.time_syncs(), board_rig.SpiDev

    def act():
        for line in sys.stdin:
            syncs.clear()
            pressed_at = time.monotonic()
            keypad.down(Key[line.strip()])
            time.sleep(0.04)
            while not pressed_at < panel.last_sent_at < time.monotonic() - 0.01:
                assert time.monotonic() < pressed_at + 10, f"{line} drew nothing"
                time.sleep(0.01)
            seconds = panel.last_sent_at - pressed_at - sum(syncs)
            keypad.up(Key[line.strip()])
            keypad.settle()
            print(pressed_at, seconds, flush=True)
        return ()

    board_rig._run(folder, act, keypad.factory)


def count_web_modules(folder):
    from scoreboard.loop import Inbox
    from scoreboard.model.inputs import Key, Press

    def act():
        inbox.put(Press(time.monotonic(), Key.RED))
        time.sleep(1)
        return [sum(name.startswith(OF_THE_WEB) for name in list(sys.modules))]

    inbox = board_rig._inbox(Inbox())
    board_rig._run(folder, act)

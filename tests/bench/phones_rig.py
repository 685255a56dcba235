"""The board whose imports phones.py counts. It runs the real `scoreboard run`, through board_rig.py."""

import sys
import time

from tests.bench import board_rig

OF_THE_WEB = ("aiohttp", "asyncio", "segno", "ifaddr", "scoreboard.web")


def count_web_modules(folder):
    from scoreboard.loop import Inbox
    from scoreboard.model.inputs import Key, Press

    def act():
        inbox.put(Press(time.monotonic(), Key.RED))
        time.sleep(1)
        return [sum(name.startswith(OF_THE_WEB) for name in list(sys.modules))]

    inbox = board_rig._inbox(Inbox())
    board_rig._run(folder, act)

"""Opens the board with all the parts that its config names."""

import time
from contextlib import ExitStack
from pathlib import Path

from scoreboard.app.board import Board
from scoreboard.config.settings import Settings
from scoreboard.devices.hardware import open_hardware
from scoreboard.devices.pins import Pins
from scoreboard.devices.pockets import open_pockets
from scoreboard.model.request import PostRequest

FIRST_PICTURE = 0.5
"""The most seconds that the rest of the start gives way to the first picture."""


def open_wired_board(
    held: ExitStack, settings: Settings, data: Path, pins: Pins, post: PostRequest, waits_for_monitor: bool
) -> Board:
    """`held` closes all of it. Raises DeviceError with the fix."""
    displays, buzzers = open_hardware(held, settings, post, waits_for_monitor, pins)
    if settings.web.enabled:
        from scoreboard.app.phones import open_board_with_phones

        board = open_board_with_phones(held, settings, data, post, displays, buzzers)
    else:
        board = held.enter_context(Board(settings, data, time.monotonic(), displays, buzzers))
    held.callback(open_pockets(settings.pockets, post, pins.factory, board.matches.marks).close)
    # Loading the mailbox would take turns with the drawing, so it comes after.
    displays[0].has_drawn.wait(FIRST_PICTURE)
    from scoreboard.devices.mailbox import open_mailbox

    held.callback(open_mailbox(data, post).close)
    return board

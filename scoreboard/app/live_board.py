"""Opens a board that plays in real time, with the socket through which other processes reach it."""

import time
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from scoreboard.app.board import Board
from scoreboard.app.eraser import Eraser
from scoreboard.app.link_server import LinkServer
from scoreboard.app.phones import PhoneDesk
from scoreboard.config.settings import Settings
from scoreboard.loop import Display, Speaker
from scoreboard.model.request import PostRequest


def open_live_board(
    held: ExitStack,
    settings: Settings,
    data: Path,
    post: PostRequest,
    displays: Sequence[Display] = (),
    speakers: Sequence[Speaker] = (),
    *,
    has_pages: bool = False,
    is_simulated: bool = False,
) -> Board:
    """Opens the board and its socket, both of which `held` closes."""
    phones = PhoneDesk(data, post) if has_pages else None
    displays = [*displays, phones] if phones else displays
    board = Board(settings, data, time.monotonic(), displays, speakers, is_simulated, phones)
    held.enter_context(board)
    answer_pages = partial(phones.answer, board) if phones else None
    held.callback(LinkServer(data, post, answer_pages, board.status).close)
    held.callback(Eraser(data, board.matches, post, board.club.has_decided).close)
    return board

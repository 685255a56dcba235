"""Sends messages to the board that is running on a data folder."""

import json
import socket
from contextlib import suppress
from pathlib import Path

from scoreboard.link.address import paths_to_try
from scoreboard.link.messages import LONGEST_LINE, AskStatus, Message, News, Reply, write_message
from scoreboard.model.inputs import Change
from scoreboard.model.request import SLOWEST_SYNC

PATIENCE = 5.0
"""Seconds for which either end waits on a silent connection."""


def send(data: Path, news: News) -> bool:
    """Hands news to the board, and returns False if there is none to take it."""
    return _refusal_of(data, news, PATIENCE) is not None


def ask(data: Path, change: Change) -> str | None:
    """Asks the board to make a change.

    Returns "" once it is saved, the reason if it was refused, or None if no board answers.
    """
    return _refusal_of(data, change, SLOWEST_SYNC)


def board_status(data: Path) -> Reply:
    """Returns the reply to `AskStatus`, which is empty if no board answers."""
    return _reply_to(data, AskStatus(), PATIENCE)


def has_unsaved_play(data: Path) -> bool:
    """Says whether a running board says NOT SAVING."""
    return board_status(data).get("is_saved") is False


def connect(data: Path, part: str = "") -> socket.socket | None:
    """Opens a connection to the board, or to that part of it, if it is running."""
    for path in paths_to_try(data, part):
        board = socket.socket(socket.AF_UNIX)
        board.settimeout(PATIENCE)
        if board.connect_ex(str(path)) == 0:
            return board
        board.close()
    return None


def _refusal_of(data: Path, message: News | Change, patience: float) -> str | None:
    refusal = _reply_to(data, message, patience).get("refusal")
    return None if refusal is None else str(refusal)


def _reply_to(data: Path, message: Message, patience: float) -> Reply:
    if board := connect(data):
        with suppress(OSError, ValueError), board, board.makefile("rb") as replies:
            board.settimeout(patience)
            board.sendall(write_message(message))
            return dict(json.loads(replies.readline(LONGEST_LINE)))
    return {}

"""The rules of snooker, with billiards and practice, as a pure library.

>>> position = play(INTERNATIONAL, start(INTERNATIONAL), Pot(Ball.RED))
>>> position.on, remaining(INTERNATIONAL, position)
('colour', 146)
"""

from scoreboard.snooker.calls import (
    Call,
    Concede,
    Correction,
    First,
    Foul,
    FreeBallPot,
    Order,
    Penalty,
    Points,
    Pot,
    Won,
    Word,
)
from scoreboard.snooker.engine import play
from scoreboard.snooker.errors import IllegalError, SnookerError, UnreadableError
from scoreboard.snooker.figures import describe, remaining, snookers
from scoreboard.snooker.legal import legal_calls
from scoreboard.snooker.notation import read_call, write_call
from scoreboard.snooker.position import Position, start
from scoreboard.snooker.rules import AMERICAN, BILLIARDS, INTERNATIONAL, SHOOT_OUT, SIX_RED, Rules
from scoreboard.snooker.sheet import Sheet, Step, read_sheet, write_sheet
from scoreboard.snooker.table import Ball, Player, Side

__all__ = [
    "AMERICAN",
    "BILLIARDS",
    "INTERNATIONAL",
    "SHOOT_OUT",
    "SIX_RED",
    "Ball",
    "Call",
    "Concede",
    "Correction",
    "First",
    "Foul",
    "FreeBallPot",
    "IllegalError",
    "Order",
    "Penalty",
    "Player",
    "Points",
    "Position",
    "Pot",
    "Rules",
    "Sheet",
    "Side",
    "SnookerError",
    "Step",
    "UnreadableError",
    "Won",
    "Word",
    "describe",
    "legal_calls",
    "play",
    "read_call",
    "read_sheet",
    "remaining",
    "snookers",
    "start",
    "write_call",
    "write_sheet",
]

"""Calls: what a referee announces. Only a call changes the position."""

from dataclasses import dataclass
from enum import Enum

from scoreboard.snooker.table import Ball, Player, Side


@dataclass(frozen=True)
class Pot:
    """A ball on was potted. Only reds have a `count` above one."""

    ball: Ball
    count: int = 1
    is_counted: bool = True
    """False for a ball that scores its value and takes nothing off the table, which is then uncounted."""


@dataclass(frozen=True)
class FreeBallPot:
    """The free ball was potted, with this many real reds."""

    reds: int = 0


@dataclass(frozen=True)
class Points:
    """A break, or the rest of one, given as a number. It ends the visit."""

    value: int


@dataclass(frozen=True)
class Foul:
    """A foul by the striker. With no `value` it costs the least possible."""

    value: int | None = None
    reds: int = 0
    in_hand: bool = False
    before_stroke: bool = False
    miss: bool = False


@dataclass(frozen=True)
class Penalty:
    """A penalty against the non-striker. With no `value` it is the least possible."""

    value: int | None = None


@dataclass(frozen=True)
class First:
    """Who plays first at a re-spotted black."""

    player: Player


@dataclass(frozen=True)
class Concede:
    """This side gives up the frame."""

    side: Side


@dataclass(frozen=True)
class Won:
    """This side won the players' own tie-break, after they were level at time."""

    side: Side


@dataclass(frozen=True)
class Order:
    """The order of play in this frame of doubles."""

    players: tuple[Player, ...]


@dataclass(frozen=True)
class Correction:
    """Puts the board right. What is `None` stays as it is."""

    a: int | None = None
    b: int | None = None
    reds: int | None = None
    colours: tuple[Ball, ...] | None = None
    striker: Player | None = None


class Word(Enum):
    """The calls that carry no detail, each equal to its token."""

    NO_POT = "-"
    AGAIN = "again"
    REPLACE = "replace"
    FREE = "free"
    LIFT = "lift"
    WARN = "warn"
    RERACK = "rerack"
    NEXT_FRAME = "frame"
    STALEMATE = "stalemate"
    HAND = "hand"
    TIME = "time"
    UNCOUNTED = "uncounted"
    """From here on, nobody knows which balls are left."""
    END = "end"
    """A frame on an uncounted table has been played out, so the score decides it."""


Call = Pot | FreeBallPot | Points | Foul | Penalty | First | Concede | Won | Order | Correction | Word


def is_stroke(call: Call | None) -> bool:
    """Tells whether the call reports the striker's attempt, rather than a choice or a ruling."""
    return isinstance(call, Pot | FreeBallPot | Points | Foul) or call is Word.NO_POT

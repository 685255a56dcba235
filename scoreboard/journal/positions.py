"""Writes a position as the journal stores it, and reads it back.

To store a new field of `Position`, add a row to `FIELDS`, with `since` set to the first journal format
that has it. Writing, reading and checking all follow from that row.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple

from scoreboard.snooker import Ball, Player, Position, Side, Word
from scoreboard.snooker.position import Lie

_ALWAYS_WRITTEN = object()


class Field(NamedTuple):
    attribute: str
    """The field's name in `Position`."""
    read: Callable[[Any], Any] | None = None
    write: Callable[[Any], Any] | None = None
    """These two convert from and to JSON, for a value that JSON cannot hold as it is."""
    default: Any = _ALWAYS_WRITTEN
    """The value that is left out of a line, and so the value of any line that lacks the field."""
    since: int = 1


@lru_cache(maxsize=256)
def _write_balls(balls: tuple[Ball, ...]) -> str:
    return "".join(map(str, balls))


@lru_cache(maxsize=256)
def _read_balls(digits: str) -> tuple[Ball, ...]:
    return tuple(Ball(int(digit)) for digit in digits)


def _write_words(words: Iterable[Word]) -> list[str]:
    return sorted(word.value for word in words)


def _read_words(tokens: list[str]) -> frozenset[Word]:
    return frozenset(map(Word, tokens))


_read_player = dict(Player.__members__).__getitem__


def _read_players(names: list[str]) -> tuple[Player, ...]:
    return tuple(map(_read_player, names))


def _write_players(players: Iterable[Player]) -> list[str]:
    return [player.name for player in players]


def _read_side(name: str) -> Side:
    return Side[name]


_write_name = attrgetter("name")

FIELDS = {
    "frame": Field("frame"),
    "frames": Field("frames", tuple),
    "scores": Field("scores", tuple),
    "high_breaks": Field("high_breaks", tuple),
    "reds": Field("reds"),
    "break": Field("potted", _read_balls, _write_balls, default=()),
    "colours": Field("colours", _read_balls, _write_balls, default=()),
    "striker": Field("striker", _read_player, _write_name, default=None),
    "on_colour": Field("on_colour", default=False),
    "free_ball": Field("free_ball", default=False),
    "lifted": Field("lifted", default=False),
    "in_hand": Field("in_hand", default=False),
    "at_break": Field("at_break", default=False),
    "warned": Field("warned", default=False),
    "offers": Field("offers", _read_words, _write_words, default=frozenset()),
    "offender": Field("offender", _read_player, _write_name, default=None),
    "lie": Field("lie", Lie._make, default=None),
    "misses": Field("misses", default=0),
    "winner": Field("winner", _read_side, _write_name, default=None),
    "match_winner": Field("match_winner", _read_side, _write_name, default=None),
    "counted": Field("counted", default=True, since=2),
    "earlier_points": Field("earlier_points", tuple, default=(0, 0), since=2),
    "order": Field("order", _read_players, _write_players, default=(), since=2),
    "first": Field("first_at_black", _read_player, _write_name, default=None, since=2),
    "level_at_time": Field("level_at_time", default=False, since=2),
    "drawn": Field("is_drawn", default=False, since=2),
    "level": Field("is_level_frame", default=False, since=3),
    "attempts": Field("attempts", default=0, since=3),
}
"""Each field by its name in the JSON."""
DEFAULTS = {
    field.attribute: field.default for field in FIELDS.values() if field.default is not _ALWAYS_WRITTEN
}


def position_fields(position: Position) -> dict[str, Any]:
    """Returns the position as JSON. Later fields go into an older journal too, for its match to use."""
    return {
        name: field.write(value) if field.write else value
        for name, field in FIELDS.items()
        if (value := getattr(position, field.attribute)) != field.default
    }


def read_position(stored: dict[str, Any]) -> Position:
    """Passes over fields that this version does not know. Raises one of `UNREADABLE`."""
    # The position is filled in as pickle would do it, because a frozen dataclass is slow to initialise.
    position = object.__new__(Position)
    values = vars(position)
    values |= DEFAULTS
    for name, value in stored.items():
        if field := FIELDS.get(name):
            values[field.attribute] = field.read(value) if field.read else value
    if len(values) < len(FIELDS):
        raise KeyError("The position lacks a field that every line has")
    return position


def positions_agree(first: Position, second: Position, journal_format: int) -> bool:
    """Says whether the two are the same in every field that a journal of this format is sure to hold."""
    return all(
        getattr(first, field.attribute) == getattr(second, field.attribute)
        for field in FIELDS.values()
        if field.since <= journal_format
    )

"""Gives a team night its identity: two teams in either order, a day, and which of that day's nights it is.

Boards cannot ask each other, so each works the identity out for itself, and writes it in the `Fixture` tag.
A tag that a board did not make, such as "Week 3", is the whole identity of its night.
"""

import re
from collections.abc import Iterable, Sequence
from datetime import date, datetime, timedelta
from itertools import count
from random import randrange
from typing import NamedTuple

DAY_TURNS = timedelta(hours=6)
"""Play before six in the morning belongs to the evening before."""

_WHEN = r"([0-9]{4}-[0-9]{2}-[0-9]{2})(?:, night ([0-9]{1,4}))?"


class NightId(NamedTuple):
    teams: frozenset[str]
    """In folded case."""
    day: str
    number: int


def day_of(now: datetime) -> date:
    return (now - DAY_TURNS).date()


def identity(fixture: str, teams: Sequence[str]) -> NightId | None:
    """Reads a name that a board made for these teams on a day that it knew. Any other gives `None`."""
    home, away = (team.casefold() for team in teams)
    name, opening = fixture.casefold(), f"{home} v {away}, "
    if name.startswith(opening) and (found := re.fullmatch(_WHEN, name[len(opening) :])):
        return NightId(frozenset((home, away)), found[1], int(found[2] or 1))
    return None


def new_name(teams: Sequence[str], now: datetime | None, played: Iterable[tuple[str, Sequence[str]]]) -> str:
    """Names a night that is none of those `played`, which are each a fixture with its teams."""
    name = f"{teams[0]} v {teams[1]}"
    if now is None:
        return f"{name}, night {randrange(1000, 10_000)}"
    name = f"{name}, {day_of(now)}"
    taken = {identity(*night) for night in played}
    names = (name if number == 1 else f"{name}, night {number}" for number in count(1))
    return next(one for one in names if identity(one, teams) not in taken - {None})


def which_of_the_day(fixture: str, teams: Sequence[str]) -> str:
    """Returns "night 2" or the like, for a night that must be told from an earlier one that day."""
    night = identity(fixture, teams)
    return f"night {night.number}" if night and night.number > 1 else ""


def night_keys(matches: Iterable[tuple[str, str, Sequence[str]]]) -> dict[str, str]:
    """Gives each `Fixture` tag a key that it shares with the other names of its night.

    Each match is given as its board, its tag and its teams.
    """
    keys: dict[str, str] = {}
    boards: dict[NightId, dict[str, set[str]]] = {}
    for board, fixture, teams in matches:
        keys[fixture] = fixture.casefold()
        if night := identity(fixture, teams):
            boards.setdefault(night, {}).setdefault(fixture.casefold(), set()).add(board)
    joined: dict[str, str] = {}
    for by_name in boards.values():
        # A board that has played under both orders of the teams has played a home leg and an away leg.
        if not set.intersection(*by_name.values()):
            joined |= dict.fromkeys(by_name, min(by_name))
    return {fixture: joined.get(key, key) for fixture, key in keys.items()}

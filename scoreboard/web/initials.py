"""Puts the juniors' initials in place of their names, in the state that anyone may watch."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from scoreboard.club import roster
from scoreboard.model.names import for_prompt
from scoreboard.records.aliases import Aliases, aliases_of
from scoreboard.snooker import Player
from scoreboard.web.link import State

_NOT_PROSE = ("on", "tone", "last", "asking", "striker", "winner", "match_winner", "choices", "name")
"""The fields that hold the board's own words, which programs read."""


class Initials:
    def __init__(self, data: Path) -> None:
        self._data = data
        self._stamp: object = None
        self._aliases = Aliases()

    def in_state(self, state: State) -> State:
        aliases, playing = self._present_aliases(), list(state["position"]["names"])
        if not aliases.initials:
            return state
        shown = dict(aliases.initials)
        for seat, name in zip(Player, playing, strict=False):
            if name:
                others = [playing[other] or f"Player {other.name}" for other in list(Player)[: len(playing)]]
                del others[seat]
                short, initials = (
                    for_prompt(name, others, seat.name),
                    aliases.initials.get(aliases.current(name)),
                )
                # An adult's name maps to itself, so that a junior's cannot be found inside it.
                shown |= {name: initials or name, short: initials or short}
        names = "|".join(map(re.escape, sorted(shown, key=len, reverse=True)))
        masked: State = _replaced(state, re.compile(rf"(?<!\w)(?:{names})(?!\w)"), shown)
        return masked

    def _present_aliases(self) -> Aliases:
        """Reads the roster again only when it has changed. One that cannot be read unmasks nobody."""
        with suppress(OSError, ValueError):
            found = (self._data / roster.FILE).stat()
            if (stamp := (found.st_ino, found.st_mtime_ns, found.st_size)) != self._stamp:
                roster.load(self._data)
                self._aliases, self._stamp = aliases_of(self._data), stamp
        return self._aliases


def _replaced(value: Any, names: re.Pattern[str], shown: dict[str, str]) -> Any:
    if isinstance(value, str):
        return names.sub(lambda found: shown[found[0]], value)
    if isinstance(value, dict):
        return {
            key: part if key in _NOT_PROSE else _replaced(part, names, shown) for key, part in value.items()
        }
    return [_replaced(part, names, shown) for part in value] if isinstance(value, list) else value

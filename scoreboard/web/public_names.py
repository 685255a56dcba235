"""Shows each player under today's name, and a junior by initials, in the state that anyone may watch."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from scoreboard.club import other_juniors, roster
from scoreboard.model.member import name_key
from scoreboard.model.names import for_prompt
from scoreboard.records.aliases import Aliases, aliases_of
from scoreboard.snooker import Player
from scoreboard.web.link import State

_NOT_PROSE = ("on", "tone", "last", "asking", "striker", "winner", "match_winner", "choices", "name")
"""The fields that hold the board's own words, which programs read."""


class PublicNames:
    def __init__(self, data: Path) -> None:
        self._data = data
        self._stamp: object = None
        self._aliases = Aliases()

    def in_state(self, state: State) -> State:
        aliases, playing = self._present_aliases(), list(state["position"]["names"])
        today = [_shown_name(aliases, name) for name in playing]
        if today == playing and not aliases.initials:
            return state
        shown = dict(aliases.initials)
        for seat, old, new in zip(Player, playing, today, strict=False):
            if old:
                # A name that stays maps to itself, so that a junior's cannot be found inside it.
                short = _in_prompts(playing, seat)
                shown |= {short: short if new == old else _in_prompts(today, seat), old: new}
        names = "|".join(map(re.escape, sorted(shown, key=len, reverse=True)))
        masked: State = _replaced(state, re.compile(rf"(?<!\w)(?:{names})(?!\w)"), shown)
        return masked

    def _present_aliases(self) -> Aliases:
        """Reads the files again only when one has changed. A roster that cannot be read unmasks nobody."""
        if (
            stamp := [_stamp(self._data / name) for name in (roster.FILE, other_juniors.FILE)]
        ) != self._stamp:
            with suppress(OSError, ValueError):
                roster.load(self._data)
                self._aliases, self._stamp = aliases_of(self._data), stamp
        return self._aliases


def _stamp(path: Path) -> tuple[int, ...]:
    with suppress(OSError):
        found = path.stat()
        return found.st_ino, found.st_mtime_ns, found.st_size
    return ()


def _shown_name(aliases: Aliases, name: str) -> str:
    """Returns today's name, unless that is only another spelling of this one."""
    today = aliases.today(name)
    return name if name_key(today) == name_key(name) else today


def _in_prompts(names: list[str], seat: Player) -> str:
    """Returns the short form that the board's sentences use for that seat's name."""
    others = [names[other] or f"Player {other.name}" for other in list(Player)[: len(names)] if other != seat]
    return for_prompt(names[seat], others, seat.name)


def _replaced(value: Any, names: re.Pattern[str], shown: dict[str, str]) -> Any:
    if isinstance(value, str):
        return names.sub(lambda found: shown[found[0]], value)
    if isinstance(value, dict):
        return {
            key: part if key in _NOT_PROSE else _replaced(part, names, shown) for key, part in value.items()
        }
    return [_replaced(part, names, shown) for part in value] if isinstance(value, list) else value

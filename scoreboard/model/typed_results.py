"""A result that is typed in on a team night: a match of one frame, with a note that says so."""

from contextlib import suppress
from dataclasses import replace

from scoreboard.snooker import Rules

TYPED = "Result"
"""The note on a match that was not played on this board. Its text is one of the next two."""
WALKOVER = "walkover"
TYPED_IN = "typed in"
NIGHT_FORMAT = "NightFormat"
"""Such a match is one frame, so this note keeps the night's own `best_of`, `play_all` and `aggregate`."""


def how_typed(rules: Rules) -> str:
    """Empty for a match that was played on the board, which may have a note of its own by that name."""
    kind = dict(rules.notes).get(TYPED, "")
    return kind if kind in (WALKOVER, TYPED_IN) else ""


def as_typed(rules: Rules, kind: str) -> Rules:
    notes = (*rules.notes, (TYPED, kind))
    if rules.play_all != 1:
        notes += ((NIGHT_FORMAT, f"{rules.best_of} {rules.play_all} {rules.aggregate:d}"),)
    return replace(rules, best_of=0, play_all=1, aggregate=False, notes=notes)


def as_played(rules: Rules) -> Rules:
    """The settings that the match would have had on the board."""
    # A sheet can put any text in a note.
    with suppress(KeyError, ValueError):
        best_of, play_all, aggregate = map(int, dict(rules.notes)[NIGHT_FORMAT].split())
        rules = replace(rules, best_of=best_of, play_all=play_all, aggregate=bool(aggregate))
    return replace(rules, notes=tuple(note for note in rules.notes if note[0] not in (TYPED, NIGHT_FORMAT)))

"""A result that is typed in on a team night: a match of one frame, with a note that says so."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from scoreboard.snooker import Call, Concede, Correction, Rules, Side

TYPED = "Result"
"""The note on a match that was not played on this board. Its text is one of the next two."""
WALKOVER = "walkover"
TYPED_IN = "typed in"
NIGHT_FORMAT = "NightFormat"
"""Such a match is one frame, so this note keeps the night's own `best_of`, `play_all` and `aggregate`."""


class TypedResult(NamedTuple):
    winner: Side
    scores: tuple[int, int] | None = None
    """They include any start. A walkover has none."""

    @property
    def calls(self) -> list[Call]:
        concession = Concede(self.winner.other)
        return [concession] if self.scores is None else [Correction(*self.scores), concession]


def how_typed(rules: Rules) -> str:
    """Returns "" for a match that was played on the board, which may have its own note by that name."""
    kind = dict(rules.notes).get(TYPED, "")
    return kind if kind in (WALKOVER, TYPED_IN) else ""


def as_typed(rules: Rules, result: TypedResult) -> Rules:
    """Returns the settings for the match that holds this result."""
    if result.scores is None:
        rules = replace(rules, starts=(0, 0))
    notes = (*rules.notes, (TYPED, WALKOVER if result.scores is None else TYPED_IN))
    if rules.play_all != 1 or rules.aggregate:
        notes += ((NIGHT_FORMAT, f"{rules.best_of} {rules.play_all} {rules.aggregate:d}"),)
    return replace(rules, best_of=0, play_all=1, aggregate=False, notes=notes)


def as_played(rules: Rules) -> Rules:
    """Returns the settings that the match would have had on the board."""
    # A sheet can put any text in a note.
    with suppress(KeyError, ValueError):
        best_of, play_all, aggregate = map(int, dict(rules.notes)[NIGHT_FORMAT].split())
        rules = replace(rules, best_of=best_of, play_all=play_all, aggregate=bool(aggregate))
    return replace(rules, notes=tuple(note for note in rules.notes if note[0] not in (TYPED, NIGHT_FORMAT)))

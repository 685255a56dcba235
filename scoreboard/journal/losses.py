"""Says what a damaged journal is missing, in words for a club member."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from scoreboard.model.storage import Entry

MOST_NAMED = 5


class Loss(NamedTuple):
    """A run of lines that is missing from a journal."""

    after: int
    """The entry that was on the board when the missing lines were written."""
    lines: int | None
    """`None` if nothing says how many."""
    is_unreadable: bool = False
    """The line is there, but this version cannot use it."""


def in_words(losses: Sequence[Loss], entry_of: Callable[[int], Entry]) -> list[str]:
    named = sorted(losses, key=lambda loss: loss.after)[:MOST_NAMED]
    sentences = list(dict.fromkeys(_sentence(loss, entry_of(loss.after)) for loss in named))
    return [*sentences, "More is missing after that"] if len(losses) > len(named) else sentences


def _sentence(loss: Loss, entry: Entry) -> str:
    first, second = entry.position.scores
    place = f"after {first}-{second} in frame {entry.position.frame}" if entry.call else "at the start"
    if loss.is_unreadable:
        return f"A line cannot be read {place}"
    if loss.lines is None:
        return f"Some lines are missing {place}"
    return f"A line is missing {place}" if loss.lines == 1 else f"{loss.lines} lines are missing {place}"

"""A trip: a run of keys with no long gap, which is one person standing at the board."""

from collections.abc import Sequence
from typing import NamedTuple

from scoreboard.model.inputs import Key, Press
from scoreboard.model.storage import Entry
from scoreboard.referee.dialog import Dialog
from scoreboard.referee.numbers import digit_of
from scoreboard.snooker import Player


class Run(NamedTuple):
    """The keys that a side key might still claim, and how things stood before the first of them."""

    match_id: str
    head: Entry
    question: Dialog[None] | None
    """The dialog that was open. Keys that answer it are not claimed."""
    was_idle: bool = False
    presses: tuple[Press, ...] = ()

    @property
    def is_a_score(self) -> bool:
        """Whether the keys are only balls, or only a number."""
        presses = list(self.presses)
        if not presses or presses[0].key is not Key.BREAK:
            return bool(presses) and all(press.key.ball for press in presses)
        if presses[-1].key is Key.NEXT:
            presses.pop()
        return all(digit_of(press) is not None for press in presses[1:])


class Claim(NamedTuple):
    """Pots that the pockets saw, as a side key has just given them."""

    origin: Entry
    """Where they were first played from."""
    at_table: Entry
    """Where they are now played from."""
    pots: list[Entry]
    earlier: Sequence[Entry] = ()
    """The unclaimed pots before them, which were left where they were because a red began a new visit."""


class Trip(NamedTuple):
    began_at: float
    last_at: float
    first_head: Entry
    run: Run | None
    """`None` once a side key has been pressed, since the keys after it are already somebody's."""
    last_key: Key | None = None
    player: Player | None = None
    """Who pressed a side key."""
    match_id: str = ""
    """The match in which he pressed it."""
    before: Entry | None = None
    """The head before that side key. It is `None` again once a stroke is keyed."""
    claim: Claim | None = None
    """What that side key claimed, until a stroke is keyed."""

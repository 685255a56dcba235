"""What the board remembers of a trip: one person's keys at one place, with no long gap between them."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from scoreboard.model.inputs import Key, Press
from scoreboard.model.storage import Entry
from scoreboard.referee.dialog import Dialog
from scoreboard.referee.numbers import digit_of
from scoreboard.snooker import Player

FOUL_KEYS = (Key.FOUL, Key.NOHIT)
KEYS_REMEMBERED = 20


class Run(NamedTuple):
    """The keys that a side key might still claim, and how things stood before the first of them."""

    head: Entry
    question: Dialog[None] | None
    """The dialog that was open. Keys that answer it are not claimed."""
    presses: tuple[Press, ...] = ()

    @property
    def is_a_score(self) -> bool:
        """Says whether the keys are only balls or only a number, with or without a foul key after them."""
        presses = list(self.presses)
        while len(presses) > 1 and presses[-1].key is Key.REDOFF:
            presses.pop()
        presses = presses[:-1] if presses and presses[-1].key in FOUL_KEYS else list(self.presses)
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


@dataclass
class Trip:
    last_at: float
    match_id: str
    first_head: Entry
    last_head: Entry
    """The head after this trip's latest key."""
    run: Run | None
    """`None` once a side key has been pressed, since the keys after it are already somebody's."""
    found_number_open: bool = False
    """An earlier trip's number was still waiting for another digit."""
    presses: deque[Press] = field(default_factory=lambda: deque(maxlen=KEYS_REMEMBERED))
    player: Player | None = None
    """Who pressed a side key."""
    before: Entry | None = None
    """The head before that side key."""
    claim: Claim | None = None
    """The drops that it claimed."""
    claimed_run: Run | None = None
    """The keys that it claimed."""

    @property
    def last_key(self) -> Key | None:
        return self.presses[-1].key if self.presses else None

    def note_key(self, press: Press, head: Entry) -> None:
        self.presses.append(press)
        self.last_at, self.last_head = press.at, head

    def let_side_key_stand(self) -> None:
        """Forgets how to take the side key's work back, because something has been built on it."""
        self.before = self.claim = self.claimed_run = None

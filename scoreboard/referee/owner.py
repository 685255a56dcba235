"""Asks for the owner's PIN, and follows the spell of work for which it holds.

A dialog puts `yield from ctx.owner.ask_pin("...")` just before it changes anything of the owner's.
The spell belongs to one place, and ends at any sign that somebody else may be there.
"""

from math import inf

from scoreboard.config.settings import Limits
from scoreboard.model.inputs import Key, Press
from scoreboard.model.storage import Pin, PinError
from scoreboard.model.view import Question
from scoreboard.referee.deadlines import Deadlines
from scoreboard.referee.dialog import Ask, Cancelled, Dialog
from scoreboard.referee.notices import Reply
from scoreboard.referee.numbers import SLOW_DIGIT, digit_of, editing_buttons

STILL = 30.0
"""The seconds for which the owner may look at a page of the menu, with no key, and keep his right."""
MOST_DIGITS = 64
MOST_STARS = 12


class OwnerAtKeys:
    """The context's `Owner`."""

    def __init__(self, pin: Pin, limits: Limits, deadlines: Deadlines, reply: Reply) -> None:
        self.place = ""
        """Where the latest key was pressed."""
        self._pin = pin
        self._limits = limits
        self._deadlines = deadlines
        self._reply = reply
        self._has_right = False
        self._last_key_at = -inf
        self._was_in_menu = False
        self._page: Ask | None = None
        self._last_digit: Press | None = None
        """The latest digit of a PIN that is not finished."""

    @property
    def has_pin(self) -> bool:
        return self._pin.is_set()

    def before_key(self, press: Press, is_menu_open: bool) -> None:
        """Ends the spell at a key from another place, a key of play, or a key that follows a long gap."""
        patience = STILL if is_menu_open and self._was_in_menu else self._limits.trip
        is_play = press.key.side is not None or not (is_menu_open or press.key is Key.MENU)
        if press.place != self.place or is_play or press.at > self._last_key_at + patience:
            self._has_right = False
        self.place, self._last_key_at = press.place, press.at

    def after_key(self, is_menu_open: bool) -> None:
        self._was_in_menu = is_menu_open

    def is_stray_digit(self, press: Press, ask: Ask | None) -> bool:
        """Spots the rest of a PIN whose page something else has closed, which must not be scored."""
        last = self._last_digit
        if last is None or press.place != last.place:
            return False
        if digit_of(press) is None or press.at > last.at + SLOW_DIGIT:
            self._last_digit = None
        return self._last_digit is not None and ask is not self._page

    def ask_pin(self, purpose: str) -> Dialog[None]:
        """Returns once the owner is known to be at the keys. `purpose` follows "To" on the page."""
        if (self._has_right and self._deadlines.now <= self._last_key_at + STILL) or not self.has_pin:
            return
        yield from self.take_pin(purpose)

    def take_pin(self, purpose: str) -> Dialog[str]:
        """Asks for the PIN even if it has just been given, and returns it, for a job that root checks too."""
        place = self.place
        while True:
            digits = yield from self._digits(purpose, place)
            try:
                self._pin.check(digits, place, self._deadlines.now)
            except PinError as error:
                self._reply.refuse(str(error))
            else:
                self._has_right = True
                return digits

    def _digits(self, purpose: str, place: str) -> Dialog[str]:
        typed = ""
        while True:
            stars = "*" * min(len(typed), MOST_STARS)
            question = Question(
                "menu",
                # The smallest panels have room for the stars or a refusal only if the rest is short.
                f"PIN: {stars}_" if typed else "Owner's PIN: _",
                text="" if self._reply.is_refused else f"To {purpose}",
                hint="FREE is 8, AGAIN 9, REPLACE 0",
                keys=f"NEXT done, UNDO {'deletes' if typed else 'back'}",
                buttons=editing_buttons(typed),
                takes_digits=True,
            )
            self._page = Ask(question, (Key.NEXT, Key.UNDO), STILL, is_menu=True, is_aside=True)
            press = yield self._page
            assert isinstance(press, Press)
            digit = digit_of(press)
            if digit is None and press.key is Key.UNDO and (not typed or press.place != place):
                raise Cancelled
            if press.place != place:
                self._reply.refuse("The PIN is being asked for somewhere else")
            elif digit is not None:
                typed, self._last_digit = f"{typed}{digit}"[:MOST_DIGITS], press
            elif press.key is Key.UNDO:
                typed = typed[:-1]
            elif typed:
                return typed

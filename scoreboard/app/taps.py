"""Taps from phones. A retry counts once, and a tap never lands on something that its phone had not shown.

All of this runs on the loop's thread.
"""

import os
from collections import deque
from collections.abc import Callable
from math import inf
from typing import NamedTuple

from scoreboard.app.board import Board
from scoreboard.link.messages import Tap
from scoreboard.model.inputs import Key, Press, Shortcut
from scoreboard.model.request import Submit
from scoreboard.model.view import View

IDS_KEPT = 2000
CHANGES_KEPT = 200
HOLD = 10.0
"""Seconds for which a question is left to the phone that opened it."""
REACTION = 0.5
"""Seconds that it takes to notice another phone's tap, even once the page shows it."""
POSITION_QUESTIONS = ("first", "won", "time")
"""The position itself asks these, whoever made the last entry."""

_QUESTION_FIRST = "Answer the question, and then enter the break again"
_SCORE_CHANGED = "Someone else has just changed the score. Look, and tap again"


class _Change(NamedTuple):
    phone: str | None
    """`None` is the keys, a pocket or the passing of time."""
    has_new_buttons: bool


def is_private(view: View) -> bool:
    """Tells whether the question is only for whoever opened it: a break's number, or the code for phones."""
    return view.question is not None and (view.question.name == "break" or bool(view.qr))


class Taps:
    def __init__(self) -> None:
        self.asker: str | None = None
        """The phone that opened the present question."""
        self._run = os.urandom(4).hex()
        self._count = 0
        self._changes: deque[_Change] = deque(maxlen=CHANGES_KEPT)
        self._view = View()
        self._tapping: str | None = None
        self._last_tap = Tap("", Key.MENU)
        self._tapped_at = -inf
        self._replies: dict[tuple[str, str], str] = {}

    @property
    def mark(self) -> str:
        """Gives a token that changes whenever the score or the buttons do."""
        return f"{self._run}.{self._count}"

    def follow(self, view: View) -> None:
        """Takes note of each view, and of who brought it about."""
        before, self._view = self._view, view
        # A refusal is worded into a question's last fields, and leaves it the same question.
        if (view.question and view.question[:3]) != (before.question and before.question[:3]):
            self.asker = self._tapping if view.question else None
        has_new_buttons = _buttons(view) != _buttons(before)
        if has_new_buttons or _score(view) != _score(before):
            self._count += 1
            self._changes.append(_Change(self._tapping, has_new_buttons))

    def once(self, phone: str, tap_id: str | None, act: Callable[[], str]) -> str:
        """Acts and returns the refusal, or only returns it if this id has been here before."""
        if tap_id is None:
            return act()
        if (phone, tap_id) not in self._replies:
            self._replies[phone, tap_id] = act()
            if len(self._replies) > IDS_KEPT:
                del self._replies[next(iter(self._replies))]
        return self._replies[phone, tap_id]

    def take(self, tap: Tap, board: Board, submit: Submit, at: float) -> str:
        """Plays the tap on the board, and returns why it was refused, or nothing."""
        if objection := self._objection(tap, at):
            return objection

        def press(key: Key, number: int | None = None) -> str:
            return submit(Press(at, key, "phone", number, tap.phone)).refusal

        self._tapping = tap.phone
        try:
            if self._view.qr and self.asker != tap.phone and tap.asking is None:
                # This phone was shown its keys, so its tap puts the code away first.
                press(Key.NEXT)
            if tap.item is not None:
                refusal = submit(Shortcut(at, tap.item)).refusal
            else:
                refusal = press(tap.key) if tap.number is None else self._enter_break(tap, board, press)
        finally:
            self._tapping, self._last_tap, self._tapped_at = None, tap, at
        return refusal

    def _objection(self, tap: Tap, at: float) -> str:
        view = self._view
        asking = view.question.name if view.question else None
        is_held = self.asker not in (None, tap.phone) and at < self._tapped_at + HOLD
        if is_held and asking not in POSITION_QUESTIONS and not is_private(view):
            return "Another phone is answering a question. Wait a moment"
        if tap.seen is not None:
            return self._objection_to_page(tap, tap.seen, at)
        may_pass = bool(view.qr) or (tap.number is not None and asking in ("break", "time"))
        if asking == tap.asking or self.asker == tap.phone or (may_pass and tap.asking is None):
            return ""
        return self._question_changed()

    def _objection_to_page(self, tap: Tap, seen: str, at: float) -> str:
        """Refuses a tap that was made before its page showed a change that matters to it."""
        run, _, count = seen.partition(".")
        if run != self._run:
            return "The board has restarted. Check the score, and tap again"
        if not 0 <= self._count - int(count) <= len(self._changes):
            return _SCORE_CHANGED
        missed = [self._changes[-1 - back] for back in range(self._count - int(count))]
        if others := [change for change in missed if change.phone != tap.phone]:
            is_question = any(change.has_new_buttons for change in others)
            return self._question_changed() if is_question else _SCORE_CHANGED
        if any(change.has_new_buttons for change in missed):
            return "The buttons had just changed, so a tap was ignored"
        last = self._last_tap
        is_same_tap = last.phone != tap.phone and (last.key, last.number) == (tap.key, tap.number)
        return _SCORE_CHANGED if is_same_tap and at < self._tapped_at + REACTION else ""

    def _question_changed(self) -> str:
        done = "opened" if self._view.question else "closed"
        return f"Someone else has just {done} a question. Look, and tap again"

    def _enter_break(self, tap: Tap, board: Board, press: Callable[..., str]) -> str:
        """Enters the whole number or none of it."""
        question, matches = self._view.question, board.matches
        if self._is_question_in_the_way:
            return _QUESTION_FIRST
        is_own_break = question is not None and question.name == "break" and self.asker == tap.phone
        if question and is_own_break and not question.number and tap.key is Key.BREAK:
            return press(Key.BREAK, tap.number) or press(Key.NEXT)
        # This is asked first because UNDO could not return from a new game to a closed match.
        assert tap.number is not None
        if refusal := board.referee.refusal_in_new_game(tap.key, tap.number):
            return refusal

        match_id, head = matches.match_id, matches.head.number
        # In doubles, a second press of a side key would bring the partner.
        is_again = self._last_tap[:3] == (tap.phone, tap.key, None) and self._view.striker is tap.key.side
        if tap.key.side is not None and (matches.is_paused or not is_again):
            if refusal := press(tap.key):
                return refusal
            if self._is_question_in_the_way:
                return _QUESTION_FIRST
        if not (refusal := press(Key.BREAK)):
            refusal = press(Key.BREAK, tap.number)
            press(Key.NEXT)
        if refusal and matches.match_id == match_id and matches.head.number != head:
            # The side key passed the table, and a refused number must not leave it so.
            press(Key.UNDO)
        return refusal

    @property
    def _is_question_in_the_way(self) -> bool:
        return self._view.question is not None and self._view.question.name not in ("break", "time")


def _buttons(view: View) -> object:
    """Returns what decides the meaning of a phone's buttons."""
    question = None if is_private(view) else view.question
    if question is None:
        return view.frame_over, view.match_over, view.overrule
    return question.name, question.answers, "" if question.takes_digits else question.title


def _score(view: View) -> object:
    return view.scores, view.frames, view.striker, view.partner, view.entries, view.visits, view.offer

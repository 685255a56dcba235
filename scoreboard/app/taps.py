"""Taps from phones. A retry counts once, and a tap never lands on a question that it was not meant for.

All of this runs on the loop's thread.
"""

import os
from collections import deque
from collections.abc import Callable

from scoreboard.app.board import Board
from scoreboard.link.messages import Tap
from scoreboard.model.inputs import Key, Press
from scoreboard.model.request import Submit
from scoreboard.model.view import Question
from scoreboard.snooker import Points
from scoreboard.snooker.legal import refusal

IDS_KEPT = 2000
CHANGES_KEPT = 200
HOLD = 10.0
"""Seconds for which a question is left to the phone that opened it."""
DIGIT_KEYS = (Key.REPLACE, *(key for key in Key if key.ball), Key.FREE, Key.AGAIN)

_QUESTION_FIRST = "Answer the question, and then enter the break again"
_FOR_ANYONE = ("first", "won", "time")
"""The position itself asks these, whoever made the last entry."""


class Taps:
    def __init__(self) -> None:
        self._run = os.urandom(4).hex()
        self._count = 0
        self._changed_by: deque[str | None] = deque(maxlen=CHANGES_KEPT)
        """The phone behind each change of question. `None` is the keys, a pocket or the passing of time."""
        self._question: Question | None = None
        self._tapping: str | None = None
        self._tapped_at = 0.0
        self._last_key: Key | None = None
        self._replies: dict[tuple[str, str], str] = {}

    @property
    def mark(self) -> str:
        """It changes whenever a question opens, turns its page or closes."""
        return f"{self._run}.{self._count}"

    def follow(self, question: Question | None) -> None:
        """Is told the question of each view."""
        # A refusal is worded into the last fields, and leaves it the same question.
        if (question and question[:3]) != (self._question and self._question[:3]):
            self._count += 1
            self._changed_by.append(self._tapping)
        self._question = question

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
        """Returns why the tap was refused, or nothing."""
        if objection := self._objection(tap, at):
            return objection

        def press(key: Key) -> str:
            self._last_key = key
            return submit(Press(at, key, "phone", place=tap.phone)).refusal

        self._tapping, self._tapped_at = tap.phone, at
        try:
            return press(tap.key) if tap.number is None else self._enter(tap.key, tap.number, board, press)
        finally:
            self._tapping = None

    def _objection(self, tap: Tap, at: float) -> str:
        asking = self._question.name if self._question else None
        asker = self._changed_by[-1] if asking and self._changed_by else None
        if asker not in (None, tap.phone) and asking not in _FOR_ANYONE and at < self._tapped_at + HOLD:
            return "Another phone is answering a question. Wait a moment"
        if tap.seen is None:
            is_in_step = asking == tap.asking or asker == tap.phone
        else:
            run, _, count = tap.seen.partition(".")
            if run != self._run:
                return "The board has restarted. Check the score, and tap again"
            missed = self._count - int(count)
            is_in_step = 0 <= missed <= len(self._changed_by) and all(
                self._changed_by[-1 - back] == tap.phone for back in range(missed)
            )
        if is_in_step:
            return ""
        return f"Someone else has just {'opened' if asking else 'closed'} a question. Look, and tap again"

    def _enter(self, key: Key, number: int, board: Board, press: Callable[[Key], str]) -> str:
        """Keys the whole number or none of it."""
        # In doubles a second press of a side key would bring the partner.
        before = board.matches.match_id, board.matches.head.number
        is_at_table = self._last_key is key and board.loop.view.striker is key.side
        if key.side is not None and not is_at_table and not self._question and (why := press(key)):
            return why
        if self._question:
            return _QUESTION_FIRST
        if illegal := refusal(board.matches.rules, board.referee.shown.position, Points(number)):
            # The side key may have passed the table, and a refused number must not leave it so.
            if board.matches.match_id == before[0] and board.matches.head.number != before[1]:
                press(Key.UNDO)
            return illegal
        for next_key in (Key.BREAK, *(DIGIT_KEYS[int(digit)] for digit in str(number)), Key.NEXT):
            if why := press(next_key):
                return why
            if next_key is Key.BREAK and board.report()["asking"] != "break":
                return _QUESTION_FIRST
        return ""

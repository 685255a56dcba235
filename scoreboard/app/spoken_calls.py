"""Words each change of the score as a referee would call it, for the pages to speak."""

from typing import NamedTuple

from scoreboard.app.board import Board
from scoreboard.app.taps import POSITION_QUESTIONS
from scoreboard.model.view import Question, ShownVisit, View
from scoreboard.model.wording import sentences
from scoreboard.snooker import Foul, Side

MOST_VISITS_CALLED = 2
"""When more visits than this are new at once, the score says it better."""

_UNITS = ("nil", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_TEENS = ("ten", "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen")
_UNDER_TWENTY = (*_UNITS, *_TEENS, "nineteen")
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")


class SpokenCall(NamedTuple):
    number: int
    """It grows with each call, so that a page can tell a new call from one that it has spoken."""
    text: str


class Caller:
    """Compares the board with how it stood at the last call."""

    def __init__(self) -> None:
        self._call = SpokenCall(0, "")
        self._called: View | None = None
        self._match_id = ""

    def latest_call(self, board: Board) -> SpokenCall:
        view, before = board.loop.view, self._called
        if not _is_settled(view.question, board.matches.rules.highest_break):
            return self._call
        if before is not None:
            if (self._match_id, before.frame) != (board.matches.match_id, view.frame):
                before = View(scores=before.scores if view.visits else view.scores)
            if text := sentences(*_points_called(board, before, view), _outcome_called(before, view)):
                self._call = SpokenCall(self._call.number + 1, text)
        self._called, self._match_id = view, board.matches.match_id
        return self._call


def in_words(number: int) -> str:
    if number < 0:
        return f"minus {in_words(-number)}"
    if number < len(_UNDER_TWENTY):
        return _UNDER_TWENTY[number]
    if number < 100:
        tens, units = divmod(number, 10)
        return _TENS[tens - 2] + (f"-{_UNITS[units]}" if units else "")
    size, word = (100, "hundred") if number < 1000 else (1000, "thousand")
    many, rest = divmod(number, size)
    link = " and " if rest < 100 else " "
    return f"{in_words(many)} {word}" + (link + in_words(rest) if rest else "")


def _is_settled(question: Question | None, highest_break: int) -> bool:
    """Tells whether the score can be called. An answer or another digit could still change it."""
    if question is None or question.name in POSITION_QUESTIONS:
        return True
    return question.name == "break" and 10 * int(question.number or 0) > highest_break


def _points_called(board: Board, before: View, view: View) -> list[str]:
    """Calls the visits that are new or have grown. After any other change it calls the score."""
    old, new = before.visits, view.visits
    has_only_grown = len(new) >= len(old) and all(map(_goes_on, old, new))
    fresh = [visit for at, visit in enumerate(new) if at >= len(old) or visit.points != old[at].points]
    if has_only_grown and 0 < len(fresh) <= MOST_VISITS_CALLED:
        return [_visit_called(board, view, visit) for visit in fresh]
    if view.scores == before.scores or view.practice:
        return []
    a, b = (f"{_side_name(view, side)} {in_words(view.scores[side])}" for side in Side)
    return [f"The score is {a}, {b}"]


def _goes_on(old: ShownVisit, new: ShownVisit) -> bool:
    return (old.side, old.is_foul) == (new.side, new.is_foul) and old.points <= new.points


def _visit_called(board: Board, view: View, visit: ShownVisit) -> str:
    entry, points = board.matches.entry(visit.last_entry), in_words(visit.points)
    if visit.is_foul:
        is_miss = isinstance(entry.call, Foul) and entry.call.miss
        return f"{'Foul and a miss' if is_miss else 'Foul'}. {_side_name(view, visit.side)}, {points}"
    assert entry.player is not None
    return f"{board.matches.rules.name(entry.player)}, {points}"


def _outcome_called(before: View, view: View) -> str:
    if view.match_over and not before.match_over:
        if view.match_winner is None:
            return "The match is drawn"
        won = f"{view.unit.title()} and match" if view.winner is view.match_winner else "Match"
        return f"{won}, {_side_name(view, view.match_winner)}"
    if view.frame_over and not before.frame_over:
        if view.winner is None:
            return f"The {view.unit} is level"
        return f"{view.unit.title()}, {_side_name(view, view.winner)}"
    return "Free ball" if view.free_ball and not before.free_ball else ""


def _side_name(view: View, side: Side) -> str:
    return " and ".join(view.names[side])

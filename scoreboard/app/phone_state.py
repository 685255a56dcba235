"""What the web process is told of the board, as JSON. It holds no rules, so the keys are worded here."""

from functools import lru_cache
from typing import Any

from scoreboard.app.board import Board
from scoreboard.app.taps import is_private
from scoreboard.geometry.plan import plan
from scoreboard.geometry.svg import plan_svg
from scoreboard.model.inputs import Key
from scoreboard.model.storage import PastMatch
from scoreboard.model.view import Sketch
from scoreboard.referee.nights import score_of
from scoreboard.screens import words
from scoreboard.snooker import Ball, Position, Pot, Rules, Side, Word
from scoreboard.snooker.legal import refusal
from scoreboard.snooker.tags import tags_of


def state_of(board: Board) -> dict[str, Any]:
    """Describes the board for the web process. Call it on the loop's thread."""
    view, rules, position = board.loop.view, board.matches.rules, board.referee.shown.position
    # A phone has buttons in place of what the question says about the wall's keys.
    question = view.question and view.question._replace(keys="", hint="")
    balls = [key.ball for key in Key if key.ball]
    news = "\n".join(filter(None, [view.news, view.notice]))
    return {
        "position": board.report() | {"names": rules.names},
        "view": _plain(view._replace(question=question, sketch=None)) | {"plan": _plan_of(view.sketch)},
        "words": {
            "focus": words.in_focus(view),
            "break": words.break_points(view),
            "clocks": words.clocks(view),
            "frame": words.frame(view),
            "footing": words.footing(view),
            "news": news or (view.entries[-1] if view.entries else ""),
            "snookers": words.snookers(view),
            "total": words.total(view),
        },
        "is_menu_open": board.referee.is_menu_open or bool(question and question.name == "menu"),
        "labels": dict(question.buttons) if question else {},
        "is_question_private": is_private(view),
        "is_match_left": board.referee.is_match_left,
        "is_closed": board.matches.is_closed,
        "is_saved": board.loop.is_saved,
        "balls_on": [ball for ball in balls if _is_on(rules, position, ball)],
        "keys": _keys_in_play(rules, position, board.referee.takes_clock_key)
        | ({"NOHIT": view.overrule} if view.overrule else {}),
        "tags": tags_of(rules),
    }


def summary_of(match: PastMatch) -> dict[str, Any]:
    rules = match.rules
    return {
        "number": match.number,
        "date": match.last.date,
        "names": {player.name: rules.names[player] for player in rules.players},
        "sides": [rules.side_name(side) for side in Side],
        "frames": score_of(match).won,
        "frames_played": match.frames_played,
        "winners": {str(frame): side.name for frame, side in match.amendment.winners},
        "counts": match.amendment.counts is not False,
    }


@lru_cache(1)
def _plan_of(sketch: Sketch | None) -> str:
    return plan_svg(plan(*sketch)) if sketch else ""


def _is_on(rules: Rules, position: Position, ball: Ball) -> bool:
    return refusal(rules, position, Pot(ball, is_counted=position.counted)) is None


def _keys_in_play(rules: Rules, position: Position, takes_clock_key: bool) -> dict[str, str]:
    """Gives the keys that apply now, but for the balls and those that always do, with their labels."""
    if position.match_over:
        return {"NEXT": "Next pairing" if rules.fixture else "Rematch"}
    if position.frame_over:
        return {"NEXT": f"Next {rules.unit}"}
    offers = position.offers
    may_go_back = position.offender is not None and rules.replaces_before_stroke
    keys = [
        (Key.NEXT, "End attempt" if rules.practice else "No pot" if rules.is_snooker else "No score", True),
        (Key.FOUL, "Foul", True),
        (Key.NOHIT, "No hit", rules.miss != "off" or not rules.is_snooker),
        (Key.REDOFF, "Red off", position.reds > 0 and rules.counts_balls),
        (Key.FREE, "Free ball", Word.FREE in offers),
        (Key.FREE, "Lift blocker", Word.LIFT in offers),
        (Key.AGAIN, "Play again", Word.AGAIN in offers),
        (Key.REPLACE, "Replace", Word.REPLACE in offers or may_go_back),
        (Key.REPLACE, "In hand", Word.HAND in offers),
        (Key.CLOCK, "Clock", takes_clock_key),
    ]
    return {key.name: label for key, label, applies in keys if applies}


def _plain(value: Any) -> Any:
    """Makes a value ready for JSON, with each named tuple as an object."""
    if hasattr(value, "_asdict"):
        return {name: _plain(field) for name, field in value._asdict().items()}
    return list(map(_plain, value)) if isinstance(value, tuple) else value

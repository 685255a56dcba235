"""What the web process is told of the board, as JSON. It holds no rules, so the keys are worded here."""

from typing import Any

from scoreboard.app.board import Board
from scoreboard.model.inputs import Key
from scoreboard.model.storage import PastMatch
from scoreboard.screens import words
from scoreboard.snooker import Position, Pot, Rules, Side, Word
from scoreboard.snooker.legal import refusal
from scoreboard.snooker.tags import tags_of


def state_of(board: Board) -> dict[str, Any]:
    """Call it on the loop's thread."""
    view, rules, position = board.loop.view, board.matches.rules, board.referee.shown.position
    question = view.question
    balls = [key.ball for key in Key if key.ball]
    return {
        "position": board.report() | {"names": rules.names},
        "view": _plain(view),
        "words": {
            "focus": words.in_focus(view),
            "break": words.break_points(view),
            "clocks": words.clocks(view),
            "frame": words.frame(view),
            "news": words.news(view),
            "snookers": words.snookers(view),
            "total": words.total(view),
        },
        "is_menu_open": board.referee.is_menu_open or bool(question and question.name == "menu"),
        "balls_on": [ball for ball in balls if refusal(rules, position, Pot(ball)) is None],
        "keys": dict(question.buttons) if question else _keys_in_play(rules, position),
        "tags": tags_of(rules),
    }


def summary_of(match: PastMatch) -> dict[str, Any]:
    rules = match.rules
    return {
        "number": match.number,
        "date": match.last.date,
        "names": {player.name: rules.names[player] for player in rules.players},
        "sides": [rules.side_name(side) for side in Side],
        "frames": match.last.position.frames,
        "frames_played": match.frames_played,
        "winners": {str(frame): side.name for frame, side in match.amendment.winners},
        "counts": match.amendment.counts is not False,
    }


def _keys_in_play(rules: Rules, position: Position) -> dict[str, str]:
    """The keys that apply now, but for the balls and those that always do, with their labels."""
    if position.match_over:
        return {"NEXT": "Next pairing" if rules.fixture else "Rematch"}
    if position.frame_over:
        return {"NEXT": "Next frame"}
    offers = position.offers
    may_go_back = position.offender is not None and rules.replaces_before_stroke
    keys = [
        (Key.NEXT, "No pot", True),
        (Key.FOUL, "Foul", True),
        (Key.NOHIT, "No hit", rules.miss != "off"),
        (Key.REDOFF, "Red off", position.reds > 0),
        (Key.FREE, "Free ball", Word.FREE in offers),
        (Key.FREE, "Lift blocker", Word.LIFT in offers),
        (Key.AGAIN, "Play again", Word.AGAIN in offers),
        (Key.REPLACE, "Replace", Word.REPLACE in offers or may_go_back),
        (Key.REPLACE, "In hand", Word.HAND in offers),
        (Key.CLOCK, "Clock", bool(rules.shot_clock or rules.frame_clock)),
    ]
    return {key.name: label for key, label, applies in keys if applies}


def _plain(value: Any) -> Any:
    """With each named tuple as an object."""
    if hasattr(value, "_asdict"):
        return {name: _plain(field) for name, field in value._asdict().items()}
    return list(map(_plain, value)) if isinstance(value, tuple) else value

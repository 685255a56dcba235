"""The figures on the board. Each is worked out from the position alone, so none can drift."""

import math
from typing import Any

from scoreboard.snooker.position import Position
from scoreboard.snooker.rules import Rules
from scoreboard.snooker.table import Ball, Side

RED_AND_BLACK = Ball.RED + Ball.BLACK


def least_penalty(rules: Rules, position: Position) -> int:
    """The least that a foul can cost now. After a red, any colour may have been nominated."""
    return int(max(rules.least_penalty, position.ball_on or 0))


def remaining(rules: Rules, position: Position) -> int:
    """The most that the striker can still pot."""
    if position.winner is not None:
        return 0
    points = _on_table(rules, position)
    if position.on_colour:
        points += Ball.BLACK
    if position.free_ball:
        points += RED_AND_BLACK if position.reds else position.colours[0]
    return points


def points_on_table(position: Position) -> int:
    """Eight for each red, and the colours."""
    return RED_AND_BLACK * position.reds + sum(position.colours)


def _on_table(rules: Rules, position: Position) -> int:
    points = points_on_table(position)
    return points - Ball.BLACK if position.reds and not rules.colour_after_last_red else points


def trailer(position: Position) -> Side:
    """The side that is behind, if either is."""
    return Side.A if position.scores[Side.A] < position.scores[Side.B] else Side.B


def snookers(rules: Rules, position: Position) -> int | None:
    """How many fouls the trailing side needs in order to tie. `None` when no number helps."""
    if position.striker is None:
        return 0
    behind = trailer(position)
    can_pot = remaining(rules, position) if position.striker.side is behind else _on_table(rules, position)
    short = position.scores[behind.other] - position.scores[behind] - can_pot
    if short <= 0:
        return 0
    if position.is_last_black:
        return None
    return math.ceil(short / max(rules.least_penalty, position.colours[0]))


def colours_worth(position: Position, points: int) -> tuple[Ball, ...]:
    """The colours that a break of this size must have potted. Empty if it could have been other balls."""
    if not position.counted or position.reds or position.on_colour or position.free_ball:
        return ()
    runs = (position.colours[:length] for length in range(1, len(position.colours) + 1))
    return next((run for run in runs if sum(run) == points), ())


def may_be_lowest(rules: Rules, position: Position, colour: Ball) -> bool:
    """Whether, on an uncounted table, enough has been scored for every ball below this one to be gone."""
    if position.counted or position.on_colour or colour not in position.colours:
        return False
    below = position.reds + sum(ball for ball in position.colours if ball < colour)
    return sum(position.scores) - sum(rules.starts) >= below


def choices(position: Position) -> list[str]:
    """Which of again, first, free, hand, lift, replace, warn and won are legal now, sorted."""
    if position.level_at_time:
        return ["won"]
    return ["first"] if position.is_tied else sorted(word.value for word in position.offers)


def describe(rules: Rules, position: Position) -> dict[str, Any]:
    """The position as the commands print it in JSON."""
    return {
        "frame": position.frame,
        "frames": list(position.frames),
        "scores": list(position.scores),
        "high_breaks": list(position.high_breaks),
        "striker": None if position.striker is None else position.striker.name,
        "break": position.break_points,
        "reds": position.reds,
        "colours": [int(ball) for ball in position.colours],
        "on": position.on,
        "free_ball": position.free_ball,
        "in_hand": position.in_hand,
        "warned": position.warned,
        "misses": position.misses,
        "remaining": remaining(rules, position) if position.counted else None,
        "snookers": snookers(rules, position) if position.counted else None,
        "choices": choices(position),
        "winner": None if position.winner is None else position.winner.name,
        "match_winner": None if position.match_winner is None else position.match_winner.name,
        "counted": position.counted,
        "points": list(position.points),
        "match_over": position.match_over,
    }


def with_fields(position: dict[str, Any], **fields: Any) -> dict[str, Any]:
    """A position's JSON with a command's own fields, which keep their place ahead of any that came later."""
    names = list(position)
    return {name: position[name] for name in names[: names.index("match_winner") + 1]} | fields | position

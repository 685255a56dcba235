"""The figures on the board. Each is worked out from the position alone, so none can drift."""

import math
from typing import Any

from scoreboard.snooker.calls import Call, Foul, Penalty, Points, Pot
from scoreboard.snooker.position import Position
from scoreboard.snooker.rules import Rules
from scoreboard.snooker.table import Ball, Side

RED_AND_BLACK = Ball.RED + Ball.BLACK


def least_penalty(rules: Rules, position: Position) -> int:
    """Returns the least that a foul can cost now. After a red, any colour may have been nominated."""
    return min(int(max(rules.least_penalty, position.ball_on or 0)), rules.most_penalty)


def points_for(before: Position, call: Call | None, after: Position) -> int:
    """Returns what a call was worth. The score may show less, at a target or in a new attempt."""
    match call:
        case Pot(ball, count):
            return 0 if before.lifted else ball * count
        case Points(value) | Foul(int(value)) | Penalty(int(value)) if value:
            return value
    return sum(after.points) - sum(before.points)


def may_finish_break(rules: Rules, position: Position) -> bool:
    """Tells whether a break has reached the target, and may still have strokes to come."""
    side = position.winner
    return side is not None and bool(position.potted) and 0 < rules.target == position.scores[side]


def remaining(rules: Rules, position: Position) -> int:
    """Returns the most that the striker can still pot."""
    if position.frame_over:
        return 0
    points = _on_table(rules, position)
    if position.on_colour:
        points += Ball.BLACK
    if position.free_ball:
        points += RED_AND_BLACK if position.reds else position.colours[0]
    return points


def points_on_table(position: Position) -> int:
    """Adds up eight for each red, and the colours."""
    return RED_AND_BLACK * position.reds + sum(position.colours)


def _on_table(rules: Rules, position: Position) -> int:
    points = points_on_table(position)
    return points - Ball.BLACK if position.reds and not rules.colour_after_last_red else points


def leader(scores: tuple[int, int]) -> Side | None:
    """Returns the side that is ahead, or `None` if they are level."""
    a, b = scores
    return None if a == b else Side.A if a > b else Side.B


def deciding_scores(rules: Rules, position: Position) -> tuple[int, int]:
    """Returns the scores that the players are playing for: the frame's, or in the end the aggregate."""
    return position.points if rules.goes_by_totals(position.frame) else position.scores


def trailer(rules: Rules, position: Position) -> Side:
    """Returns the side that is behind, if either is."""
    return Side.A if leader(deciding_scores(rules, position)) is Side.B else Side.B


def snookers(rules: Rules, position: Position) -> int | None:
    """Returns how many fouls the trailing side needs in order to tie, or `None` if no number helps."""
    if position.striker is None:
        return 0
    behind, scores = trailer(rules, position), deciding_scores(rules, position)
    can_pot = remaining(rules, position) if position.striker.side is behind else _on_table(rules, position)
    short = scores[behind.other] - scores[behind] - can_pot
    if short <= 0:
        return 0
    if position.is_last_black:
        return None
    return math.ceil(short / max(rules.least_penalty, position.colours[0]))


def colours_worth(position: Position, points: int) -> tuple[Ball, ...]:
    """Returns the colours that a break of this size must have potted, or none if other balls would do."""
    if not position.counted or position.reds or position.on_colour or position.free_ball:
        return ()
    runs = (position.colours[:length] for length in range(1, len(position.colours) + 1))
    return next((run for run in runs if sum(run) == points), ())


def may_be_a_penalty(position: Position, points: int) -> bool:
    """Tells whether a number that fits the colours could as well be a foul's points."""
    return (
        Ball.BROWN <= points <= Ball.BLACK
        and bool(colours_worth(position, points))
        and not position.is_last_black
    )


def may_be_lowest(rules: Rules, position: Position, colour: Ball) -> bool:
    """Tells whether enough has been scored on an uncounted table for every lower ball to be gone.

    Only a sheet counts the table in this way. The keys give a pot that takes nothing off instead.
    """
    if position.counted or position.on_colour or colour not in position.colours:
        return False
    below = position.reds + sum(ball for ball in position.colours if ball < colour)
    return sum(position.scores) - sum(rules.starts) >= below


def choices(position: Position) -> list[str]:
    """Lists which of again, first, free, hand, lift, replace, warn and won are legal now, sorted."""
    if position.level_at_time:
        return ["won"]
    return ["first"] if position.is_tied else sorted(word.value for word in position.offers)


def describe(rules: Rules, position: Position) -> dict[str, Any]:
    """Returns the position as the commands print it in JSON."""
    return {
        "frame": position.frame,
        "frames": list(position.frames),
        "scores": list(position.scores),
        "high_breaks": list(position.high_breaks),
        "striker": None if position.striker is None else position.striker.name,
        "break": position.break_points,
        "reds": position.reds if rules.counts_balls else None,
        "colours": [int(ball) for ball in position.colours] if rules.counts_balls else None,
        "on": position.on if rules.counts_balls else None,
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
        **({"attempts": position.attempts} if rules.practice else {}),
    }

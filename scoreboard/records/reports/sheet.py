"""A stored match as a sheet that replays to the same result, even if lines of its journal are lost.

Only across such a gap are the rules run. If one call fits between the positions on either side, the
sheet has that call; otherwise corrections lead to the stored position. A comment says which.
"""

from contextlib import suppress
from dataclasses import replace

from scoreboard.records.reports.match import Match
from scoreboard.snooker import (
    Ball,
    Call,
    Concede,
    Correction,
    First,
    IllegalError,
    Player,
    Position,
    Pot,
    Rules,
    Side,
    Step,
    Word,
    legal_calls,
    play,
    write_call,
    write_sheet,
)
from scoreboard.storage import Entry


def sheet_of(match: Match) -> str:
    rules = match.rules
    if match.date and "Date" not in dict(rules.notes):
        rules = replace(rules, notes=(*rules.notes, ("Date", match.date)))
    if not match.is_damaged:
        return write_sheet(rules, [Step(entry.call, entry.position) for entry in match.entries if entry.call])

    steps: list[Step] = []
    comments: dict[int, str] = {}
    position = match.entries[0].position
    for entry in match.entries[1:]:
        made, comment = _reach(rules, position, entry)
        steps += made
        position = made[-1].position if made else position
        if comment:
            comments[write_sheet(rules, steps).count("\n") - 1] = f"  # The log is damaged: {comment}"
    lines = write_sheet(rules, steps).split("\n")
    return "\n".join(line + comments.get(index, "") for index, line in enumerate(lines))


def _reach(rules: Rules, position: Position, entry: Entry) -> tuple[list[Step], str]:
    """The steps from here to the entry's position, and a comment if they are not just its call."""
    assert entry.call is not None
    plain = _attempt(rules, position, [entry.call])
    if plain and plain[-1].position == entry.position:
        return plain, ""
    for lost in legal_calls(rules, position):
        steps = _attempt(rules, position, [lost, entry.call])
        if steps and steps[-1].position == entry.position:
            return steps, f"the call {write_call(lost)} is worked out from the score"
    if plain and _standing(plain[-1].position) == _standing(entry.position):
        return plain, ""
    steps = []
    with suppress(IllegalError):
        # Each lost frame takes two calls, and the last a few more.
        for _ in range(2 * entry.position.frame + 4):
            if (call := _correction(position, entry.position)) is None:
                break
            position = play(rules, position, call)
            steps.append(Step(call, position))
    return steps, "corrected to the score that the board showed"


def _attempt(rules: Rules, position: Position, calls: list[Call]) -> list[Step]:
    steps = []
    for call in calls:
        try:
            position = play(rules, position, call)
        except IllegalError:
            return []
        steps.append(Step(call, position))
    return steps


def _standing(position: Position) -> tuple[object, ...]:
    """As much of a position as a correction can set."""
    table = (position.reds, position.colours, position.striker) if position.winner is None else ()
    return (position.frame, position.frames, position.scores, position.winner, *table)


def _correction(position: Position, goal: Position) -> Call | None:
    """The next call on the way to the goal, if it is not reached yet."""
    if _standing(position) == _standing(goal):
        return None
    if position.winner is not None:
        return Word.NEXT_FRAME if position.frame < goal.frame else None
    if position.is_tied:
        return First(Player.A)
    if position.frame < goal.frame:
        # A whole frame is lost. It goes to A for as long as A is short of his wins before the goal's frame.
        earlier_wins = goal.frames[Side.A] - 1 if goal.winner is Side.A else goal.frames[Side.A]
        return Concede(Side.B if position.frames[Side.A] < earlier_wins else Side.A)
    a, b = goal.scores
    if goal.winner is not None:
        return Concede(goal.winner.other) if position.scores == goal.scores else Correction(a, b)
    if not goal.is_tied:
        return Correction(a, b, goal.reds, goal.colours, goal.striker)
    # No correction can set a tie, so A is put seven behind with only the black left, and pots it.
    if position.scores == (a - Ball.BLACK, b) and position.is_last_black and position.striker is Player.A:
        return Pot(Ball.BLACK)
    return Correction(a - Ball.BLACK, b, 0, (Ball.BLACK,), Player.A)

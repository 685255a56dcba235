"""Writes a stored match as a sheet that replays to the same result, even if lines of its journal are lost.

Only across such a gap are the rules run. If one call fits between the positions on either side, the
sheet has that call; otherwise corrections lead to the stored position. A comment says which.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from scoreboard.journal.positions import positions_agree
from scoreboard.model.storage import Entry
from scoreboard.records.changes import changes
from scoreboard.records.match import Match
from scoreboard.records.summary import score_of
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
    Won,
    Word,
    legal_calls,
    play,
    write_call,
    write_sheet,
)
from scoreboard.snooker.table import with_side


def sheet_of(match: Match) -> str:
    return _strokes(match) + "".join(f"# {line}\n" for line in _amendments(match))


def _amendments(match: Match) -> Iterator[str]:
    """Yields a comment for each amendment, because the strokes stay as they were played."""
    for date, source, phrase in changes(match):
        when = f" on {date[:16].replace('T', ' ')}" if date else ""
        yield f"Amended{when}: {''.join(phrase)}{f' ({source})' if source else ''}"
    if match.amendment.winners:
        yield "The frames therefore stand at {}-{}".format(*score_of(match).won)


def _strokes(match: Match) -> str:
    rules = match.rules
    if match.date and "Date" not in dict(rules.notes):
        rules = replace(rules, notes=(*rules.notes, ("Date", match.date)))
    last_frame = match.entries[-1].position.frame
    if any(one.position.match_over and one.position.frame < last_frame for one in match.entries):
        # An amendment let the match go on after the keyed frames had decided it, which no best-of replays.
        rules = replace(rules, best_of=0)
    if not match.is_damaged:
        return write_sheet(rules, [Step(entry.call, entry.position) for entry in match.entries if entry.call])

    steps: list[Step] = []
    comments: dict[int, str] = {}
    position = match.entries[0].position
    for entry in match.entries[1:]:
        made, comment = _reach(rules, position, entry, match.journal.format)
        steps += made
        position = made[-1].position if made else position
        if comment:
            comments[write_sheet(rules, steps).count("\n") - 1] = f"  # The log is damaged: {comment}"
    lines = write_sheet(rules, steps).split("\n")
    return "\n".join(line + comments.get(index, "") for index, line in enumerate(lines))


def _reach(rules: Rules, position: Position, entry: Entry, journal_format: int) -> tuple[list[Step], str]:
    """Returns the steps from here to the entry's position, and a comment if they are not just its call."""
    assert entry.call is not None
    plain = _attempt(rules, position, [entry.call])
    if plain and positions_agree(plain[-1].position, entry.position, journal_format):
        return plain, ""
    for lost in legal_calls(rules, position):
        steps = _attempt(rules, position, [lost, entry.call])
        if steps and positions_agree(steps[-1].position, entry.position, journal_format):
            return steps, f"the call {write_call(lost)} is worked out from the score"
    if plain and _correctable(plain[-1].position) == _correctable(entry.position):
        return plain, ""
    steps = []
    with suppress(IllegalError):
        # Each lost frame takes up to three calls, and the last a few more.
        for _ in range(3 * entry.position.frame + 4):
            if (call := _correction(rules, position, entry.position)) is None:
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


def _correctable(position: Position) -> tuple[object, ...]:
    """Returns as much of a position as a correction can set."""
    is_in_play = not position.frame_over and not position.level_at_time
    table = (position.reds, position.colours, position.striker) if is_in_play else ()
    return (position.frame, position.frames, position.scores, position.winner, *table)


def _correction(rules: Rules, position: Position, goal: Position) -> Call | None:
    """Returns the next call on the way to the goal, if it is not reached yet."""
    if _correctable(position) == _correctable(goal):
        return None
    if position.frame_over:
        return Word.NEXT_FRAME if position.frame < goal.frame else None
    if position.is_tied:
        return First(Player.A)
    if position.frame < goal.frame:
        # A whole frame is lost. It goes to A for as long as A is short of his wins before the goal's frame.
        earlier_wins = goal.frames[Side.A] - 1 if goal.winner is Side.A else goal.frames[Side.A]
        winner = Side.A if position.frames[Side.A] < earlier_wins else Side.B
        if not rules.aggregate or position.frame < goal.frame - 1:
            return _ending(rules, position, winner, None)
        a, b = (goal.earlier_points[side] - position.earlier_points[side] for side in Side)
        return _ending(rules, position, winner, (a, b))
    if goal.winner is not None:
        return _ending(rules, position, goal.winner, goal.scores)
    a, b = goal.scores
    if goal.level_at_time:
        return Word.TIME if position.scores == goal.scores else Correction(a, b)
    if not goal.is_tied and not goal.is_level_frame:
        return Correction(a, b, goal.reds, goal.colours, goal.striker)
    # No correction can end a frame level, so A is put seven behind with only the black left, and pots it.
    if position.scores == (a - Ball.BLACK, b) and position.is_last_black and position.striker is Player.A:
        return Pot(Ball.BLACK)
    return Correction(a - Ball.BLACK, b, 0, (Ball.BLACK,), Player.A)


def _ending(rules: Rules, position: Position, winner: Side, scores: tuple[int, int] | None) -> Call:
    """Returns the next call towards that side's winning the frame, at those scores if they are known."""
    if position.level_at_time:
        return Won(winner)
    if not rules.aggregate:
        return Correction(*scores) if scores and scores != position.scores else Concede(winner.other)
    # A concession on aggregate adds what is on the table, so only the black is left there.
    before = with_side(scores, winner, scores[winner] - Ball.BLACK) if scores else position.scores
    if position.scores == before and position.is_last_black and position.counted and not position.on_colour:
        return Concede(winner.other)
    return Correction(*before, 0, (Ball.BLACK,), position.striker)

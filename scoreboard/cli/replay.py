"""`scoreboard replay`: scores match sheets."""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path

from scoreboard.cli.common import complain, read_typed_file, refusal
from scoreboard.referee.wording import game_title
from scoreboard.snooker import (
    Points,
    Position,
    Rules,
    Sheet,
    Side,
    SnookerError,
    Step,
    Word,
    describe,
    read_sheet,
    remaining,
    start,
)
from scoreboard.snooker.sheet import visits, write_step


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sheets", type=Path, nargs="+", metavar="SHEET", help="a .snk file")
    parser.add_argument("--json", action="store_true", help="print each final position as a line of JSON")
    parser.add_argument("--trace", action="store_true", help="also give the position after every call")


def main(arguments: argparse.Namespace) -> int:
    status = 0
    for number, path in enumerate(arguments.sheets):
        try:
            sheet = _read(path)
        except SnookerError as error:
            status = 1
            if arguments.json:
                print(json.dumps(refusal(error)))
            else:
                complain(f"{path}: {error}")
            continue
        if arguments.json:
            sys.stdout.writelines(_as_json(sheet, arguments.trace))
        else:
            if number > 0:
                print()
            sys.stdout.writelines(f"{line}\n" for line in _scoresheet(sheet, arguments.trace))
    return status


def _read(path: Path) -> Sheet:
    try:
        return read_sheet(read_typed_file(path), warn=lambda message: complain(f"{path}: {message}"))
    except OSError as error:
        raise SnookerError(f"Cannot read the sheet: {error.strerror}") from None


def _as_json(sheet: Sheet, trace: bool) -> Iterator[str]:
    """Yields one line of JSON in pieces, so that a long sheet's trace is never in memory all at once."""
    final = json.dumps(describe(sheet.rules, sheet.position))
    if not trace:
        yield f"{final}\n"
        return
    yield f'{final.removesuffix("}")}, "trace": ['
    for number, step in enumerate(sheet.steps):
        yield (", " if number else "") + json.dumps(describe(sheet.rules, step.position))
    yield "]}\n"


def _scoresheet(sheet: Sheet, trace: bool) -> Iterator[str]:
    rules, final = sheet.rules, sheet.position
    a, b = map(rules.side_name, Side)
    who = f"Practice by {a}" if rules.practice else f"{a} v {b}"
    yield f"{who}: {game_title(rules)}" + (f", best of {rules.best_of}" if rules.best_of else "")
    yield from (f"{name}: {value}" for name, value in rules.notes)
    unit = rules.unit.title()
    yield ""
    if not rules.practice:
        yield f"{unit} 1"
    width = max(len(rules.name(player)) for player in rules.players)
    for player, steps in visits(start(rules), sheet.steps):
        if steps[0].call is Word.NEXT_FRAME:
            yield from ("", f"{unit} {steps[0].position.frame}")
            continue
        name = "" if player is None else rules.name(player)
        rows = [[step] for step in steps] if trace else [steps]
        for row in rows:
            yield f"  {_score(rules, row[-1].position):^9} {name:<{width}}  {_calls(rules, row, trace)}"
        if (winner := steps[-1].position.winner) is not None:
            yield f"  {unit} to {rules.side_name(winner)}"
        elif steps[-1].position.frame_over:
            yield f"  The {rules.unit} ends level"
    yield ""
    if rules.practice:
        yield f"Attempts: {final.attempts}. Best: {final.high_breaks[Side.A]}"
        return
    if not final.frame_over:
        yield f"In play: {_state(rules, final)}"
    won = "" if final.match_winner is None else f". Match to {rules.side_name(final.match_winner)}"
    won = ". Match drawn" if final.is_drawn else won
    if rules.aggregate:
        yield f"Points: {a} {final.points[Side.A]}, {b} {final.points[Side.B]}"
    yield f"{unit}s: {a} {final.frames[Side.A]}-{final.frames[Side.B]} {b}{won}"
    yield f"High breaks: {a} {final.high_breaks[Side.A]}, {b} {final.high_breaks[Side.B]}"


def _score(rules: Rules, position: Position) -> str:
    a, b = position.scores
    return f"{a:>4}" if rules.practice else f"{a:>4}-{b:<4}"


def _calls(rules: Rules, steps: list[Step], trace: bool) -> str:
    tokens = " ".join(map(write_step, steps))
    if trace:
        return f"{tokens:<8} {_state(rules, steps[0].position)}"
    if isinstance(steps[-1].call, Points):
        return tokens
    best = max(steps, key=lambda step: len(step.position.potted)).position
    return f"{tokens}  (break {best.break_points})" if len(best.potted) > 1 else tokens


def _state(rules: Rules, position: Position) -> str:
    if position.striker is None:
        if position.level_at_time:
            return "level at time"
        return "the black is re-spotted" if position.is_tied else f"the {rules.unit} is over"
    if not position.counted:
        state = f"{rules.name(position.striker)} to play, break {position.break_points}"
        return f"{state}, table not counted" if rules.counts_balls else state
    figures = f"break {position.break_points}, {remaining(rules, position)} remaining"
    return f"{rules.name(position.striker)} on {position.on}, {figures}"

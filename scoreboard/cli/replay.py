"""`scoreboard replay`: scores match sheets."""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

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
from scoreboard.snooker.figures import with_fields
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
            print(json.dumps(_as_json(sheet, arguments.trace)))
        else:
            if number > 0:
                print()
            print("\n".join(_scoresheet(sheet, arguments.trace)))
    return status


def _read(path: Path) -> Sheet:
    try:
        return read_sheet(read_typed_file(path), warn=lambda message: complain(f"{path}: {message}"))
    except OSError as error:
        raise SnookerError(f"Cannot read the sheet: {error.strerror}") from None


def _as_json(sheet: Sheet, trace: bool) -> dict[str, Any]:
    fields = describe(sheet.rules, sheet.position)
    if trace:
        return with_fields(fields, trace=[describe(sheet.rules, step.position) for step in sheet.steps])
    return fields


def _scoresheet(sheet: Sheet, trace: bool) -> Iterator[str]:
    rules, final = sheet.rules, sheet.position
    a, b = map(rules.side_name, Side)
    yield f"{a} v {b}: {game_title(rules)}" + (f", best of {rules.best_of}" if rules.best_of else "")
    yield from (f"{name}: {value}" for name, value in rules.notes)
    yield from ("", "Frame 1")
    width = max(len(rules.name(player)) for player in rules.players)
    for player, steps in visits(start(rules), sheet.steps):
        if steps[0].call is Word.NEXT_FRAME:
            yield from ("", write_step(steps[0]))
            continue
        name = "" if player is None else rules.name(player)
        rows = [[step] for step in steps] if trace else [steps]
        for row in rows:
            yield f"  {_score(row[-1].position):^9} {name:<{width}}  {_calls(rules, row, trace)}"
        if (winner := steps[-1].position.winner) is not None:
            yield f"  Frame to {rules.side_name(winner)}"
    yield ""
    if final.winner is None:
        yield f"In play: {_state(rules, final)}"
    won = "" if final.match_winner is None else f". Match to {rules.side_name(final.match_winner)}"
    won = ". Match drawn" if final.is_drawn else won
    if rules.aggregate:
        yield f"Points: {a} {final.points[Side.A]}, {b} {final.points[Side.B]}"
    yield f"Frames: {a} {final.frames[Side.A]}-{final.frames[Side.B]} {b}{won}"
    yield f"High breaks: {a} {final.high_breaks[Side.A]}, {b} {final.high_breaks[Side.B]}"


def _score(position: Position) -> str:
    return "{:>4}-{:<4}".format(*position.scores)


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
        return "the black is re-spotted" if position.is_tied else "the frame is over"
    if not position.counted:
        return f"{rules.name(position.striker)} to play, break {position.break_points}, table not counted"
    figures = f"break {position.break_points}, {remaining(rules, position)} remaining"
    return f"{rules.name(position.striker)} on {position.on}, {figures}"

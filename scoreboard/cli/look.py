"""`scoreboard look`: reads pictures, clips and layouts, and prints a line for each."""

import argparse
import json
from pathlib import Path
from typing import Any, NamedTuple

from scoreboard.app.errors import CommandError
from scoreboard.app.layout_files import open_layout, require_extra
from scoreboard.camera.errors import CameraError
from scoreboard.cli.common import complain
from scoreboard.geometry.layout import Layout
from scoreboard.geometry.moves import moves
from scoreboard.geometry.picture import draw_plan
from scoreboard.geometry.plan import plan
from scoreboard.geometry.strokes import StrokeLayouts
from scoreboard.geometry.table import FULL_SIZE, GeometryError, Point, Table
from scoreboard.geometry.ways import balls_on, easiest_way, spread_of_ways
from scoreboard.snooker import Ball
from scoreboard.snooker.match_settings import RATING
from scoreboard.snooker.miss import rated_miss
from scoreboard.snooker.text import printable


class Shown(NamedTuple):
    """What a file shows. For a clip, `layout` is the one before the stroke."""

    layout: Layout
    stroke: StrokeLayouts | None = None
    doubts: tuple[str, ...] = ()


class LinePart(NamedTuple):
    """Part of a file's line, as JSON fields and as words."""

    fields: dict[str, Any]
    words: str
    route: tuple[Point, ...] = ()


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", metavar="FILE", nargs="+", type=Path, help="a picture, a clip or a layout")
    parser.add_argument("--on", metavar="BALL", help="find the easiest way to red, colour, yellow and so on")
    parser.add_argument(
        "--rating", metavar="N", type=int, help="say whether failing is a miss at this rating"
    )
    parser.add_argument("--table", metavar="SIZE", help="the playing area in millimetres (3569x1778)")
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument("--png", metavar="FILE", type=Path, help="draw the plan of the table")


def main(arguments: argparse.Namespace) -> int:
    try:
        table = FULL_SIZE if arguments.table is None else Table.parse(arguments.table)
        on = () if arguments.on is None else balls_on(arguments.on)
    except GeometryError as error:
        raise CommandError(str(error)) from None
    if arguments.rating is not None and (not on or not 0 <= arguments.rating <= RATING.most):
        raise CommandError("--rating takes a rating such as 1600, and needs the ball on, such as --on red")
    if arguments.png and len(arguments.files) > 1:
        raise CommandError("--png draws one plan: give one file")
    if arguments.png and arguments.png.resolve() == arguments.files[0].resolve():
        raise CommandError("--png would write over the file that is being read: give another name")
    failures = 0
    for path in arguments.files:
        try:
            seen = _see(path, table)
            answers = [_describe(seen), *([_way(seen.layout, on, arguments.rating)] if on else [])]
        except (CameraError, GeometryError, OSError) as error:
            failures += 1
            reason = getattr(error, "strerror", None) or str(error)
            if arguments.json:
                print(json.dumps({"file": str(path), "error": reason}), flush=True)
            else:
                complain(f"{path}: {reason}")
            continue
        fields = {name: value for answer in answers for name, value in answer.fields.items()}
        line = printable(f"{path}: {' '.join(answer.words for answer in answers)}")
        print(json.dumps({"file": str(path), **fields}) if arguments.json else line, flush=True)
        if arguments.png:
            after = seen.stroke.after if seen.stroke else seen.layout
            draw_plan(plan(after, answers[-1].route, moves(seen.layout, after))).save(arguments.png, "PNG")
    return 1 if failures else 0


def _see(path: Path, table: Table) -> Shown:
    if layout := open_layout(path, table):
        return Shown(layout)
    require_extra()
    # These load numpy and OpenCV, which are an extra.
    from scoreboard.camera import files, still

    if files.is_clip(path):
        stroke = files.read_clip(files.clip_frames(path), table)
        return Shown(stroke.before, stroke)
    reading = still.read_picture(files.open_picture(path), table)
    return Shown(reading.layout, doubts=tuple(sorted(doubt.value for doubt in reading.doubts)))


def _describe(seen: Shown) -> LinePart:
    layout, stroke, doubts = seen
    if stroke:
        pots = [f"the {ball.word} in {layout.table.pocket_words(pocket)}" for ball, pocket in stroke.potted]
        return LinePart(
            stroke.to_json(), f"Potted {' and '.join(pots) or 'nothing'}.{'' if stroke.sure else ' Unsure.'}"
        )
    reds = layout.count(Ball.RED)
    names = [ball.word for ball in Ball if ball is not Ball.RED and layout.count(ball)]
    words = ", ".join([f"{reds or 'No'} red{'' if reds == 1 else 's'}", *names]) + "."
    if not layout.sure:
        words += f" Unsure: {', and '.join(doubts)}." if doubts else " Unsure."
    return LinePart(layout.to_json() | ({"doubts": doubts} if doubts else {}), words)


def _way(layout: Layout, on: tuple[Ball, ...], rating: int | None) -> LinePart:
    way, spread = easiest_way(layout, on), spread_of_ways(layout, on)
    fields = way.to_json() | {"ways": [int(spread.easiest), int(spread.hardest)]}
    words = f"{'Snookered' if way.snookered else 'Not snookered'}. Way {way.way:d}: {way.way.words}."
    if rating is not None:
        verdict, settled = rated_miss(way.way, rating), layout.sure and spread.settles(rating)
        fields |= {"miss": verdict.miss, "reason": verdict.reason, "settled": settled}
        words += f" {verdict}.{'' if settled else ' The players should confirm that.'}"
    return LinePart(fields, words, way.route)

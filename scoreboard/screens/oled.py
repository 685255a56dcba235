"""Draws the parts that the two OLED layouts share."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from scoreboard.model.view import View
from scoreboard.screens import words
from scoreboard.screens.cells import Cell, Words
from scoreboard.screens.fonts import CENTRE, LEFT, RIGHT
from scoreboard.screens.fonts.bitmap import BitmapFont
from scoreboard.screens.names import Names, shorten
from scoreboard.snooker import Ball, Side

BALLS = str.maketrans("1234567", "❶❷❸❹❺❻❼")
_LEAST_NAME = 12
"""The width below which a name is left out."""
_VISIT_GAP = 5


class Kit(NamedTuple):
    """An OLED's width, type and inks."""

    width: int
    tiny: BitmapFont
    small: BitmapFont
    large: BitmapFont
    figures: BitmapFont
    bright: int
    dim: int
    plate: int
    """The ink of the plate behind whatever is picked out."""
    on_plate: int


def name_plates(kit: Kit, view: View, width: int) -> list[Cell]:
    """Places each side's names in a top corner. In doubles the partner at the table is picked out."""
    return _name_plates(
        kit, view.names, width, words.in_focus(view), None if view.frame_over else view.partner
    )


@lru_cache(8)
def _name_plates(kit: Kit, names: Names, width: int, focus: Side | None, partner: int | None) -> list[Cell]:
    return [cell for side in Side for cell in _name_plate(kit, names, side, width, side is focus, partner)]


def _name_plate(
    kit: Kit, names: Names, side: Side, width: int, is_lit: bool, partner: int | None
) -> list[Cell]:
    is_doubles = len(names[side]) > 1
    font = kit.small if is_doubles and width < 100 else kit.large
    shown = shorten(names, font, (width - is_doubles) // len(names[side]) - 4)[side]
    spans = [font.width(name) + 4 for name in shown] if is_doubles else [width]
    left = kit.width - sum(spans) - is_doubles if side else 0
    cells = [Cell(left + spans[0], 0, left + spans[0] + 1, 10, kit.plate)] if is_doubles else []
    for index, (name, span) in enumerate(zip(shown, spans, strict=True)):
        ink = kit.dim
        if is_lit and partner in (None, index):
            cells.append(Cell(left, 0, left + span, 10, kit.plate))
            ink = kit.on_plate
        x, align = (left + span - 2, RIGHT) if side else (left + 2, LEFT)
        cells.append(font.place(name, x, (10 - font.height) // 2, ink, align))
        left += span + 1
    return cells


def clocks(view: View) -> str:
    return "  ".join(filter(None, words.clocks(view)))


def top_line(kit: Kit, view: View) -> list[Cell]:
    """Places the score and any clocks along the top."""
    if reading := clocks(view):
        cell = kit.small.place(reading, kit.width, 0, kit.bright, RIGHT)
        return [*score_line(kit, view, 0, cell.left - 4, 0), cell]
    return score_line(kit, view, 0, kit.width, 0)


def score_line(kit: Kit, view: View, left: int, right: int, top: int) -> list[Cell]:
    """Places the names and scores in one line of small type, for when words take the rest of the panel."""
    middle = (left + right) // 2
    cells = [Cell(middle - 1, top + 3, middle + 2, top + 4, kit.dim)]
    if min(view.scores) < 0:
        # A dash would pass for a minus sign.
        cells = [kit.small.place(":", middle, top, kit.dim)]
    first = kit.figures.place(str(view.scores[0]), middle - 3, top, kit.bright, RIGHT)
    second = kit.figures.place(str(view.scores[1]), middle + 4, top, kit.bright)
    room = min(first.left - left, right - second.right) - 8
    if room < _LEAST_NAME:
        return [*cells, first, second]
    short = shorten(view.names, kit.small, room)
    focus = words.in_focus(view)
    a, b = (short[side][view.partner if side is view.striker else 0] for side in Side)
    return [
        *cells,
        first,
        second,
        kit.small.place(f"▸{a}" if focus is Side.A else a, first.left - 4, top, kit.dim, RIGHT),
        kit.small.place(f"{b}◂" if focus is Side.B else b, second.right + 4, top, kit.dim),
    ]


@lru_cache(64)
def break_balls(
    kit: Kit, potted: tuple[Ball, ...], left: int, right: int, top: int, align: int
) -> list[Cell]:
    """Places a break's balls in order if they fit, or else a count of each colour, or else the latest."""
    text = "".join([f"{ball:d}" for ball in potted]).translate(BALLS)
    fitting = (right - left + 1) // 8
    if len(text) > fitting:
        counts = [(ball, str(times) if times > 1 else "") for ball, times in sorted(Counter(text).items())]
        spare = right - left + 2 - sum(9 + 4 * len(times) for _, times in counts)
        if spare >= 0:
            cells, x = [], left + spare * align // 2
            for ball, times in counts:
                cells += [
                    kit.small.place(ball, x, top, kit.bright),
                    kit.tiny.place(times, x + 8, top + 3, kit.bright),
                ]
                x += 9 + 4 * len(times)
            return cells
        text = "…" + text[1 - fitting :]
    return [kit.small.place(text, left + (right - left) * align // 2, top, kit.bright, align)]


def visits(kit: Kit, view: View, score: int, room: int, top: int) -> list[Cell]:
    """Places each side's latest visits under its score, which is `score` wide, within `room` of the edge.

    They read from left to right, the frame's newest is picked out, and "F4" is 4 points from a foul.
    """
    cells = []
    for side in Side:
        shown, width = [], 4 - _VISIT_GAP
        for visit, is_newest in reversed(words.visits_of(view, side)):
            text = f"F{visit.points}" if visit.is_foul else str(visit.points)
            if width + _VISIT_GAP + kit.small.width(text) > room:
                break
            width += _VISIT_GAP + kit.small.width(text)
            shown.append((text, is_newest))
        margin = max(min((score - width) // 2, room - width), 0)
        x = (kit.width - margin - width if side else margin) + 2
        for text, is_newest in reversed(shown):
            cell = kit.small.place(text, x, top, kit.on_plate if is_newest else kit.dim)
            if is_newest:
                cells.append(Cell(x - 2, top, cell.right + 2, cell.bottom, kit.plate))
            cells.append(cell)
            x = cell.right + _VISIT_GAP
    return cells


def lit_lines(kit: Kit, lines: Sequence[str], font: BitmapFont, top: int, margin: int = 0) -> list[Cell]:
    """Places centred lines, dark on a bright plate that stops `margin` short of each edge."""
    plate = Cell(margin, top, kit.width - margin, top + font.height * len(lines), kit.bright)
    middle = kit.width // 2
    return [
        plate,
        *(font.place(line, middle, top + font.height * n, 0, CENTRE) for n, line in enumerate(lines)),
    ]


def fault_pages(kit: Kit, faults: tuple[str, ...], top: int, margin: int = 0) -> list[Words]:
    """Shows the faults on a bright bar, a line to a page."""
    lines = words.fault_lines(faults, kit.small, kit.width - 2 * margin - 2)
    return [Words(lit_lines(kit, [line], kit.small, top, margin), line) for line in lines]


def text_pages(
    kit: Kit, lines: Sequence[str], font: BitmapFont, top: int, bottom: int, ink: int
) -> list[Words]:
    """Deals lines onto pages, centred between `top` and `bottom`."""
    pages = []
    for page in words.batches(lines, (bottom - top) // font.height):
        pitch = min((bottom - top) // len(page), font.height + 2)
        y = (top + bottom - pitch * (len(page) - 1) - font.height + 1) // 2
        cells = [
            font.place(line, kit.width // 2, y + row * pitch, ink, CENTRE) for row, line in enumerate(page)
        ]
        pages.append(Words(cells, " ".join(page)))
    return pages

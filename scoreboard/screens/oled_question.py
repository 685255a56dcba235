"""Lays out a question, a menu or help on an OLED, in the largest type and fewest pages that hold it."""

from functools import lru_cache
from typing import NamedTuple

from scoreboard.model.view import Answer, Question, View
from scoreboard.screens import oled, qr, words
from scoreboard.screens.cells import Cell, Page, Scene, Words, in_step
from scoreboard.screens.fonts import CENTRE, RIGHT
from scoreboard.screens.fonts.bitmap import BitmapFont
from scoreboard.screens.oled import BALLS, Kit

HEIGHT = 64
_GUTTER = 7
_SCORE = 104
"""The least width for the score beside the keys."""
_QUIET = 3
"""The least margin round a QR code."""

Row = list[tuple[int, str]]
"""Texts side by side, each with its left edge."""


class _Frame(NamedTuple):
    """A question's title and keys, and the rows that they leave between them."""

    cells: list[Cell]
    top: int
    bottom: int
    score: tuple[int, int, int] | None = None
    """The left, right and top of the place kept for the score."""


def lay_out(kit: Kit, view: View, question: Question) -> Scene:
    question = words.asked(view, question)
    code = _code(kit, view.qr) if view.qr else []
    if code:
        kit = kit._replace(width=code[0].left - 2)
    # The clocks stand in the title's corner, because a long menu leaves the score no room.
    reading = "" if code else oled.clocks(view)
    clocks = [kit.small.place(reading, kit.width - 2, 0, kit.on_plate, RIGHT)] if reading else []
    corner = kit.small.width(reading) + 4 if reading else 0
    has_score = words.has_score(view) and kit.width >= _SCORE
    frame, pages = _fit(kit, question, view.faults, view.tone == "refused", has_score, corner)
    score = oled.score_line(kit, view, *frame.score) if frame.score else []
    if frame.score and frame.score[1] < kit.width:
        indent = min(cell.left for cell in score)
        score = [cell.moved(-indent, 0) for cell in score]
    return Scene(frame.cells + score + clocks + code, pages)


def _code(kit: Kit, rows: tuple[str, ...]) -> list[Cell]:
    """Places a QR code at the right, as large as the height allows. One that is too large is left out."""
    module = (HEIGHT - 2 * _QUIET) // len(rows)
    return qr.cells(rows, (kit.width - HEIGHT, 0, kit.width, HEIGHT), module, kit.bright, 0) if module else []


@lru_cache(16)
def _fit(
    kit: Kit, question: Question, faults: tuple[str, ...], is_refused: bool, has_score: bool, corner: int
) -> tuple[_Frame, list[Page]]:
    """Finds the largest type that needs one page. `corner` is the width to keep free beside the title."""
    floor = HEIGHT - 8 if faults else HEIGHT
    for font, wants_score in ((kit.large, has_score), (kit.small, has_score), (kit.small, False)):
        frame = _frame(kit, font, question, floor, is_refused, wants_score, corner)
        room = (frame.bottom - frame.top) // font.height
        blocks = _lines(kit, font, question.text)
        blocks += _answers(font, question.answers, kit.width - 2, room - len(blocks))
        if sum(map(len, blocks)) <= room:
            break
    else:
        if room < 3:
            # A title and keys that leave no room take their turn with the rest.
            top = font.height if corner else 0
            frame = _Frame([Cell(0, 0, kit.width, top, kit.plate)] if corner else [], top, floor)
            room = (floor - top) // font.height
            blocks = [*_lines(kit, font, question.title), *blocks, *_lines(kit, font, question.keys)]
    pages = _pages(kit, font, words.fill(blocks, room) if blocks else [], frame.top, frame.bottom)
    return frame, in_step(pages, oled.fault_pages(kit, faults, floor))


def _frame(
    kit: Kit,
    font: BitmapFont,
    question: Question,
    floor: int,
    is_refused: bool,
    wants_score: bool,
    corner: int,
) -> _Frame:
    titles = words.wrap_evenly(question.title, font, kit.width - 4 - corner)
    top = len(titles) * font.height
    cells = [Cell(0, 0, kit.width, top, kit.plate)]
    cells += [font.place(line, 2, row * font.height, kit.on_plate) for row, line in enumerate(titles)]
    ink = kit.bright if is_refused else kit.dim
    keys = words.wrap_evenly(question.keys, kit.small, kit.width)
    spare = kit.width - _GUTTER - kit.small.width(keys[0]) if len(keys) == 1 else 0
    if wants_score and spare >= _SCORE:
        cells.append(kit.small.place(keys[0], kit.width, floor - 8, ink, RIGHT))
        return _Frame(cells, top, floor - 8, (0, spare, floor - 8))
    if font is kit.small and len(titles) == 1 and spare - corner >= cells[-1].right:
        cells.append(font.place(keys.pop(), kit.width - 2 - corner, 0, kit.on_plate, RIGHT))
    bottom = floor - 8 * (len(keys) + wants_score)
    cells += [
        kit.small.place(line, kit.width // 2, bottom + 8 * row, ink, CENTRE) for row, line in enumerate(keys)
    ]
    return _Frame(cells, top, bottom, (0, kit.width, floor - 8) if wants_score else None)


def _pages(kit: Kit, font: BitmapFont, sheets: list[list[Row]], top: int, bottom: int) -> list[Words]:
    pages = []
    for number, rows in enumerate(sheets):
        spare = bottom - top - font.height * len(rows) if len(sheets) == 1 else 0
        leading = min(spare // len(rows), 4)
        pitch, y = font.height + leading, top + (spare - leading * (len(rows) - 1) + 1) // 2
        cells = [
            font.place(text, x, y + index * pitch, kit.bright)
            for index, row in enumerate(rows)
            for x, text in row
        ]
        if len(sheets) > 1:
            # A scroll bar shows that there is more.
            start, end = (top + (bottom - top - 2) * edge // len(sheets) for edge in (number, number + 1))
            cells.append(Cell(kit.width - 1, start + 1, kit.width, end + 2, kit.dim))
        pages.append(Words(cells, " ".join(text for row in rows for _, text in row)))
    return pages


def _lines(kit: Kit, font: BitmapFont, text: str) -> list[list[Row]]:
    return [[[(0, line)]] for line in words.wrap(text, font, kit.width - 2)]


def _answers(font: BitmapFont, answers: tuple[Answer, ...], width: int, room: int) -> list[list[Row]]:
    """Sets the answers as a list if there is room, or else in columns. A page keeps each block together."""
    blocks = []
    for answer in answers:
        key = answer.key.translate(BALLS)
        indent = font.width(f"{key} ") + 1
        first, *more = words.wrap(answer.label, font, width - indent) or [""]
        blocks.append([[(0, f"{key} {first}")], *([(indent, line)] for line in more)])
    labels = [f"{answer.key.translate(BALLS)} {answer.label}" for answer in answers]
    for depth in sorted({-(-len(labels) // columns) for columns in range(2, len(labels) + 1)}, reverse=True):
        if sum(map(len, blocks)) <= room and (len(blocks) <= 3 or len(blocks) < len(labels)):
            break
        columns = words.batches(labels, depth)
        widths = [max(map(font.width, column)) for column in columns]
        spare = width - sum(widths)
        if spare >= _GUTTER * (len(columns) - 1):
            gutter = max(spare // len(columns), _GUTTER)
            lefts = [sum(widths[:index]) + gutter * index for index in range(len(columns))]
            placed = list(zip(lefts, columns, strict=True))
            blocks = [
                [[(x, column[row]) for x, column in placed if row < len(column)]] for row in range(depth)
            ]
    if len(blocks) == len(labels):
        # Two short answers on one line may save a second page.
        for index in range(len(labels) - 2, -1, -1):
            first, second = labels[index : index + 2]
            x = width // 2 + 3
            if index == len(labels) - 2:
                # The last line may leave the column, since no line follows to look ragged against it.
                x = max(font.width(first) + _GUTTER, min(x, width - font.width(second)))
            is_free = len(blocks[index + 1][0]) == 1
            fits = font.width(first) + _GUTTER - 1 <= x <= width - font.width(second)
            if sum(map(len, blocks)) > room and is_free and fits:
                blocks[index : index + 2] = [[[(0, first), (x, second)]]]
    return blocks

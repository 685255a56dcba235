"""Lays out a question, a menu or help on HDMI, with each answer beside the ball whose key gives it."""

from collections.abc import Callable
from functools import partial

from scoreboard.model.view import Answer, Question, View
from scoreboard.screens import qr, words
from scoreboard.screens.cells import Cell, Words
from scoreboard.screens.fonts import CENTRE
from scoreboard.screens.hdmi import plan, sides
from scoreboard.screens.hdmi.palette import BLACK, DIM, GOLD, PLATE, RAISED, SOFT, WHITE
from scoreboard.screens.hdmi.stage import GAP, LEFT_EDGE, MIDDLE, RIGHT_EDGE, TOP, Stage
from scoreboard.snooker import Ball

_LEFT = LEFT_EDGE + 56
_WIDTH = RIGHT_EDGE - 56 - _LEFT
_QUIET = 4
"""The modules of margin that the standard asks for round a QR code."""

Row = tuple[int, str, Callable[[int], list[Cell]]]
"""A row's height, its words, and a function that places it once its middle is known."""


def lay_out(stage: Stage, view: View, question: Question) -> tuple[list[Cell], list[Words]]:
    """Returns the cells that stand still, and the pages."""
    cells, top = (sides.strip(stage, view), sides.STRIP_END + GAP) if words.has_score(view) else ([], TOP)
    cells += stage.plate((LEFT_EDGE, top, RIGHT_EDGE, stage.bottom), PLATE)
    keys = stage.wrap(question.keys, stage.font(40), _WIDTH)
    bottom = stage.bottom - 24 - 54 * len(keys)
    ink = GOLD if view.tone == "refused" else DIM
    cells += [
        stage.text(line, stage.font(40), MIDDLE, bottom + 34 + 54 * row, ink, CENTRE)
        for row, line in enumerate(keys)
    ]
    top += 24
    width = _WIDTH
    if view.qr:
        side = min(bottom - top - GAP, _WIDTH // 2)
        width -= side + 2 * GAP
        ground = stage.in_pixels((_LEFT + _WIDTH - side, top, _LEFT + _WIDTH, top + side))
        module = (ground[2] - ground[0]) // (len(view.qr) + 2 * _QUIET)
        cells += qr.cells(view.qr, ground, module, WHITE, BLACK) if module else []
    elif view.sketch:
        width = _WIDTH * 9 // 20
        cells.append(
            plan.cell(stage, view.sketch, (_LEFT + width + 2 * GAP, top, _LEFT + _WIDTH, bottom - GAP))
        )
    # The largest type that fits one page. The last choice is for several.
    for size, columns in ((76, 1), (76, 2), (60, 1), (60, 2), (48, 1), (48, 2), (40, 1), (40, 2), (48, 1)):
        rows = _heading(stage, question, size, width) + _answers(
            stage, question.answers, size, columns, width
        )
        if sum(height for height, _, _ in rows) <= bottom - top:
            break
    pages = [Words([], "")]
    y = top
    for height, text, place in rows:
        if y + height > bottom:
            pages.append(Words([], ""))
            y = top
        pages[-1] = Words(pages[-1].cells + place(y + height // 2), pages[-1].text + text)
        y += height
    return cells, pages


def _heading(stage: Stage, question: Question, size: int, width: int) -> list[Row]:
    def line(text: str, size: int, weight: str, ink: tuple[int, int, int], y: int) -> list[Cell]:
        return [stage.text(text, stage.font(size, weight), _LEFT, y, ink)]

    rows: list[Row] = []
    for text, text_size, weight, ink in (
        (question.title, 76 if size > 48 else 60, "Bold", GOLD),
        (question.text, size, "Regular", SOFT),
    ):
        for part in stage.wrap(text, stage.font(text_size, weight), width):
            rows.append((text_size * 27 // 20, part, partial(line, part, text_size, weight, ink)))
        rows.append((size // 4 if text else 0, "", lambda y: []))
    return rows


def _answers(stage: Stage, answers: tuple[Answer, ...], size: int, columns: int, room: int) -> list[Row]:
    """Puts each answer on a plate of its own. They stay in one column if two would cramp them."""
    font = stage.font(size)
    ball, line = size * 5 // 4, size * 13 // 10
    pitch = ball + size // 8

    def indent(answer: Answer) -> int:
        return 16 + pitch * len(_balls(answer)) + size // 4

    if any(indent(answer) + stage.units(answer.label, font) + 20 > (room - GAP) // 2 for answer in answers):
        columns = 1
    width = (room + GAP) // columns - GAP

    def lines(answer: Answer) -> list[str]:
        return stage.wrap(answer.label, font, width - indent(answer) - 16) or [""]

    def place(shown: tuple[Answer, ...], height: int, y: int) -> list[Cell]:
        cells = []
        for column, answer in enumerate(shown):
            left = _LEFT + column * (width + GAP)
            cells += stage.plate((left, y - height // 2, left + width, y + height // 2), RAISED)
            for index, each in enumerate(_balls(answer)):
                cells.append(stage.ball(each, ball, left + 16 + ball // 2 + pitch * index, y))
            first = y - line * (len(lines(answer)) - 1) // 2
            for index, text in enumerate(lines(answer)):
                cells.append(stage.text(text, font, left + indent(answer), first + line * index, WHITE))
        return cells

    rows: list[Row] = []
    depth = -(-len(answers) // columns)
    for shown in (answers[row::depth] for row in range(depth)):
        height = line * len(lines(shown[0])) + size // 4
        rows.append((height + 10, " ".join(answer.label for answer in shown), partial(place, shown, height)))
    return rows


def _balls(answer: Answer) -> list[Ball]:
    return [Ball(key) for key in range(int(answer.key[0]), int(answer.key[-1]) + 1)]

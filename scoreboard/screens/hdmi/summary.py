"""Draws the time between frames on HDMI: who won, and how the last few frames went."""

from scoreboard.model.view import FrameResult, View
from scoreboard.screens import words
from scoreboard.screens.cells import Cell
from scoreboard.screens.fonts import CENTRE
from scoreboard.screens.hdmi import sides
from scoreboard.screens.hdmi.palette import BAIZE, DIM, GOLD, PLATE, SOFT, WHITE
from scoreboard.screens.hdmi.stage import GAP, LEFT_EDGE, MIDDLE, RIGHT_EDGE, Stage
from scoreboard.screens.names import shorten
from scoreboard.snooker import Side

_HEADS, _ROW = 56, 64
_COLUMNS = (("SCORE", 290), ("HIGH BREAK", 537), ("FOULS", 784))
"""Each column's heading, and its distance from the middle. The two sides mirror each other."""


def lay_out(stage: Stage, view: View, bottom: int) -> list[Cell]:
    results = view.results
    top = bottom - _HEADS - _ROW * max(len(results), 1) - 10
    cells = [*sides.cards(stage, view, top - GAP), *verdict(stage, view, top - GAP)]
    cells += stage.plate((LEFT_EDGE, top, RIGHT_EDGE, bottom), PLATE)
    for label, away in _COLUMNS:
        cells += [
            stage.text(label, stage.font(24), x, top + 30, DIM, CENTRE)
            for x in (MIDDLE - away, MIDDLE + away)
        ]
    for index, result in enumerate(results):
        y = top + _HEADS + _ROW * index
        if result is results[-1]:
            cells += stage.plate((LEFT_EDGE + 10, y, RIGHT_EDGE - 10, y + _ROW), BAIZE)
        cells += _row(stage, view.unit.title(), result, y + _ROW // 2 + 1)
    return cells


def verdict(stage: Stage, view: View, bottom: int) -> list[Cell]:
    winner = words.in_focus(view)
    left, right = sides.BETWEEN
    top = sides.NAMES_END + 6
    what = "MATCH" if view.match_over else f"{view.unit.upper()} {view.frame}"
    if winner is None:
        y = (top + bottom) // 2
        return [
            *stage.plate((left, top, right, bottom), BAIZE),
            stage.text(what, stage.font(48), MIDDLE, y - 36, WHITE, CENTRE),
            stage.text("DRAWN" if view.match_over else "LEVEL", stage.font(60), MIDDLE, y + 36, GOLD, CENTRE),
        ]
    room = right - left - 24
    font = min((stage.fit(name, (60, 48, 40), room) for name in view.names[winner]), key=lambda f: f.height)
    names = shorten(view.names, font, stage.pixels(room))[winner]
    y = (top + bottom) // 2 - 36 * len(names) - 20
    return [
        *stage.plate((left, top, right, bottom), BAIZE),
        stage.text(what, stage.font(48), MIDDLE, y, WHITE, CENTRE),
        stage.text("WON BY", stage.font(30), MIDDLE, y + 54, SOFT, CENTRE),
        *(stage.text(name, font, MIDDLE, y + 118 + 78 * row, GOLD, CENTRE) for row, name in enumerate(names)),
    ]


def _row(stage: Stage, unit: str, result: FrameResult, y: int) -> list[Cell]:
    name = f"{unit} {result.number} · {result.minutes} min"
    cells = [stage.text(name, stage.font(34, "Regular"), MIDDLE, y, SOFT, CENTRE)]
    for pair, (label, away) in zip((result.scores, result.high_breaks, result.fouls), _COLUMNS, strict=True):
        for side, x in ((Side.A, MIDDLE - away), (Side.B, MIDDLE + away)):
            ink = SOFT if label != "SCORE" else GOLD if side is result.winner else WHITE
            cells.append(stage.text(str(pair[side]), stage.font(48), x, y, ink, CENTRE))
    return cells

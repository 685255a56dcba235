"""Draws the card's lines on HDMI, below the scores of an unused or idle board."""

from scoreboard.screens.cells import Cell
from scoreboard.screens.fonts import RIGHT
from scoreboard.screens.hdmi.palette import BAIZE, GOLD, WHITE
from scoreboard.screens.hdmi.stage import LEFT_EDGE, MIDDLE, RIGHT_EDGE, Stage

HEIGHT = 254
_GUTTER = 40


def lay_out(stage: Stage, lesson: tuple[tuple[str, str], ...], bottom: int) -> list[Cell]:
    top, pitch, font = bottom - HEIGHT, (HEIGHT - 20) / len(lesson), stage.font(60)
    events = max(stage.units(f"{event}?", font) for event, _ in lesson)
    x = MIDDLE + (events - max(stage.units(keys, font) for _, keys in lesson)) // 2
    cells = stage.plate((LEFT_EDGE, top, RIGHT_EDGE, bottom), BAIZE)
    for row, (event, keys) in enumerate(lesson):
        y = top + 8 + pitch * (row + 0.5)
        cells.append(stage.text(f"{event}?", font, x - _GUTTER // 2, y, GOLD, RIGHT))
        cells.append(stage.text(keys, font, x + _GUTTER // 2, y, WHITE))
    return cells

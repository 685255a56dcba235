"""Draws the plan of the table on HDMI, under a strip with the scores."""

from functools import lru_cache

from PIL import Image

from scoreboard.geometry.picture import draw_plan
from scoreboard.geometry.plan import RAIL, plan
from scoreboard.model.view import Sketch, View
from scoreboard.screens.cells import Box, Cell
from scoreboard.screens.hdmi import sides
from scoreboard.screens.hdmi.stage import GAP, LEFT_EDGE, RIGHT_EDGE, Stage


def lay_out(stage: Stage, view: View, sketch: Sketch, bottom: int) -> list[Cell]:
    box = (LEFT_EDGE, sides.STRIP_END + GAP, RIGHT_EDGE, bottom)
    return [*sides.strip(stage, view), cell(stage, sketch, box)]


def cell(stage: Stage, sketch: Sketch, box: Box) -> Cell:
    """Places the plan in the middle of the box, as large as it fits."""
    left, top, right, bottom = stage.in_pixels(box)
    table = sketch.layout.table
    shape = (table.width + 2 * RAIL) / (table.length + 2 * RAIL)
    width = max(4, min(right - left, int((bottom - top) / shape)))
    height = int(width * shape)
    left, top = (left + right - width) // 2, (top + bottom - height) // 2
    return Cell(left, top, left + width, top + height, None, _picture, (sketch, width, height))


@lru_cache(1)
def _picture(sketch: Sketch, width: int, height: int) -> Image.Image:
    return draw_plan(plan(*sketch), width).crop((0, 0, width, height)).convert("RGBA")

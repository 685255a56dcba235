"""Draws one side's breaks and fouls on HDMI, as a column beside its score."""

from scoreboard.model.view import ShownVisit, View
from scoreboard.screens import words
from scoreboard.screens.cells import Box, Cell
from scoreboard.screens.fonts import CENTRE
from scoreboard.screens.hdmi.palette import ALARM, BACKDROP, DIM, FOUL, GOLD, PLATE, WHITE
from scoreboard.screens.hdmi.stage import Stage
from scoreboard.snooker import Side

WIDTH = 150
_HEADING, _ROW = 48, 54


def column(stage: Stage, view: View, side: Side, box: Box) -> list[Cell]:
    """Lists the side's visits downwards. If there are too many, the top row counts the earlier ones."""
    left, top, right, bottom = box
    x, rows = (left + right) // 2, (bottom - top - _HEADING - 6) // _ROW
    cells = [*stage.plate(box, PLATE), stage.text("VISITS", stage.font(24), x, top + 26, DIM, CENTRE)]
    visits, y = words.visits_of(view, side), top + _HEADING
    if len(visits) > rows:
        earlier = len(visits) - rows + 1
        cells.append(stage.text(f"{earlier} earlier", stage.font(24), x, y + _ROW // 2, DIM, CENTRE))
        visits, y = visits[earlier:], y + _ROW
    for row, (visit, is_newest) in enumerate(visits):
        cells += _row(stage, visit, is_newest, (left + 6, y + _ROW * row, right - 6, y + _ROW * (row + 1)))
    return cells


def _row(stage: Stage, visit: ShownVisit, is_newest: bool, box: Box) -> list[Cell]:
    x, y = (box[0] + box[2]) // 2, (box[1] + box[3]) // 2
    if visit.is_foul:
        text, font = f"foul +{visit.points}", stage.font(40)
        plate, ink = ALARM, WHITE if is_newest else FOUL
    else:
        text, font = str(visit.points), stage.font(48)
        plate, ink = GOLD, BACKDROP if is_newest else WHITE
    return [*(stage.plate(box, plate) if is_newest else ()), stage.text(text, font, x, y, ink, CENTRE)]

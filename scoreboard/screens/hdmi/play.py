"""A frame in play: the ball on, the break, the state of the table and the clocks or last entries."""

from scoreboard.model.view import View
from scoreboard.screens import words
from scoreboard.screens.cells import Box, Cell
from scoreboard.screens.fonts import CENTRE
from scoreboard.screens.hdmi import clocks, sides
from scoreboard.screens.hdmi.palette import ALARM, BAIZE, DIM, GOLD, PLATE, SOFT, WHITE
from scoreboard.screens.hdmi.stage import GAP, LEFT_EDGE, MIDDLE, RIGHT_EDGE, Stage
from scoreboard.snooker import Ball

_ROW = 120
_ENTRIES = 1390
"""The left of the list of entries."""


def lay_out(stage: Stage, view: View, bottom: int) -> list[Cell]:
    figures_top = bottom - _ROW
    break_top = figures_top - GAP - _ROW
    corner = clocks.lay_out if any(words.clocks(view)) else _entries
    return [
        *sides.cards(stage, view, break_top - GAP),
        *ball_on(stage, view, break_top - GAP),
        *_break(stage, view, (LEFT_EDGE, break_top, _ENTRIES - GAP, break_top + _ROW)),
        *_figures(stage, view, figures_top),
        *corner(stage, view, (_ENTRIES, break_top, RIGHT_EDGE, bottom)),
    ]


def ball_on(stage: Stage, view: View, bottom: int) -> list[Cell]:
    top = sides.NAMES_END + 6
    y = (top + bottom) // 2 - 30
    cells = stage.plate((sides.BETWEEN[0], top, sides.BETWEEN[1], bottom), PLATE)
    if view.striker is None:
        return [*cells, stage.text("LEVEL", stage.font(60), MIDDLE, (top + bottom) // 2, GOLD, CENTRE)]
    if view.on:
        cells.append(stage.text("BALL ON", stage.font(30), MIDDLE, y - 140, DIM, CENTRE))
    if view.on == "colour":
        for index, ball in enumerate(map(Ball, range(Ball.YELLOW, Ball.BLACK + 1))):
            cells.append(stage.ball(ball, 80, MIDDLE + 88 * (index % 3 - 1), y + 88 * (index // 3) - 44))
    elif view.on:
        cells.append(stage.ball(Ball[view.on.upper()], 190, MIDDLE, y))
    cells.append(stage.text((view.on or "").upper(), stage.font(48), MIDDLE, y + 136, WHITE, CENTRE))
    tags = [tag for tag, applies in (("FREE BALL", view.free_ball), ("IN HAND", view.in_hand)) if applies]
    cells.append(stage.text(" · ".join(tags), stage.font(30), MIDDLE, y + 196, GOLD, CENTRE))
    return cells


def _break(stage: Stage, view: View, box: Box) -> list[Cell]:
    left, top, right, bottom = box
    y = (top + bottom) // 2
    if view.headline and not view.potted:
        headline = stage.text(view.headline, stage.font(84), (left + right) // 2, y + 2, WHITE, CENTRE)
        return [*stage.plate(box, ALARM), headline]
    points = words.break_points(view)
    cells = stage.plate(box, BAIZE)
    cells.append(stage.text("BREAK", stage.font(30), left + 24, y, SOFT))
    cells += stage.figures(points, 76, left + 204, y, GOLD if points else DIM)
    size, across, rows = (76, 12, 1) if len(view.potted) <= 12 else (49, 19, 2)
    pitch = (right - left - 316) / across
    for index, ball in enumerate(view.potted[-across * rows :]):
        row, column = divmod(index, across)
        cells.append(
            stage.ball(ball, size, left + 300 + pitch * (column + 0.5), y + 54 * row - 27 * (rows - 1))
        )
    return cells


def _figures(stage: Stage, view: View, top: int) -> list[Cell]:
    tiles = [
        ("LEAD", abs(view.scores[0] - view.scores[1]), WHITE),
        ("REMAINING", view.remaining, WHITE),
        ("REDS", view.reds, WHITE),
        ("SNOOKERS", view.snookers, GOLD if view.snookers else DIM),
    ]
    tiles = tiles if view.counted else tiles[:1]
    pitch = (_ENTRIES - LEFT_EDGE) / len(tiles)
    cells = []
    for index, (label, number, ink) in enumerate(tiles):
        left, right = round(LEFT_EDGE + pitch * index), round(LEFT_EDGE + pitch * (index + 1)) - GAP
        x = (left + right) // 2
        cells += stage.plate((left, top, right, top + _ROW), PLATE)
        cells.append(stage.text(label, stage.font(24), x, top + 23, DIM, CENTRE))
        if number is None:
            cells.append(stage.text(words.snookers(view).upper(), stage.font(48), x, top + 76, GOLD, CENTRE))
        else:
            cells += stage.figures(number, 60, x, top + 76, ink)
    return cells


def _entries(stage: Stage, view: View, box: Box) -> list[Cell]:
    """As many whole entries as fit, the newest on top."""
    left, top, right, _ = box
    font = stage.font(34, "Regular")
    cells = stage.plate(box, PLATE)
    row = 0
    for age, entry in enumerate(reversed(view.entries)):
        lines = stage.wrap(entry, font, right - left - 48)
        if row + len(lines) > 5:
            break
        for line in lines:
            cells.append(stage.text(line, font, left + 24, top + 35 + 46 * row, DIM if age else WHITE))
            row += 1
    return cells

"""Draws a frame in play on HDMI: the ball on, the break, the state of the table and any clocks."""

from scoreboard.model.view import Practice, View
from scoreboard.screens import words
from scoreboard.screens.cells import Box, Cell
from scoreboard.screens.fonts import CENTRE
from scoreboard.screens.hdmi import clocks, sides
from scoreboard.screens.hdmi.palette import ALARM, BACKDROP, BAIZE, DIM, GOLD, PLATE, SOFT, WHITE
from scoreboard.screens.hdmi.stage import GAP, LEFT_EDGE, MIDDLE, RIGHT_EDGE, Stage
from scoreboard.snooker import Ball

ROW = 120
_CORNER = 1390
"""The left of the corner that holds the clocks, or says how to end the frame."""


def lay_out(stage: Stage, view: View, bottom: int) -> list[Cell]:
    has_clocks = any(words.clocks(view))
    right = _CORNER - GAP if has_clocks or not view.counted else RIGHT_EDGE
    # An uncounted table has no figures, so its break moves down and the visits have more room.
    top = bottom - 2 * ROW - GAP if has_clocks or view.counted else bottom - ROW
    cells = [
        *sides.cards(stage, view, top - GAP),
        *ball_on(stage, view, top - GAP),
        *_break(stage, view, (LEFT_EDGE, top, right, top + ROW)),
    ]
    corner, below = (_CORNER, top, RIGHT_EDGE, bottom), (LEFT_EDGE, bottom - ROW, right, bottom)
    if has_clocks:
        cells += clocks.lay_out(stage, view, corner)
    if view.counted:
        return cells + _figures(stage, view, below)
    return cells + _footing(stage, view, below if has_clocks else corner)


def open_number(stage: Stage, title: str, bottom: int) -> list[Cell]:
    """Draws the title of a number that is being keyed, on a gold row."""
    font = stage.fit(title, (84, 60, 40), RIGHT_EDGE - LEFT_EDGE - 48)
    plate = stage.plate((LEFT_EDGE, bottom - ROW, RIGHT_EDGE, bottom), GOLD)
    return [*plate, stage.text(title, font, MIDDLE, bottom - ROW // 2, BACKDROP, CENTRE)]


def ball_on(stage: Stage, view: View, bottom: int) -> list[Cell]:
    top = sides.NAMES_END + 6
    y = (top + bottom) // 2 - 30
    cells = stage.plate((sides.BETWEEN[0], top, sides.BETWEEN[1], bottom), PLATE)
    if view.practice:
        return cells + _today(stage, view.practice, top, bottom)
    if view.striker is None:
        return [*cells, stage.text("LEVEL", stage.font(60), MIDDLE, (top + bottom) // 2, GOLD, CENTRE)]
    if view.on:
        cells.append(stage.text("BALL ON", stage.font(30), MIDDLE, y - 140, DIM, CENTRE))
    else:
        cells.append(stage.text("LEAD", stage.font(30), MIDDLE, y - 50, DIM, CENTRE))
        cells += stage.figures(abs(view.scores[0] - view.scores[1]), 84, MIDDLE, y + 40, WHITE)
    if view.on == "colour":
        for index, ball in enumerate(map(Ball, range(Ball.YELLOW, Ball.BLACK + 1))):
            cells.append(stage.ball(ball, 80, MIDDLE + 88 * (index % 3 - 1), y + 88 * (index // 3) - 44))
    elif view.on:
        cells.append(stage.ball(Ball[view.on.upper()], 190, MIDDLE, y))
    cells.append(stage.text((view.on or "").upper(), stage.font(48), MIDDLE, y + 136, WHITE, CENTRE))
    tags = [tag for tag, applies in (("FREE BALL", view.free_ball), ("IN HAND", view.in_hand)) if applies]
    cells.append(stage.text(" · ".join(tags), stage.font(30), MIDDLE, y + 196, GOLD, CENTRE))
    return cells


def _today(stage: Stage, practice: Practice, top: int, bottom: int) -> list[Cell]:
    cells = []
    figures = (("TODAY'S BEST", practice.best_today), ("AVERAGE", practice.average_today))
    for quarter, (label, number) in zip((1, 3), figures, strict=True):
        y = top + (bottom - top) * quarter // 4
        cells.append(stage.text(label, stage.font(30), MIDDLE, y - 56, DIM, CENTRE))
        cells += stage.figures(number, 84, MIDDLE, y + 24, WHITE)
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
    cells += stage.figures(points, 76 if points < 1000 else 56, left + 204, y, GOLD if points else DIM)
    size, across, rows = (76, 12, 1) if len(view.potted) <= 12 else (49, 19, 2)
    pitch = (right - left - 316) / across
    for index, ball in enumerate(view.potted[-across * rows :]):
        row, column = divmod(index, across)
        cells.append(
            stage.ball(ball, size, left + 300 + pitch * (column + 0.5), y + 54 * row - 27 * (rows - 1))
        )
    return cells


def _figures(stage: Stage, view: View, box: Box) -> list[Cell]:
    tiles = [
        ("LEAD", abs(view.scores[0] - view.scores[1]), WHITE),
        ("REMAINING", view.remaining, WHITE),
        ("REDS", view.reds, WHITE),
        ("SNOOKERS", view.snookers, GOLD if view.snookers else DIM),
    ]
    top, pitch = box[1], (box[2] + GAP - LEFT_EDGE) / len(tiles)
    cells = []
    for index, (label, number, ink) in enumerate(tiles):
        left, right = round(LEFT_EDGE + pitch * index), round(LEFT_EDGE + pitch * (index + 1)) - GAP
        x = (left + right) // 2
        cells += stage.plate((left, top, right, top + ROW), PLATE)
        cells.append(stage.text(label, stage.font(24), x, top + 23, DIM, CENTRE))
        if number is None:
            cells.append(stage.text(words.snookers(view).upper(), stage.font(48), x, top + 76, GOLD, CENTRE))
        else:
            cells += stage.figures(number, 60, x, top + 76, ink)
    return cells


def _footing(stage: Stage, view: View, box: Box) -> list[Cell]:
    text = "MENU 1 ends practice" if view.practice else words.footing(view)
    x, y = (box[0] + box[2]) // 2, (box[1] + box[3]) // 2
    return [
        *stage.plate(box, PLATE),
        stage.text(text, stage.font(60 if view.target else 40), x, y, SOFT, CENTRE),
    ]

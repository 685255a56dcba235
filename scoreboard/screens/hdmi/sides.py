"""Draws each side's names, score and visits on HDMI, with the frames between them."""

from scoreboard.model.view import View
from scoreboard.screens import words
from scoreboard.screens.cells import Cell
from scoreboard.screens.fonts import CENTRE, RIGHT
from scoreboard.screens.hdmi import clocks, visits
from scoreboard.screens.hdmi.palette import BACKDROP, DIM, GOLD, PLATE, RAISED, SOFT, WHITE
from scoreboard.screens.hdmi.stage import GAP, LEFT_EDGE, MIDDLE, RIGHT_EDGE, TOP, Stage
from scoreboard.screens.names import shorten
from scoreboard.snooker import Side

CARD = 750
BETWEEN = LEFT_EDGE + CARD + GAP, RIGHT_EDGE - CARD - GAP
"""The left and right of the column between the cards."""
_SCORE = CARD - visits.WIDTH - 6
"""The width of a score's plate. The side's visits have the rest of its card."""
NAMES_END = TOP + 110
STRIP_END = TOP + 130


def cards(stage: Stage, view: View, bottom: int) -> list[Cell]:
    """Draws both sides, with the scores as large as the room above `bottom` allows."""
    top = NAMES_END + 6
    digits = words.score_length(view)
    height = min(bottom - top - 100, (_SCORE - 24) * 4 // (3 * max(digits, 2)))
    cells = _frames(stage, view, NAMES_END)
    for side, left in ((Side.A, LEFT_EDGE), (Side.B, RIGHT_EDGE - CARD)):
        score_left = left + CARD - _SCORE if side else left
        visits_left = left if side else left + CARD - visits.WIDTH
        x = score_left + _SCORE // 2
        is_lit = words.in_focus(view) is side
        high = f"HIGH BREAK  {view.high_breaks[side]}" if view.high_breaks[side] else ""
        if view.points:
            high = "  ·  ".join(filter(None, (f"TOTAL  {view.points[side]}", high)))
        cells += _names(stage, view, side, left, left + CARD, NAMES_END)
        if view.practice and side is Side.B:
            # The score to beat has no visits, so it takes the whole card.
            x = left + CARD // 2
            cells += stage.plate((left, top, left + CARD, bottom), PLATE)
        else:
            cells += visits.column(stage, view, side, (visits_left, top, visits_left + visits.WIDTH, bottom))
            cells += stage.plate((score_left, top, score_left + _SCORE, bottom), PLATE)
        cells += stage.figures(
            view.scores[side], height, x, (top + bottom) // 2 - 18, WHITE if is_lit else SOFT
        )
        cells.append(stage.text(high, stage.font(30), x, bottom - 30, DIM, CENTRE))
    return cells


def strip(stage: Stage, view: View) -> list[Cell]:
    """Draws the names and scores in one line, above a question. Clocks take the place of the frames."""
    if any(words.clocks(view)):
        cells = clocks.lay_out(stage, view, (BETWEEN[0], TOP, BETWEEN[1], STRIP_END))
    else:
        cells = _frames(stage, view, STRIP_END)
    score, name = 230, CARD - 236
    for side, name_left, left in (
        (Side.A, LEFT_EDGE, LEFT_EDGE + CARD - score),
        (Side.B, RIGHT_EDGE - name, RIGHT_EDGE - CARD),
    ):
        height = 92 if words.score_length(view) < 4 else 60
        cells += _names(stage, view, side, name_left, name_left + name, STRIP_END)
        cells += stage.plate((left, TOP, left + score, STRIP_END), PLATE)
        cells += stage.figures(view.scores[side], height, left + score // 2, (TOP + STRIP_END) // 2, WHITE)
    return cells


def _names(stage: Stage, view: View, side: Side, left: int, right: int, bottom: int) -> list[Cell]:
    """Draws a plate for each player, gold for the one at the table. Partners stand one above the other."""
    names = view.names[side]
    room = right - left - 40
    sizes = (76, 60, 48) if len(names) == 1 else (40,)
    font = min((stage.fit(name, sizes, room) for pair in view.names for name in pair), key=lambda f: f.height)
    pitch = (bottom - TOP + 4) // len(names)
    cells = []
    for index, name in enumerate(shorten(view.names, font, stage.pixels(room))[side]):
        is_lit = words.in_focus(view) is side and (view.frame_over or index == view.partner)
        top = TOP + pitch * index
        cells += stage.plate((left, top, right, top + pitch - 4), GOLD if is_lit else RAISED)
        ink = BACKDROP if is_lit else WHITE
        cells.append(stage.text(name, font, (left + right) // 2, top + pitch // 2 - 1, ink, CENTRE))
    return cells


def _frames(stage: Stage, view: View, bottom: int) -> list[Cell]:
    y = (TOP + bottom) // 2
    if view.practice:
        return [
            *stage.plate((BETWEEN[0], TOP, BETWEEN[1], bottom), RAISED),
            stage.text("ATTEMPT", stage.font(24), MIDDLE, y - 35, DIM, CENTRE),
            *stage.figures(max(view.practice.attempts, 1), 52, MIDDLE, y + 15, WHITE),
        ]
    font = stage.font(72 if max(view.frames) < 100 else 48, is_figures=True)
    between = f"({view.best_of})" if view.best_of else "–"
    half = stage.units(between, stage.font(40, "Regular")) // 2 + 16
    return [
        *stage.plate((BETWEEN[0], TOP, BETWEEN[1], bottom), RAISED),
        stage.text(f"{view.unit.upper()}S", stage.font(24), MIDDLE, y - 35, DIM, CENTRE),
        stage.text(str(view.frames[0]), font, MIDDLE - half, y + 15, WHITE, RIGHT),
        stage.text(between, stage.font(40, "Regular"), MIDDLE, y + 13, DIM, CENTRE),
        stage.text(str(view.frames[1]), font, MIDDLE + half, y + 15, WHITE),
    ]

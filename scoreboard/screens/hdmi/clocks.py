"""Draws the frame clock and the shot clock on HDMI, side by side in a box of any size."""

from scoreboard.model.view import View
from scoreboard.screens import words
from scoreboard.screens.cells import Box, Cell
from scoreboard.screens.fonts import CENTRE
from scoreboard.screens.hdmi.palette import DIM, GOLD, RAISED, WHITE
from scoreboard.screens.hdmi.stage import Stage

LAST_SECONDS = 5
"""A clock turns gold when it has this many seconds left."""


def lay_out(stage: Stage, view: View, box: Box) -> list[Cell]:
    left, top, right, bottom = box
    frame, shot = words.clocks(view._replace(clocks_paused=False))
    # Each has a label, a reading, the seconds left and a share of the box's width.
    clocks = [(view.unit.upper(), frame, view.frame_clock or 0, len(frame))] if frame else []
    clocks += [("SHOT", shot, view.shot_clock or 0, 2 * len(shot))] if shot else []
    unit = (right - left - 16) / sum(share for *_, share in clocks)
    label_size = 30 if bottom - top > 200 else 24
    cells, x = stage.plate(box, RAISED), left + 8.0
    for label, reading, seconds, share in clocks:
        middle, y = x + unit * share / 2, (top + bottom + label_size) // 2 + 4
        height = min(round(1.25 * unit * share / len(reading)), (bottom - top) * 11 // 20)
        ink = DIM if view.clocks_paused else GOLD if seconds <= LAST_SECONDS else WHITE
        label, label_ink = ("PAUSED", GOLD) if view.clocks_paused else (label, DIM)
        cells.append(
            stage.text(label, stage.font(label_size), middle, top + label_size + 2, label_ink, CENTRE)
        )
        cells += stage.figures(reading, height, middle, y, ink)
        x += unit * share
    return cells

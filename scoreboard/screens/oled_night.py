"""Draws a team night's frames and points on an OLED, in turn with the finished frame."""

from scoreboard.model.view import Night
from scoreboard.screens import words
from scoreboard.screens.cells import Cell, Page, Scene, as_pages
from scoreboard.screens.fonts import CENTRE
from scoreboard.screens.fonts.bitmap import BitmapFont
from scoreboard.screens.names import shorten_teams
from scoreboard.screens.oled import Kit
from scoreboard.snooker import Side

BOARD_SECONDS, NIGHT_SECONDS = 7.0, 4.0
_TEAMS_END = 18


def in_turn(kit: Kit, figures: BitmapFont, board: Scene, night: Night) -> Scene:
    middle = kit.width // 2
    inset = max(kit.width // 6, figures.width("00") // 2 + 1)
    cells = [
        kit.small.place("frames", middle, 31, kit.dim, CENTRE),
        kit.small.place("points", middle, 53, kit.dim, CENTRE),
    ]
    for side in Side:
        left = (middle + 1) * side
        x = kit.width - inset if side else inset
        lines = words.wrap_evenly(night.teams[side], kit.small, middle - 3)
        if len(lines) > 2:
            lines = [shorten_teams(night.teams, kit.small, middle - 3)[side]]
        cells.append(Cell(left, 0, left + middle - 1, _TEAMS_END, kit.plate))
        for row, line in enumerate(lines):
            top = _TEAMS_END // 2 - 4 * len(lines) + 8 * row
            cells.append(kit.small.place(line, left + middle // 2, top, kit.on_plate, CENTRE))
        font = figures if max(night.frames) < 100 else kit.figures
        cells.append(font.place(str(night.frames[side]), x, 22, kit.bright, CENTRE))
        cells.append(kit.figures.place(str(night.points[side]), x, 53, kit.bright, CENTRE))
    return Scene((), [*as_pages(board, BOARD_SECONDS), Page(cells, NIGHT_SECONDS)])

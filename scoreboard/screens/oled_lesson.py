"""Draws the card's lines on an OLED: below the score on an unused board, and alone on an idle one."""

from scoreboard.screens import screen, words
from scoreboard.screens.cells import Cell, Page, Scene
from scoreboard.screens.oled import Kit

HEIGHT = 64
_MOVES = ((0, 0), (3, 2), (1, 4), (4, 1), (2, 3), (0, 2), (4, 4), (2, 0), (1, 1), (3, 3))
"""The places of an idle lesson, across and down, in quarters of the room that it leaves."""

Lesson = tuple[tuple[str, str], ...]


def lines(kit: Kit, lesson: Lesson, top: int, bottom: int, has_plates: bool = True) -> list[Cell]:
    """Places each event and its keys, in two columns if they fit, or else as running text."""
    font = kit.small
    column = max(font.width(f"{event}?") for event, _ in lesson) + 7
    is_table = all(column + font.width(keys) <= kit.width for _, keys in lesson)
    blocks = []
    for event, keys in lesson:
        indent = column if is_table else font.width(f"{event}?") + 7
        # A line ends at a comma where it can, so that "then the balls" stays together.
        first = keys if is_table else words.wrap(keys.replace(", ", ",\n"), font, kit.width - indent)[0]
        blocks.append((f"{event}?", indent, first, words.wrap(keys[len(first) :].strip(), font, kit.width)))
    spare = bottom - top - font.height * sum(1 + len(more) for *_, more in blocks)
    cells, y = [], top
    for event, indent, first, more in blocks:
        if has_plates:
            cells.append(Cell(0, y, indent - 3, y + font.height, kit.plate))
        cells.append(font.place(event, 2, y, kit.on_plate if has_plates else kit.bright))
        for row, line in enumerate([first, *more]):
            cells.append(font.place(line, 2 if row else indent, y, kit.bright))
            y += font.height
        y += min(spare // max(len(blocks) - 1, 1), 3)
    return cells


def at_rest(kit: Kit, lesson: Lesson) -> Scene:
    """Lays out an idle board's lesson. It may stand all night, so it has no plates and keeps moving."""
    cells = lines(kit, lesson, 0, HEIGHT, has_plates=False)
    across, down = kit.width - max(cell.right for cell in cells), HEIGHT - cells[-1].bottom
    pages = [
        Page([cell.moved((across + 4) * x // 4 - 2, down * y // 4) for cell in cells], screen.SHIFT_SECONDS)
        for x, y in _MOVES
    ]
    return Scene((), pages, turns_asleep=True)

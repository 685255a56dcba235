"""What a screen shows as time passes."""

from scoreboard.screens.fonts.bitmap import BitmapFont
from scoreboard.screens.fonts.outline import OutlineFont

PANELS = ("ssd1322", "ssd1306", "max7219", "hdmi")


def pages(screen, view):
    """The cells of each page."""
    scene = screen.lay_out(view)
    return [[*scene.cells, *page.cells] for page in (*scene.pages, *scene.afterwards)] or [scene.cells]


def is_text(cell):
    return isinstance(cell.stencil, BitmapFont | OutlineFont)


def texts(cells):
    return [cell.arguments[0] for cell in cells if is_text(cell)]

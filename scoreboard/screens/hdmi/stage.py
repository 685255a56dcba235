"""Places text, plates and balls on a monitor of any size, in one set of units."""

from collections.abc import Sequence
from itertools import accumulate

from scoreboard.screens import words
from scoreboard.screens.cells import Box, Cell, Ink
from scoreboard.screens.fonts import CENTRE, LEFT
from scoreboard.screens.fonts.fallback import Fallback
from scoreboard.screens.fonts.outline import CAPITALS, OutlineFont
from scoreboard.screens.hdmi.shapes import ball_picture, plate_end
from scoreboard.snooker import Ball

WIDTH = 1920
MIDDLE = WIDTH // 2
LEFT_EDGE, RIGHT_EDGE = 48, WIDTH - 48
"""Many televisions crop their margins."""
TOP = 100
GAP = 14


class Stage:
    """Scales units, which are the pixels of 1080p. A squarer screen has up to 360 more in height."""

    def __init__(self, size: tuple[int, int], fallback: Fallback | None) -> None:
        self._scale = min(size[0] / WIDTH, size[1] / 1080)
        height = min(round(size[1] / self._scale), 1440)
        self.bottom = height - 32
        self._left = (size[0] - self.pixels(WIDTH)) // 2
        self._top = (size[1] - self.pixels(height)) // 2
        self._fallback = fallback
        self._fonts: dict[tuple[int, str, bool], OutlineFont] = {}

    def pixels(self, units: float) -> int:
        return round(units * self._scale)

    def font(self, size: int, weight: str = "Bold", is_figures: bool = False) -> OutlineFont:
        key = size, weight, is_figures
        if key not in self._fonts:
            self._fonts[key] = OutlineFont(weight, max(self.pixels(size), 1), self._fallback, is_figures)
        return self._fonts[key]

    def units(self, text: str, font: OutlineFont) -> int:
        """Measures the width of a text in units."""
        return round(font.width(text) / self._scale)

    def wrap(self, text: str, font: OutlineFont, width: int) -> list[str]:
        return words.wrap(text, font, self.pixels(width))

    def fit(self, text: str, sizes: Sequence[int], width: int) -> OutlineFont:
        """Returns the font at the first size at which the text fits `width`, or else at the last."""
        fonts = (self.font(size) for size in sizes)
        return next((font for font in fonts if self.units(text, font) <= width), self.font(sizes[-1]))

    def text(self, text: str, font: OutlineFont, x: float, y: float, ink: Ink, align: int = LEFT) -> Cell:
        """Places a text so that `y` is half way up its capitals."""
        return font.place(
            text, self._left + self.pixels(x), self._top + self.pixels(y) - font.middle, ink, align
        )

    def figures(
        self, number: int | str, height: int, x: float, y: float, ink: Ink, align: int = CENTRE
    ) -> list[Cell]:
        """Places a number with a cell for each digit, so that only those that change are drawn again."""
        font = self.font(round(height / CAPITALS), is_figures=True)
        digits = str(number)
        pitch = font.width("0")
        edges = [0, *accumulate(pitch if digit.isdigit() else font.width(digit) for digit in digits)]
        left = self._left + self.pixels(x) - edges.pop() * align // 2
        top = self._top + self.pixels(y) - font.middle
        return [font.place(digit, left + edge, top, ink) for edge, digit in zip(edges, digits, strict=True)]

    def in_pixels(self, box: Box) -> Box:
        left, top, right, bottom = map(self.pixels, box)
        return self._left + left, self._top + top, self._left + right, self._top + bottom

    def plate(self, box: Box, ink: Ink) -> list[Cell]:
        left, top, right, bottom = self.in_pixels(box)
        radius = max(self.pixels(12), 1)
        return [
            Cell(left, top, left + radius, bottom, ink, plate_end, (radius, bottom - top, False)),
            Cell(left + radius, top, right - radius, bottom, ink),
            Cell(right - radius, top, right, bottom, ink, plate_end, (radius, bottom - top, True)),
        ]

    def ball(self, ball: Ball, size: int, x: float, y: float) -> Cell:
        """Places a ball with its centre at `x` and `y`."""
        across = max(self.pixels(size), 2)
        left, top = self._left + self.pixels(x) - across // 2, self._top + self.pixels(y) - across // 2
        return Cell(left, top, left + across, top + across, None, ball_picture, (ball, across))

"""Reads bitmap type from BDF files, a glyph at a time.

Pillow's own BDF reader stops at Latin-1, and FreeType is slow to set a line. The files
here are regular: every glyph is as high as its font, and one blank column parts it from the next.
"""

import os
from functools import cached_property, lru_cache

from PIL import Image, ImageDraw
from PIL.ImageFont import FreeTypeFont

from scoreboard.screens.cells import Cell, Ink
from scoreboard.screens.fonts import FOLDER, LEFT
from scoreboard.screens.fonts.fallback import Fallback, runs

_HEX_AS_GREY = bytes.maketrans(b"0123456789ABCDEF", bytes(range(0, 256, 17)))
_BIT_AS_GREY = bytes.maketrans(b"01", b"\x00\xff")


class BitmapFont:
    def __init__(self, name: str, fallback: Fallback | None = None) -> None:
        """Opens a bundled font. `name` holds the height in pixels, as in "text-8"."""
        self.path = os.path.join(FOLDER, f"{name}.bdf")
        self.height = int(name.split("-")[1])
        self._fallback = fallback
        self._glyphs: dict[str, bytes] = {}
        self.glyphs = lru_cache(256)(self._look_up)
        self._mask = lru_cache(256)(self._draw)
        self.place = lru_cache(512)(self._place)

    def __call__(self, text: str) -> Image.Image:
        """Draws the text as a mask, so that a font can serve as a cell's stencil."""
        return self._mask(text)

    def width(self, text: str) -> int:
        return self.glyphs(text)[0]

    def _place(self, text: str, x: int, top: int, ink: Ink, align: int = LEFT) -> Cell:
        width = self.glyphs(text)[0]
        left = x - width * align // 2
        return Cell(left, top, left + width, top + self.height, ink, self, (text,))

    def _draw(self, text: str) -> Image.Image:
        columns, height = self.columns(text), self.height
        mask = Image.new("L", (len(columns) // height, height), None)
        mask.putdata(b"".join([columns[row::height] for row in range(height)]))
        return mask

    def columns(self, text: str) -> bytes:
        """Gives the text's pixels column by column, so that setting a line is joining bytes."""
        return bytes(self.height).join(self.glyphs(text)[1])

    def _look_up(self, text: str) -> tuple[int, list[bytes]]:
        """Gives the text's width and each glyph's pixels. One blank column belongs between two glyphs."""
        known = self._glyphs
        glyphs = [known[letter] for letter in text if letter in known or self._load(letter)]
        if len(glyphs) < len(text):
            glyphs = []
            for run, is_bundled in runs(text, self._load, self._fallback is not None):
                glyphs += [known[letter] for letter in run] if is_bundled else [self._foreign(run)]
        return max(sum(map(len, glyphs)) // self.height + len(glyphs) - 1, 0), glyphs

    @cached_property
    def _source(self) -> bytes:
        with open(self.path, "rb") as file:
            # A copy of the project that has been through Windows may have its line endings.
            return file.read().replace(b"\r", b"")

    def _load(self, letter: str) -> bool:
        if letter in self._glyphs:
            return True
        # Glyphs are in order, and the balls and arrows are near the end.
        find = self._source.find if ord(letter) < 0x2000 else self._source.rfind
        start = find(b"\nENCODING %d\n" % ord(letter))
        if start < 0:
            return False
        head, rows = self._source[start : self._source.index(b"ENDCHAR", start)].split(b"BITMAP")
        digits = rows.replace(b"\n", b"")
        if self._source.startswith(b"STARTFONT 2.3"):  # The version that has shades of grey.
            pixels = digits.upper().translate(_HEX_AS_GREY)
        else:
            pixels = f"{int(digits, 16):0{4 * len(digits)}b}".encode().translate(_BIT_AS_GREY)
        width, stride = int(head.split()[-4]), len(pixels) // self.height
        self._glyphs[letter] = b"".join([pixels[x::stride] for x in range(width)])
        return True

    @cached_property
    def _foreign_font(self) -> FreeTypeFont:
        assert self._fallback
        return self._fallback.at(self.height)

    def _foreign(self, run: str) -> bytes:
        font = self._foreign_font
        left, top, right, bottom = map(int, font.getbbox(run, "1", anchor="ls"))
        # Keep the baseline where the letters allow it, and squeeze them only if they are too tall.
        height = max(self.height, bottom - top)
        baseline = min(max(self.height * 7 // 8, -top), height - bottom)
        image = Image.new("1", (max(right - left, 1), height))
        ImageDraw.Draw(image).text((-left, baseline), run, 255, font, "ls")
        fitted = image.convert("L").resize((image.width, self.height), Image.Resampling.BOX)
        solid = fitted.point(lambda level: 255 if level else 0)
        return solid.transpose(Image.Transpose.TRANSPOSE).tobytes()

"""Sets smooth type for HDMI. FreeType draws each glyph once, and lines are set from those."""

import os
from functools import lru_cache
from typing import NamedTuple

from PIL import Image, ImageDraw
from PIL.ImageFont import FreeTypeFont, Layout

from scoreboard.screens.cells import Cell, Ink
from scoreboard.screens.fonts import FOLDER, LEFT
from scoreboard.screens.fonts.fallback import Fallback, runs

CAPITALS = 0.711
"""Roboto's capitals and digits, as a share of its size."""


class _Glyph(NamedTuple):
    mask: Image.Image
    left: int
    top: int
    advance: float


class OutlineFont:
    def __init__(self, weight: str, size: int, fallback: Fallback | None, is_figures: bool = False) -> None:
        """Opens the font at one size. Figures need no room for accents or tails, so their cells are tight."""
        self.face = _face(weight, size)
        self._fallback = fallback.at(size) if fallback else None
        above, below = (0.03, 0.03) if is_figures else (0.3, 0.27)
        self.baseline = round(size * (CAPITALS + above))
        self.height = self.baseline + round(size * below)
        self.middle = self.baseline - round(size * CAPITALS / 2)
        """Half way up the capitals, from the top of a cell."""
        self._glyph = lru_cache(256)(self._draw)
        self._line = lru_cache(128)(self._set)
        self._mask = lru_cache(32)(self._join)

    def __call__(self, text: str) -> Image.Image:
        return self._mask(text)

    def width(self, text: str) -> int:
        return self._line(text)[0]

    def place(self, text: str, x: int, top: int, ink: Ink, align: int = LEFT) -> Cell:
        width = self._line(text)[0]
        left = x - width * align // 2
        return Cell(left, top, left + width, top + self.height, ink, self, (text,))

    def _set(self, text: str) -> tuple[int, list[tuple[int, _Glyph]]]:
        """Sets a line, and returns its width and each glyph with its left edge."""
        glyphs: list[_Glyph] = []
        for run, is_bundled in (
            [(text, True)]
            if text.isascii() and text.isprintable()
            else runs(text, _has, bool(self._fallback))
        ):
            # A foreign run stays whole, because its letters may join or run from the right.
            glyphs += [self._glyph(part, is_bundled) for part in (run if is_bundled else [run])]
        pen = float(max(-glyphs[0].left, 0)) if glyphs else 0.0
        placed, width = [], 0
        for glyph in glyphs:
            left = round(pen) + glyph.left
            placed.append((left, glyph))
            pen += glyph.advance
            width = max(width, round(pen), left + glyph.mask.width)
        return width, placed

    def _join(self, text: str) -> Image.Image:
        width, placed = self._line(text)
        mask = Image.new("L", (width, self.height))
        for left, glyph in placed:
            mask.paste(255, (left, self.baseline + glyph.top), glyph.mask)
        return mask

    def _draw(self, text: str, is_bundled: bool) -> _Glyph:
        face = self.face if is_bundled or not self._fallback else self._fallback
        left, top, right, bottom = map(int, face.getbbox(text, anchor="ls"))
        mask = Image.new("L", (right - left, bottom - top))
        ImageDraw.Draw(mask).text((-left, -top), text, 255, face, "ls")
        if mask.height > self.height:
            mask = mask.resize((mask.width, self.height))
        top = min(max(top, -self.baseline), self.height - self.baseline - mask.height)
        return _Glyph(mask, left, top, face.getlength(text))


@lru_cache(32)
def _face(weight: str, size: int) -> FreeTypeFont:
    # The basic layout is the one that every build of Pillow has.
    return FreeTypeFont(
        os.path.join(FOLDER, f"RobotoCondensed-{weight}.ttf"), size, layout_engine=Layout.BASIC
    )


@lru_cache(1024)
def _has(letter: str) -> bool:
    """Says whether Roboto has a letter. Pillow cannot list them, so it is compared with a missing one."""
    face = _face("Regular", 24)
    return letter.isprintable() and bytes(face.getmask(letter)) != bytes(face.getmask("\uffff"))

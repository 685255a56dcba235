"""Turns cells into pixels. Each painter keeps one image, and says which boxes of it may have changed.

Each also has a quicker method for a panel's driver, which leaves that image alone.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import repeat
from operator import itemgetter
from typing import NamedTuple

from PIL import Image

from scoreboard.screens.cells import Box, Cell, Ink
from scoreboard.screens.fonts.bitmap import BitmapFont

Shift = tuple[int, int]

COLUMN = 64
"""The bits that a BitPainter keeps for each column of pixels."""
TILE = 1 << 17
"""The most pixels in a tile that has cells: few enough to let the other threads in."""

_LEFT = itemgetter(0)
_AS_DIGITS = b"0" * 128 + b"1" * 128
_BLANK_COLUMN = bytes(COLUMN // 8)


class BitPainter:
    """Paints pixels that are on or off. It keeps the picture, and each cell that it has drawn, as an integer.

    Combining those integers takes less time than a few calls to Pillow.
    """

    mode = "1"

    def __init__(self, size: tuple[int, int]) -> None:
        self.size = size
        self.image = Image.new("1", size)
        self._every_bit = (1 << COLUMN * size[0]) - 1
        self._painted = b""
        self._layer = lru_cache(512)(_layer)

    def columns(self, cells: Sequence[Cell], shift: Shift) -> bytes:
        """Returns eight bytes for each column from the left. The top pixel is the first byte's lowest bit."""
        bits, layer = 0, self._layer
        for cell in cells:
            bits |= (mask := layer(cell))
            if not cell.ink:
                bits ^= mask
        if shift != (0, 0):
            bits <<= shift[0] * COLUMN + shift[1]
        return (bits & self._every_bit).to_bytes(self.size[0] * COLUMN // 8, "little")

    def paint(self, cells: Sequence[Cell], shift: Shift) -> list[Box]:
        columns = self.columns(cells, shift)
        if columns == self._painted:
            return []
        self._painted = columns
        sideways = Image.frombytes("1", (COLUMN, self.size[0]), columns, "raw", "1;R")
        self.image.paste(sideways.transpose(Image.Transpose.TRANSPOSE))
        return [(0, 0, *self.size)]


def prepare(font: BitmapFont, letters: str) -> None:
    """Reads and packs these glyphs now, so that a BitPainter need not when it first meets them."""
    for glyph in font.glyphs(letters)[1]:
        _packed(glyph, font.height)


def _layer(cell: Cell) -> int:
    left, top, right, bottom, _, stencil, arguments = cell
    height = bottom - top
    if isinstance(stencil, BitmapFont):
        _, glyphs = stencil.glyphs(*arguments)
        columns = _BLANK_COLUMN.join(map(_packed, glyphs, repeat(height)))
    elif stencil:
        columns = _packed(stencil(*arguments).transpose(Image.Transpose.TRANSPOSE).tobytes(), height)
    else:
        columns = _packed(b"\xff" * height, height) * (right - left)
    bits, place = int.from_bytes(columns, "little"), left * COLUMN + top
    # A line that scrolls begins beyond the left side.
    return bits << place if place >= 0 else bits >> -place


@lru_cache(512)
def _packed(pixels: bytes, height: int) -> bytes:
    """Packs columns that have a byte for each pixel into columns that have a bit for each."""
    bits, one_column = int(pixels[::-1].translate(_AS_DIGITS) or b"0", 2), (1 << height) - 1
    return b"".join([(bits >> at & one_column).to_bytes(8, "little") for at in range(0, len(pixels), height)])


class Tile(NamedTuple):
    """A part of the picture. Two that look alike are equal wherever they lie, so a driver can keep them."""

    mode: str
    size: tuple[int, int]
    backdrop: Ink
    cells: tuple[Cell, ...]

    def draw(self) -> Image.Image:
        image = Image.new(self.mode, self.size, self.backdrop)
        _paste(image, self.cells, (0, 0, *self.size), 0, 0)
        return image


class BoxPainter:
    """Paints greys and colours, and paints again only where a cell has come or gone."""

    def __init__(self, mode: str, size: tuple[int, int], backdrop: Ink) -> None:
        self.mode, self.size = mode, size
        self._backdrop = backdrop
        self._shown: set[Cell] = set()
        self._shift: Shift | None = None

    @cached_property
    def image(self) -> Image.Image:
        return Image.new(self.mode, self.size, self._backdrop)

    def paint(self, cells: Sequence[Cell], shift: Shift) -> list[Box]:
        boxes, image, (across, down) = self._changes(cells, shift), self.image, shift
        for box in boxes:
            image.im.paste(self._backdrop, box)
            unshifted = box[0] - across, box[1] - down, box[2] - across, box[3] - down
            _paste(image, _touching(cells, *unshifted), unshifted, across, down)
        return boxes

    def tiles(self, cells: Sequence[Cell], is_whole: bool) -> list[tuple[int, int, Tile]]:
        """Returns the left, top and tile of each part that has changed, or of the whole picture.

        Plain tiles come first. Over them goes a tile for each text or shape, which is the same every time.
        """
        boxes = self._changes(cells, (0, 0))
        tiles, shapes = [], dict[Box, None]()
        for x0, y0, x1, y1 in [(0, 0, *self.size)] if is_whole else boxes:
            plain = [(x0, y0, x1, y1, self._backdrop)]
            for left, top, right, bottom, ink, stencil, _ in _touching(cells, x0, y0, x1, y1):
                if stencil or ink is None:
                    shapes[left, top, right, bottom] = None
                    continue
                plate = max(left, x0), max(top, y0), min(right, x1), min(bottom, y1), ink
                plain = [plate] if plate[:4] == (x0, y0, x1, y1) else [*plain, plate]
            for left, top, right, bottom, colour in plain:
                tiles.append((left, top, Tile(self.mode, (right - left, bottom - top), colour, ())))
        for left, top, right, bottom in shapes:
            if left < right:
                rows = max(TILE // (right - left), 1)
                for y in range(top, bottom, rows):
                    tiles.append((left, y, self._tile(cells, left, y, right, min(y + rows, bottom))))
        return tiles

    def _tile(self, cells: Sequence[Cell], x0: int, y0: int, x1: int, y1: int) -> Tile:
        backdrop, moved = self._backdrop, list[Cell]()
        for left, top, right, bottom, ink, stencil, arguments in _touching(cells, x0, y0, x1, y1):
            if ink is not None and not stencil and left <= x0 and top <= y0 and right >= x1 and bottom >= y1:
                # A plate behind the whole tile hides all that came before it.
                backdrop, moved = ink, []
            else:
                moved.append(Cell(left - x0, top - y0, right - x0, bottom - y0, ink, stencil, arguments))
        return Tile(self.mode, (x1 - x0, y1 - y0), backdrop, tuple(moved))

    def _changes(self, cells: Sequence[Cell], shift: Shift) -> list[Box]:
        shown = set(cells)
        boxes = _boxes(shown ^ self._shown, *shift) if shift == self._shift else [(0, 0, *self.size)]
        self._shown, self._shift = shown, shift
        return boxes


def _touching(cells: Sequence[Cell], left: int, top: int, right: int, bottom: int) -> list[Cell]:
    return [c for c in cells if c[1] < bottom and c[3] > top and c[0] < right and c[2] > left]


def _paste(image: Image.Image, cells: Sequence[Cell], box: Box, across: int, down: int) -> None:
    """Draws the parts of the cells that lie within the box, moved across and down."""
    x0, y0, x1, y1 = box
    # On cells this small, the checks in `Image.paste` take longer than the pasting.
    paste = image.im.paste
    for cell in cells:
        left, top, right, bottom, ink, stencil, arguments = cell
        mask = stencil(*arguments).im if stencil else None
        if left < x0 or top < y0 or right > x1 or bottom > y1:
            # A soft edge would grow harder each time that it was drawn over itself.
            left, top, right, bottom = max(left, x0), max(top, y0), min(right, x1), min(bottom, y1)
            if mask is not None:
                mask = mask.crop((left - cell.left, top - cell.top, right - cell.left, bottom - cell.top))
        place = left + across, top + down, right + across, bottom + down
        if mask is None:
            paste(ink, place)
        else:
            paste(mask if ink is None else ink, place, mask)


def _boxes(cells: Iterable[Cell], across: int, down: int) -> list[Box]:
    """Returns the boxes that the cells cover on the screen, joining those that overlap."""
    joined: list[list[int]] = []
    for left, top, right, bottom, _, _, _ in sorted(cells, key=_LEFT):
        for box in joined:
            if left <= box[2] and top < box[3] and bottom > box[1]:
                if top < box[1]:
                    box[1] = top
                if right > box[2]:
                    box[2] = right
                if bottom > box[3]:
                    box[3] = bottom
                break
        else:
            if left < right:
                joined.append([left, top, right, bottom])
    return [(left + across, top + down, right + across, bottom + down) for left, top, right, bottom in joined]

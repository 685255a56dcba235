"""A panel's pixels as lines of text, in the 256 colours that nearly every terminal has."""

import functools
from collections.abc import Iterable

from PIL import Image

PLAIN = "\x1b[0m"
BLACK = 16
DIM = 0x80

_DOTS = ((0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3))
"""Where each bit of a braille character lies."""
_CUBE = (0, 95, 135, 175, 215, 255)


def braille(image: Image.Image) -> list[str]:
    """Draws the image with two by four pixels to a character."""
    width, levels = image.width, image.convert("L").tobytes()
    lines = []
    for top in range(0, len(levels), 4 * width):
        planes = [levels[top + y * width + x : top + (y + 1) * width : 2] for x, y in _DOTS]
        lines.append(_line(map(_braille_cell, zip(*planes, strict=True))))
    return lines


def _braille_cell(dots: tuple[int, ...]) -> tuple[str, int, int]:
    """Chooses a character and its two colours: bright pixels are dots, and a dim band is background."""
    paper, ink = min(dots), max(dots)
    if paper >= DIM:
        paper = 0
    bits = sum(1 << bit for bit, level in enumerate(dots) if 2 * level > paper + ink)
    # Dots are thin, so they need a lift to look as bright as the background would.
    ink = 64 + ink * 3 // 4
    return chr(0x2800 + bits) if bits else " ", _nearest(ink, ink, ink), _nearest(paper, paper, paper)


def half_blocks(image: Image.Image) -> list[str]:
    """Draws the image with one by two pixels to a character, each in its own colour."""
    width, levels = image.width, image.convert("RGB").tobytes()
    colours = list(map(_nearest, levels[0::3], levels[1::3], levels[2::3]))
    rows = [colours[start : start + width] for start in range(0, len(colours), width)]
    return [
        _line(map(_half_block, uppers, lowers))
        for uppers, lowers in zip(rows[0::2], rows[1::2], strict=False)
    ]


def _half_block(upper: int, lower: int) -> tuple[str, int, int]:
    # Ink is never black, so that the shapes survive on a terminal with no colour.
    if upper == lower:
        return " " if upper == BLACK else "█", upper, BLACK
    return ("▄", lower, upper) if upper == BLACK else ("▀", upper, lower)


def _line(cells: Iterable[tuple[str, int, int]]) -> str:
    parts, last_ink, last_paper = [], None, None
    for character, ink, paper in cells:
        if paper != last_paper:
            parts.append(f"\x1b[48;5;{paper}m")
            last_paper = paper
        if ink != last_ink and character != " ":
            parts.append(f"\x1b[38;5;{ink}m")
            last_ink = ink
        parts.append(character)
    return "".join(parts) + PLAIN


@functools.lru_cache(maxsize=4096)
def _nearest(red: int, green: int, blue: int) -> int:
    wanted = (red, green, blue)
    r, g, b = (min(range(6), key=lambda step: abs(_CUBE[step] - level)) for level in wanted)
    grey = min(max((sum(wanted) // 3 - 3) // 10, 0), 23)
    choices = {16 + 36 * r + 6 * g + b: (_CUBE[r], _CUBE[g], _CUBE[b]), 232 + grey: (8 + 10 * grey,) * 3}
    return min(choices, key=lambda n: sum((a - b) ** 2 for a, b in zip(choices[n], wanted, strict=True)))

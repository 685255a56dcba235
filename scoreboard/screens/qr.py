"""Draws a QR code as dark modules on a lit ground. Many phones cannot read one the other way round."""

from functools import lru_cache

from PIL import Image

from scoreboard.screens.cells import Box, Cell, Ink


def cells(rows: tuple[str, ...], ground: Box, module: int, lit: Ink, dark: Ink) -> list[Cell]:
    """Places the code in the middle of the ground, whose margin is its quiet zone. `module` is in pixels."""
    side = module * len(rows)
    left, top = (ground[0] + ground[2] - side) // 2, (ground[1] + ground[3] - side) // 2
    return [Cell(*ground, lit), Cell(left, top, left + side, top + side, dark, _modules, (rows, module))]


@lru_cache(2)
def _modules(rows: tuple[str, ...], module: int) -> Image.Image:
    pixels = bytes(255 if mark == "1" else 0 for row in rows for mark in row)
    side = module * len(rows)
    return Image.frombytes("L", (len(rows), len(rows)), pixels).resize((side, side), Image.Resampling.NEAREST)

"""Draws balls and rounded corners, with smooth edges at any size."""

from functools import lru_cache

from PIL import Image, ImageDraw, ImageOps

from scoreboard.screens.fonts import CENTRE
from scoreboard.screens.fonts.outline import OutlineFont
from scoreboard.snooker import Ball

_COLOURS = {
    Ball.WHITE: (240, 236, 220),
    Ball.RED: (214, 24, 32),
    Ball.YELLOW: (250, 208, 24),
    Ball.GREEN: (8, 150, 72),
    Ball.BROWN: (140, 78, 30),
    Ball.BLUE: (24, 88, 224),
    Ball.PINK: (255, 140, 176),
    Ball.BLACK: (20, 20, 24),
}
_RIM = (150, 168, 164)
_FINE = 4
"""Edges are drawn this many times too large, and averaged."""


@lru_cache(64)
def ball_picture(ball: Ball, size: int) -> Image.Image:
    """Draws a ball, lit from the upper left. It bears its value, for those who cannot tell red from brown."""
    colour = _COLOURS[ball]
    light = Image.radial_gradient("L").resize((size, size), Image.Resampling.BILINEAR, (80, 88, 236, 244))
    shine = tuple(part + (255 - part) * 2 // 5 for part in colour)
    picture = ImageOps.colorize(light, shine, tuple(part // 2 for part in colour), colour, midpoint=70)
    if ball is Ball.BLACK:
        # Without a rim it would vanish on a dark screen.
        picture = Image.composite(picture, Image.new("RGB", picture.size, _RIM), _disc(size, 0.03))
    if ball is not Ball.WHITE:
        font = OutlineFont("Bold", round(size * 0.72), None, is_figures=True)
        ink = (16, 16, 16) if ball in (Ball.YELLOW, Ball.PINK) else (255, 255, 255)
        value = font.place(str(ball.value), size // 2, size // 2 - font.middle, ink, CENTRE)
        picture.paste(ink, value[:4], font(str(ball.value)))
    picture.putalpha(_disc(size, 0))
    return picture


def _disc(size: int, inset: float) -> Image.Image:
    fine = size * _FINE
    mask = Image.new("L", (fine, fine))
    ImageDraw.Draw(mask).ellipse(
        (fine * inset, fine * inset, fine * (1 - inset) - 1, fine * (1 - inset) - 1), 255
    )
    return mask.reduce(_FINE)


@lru_cache(64)
def plate_end(radius: int, height: int, is_right: bool) -> Image.Image:
    """Draws one end of a rounded plate. The middle is a plain fill, which is far quicker than a mask."""
    disc = _disc(2 * radius, 0)
    left = radius if is_right else 0
    mask = Image.new("L", (radius, height), 255)
    mask.paste(disc.crop((left, 0, left + radius, radius)))
    mask.paste(disc.crop((left, radius, left + radius, 2 * radius)), (0, height - radius))
    return mask

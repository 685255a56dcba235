"""Reads the guest's monitor and its OLED by the shapes on them, as a player would."""

import re
from functools import cache, reduce
from pathlib import Path

from PIL import Image, ImageChops, ImageDraw, ImageFont, ImageStat

from scoreboard.screens.fonts import FOLDER
from scoreboard.screens.fonts.bitmap import BitmapFont
from scoreboard.screens.fonts.outline import OutlineFont
from scoreboard.screens.hdmi.palette import BACKDROP, GOLD, WHITE

SHAPE = (24, 36)
WORST_MATCH = 30
"""The mean difference from a digit's shape, out of 255."""
LEAST_HEIGHT = 0.12
"""Of a score, as a share of the screen. No other lettering is so tall."""
OLED_LEAST_HEIGHT = 0.2
OLED_SIDES = {256: 70, 128: 48}
"""For each width of OLED, the pixels at either end that hold a score."""


def scores(screen):
    """The two large numbers, or None if the screen does not show them."""
    width, height = screen.size
    # Only white and light grey are bright in every channel.
    ink = ImageChops.darker(*screen.split()[::2]).point(lambda level: 255 * (level > 120))
    # Each score lies in an outer third. The visits and the ball on are in the middle one.
    sides = (ink.crop((left, 0, left + width // 3, height)) for left in (0, width * 2 // 3))
    numbers = tuple(_number(side, LEAST_HEIGHT, _digits()) for side in sides)
    return None if None in numbers else numbers


def shows(screen, text):
    """Whether a line in bold begins with this text, pixel for pixel."""
    for colour in (WHITE, GOLD, BACKDROP):
        difference = ImageChops.difference(screen, Image.new("RGB", screen.size, colour))
        ink = reduce(ImageChops.lighter, difference.split()).point(lambda level: 255 * (level == 0))
        if _holds(ink, _lines(text)):
            return True
    return False


def oled_scores(picture):
    """The two large numbers, or None if the OLED is dark or does not show them."""
    if picture is None:
        return None
    width, height = picture.size
    side = OLED_SIDES[width]
    ink = _solid(picture)
    sides = (ink.crop((left, 0, left + side, height)) for left in (0, width - side))
    numbers = tuple(_number(side, OLED_LEAST_HEIGHT, _oled_digits()) for side in sides)
    return None if None in numbers else numbers


def oled_shows(picture, text):
    """Whether the OLED has this text in any of its fonts, lit or cut out of a lit plate."""
    if picture is None:
        return False
    fonts = [BitmapFont(name) for name in ("tiny-5", "text-8", "text-10")]
    masks = [font(words).convert("L") for font in fonts for words in (text, text.upper())]
    lines = [mask.crop(mask.getbbox()) for mask in masks]
    return _holds(_solid(picture), lines) or _holds(ImageChops.invert(_solid(picture)), lines)


def _solid(image):
    return image.convert("L").point(lambda level: 255 if level > 90 else 0)


def _holds(ink, lines):
    pixels = ink.tobytes()
    for line in lines:
        middle = line.height // 2
        row = line.crop((0, middle, line.width, middle + 1)).tobytes()
        for found in re.finditer(re.escape(row), pixels):
            y, x = divmod(found.start() - middle * ink.width, ink.width)
            if ink.crop((x, y, x + line.width, y + line.height)).tobytes() == line.tobytes():
                return True
    return False


@cache
def _lines(text):
    masks = (OutlineFont("Bold", size, None)(text) for size in range(24, 60))
    solids = (mask.point(lambda level: 255 * (level == 255)) for mask in masks)
    return [solid.crop(solid.getbbox()) for solid in solids]


def _number(side, least_height, shapes):
    top, bottom = max(_runs(side.getprojection()[1]), key=lambda run: run[1] - run[0], default=(0, 0))
    if bottom - top < least_height * side.height:
        return None
    line = side.crop((0, top, side.width, bottom))
    digits = [
        _digit(line.crop((left, 0, right, line.height)), shapes)
        for left, right in _runs(line.getprojection()[0])
    ]
    return None if None in digits else int("".join(digits))


def _runs(projection):
    return [run.span() for run in re.finditer(b"\x01+", bytes(projection))]


def _digit(glyph, shapes):
    shape = _shape(glyph)
    difference, digit = min(
        (ImageStat.Stat(ImageChops.difference(shape, known)).mean[0], digit) for digit, known in shapes
    )
    return digit if difference < WORST_MATCH else None


def _shape(glyph):
    return glyph.crop(glyph.getbbox()).resize(SHAPE, Image.Resampling.BOX)


@cache
def _digits():
    font = ImageFont.truetype(f"{FOLDER}/RobotoCondensed-Bold.ttf", 200)
    shapes = []
    for digit in "0123456789":
        glyph = Image.new("L", (200, 260))
        ImageDraw.Draw(glyph).text((20, 0), digit, 255, font)
        shapes.append((digit, _shape(glyph)))
    return shapes


@cache
def _oled_digits():
    fonts = [BitmapFont(path.stem) for path in Path(FOLDER).glob("score-*.bdf")]
    return [(digit, _shape(_solid(font(digit)))) for font in fonts for digit in "0123456789"]

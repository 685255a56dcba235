"""Names the balls from their colours, knowing that a table has one of each but the red."""

import colorsys
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from scoreboard.camera.view import Array
from scoreboard.geometry.layout import MOST_REDS
from scoreboard.snooker import Ball

Range = tuple[float, float]


class Tone(NamedTuple):
    """A colour with the light taken out. The hue is in degrees, and the value a share of the cue ball's."""

    hue: float
    saturation: float
    value: float


class Look(NamedTuple):
    """The tones that a ball may have."""

    hue: Range
    saturation: Range
    value: Range


Palette = dict[Ball, Look]

USUAL: Palette = {
    Ball.WHITE: Look((30, 130), (0, 0.5), (0.85, 1)),
    Ball.RED: Look((-8, 15), (0.86, 1), (0.3, 0.9)),
    Ball.YELLOW: Look((38, 66), (0.75, 1), (0.78, 1)),
    Ball.GREEN: Look((120, 178), (0.7, 1), (0.28, 0.65)),
    Ball.BROWN: Look((26, 56), (0.65, 1), (0.28, 0.65)),
    Ball.BLUE: Look((193, 235), (0.7, 1), (0.3, 0.9)),
    Ball.PINK: Look((-30, 15), (0.3, 0.78), (0.66, 1)),
    Ball.BLACK: Look((50, 335), (0, 1), (0, 0.19)),
}
"""Any set of balls, as it looks with the cloth mirrored in it."""

_NO_BALL = 10.0
"""The misfit past which a thing is taken for no ball at all."""

_CLEAR = 2.0
"""A name is in doubt if another would add less than this to the misfit."""


class Naming(NamedTuple):
    ball: Ball | None
    is_clear: bool


def tones(colours: Sequence[Array], cloth: Array) -> list[Tone]:
    """Measures the balls' colours against the brightest and the purest things on the table."""
    every = np.array([*colours, cloth], float)
    grey = every @ (0.114, 0.587, 0.299)
    # The cloth and most balls have next to nothing in one channel, so what they show there is paleness.
    paleness = min(0.6, float(np.min((every.min(1) + 1) / (grey + 1))))
    pure = (every - paleness * grey[:, None]) / (1 - paleness)
    brightest = max(pure.max(), min(255, 1.35 * pure[-1].max()), 1)
    hsv = (colorsys.rgb_to_hsv(*np.maximum(colour[::-1], 0) / brightest) for colour in pure[:-1])
    return [Tone(360 * hue, saturation, value) for hue, saturation, value in hsv]


def learn(examples: Sequence[tuple[Ball, Tone]]) -> Palette:
    """Makes a palette from balls whose names are known, with room for the light to vary over the table."""
    palette = dict(USUAL)
    for ball in {ball for ball, _ in examples}:
        own = [tone for name, tone in examples if name is ball]
        hue = float(np.median([math.remainder(tone.hue - own[0].hue, 360) for tone in own])) + own[0].hue
        _, saturation, value = np.median(own, axis=0).tolist()
        # A white or a black has no hue of its own to speak of.
        hues = (0, 360) if ball in (Ball.WHITE, Ball.BLACK) else (hue - 5, hue + 5)
        saturations = (0, 1) if ball is Ball.BLACK else (saturation - 0.08, saturation + 0.08)
        palette[ball] = Look(hues, saturations, (0 if ball is Ball.BLACK else value / 1.2, value * 1.2))
    return palette


def name(seen: Sequence[Tone], palette: Palette) -> list[Naming]:
    """Names each ball. Where two want one name, the one with the better second choice gives way."""
    if not seen:
        return []
    misfits = np.array([[*(_misfit(tone, palette[ball]) for ball in Ball), _NO_BALL] for tone in seen])
    choices, total = _share_out(misfits)
    namings = []
    for row, choice in enumerate(choices):
        barred = misfits.copy()
        barred[row, choice] = 1000
        is_clear = np.partition(misfits[row], 1)[1] > misfits[row, choice] + _CLEAR
        is_clear = is_clear or _share_out(barred)[1] > total + _CLEAR
        ball = Ball(choice) if choice < len(Ball) else None
        namings.append(Naming(ball, bool(is_clear and misfits[row, choice] < _NO_BALL / 2)))
    return _with_odd_reds(namings, seen)


def _share_out(misfits: Array) -> tuple[list[int], float]:
    """Chooses a column for each row, within the number of each ball that there is, and gives their sum."""
    left = misfits.copy()
    while True:
        choices = left.argmin(1)
        counts = np.bincount(choices, minlength=len(Ball))
        crowded = [ball for ball in Ball if counts[ball] > (MOST_REDS if ball is Ball.RED else 1)]
        if not crowded:
            return choices.tolist(), float(left.min(1).sum())
        rows = np.flatnonzero(choices == crowded[0])
        best, second = np.sort(left[rows], axis=1).T[:2]
        left[rows[np.argmin(second - best)], crowded[0]] = np.inf


def _with_odd_reds(namings: list[Naming], seen: Sequence[Tone]) -> list[Naming]:
    """Guesses that a red whose hue stands apart is the missing brown or pink, as in a vivid picture."""
    hues = {n: math.remainder(seen[n].hue, 360) for n, (ball, _) in enumerate(namings) if ball is Ball.RED}
    if len(hues) < 2:
        return namings
    for ball, sign in ((Ball.BROWN, 1), (Ball.PINK, -1)):
        *others, oddest = sorted(hues, key=lambda n: sign * hues[n])
        spread = np.median([abs(hues[n] - hues[others[-1]]) for n in others])
        is_apart = abs(hues[oddest] - hues[others[-1]]) > max(2 * spread, 3 if len(others) > 3 else 8)
        if is_apart and all(naming.ball is not ball for naming in namings):
            namings[oddest] = Naming(ball, False)
    return namings


def _misfit(tone: Tone, look: Look) -> float:
    """Says how far a tone lies outside a look, as a sum of squares in which 1 is an ordinary error."""
    middle = sum(look.hue) / 2
    hue = _outside(middle + math.remainder(tone.hue - middle, 360), look.hue)
    # The hue of something pale or dark means little.
    chroma = tone.saturation * tone.value
    hue_error = 5 + 0.02 / (chroma**3 + 1e-4) + (60 if look.saturation[0] <= 0 and chroma < 0.15 else 0)
    saturation = _outside(tone.saturation, look.saturation) / 0.055
    value = _outside(tone.value, look.value) / (0.02 + 0.09 * tone.value)
    return (hue / hue_error) ** 2 + saturation**2 + value**2


def _outside(number: float, bounds: Range) -> float:
    return max(bounds[0] - number, number - bounds[1], 0)

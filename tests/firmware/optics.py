"""Synthetic light: what a pocket's colour sensor might see as a ball rolls past. Nothing here is measured."""

import random
from math import cos, exp, log, pi
from typing import NamedTuple

from scoreboard.model.inputs import Lighting, Roll
from scoreboard.snooker import Ball

REFLECTS = {
    Ball.WHITE: (0.85, 0.82, 0.68),
    Ball.RED: (0.42, 0.04, 0.04),
    Ball.YELLOW: (0.80, 0.60, 0.07),
    Ball.GREEN: (0.03, 0.20, 0.11),
    Ball.BROWN: (0.24, 0.09, 0.04),
    Ball.BLUE: (0.03, 0.10, 0.36),
    Ball.PINK: (0.82, 0.42, 0.42),
    Ball.BLACK: (0.02, 0.02, 0.02),
}
FILTERS = ((0.78, 0.15, 0.07), (0.12, 0.70, 0.18), (0.07, 0.27, 0.66))
"""How much of each band reaches the red, green and blue channels."""
ROOM_LIGHT = (1.2, 1.0, 0.6)
SHROUDS = (0.003, 0.04)
"""The part of a perfect white that a black shroud returns. Its shape suggests the low end."""
STRIPS = (0.01, 0.03)
"""What the white strip adds. It is six times as far from the lamp as the top of a ball is."""
ROOMS = (0.002, 0.01)
"""The room's light in the shroud at calibration, as a part of the lamp's light on a perfect white."""
GLOSS = 0.04
CHORD = 47.0
"""The millimetres of a ball's travel for which the beam is blocked."""
CYCLE = 7.2
"""Milliseconds from one sample to the next."""
LAG = 3.0
"""Milliseconds from the middle of a sample to its being read."""
MOST_SAMPLES = 16
EMPTY_SAMPLES = 8
FULL_SCALE = 2048
CHECK_SAMPLES = 6
CHECK_BOOST = 15
CHECKING = 0.05
"""The part of the time for which the node is checking its lamp. A ball that comes then loses a sample."""


class Pocket(NamedTuple):
    gains: tuple
    """Counts for a perfect white, which differ with the lamp, the sensor and its distance."""
    offset: float
    """Millimetres between the sensor and the beam."""
    shroud: float = SHROUDS[0]
    strip: float = 0.015
    room: float = 0.005


class Mark(NamedTuple):
    """A number or a spot, where it turns toward the sensor."""

    reflects: tuple
    at: float
    cover: float


class Passage(NamedTuple):
    pocket: Pocket
    reflects: tuple
    speed: float = 0.5
    """Metres a second, which is millimetres a millisecond."""
    lamp: tuple = (1.0, 1.0, 1.0)
    room: float = 1.0
    """The room's light, as a multiple of that at calibration."""
    shadow: float = 0.7
    """The part of the room's light that still gets in past the ball."""
    nearness: float = 1.0
    mark: Mark | None = None
    window: float = 1.0
    """The part of the lamp's light that dirt lets out and back in."""
    haze: float = 0.0
    """The part that dirt throws straight back at the sensor."""

    def light(self, x):
        """Clear, red, green and blue, with the ball's centre `x` mm past the beam."""
        x -= self.pocket.offset
        cover = cos(pi * x / 70) ** 2 if abs(x) < 35 else 0.0
        marked = self.mark.cover * exp(-(((x - self.mark.at) / 6) ** 2)) if self.mark else 0.0
        gloss = GLOSS * exp(-((x / 8) ** 2))
        around = (1 - cover / 2) * self.pocket.shroud + (1 - cover) * self.pocket.strip
        room = self.room * self.pocket.room * (1 - cover * (1 - self.shadow))
        bands = []
        for band, reflects in enumerate(self.reflects):
            surface = reflects + marked * (self.mark.reflects[band] - reflects) if self.mark else reflects
            lit = self.window * (cover * self.nearness * (surface + gloss) + around) + self.haze
            bands.append(self.lamp[band] * lit + room * ROOM_LIGHT[band])
        counts = [
            gain * sum(share * band for share, band in zip(shares, bands, strict=True))
            for gain, shares in zip(self.pocket.gains, FILTERS, strict=True)
        ]
        return [1.05 * sum(counts), *counts]

    def empty(self):
        return self.light(-100)

    def unlit(self):
        return self._replace(lamp=(0, 0, 0)).empty()

    def read(self, x, chance):
        return _read(self.light(x), chance)

    def samples(self, chance):
        """What a node would report: the empty pocket, and then the ball."""
        step = self.speed * CYCLE
        while CHORD / step > MOST_SAMPLES:
            step *= 2
        first = chance.uniform(0, self.speed * CYCLE) - CHORD / 2
        places = [first + n * step for n in range(MOST_SAMPLES) if first + n * step < CHORD / 2]
        if chance.random() < CHECKING:
            del places[:1]
        empty = _average(self.empty(), EMPTY_SAMPLES, chance)
        return (empty, *(self.read(x - self.speed * LAG, chance) for x in places))

    def lighting(self, chance):
        """What a node's check of its lamp would find."""
        boost = CHECK_BOOST if max(self.empty()[1:]) * CHECK_BOOST <= 1700 else 1
        return Lighting(
            *(
                _average([boost * count for count in light], CHECK_SAMPLES, chance, 16 / boost)
                for light in (self.empty(), self.unlit())
            )
        )

    def roll(self, chance):
        return Roll(self.samples(chance), self.lighting(chance))


def _read(light, chance):
    return tuple(
        min(FULL_SCALE, max(0, round(count + chance.gauss(0, 1 + 0.015 * count)))) for count in light
    )


def _average(light, samples, chance, scale=1):
    readings = [_read(light, chance) for _ in range(samples)]
    return tuple(round(scale * sum(counts) / samples) for counts in zip(*readings, strict=True))


def any_pocket(chance):
    """Half have no white strip, so that the empty pocket may return as little as the darkest shroud."""
    level = chance.uniform(400, 1000)
    return Pocket(
        gains=tuple(level * chance.uniform(0.8, 1.2) for _ in range(3)),
        offset=chance.uniform(-3, 3),
        shroud=exp(chance.uniform(*map(log, SHROUDS))),
        strip=chance.choice([0, chance.uniform(*STRIPS)]),
        room=chance.uniform(*ROOMS),
    )


def any_mark(ball, chance):
    """The cue ball has red spots. The others have a number, in black or on a white disc."""
    inks = [Ball.RED] if ball is Ball.WHITE else [Ball.WHITE, Ball.BLACK]
    return Mark(REFLECTS[chance.choice(inks)], chance.uniform(-24, 24), chance.uniform(0.1, 0.6))


def any_passage(pocket, ball, chance, drift=1.0):
    """A ball in play, or with no `drift` in the light in which the pocket was calibrated."""
    level = 1 + drift * chance.uniform(-0.15, 0.15)
    warmth = drift * chance.uniform(-0.04, 0.04)
    return Passage(
        pocket,
        tuple(band * chance.gauss(1, 0.025) for band in REFLECTS[ball]),
        speed=chance.uniform(0.25, 1.0),
        lamp=(level * (1 + warmth), level, level * (1 - warmth)),
        room=1 + drift * chance.uniform(-1, 3),
        shadow=chance.uniform(0.4, 1.0),
        nearness=chance.gauss(1, 0.05),
        mark=any_mark(ball, chance) if chance.random() < 1 / 3 else None,
    )


POCKET = Pocket(*any_pocket(random.Random(0))[:2])
EMPTY = Passage(POCKET, REFLECTS[Ball.BLACK]).empty()
UNLIT = Passage(POCKET, REFLECTS[Ball.BLACK]).unlit()


def roll(ball, chance=None, **changes):
    """An unmarked ball in `POCKET`."""
    return Passage(POCKET, REFLECTS[ball])._replace(**changes).roll(chance or random.Random(ball))


def taught():
    """A calibration of `POCKET`, in the stored shape."""
    chance = random.Random(1)
    return {ball: [roll(ball, chance), roll(ball, chance)] for ball in Ball}

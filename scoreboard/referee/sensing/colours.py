"""Names a ball from a pocket's raw readings, or declines to.

The empty pocket is subtracted from each sample of the ball, which takes out the room's light. Each
sample from the middle of the passage then votes for the taught ball that it alone resembles. A number
or a spot spoils only a few votes, and a ball is named only by a clear majority.

The clear channel is not used, because it overflows long before the other three.
"""

from collections.abc import Iterable, Mapping, Sequence
from math import dist, log
from typing import NamedTuple

from scoreboard.model.inputs import Roll
from scoreboard.referee.sensing.light import Light, Usual, is_light_trusted, median
from scoreboard.snooker import Ball

Shade = tuple[float, float, float]
"""Brightness, red against green, and blue against green. Samples of one ball lie about 1 apart."""

FEWEST_SAMPLES = 4
"""A ball needs this many samples. With fewer, one spot on it could cover them all."""
EDGE = 0.1
"""In this part of a passage, at each end, the sensor sees more shroud than ball."""
SHADOW = 0.2
"""A ball keeps about this part of the room's light from the sensor. It is an estimate."""
COVERS = (0.45, 0.6, 0.8, 1.0, 1.2)
"""A ball that is off centre or nearer returns less or more light. Each is learnt at all these strengths."""
NOISE = 25.0
"""These counts are added to each channel, so that noise on a dark ball does not look like colour."""
BRIGHTNESS_SCATTER = 0.13
"""The brightness of one ball varies by about this part."""
HUE_SCATTER = 0.035
"""So does the ratio of two of its channels, by much less."""
REACH = 3.5
"""A sample whose shade is further than this from every ball's has no vote."""
MARGIN = 1.5
"""A sample has no vote unless it is this much nearer to one ball than to any other."""
ALIKE = 3.0
"""The shades of two rolls of one ball are nearly always closer than this."""
QUORUM = 0.4
"""This part of the samples must vote for a ball. It also needs three votes for each one against."""


class Calibration(NamedTuple):
    """What one pocket has been taught."""

    usual: Usual
    shades: Mapping[Ball, tuple[Shade, ...]]
    """Each ball's shade at each of `COVERS`. It is empty until every ball has been taught."""


def calibrate(taught: Mapping[Ball, Sequence[Roll]]) -> Calibration:
    """Learns the balls' colours from their rolls.

    Until every ball has been taught, the result names none: a missing ball might pass for another.
    """
    rolls = {ball: [roll for roll in taught.get(ball, ()) if is_readable(roll)] for ball in Ball}
    if not all(rolls.values()):
        return Calibration(Usual((), (), ()), {})
    every = [roll for ball in Ball for roll in rolls[ball]]
    lamp = median(roll.lighting.lamp for roll in every if roll.lighting)
    usual = Usual(_empty(every), lamp, colour(rolls[Ball.WHITE]))
    return Calibration(usual, {ball: _shades(colour(rolls[ball]), usual.empty) for ball in Ball})


def name_ball(calibration: Calibration, roll: Roll) -> Ball | None:
    """Names the ball, or returns `None` if there is any doubt."""
    if not calibration.shades or not is_readable(roll) or not is_light_trusted(calibration.usual, roll):
        return None
    seen = [_shade(light, calibration.usual.empty) for light in _middle(roll)]
    votes = [_vote(calibration, shade) for shade in seen]
    ball = max(Ball, key=votes.count)
    ayes = votes.count(ball)
    noes = len(votes) - ayes - votes.count(None)
    # Every sample of a grey object looks like the white off centre, so the brightest must match its centre.
    brightest = max(shade[0] for shade in seen)
    is_bright_enough = brightest >= calibration.shades[ball][COVERS.index(1.0)][0] - REACH
    return ball if ayes >= QUORUM * len(votes) and ayes >= 3 * noes and is_bright_enough else None


def is_readable(roll: Roll) -> bool:
    return len(roll.samples[1:]) >= FEWEST_SAMPLES


def colour(rolls: Iterable[Roll]) -> Light:
    """Gives the light that a ball usually adds to the empty pocket."""
    return median(light for roll in rolls for light in _middle(roll))


def are_alike(some: Sequence[Roll], others: Sequence[Roll]) -> bool:
    """Says whether these rolls are too close in colour to be named reliably as different balls."""
    empty = _empty([*some, *others])
    shades = _shades(colour(others), empty)
    return min(dist(a, b) for a in _shades(colour(some), empty) for b in shades) < ALIKE


def _empty(rolls: Iterable[Roll]) -> Light:
    return median(roll.samples[0][1:] for roll in rolls)


def _middle(roll: Roll) -> list[Light]:
    """Gives the light that the ball added to the empty pocket, in each sample away from the ends."""
    empty, *passage = roll.samples
    room = roll.lighting.room if roll.lighting else (0, 0, 0)
    behind = [count - SHADOW * light for count, light in zip(empty[1:], room, strict=True)]
    edge = round(EDGE * len(passage))
    return [
        tuple(seen - dark for seen, dark in zip(sample[1:], behind, strict=True))
        for sample in passage[edge : len(passage) - edge]
    ]


def _shade(added: Light, empty: Light, cover: float = 1.0) -> Shade:
    """Logarithms turn ratios into distances, so a dimmer lamp moves the brightness and not the hues."""
    red, green, blue = (log(max(cover * a + e, 0) + NOISE) for a, e in zip(added, empty, strict=True))
    brightness = (red + green + blue) / 3
    return brightness / BRIGHTNESS_SCATTER, (red - green) / HUE_SCATTER, (blue - green) / HUE_SCATTER


def _shades(added: Light, empty: Light) -> tuple[Shade, ...]:
    return tuple(_shade(added, empty, cover) for cover in COVERS)


def _vote(calibration: Calibration, seen: Shade) -> Ball | None:
    (nearest, ball), (second, _), *_ = sorted(
        (min(dist(seen, shade) for shade in shades), ball) for ball, shades in calibration.shades.items()
    )
    return ball if nearest <= REACH and second - nearest >= MARGIN else None

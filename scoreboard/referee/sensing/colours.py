"""Names a ball from a pocket's raw readings, or declines to.

A drop's first sample is the empty pocket, and the rest are spread evenly over the ball's passage. Each
sample from the middle of the passage votes for the taught ball that it alone resembles. A number or a
spot spoils only a few votes, and a ball is named only by a clear majority.

The clear channel is not used: it saturates long before the other three.
"""

from collections.abc import Iterable, Mapping, Sequence
from math import dist, log
from typing import NamedTuple

from scoreboard.inputs import Sample
from scoreboard.snooker import Ball

Roll = tuple[Sample, ...]
"""The samples of one drop."""
Light = tuple[float, ...]
"""Red, green and blue, in counts."""
Shade = tuple[float, float, float]
"""Brightness and two hues, scaled so that a distance of 1 is ordinary scatter."""

FEWEST_SAMPLES = 4
"""Of the ball itself. With fewer, one spot could cover them all."""
EDGE = 0.1
"""The part of a passage, at each end, in which the sensor sees more shroud than ball."""
COVERS = (0.45, 0.6, 0.8, 1.0, 1.2)
"""How much of the sensor's view a ball may fill, against the usual."""
NOISE = 25.0
"""Counts added to each channel, so that noise in the dark does not look like colour."""
BRIGHTNESS_SCATTER = 0.13
HUE_SCATTER = 0.035
REACH = 3.5
"""A sample further than this from every ball has no vote."""
MARGIN = 1.5
"""Nor has one that is not this much nearer to one ball than to any other."""
ALIKE = 3.0
"""Two rolls of one ball are nearly always closer than this."""
QUORUM = 0.4
"""The part of the samples that must vote for a ball. It also needs three votes for each one against."""
DRIFT = 1.5
"""The factor by which the empty pocket may brighten or dim before the calibration is void."""


class Calibration(NamedTuple):
    """What one pocket has been taught."""

    empty: Light
    shades: tuple[tuple[Ball, tuple[Shade, ...]], ...]


def calibrate(taught: Mapping[Ball, Sequence[Roll]]) -> Calibration:
    """Until every ball has been taught, the result names none: a missing ball might pass for another."""
    rolls = {ball: [roll for roll in taught.get(ball, ()) if is_readable(roll)] for ball in Ball}
    if not all(rolls.values()):
        return Calibration((), ())
    empty = _median(roll[0][1:] for ball in Ball for roll in rolls[ball])
    return Calibration(empty, tuple((ball, _shades(colour(rolls[ball]), empty)) for ball in Ball))


def name_ball(calibration: Calibration, samples: Roll) -> Ball | None:
    """The ball, or `None` if there is any doubt."""
    if not calibration.shades or not is_readable(samples) or _has_drifted(calibration.empty, samples[0]):
        return None
    seen = [_shade(light, calibration.empty) for light in _middle(samples)]
    votes = [_vote(calibration, shade) for shade in seen]
    ball = max(Ball, key=votes.count)
    ayes = votes.count(ball)
    noes = len(votes) - ayes - votes.count(None)
    # Something grey resembles the rim of the white all the way through, but is never as bright as its middle.
    usual = dict(calibration.shades)[ball][COVERS.index(1.0)]
    is_bright_enough = max(seen)[0] >= usual[0] - REACH
    return ball if ayes >= QUORUM * len(votes) and ayes >= 3 * noes and is_bright_enough else None


def is_readable(roll: Roll) -> bool:
    return len(roll) > FEWEST_SAMPLES


def colour(rolls: Iterable[Roll]) -> Light:
    """The light that a ball usually adds to the empty pocket."""
    return _median(light for roll in rolls for light in _middle(roll))


def are_alike(some: Sequence[Roll], others: Sequence[Roll]) -> bool:
    """Whether these rolls are too close in colour to be named reliably as different balls."""
    empty = _median(roll[0][1:] for roll in (*some, *others))
    shades = _shades(colour(others), empty)
    return min(dist(a, b) for a in _shades(colour(some), empty) for b in shades) < ALIKE


def _middle(roll: Roll) -> list[Light]:
    empty, *passage = roll
    edge = round(EDGE * len(passage))
    return [
        tuple(seen - dark for seen, dark in zip(sample[1:], empty[1:], strict=True))
        for sample in passage[edge : len(passage) - edge]
    ]


def _median(lights: Iterable[Light]) -> Light:
    channels = map(sorted, zip(*lights, strict=True))
    return tuple((values[len(values) // 2] + values[(len(values) - 1) // 2]) / 2 for values in channels)


def _shade(added: Light, empty: Light, cover: float = 1.0) -> Shade:
    red, green, blue = (log(max(cover * a + e, 0) + NOISE) for a, e in zip(added, empty, strict=True))
    brightness = (red + green + blue) / 3
    return brightness / BRIGHTNESS_SCATTER, (red - green) / HUE_SCATTER, (blue - green) / HUE_SCATTER


def _shades(added: Light, empty: Light) -> tuple[Shade, ...]:
    return tuple(_shade(added, empty, cover) for cover in COVERS)


def _has_drifted(empty: Light, now: Sample) -> bool:
    """With a dead lamp every ball looks black, so the empty pocket must look as it did."""
    return any(not 1 / DRIFT < (n + 1) / (e + 1) < DRIFT for n, e in zip(now[1:], empty, strict=True))


def _vote(calibration: Calibration, seen: Shade) -> Ball | None:
    (nearest, ball), (second, _), *_ = sorted(
        (min(dist(seen, shade) for shade in shades), ball) for ball, shades in calibration.shades
    )
    return ball if nearest <= REACH and second - nearest >= MARGIN else None

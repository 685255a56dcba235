"""Whether a pocket is still lit as it was at calibration. If not, its readings name no ball."""

from collections.abc import Iterable
from typing import NamedTuple

from scoreboard.model.inputs import Lighting, Roll

Light = tuple[float, ...]
"""Red, green and blue, in counts."""

LAMP_DRIFT = 1.35
"""The lamp's light on the empty pocket may grow or shrink by this factor."""
EMPTY_DRIFT = 1.5
"""Where the lamp's light and the room's are known only together, their sum may change by this factor."""
CHECK_NOISE = 0.15
"""A node's check of its lamp may be out by this many counts in the dark."""
ROOM_NOISE = 0.025
"""It may also be out by this part of the room's light."""
BRIGHTEST_ROOM = 0.12
"""The room's light may be this part of the white's. Beyond it, a ball's shadow changes the ball's colour."""
FAINTEST_BALL = 12
"""Even the black returns this many counts of the lamp's light, over the three channels."""


class Usual(NamedTuple):
    """The light in a pocket when it was calibrated."""

    empty: Light
    """The empty pocket, in the lamp's light and the room's together."""
    lamp: Light
    """The lamp's part of that. It is `()` if the node's firmware was too old to measure it."""
    white: Light
    """What the white ball added."""


def is_light_trusted(usual: Usual, roll: Roll) -> bool:
    if not _is_ball_lit(roll) or (roll.lighting and roll.lighting.is_lamp_dead):
        return False
    if roll.lighting and usual.lamp:
        return not light_trouble(usual, roll.lighting)
    # An older node or calibration cannot tell the lamp from the room, so their sum must be as it was.
    pairs = zip(roll.samples[0][1:], usual.empty, strict=True)
    return all(1 / EMPTY_DRIFT < (now + 1) / (then + 1) < EMPTY_DRIFT for now, then in pairs)


def light_trouble(usual: Usual, lighting: Lighting) -> str:
    """Words for the screen, to follow the pocket's name. The poller reports a dead lamp, so this does not."""
    if not usual.lamp:
        return ""
    if sum(lighting.room) > BRIGHTEST_ROOM * sum(usual.white):
        return "stray light"
    if lighting.is_lamp_dead:
        return ""
    for now, then, room in zip(lighting.lamp, usual.lamp, lighting.room, strict=True):
        noise = CHECK_NOISE + ROOM_NOISE * room
        # Dirt can block the lamp's light, or throw it straight back at the sensor.
        if not then / LAMP_DRIFT - noise <= now <= then * LAMP_DRIFT + noise:
            return "window dirty"
    return ""


def median(lights: Iterable[Light]) -> Light:
    """Takes the median of each channel. With no lights it is `()`."""
    channels = map(sorted, zip(*lights, strict=True))
    return tuple((values[len(values) // 2] + values[(len(values) - 1) // 2]) / 2 for values in channels)


def _is_ball_lit(roll: Roll) -> bool:
    """Says whether the ball brightened the pocket.

    If the lamp has died since it was checked, every ball looks black, but only darkens the pocket.
    """
    empty, *passage = (sum(sample[1:]) for sample in roll.samples)
    room = sum(roll.lighting.room) if roll.lighting else empty
    return max(passage) >= (1 + 4 * ROOM_NOISE) * room + FAINTEST_BALL

"""The rolls that taught each pocket its colours.

They are kept raw, so that a better way of naming balls needs no new calibration.
"""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from scoreboard.files import checked_json
from scoreboard.model.inputs import POCKETS, Lighting, Roll, Sample
from scoreboard.snooker import Ball

FILE = "calibration.json"
FORMAT = 2
"""A roll is its samples and its lighting. In format 1 it was the list of samples alone."""
LARGEST_COUNT = 0xFFFF


def load(data: Path) -> dict[int, dict[Ball, list[Roll]]]:
    """Reads each pocket's rolls of each ball. A file that cannot be used raises `ValueError`."""
    path = data / FILE
    try:
        stored = checked_json.load(path)
        if read_roll := {1: _format_1_roll, FORMAT: _roll}.get(stored["format"]):
            return {_pocket(pocket): _balls(balls, read_roll) for pocket, balls in stored["pockets"].items()}
    except FileNotFoundError:
        return {}
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ValueError(f"{path} is damaged: calibrate the pockets again") from None
    raise ValueError(f"{path} is from another version: upgrade, or calibrate the pockets again")


def save(data: Path, taught: Mapping[int, Mapping[Ball, Sequence[Roll]]]) -> None:
    """Replaces the file, so `taught` must hold every pocket that is to stay calibrated."""
    pockets = {
        pocket: {ball.word: [roll._asdict() for roll in rolls] for ball, rolls in sorted(balls.items())}
        for pocket, balls in sorted(taught.items())
    }
    checked_json.save(data / FILE, {"format": FORMAT, "pockets": pockets}, separators=(",", ":"))


def _pocket(number: str) -> int:
    if int(number) not in POCKETS:
        raise ValueError(number)
    return int(number)


def _balls(stored: Any, read_roll: Callable[[Any], Roll]) -> dict[Ball, list[Roll]]:
    return {Ball[word.upper()]: list(map(read_roll, rolls)) for word, rolls in stored.items()}


def _roll(stored: Any) -> Roll:
    lighting = None if stored["lighting"] is None else Lighting(*map(_sample, stored["lighting"]))
    return Roll(tuple(map(_sample, stored["samples"])), lighting)


def _format_1_roll(samples: Any) -> Roll:
    return Roll(tuple(map(_sample, samples)))


def _sample(counts: Any) -> Sample:
    clear, red, green, blue = counts
    if not all(type(count) is int and 0 <= count <= LARGEST_COUNT for count in counts):
        raise ValueError(counts)
    return clear, red, green, blue

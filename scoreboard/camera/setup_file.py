"""Keeps what the camera has been taught, in the data folder: the balls' colours, and any dragged corners."""

import logging
from pathlib import Path
from typing import NamedTuple

import numpy as np

from scoreboard.camera.colours import USUAL, Look, Palette
from scoreboard.camera.motion import Landmarks
from scoreboard.files import checked_json
from scoreboard.geometry.table import Point
from scoreboard.snooker import Ball

FILE, FORMAT = "camera.json", 1

log = logging.getLogger(__name__)


class Setup(NamedTuple):
    palette: Palette = USUAL
    corners: tuple[Point, ...] | None = None
    """`None` leaves the camera to find the table."""
    landmarks: Landmarks | None = None
    """How the table looked from those corners, by which a knock is noticed even while the board is off."""


def load(data: Path) -> Setup:
    """Reads the file. If it is damaged the camera starts afresh, as it can be taught again."""
    try:
        stored = checked_json.load(data / FILE)
        if stored["format"] != FORMAT:
            raise ValueError("it is from a later version")
        looks = stored["palette"]
        palette = {
            ball: Look(*((float(low), float(high)) for low, high in looks[ball.word])) for ball in Ball
        }
        if stored["corners"] is None:
            return Setup(palette)
        corners = tuple((float(x), float(y)) for x, y in stored["corners"])
        return Setup(palette, corners, Landmarks(*(np.array(part, float) for part in stored["landmarks"])))
    except FileNotFoundError:
        return Setup()
    except (OSError, ValueError, KeyError, TypeError) as error:
        log.warning("%s cannot be read, so the camera starts afresh: %s", FILE, error)
        return Setup()


def save(data: Path, setup: Setup) -> None:
    palette = {ball.word: look for ball, look in setup.palette.items()}
    landmarks = setup.landmarks and [part.round(1).tolist() for part in setup.landmarks]
    checked_json.save(
        data / FILE, {"format": FORMAT, "palette": palette, "corners": setup.corners, "landmarks": landmarks}
    )

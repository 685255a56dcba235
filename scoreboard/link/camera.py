"""Reaches the camera's process, for the owner's page and the doctor. The board itself never calls it.

Each connection carries one line of JSON to the camera, and one reply back.
"""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from scoreboard.geometry.table import Point
from scoreboard.link.client import connect
from scoreboard.link.messages import json_line

PART = "-camera"
"""What sets the camera's socket and runtime folder apart from the board's."""
LARGEST_REPLY = 5_000_000
NOT_RUNNING = "The camera is not running"


class CameraStatus(NamedTuple):
    trouble: str
    size: tuple[int, int] | None
    corners: list[Point] | None
    """In pixels: the yellow pocket's corner, the green's, and on round the table."""
    is_dragged: bool
    layout: dict[str, Any] | None
    doubts: list[str]


def status(data: Path) -> CameraStatus | None:
    reply = _ask(data, "status")
    return CameraStatus(*json.loads(reply)) if reply else None


def picture(data: Path) -> bytes:
    return _ask(data, "picture")


def set_corners(data: Path, corners: list[Point] | None) -> str:
    """Returns the refusal, or "" once the corners are saved. `None` has the camera find the table."""
    reply = _ask(data, "corners", corners)
    return str(json.loads(reply)) if reply else NOT_RUNNING


def _ask(data: Path, *request: object) -> bytes:
    if camera := connect(data, PART):
        with suppress(OSError), camera, camera.makefile("rb") as reply:
            camera.sendall(json_line(request))
            return reply.read(LARGEST_REPLY)
    return b""

"""Checks the camera, by asking its process what it sees."""

from collections.abc import Iterator
from pathlib import Path

from scoreboard.link import camera
from scoreboard.model.wording import count
from scoreboard.system.doctor.findings import Finding

_LOOK = "The owner's page shows its picture."


def check_camera(data: Path) -> Iterator[Finding]:
    status = camera.status(data)
    if status is None:
        fix = "Run `sudo scoreboard install --camera`. `journalctl -u scoreboard-camera` has the log."
        yield Finding("FAIL", "the config turns the camera on, but it is not running", fix)
    elif status.size is None:
        yield Finding("FAIL", "it gives no picture", "Check its lead, and `source` under [camera].")
    elif status.trouble:
        yield Finding("FAIL", status.trouble, f"Light the table, and check the camera's aim. {_LOOK}")
    elif status.layout is None or status.doubts:
        yield Finding(
            "note", f"it is unsure: {', and '.join(status.doubts) or 'the balls are moving'}", _LOOK
        )
    else:
        balls = sum(map(len, status.layout["balls"].values()))
        yield Finding("ok", f"it is sure of {count(balls, 'ball')}, at {status.size[0]} by {status.size[1]}")

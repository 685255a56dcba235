"""Answers the owner's page and the doctor, on a socket that only the board's own user and root can open."""

import json
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from scoreboard.camera.errors import CameraError
from scoreboard.camera.process import CameraProcess
from scoreboard.link.address import path_to_listen_at
from scoreboard.link.camera import PART
from scoreboard.link.client import PATIENCE, connect
from scoreboard.link.messages import json_line

LONGEST_REQUEST = 1000


@contextmanager
def answering(data: Path, camera: CameraProcess) -> Iterator[None]:
    if other := connect(data, PART):
        other.close()
        raise CameraError("Another camera is already watching for this board")
    path = path_to_listen_at(data, PART)
    path.unlink(missing_ok=True)
    with socket.create_server(str(path), family=socket.AF_UNIX) as listener:
        path.chmod(0o600)
        threading.Thread(target=_serve, args=(listener, camera), daemon=True).start()
        try:
            yield
        finally:
            path.unlink(missing_ok=True)


def _serve(listener: socket.socket, camera: CameraProcess) -> None:
    with suppress(OSError):
        while True:
            caller, _ = listener.accept()
            caller.settimeout(PATIENCE)
            with suppress(OSError, ValueError, TypeError), caller, caller.makefile("rb") as lines:
                caller.sendall(_answer(json.loads(lines.readline(LONGEST_REQUEST)), camera))


def _answer(request: object, camera: CameraProcess) -> bytes:
    match request:
        case ["status"]:
            return json_line(camera.status())
        case ["picture"]:
            return camera.picture()
        case ["corners", list() | None as corners]:
            try:
                camera.set_corners(tuple((float(x), float(y)) for x, y in corners) if corners else None)
            except CameraError as error:
                return json_line(str(error))
            except OSError:
                return json_line("The board's card is full or read-only")
            return json_line("")
    return b""

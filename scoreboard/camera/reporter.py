"""Tells the board what the watcher finds. It sends layouts and the camera's state, and never a picture."""

import math
import socket
from collections.abc import Iterable
from pathlib import Path

from scoreboard.camera.following import Still
from scoreboard.camera.watcher import Event, Sight
from scoreboard.geometry.strokes import StrokeLayouts
from scoreboard.geometry.survey import Survey, survey
from scoreboard.link.client import connect
from scoreboard.link.messages import write_message
from scoreboard.model.inputs import CameraState, FromCamera, Seen

HEARTBEAT = 0.9
TROUBLES = {
    Sight.CLEAR: "",
    Sight.NO_TABLE: "Camera sees no table",
    Sight.BLOCKED: "Camera is blocked",
    Sight.KNOCKED: "Camera was knocked",
}


class Reporter:
    """Speaks only as frames are handled, so the board hears nothing from a process that has hung."""

    def __init__(self, data: Path) -> None:
        self.state = CameraState(0, is_blind=True)
        self._data = data
        self._board: socket.socket | None = None
        self._survey: Survey | None = None
        self._spoke_at = -math.inf

    def report(self, events: Iterable[Event], sight: Sight, is_in_stroke: bool, time: float) -> None:
        """Sends a frame's events, and then the state if it has changed or is due."""
        stroke = None
        for event in events:
            if isinstance(event, Sight):
                self.lose_sight(TROUBLES[event])
            elif isinstance(event, StrokeLayouts):
                stroke = event
            elif isinstance(event, Still):
                found = survey(event.layout)
                self._send(Seen(0, found, stroke))
                self._survey, stroke = found, None
        state = CameraState(0, sight is not Sight.CLEAR, TROUBLES[sight], is_in_stroke)
        if state != self.state or abs(time - self._spoke_at) >= HEARTBEAT:
            self.state, self._spoke_at = state, time
            self._send(state)

    def lose_sight(self, trouble: str) -> None:
        """Tells the board that strokes may have gone unseen."""
        self.state, self._survey = CameraState(0, True, trouble), None
        self._send(self.state)

    def _send(self, message: FromCamera) -> None:
        messages = [message]
        if self._board is None:
            # The board may have restarted or missed a stroke, so it starts again from the table as it lies.
            self._board = connect(self._data)
            messages[:0] = [CameraState(0, is_blind=True), *([Seen(0, self._survey)] if self._survey else [])]
        if board := self._board:
            try:
                with board.makefile("rb") as replies:
                    for one in messages:
                        board.sendall(write_message(one))
                        if not replies.readline():
                            raise ConnectionError
            except OSError:
                board.close()
                self._board = None

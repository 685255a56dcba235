"""The camera's process, from start to stop."""

import logging
import threading
import time
from contextlib import closing
from pathlib import Path

import cv2

from scoreboard.camera import setup_file, sources
from scoreboard.camera.errors import CameraError
from scoreboard.camera.following import Still
from scoreboard.camera.motion import Glance
from scoreboard.camera.reporter import Reporter
from scoreboard.camera.setup_file import Setup
from scoreboard.camera.view import Array, Viewpoint
from scoreboard.camera.watcher import Learned, Watcher
from scoreboard.config.settings import Camera
from scoreboard.geometry.table import Point
from scoreboard.link.camera import CameraStatus

RETRY = 2.0
WORST_MISFIT = 0.25

log = logging.getLogger(__name__)


class CameraProcess:
    """Watches the table. Another thread may call `status`, `picture` and `set_corners` meanwhile."""

    def __init__(self, settings: Camera, data: Path) -> None:
        self._source, self._table, self._data = settings.source, settings.table, data
        self._reporter = Reporter(data)
        self._lock = threading.Lock()
        self._picture: Array | None = None
        self._start_watching(setup_file.load(data))

    def run(self, is_paced: bool = True) -> None:
        """Runs until a file ends. A camera that fails is opened again, for as long as it takes."""
        # The other cores are the board's.
        cv2.setNumThreads(1)
        while True:
            try:
                with closing(sources.frames(self._source, is_paced)) as frames:
                    for picture, at in frames:
                        with self._lock:
                            self._watch(picture, at)
                return
            except CameraError as error:
                if sources.is_file(self._source):
                    raise
                with self._lock:
                    self._picture = None
                    self._start_watching(self._setup)
                    self._reporter.lose_sight(str(error))
                time.sleep(RETRY)

    def status(self) -> CameraStatus:
        with self._lock:
            view, still, picture = self._watcher.view, self._still, self._picture
            if self._reporter.state.is_blind:
                still = None
            return CameraStatus(
                self._reporter.state.trouble,
                size=None if picture is None else (picture.shape[1], picture.shape[0]),
                corners=None if view is None else view.corners.round().tolist(),
                is_dragged=self._setup.corners is not None,
                layout=still.layout.to_json() if still else None,
                doubts=sorted(doubt.value for doubt in still.doubts) if still else [],
            )

    def picture(self) -> bytes:
        """Gives the latest frame as a JPEG, for the owner's page, or nothing if there is none."""
        picture = self._picture
        return b"" if picture is None else cv2.imencode(".jpg", picture)[1].tobytes()

    def set_corners(self, corners: tuple[Point, ...] | None) -> None:
        """Uses dragged corners, or for `None` finds the table. Raises `CameraError` or `OSError`."""
        with self._lock:
            setup = Setup(self._setup.palette)
            if corners is not None:
                if (picture := self._picture) is None:
                    raise CameraError(sources.NO_PICTURE)
                view = Viewpoint(corners, (picture.shape[1], picture.shape[0]), self._table)
                if view.misfit > WORST_MISFIT:
                    raise CameraError("No table of this size has that shape. Check each corner's letter")
                setup = Setup(setup.palette, corners, Glance(view, picture).landmarks)
            setup_file.save(self._data, setup)
            self._start_watching(setup)

    def _start_watching(self, setup: Setup) -> None:
        self._setup = setup
        self._watcher = Watcher(self._table, setup.corners, setup.palette, setup.landmarks)
        self._still: Still | None = None

    def _watch(self, picture: Array, at: float) -> None:
        self._picture, watcher = picture, self._watcher
        events = watcher.feed(picture, at)
        self._reporter.report(events, watcher.sight, watcher.is_in_stroke, at)
        for event in events:
            if isinstance(event, Still):
                self._still = event
            elif isinstance(event, Learned):
                self._keep(event, picture)

    def _keep(self, learned: Learned, picture: Array) -> None:
        """Saves what a rack has taught. It may have shown that the dragged corners had the ends exchanged."""
        if self._setup.corners is not None and (view := self._watcher.view):
            self._setup = Setup(learned.palette, learned.corners, Glance(view, picture).landmarks)
        else:
            self._setup = Setup(learned.palette)
        try:
            setup_file.save(self._data, self._setup)
        except OSError as error:
            log.warning("What the camera learned cannot be saved: %s", error.strerror)

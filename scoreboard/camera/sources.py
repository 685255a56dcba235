"""Takes three frames a second from a USB camera, a Pi camera, a stream or a file."""

import subprocess
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import Empty, Full, Queue

import cv2
import numpy as np

from scoreboard.camera.errors import CameraError
from scoreboard.camera.files import MOST_CLIP_PIXELS, is_clip
from scoreboard.camera.view import Array

RATE = 3
WIDTH, HEIGHT = 1280, 720
WIDEST = 1920
PATIENCE = 8
"""The seconds for which a camera may give no frame."""
NO_PICTURE = "Camera gives no picture"

# The mode is the one in which Camera Module 3 uses its whole sensor. Other cameras take their nearest.
PI_CAMERA = (
    *("rpicam-vid", "--timeout=0", "--nopreview", "--codec=yuv420", "--output=-", "--mode=2304:1296"),
    *(f"--width={WIDTH}", f"--height={HEIGHT}", "--framerate=15"),
)

Frame = tuple[Array, float]
Grab = Callable[[], Callable[[], Array] | None]
"""Waits for the next frame and returns what decodes it, or `None` at the end. Most are never decoded."""


def is_file(source: str) -> bool:
    return source.startswith("/") and not source.startswith("/dev/")


def frames(source: str, is_paced: bool = True) -> Generator[Frame, None, None]:
    """Yields each picture with its time. Only a file ends; any other source raises `CameraError` instead."""
    return _file_frames(Path(source), is_paced) if is_file(source) else _live_frames(source)


def _file_frames(path: Path, is_paced: bool) -> Generator[Frame, None, None]:
    if not path.is_file() or not is_clip(path):
        raise CameraError(f"{path} is not a clip (MP4, MOV, AVI, MKV or WebM)")
    with _capture(str(path)) as capture:
        fps, number, began = capture.get(cv2.CAP_PROP_FPS) or RATE, 0, time.monotonic()
        while capture.grab():
            if number % max(1, round(fps / RATE)) == 0:
                if is_paced:
                    time.sleep(max(0, began + number / fps - time.monotonic()))
                yield _shrunk(capture.retrieve()[1]), number / fps
            number += 1


def _live_frames(source: str) -> Generator[Frame, None, None]:
    """Reads on a thread of its own, so that a slow reading drops frames and never falls behind the play."""
    waiting: Queue[Frame | None] = Queue(2)
    is_over = threading.Event()
    reader = threading.Thread(target=_read, args=(source, waiting, is_over), daemon=True)
    reader.start()
    try:
        with suppress(Empty):
            while frame := waiting.get(timeout=PATIENCE):
                yield frame
        raise CameraError(NO_PICTURE)
    finally:
        is_over.set()
        reader.join(PATIENCE)


def _read(source: str, waiting: Queue[Frame | None], is_over: threading.Event) -> None:
    due = 0.0
    with suppress(CameraError, OSError), _pi_camera() if source == "pi" else _camera(source) as grab:
        while not is_over.is_set() and (decode := grab()):
            if (now := time.monotonic()) >= due and not waiting.full():
                due = max(due + 1 / RATE, now + 0.5 / RATE)
                waiting.put((_shrunk(decode()), now))
    with suppress(Full):
        waiting.put(None, timeout=1)


@contextmanager
def _capture(source: str) -> Iterator[cv2.VideoCapture]:
    if source.startswith("/dev/"):
        capture = cv2.VideoCapture(source, cv2.CAP_V4L2)
        # Uncompressed frames of this size are more than many cameras can send over USB 2.
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, WIDTH)
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, HEIGHT)
    else:
        waits = [
            cv2.CAP_PROP_OPEN_TIMEOUT_MSEC,
            PATIENCE * 1000,
            cv2.CAP_PROP_READ_TIMEOUT_MSEC,
            PATIENCE * 1000,
        ]
        capture = cv2.VideoCapture(source, cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1, *waits])
    try:
        if not capture.isOpened():
            raise CameraError(NO_PICTURE)
        if capture.get(cv2.CAP_PROP_FRAME_WIDTH) * capture.get(cv2.CAP_PROP_FRAME_HEIGHT) > MOST_CLIP_PIXELS:
            raise CameraError("A camera's frames are at most 4096 by 2160")
        yield capture
    finally:
        capture.release()


@contextmanager
def _camera(source: str) -> Iterator[Grab]:
    with _capture(source) as capture:
        yield lambda: (lambda: capture.retrieve()[1]) if capture.grab() else None


@contextmanager
def _pi_camera() -> Iterator[Grab]:
    """Runs Raspberry Pi's own program, since OpenCV cannot open a camera that libcamera drives."""
    planes = np.empty((HEIGHT * 3 // 2, WIDTH), np.uint8)
    with subprocess.Popen(PI_CAMERA, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as program:

        def grab() -> Callable[[], Array] | None:
            is_whole = program.stdout.readinto(planes.data) == planes.size  # type: ignore[union-attr]
            return (lambda: cv2.cvtColor(planes, cv2.COLOR_YUV2BGR_I420)) if is_whole else None

        try:
            yield grab
        finally:
            program.kill()


def _shrunk(picture: Array | None) -> Array:
    if picture is None:
        raise CameraError(NO_PICTURE)
    height, width = picture.shape[:2]
    if width <= WIDEST:
        return picture
    return cv2.resize(picture, (WIDEST, height * WIDEST // width), interpolation=cv2.INTER_AREA)

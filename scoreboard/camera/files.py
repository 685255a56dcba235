"""Opens pictures and clips, and refuses those that are cut, huge or something else."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from scoreboard.camera.edges import NO_TABLE
from scoreboard.camera.errors import CameraError
from scoreboard.camera.following import Still
from scoreboard.camera.view import Array
from scoreboard.camera.watcher import Sight, Watcher
from scoreboard.geometry.layout import Layout
from scoreboard.geometry.strokes import StrokeLayouts
from scoreboard.geometry.table import FULL_SIZE, Table

LARGEST_PICTURE, MOST_PIXELS = 50_000_000, 64_000_000
LARGEST_CLIP, MOST_CLIP_PIXELS, LONGEST_CLIP, MOST_FRAMES = 500_000_000, 4096 * 2160, 120, 7200

CLIP_RATE = 6
"""The frames a second that are taken from a clip. Three will do, and more leave fewer pots unsure."""

_WIDEST = 1920
"""A larger picture shows nothing more, so it is shrunk as it is opened."""

_CUT = "The {} is cut short or damaged"


def is_clip(path: Path) -> bool:
    """Says whether a file begins as MP4, MOV, AVI, MKV or WebM does.

    FFmpeg is given nothing else, because it would follow a playlist to other files and addresses.
    """
    with path.open("rb") as file:
        head = file.read(12)
    is_photo = head[8:12] in (b"heic", b"heix", b"mif1", b"avif")
    return (head[4:8] == b"ftyp" and not is_photo) or head[8:12] == b"AVI " or head[:4] == b"\x1a\x45\xdf\xa3"


def open_picture(path: Path) -> Array:
    """Decodes a picture, the right way up."""
    if path.stat().st_size > LARGEST_PICTURE:
        raise CameraError(f"A picture is at most {LARGEST_PICTURE // 10**6} MB")
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(path, formats=("JPEG", "PNG", "WEBP", "BMP")) as image,
        ):
            if image.width * image.height > MOST_PIXELS:
                raise Image.DecompressionBombError
            image.thumbnail((_WIDEST, _WIDEST), reducing_gap=1)
            upright = ImageOps.exif_transpose(image).convert("RGB")
    except Image.DecompressionBombError:
        raise CameraError(f"A picture has at most {MOST_PIXELS // 10**6} million pixels") from None
    except UnidentifiedImageError:
        raise CameraError(
            "This is not a picture (JPEG, PNG, WebP or BMP), a clip (MP4, MOV, AVI, MKV or WebM) or a layout"
        ) from None
    except (OSError, SyntaxError, ValueError):
        raise CameraError(_CUT.format("picture")) from None
    return cv2.cvtColor(np.asarray(upright), cv2.COLOR_RGB2BGR)


def clip_frames(path: Path, rate: float = CLIP_RATE) -> Iterator[tuple[Array, float]]:
    """Yields so many of a clip's frames a second, each with its time."""
    if path.stat().st_size > LARGEST_CLIP:
        raise CameraError(f"A clip is at most {LARGEST_CLIP // 10**6} MB")
    fps, count = _measure(path)
    step, number = max(1, round(fps / rate)), 0
    with _opened(path) as capture:
        while number < count and capture.grab():
            if number % step == 0:
                yield capture.retrieve()[1], number / fps
            number += 1
    _require_whole(number, count)


def _measure(path: Path) -> tuple[float, int]:
    """Gives a clip's rate and its number of frames. It decodes none, so any refusal comes at once."""
    with _opened(path) as capture:
        fps, claimed = capture.get(cv2.CAP_PROP_FPS), capture.get(cv2.CAP_PROP_FRAME_COUNT)
        if not capture.isOpened() or not fps > 0:
            raise CameraError(_CUT.format("clip"))
        if capture.get(cv2.CAP_PROP_FRAME_WIDTH) * capture.get(cv2.CAP_PROP_FRAME_HEIGHT) > MOST_CLIP_PIXELS:
            raise CameraError("A clip's frames are at most 4096 by 2160")
        # In this format `grab` only steps over a frame's bytes.
        capture.set(cv2.CAP_PROP_FORMAT, -1)
        most, count = min(MOST_FRAMES, LONGEST_CLIP * fps), 0
        while max(claimed, count) <= most and capture.grab():
            count += 1
    if max(claimed, count) > most:
        raise CameraError(f"A clip of one stroke is at most {LONGEST_CLIP} seconds and {MOST_FRAMES} frames")
    _require_whole(count, claimed)
    return fps, count


def _require_whole(found: int, expected: float) -> None:
    # A file's own count of its frames can be a few out.
    if found == 0 or found < 0.95 * expected - 2:
        raise CameraError(_CUT.format("clip"))


@contextmanager
def _opened(path: Path) -> Iterator[cv2.VideoCapture]:
    capture = cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
    try:
        yield capture
    finally:
        capture.release()


def read_clip(frames: Iterable[tuple[Array, float]], table: Table = FULL_SIZE) -> StrokeLayouts:
    """Reads a film of one stroke. If it shows none, or several, the answer spans it all and is unsure."""
    watcher = Watcher(table)
    stills: list[Layout] = []
    strokes: list[StrokeLayouts] = []
    is_over = False
    for event in _events(watcher, frames):
        # Television often cuts to another camera once the stroke is played.
        is_over = is_over or (isinstance(event, Sight) and bool(strokes))
        if isinstance(event, Still):
            stills.append(event.layout)
        elif isinstance(event, StrokeLayouts) and not is_over:
            strokes.append(event)
    if not stills:
        raise CameraError(NO_TABLE)
    if not strokes:
        return StrokeLayouts(stills[0], stills[-1], (), sure=False)
    potted = tuple(pot for stroke in strokes for pot in stroke.potted)
    return StrokeLayouts(strokes[0].before, strokes[-1].after, potted, len(strokes) == 1 and strokes[0].sure)


def _events(watcher: Watcher, frames: Iterable[tuple[Array, float]]) -> Iterator[object]:
    for picture, time in frames:
        yield from watcher.feed(picture, time)
    yield from watcher.finish()

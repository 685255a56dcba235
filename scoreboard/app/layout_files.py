"""Opens the files that show a table. A layout needs neither numpy nor OpenCV, which may not be installed."""

from importlib.util import find_spec
from pathlib import Path

from scoreboard.camera.errors import CameraError
from scoreboard.geometry.layout import LARGEST_LAYOUT, Layout, read_layout
from scoreboard.geometry.table import Table


def open_layout(path: Path, table: Table) -> Layout | None:
    """Reads a layout's file, or returns `None` for any other kind."""
    if path.exists() and not path.is_file():
        raise CameraError("This is not a file")
    with path.open("rb") as file:
        head = file.read(LARGEST_LAYOUT + 1)
    is_layout = path.suffix.lower() == ".json" or head.lstrip().startswith(b"{")
    return read_layout(head, table) if is_layout else None


def require_extra() -> None:
    if not (find_spec("numpy") and find_spec("cv2")):
        raise CameraError("Pictures and clips need the extra: pip install 'snooker-scoreboard[camera]'")


def open_still(path: Path, table: Table) -> Layout:
    """Reads a layout or a picture."""
    if layout := open_layout(path, table):
        return layout
    require_extra()
    # These load numpy and OpenCV, which are an extra.
    from scoreboard.camera import files, still

    if files.is_clip(path):
        raise CameraError("This is a clip. Give a layout or a picture")
    return still.read_picture(files.open_picture(path), table).layout

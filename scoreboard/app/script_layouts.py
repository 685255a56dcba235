"""Reads the layouts and pictures that a script names with `see:`, and reports them as a camera would."""

from pathlib import Path

from scoreboard.app.layout_files import open_still
from scoreboard.camera.errors import CameraError
from scoreboard.geometry.layout import Layout
from scoreboard.geometry.strokes import stroke_between
from scoreboard.geometry.survey import Survey, survey
from scoreboard.geometry.table import GeometryError, Table
from scoreboard.model.inputs import Seen
from scoreboard.snooker import UnreadableError

MOST_FILES = 1000


class ScriptCamera:
    """Reads each file in the script's folder once."""

    def __init__(self, folder: Path, table: Table) -> None:
        self._folder, self._table = folder, table
        self._surveys: dict[str, Survey] = {}
        self._last: Layout | None = None

    def see(self, name: str, may_end_stroke: bool) -> Seen:
        found = self._survey(name)
        before, self._last = self._last, found.layout
        return Seen(0, found, stroke_between(before, found.layout) if before and may_end_stroke else None)

    def _survey(self, name: str) -> Survey:
        if not name:
            raise UnreadableError("Name a layout or a picture beside the script, as in see:before.json")
        if name not in self._surveys:
            if len(self._surveys) >= MOST_FILES:
                raise UnreadableError(f"A script sees at most {MOST_FILES} files")
            try:
                self._surveys[name] = survey(open_still(self._folder / name, self._table))
            except (CameraError, GeometryError, OSError) as error:
                raise UnreadableError(getattr(error, "strerror", None) or str(error)) from None
        return self._surveys[name]

"""strokes.csv, carried on in strokes-2.csv and so on before it outgrows a spreadsheet."""

import zlib
from collections.abc import Iterator

from scoreboard.records.tables import header
from scoreboard.stick.folder_update import FolderUpdate
from scoreboard.stick.summary_cache import Digest

MOST_ROWS = 1_000_000
"""Excel and LibreOffice stop at 1,048,576."""


class StrokeFiles:
    """Holds the rows of one file at a time, compressed, since a full one is over 50 MB."""

    def __init__(self, update: FolderUpdate) -> None:
        self._update = update
        self._names: list[str] = []
        self._compressed: list[bytes] = []
        self._rows = 0

    def add(self, digest: Digest) -> None:
        if self._rows and self._rows + digest.stroke_count > MOST_ROWS:
            self._put_file()
        self._compressed.append(digest.compressed_strokes)
        self._rows += digest.stroke_count

    def finish(self) -> list[str]:
        """Returns the files' names."""
        self._put_file()
        return self._names

    def _put_file(self) -> None:
        wanted = f"strokes-{len(self._names) + 1}.csv" if self._names else "strokes.csv"
        self._names.append(self._update.put_pieces(wanted, self._pieces))
        self._compressed.clear()
        self._rows = 0

    def _pieces(self) -> Iterator[bytes]:
        yield header("strokes")
        yield from map(zlib.decompress, self._compressed)

"""strokes.csv, carried on in strokes-2.csv and so on before it outgrows a spreadsheet.

An old match's rows are taken from the last download, so that its journal need not be read again.
"""

from binascii import crc32
from typing import NamedTuple

from scoreboard.records.download.folder_update import Shelf
from scoreboard.records.reports.tables import header

MOST_ROWS = 1_000_000
"""Excel and LibreOffice stop at 1,048,576."""


class Place(NamedTuple):
    """Where a match's rows are."""

    volume: int
    offset: int
    size: int
    crc: int


class Strokes:
    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf
        self._names: list[str] = []
        self._begin()

    def recall(self, place: Place) -> bytes | None:
        """The rows that the last download put there, if they still are."""
        if (file := self._shelf.previous(_name(place.volume))) is None:
            return None
        with file:
            file.seek(place.offset)
            rows = file.read(place.size)
        return rows if crc32(rows) == place.crc else None

    def add(self, rows: bytes) -> Place:
        count = rows.count(b"\n")
        if self._rows and self._rows + count > MOST_ROWS:
            self.finish()
            self._begin()
        place = Place(len(self._names) + 1, self._draft.size, len(rows), crc32(rows))
        self._draft.write(rows)
        self._rows += count
        return place

    def finish(self) -> list[str]:
        """Returns the files' names."""
        self._names.append(self._shelf.place(self._draft))
        return self._names

    def _begin(self) -> None:
        self._rows = 0
        self._draft = self._shelf.draft(_name(len(self._names) + 1))
        self._draft.write(header("strokes"))


def _name(volume: int) -> str:
    return "strokes.csv" if volume == 1 else f"strokes-{volume}.csv"

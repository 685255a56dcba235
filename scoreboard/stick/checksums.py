"""Reads and writes a folder's list of checksums, which names every file that a download wrote there.

The list is how a download tells its own files from the user's, and how a restore notices damage. Its lines
are in the journal's form, each with its own CRC. The first has the folder's notes, and says how many files
follow. A download in progress adds more lines after those, so a path may be listed twice, and then the
later line is the newer. A stick that is pulled out may tear those added lines, but no others.

The list keeps the name that format 1 used for its main part. A board of that release therefore sees a list
that it cannot read, and leaves the folder alone.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from scoreboard.files.checked_lines import UNREADABLE, Fields, read_line, write_line
from scoreboard.journal.reader import MATCHES
from scoreboard.records.paths import CARDS, LADDER, LISTS, PLAYERS
from scoreboard.stick.folder import Checksum, Folder

FOLDER = ".scoreboard"
FILE = f"{FOLDER}/top.ledger"
FORMAT = 2
LONGEST_LINE = 4_100_000
MOST_LINES = 2_000_000


class Listed(NamedTuple):
    """One file that a download wrote."""

    usual_path: str
    path: str
    """It differs from the usual one if a file of the user's had taken that."""
    size: int
    crc: int
    modified: int

    @property
    def checksum(self) -> Checksum:
        return Checksum(self.size, self.crc)

    def as_line(self) -> bytes:
        fields = {"path": self.path, "size": self.size, "crc": self.crc, "modified": self.modified}
        return write_line(
            FORMAT, "file", fields | ({} if self.path == self.usual_path else {"for": self.usual_path})
        )


def first_line(notes: Fields, files: int) -> bytes:
    return write_line(FORMAT, "folder", {"files": files, "notes": notes})


class ChecksumList:
    """Yields the listed files as it is iterated, and so sets its attributes. It holds no list in memory."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self.notes: Fields = {}
        """A board's folder has the `board`'s name, the rosters `seen`, and the `unused` match numbers."""
        self.is_damaged = False
        self.is_tidy = False
        """It is in this format, and the last download finished."""
        self.format_1_parts: list[str] = []

    def __iter__(self) -> Iterator[Listed]:
        try:
            is_format_1 = self._folder.read(FILE, 2) in (None, b"1 ")
            yield from self._read_format_1() if is_format_1 else self._read()
        except (*UNREADABLE, OSError):
            self.is_damaged = True

    def read_through(self) -> "ChecksumList":
        for _ in self:
            pass
        return self

    def _read(self) -> Iterator[Listed]:
        promised, files, has_bad_line = 0, 0, False
        for place, fields in enumerate(self._lines(FILE, FORMAT)):
            if fields is None:
                has_bad_line = True
                self.is_damaged |= place == 0
            elif place == 0:
                promised, self.notes = fields["files"], dict(fields["notes"])
            else:
                self.is_damaged |= has_bad_line and files < promised
                files += 1
                path, usual = fields["path"], fields["for" if "for" in fields else "path"]
                yield _listed(usual, path, fields["size"], fields["crc"], fields["modified"])
        self.is_damaged |= files < promised or not self._folder.read(FILE, 1)
        self.is_tidy = files == promised and not has_bad_line

    def _read_format_1(self) -> Iterator[Listed]:
        """Reads format 1, with its list for the top folder, each group of matches and each kind of page."""
        parts = {f"{pages}/{FOLDER}/pages.ledger": f"{pages}/" for pages in (LISTS, PLAYERS, LADDER, CARDS)}
        for name in self._folder.names(FOLDER) if self._folder.status(FOLDER) else ():
            if (stem := name.removesuffix(".ledger")) != name:
                parts[f"{FOLDER}/{name}"] = "" if stem in ("top", "pages") else f"{MATCHES}/{stem}/"
        self.format_1_parts = [part for part in parts if self._folder.status(part)]
        for part in self.format_1_parts:
            if (fields := next(self._lines(part, 1), None)) is None:
                self.is_damaged = True
                continue
            # The former files are those that were being replaced when a download was cut short.
            for usual, (name, *rest) in [
                *((one[0], one) for one in fields["former"]),
                *fields["files"].items(),
            ]:
                yield _listed(parts[part] + usual, parts[part] + name, *rest)
            if part == FILE:
                self.notes = {
                    "board": fields["notes"].get("board", ""),
                    "seen": fields["notes"].get("seen", {}),
                }

    def _lines(self, path: str, its_format: int) -> Iterator[Fields | None]:
        """Yields each line's fields, or `None` for a bad one."""
        if (file := self._folder.open(path)) is None:
            raise OSError("The list cannot be opened")
        with file:
            for place, raw in enumerate(iter(partial(file.readline, LONGEST_LINE), b"")):
                if place > MOST_LINES:
                    raise ValueError("The list is too long")
                line = read_line(raw)
                yield line.fields if line and line.number == its_format else None


def _listed(usual_path: str, path: str, size: int, crc: int, modified: int) -> Listed:
    """Checks one file's line, and raises one of `UNREADABLE` for values that no download wrote."""
    if not (usual_path + path).isprintable() or max(map(abs, (size, crc, modified))) >> 63:
        raise ValueError(path)
    return Listed(usual_path, path, size, crc, modified)

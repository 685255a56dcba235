"""Brings a folder's files up to date, in a way that survives a pulled stick and spares the user's files.

New content is first written to a draft, and synced. A batch of drafts is then added to the list of
checksums, and only after that does each take its name. So wherever the work stops, every file is whole,
and is either the old or the new content that the list knows. A file that the list does not know is the
user's: it is never touched, and ours takes the next free name.

`finish` removes the files of ours that were neither kept nor put, and writes the list afresh.
"""

import os
import sqlite3
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import chain

from scoreboard.files.checked_lines import Fields
from scoreboard.stick import checksums
from scoreboard.stick.checksums import ChecksumList, Listed
from scoreboard.stick.folder import Checksum, Folder, checksum_of, spellings

DRAFT = ".draft"
DRAFTS_IN_A_BATCH = 150

Pieces = Callable[[], Iterable[bytes]]
"""Gives a file's content from its start, each time that it is called."""

# A large club's list would fill a small Pi's memory, so it is worked on in a temporary database.
_TABLES = """
    CREATE TABLE earlier (usual_path, path, size, crc, modified);
    CREATE INDEX by_usual_path ON earlier (usual_path);
    CREATE INDEX by_path ON earlier (path);
    CREATE TABLE current (usual_path PRIMARY KEY, path UNIQUE, size, crc, modified);
"""


class FolderUpdate:
    """Brings one folder up to date. Its list notes `first_notes` if this download is cut short."""

    def __init__(self, folder: Folder, first_notes: Fields) -> None:
        self.folder = folder
        self.changed = 0
        """How many files have been written."""
        self._drafts: list[Listed] = []
        self._list = ChecksumList(folder)
        self._db = sqlite3.connect("")
        self._db.executescript(_TABLES)
        self._db.executemany("INSERT INTO earlier VALUES (?, ?, ?, ?, ?)", self._list)
        self.notes = self._list.notes | first_notes
        self._can_append = self._list.is_tidy

    def __enter__(self) -> "FolderUpdate":
        self.folder.make_folder(checksums.FOLDER)
        self._clear_drafts()
        return self

    def __exit__(self, *_: object) -> None:
        self._db.close()
        # On a full or pulled stick this fails too, and must not hide the first error.
        with suppress(OSError):
            self._clear_drafts()

    def earlier_paths(self, pattern: str) -> list[str]:
        """Returns the usual paths of the earlier downloads' files that match a glob pattern."""
        rows = self._db.execute("SELECT DISTINCT usual_path FROM earlier WHERE usual_path GLOB ?", [pattern])
        return [path for [path] in rows]

    def find(self, usual_path: str) -> Listed | None:
        """Returns the file that an earlier download wrote for this path, if it is still there unchanged."""
        versions = self._earlier("usual_path", usual_path)
        for one in versions:
            if found := self.folder.status(one.path):
                # Of two versions, only the content can tell which arrived.
                looks_untouched = len(versions) == 1 and (found.st_size, found.st_mtime_ns) == (
                    one.size,
                    one.modified,
                )
                if looks_untouched or self.folder.has_content(one.path, one.checksum):
                    return one._replace(modified=found.st_mtime_ns)
        return None

    def keep(self, file: Listed) -> str:
        """Keeps a file that `find` has returned, and returns its path."""
        self._db.execute("INSERT OR REPLACE INTO current VALUES (?, ?, ?, ?, ?)", file)
        return file.path

    def was_written_by_us(self, path: str) -> bool:
        return any(self.folder.has_content(path, one.checksum) for one in self._earlier("path", path))

    def put(self, usual_path: str, content: bytes, is_editable: bool = False) -> str:
        """Returns the path that the file will have. Nothing is written if it already has this content."""
        return self.put_pieces(usual_path, lambda: [content], is_editable)

    def put_pieces(self, usual_path: str, pieces: Pieces, is_editable: bool = False) -> str:
        """Writes a file as `put` does, from content that is too large to hold in memory."""
        checksum = checksum_of(pieces())
        if (known := self.find(usual_path)) and known.checksum == checksum:
            return self.keep(known)
        for path in spellings(*os.path.splitext(usual_path)):
            found = self.folder.status(path)
            if found and self.folder.has_content(path, checksum):
                return self.keep(Listed(usual_path, path, *checksum, found.st_mtime_ns))
            # In a file that is meant for editing, a missing end may be an edit.
            if (
                found is None
                or self.was_written_by_us(path)
                or (not is_editable and self._is_cut_short(path, found.st_size, pieces))
            ):
                break
        return self._write_draft(usual_path, path, checksum, pieces)

    def finish(self) -> None:
        self._commit_drafts()
        unwanted = self._db.execute(
            "SELECT DISTINCT path FROM earlier WHERE path NOT IN (SELECT path FROM current)"
        )
        for [path] in unwanted:
            if self.was_written_by_us(path):
                self.folder.remove(path)
                self.folder.sync(path.rpartition("/")[0])
        differences = (
            f"SELECT * FROM {a} EXCEPT SELECT * FROM {b} LIMIT 1"
            for a, b in (("earlier", "current"), ("current", "earlier"))
        )
        is_same = self._list.is_tidy and self.notes == self._list.notes
        if not is_same or any(self._db.execute(query).fetchone() for query in differences):
            self._write_list("current")

    def _earlier(self, column: str, path: str) -> list[Listed]:
        rows = self._db.execute(f"SELECT * FROM earlier WHERE {column} = ? ORDER BY rowid DESC", [path])
        return list(map(Listed._make, rows))

    def _is_cut_short(self, path: str, size: int, pieces: Pieces) -> bool:
        """Says whether it is our file with its end lost in mid-line, as on a stick that lies about syncing.

        One that stops at the end of a line may have had rows deleted by the user, so it does not count.
        """
        if not any(size < one.size for one in self._earlier("path", path)) or not (
            file := self.folder.open(path)
        ):
            return False
        last_byte = b""
        with file:
            for piece in pieces():
                held = file.read(len(piece))
                last_byte = held[-1:] or last_byte
                if held != piece:
                    around_the_cut = last_byte + piece[len(held) : len(held) + 1]
                    return piece.startswith(held) and not set(around_the_cut) & set(b"\r\n")
        return False

    def _write_draft(self, usual_path: str, path: str, checksum: Checksum, pieces: Pieces) -> str:
        drafted = Listed(usual_path, path, *checksum, self._write(_draft_path(len(self._drafts)), pieces()))
        self._drafts.append(drafted)
        if len(self._drafts) == DRAFTS_IN_A_BATCH:
            self._commit_drafts()
        return self.keep(drafted)

    def _commit_drafts(self) -> None:
        if not self._drafts:
            return
        if not self._can_append:
            self._write_list("earlier")
        with self.folder.append(checksums.FILE) as file:
            file.writelines(one.as_line() for one in self._drafts)
        self.folder.sync(checksums.FILE)
        folders = sorted({one.path.rpartition("/")[0] for one in self._drafts})
        for folder in folders:
            self.folder.make_folder(folder)
        for place, one in enumerate(self._drafts):
            self._give_name(_draft_path(place), one.path)
        for folder in folders:
            self.folder.sync(folder)
        self.changed += len(self._drafts)
        self._drafts.clear()

    def _write_list(self, table: str) -> None:
        [files] = self._db.execute(f"SELECT count(*) FROM {table}").fetchone()
        rows = self._db.execute(f"SELECT * FROM {table} ORDER BY usual_path, rowid")
        lines = (Listed._make(row).as_line() for row in rows)
        self._write(_draft_path("list"), chain([checksums.first_line(self.notes, files)], lines))
        self._give_name(_draft_path("list"), checksums.FILE)
        self.folder.sync(checksums.FOLDER)
        self._can_append = True
        while self._list.format_1_parts:
            if (part := self._list.format_1_parts.pop()) != checksums.FILE:
                self.folder.remove(part)

    def _write(self, path: str, pieces: Iterable[bytes]) -> int:
        """Writes and syncs a new file, and returns its time."""
        with self.folder.create(path) as file:
            file.writelines(pieces)
        self.folder.sync(path)
        found = self.folder.status(path)
        return found.st_mtime_ns if found else 0

    def _give_name(self, draft: str, path: str) -> None:
        self.folder.move(draft, path)
        # On FAT a file's size is stored beside its name, and syncing the folder does not save it.
        self.folder.sync(path)

    def _clear_drafts(self) -> None:
        for name in self.folder.names(checksums.FOLDER):
            if name.endswith(DRAFT):
                self.folder.remove(f"{checksums.FOLDER}/{name}")


def _draft_path(name: int | str) -> str:
    return f"{checksums.FOLDER}/{name}{DRAFT}"

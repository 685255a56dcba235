"""Keeps the index: one SQLite file that holds all that the records need of every journal.

The journals are the truth, and the index only saves reading them again. A job that needs it calls
`with_index`, and then `refresh`, which reads each journal whose size or time has changed. The board's
loop never opens it.

Nothing in the index is ever repaired. If it is from another version, or SQLite finds fault with it, or
its rows do not match their checksums, it is deleted and the job starts again with an empty one. So it
needs no syncs and no log of its own: a power cut or a kill costs time, and nothing else.

Jobs take turns, by a lock on the cache folder, so no row changes under a download. The file belongs to
the data folder's owner. A job that cannot use it, as on a read-only card, works in a temporary index.
"""

import fcntl
import logging
import marshal
import os
import shutil
import sqlite3
import time
from binascii import crc32
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from scoreboard.files import disk
from scoreboard.journal.reader import journal_numbers, journal_path
from scoreboard.records.journal_rows import THIS_BOARD, JournalFile, Rows, read_rows, unreadable
from scoreboard.records.parallel import OnProgress, in_parallel

log = logging.getLogger(__name__)

VERSION = 4
"""Raise this when the same journal comes to give other rows, another sheet or another page.

A change to schema.sql or to a template is noticed without it. A test fails if it is forgotten.
"""
FOLDER = "cache"
FILE = "index.sqlite"
ROOM_FOR_JOURNALS = 50_000_000
"""The index never grows into the card's last bytes."""
BUSY_SECONDS = 120
"""A job waits this long for its turn, and then uses a temporary index."""
JOURNALS_IN_A_COMMIT = 50

_SCHEMA = Path(__file__).with_name("schema.sql")
_SEALED_TABLES = ("journal", "match", "seat", "frame", "break", "strokes")
_PAGE_SIZE = 4096
# SQLite quotes a damaged schema in its message, which Python may then fail to decode.
_DAMAGE = (sqlite3.DatabaseError, UnicodeDecodeError)

Done = TypeVar("Done")


class Index:
    def __init__(self, db: sqlite3.Connection, data: Path) -> None:
        self.db = db
        self.data = data
        self._stored = 0
        schema = _SCHEMA.read_text(encoding="utf-8")
        version = crc32(schema.encode(), VERSION) >> 1
        db.executescript("PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; PRAGMA foreign_keys = ON")
        self.is_new = db.execute("PRAGMA page_count").fetchone()[0] == 0
        if self.is_new:
            db.executescript(f"PRAGMA page_size = {_PAGE_SIZE}; {schema}; PRAGMA user_version = {version}")
        elif db.execute("PRAGMA user_version").fetchone()[0] != version:
            raise sqlite3.DatabaseError("The index is from another version")

    def verify(self) -> None:
        """Checks every row, and raises `DatabaseError` if one has changed.

        SQLite alone would miss a changed digit.
        """
        seals = self.db.execute("SELECT id, crc FROM journal LEFT JOIN seal USING (id)")
        if (
            self.db.execute("PRAGMA integrity_check").fetchone() != ("ok",)
            or self.db.execute("PRAGMA foreign_key_check").fetchone()
            or any(self._crc(row_id) != crc for row_id, crc in seals)
        ):
            raise sqlite3.DatabaseError("The index is damaged")

    def refresh(self, numbers: Iterable[int] | None = None, on_progress: OnProgress | None = None) -> None:
        """Brings this board's rows up to date. With `numbers`, it looks only at those matches."""
        if numbers is None:
            numbers = sorted(journal_numbers(self.data))
            self.keep_only(THIS_BOARD, {f"{number:06}.journal" for number in numbers})
        sources = (own_journal(self.data, number) for number in numbers)
        changed = [source for source in sources if source and not self.is_current(source)]
        for rows in in_parallel(self._read, changed, on_progress):
            self.store(rows)

    def is_current(self, source: JournalFile) -> bool:
        """Says whether the journal's rows can be used. One with a problem is always read again."""
        query = "SELECT size, modified FROM journal WHERE board = ? AND file = ? AND problem = ''"
        return bool(self.db.execute(query, source[:2]).fetchone() == (source.size, source.modified))

    def store(self, rows: Rows) -> None:
        """Replaces all the rows of one journal."""
        source = JournalFile._make(rows["journal"][0][: len(JournalFile._fields)])
        try:
            self._insert(source, rows)
        except (UnicodeEncodeError, OverflowError):
            # Only a journal that no board wrote can hold text or a number that SQLite refuses.
            self._insert(source, unreadable(source))
        self._stored += 1
        if self._stored % JOURNALS_IN_A_COMMIT == 0:
            self.db.commit()

    def keep_only(self, board: str, files: set[str]) -> None:
        """Drops the rows of a board's journals that have gone."""
        known = self.db.execute("SELECT id, file FROM journal WHERE board = ?", [board])
        gone = [[row_id] for row_id, file in known if file not in files]
        self.db.executemany("DELETE FROM journal WHERE id = ?", gone)

    def _read(self, source: JournalFile) -> Rows:
        return read_rows(source, journal_path(self.data, source.number))[0]

    def _insert(self, source: JournalFile, rows: Rows) -> None:
        self.db.execute("DELETE FROM journal WHERE board = ? AND file = ?", source[:2])
        [row_id] = self.db.execute("SELECT coalesce(max(id), 0) + 1 FROM journal").fetchone()
        for table, its_rows in rows.items():
            if its_rows:
                statement = f"INSERT INTO {table} VALUES (?{', ?' * len(its_rows[0])})"
                self.db.executemany(statement, [(row_id, *row) for row in its_rows])
        self.db.execute("INSERT INTO seal VALUES (?, ?)", [row_id, self._crc(row_id)])

    def _crc(self, row_id: int) -> int:
        rows = [
            self.db.execute(f"SELECT * FROM {table} WHERE id = ?", [row_id]).fetchall()
            for table in _SEALED_TABLES
        ]
        # In version 2, equal values always give equal bytes.
        return crc32(marshal.dumps(rows, 2))


def own_journal(data: Path, number: int) -> JournalFile | None:
    """Returns one of this board's journals as it is now, or `None` if it has gone."""
    path = journal_path(data, number)
    try:
        found = path.stat()
    except FileNotFoundError:
        return None
    except OSError:
        return JournalFile(THIS_BOARD, path.name, number, -1, 0)
    return JournalFile(THIS_BOARD, path.name, number, found.st_size, found.st_mtime_ns)


def with_index(data: Path, job: Callable[[Index], Done], spare: Path | None = None) -> Done:
    """Runs a job on the index. If that proves damaged the job runs again, so it must be safe to repeat.

    The job should begin with `Index.verify`. A caller that will come back often gives a `spare` folder, so
    that a temporary index lasts from one job to the next.
    """
    for owner, folder in [(data, data / FOLDER), *([(spare, spare / FOLDER)] if spare else [])]:
        with _turn_at(folder, owner) as has_turn:
            for _ in range(2 if has_turn else 0):
                try:
                    return _run(job, _connect(folder / FILE, owner), data)
                except _DAMAGE as error:
                    log.info("The index is deleted, to be built again: %s", error)
                    with suppress(OSError), disk.as_owner_of(owner):
                        (folder / FILE).unlink()
    return _run(job, sqlite3.connect(""), data)


def _run(job: Callable[[Index], Done], db: sqlite3.Connection, data: Path) -> Done:
    with closing(db):
        done = job(Index(db, data))
        db.commit()
        return done


def _connect(path: Path, owner: Path) -> sqlite3.Connection:
    with disk.as_owner_of(owner):
        db = sqlite3.connect(path)
    room = max(0, shutil.disk_usage(path.parent).free - ROOM_FOR_JOURNALS)
    size = path.stat().st_size
    db.execute(f"PRAGMA max_page_count = {max(1, (size + room) // _PAGE_SIZE)}")
    return db


@contextmanager
def _turn_at(folder: Path, owner: Path) -> Iterator[bool]:
    """Holds the folder's lock. Gives `False` if this job may not, or cannot, keep an index there."""
    handle = None
    with suppress(OSError), disk.as_owner_of(owner):
        if os.geteuid() == owner.stat().st_uid:
            folder.mkdir(0o755, exist_ok=True)
            handle = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
            # An earlier release kept a file for each match here.
            for path in folder.glob("*.summary"):
                path.unlink()
    try:
        yield handle is not None and _lock(handle)
    finally:
        if handle is not None:
            os.close(handle)


def _lock(handle: int) -> bool:
    deadline = time.monotonic() + BUSY_SECONDS
    while time.monotonic() < deadline:
        with suppress(BlockingIOError):
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return True
        time.sleep(0.05)
    return False

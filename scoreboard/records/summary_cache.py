"""What the club's records need of each match, kept in the data folder so that a journal is read only once.

There is one small file for each match: a line in the journal's form, then its compressed rows of
strokes.csv. It is used only if it is whole, its journal is unchanged, and this version of the program
wrote it. Otherwise the journal is read again. So nothing here needs a sync or a lock, and any file may be
deleted or damaged at any time.

Filling it can take minutes, so the board's loop must never call this module.
"""

import os
import zlib
from binascii import crc32
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from scoreboard.records.download.folder import Folder
from scoreboard.records.journal import Journal, JournalError, journal_path
from scoreboard.records.journal_format import read_line, write_line
from scoreboard.records.reports.match import Match, read_match
from scoreboard.records.reports.summary import Summary, from_json, summarise
from scoreboard.records.reports.tables import stroke_rows
from scoreboard.records.reports.version import report_version

FOLDER = "cache"
LARGEST_FILE = 32_000_000
ROOM_FOR_JOURNALS = 50_000_000
"""With fewer bytes than this free on the card, nothing is added to the cache."""


class JournalStamp(NamedTuple):
    """What a journal was when it was read."""

    size: int
    modified: int
    good_size: int
    crc: int
    """Of the good lines. A torn tail after them may since have been trimmed."""

    def is_unchanged(self, path: Path) -> bool:
        found = path.stat()
        return (found.st_size, found.st_mtime_ns) == (self.size, self.modified)


class Digest(NamedTuple):
    """All that is cached of one journal."""

    stamp: JournalStamp
    problem: str
    """What is wrong with the journal, for the screen."""
    summary: Summary | None
    """`None` if the match is empty, undone or unreadable, and so in no report."""
    stroke_count: int
    compressed_strokes: bytes


class Reading(NamedTuple):
    """A journal, read in full."""

    digest: Digest
    match: Match | None
    content: bytes


def read_journal(path: Path, number: int) -> Reading:
    """Uses no cache, so it suits a journal from anywhere. Raises `OSError`."""
    # The board may be adding lines. Taking the size first means that the next reader sees a change.
    found = path.stat()
    journal, match, problem = Journal(path), None, ""
    try:
        match = read_match(number, journal.load())
        if journal.damage:
            problem = f"Match {number}: log damaged"
    except JournalError:
        problem = f"Match {number} cannot be read"
    content = path.read_bytes()
    good = content[: journal.good_size] if journal.good_size else content
    stamp = JournalStamp(found.st_size, found.st_mtime_ns, len(good), crc32(good))
    summary, strokes = (summarise(match), stroke_rows(match)) if match else (None, b"")
    digest = Digest(stamp, problem, summary, strokes.count(b"\n"), zlib.compress(strokes))
    return Reading(digest, match, content)


class SummaryCache:
    """Only a journal that cannot be opened raises `OSError`. A cache that cannot be used only costs time."""

    def __init__(self, data: Path) -> None:
        self._data = data

    def digest(self, number: int) -> Digest:
        return self._load(number) or self.read_afresh(number).digest

    def read_afresh(self, number: int) -> Reading:
        """For a caller that needs the whole match. The cache is brought up to date on the way."""
        reading = read_journal(journal_path(self._data, number), number)
        if reading.digest != self._load(number):
            with suppress(OSError):
                self._save(number, reading.digest)
        return reading

    def _load(self, number: int) -> Digest | None:
        with suppress(OSError), Folder.at(self._data) as data, data.child(FOLDER) as cache:
            digest = _decode(number, cache.read(_file_name(number), LARGEST_FILE) or b"")
            if digest and digest.stamp.is_unchanged(journal_path(self._data, number)):
                return digest
        return None

    def _save(self, number: int, digest: Digest) -> None:
        """Root gives what it makes to the data folder's owner. Other users cannot, so they write nothing."""
        owner, card = self._data.stat(), os.statvfs(self._data)
        if os.geteuid() not in (0, owner.st_uid) or card.f_bavail * card.f_frsize < ROOM_FOR_JOURNALS:
            return
        name = _file_name(number)
        # `Folder` follows no link, so root cannot be led to write anywhere else.
        with Folder.at(self._data) as data:
            with suppress(FileExistsError):
                os.mkdir(FOLDER, 0o755, dir_fd=data.handle)
            with data.child(FOLDER) as cache:
                _give_to(owner, cache.handle)
                with suppress(FileNotFoundError):
                    cache.remove(name)
                with cache.create(name, mode=0o644) as file:
                    _give_to(owner, file.fileno())
                    file.write(_encode(number, digest))


def _give_to(owner: os.stat_result, handle: int) -> None:
    if os.geteuid() == 0:
        os.fchown(handle, owner.st_uid, owner.st_gid)


def _file_name(number: int) -> str:
    return f"{number:06}.summary"


def _encode(number: int, digest: Digest) -> bytes:
    fields = {
        "version": report_version(),
        "stamp": digest.stamp,
        "problem": digest.problem,
        "summary": digest.summary,
        "stroke_count": digest.stroke_count,
        "strokes_crc": crc32(digest.compressed_strokes),
    }
    return write_line(number, "summary", fields) + digest.compressed_strokes


def _decode(number: int, content: bytes) -> Digest | None:
    first_line, _, strokes = content.partition(b"\n")
    line = read_line(first_line)
    if line is None or line.number != number:
        return None
    fields = line.fields
    if fields.get("version") != report_version() or fields["strokes_crc"] != crc32(strokes):
        return None
    summary = from_json(fields["summary"]) if fields["summary"] else None
    return Digest(JournalStamp(*fields["stamp"]), fields["problem"], summary, fields["stroke_count"], strokes)

"""What the club's records need of each match, kept in the data folder so that a journal is read only once.

There is one small file for each match: a line in the journal's form, its packed summary, and its compressed
rows of strokes.csv. It is used only if it is whole, its journal is unchanged, and this version of the program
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

from scoreboard.files.checked_lines import read_line, write_line
from scoreboard.journal.reader import Journal, JournalError, journal_path
from scoreboard.records.match import Match, read_match
from scoreboard.records.summary import Summary, pack, summarise, unpack
from scoreboard.records.tables import stroke_rows
from scoreboard.records.version import report_version
from scoreboard.stick.copies import identity_of
from scoreboard.stick.folder import Folder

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


class Progress(NamedTuple):
    """How far a copy of a match has got, with what matters most first."""

    calls: int = 0
    amendments: int = 0
    lines: int = 0
    soundness: int = 0


class Digest(NamedTuple):
    """All that is cached of one journal."""

    stamp: JournalStamp
    problem: str
    """What is wrong with the journal, for the screen."""
    identity: str
    """The same in every copy of the journal. An id is short, so the header's checksum is added to it."""
    progress: Progress
    """Of two copies, the one for which this is higher stands."""
    packed: bytes
    """The summary. Empty if the match is empty, undone or unreadable, and so in no report."""
    date: str | None
    stroke_count: int
    compressed_strokes: bytes

    @property
    def summary(self) -> Summary | None:
        return unpack(self.packed) if self.packed else None


class Reading(NamedTuple):
    """A journal, read in full."""

    digest: Digest
    match: Match | None
    content: bytes


def read_journal(path: Path, number: int, with_strokes: bool = True) -> Reading:
    """Uses no cache, so it suits a journal from anywhere. Raises `OSError`."""
    # The board may be adding lines. Taking the size first means that the next reader sees a change.
    found = path.stat()
    journal, match, problem = Journal(path), None, ""
    identity, progress, packed, strokes = "", Progress(), b"", b""
    try:
        if match := read_match(number, journal.load()):
            packed, strokes = pack(summarise(match)), stroke_rows(match) if with_strokes else b""
        identity = f"{journal.match_id} {crc32(identity_of(path) or b''):08x}"
        progress = Progress(
            journal.call_count, len(journal.amendments), journal.next_number, -len(journal.damage)
        )
        if journal.damage:
            problem = f"Match {number}: log damaged"
    except JournalError:
        problem = f"Match {number} cannot be read"
    content = path.read_bytes()
    good = content[: journal.good_size] if journal.good_size else content
    stamp = JournalStamp(found.st_size, found.st_mtime_ns, len(good), crc32(good))
    date = match.date if match else None
    digest = Digest(
        stamp, problem, identity, progress, packed, date, strokes.count(b"\n"), zlib.compress(strokes)
    )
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
            self.save(_file_name(number), _encode(number, reading.digest))
        return reading

    def load(self, name: str) -> bytes:
        """A file of the cache, which the caller must check. Empty if there is none."""
        with suppress(OSError), Folder.at(self._data) as data, data.child(FOLDER) as cache:
            return cache.read(name, LARGEST_FILE) or b""
        return b""

    def save(self, name: str, content: bytes) -> None:
        with suppress(OSError):
            self._save(name, content)

    def _load(self, number: int) -> Digest | None:
        digest = _decode(number, self.load(_file_name(number)))
        return digest if digest and digest.stamp.is_unchanged(journal_path(self._data, number)) else None

    def _save(self, name: str, content: bytes) -> None:
        """Root gives what it makes to the data folder's owner. Other users cannot, so they write nothing."""
        owner, card = self._data.stat(), os.statvfs(self._data)
        if os.geteuid() not in (0, owner.st_uid) or card.f_bavail * card.f_frsize < ROOM_FOR_JOURNALS:
            return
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
                    file.write(content)


def _give_to(owner: os.stat_result, handle: int) -> None:
    if os.geteuid() == 0:
        os.fchown(handle, owner.st_uid, owner.st_gid)


def _file_name(number: int) -> str:
    return f"{number:06}.summary"


def _encode(number: int, digest: Digest) -> bytes:
    rest = digest.packed + b"\n" + digest.compressed_strokes
    details = [
        digest.stamp,
        digest.problem,
        digest.identity,
        digest.progress,
        digest.date,
        digest.stroke_count,
    ]
    return (
        write_line(number, "summary", {"version": report_version(), "details": details, "crc": crc32(rest)})
        + rest
    )


def _decode(number: int, content: bytes) -> Digest | None:
    first_line, _, rest = content.partition(b"\n")
    line = read_line(first_line)
    if line is None or line.number != number:
        return None
    fields = line.fields
    if fields.get("version") != report_version() or fields["crc"] != crc32(rest):
        return None
    stamp, problem, identity, progress, date, stroke_count = fields["details"]
    packed, _, strokes = rest.partition(b"\n")
    return Digest(
        JournalStamp(*stamp), problem, identity, Progress(*progress), packed, date, stroke_count, strokes
    )

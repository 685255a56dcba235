"""Reads the other boards' folders on a stick. They are input like any other: only read, and within limits.

Their journals are the source, since a board of any release may have written the folder. What was read of
each group of matches is kept in this board's cache, so that a journal is read again only if it changes.
"""

import json
import logging
import re
from binascii import crc32
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from scoreboard.club import roster
from scoreboard.files.checked_lines import read_line, write_line
from scoreboard.journal.reader import MATCHES
from scoreboard.model.member import Member
from scoreboard.records.version import report_version
from scoreboard.stick import manifest
from scoreboard.stick.destination import is_all_tables
from scoreboard.stick.folder import Folder
from scoreboard.stick.stick_damage import cut_short_names
from scoreboard.stick.summary_cache import Digest, Progress, SummaryCache, read_journal

log = logging.getLogger(__name__)

MOST_BOARDS = 32
MOST_MATCHES = 100_000
LARGEST_JOURNAL = 8_000_000
LARGEST_ROSTER = 4_000_000

_GROUP = re.compile(r"[0-9]{6}-[0-9]{6,7}")
_JOURNAL = re.compile(r"([0-9]{6})( \([0-9]+\))?\.journal")
_PAGE = re.compile(r"([0-9]{6})\.html")


class Copy(NamedTuple):
    """One folder's copy of a match. The last four fields are as in `Digest`."""

    number: int
    page: str
    """The path of its page, from the board's folder."""
    identity: str
    progress: Progress
    date: str | None
    packed: bytes

    @classmethod
    def of(cls, number: int, page: str, digest: Digest) -> "Copy":
        return cls(number, page, digest.identity, digest.progress, digest.date, digest.packed)


class BoardFolder(NamedTuple):
    name: str
    copies: list[Copy]
    """By number."""
    members: tuple[Member, ...]


def other_downloads(stick: Folder, own: str) -> list[str]:
    """The names of the folders beside this board's that hold a download."""
    return [
        name
        for name in stick.names()
        if name != own and not is_all_tables(name) and _is_download(stick, name)
    ]


def _is_download(stick: Folder, name: str) -> bool:
    try:
        with stick.child(name) as folder:
            return bool(_groups(folder)) or manifest.TOP in manifest.manifest_names(folder)
    except OSError:
        return False


def _groups(board_folder: Folder) -> list[str]:
    if not board_folder.has_folder(MATCHES):
        return []
    with board_folder.child(MATCHES) as groups:
        return [name for name in groups.names() if _GROUP.fullmatch(name)]


class OtherBoards:
    def __init__(self, stick: Folder, cache: SummaryCache, progress: Callable[[float], None]) -> None:
        self.problems: list[str] = []
        self._stick = stick
        self._cache = cache
        self._progress = progress
        self._share = 0.0

    def read(self, names: list[str], own_matches: int) -> Iterator[BoardFolder]:
        room = MOST_MATCHES - own_matches
        if len(names) >= MOST_BOARDS:
            self.problems.append(f"Over {MOST_BOARDS} tables: left out from {names[MOST_BOARDS - 1]} on")
            names = names[: MOST_BOARDS - 1]
        for place, name in enumerate(names):
            self._share = place / len(names)
            try:
                if not name.isprintable():
                    raise OSError("The name cannot go in a page")
                with self._stick.child(name) as folder:
                    journals = {group: self._journals(folder, name, group) for group in _groups(folder)}
                    if (number := sum(map(len, journals.values()))) > room:
                        self.problems.append(f"{name}: left out, to keep to {MOST_MATCHES:,} matches")
                        continue
                    room -= number
                    copies = []
                    for group, files in journals.items():
                        copies += self._read_group(folder, name, group, files) if files else []
                        self._share += 1 / len(names) / len(journals)
                    yield BoardFolder(
                        name, sorted(copies, key=lambda one: one.number), self._members(folder, name)
                    )
            except OSError:
                self.problems.append(f"{ascii(name)[1:-1]}: the folder cannot be read")

    def _journals(self, board_folder: Folder, board: str, group: str) -> list[str]:
        try:
            with board_folder.child(MATCHES) as groups, groups.child(group) as folder:
                names = folder.names()
        except OSError:
            self.problems.append(f"{board}: {MATCHES}/{group} cannot be read")
            return []
        journals = [name for name in names if _JOURNAL.fullmatch(name)]
        lacking = {name[:6] for name in names if _PAGE.fullmatch(name)} - {name[:6] for name in journals}
        self.problems += [f"{board}: Match {int(number)} is missing" for number in sorted(lacking)]
        return journals

    def _read_group(self, board_folder: Folder, board: str, group: str, files: list[str]) -> list[Copy]:
        cache_name = f"table-{crc32(board.encode()):08x}-{group}.summary"
        known, rows, copies = _decode(self._cache.load(cache_name)), {}, []
        with board_folder.child(MATCHES) as groups, groups.child(group) as folder:
            cut_short = cut_short_names(board_folder, group, folder)
            for file in files:
                self._progress(self._share)
                number = int(file[:6])
                try:
                    rows[file] = _row(folder, file, known.get(file))
                except OSError:
                    self.problems.append(f"{board}: Match {number} cannot be read")
                    continue
                _, problem, identity, progress, date, summary = rows[file]
                if problem := problem or (f"Match {number} is cut short" if file in cut_short else ""):
                    self.problems.append(f"{board}: {problem}")
                page = f"{MATCHES}/{group}/{file[:6]}.html"
                if identity:
                    copies.append(Copy(number, page, identity, Progress(*progress), date, summary.encode()))
        if rows != known:
            self._cache.save(cache_name, write_line(0, "table", {"version": report_version(), "rows": rows}))
        return copies

    def _members(self, board_folder: Folder, board: str) -> tuple[Member, ...]:
        try:
            if (content := board_folder.read(roster.FILE, LARGEST_ROSTER)) is None:
                return ()
            stored = json.loads(content)
            return roster.members_of(stored["players"], stored.get("details"))
        except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
            self.problems.append(f"{board}: {roster.FILE} cannot be read")
            return ()


def _row(folder: Folder, name: str, known: list[Any] | None) -> list[Any]:
    """What the cache keeps of one journal: `known`, unless the file has changed. Raises `OSError`."""
    number, found = int(name[:6]), folder.status(name)
    stamp = found and [found.st_size, found.st_mtime_ns]
    if known and known[0] == stamp:
        return known
    if found is None or (file := folder.open(name)) is None:
        raise OSError("Not a plain file")
    with file:
        if found.st_size > LARGEST_JOURNAL:
            return [stamp, f"Match {number} is over {LARGEST_JOURNAL // 10**6} MB", "", [], None, ""]
        try:
            # This path leads to the file that is already open, so no link on the stick is followed.
            digest = read_journal(Path(f"/dev/fd/{file.fileno()}"), number, with_strokes=False).digest
        except OSError:
            raise
        except Exception:
            # Whatever one journal holds, the others must still be read.
            log.info("Match %d cannot be read", number, exc_info=True)
            return [stamp, f"Match {number} cannot be read", "", [], None, ""]
    return [
        stamp,
        digest.problem,
        digest.identity,
        list(digest.progress),
        digest.date,
        digest.packed.decode(),
    ]


def _decode(content: bytes) -> dict[str, list[Any]]:
    fields = line.fields if (line := read_line(content)) else {}
    return dict(fields["rows"]) if fields.get("version") == report_version() else {}

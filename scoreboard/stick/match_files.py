"""Puts each match's journal, sheet and page in the download, and its rows in the index.

Drawing is most of a first download's work, so it is done only where it must be. The index remembers the
checksums of the files that were last drawn for a match, and what they were made from. A match is left
alone if that is all unchanged, and the stick has those very files.
"""

import json
import logging
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from scoreboard.club.forgotten import Forgotten
from scoreboard.files import disk
from scoreboard.journal.erasing import in_journal
from scoreboard.journal.reader import LARGEST_JOURNAL, MATCHES, journal_numbers, journal_path
from scoreboard.records.aliases import Aliases
from scoreboard.records.index import Index, own_journal
from scoreboard.records.journal_rows import THIS_BOARD, JournalFile, Rows, read_rows, unreadable
from scoreboard.records.match_page import match_page
from scoreboard.records.pages import compile_match_templates, match_design
from scoreboard.records.parallel import OnProgress, in_parallel
from scoreboard.records.paths import match_path
from scoreboard.records.sheet import sheet_of
from scoreboard.stick.copies import kept_paths
from scoreboard.stick.folder import checksum_of
from scoreboard.stick.folder_update import FolderUpdate

log = logging.getLogger(__name__)

JOURNAL, SHEET, PAGE = ".journal", ".snk", ".html"


class _Drawn(NamedTuple):
    source: JournalFile
    rows: Rows
    files: dict[str, bytes]
    """By the ending of each one's name."""


class MatchFiles:
    def __init__(self, index: Index, update: FolderUpdate, title: str, aliases: Aliases) -> None:
        self.moved: dict[str, str] = {}
        """Where each page is that could not take its usual path."""
        self._index = index
        self._update = update
        self._title = title
        self._aliases = aliases
        # A junior may be named on a page only as somebody whom an amendment took out.
        self._juniors = checksum_of([json.dumps(aliases.initials).encode()]).crc

    def put_all(self, on_progress: OnProgress | None) -> None:
        data = self._index.data
        numbers = sorted(journal_numbers(data))
        self._index.keep_only(THIS_BOARD, {f"{number:06}{JOURNAL}" for number in numbers})
        stale = [number for number in numbers if not self._keep(number)]
        if stale:
            compile_match_templates()
        for drawn in in_parallel(self._draw, stale, on_progress):
            if drawn:
                self._put(drawn)

    def put_kept_copies(self, gone: Forgotten) -> Iterator[str]:
        """Copies what a restore put aside, and keeps what another card sent. Yields each unreadable name."""
        for file in filter(None, map(self._update.find, self._update.earlier_paths("*.kept"))):
            if not (self._index.data / MATCHES / file.usual_path.rpartition("/")[2]).exists():
                content = self._update.folder.read(file.path, LARGEST_JOURNAL) or b""
                self._update.put(file.usual_path, in_journal(gone, content))
        for path in kept_paths(self._index.data):
            try:
                content = path.read_bytes()
            except OSError:
                if earlier := self._update.find(match_path(int(path.name[:6]), path.name[6:])):
                    self._update.keep(earlier)
                yield path.name
            else:
                self._update.put(match_path(int(path.name[:6]), path.name[6:]), content)

    def _keep(self, number: int) -> bool:
        """Keeps the match's files as they are on the stick. Returns `False` if they must be drawn."""
        source = own_journal(self._index.data, number)
        if source is None or not self._index.is_current(source):
            return False
        query = "SELECT checksums FROM drawn WHERE number = ? AND title = ? AND made_from = ?"
        row = self._index.db.execute(query, [number, self._title, self._made_from(source)]).fetchone()
        files = filter(
            None, (self._update.find(match_path(number, ending)) for ending in (JOURNAL, SHEET, PAGE))
        )
        on_stick = {file.usual_path[file.usual_path.rindex(".") :]: file for file in files}
        if row != (json.dumps({ending: file.checksum for ending, file in on_stick.items()}),):
            return False
        for file in on_stick.values():
            self._note_path(file.usual_path, self._update.keep(file))
        return True

    def _made_from(self, source: JournalFile) -> str:
        query = (
            "SELECT names_a, names_b FROM journal JOIN match USING (id) WHERE journal.board = ? AND file = ?"
        )
        sides = self._index.db.execute(query, source[:2]).fetchone() or ()
        return json.dumps(
            [source.size, source.modified, match_design(), self._juniors, *map(self._aliases.today, sides)]
        )

    def _draw(self, number: int, sheet_name: str = "") -> _Drawn | None:
        """Reads the journal and draws its files, perhaps in another process. `None` means it has gone."""
        if (source := own_journal(self._index.data, number)) is None:
            return None
        path, files = journal_path(self._index.data, number), {}
        rows, journal, match = read_rows(source, path)
        with suppress(OSError, ValueError):
            content = disk.read_whole(path, LARGEST_JOURNAL)
            # A torn last line is left out, because the board will trim it. Damaged bytes are copied.
            files[JOURNAL] = (
                content[: journal.good_size] if journal.good_size and not journal.lost_end else content
            )
        try:
            if match:
                page = match_page(match, self._aliases, self._title, sheet_name or f"{number:06}{SHEET}")
                files |= {SHEET: sheet_of(match).encode(), PAGE: page}
        except Exception:
            # Whatever one journal holds, the other matches must still be downloaded.
            log.info("Match %d cannot be drawn", number, exc_info=True)
            rows = unreadable(source)
        return _Drawn(source, rows, files)

    def _put(self, drawn: _Drawn) -> None:
        source, rows, files = drawn
        self._index.store(rows)
        if JOURNAL not in files and (earlier := self._update.find(match_path(source.number, JOURNAL))):
            self._update.keep(earlier)
        for ending in list(files):
            usual = match_path(source.number, ending)
            self._note_path(usual, path := self._update.put(usual, files[ending]))
            # If the user's own sheet has the usual name, the page must link to the one beside it.
            if (
                ending == SHEET
                and path != usual
                and (again := self._draw(source.number, path.rpartition("/")[2]))
            ):
                files[PAGE] = again.files.get(PAGE, files[PAGE])
        checksums = json.dumps({ending: checksum_of([content]) for ending, content in files.items()})
        row = [source.number, self._title, self._made_from(source), checksums]
        self._index.db.execute("INSERT OR REPLACE INTO drawn VALUES (?, ?, ?, ?)", row)

    def _note_path(self, usual: str, path: str) -> None:
        if path != usual:
            self.moved[usual] = path

"""Writes the download. Matches stream through one folder's worth at a time, so memory stays flat.

It only reads the data folder and takes no lock there, so play goes on meanwhile.
"""

import errno
import fcntl
from binascii import crc32
from collections.abc import Callable, Iterable
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from scoreboard.records import calibration, roster
from scoreboard.records.download.destination import Source, run_of
from scoreboard.records.download.folder import Folder
from scoreboard.records.download.folder_update import Shelf
from scoreboard.records.download.manifest import TOP
from scoreboard.records.download.roster_edits import Seen, put_roster
from scoreboard.records.download.strokes import Place, Strokes
from scoreboard.records.journal import MATCHES, Journal, JournalError, journal_numbers, journal_path
from scoreboard.records.reports import index, tables
from scoreboard.records.reports.match import read_match
from scoreboard.records.reports.match_page import match_page
from scoreboard.records.reports.sheet import sheet_of
from scoreboard.records.reports.standings import LATEST, Listed, Standings
from scoreboard.records.reports.summary import from_json, summarise

INDEX = "index.html"
_UP = f"../../{INDEX}"

Note = dict[str, Any]
"""What a ledger keeps about a match: its `source`, and for one with a report, its `summary` and `strokes`."""


class Outcome(NamedTuple):
    page: str
    matches: int
    changed: int
    """How many files were written."""
    problems: list[str]
    """What is wrong on the board. None of it stops the rest from being downloaded."""


def export(
    data: Path,
    stick: Folder,
    name: str,
    board: str,
    progress: Callable[[float], None] = lambda share: None,
    seen: Seen | None = None,
) -> Outcome:
    """Downloads into the folder that `find_home` named. `seen` comes from `players.propose`."""
    with stick.child(name, make=True) as home:
        try:
            fcntl.flock(home.handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise OSError(errno.EBUSY, "Another download is writing to this folder", name) from None
        with Shelf(home, home, TOP) as top:
            return _Download(data, board, top, progress).write(seen)


class _Download:
    def __init__(self, data: Path, board: str, top: Shelf, progress: Callable[[float], None]) -> None:
        self._data = data
        self._board = board
        self._top = top
        self._progress = progress
        self._numbers = sorted(journal_numbers(data))
        self._done = 0
        self._changed = 0
        self._problems: list[str] = []
        self._standings = Standings()
        self._archives: list[index.Archive] = []
        self._strokes = Strokes(top)
        self._matches, self._frames = top.draft("matches.csv"), top.draft("frames.csv")
        self._matches.write(tables.header("matches"))
        self._frames.write(tables.header("frames"))

    def write(self, seen: Seen | None) -> Outcome:
        top = self._top
        for run, numbers in groupby(self._numbers, run_of):
            with (
                top.folder.child(MATCHES, make=True) as runs,
                runs.child(run, make=True) as folder,
                Shelf(top.folder, folder, run) as shelf,
            ):
                self._write_run(shelf, f"{MATCHES}/{run}/", numbers)
        files = [top.place(self._matches), top.place(self._frames), *self._strokes.finish()]
        notes = top.old.notes | ({} if seen is None else {"seen": seen})
        self._back_up(calibration.FILE, calibration.load)
        if self._back_up(roster.FILE, roster.load):
            files.append(put_roster(top, roster.load(self._data), notes))
        records = ""
        if index.has_long_lists(self._standings):
            records = top.put("records.html", index.records_page(self._board, self._standings, INDEX))
        page = top.put(INDEX, index.index_page(self._board, self._standings, self._archives, files, records))
        top.commit(notes)
        return Outcome(page, self._standings.matches, self._changed + top.changed, self._problems)

    def _back_up(self, name: str, load: Callable[[Path], object]) -> bool:
        """Copies one of the board's files. If that is missing or damaged, an earlier copy stays."""
        try:
            content = (self._data / name).read_bytes() if load(self._data) else None
        except (ValueError, OSError):
            self._problems.append(f"{name} cannot be read")
            self._top.keep(name)
            return False
        if content:
            self._top.put(name, content)
        else:
            self._top.keep(name)
        return True

    def _write_run(self, shelf: Shelf, path: str, numbers: Iterable[int]) -> None:
        notes: dict[str, Note] = {}
        listed: list[Listed] = []
        for number in numbers:
            self._progress(self._done / len(self._numbers))
            self._done += 1
            if (found := self._recall(shelf, number) or self._copy(shelf, number)) is None:
                continue
            note, page, rows = found
            notes[str(number)] = note
            if problem := note.get("problem"):
                self._problems.append(problem)
            if page:
                summary = from_json(note["summary"])
                notes[str(number)] = note | {"strokes": self._strokes.add(rows)}
                self._matches.write(tables.match_row(summary))
                self._frames.write(tables.frame_rows(summary))
                self._standings.add(Listed(summary, path + page))
                listed.append(Listed(summary, page))
        if listed and len(self._numbers) > LATEST:
            since = next((one.summary.date for one in listed if one.summary.date), None)
            archive = index.Archive("", listed[0].summary.number, listed[-1].summary.number, since)
            name = shelf.put("list.html", index.archive_page(self._board, archive, listed, _UP))
            self._archives.append(archive._replace(page=path + name))
        shelf.commit(notes)
        self._changed += shelf.changed

    def _recall(self, shelf: Shelf, number: int) -> tuple[Note, str, bytes] | None:
        """The match's note, page and rows from the last download, if all of that still holds."""
        path = journal_path(self._data, number)
        note = shelf.old.notes.get(str(number))
        if note is None or not Source(*note["source"]).is_unchanged(path) or not shelf.keep(path.name):
            return None
        if "summary" not in note:
            return note, "", b""
        page = shelf.keep(f"{path.stem}.html")
        rows = self._strokes.recall(Place(*note["strokes"]))
        return (note, page, rows) if page and rows and shelf.keep(f"{path.stem}.snk") else None

    def _copy(self, shelf: Shelf, number: int) -> tuple[Note, str, bytes] | None:
        path = journal_path(self._data, number)
        journal, match, note = Journal(path), None, Note()
        try:
            # The board may be adding lines. Looking first means that the next download sees a change.
            found = path.stat()
            try:
                match = read_match(number, journal.load())
                if journal.damage:
                    note["problem"] = f"Match {number}: log damaged"
            except JournalError:
                note["problem"] = f"Match {number} cannot be read"
            raw = path.read_bytes()
        except OSError:
            self._problems.append(f"Match {number} cannot be read")
            shelf.keep(path.name)
            return None
        good = raw[: journal.good_size or len(raw)]
        note["source"] = Source(found.st_size, found.st_mtime_ns, len(good), crc32(good))
        shelf.put(path.name, raw)
        if match is None:
            return note, "", b""
        note["summary"] = summary = summarise(match)
        sheet = shelf.put(f"{path.stem}.snk", sheet_of(match).encode())
        page = shelf.put(f"{path.stem}.html", match_page(match, summary, self._board, _UP, sheet))
        return note, page, tables.stroke_rows(match)

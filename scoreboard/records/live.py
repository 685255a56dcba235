"""Draws the one file that a phone asks for under /records/, from the index as it is at that moment.

To look at ten thousand journals for each page would take longer than to draw it. The board notes every
save in its `progress` file, so while nothing else has changed, only the matches whose slots differ are
looked at. All are looked at when a journal comes or goes, and when anything else has written the index.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from scoreboard.club import house_file, roster, roster_csv
from scoreboard.files import progress
from scoreboard.journal.reader import MATCHES, journal_path
from scoreboard.records import damage, todays_names
from scoreboard.records.aliases import Aliases, aliases_of
from scoreboard.records.book import Book
from scoreboard.records.competition_pages import add_competitions
from scoreboard.records.contents import find_file
from scoreboard.records.index import Index, own_journal, with_index
from scoreboard.records.journal_rows import read_rows
from scoreboard.records.match_page import match_page
from scoreboard.records.paths import COMPETITIONS, FRONT_PAGE, match_path
from scoreboard.records.sheet import sheet_of

_AS_PLAYED = re.compile(r"(matches|frames|strokes(-[0-9]+)?)\.csv")
_MATCH_FILE = re.compile(rf"{MATCHES}/[0-9-]+/([0-9]{{6}})(\.html|\.snk)")


class LiveRecords:
    def __init__(self, data: Path, spare: Path) -> None:
        self._data = data
        self._spare = spare
        self._slots = b""
        self._index_file: Path | None = None
        self._index_stamp: object = None
        self._folder_stamp: object = None

    def draw(self, path: str, title: str, to: Path, is_for_guest: bool = False) -> bool:
        """Writes the download's file of that path into `to`. Returns `False` if there is no such file.

        A guest gets results alone, and under today's names.
        """
        aliases = aliases_of(self._data)
        if found := _MATCH_FILE.fullmatch(path):
            number, ending = int(found[1]), found[2]
            return path == match_path(number, ending) and _write(
                self._match_file(number, ending, title, aliases, is_for_guest), to
            )

        def draw(index: Index) -> bool:
            self._refresh(index)
            book = Book(index.db, title, aliases, seasons=house_file.seasons(self._data))
            return _write(self._book_file(index, book, path, is_for_guest), to)

        try:
            is_drawn = with_index(self._data, draw, self._spare)
        except BaseException:
            self._index_stamp = None
            raise
        self._index_stamp = self._index_file and _stamp(self._index_file)
        return is_drawn

    def _refresh(self, index: Index) -> None:
        # These are taken before any journal is read, so that a save meanwhile is noticed next time.
        slots, folder_stamp = progress.read_slots(self._data), _stamp(self._data / MATCHES)
        self._index_file = Path(index.db.execute("PRAGMA database_list").fetchone()[2])
        is_as_left = not index.is_new and self._index_stamp == _stamp(self._index_file)
        if not is_as_left:
            index.verify()
        is_quiet = is_as_left and folder_stamp == self._folder_stamp
        index.refresh(progress.changed_numbers(self._slots, slots) if is_quiet else None)
        self._slots, self._folder_stamp = slots, folder_stamp

    def _match_file(
        self, number: int, ending: str, title: str, aliases: Aliases, is_for_guest: bool
    ) -> list[bytes] | None:
        source = own_journal(self._data, number)
        if source is None or (match := read_rows(source, journal_path(self._data, number))[2]) is None:
            return None
        if is_for_guest:
            match = todays_names.in_match(match, aliases.today)
        if ending == ".snk":
            return [sheet_of(match).encode()]
        return [match_page(match, aliases, title, f"{number:06}.snk")]

    def _book_file(self, index: Index, book: Book, path: str, is_for_guest: bool) -> Iterable[bytes] | None:
        if path in (FRONT_PAGE, roster_csv.FILE, damage.FILE) and not is_for_guest:
            extras = {}
            with suppress(ValueError, OSError):
                extras[roster_csv.FILE] = roster_csv.write_roster(roster.load(self._data))
            if problems := damage.problems_of_board(index):
                extras[damage.FILE] = damage.damage_report(problems)
            if path in extras:
                return [extras[path]]
            book.more_files = list(extras)
        if path == FRONT_PAGE or path.startswith(COMPETITIONS):
            add_competitions(book, self._data)
        file = find_file(book, path)
        if file and is_for_guest and _AS_PLAYED.fullmatch(path):
            return todays_names.in_spreadsheet(file.pieces(), book.aliases)
        return file.pieces() if file else None


def _stamp(path: Path) -> tuple[int, ...]:
    try:
        found = path.stat()
    except OSError:
        return ()
    return found.st_ino, found.st_size, found.st_ctime_ns


def _write(pieces: Iterable[bytes] | None, to: Path) -> bool:
    if pieces is not None:
        with to.open("wb") as file:
            file.writelines(pieces)
    return pieces is not None

"""Gives `All tables` its own page for each match, whose links lead to the club's records.

The page in a board's folder cannot do that. It may have been drawn before the stick met a second table, and
only that board may write there.

A page's name has a checksum of all that it was made from. So whichever board first meets a match draws it,
and every later download, on any board, needs only to see that the file is there.
"""

import json
import logging
from binascii import crc32
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from scoreboard.journal.reader import MATCHES
from scoreboard.records.book import Book
from scoreboard.records.index import VERSION
from scoreboard.records.journal_rows import JournalFile
from scoreboard.records.match_page import match_page
from scoreboard.records.pages import compile_match_templates, match_design
from scoreboard.records.parallel import OnProgress, in_parallel
from scoreboard.records.paths import match_path
from scoreboard.stick.all_tables import ClubBook
from scoreboard.stick.folder_update import FolderUpdate

log = logging.getLogger(__name__)

# A journal's size and time differ between a card and a stick, so its extent is told by its lines.
_MATCHES = """
    SELECT board_name, journal.board, file, journal.number, size, modified,
        identity, lines, damaged_rows, date, today(names_a), today(names_b)
    FROM result CROSS JOIN journal USING (id)
"""


class _Page(NamedTuple):
    board_name: str
    source: JournalFile
    path: str

    @property
    def boards_own(self) -> str:
        """Gives the path of the same match's page in its board's folder."""
        return f"../{self.board_name}/{match_path(self.source.number, '.html')}"


def put_match_pages(club: ClubBook, update: FolderUpdate, on_progress: OnProgress) -> None:
    """Writes the pages, and points the book's links at them."""
    book = club.book
    if update.folder.status(MATCHES) and not update.folder.has_folder(MATCHES):
        return
    missing = []
    for page in _pages(book, club.decisions):
        if found := update.find(page.path):
            book.moved[page.boards_own] = update.keep(found)
        else:
            missing.append(page)
    if missing:
        compile_match_templates()
    drawn = in_parallel(partial(_draw, club), missing, on_progress)
    for content, page in zip(drawn, missing, strict=True):
        if content:
            book.moved[page.boards_own] = update.put(page.path, content)


def _pages(book: Book, decisions: list[str]) -> Iterator[_Page]:
    shared = crc32(json.dumps([VERSION, match_design(), book.aliases.initials, decisions]).encode())
    for board_name, board, file, number, size, modified, *made_from in book.db.execute(_MATCHES):
        _, group, name = match_path(number, "").split("/")
        checksum = crc32(json.dumps(made_from).encode(), shared)
        # This is as deep as a board's own page, so the same links reach the front page and the players.
        path = f"{MATCHES}/{board_name} {group}/{name}-{checksum:08x}.html"
        yield _Page(board_name, JournalFile(board, file, number, size, modified), path)


def _draw(club: ClubBook, page: _Page) -> bytes | None:
    """Returns `None` if the page cannot be drawn, and the links then lead to the board's own."""
    sheet = f"../../../{page.board_name}/{match_path(page.source.number, '.snk')}"
    try:
        book, match = club.book, club.read_match(page.source)
        return match_page(match, book.aliases, f"{book.title} · {page.board_name}", sheet) if match else None
    except Exception:
        # Whatever one journal holds, the other matches must still be downloaded.
        log.info("Match %d cannot be drawn", page.source.number, exc_info=True)
        return None

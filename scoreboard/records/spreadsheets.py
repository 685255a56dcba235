"""Writes matches.csv, frames.csv and strokes.csv from the index. tables.py has their columns."""

import zlib
from collections.abc import Iterator
from functools import partial
from itertools import islice

from scoreboard.files import csv_format
from scoreboard.records import tables
from scoreboard.records.book import IN_ORDER, Book, File

MOST_ROWS = 1_000_000
"""Excel and LibreOffice stop at 1,048,576."""
ROWS_IN_A_PIECE = 500


def spreadsheets(book: Book) -> Iterator[File]:
    for table in ("matches", "frames"):
        yield File(f"{table}.csv", partial(_spreadsheet, book, table))


def _spreadsheet(book: Book, table: str) -> Iterator[bytes]:
    yield tables.header(table, "board") if book.boards else tables.header(table)
    rows = _rows(book, table)
    while piece := csv_format.lines(islice(rows, ROWS_IN_A_PIECE)):
        yield piece


def _rows(book: Book, table: str) -> Iterator[csv_format.Row]:
    """Yields a board's own rows by number, or those of `All tables` in order of play and with their board."""
    for match_id, summary in book.matches(f"ORDER BY {IN_ORDER if book.boards else 'number'}"):
        board = [summary.board] if book.boards else []
        if table == "matches":
            yield tables.match_row(summary, *board)
        else:
            yield from tables.frame_rows(summary, book.frames(match_id), *board)


def stroke_files(book: Book) -> Iterator[File]:
    """Yields strokes.csv, carried on in strokes-2.csv and so on. `All tables` has none."""
    if book.boards:
        return
    files: list[list[int]] = [[]]
    rows = 0
    for match_id, more in book.db.execute(
        "SELECT id, row_count FROM result JOIN strokes USING (id) ORDER BY number"
    ):
        if rows and rows + more > MOST_ROWS:
            files.append([])
            rows = 0
        files[-1].append(match_id)
        rows += more
    for number, ids in enumerate(files, 1):
        yield File(f"strokes-{number}.csv" if number > 1 else "strokes.csv", partial(_strokes, book, ids))


def _strokes(book: Book, ids: list[int]) -> Iterator[bytes]:
    yield tables.header("strokes")
    for match_id in ids:
        [compressed] = book.db.execute("SELECT compressed FROM strokes WHERE id = ?", [match_id]).fetchone()
        yield zlib.decompress(compressed)

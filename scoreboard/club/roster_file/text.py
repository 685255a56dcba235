"""Splits a roster that was saved as CSV, or typed by hand, into cells."""

import csv
import re
from collections.abc import Iterator

from scoreboard.club.roster_file.headings import HEADER_WITHIN, find_header
from scoreboard.club.roster_file.table import MOST_COLUMNS, MOST_ROWS, STRAIGHT_QUOTES, Row, Table, tidy
from scoreboard.club.roster_file.titles import is_title
from scoreboard.snooker import UnreadableError
from scoreboard.snooker.text import decode, plain_dashes

DELIMITERS = ",;\t|"
LINES_IN_A_HEADER = 8
"""A heading that is wrapped in its cell takes several lines of the file."""

# Code fences and a terminal's colours come along with pasted text.
_PASTED = r"(?m)^```\w*$|\x1b\[[0-9;]*m"
_QUOTED_CELL = '"(?:[^"]|"")*+"|["“”„]((?:[^"“”„]|["“”„]{2})*+)["“”„]'
_FIGURE_IN_NAME = f"[^{DELIMITERS} ] *[{DELIMITERS}] *[+-]?[0-9]+ *([{DELIMITERS}]|$)"


def read_table(data: bytes) -> Table:
    lines = re.sub(_PASTED, "", plain_dashes(decode(data))).split("\n")
    filled = [
        Row(at, [text]) for at, line in enumerate(lines, 1) if (text := line.strip(DELIMITERS + ' "\xa0'))
    ]
    if len(filled) > MOST_ROWS:
        raise UnreadableError(f"A roster has at most {MOST_ROWS:,} rows")
    top = filled[:HEADER_WITHIN]
    found = find_header([[_split(lines, row.line, delimiter) for delimiter in DELIMITERS] for row in top])
    if found is None:
        return _plain_list(lines, filled)
    index, way = found
    header, *rows = _rows(lines, top[index].line, DELIMITERS[way])
    titles = [
        Row(row.line, _split(lines, row.line, DELIMITERS[way]) or [tidy(row.text)])
        for row in top[:index]
        if not row.text.startswith("sep=")
    ]
    return Table(titles, header, rows, DELIMITERS[way])


def _plain_list(lines: list[str], filled: list[Row]) -> Table:
    """Names alone need no header, but nothing says what a figure beside one would be."""
    rows = []
    for row in filled:
        if is_title(text := tidy(row.text)):
            rows.append(Row(row.line, [text]))
            lines[row.line - 1] = ""
        elif re.search(f"[0-9{DELIMITERS}]", row.text):
            raise UnreadableError("Start with a header, such as name,rating,handicap", filled[0].line)
    return Table(rows, None, list(_rows(lines, 1, ",")), ",")


def _split(lines: list[str], line: int, delimiter: str) -> list[str]:
    """The cells of a line that may be the header."""
    try:
        return next(_rows(lines[line - 1 : line - 1 + LINES_IN_A_HEADER], 1, delimiter)).cells
    except (UnreadableError, StopIteration):
        return []


def _rows(lines: list[str], first: int, delimiter: str) -> Iterator[Row]:
    """The rows that hold anything, each with the number of its first line."""
    tidied = (_tidy_quotes(line, delimiter) + "\n" for line in lines[first - 1 :])
    reader = csv.reader(tidied, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = first
    try:
        for cells in reader:
            if len(cells) == 1 and re.search(_FIGURE_IN_NAME, cells[0]):
                raise UnreadableError("Separate the cells as the header does, with a heading for each", line)
            if any(cells[MOST_COLUMNS:]):
                raise UnreadableError(f"A roster has at most {MOST_COLUMNS} columns", line)
            if any(cells := [tidy(cell) for cell in cells[:MOST_COLUMNS]]):
                yield Row(line, cells)
            line = first + reader.line_num
    except csv.Error:
        raise UnreadableError("A quotation mark is out of place, or a cell is too long", line) from None


def _tidy_quotes(line: str, delimiter: str) -> str:
    """Curly quotes round a whole cell become CSV's, and any others stay part of its text.

    Spaces round a quoted cell go, because the reader would take them for a broken one.
    """

    def straighten(cell: re.Match[str]) -> str:
        return cell[1] if cell[2] is None else cell[1].translate(STRAIGHT_QUOTES)

    return re.sub(
        f"(?<![^{delimiter}])[ \xa0]*+({_QUOTED_CELL})[ \xa0]*+(?![^{delimiter}])", straighten, line
    )

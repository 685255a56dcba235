"""Splits a roster that was saved as CSV, or typed by hand, into rows of cells."""

import csv
import re
from contextlib import suppress

from scoreboard.club.roster_file.headings import HEADER_WITHIN, field_of, fields_in, find_header, header_score
from scoreboard.club.roster_file.table import STRAIGHT_QUOTES, FileRow, FileTable, add_row
from scoreboard.snooker import UnreadableError
from scoreboard.snooker.text import decode

DELIMITERS = ",;\t|"

_QUOTED_CELL = '"(?:[^"]|"")*+"|["“”„]((?:[^"“”„]|["“”„]{2})*+)["“”„]'
_NAME_AND_FIGURE = f"[^{DELIMITERS} ] *[{DELIMITERS}] *[+-]?[0-9]+ *([{DELIMITERS}]|$)"


def read_table(data: bytes) -> FileTable:
    """Splits the file at the delimiter that gives the best header, or else at its commonest one."""
    # Excel may put a line such as "sep=;" first.
    text = re.sub(r"\Asep=.\n", "\n", decode(data))
    lines = text.split("\n")
    tops = {delimiter: _top_rows(lines, delimiter) for delimiter in DELIMITERS}
    headers = {delimiter: header for delimiter, top in tops.items() if (header := find_header(top))}
    if not headers:
        return FileTable(_rows(lines, max(DELIMITERS, key=text.count), None))
    delimiter = max(headers, key=lambda one: header_score(headers[one]))
    header = headers[delimiter]
    titles = [row for row in tops[delimiter] if row.line < header.line]
    return FileTable(titles + _rows(lines, delimiter, header))


def _top_rows(lines: list[str], delimiter: str) -> list[FileRow]:
    """Reads the rows that may hold the header. Stray quotes are forgiven, because a title may have them."""
    rows: list[FileRow] = []
    reader = csv.reader(
        (_plain_quotes(line, delimiter) for line in lines), delimiter=delimiter, skipinitialspace=True
    )
    line = 1
    with suppress(csv.Error, UnreadableError):
        for cells in reader:
            add_row(rows, line, dict(enumerate(cells)))
            line = reader.line_num + 1
            if len(rows) == HEADER_WITHIN:
                break
    return rows


def _rows(lines: list[str], delimiter: str, header: FileRow | None) -> list[FileRow]:
    """Reads the header and all that follows it. Each row has the number of its first line."""
    first = line = header.line if header else 1
    tidied = (_plain_quotes(text, delimiter) for text in lines[first - 1 :])
    reader = csv.reader(tidied, delimiter=delimiter, skipinitialspace=True, strict=True)
    rows: list[FileRow] = []
    width = 0
    try:
        for cells in reader:
            add_row(rows, line, dict(enumerate(cells)))
            if header and rows[-1].line == line:
                # A second list may have a header of its own.
                if len(rows) == 1 or len(fields_in(rows[-1])) > 1:
                    header, width = rows[-1], len(cells)
                _check_split(cells, line, header, width, delimiter)
            line = first + reader.line_num
    except csv.Error:
        raise UnreadableError("A quotation mark is out of place, or a cell is too long", line) from None
    return rows


def _check_split(cells: list[str], line: int, header: FileRow, width: int, delimiter: str) -> None:
    """Refuses a row whose cells do not line up with the header's, as happens with an unquoted comma."""
    if len(cells) == 1 and re.search(_NAME_AND_FIGURE, cells[0]):
        raise UnreadableError("Separate the cells as the header does, with a heading for each", line)
    for column, heading in header.cells.items():
        pair = cells[column : column + 2] if field_of(heading) == "rating" and delimiter == "," else []
        if len(pair) == 2 and re.fullmatch(r"[1-9],[0-9]{3}(\.[0-9]+)?", rating := ",".join(pair)):
            raise UnreadableError(f"{rating} could be one number or two: write a rating with no comma", line)
    if any(cell.strip() for cell in cells[width:]):
        raise UnreadableError('More cells than the header has. Put "quotes" round a cell with a comma', line)


def _plain_quotes(line: str, delimiter: str) -> str:
    """Turns curly quotes round a whole cell into CSV's, and drops the spaces outside a quoted cell."""

    def straighten(cell: re.Match[str]) -> str:
        return cell[1] if cell[2] is None else cell[1].translate(STRAIGHT_QUOTES)

    if not re.search('["“”„]', line):
        return line + "\n"
    whole_cell = f"(?<![^{delimiter}])[ \xa0]*+({_QUOTED_CELL})[ \xa0]*+(?![^{delimiter}])"
    return re.sub(whole_cell, straighten, line) + "\n"

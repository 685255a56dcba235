"""Takes the roster's cells from an Excel workbook. openpyxl is slow to import, so it waits until needed."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import date, time, timedelta
from typing import Any

from scoreboard.club.roster_file.headings import FIGURES, HEADER_WITHIN, fields_in, find_header
from scoreboard.club.roster_file.table import MOST_COLUMNS, MOST_ROWS, Row, Table, short, tidy
from scoreboard.club.roster_file.titles import is_title
from scoreboard.snooker import UnreadableError
from scoreboard.snooker.text import LARGEST_FILE

LARGEST_UNPACKED = 5_000_000
MOST_PARTS = 500
MOST_SHEETS = 50
MOST_TAGS = 30_000
"""In the workbook's styles, or its list of contents, which cost far more to read than cells do."""
MOST_CELLS = 3_000_000
"""Counting the empty cells and rows that lie before a filled or formatted one."""

SAVE_AS = "The board cannot read this kind of file: save it as .xlsx or .csv, with no password"
_ZIP = b"PK\x03\x04"
# Excel's old format, which is also the wrapper of a workbook that has a password.
_OLD_EXCEL = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


def read_table(data: bytes) -> Table:
    if data.startswith(_OLD_EXCEL):
        raise UnreadableError(SAVE_AS)
    if len(data) > LARGEST_FILE:
        raise UnreadableError("The file is over 1 MB")
    try:
        # openpyxl warns of each feature that it passes over, and none of them is a cell's value.
        with warnings.catch_warnings(action="ignore"):
            return _Workbook(_unpack(data)).table()
    except UnreadableError:
        raise
    except Exception as error:
        # Damage comes out of zipfile and openpyxl as nearly any kind of exception.
        raise UnreadableError("The workbook is damaged: open it and save it again") from error


def _unpack(data: bytes) -> zipfile.ZipFile:
    """A copy that is not compressed, so that no part can be larger than it claimed to be."""
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as packed, zipfile.ZipFile(copy, "w") as unpacked:
        parts = packed.infolist()
        is_usual = all(part.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for part in parts)
        if not is_usual or "xl/workbook.xml" not in packed.namelist():
            raise UnreadableError(SAVE_AS)
        if len(parts) > MOST_PARTS or sum(part.file_size for part in parts) > LARGEST_UNPACKED:
            raise UnreadableError("The workbook is over 5 MB when unpacked: save the players' sheet as .csv")
        for part in parts:
            with packed.open(part) as file:
                content = file.read(part.file_size)
            # XML can define text that expands, and no spreadsheet writes that.
            if b"<!ENTITY" in content.replace(b"\0", b""):
                raise UnreadableError(SAVE_AS)
            if part.filename in ("xl/styles.xml", "xl/workbook.xml") and content.count(b"<") > MOST_TAGS:
                raise UnreadableError("The workbook has too many styles: save the players' sheet as .csv")
            unpacked.writestr(part.filename, content)
    return zipfile.ZipFile(copy)


class _Workbook:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._cells_left = MOST_CELLS
        self._text_left = LARGEST_FILE

    def table(self) -> Table:
        sheets = self._sheets(with_values=True)
        if len(sheets) > MOST_SHEETS:
            raise UnreadableError(f"A workbook has at most {MOST_SHEETS} sheets")
        tops = {name: list(self._rows(sheet, HEADER_WITHIN)) for name, sheet in sheets.items()}
        tops = {name: rows for name, rows in tops.items() if rows}
        if not tops:
            return Table([], None, [])
        name = _choose_sheet(tops)
        self._text_left = LARGEST_FILE
        rows = list(self._rows(sheets[name], MOST_ROWS + 1))
        if len(rows) > MOST_ROWS:
            raise UnreadableError(f"A sheet has at most {MOST_ROWS:,} rows")
        # In its thrifty read-only mode, openpyxl has no public way to a sheet's merged cells.
        source = self._archive.read(sheets[name]._worksheet_path)
        if re.search(rb"<(?:\w+:)?f[ >]", source):
            self._check_formulas(sheets[name], self._sheets(with_values=False)[name])
        self._fill_merged(rows, source)
        return _table_of(rows)._replace(sheet=short(tidy(name)) if len(tops) > 1 else "")

    def _sheets(self, with_values: bool) -> dict[str, Any]:
        from openpyxl import load_workbook

        assert self._archive.fp is not None
        book = load_workbook(self._archive.fp, read_only=True, data_only=with_values, keep_links=False)
        return {sheet.title: sheet for sheet in book.worksheets if sheet.sheet_state == "visible"}

    def _cells(self, sheet: Any) -> Iterator[tuple[int, Any]]:
        # Some programs state a sheet's size wrongly, and openpyxl would stop there.
        sheet.reset_dimensions()
        for line, cells in enumerate(sheet.iter_rows(), 1):
            self._spend(cells=len(cells) + 1)
            yield line, cells

    def _spend(self, cells: int = 0, text: int = 0) -> None:
        self._cells_left -= cells
        self._text_left -= text
        if self._cells_left < 0 or self._text_left < 0:
            raise UnreadableError("The workbook holds too much: copy the players to a new one")

    def _rows(self, sheet: Any, most: int) -> Iterator[Row]:
        for line, cells in self._cells(sheet):
            texts = {at: _text(cell.value) for at, cell in enumerate(cells) if cell.value is not None}
            self._spend(text=sum(map(len, texts.values())))
            if texts := {at: tidied for at, text in texts.items() if (tidied := tidy(text))}:
                if max(texts) >= MOST_COLUMNS:
                    raise UnreadableError(f"A roster has at most {MOST_COLUMNS} columns", line)
                yield Row(line, [texts.get(at, "") for at in range(max(texts) + 1)])
                if (most := most - 1) == 0:
                    return

    def _check_formulas(self, values: Any, formulas: Any) -> None:
        """A spreadsheet saves each formula's result. A program that does not would leave blanks here."""
        for (line, results), (_, cells) in zip(self._cells(values), self._cells(formulas), strict=True):
            for result, cell in zip(results, cells, strict=True):
                if cell.data_type == "f" and result.value is None and result.data_type != "str":
                    reason = "A formula has no result: open the workbook in a spreadsheet and save it again"
                    raise UnreadableError(reason, line)

    def _fill_merged(self, rows: list[Row], source: bytes) -> None:
        """A cell that is merged down several rows, such as a team's name, belongs to each of them."""
        from openpyxl.utils import column_index_from_string

        places = {row.line: at for at, row in enumerate(rows)}
        merged = rb"""<(?:\w+:)?mergeCell ref=["']([A-Z]+)([0-9]+):[A-Z]+([0-9]+)"""
        for letters, top, bottom in re.findall(merged, source):
            column, at = column_index_from_string(letters.decode()) - 1, places.get(int(top))
            if at is None or not (text := rows[at].cell(column)):
                continue
            while (at := at + 1) < len(rows) and rows[at].line <= int(bottom):
                self._spend(text=len(text))
                rows[at].cells.extend([""] * (column + 1 - len(rows[at].cells)))
                rows[at].cells[column] = text


def _text(value: object) -> str:
    """A date stays a date, to be refused where a figure should be."""
    if isinstance(value, float):
        return f"{value:.9f}".rstrip("0").rstrip(".")
    if isinstance(value, date | time | timedelta):
        return str(value).removesuffix(" 00:00:00")
    return str(value)


def _header_at(rows: list[Row]) -> int | None:
    found = find_header([[row.cells] for row in rows[:HEADER_WITHIN]])
    return found[0] if found else None


def _choose_sheet(tops: dict[str, list[Row]]) -> str:
    """The one called Players, or else the only one with ratings or handicaps, or the only one with names."""
    fields = {
        name: fields_in(rows[at].cells) for name, rows in tops.items() if (at := _header_at(rows)) is not None
    }
    names = (
        [name for name in tops if name.strip().lower() in ("players", "roster")]
        or [name for name in fields if fields[name] & {*FIGURES}]
        or list(fields)
        or list(tops)
    )
    if len(names) > 1:
        one, other = (short(tidy(name)) for name in names[:2])
        raise UnreadableError(f"Sheets {one!r} and {other!r} could both be the roster: name just one Players")
    return names[0]


def _table_of(rows: list[Row]) -> Table:
    if (at := _header_at(rows)) is not None:
        return Table(rows[:at], rows[at], rows[at + 1 :])
    titles = [row for row in rows if is_title(row.text) and sum(map(bool, row.cells)) == 1]
    lines = {row.line for row in titles}
    names = [row for row in rows if row.line not in lines]
    if len({len(row.cells) for row in names}) > 1 or any(
        any(row.cells[:-1]) or re.search("[0-9]", row.text) for row in names
    ):
        raise UnreadableError("Start with a header, such as name, rating and handicap", rows[0].line)
    return Table(titles, None, [Row(row.line, row.cells[-1:]) for row in names])

"""Takes the roster's rows from an .xlsx workbook, which is a zip of XML parts.

The parts are read as a stream, within a budget, so that no file can fill a small Pi's memory. Spreadsheet
libraries build a whole row or sheet first. Only the cells' saved values are wanted, so styles are never
read, and a date is its day number, which is too large to pass for a rating or a handicap. Namespaces are
ignored, and so a Strict workbook reads like any other.
"""

import io
import posixpath
import re
import zipfile
import zlib
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple
from xml.parsers import expat

from scoreboard.club.roster_file.headings import FIGURES, HEADER_WITHIN, fields_in, find_header
from scoreboard.club.roster_file.table import MOST_COLUMNS, FileRow, FileTable, add_row, short
from scoreboard.snooker import UnreadableError
from scoreboard.snooker.text import printable

LARGEST_WORKBOOK = 10_000_000
MOST_SHEETS = 50
WIDEST_SHEET = 16_384
"""No spreadsheet has more columns than this."""
BUDGET = 50_000_000
"""The bytes of XML that may be read. Each tag, attribute and letter of a cell costs more, as below."""
TAG_COST = 20
LETTER_COST = 10
LONGEST_ELEMENT = 250_000
DEEPEST = 20

SAVE_AS = "The board cannot read this kind of file: save it as .xlsx or .csv, with no password"
TOO_MUCH = "The workbook holds too much: copy the players to a new one"
_ZIP = b"PK\x03\x04"
# This is Excel's old format, and also the wrapper of a workbook that has a password.
_OLD_EXCEL = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_DAMAGE = (zipfile.BadZipFile, zlib.error, expat.ExpatError, EOFError, LookupError, ValueError, RuntimeError)


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


def read_table(data: bytes) -> FileTable:
    """Finds the sheet that holds the roster, and reads its rows."""
    if data.startswith(_OLD_EXCEL):
        raise UnreadableError(SAVE_AS)
    if len(data) > LARGEST_WORKBOOK:
        raise UnreadableError("The workbook is over 10 MB: save the players' sheet as .csv")
    try:
        book = _Workbook(zipfile.ZipFile(io.BytesIO(data)))
        tops = {name: rows for name in book.sheets if (rows := book.rows(name, top_only=True))}
        if not tops:
            return FileTable([])
        name = _choose_sheet(tops)
        return FileTable(book.rows(name), short(name) if len(tops) > 1 else "")
    except UnreadableError:
        raise
    except _DAMAGE as error:
        raise UnreadableError("The workbook is damaged: open it and save it again") from error


def _choose_sheet(tops: dict[str, list[FileRow]]) -> str:
    """Picks the sheet called Players, or else the only one with figures, or the only one with names."""
    fields = {name: fields_in(header) for name, rows in tops.items() if (header := find_header(rows))}
    names = (
        [name for name in tops if name.lower() in ("players", "roster")]
        or [name for name in fields if fields[name] & {*FIGURES}]
        or list(fields)
        or list(tops)
    )
    if len(names) > 1:
        one, other = map(short, names[:2])
        raise UnreadableError(f"Sheets {one!r} and {other!r} could both be the roster: name just one Players")
    return names[0]


class _Element(NamedTuple):
    name: str
    attributes: dict[str, str]
    text: list[str]
    parent: str


class _Workbook:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        methods = {part.compress_type for part in archive.infolist()}
        if "xl/workbook.xml" not in archive.namelist() or methods - {
            zipfile.ZIP_STORED,
            zipfile.ZIP_DEFLATED,
        }:
            raise UnreadableError(SAVE_AS)
        self._archive = archive
        self._budget = BUDGET
        self._strings: list[str] = []
        parts = {}
        for name, link, _, _ in self._elements("xl/_rels/workbook.xml.rels"):
            if name == "Relationship":
                parts[link["Id"]] = posixpath.normpath(posixpath.join("/xl", link["Target"])).lstrip("/")
                if link["Type"].endswith("/sharedStrings"):
                    self._read_strings(parts[link["Id"]])
        self.sheets = {
            printable(sheet["name"]): parts[sheet["id"]]
            for name, sheet, _, _ in self._elements("xl/workbook.xml")
            if name == "sheet" and sheet.get("state", "visible") == "visible"
        }
        """The part that holds each visible sheet, by the sheet's name."""
        if len(self.sheets) > MOST_SHEETS:
            raise UnreadableError(f"A workbook has at most {MOST_SHEETS} sheets")

    def rows(self, sheet: str, top_only: bool = False) -> list[FileRow]:
        """Reads a sheet's rows, or only those among which the header must be."""
        rows: list[FileRow] = []
        cells: dict[int, str] = {}
        line, column, value, has_formula = 1, 0, "", False
        for name, attributes, text, parent in self._elements(self.sheets[sheet]):
            if name in ("v", "t") and parent != "rPh":
                value += "".join(text)
            elif name == "f":
                has_formula = True
            elif name == "c":
                if "r" in attributes:
                    column, line = _place(attributes["r"])
                if value:
                    cells[column] = self._cell_text(value, attributes.get("t", "n"))
                elif has_formula and attributes.get("t") != "str" and not top_only:
                    reason = "A formula has no result: open the workbook in a spreadsheet and save it again"
                    raise UnreadableError(reason, line)
                if column >= WIDEST_SHEET:
                    raise UnreadableError(TOO_MUCH, line)
                column, value, has_formula = column + 1, "", False
            elif name == "row":
                line = int(attributes.get("r", line))
                add_row(rows, line, {at: cells[at] for at in cells if at < MOST_COLUMNS or not top_only})
                if top_only and len(rows) == HEADER_WITHIN:
                    break
                line, column, cells = line + 1, 0, {}
            elif name == "mergeCell" and not top_only:
                self._fill_down(rows, *attributes["ref"].split(":")[:2])
        return rows

    def _read_strings(self, part: str) -> None:
        """Reads the texts that cells share. One may be in several runs, and "rPh" is only a reading aid."""
        runs: list[str] = []
        for name, _, text, parent in self._elements(part):
            if name == "t" and parent != "rPh":
                runs += text
            elif name == "si":
                self._strings.append("".join(runs))
                runs = []

    def _cell_text(self, value: str, kind: str) -> str:
        if kind == "s":
            value = self._strings[int(value)]
        elif kind == "n":
            value = f"{float(value):.9f}".rstrip("0").rstrip(".")
        elif kind == "b":
            value = "TRUE" if value == "1" else "FALSE"
        self._spend(LETTER_COST * len(value))
        # Excel writes a control character, such as a line break's carriage return, as _x000D_.
        return re.sub("_x00[01][0-9A-F]_", " ", value)

    def _fill_down(self, rows: list[FileRow], first: str, last: str = "") -> None:
        """Copies a cell that is merged down several rows, such as a team's name, into each of them."""
        (column, top), (_, bottom) = _place(first), _place(last or first)
        at = bisect_left(rows, top, key=lambda row: row.line)
        if at < len(rows) and rows[at].line == top and (text := rows[at].cell(column)):
            for row in rows[at : bisect_left(rows, bottom + 1, key=lambda row: row.line)]:
                self._spend(TAG_COST + LETTER_COST * len(text))
                row.cells[column] = text

    def _spend(self, cost: int) -> None:
        self._budget -= cost
        if self._budget < 0:
            raise UnreadableError(TOO_MUCH)

    def _elements(self, part: str) -> Iterator[_Element]:
        """Yields each element of a part as it ends, so that its children come before it."""
        opened, ended = [_Element("", {}, [], "")], []

        def start(name: str, attributes: dict[str, str]) -> None:
            if len(opened) > DEEPEST:
                raise UnreadableError(TOO_MUCH)
            self._spend(TAG_COST * (1 + len(attributes)))
            plain = {key.rpartition(":")[2]: value for key, value in attributes.items()}
            opened.append(_Element(name.rpartition(":")[2], plain, [], opened[-1].name))

        def refuse_doctype(*_: object) -> None:
            # A document type can define text that expands without end, and no spreadsheet writes one.
            raise UnreadableError(SAVE_AS)

        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartDoctypeDeclHandler = refuse_doctype
        parser.StartElementHandler = start
        parser.CharacterDataHandler = lambda text: opened[-1].text.append(text)
        parser.EndElementHandler = lambda _: ended.append(opened.pop())
        unended = 0
        with self._archive.open(part) as file:
            while chunk := file.read(16_384):
                self._spend(len(chunk))
                parser.Parse(chunk)
                unended = 0 if ended else unended + len(chunk)
                if unended > LONGEST_ELEMENT:
                    raise UnreadableError(TOO_MUCH)
                yield from ended
                ended.clear()
        parser.Parse(b"", True)
        yield from ended


def _place(reference: str) -> tuple[int, int]:
    """Turns a cell's reference, such as "B7", into its column from 0 and its line from 1."""
    letters = reference.rstrip("0123456789")
    column = 0
    for letter in letters[:4]:
        column = 26 * column + ord(letter) - ord("A") + 1
    return column - 1, int(reference[len(letters) :])

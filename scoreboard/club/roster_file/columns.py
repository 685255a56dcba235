"""Chooses the column for each field, and refuses a file in which a column that is left may be needed."""

import re
from difflib import get_close_matches

from scoreboard.club.roster_file.figures import is_blank, is_figure, is_surely_handicap
from scoreboard.club.roster_file.headings import (
    FIGURES,
    NAMES,
    Fit,
    Heading,
    field_of,
    heading_of,
    letters_of,
)
from scoreboard.club.roster_file.table import FileRow, short
from scoreboard.snooker import UnreadableError

Columns = dict[str, int]

FIELDS = (*NAMES, *FIGURES, "team", "was", "junior")
LOWEST_USUAL_RATING = 500
_SIGNS = "[+-]|o|r|owes?|gives?|rec|receives?|gets?|takes?"
_MEMBERSHIP = r"(?i)[ynx]|yes|no|true|false|\W+|\W.*\d|\d+[./-][\d./-]+"
_ONE_COLUMN = "Put handicaps in one column, with a minus for points owed"


def label(header: FileRow, column: int) -> str:
    """Names a column by its heading, or else by its letter in a spreadsheet."""
    high, low = divmod(column, 26)
    letters = (chr(ord("A") + high - 1) if high else "") + chr(ord("A") + low)
    return short(header.cell(column)) or f"column {letters}"


def choose_columns(header: FileRow, rows: list[FileRow]) -> Columns:
    """Gives each field its column. Raises `UnreadableError` if a column that is left may be one of ours."""
    below: dict[int, list[str]] = {column: [] for column in header.cells}
    for row in rows:
        for column, cell in row.cells.items():
            below.setdefault(column, []).extend([] if is_blank(cell) else [cell])
    columns = {field: at for field in FIELDS if (at := _best_column(field, header, below)) is not None}
    if not columns.keys() & {*NAMES}:
        raise UnreadableError("No column holds the names: head one name", header.line)
    if "name" in columns and letters_of(header.cell(columns.get("first"))).startswith("initial"):
        del columns["first"]
    if columns.keys() >= {*NAMES}:
        is_whole = heading_of(header.cell(columns["name"])).fit is Fit.SURE
        for field in ("first", "surname") if is_whole else ("name",):
            del columns[field]
    for column in sorted(below.keys() - columns.values()):
        problem = _doubt_about(column, below[column], header, columns)
        if problem := problem or _signs_in(column, header, rows, columns):
            raise UnreadableError(problem, header.line)
    return columns


def _best_column(field: str, header: FileRow, below: dict[int, list[str]]) -> int | None:
    """Picks the column with the surest heading. Of equals, it prefers one that fits, or has a later year."""
    fits = {at: heading_of(cell).fit for at, cell in header.cells.items() if field_of(cell) == field}
    agreeing = [at for at in fits if _agrees(field, header.cell(at), below[at])]
    usable = [at for at in fits if fits[at] is Fit.SURE] or [at for at in agreeing if fits[at] is Fit.LOOSE]
    years = {at: _year_in(header.cell(at)) for at in usable}
    if all(years.values()):
        usable = [at for at in usable if years[at] == max(years.values())]
    usable = [at for at in usable if at in agreeing and below[at]] or usable[:1]
    if len(usable) > 1 and field in (*NAMES, *FIGURES, "junior"):
        one, other = (label(header, at) for at in usable[:2])
        what = "name" if field in NAMES else "junior mark" if field == "junior" else field
        raise UnreadableError(f"Two columns hold the {what}, {one!r} and {other!r}: keep one", header.line)
    return usable[0] if len(usable) == 1 else None


def _year_in(heading: str) -> int:
    years = re.findall(r"(?<![0-9])(?:20)?([1-9][0-9])(?![0-9])", heading)
    is_a_date = re.search("[0-9][/.-][0-9]+[/.-][0-9]", heading)
    return int(years[-1]) if years and not is_a_date else 0


def _agrees(field: str, heading: str, cells: list[str]) -> bool:
    """Says whether most cells suit the field. "Start" may head dates, and "Last" a result."""
    if field in FIGURES:
        return 2 * sum(is_figure(cell, field) for cell in cells) > len(cells)
    if letters_of(heading).startswith("initial"):
        return 2 * sum(cell[0].isalpha() for cell in cells) >= len(cells)
    if field == "team":
        # A team may be "D" or "2", but a Club column of ticks or fees says only who has joined.
        return 2 * sum(bool(re.fullmatch(_MEMBERSHIP, cell)) for cell in cells) <= len(cells)
    no_name = r"(?i)[\W\d_]+|\d.*|[wldynx]|yes|no|won|lost|win|loss|true|false"
    others = [cell for cell in cells if re.fullmatch(no_name, cell) or is_figure(cell, "handicap")]
    return field == "junior" or 2 * len(others) <= len(cells)


def _doubt_about(column: int, cells: list[str], header: FileRow, columns: Columns) -> str:
    """Says why a column that is not used could be a field that is missing."""
    heading, name = header.cell(column), label(header, column)
    missing = [field for field in ("surname", *FIGURES) if field not in columns]
    if not heading:
        # A spreadsheet's rows are often numbered, in a column before the names.
        numbers = [int(cell.rstrip(".")) for cell in cells if re.fullmatch(r"[0-9]{1,5}\.?", cell)]
        is_numbering = column < min(columns.values()) and 0 < 2 * len(numbers) >= len(cells)
        if is_numbering and (columns.keys() & {*FIGURES} or max(numbers) <= 2 * len(numbers)):
            return ""
        is_large = bool(numbers) and min(numbers) >= LOWEST_USUAL_RATING
        could_be = FIGURES if is_large else ("handicap",)
        if any(field in missing and _agrees(field, "", cells) for field in could_be):
            return f"The numbers in {name} have no heading: give them one"
        return ""
    for field in missing:
        is_doubtful = heading_of(heading) == Heading(field, Fit.DOUBTFUL) and cells
        is_misspelt = not field_of(heading) and get_close_matches(letters_of(heading), [field], 1, 0.8)
        is_like_handicaps = (
            field == "handicap"
            and _agrees(field, heading, cells)
            and any(is_surely_handicap(cell, by_sign="rating" in missing) for cell in cells)
        )
        if is_doubtful or is_like_handicaps or (is_misspelt and letters_of(heading) != "username"):
            return f"If {name!r} is the {field}, head it {field}. If not, delete the column"
    return ""


def _signs_in(column: int, header: FileRow, rows: list[FileRow], columns: Columns) -> str:
    """Says so if a column that is not used tells who owes, since leaving it would give them a start."""
    heading = letters_of(header.cell(column))
    headings = " ".join(map(letters_of, header.cells.values()))
    if re.fullmatch("owes?|gives?", heading) and re.search(r"\b(rec|receives?|gets?|takes?)\b", headings):
        return _ONE_COLUMN
    if "handicap" not in columns or abs(column - columns["handicap"]) > 1:
        return ""
    marks = {row.cell(column).lower().rstrip(".") for row in rows} - {"", "scr", "scratch"}
    # By itself under another heading, a dash is a blank and "owes" is money.
    is_about_signs = len(marks) > 1 or heading in ("", "sign")
    if marks and is_about_signs and all(re.fullmatch(_SIGNS, mark) for mark in marks):
        return f"The signs are in {label(header, column)}. {_ONE_COLUMN}"
    return ""

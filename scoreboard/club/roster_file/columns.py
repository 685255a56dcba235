"""Chooses the column for each field. A column is left only if it is clearly none of ours."""

import re
from difflib import get_close_matches
from itertools import pairwise

from scoreboard.club.roster_file.figures import is_blank, is_figure, is_handicap_in_words, read_rating
from scoreboard.club.roster_file.headings import FIGURES, NAMES, Fit, Heading, heading_of, letters_of
from scoreboard.club.roster_file.table import Row, short
from scoreboard.snooker import UnreadableError

Columns = dict[str, int]

LOWEST_USUAL_RATING = 500
_NOT_A_NAME = r"(?i)[\W\d_]+|[wldynx]|yes|no|won|lost|win|loss|true|false|\d.*"
_OWED = "owes?|gives?"
_RECEIVED = "rec|receives?|gets?|takes?"
_ONE_COLUMN = "Put handicaps in one column, with a minus for points owed"


def label(header: Row, column: int) -> str:
    """The column's heading, or else its letter in a spreadsheet."""
    high, low = divmod(column, 26)
    return (
        short(header.cell(column))
        or f"column {chr(ord('A') + high - 1) if high else ''}{chr(ord('A') + low)}"
    )


def choose_columns(header: Row, rows: list[Row]) -> Columns:
    below: dict[int, list[str]] = {column: [] for column in range(len(header.cells))}
    for row in rows:
        for column, cell in enumerate(row.cells):
            if cell and not is_blank(cell):
                below.setdefault(column, []).append(cell)
    columns = {}
    for field in (*NAMES, *FIGURES, "team", "was"):
        if (best := _best(field, header, below)) is not None:
            columns[field] = best
    _settle_names(columns, header)
    for column, cells in below.items():
        if column not in columns.values():
            _check_unused(column, cells, header, columns)
    if "handicap" in columns:
        for column in {columns["handicap"] - 1, columns["handicap"] + 1} - {-1, *columns.values()}:
            _check_not_signs(column, header, rows)
    return columns


def check_row_above(above: Row, header: Row, columns: Columns) -> None:
    """In a header of two rows, only the upper one may say "Handicap"."""
    names = [columns[part] for part in NAMES if part in columns]
    for column, heading in enumerate(map(heading_of, above.cells)):
        is_missed = heading.field in FIGURES and heading.field not in columns and heading.fit > Fit.LOOSE
        if is_missed and column > min(names) and above.line == header.line - 1:
            raise UnreadableError(
                f"Put the heading {heading.field} in the row of the other headings", above.line
            )


def rival_columns(header: Row, columns: Columns) -> dict[int, str]:
    """The columns of figures that lost to one whose heading says "new" or gives a later year."""
    headings = [heading_of(cell) for cell in header.cells]
    newer = [field for field in FIGURES if field in columns and _is_dated(headings[columns[field]])]
    return {
        column: heading.field
        for column, heading in enumerate(headings)
        if heading.field in newer
        and column != columns[heading.field]
        and (heading.fit > Fit.LOOSE or heading.age < 0)
    }


def _is_dated(heading: Heading) -> bool:
    return heading.age > 0 or heading.year > 0


def _best(field: str, header: Row, below: dict[int, list[str]]) -> int | None:
    headings = {
        column: heading
        for column, heading in enumerate(map(heading_of, header.cells))
        if heading.field == field and _agrees(field, heading.fit, header.cell(column), below[column])
    }
    if len(headings) > 1:
        headings = {column: one for column, one in headings.items() if one.age >= 0} or headings
    if not headings:
        return None
    fit = max(heading.fit for heading in headings.values())
    rivals = [column for column, heading in headings.items() if heading.fit == fit or heading.age > 0]
    newer = [column for column in rivals if headings[column].age > 0]
    dated = [column for column in rivals if headings[column].year]
    if newer and {*newer, *dated} == {*rivals} and all(below[column] for column in newer):
        rivals = newer
    elif dated == rivals:
        latest = max(headings[column].year for column in dated)
        if all(below[column] for column in dated if headings[column].year == latest):
            rivals = [column for column in dated if headings[column].year == latest]
    rivals = [column for column in rivals if below[column]] or rivals[:1]
    if len(rivals) == 1:
        return rivals[0]
    if field in ("team", "was"):
        return None
    one, other = (label(header, column) for column in rivals[:2])
    what = "name" if field in NAMES else field
    raise UnreadableError(f"Two columns hold the {what}, {one!r} and {other!r}: keep one", header.line)


def _agrees(field: str, fit: Fit, heading: str, cells: list[str]) -> bool:
    """Whether the cells are what the heading suggests: "Start" may head dates, and "Was" old handicaps."""
    if fit is Fit.DOUBTFUL:
        return False
    if field in FIGURES:
        return fit > Fit.LOOSE or 2 * sum(is_figure(cell, field) for cell in cells) > len(cells)
    if field == "was":
        others = [cell for cell in cells if is_figure(cell, "handicap") or re.fullmatch(_NOT_A_NAME, cell)]
        return 2 * len(others) <= len(cells)
    if fit is Fit.LOOSE or letters_of(heading) in ("first", "given"):
        pattern = r"[\W\d_]+" if letters_of(heading).startswith("initial") else _NOT_A_NAME
        return 2 * sum(bool(re.fullmatch(pattern, cell)) for cell in cells) <= len(cells)
    return True


def _settle_names(columns: Columns, header: Row) -> None:
    """Leaves a name, or a first name and a surname. Beside only one of those, "Name" is the other."""
    if not columns.keys() & {*NAMES}:
        raise UnreadableError("No column holds the names: head one name", header.line)
    if "name" not in columns:
        return
    is_loose = heading_of(header.cell(columns["name"])).fit is Fit.LOOSE
    has_loose_first = heading_of(header.cell(columns.get("first"))).fit is Fit.LOOSE
    if "first" in columns and "surname" in columns:
        for field in ("name",) if is_loose else ("first",) if has_loose_first else ("first", "surname"):
            del columns[field]
    elif has_loose_first:
        del columns["first"]


def _check_unused(column: int, cells: list[str], header: Row, columns: Columns) -> None:
    heading, name = header.cell(column), label(header, column)
    word = letters_of(heading)
    for field in ("name", "surname", *FIGURES):
        if field in columns or (field == "name" and columns.keys() >= {"first", "surname"}):
            continue
        if not heading:
            is_before_names = column < min(columns[part] for part in NAMES if part in columns)
            if _could_be(field, cells) and not (is_before_names and _is_numbering(cells, columns)):
                raise UnreadableError(f"The numbers in {name} have no heading: give them one", header.line)
        elif (
            (field in FIGURES and heading_of(heading)[:2] == (field, Fit.DOUBTFUL) and cells)
            or (
                not heading_of(heading).field
                and get_close_matches(word, [field], 1, 0.8)
                and word != "username"
            )
            or (field == "handicap" and any(map(is_handicap_in_words, cells)) and _could_be(field, cells))
        ):
            raise UnreadableError(f"If {name!r} is the {field}, head it {field}", header.line)
    is_owed = re.fullmatch(_OWED, word) and cells
    if is_owed and any(re.fullmatch(_RECEIVED, letters_of(cell)) for cell in header.cells):
        raise UnreadableError(_ONE_COLUMN, header.line)


def _check_not_signs(column: int, header: Row, rows: list[Row]) -> None:
    """If the column beside the handicaps says who owes, leaving it would give those players a start."""
    marks = {row.cell(column).lower().rstrip(".") for row in rows} - {"", "scr", "scratch"}
    owed = {mark for mark in marks if re.fullmatch(f"-|o|{_OWED}", mark)}
    received = {mark for mark in marks if re.fullmatch(rf"\+|r|{_RECEIVED}", mark)}
    # By itself under another heading, a dash is a blank and "owes" is money.
    is_about_signs = received or letters_of(header.cell(column)) in ("", "sign")
    if owed and is_about_signs and marks == owed | received:
        raise UnreadableError(f"The signs are in {label(header, column)}. {_ONE_COLUMN}", header.line)


def _could_be(field: str, cells: list[str]) -> bool:
    if field == "rating":
        fitting = [c for c in cells if is_figure(c, field) and (read_rating(c) or 0) >= LOWEST_USUAL_RATING]
    else:
        fitting = [cell for cell in cells if field == "handicap" and is_figure(cell, field)]
    return bool(cells) and 2 * len(fitting) >= len(cells)


def _is_numbering(cells: list[str], columns: Columns) -> bool:
    """Rows are numbered from 0 or 1, though they may have been sorted, or some taken out."""
    numbers = [int(cell.rstrip(".")) for cell in cells if re.fullmatch(r"[0-9]{1,5}\.?", cell)]
    if 2 * len(numbers) <= len(cells):
        return False
    counts_up = all(after in (before + 1, 1) for before, after in pairwise(numbers))
    is_each_once = len(set(numbers)) == len(numbers)
    has_a_figure = bool(columns.keys() & {*FIGURES})
    return (counts_up and numbers[0] <= 1) or (
        is_each_once and (has_a_figure or max(numbers) <= 2 * len(numbers))
    )

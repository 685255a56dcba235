"""Reads a competition's entrants and its results from elsewhere, from CSV or a workbook.

Each function raises `UnreadableError` with the line, or returns what it read and notes on what it left.
"""

import re
from collections.abc import Callable
from itertools import pairwise

from scoreboard.club.roster_file import csv_rows, read_file, workbook
from scoreboard.club.roster_file.headings import HEADER_WITHIN, letters_of
from scoreboard.club.roster_file.table import FileRow, short
from scoreboard.files import csv_format
from scoreboard.model.competition import AGGREGATE, FRAMES, MOST_RESULTS, Result
from scoreboard.model.wording import listed
from scoreboard.snooker import UnreadableError
from scoreboard.snooker.text import read_name

_TEAM_HEADINGS = ("teams?(names?)?", "names?", "clubs?|entrants?|sides?|pubs?")
"""The best is first. Each is matched against a heading's letters, in lower case."""
_RESULT_HEADINGS = {
    "home": "home(team|side|player)?",
    "away": "away(team|side|player)?",
    "home_frames": "homeframes?(won)?|frameshome|homescore",
    "away_frames": "awayframes?(won)?|framesaway|awayscore",
}
_AGGREGATE_HEADINGS = {"home_aggregate": "homeagg(regate)?", "away_aggregate": "awayagg(regate)?"}
_TOTAL = r"(?i)(grand )?totals?\b:?"
_SEPARATED_SCORE = "[,;| ] *[0-9]+ *[,;| ] *[0-9]+$"


def read_players(data: bytes) -> tuple[list[str], list[str]]:
    """Reads the names from any file that would do as a roster."""
    reading = read_file(data)
    skipped = [
        f"Skipped line {row.line}, as not an entrant: {short(row.text, 60)}" for row in reading.skipped
    ]
    return [member.name for member in reading.members], skipped + reading.notes


def read_teams(data: bytes) -> tuple[list[str], list[str]]:
    """Reads a list of teams. A roster's reader would take "Railway Arms" or "Legion 2" for a title."""
    rows = _rows(data)
    if found := _team_heading(rows):
        header, column = found
        rows = [row for row in rows if row.line > header.line and row.cell(column) != header.cell(column)]
    else:
        column = _only_column(rows)
    teams: dict[str, str] = {}
    notes = []
    for row in rows:
        team = _name_in(row, column)
        if re.search(r"\w", team) and not re.fullmatch(_TOTAL, team):
            teams.setdefault(team.casefold(), team)
        else:
            notes.append(f"Skipped line {row.line}, which has no team: {short(row.text, 60)}")
    return list(teams.values()), notes


def _team_heading(rows: list[FileRow]) -> tuple[FileRow, int] | None:
    for pattern in _TEAM_HEADINGS:
        # A title may itself be "Teams", so the last such row is the header.
        for row in reversed(rows[:HEADER_WITHIN]):
            if (column := _column(row, pattern)) is not None:
                same = (above for above in rows if above.cells == row.cells)
                return next(same), column
    return None


def _only_column(rows: list[FileRow]) -> int:
    """Returns the column of a list that has no header, if it can be nothing but teams."""
    columns = {column for row in rows for column in row.cells}
    after_gaps = [row for above, row in pairwise(rows) if row.line > above.line + 1]
    if len(columns) > 1 or (len(rows) > 2 and after_gaps == rows[1:2]):
        raise UnreadableError("Put the heading team above the teams", rows[0].line)
    return columns.pop()


def read_results(data: bytes, entrant: Callable[[str], str]) -> tuple[list[Result], list[str]]:
    """Reads a row for each result. `entrant` gives a name as it was entered, or raises `UnreadableError`."""
    rows = _rows(data)
    header = max(rows[:HEADER_WITHIN], key=lambda row: len(_columns(row, _RESULT_HEADINGS)))
    columns = _columns(header, _RESULT_HEADINGS | _AGGREGATE_HEADINGS)
    if missing := [heading for heading in _RESULT_HEADINGS if heading not in columns]:
        raise UnreadableError(f"The header needs {listed(missing)}", header.line)
    for heading, pattern in _RESULT_HEADINGS.items():
        if sum(bool(re.fullmatch(pattern, letters_of(cell))) for cell in header.cells.values()) > 1:
            raise UnreadableError(f"Two columns could be {heading}: keep one", header.line)
    results: list[Result] = []
    notes = []
    for row in rows:
        cells = {heading: csv_format.plain(row.cell(column)) for heading, column in columns.items()}
        if row.line <= header.line or _columns(row, _RESULT_HEADINGS).keys() == _RESULT_HEADINGS.keys():
            continue
        if max(row.cells) > max(header.cells):
            reason = 'More cells than the header has. Put "quotes" round a cell with a comma'
            raise UnreadableError(reason, row.line)
        if len(row.cells) == 1 and re.search(_SEPARATED_SCORE, row.text):
            raise UnreadableError("Separate the cells as the header does", row.line)
        if not (cells["home_frames"] + cells["away_frames"]).strip("-"):
            notes.append(f"Skipped line {row.line}, which has no score: {short(row.text, 60)}")
        elif not cells["away"] and re.match(_TOTAL, row.text):
            notes.append(f"Skipped line {row.line}, as a total")
        elif len(results) == MOST_RESULTS:
            raise UnreadableError(f"A competition takes at most {MOST_RESULTS:,} results", row.line)
        else:
            try:
                results.append(result_of(cells, entrant))
            except UnreadableError as error:
                raise UnreadableError(error.reason, row.line) from None
    return results, notes if results else [*notes, "The file has no results"]


def result_of(cells: dict[str, str], entrant: Callable[[str], str]) -> Result:
    """Reads one result, from a row of a file or from the owner's form."""
    home, away = entrant(cells.get("home", "")), entrant(cells.get("away", ""))
    if home == away:
        raise UnreadableError(f"{cells['home']} is on both sides")
    sides = ("home", "away")
    frames = [FRAMES.read(cells.get(f"{side}_frames", ""), f"The {side} frames") for side in sides]
    aggregate = [0, 0]
    if any(map(cells.get, _AGGREGATE_HEADINGS)):
        aggregate = [AGGREGATE.read(cells.get(f"{side}_aggregate", ""), "An aggregate") for side in sides]
    return Result(home, away, (frames[0], frames[1]), (aggregate[0], aggregate[1]))


def _rows(data: bytes) -> list[FileRow]:
    table = workbook.read_table(data) if workbook.is_workbook(data) else csv_rows.read_table(data)
    if not table.rows:
        raise UnreadableError("There is nothing in the file")
    return table.rows


def _columns(row: FileRow, patterns: dict[str, str]) -> dict[str, int]:
    found = {heading: _column(row, pattern) for heading, pattern in patterns.items()}
    return {heading: column for heading, column in found.items() if column is not None}


def _column(row: FileRow, pattern: str) -> int | None:
    return next(
        (column for column, cell in row.cells.items() if re.fullmatch(pattern, letters_of(cell))), None
    )


def _name_in(row: FileRow, column: int) -> str:
    try:
        return read_name(csv_format.plain(row.cell(column)))
    except UnreadableError as error:
        raise UnreadableError(error.reason, row.line) from None

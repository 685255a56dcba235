"""players.csv: the roster as people edit it, in a spreadsheet or by hand."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Iterator
from difflib import get_close_matches

from scoreboard.member import Member
from scoreboard.records import csv_format
from scoreboard.records.roster import HANDICAPS, MOST_PLAYERS, RATINGS
from scoreboard.snooker import SnookerError, UnreadableError
from scoreboard.snooker.text import decode, plain_dashes, printable, read_name, read_number

FILE = "players.csv"
HEADER_WITHIN = 50
DELIMITERS = ",;\t|"

_HEADINGS = {
    **dict.fromkeys(("name", "names", "player", "players", "playername", "fullname"), "name"),
    **dict.fromkeys(("rating", "ratings", "elo"), "rating"),
    **dict.fromkeys(("handicap", "handicaps", "hcp", "hcap"), "handicap"),
}
_NO_NUMBER = ("", "-", "n/a", "#n/a", "na", "none", "null")
_STRAIGHT = str.maketrans("‘’‚“”„", "'''\"\"\"")
# Code fences and a terminal's colours come along with pasted text.
_PASTED = r"(?m)^```\w*$|\x1b\[[0-9;]*m"
_QUOTED_CELL = '"(?:[^"]|"")*+"|["“”„]((?:[^"“”„]|["“”„]{2})*+)["“”„]'
_FIGURE_IN_NAME = f"[^{DELIMITERS} ] *[{DELIMITERS}] *[+-]?[0-9]+ *([{DELIMITERS}]|$)"
_TOTALS = ("total", "totals", "grand total", "average")

Row = tuple[int, list[str]]


def write_roster(members: Iterable[Member]) -> bytes:
    rows = [(csv_format.text_cell(name), rating, handicap) for name, rating, handicap, *_ in members]
    return csv_format.header(Member._fields[:3]) + csv_format.lines(rows)


def read_roster(data: bytes) -> tuple[Member, ...]:
    """The players, of whom there is at least one. Raises `UnreadableError`, with the line."""
    lines = re.sub(_PASTED, "", plain_dashes(decode(data))).split("\n")
    start, delimiter, columns = _find_header([line.translate(_STRAIGHT) for line in lines])
    members: dict[str, tuple[int, Member]] = {}
    for line, row in _rows(lines, start, delimiter):
        name = dict(zip(columns, row, strict=False)).get("name", "")
        if _columns(row) == columns or name.lower().rstrip(":") in _TOTALS:
            continue
        try:
            member = _member(row, columns, delimiter)
        except SnookerError as error:
            raise UnreadableError(error.reason, line) from None
        first, known = members.setdefault(member.name.casefold(), (line, member))
        if known[1:] != member[1:]:
            raise UnreadableError(f"{member.name} is also on line {first}, with other figures", line)
        if len(members) > MOST_PLAYERS:
            raise UnreadableError(f"A roster has at most {MOST_PLAYERS:,} players", line)
    if not members:
        raise NoPlayersError("There are no players in the file")
    return tuple(member for _, member in members.values())


class NoPlayersError(UnreadableError):
    """A file with nothing in it, or only a header."""


def _find_header(lines: list[str]) -> tuple[int, str, list[str]]:
    """How many lines come before the players, the delimiter, and what each column holds."""
    filled = [(index, line) for index, line in enumerate(lines) if line.strip(DELIMITERS + ' "\xa0')]
    headers = []
    for index, line in filled[:HEADER_WITHIN]:
        for delimiter in DELIMITERS:
            columns = _columns([cell.strip('" ') for cell in line.split(delimiter)])
            if "name" in columns:
                headers.append((index + 1, delimiter, columns))
    if not headers:
        if any(re.search(r"[0-9,;\t|]", line.strip(DELIMITERS + " ")) for _, line in filled):
            raise UnreadableError("Start with a header, such as name,rating,handicap", filled[0][0] + 1)
        return 0, ",", ["name"]
    start, delimiter, columns = max(headers, key=lambda header: _likelihood(lines[header[0] - 1], header[2]))
    _check_header(lines[start - 1].split(delimiter), columns, start)
    return start, delimiter, columns


def _likelihood(line: str, columns: list[str]) -> tuple[int, bool, int]:
    """A title may itself be "Players", so the header is the line that looks most like one."""
    return len(set(columns) - {"", "?"}), "name" in line.lower(), len(columns)


def _check_header(row: list[str], columns: list[str], line: int) -> None:
    """A column is ignored only if it is clearly none of ours."""
    for field in Member._fields[:3]:
        if columns.count(field) > 1:
            raise UnreadableError(f"Two columns hold the {field}: keep one", line)
    for cell, column in zip(row, columns, strict=False):
        word = _word(cell)
        if word in ("surname", "lastname"):
            raise UnreadableError("Put each whole name in one column", line)
        for field in Member._fields[:3]:
            if (
                column == "?"
                and field not in columns
                and (field in word or get_close_matches(word, [field], 1, 0.8))
            ):
                raise UnreadableError(f"If {printable(cell)[:20]!r} is the {field}, head it {field}", line)


def _word(cell: str) -> str:
    return re.sub(r"\(.*\)|[\W_]", "", cell[:100].lower())


def _columns(row: list[str]) -> list[str]:
    """Each heading's meaning: a field of `Member`, "?" for a column of the club's own, "" for none."""
    columns = [_HEADINGS.get(_word(cell), "?") if cell.strip() else "" for cell in row]
    while columns and not columns[-1]:
        columns.pop()
    return columns


def _rows(lines: list[str], start: int, delimiter: str) -> Iterator[Row]:
    """The rows that hold anything, each with the number of its first line."""
    tidied = (_tidy_quotes(line, delimiter) + "\n" for line in lines[start:])
    reader = csv.reader(tidied, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = start + 1
    try:
        for row in reader:
            if len(row) == 1 and re.search(_FIGURE_IN_NAME, row[0]):
                raise UnreadableError("Separate the cells as the header does, with a heading for each", line)
            row = [printable(cell.translate(_STRAIGHT)) if cell else "" for cell in row]
            if any(row):
                yield line, row
            line = start + reader.line_num + 1
    except csv.Error:
        raise UnreadableError("A quotation mark is out of place, or a cell is too long", line) from None


def _tidy_quotes(line: str, delimiter: str) -> str:
    """Curly quotes round a whole cell become CSV's, and any others stay part of its text.

    Spaces round a quoted cell go, because the reader would take them for a broken one.
    """

    def tidy(cell: re.Match[str]) -> str:
        return cell[1] if cell[2] is None else cell[1].translate(_STRAIGHT)

    return re.sub(f"(?<![^{delimiter}])[ \xa0]*+({_QUOTED_CELL})[ \xa0]*+(?![^{delimiter}])", tidy, line)


def _member(row: list[str], columns: list[str], delimiter: str) -> Member:
    if delimiter == "," and "rating" in columns:
        rating = ",".join(row[columns.index("rating") :][:2])
        if re.fullmatch(r"[1-9],[0-9]{3}", rating):
            raise UnreadableError(f"{rating} could be one number or two: write a rating with no comma")
    if any(row[len(columns) :]):
        raise UnreadableError('More cells than the header has. Put "quotes" round a cell with a comma')
    given = dict(zip(columns, row, strict=False))
    name = read_name(csv_format.plain(given.get("name", "")))
    if not name:
        raise UnreadableError("The name is missing")
    return Member(
        name,
        _number(given.get("rating", ""), "A rating", RATINGS),
        _number(given.get("handicap", ""), "A handicap", HANDICAPS),
    )


def _number(cell: str, what: str, limits: tuple[int, int]) -> int | None:
    text = unicodedata.normalize("NFKC", cell).removeprefix("'")
    if re.fullmatch(r"-?[0-9](\.[0-9]{1,9})?[eE]\+?0?[0-3]", text):
        text = f"{float(text):.6f}".rstrip("0").rstrip(".")
    return None if text.lower() in _NO_NUMBER else read_number(text, what, *limits)

"""Reads the members from a roster's rows, and passes over its titles and totals."""

import re
from collections.abc import Iterator
from itertools import pairwise

from scoreboard.club.roster import MOST_PLAYERS
from scoreboard.club.roster_file.columns import Columns, choose_columns, label
from scoreboard.club.roster_file.figures import (
    ends_in_handicap,
    is_blank,
    is_figure,
    read_handicap,
    read_rating,
)
from scoreboard.club.roster_file.headings import (
    FIGURES,
    NAMES,
    Fit,
    field_of,
    fields_in,
    find_header,
    heading_of,
)
from scoreboard.club.roster_file.table import MOST_COLUMNS, FileRow, FileTable, NoPlayersError, Reading, short
from scoreboard.files import csv_format
from scoreboard.model.member import Member, name_key
from scoreboard.snooker import SnookerError, UnreadableError
from scoreboard.snooker.rules import LONGEST_NAME
from scoreboard.snooker.text import read_name

_MEANINGS = {"first": "first name", "was": "earlier names"}
_FORMULA_ERROR = r"#(REF!|NAME\?|VALUE!|DIV/0!|N/A|NUM!|NULL!)"
_NOT_JUNIOR = "|no?|false|0|adult|senior|public"
_TOTAL = (
    r"(grand |sub-? ?)?(totals?|average|avg|count|sum)( (of )?(players|members|handicap|rating))?:?"
    r"|(number|no\.?) of \w+:?|(max(imum)?|min(imum)?|highest|lowest)\.? (handicap|rating|break):?"
)
_TITLE_WORDS = (
    "players|members|entries|juniors|seniors|ladies|veterans|reserves|guests|handicaps|ratings|roster|list"
    "|men|gents|women|subs|additions|night|wmc|institute|legion|inn|arms"
    "|season|league|division|div|section|group|team|club|snooker|billiards|total|updated|20[2-9][0-9]"
)
_TITLE = rf"\b({_TITLE_WORDS})\b|:( |$)|^[-=*#_~]+[-=*#_~ ]|^[\W_]+$|^\(.*\)$|(\S+ ){{7}}"
"""A cell that stands alone is a title if it has such a word, a colon, a ruled line or eight words."""


def read_players(table: FileTable) -> Reading:
    reading = Reading(sheet=table.sheet)
    found: dict[str, tuple[int, Member]] = {}
    for header, rows in _lists(table.rows, reading):
        for line, member in _read_list(header, rows, reading):
            first, known = found.setdefault(name_key(member.name), (line, member))
            if (known.rating, known.handicap) != (member.rating, member.handicap):
                raise UnreadableError(f"{member.name} is also on line {first}, with other figures", line)
            if known is not member:
                found[name_key(member.name)] = first, known._replace(junior=known.junior or member.junior)
                reading.notes.append(f"{member.name} is on lines {first} and {line}: the first is used")
            if len(found) > MOST_PLAYERS:
                raise UnreadableError(f"A roster has at most {MOST_PLAYERS:,} players", line)
    if not found:
        raise NoPlayersError("There are no players in the file")
    _check_earlier_names(found)
    reading.members = tuple(member for _, member in found.values())
    reading.left = [column for column in dict.fromkeys(reading.left) if column not in reading.used]
    reading.skipped.sort(key=lambda row: row.line)
    return reading


def _lists(rows: list[FileRow], reading: Reading) -> Iterator[tuple[FileRow, list[FileRow]]]:
    """Yields each header with its rows. A sheet may hold several lists, one below another or side by side."""
    header = find_header(rows)
    if header is None:
        yield from _plain_list(rows, reading)
        return
    titles = rows[: rows.index(header)]
    _check_row_above(titles, header)
    reading.skipped += titles
    lists: list[tuple[FileRow, list[FileRow]]] = [(header, [])]
    for row in rows[len(titles) + 1 :]:
        if len(fields_in(row)) > 1:
            lists.append((row, []))
        elif row.cells != header.cells:
            lists[-1][1].append(row)
    for header, below in lists:
        yield from _side_by_side(header, below)


def _plain_list(rows: list[FileRow], reading: Reading) -> Iterator[tuple[FileRow, list[FileRow]]]:
    """Makes up the header for a list of names alone. Nothing says what a figure beside a name would be."""
    names: list[FileRow] = []
    for row in rows:
        (reading.skipped if len(row.cells) == 1 and _is_title(row.text) else names).append(row)
    columns = {column for row in names for column in row.cells}
    # In "Player 1", "Player 2" and so on, the figure can only be part of the name.
    stems = {row.text.rstrip("0123456789") for row in names}
    is_numbered = len(names) > 1 and len(stems) == 1 and stems.pop().strip().isalpha()
    if len(columns) > 1 or (not is_numbered and any(re.search("[0-9]", row.text) for row in names)):
        raise UnreadableError("Start with a header, such as name,rating,handicap", rows[0].line)
    if len(names) > 2:
        after_gaps = [row for above, row in pairwise(names) if row.line > above.line + 1]
        in_capitals = [row for row in names if _is_in_capitals(row.text)]
        if (after_gaps == names[1:2] and " " in names[0].text) or in_capitals == names[:1]:
            reason = f"{short(names[0].text)!r} may be a title: put the heading name above the players"
            raise UnreadableError(reason, names[0].line)
    if names:
        yield FileRow(0, {columns.pop(): "name"}), names


def _check_row_above(titles: list[FileRow], header: FileRow) -> None:
    """Refuses a header of two rows in which only the upper one says "Handicap" or "Rating"."""
    if titles and titles[-1].line == header.line - 1:
        for column, cell in titles[-1].cells.items():
            field, fit = heading_of(cell)
            if field in {*FIGURES} - fields_in(header) and fit is Fit.SURE and column > min(header.cells):
                reason = f"Put the heading {field} in the row of the other headings"
                raise UnreadableError(reason, titles[-1].line)


def _side_by_side(header: FileRow, rows: list[FileRow]) -> Iterator[tuple[FileRow, list[FileRow]]]:
    """Splits the rows into a list for each time that the same fields are headed again."""

    def part(row: FileRow, start: int, end: int) -> FileRow:
        return FileRow(
            row.line, {column: cell for column, cell in row.cells.items() if start <= column < end}
        )

    fields = {column: field_of(cell) for column, cell in header.cells.items() if field_of(cell)}
    starts = [column for column in sorted(fields) if fields[column] == fields[min(fields)]]
    spans = list(pairwise([0, *starts[1:], MOST_COLUMNS]))
    kinds = [fields_in(part(header, *span)) for span in spans]
    if len(kinds[0]) < 2 or any(kind != kinds[0] for kind in kinds):
        spans = [(0, MOST_COLUMNS)]
    for span in spans:
        yield part(header, *span), [piece for row in rows if (piece := part(row, *span)).cells]


def _read_list(header: FileRow, rows: list[FileRow], reading: Reading) -> Iterator[tuple[int, Member]]:
    kept: list[FileRow] = []
    for row in rows:
        (reading.skipped if _is_sub_heading(row, header) else kept).append(row)
    columns = choose_columns(header, kept)
    players: list[FileRow] = []
    for row in kept:
        (players if _is_player(row, columns) else reading.skipped).append(row)
    if header.line:
        reading.used |= {label(header, at): _MEANINGS.get(field, field) for field, at in columns.items()}
    reading.fields |= columns.keys() & Member._fields
    filled = {column for row in players for column in row.cells}
    reading.left += [label(header, column) for column in sorted(filled - {*columns.values()})]
    reading.lone_names += _lone_names(players)
    marked = [row for row in players if ends_in_handicap(_name(row, columns))]
    if "handicap" not in columns and 2 * len(marked) > len(players):
        raise UnreadableError(
            "The names end in handicaps: give those a column, headed handicap", marked[0].line
        )
    for row in players:
        try:
            member = _member(row, columns, reading)
            _check_no_figure_is_lost(member, row, header, columns)
        except SnookerError as error:
            raise UnreadableError(error.reason, row.line) from None
        yield row.line, member


def _is_title(cell: str) -> bool:
    # Brackets after a name, as in "Ada (A team)", do not make it a title.
    return bool(re.search(_TITLE, re.sub(r"(?<=\w) ?\(.*\)$", "", cell[:120].lower())))


def _is_sub_heading(row: FileRow, header: FileRow) -> bool:
    """Says whether a row is a title alone, or one with the heading of a figure again beside it."""
    if len(row.cells) == 1:
        return _is_title(row.text)
    return any(cell == header.cell(at) and field_of(cell) in FIGURES for at, cell in row.cells.items())


def _is_player(row: FileRow, columns: Columns) -> bool:
    """Says whether a row is a player's. One with figures and no name is, so that it is refused, not lost."""
    has_figures = not all(is_blank(row.cell(columns.get(field))) for field in FIGURES)
    if name := _name(row, columns)[:120].lower():
        is_heading = re.fullmatch(r".*:|(division|div\.?|section|group|team) \w{1,5}", name)
        return not re.fullmatch(_TOTAL, name) and (has_figures or not is_heading)
    return has_figures and not any(re.fullmatch(_TOTAL, cell.lower()) for cell in row.cells.values())


def _lone_names(players: list[FileRow]) -> list[str]:
    """Lists the names that stand alone where most have more, and refuses one that is set out as a heading."""
    lone = [row.text for row in players if len(row.cells) == 1]
    if 2 * len(lone) > len(players):
        return []
    others_in_capitals = any(_is_in_capitals(row.text) for row in players if len(row.cells) > 1)
    for at, (row, below) in enumerate(pairwise(players)):
        if len(row.cells) == 1 and len(below.cells) > 1 and below.line == row.line + 1:
            is_after_gap = at > 0 and row.line > players[at - 1].line + 1
            if is_after_gap or (_is_in_capitals(row.text) and not others_in_capitals):
                reason = f"{short(row.text)!r} may be a heading: end it with a colon, or give it a handicap"
                raise UnreadableError(reason, row.line)
    return lone if 2 * len(lone) < len(players) else []


def _is_in_capitals(text: str) -> bool:
    # Two or three capitals, such as JJ, are somebody's initials.
    return text.isupper() and len(text) not in (2, 3)


def _member(row: FileRow, columns: Columns, reading: Reading) -> Member:
    name = read_name(_name(row, columns))
    if not name:
        raise UnreadableError("The name is missing")
    if re.search(_FORMULA_ERROR, name):
        raise UnreadableError(f"The name is a formula's error, {name}")
    team = _text(row, columns.get("team"))
    if len(team) > LONGEST_NAME:
        reading.notes.append(f"The team on line {row.line} is cut to {LONGEST_NAME} characters")
    was = [read_name(one) for one in _text(row, columns.get("was")).split(";")]
    if any("," in one for one in was):
        reading.notes.append(
            f"On line {row.line}, a comma is part of the earlier name: a semicolon parts two"
        )
    return Member(
        name,
        read_rating(row.cell(columns.get("rating"))),
        read_handicap(row.cell(columns.get("handicap"))),
        team[:LONGEST_NAME].rstrip(),
        tuple(dict.fromkeys(one for one in was if one and one != name)),
        # Any mark but a plain no counts, since it is worse to show a child's name than to hide another's.
        junior=not re.fullmatch(_NOT_JUNIOR, _text(row, columns.get("junior")).lower()),
    )


def _text(row: FileRow, column: int | None) -> str:
    cell = row.cell(column)
    return "" if cell.lower() in ("-", "n/a", "#n/a", "none") else csv_format.plain(cell)


def _name(row: FileRow, columns: Columns) -> str:
    """Joins the first name, the name and the surname, leaving out a part that a whole name already has."""
    name, first, surname = (csv_format.plain(row.cell(columns.get(field))) for field in NAMES)
    words = f" {name.casefold().replace(',', ' ')} " if " " in name else ""
    first, surname = ("" if f" {part.casefold()} " in words else part for part in (first, surname))
    return " ".join(filter(None, (first, name, surname)))


def _check_no_figure_is_lost(member: Member, row: FileRow, header: FileRow, columns: Columns) -> None:
    """Refuses a blank under "New handicap" beside an old figure, since the blank may mean "no change"."""
    for field in FIGURES:
        is_newer = re.search(r"(?i)\b(new|current|revised|latest)\b|[0-9]", header.cell(columns.get(field)))
        if is_newer and getattr(member, field) is None:
            for at, cell in row.cells.items():
                if field_of(header.cell(at)) == field and is_figure(cell, field):
                    other = label(header, at)
                    raise UnreadableError(
                        f"{member.name} has a {field} only under {other!r}: keep one column"
                    )


def _check_earlier_names(found: dict[str, tuple[int, Member]]) -> None:
    """Refuses a name that two players claim, since the records could not tell whose its matches were."""
    owners = {name: member for name, (_, member) in found.items()}
    for line, member in found.values():
        for name in member.was:
            if (owner := owners.setdefault(name_key(name), member)) is not member:
                reason = f"{short(name)!r} is a name of both {member.name} and {owner.name}: keep one"
                raise UnreadableError(reason, line)

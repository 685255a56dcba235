"""Reads the players from a table's rows."""

import re
from collections.abc import Iterator
from itertools import pairwise

from scoreboard.club.roster import MOST_PLAYERS
from scoreboard.club.roster_file.columns import Columns, check_row_above, choose_columns, label, rival_columns
from scoreboard.club.roster_file.figures import (
    ends_in_handicap,
    is_blank,
    is_figure,
    read_handicap,
    read_rating,
)
from scoreboard.club.roster_file.headings import FIGURES, NAMES, fields_in, heading_of
from scoreboard.club.roster_file.table import NoPlayersError, Reading, Row, Table, short
from scoreboard.club.roster_file.titles import check_lone_names, is_surely_title, is_title, is_total
from scoreboard.files import csv_format
from scoreboard.model.member import Member
from scoreboard.snooker import SnookerError, UnreadableError
from scoreboard.snooker.rules import LONGEST_NAME
from scoreboard.snooker.text import read_name

_MEANINGS = {"first": "first name", "was": "earlier names"}
_FORMULA_ERROR = r"#(?:REF!|NAME\?|VALUE!|DIV/0!|N/A|NUM!|NULL!)"


def read_players(table: Table) -> Reading:
    reading = Reading(sheet=table.sheet, skipped=list(table.titles))
    found: dict[str, tuple[int, Member]] = {}
    for header, rows in _lists(table):
        for line, member in _read_list(header, rows, table, reading):
            first, known = found.setdefault(member.name.casefold(), (line, member))
            if (known.rating, known.handicap) != (member.rating, member.handicap):
                raise UnreadableError(f"{member.name} is also on line {first}, with other figures", line)
            if known is not member:
                reading.notes.append(f"{member.name} is on lines {first} and {line}: the first is used")
            if len(found) > MOST_PLAYERS:
                raise UnreadableError(f"A roster has at most {MOST_PLAYERS:,} players", line)
    if not found:
        raise NoPlayersError("There are no players in the file")
    _check_earlier_names(found)
    reading.members = tuple(member for _, member in found.values())
    reading.left = [column for column in dict.fromkeys(reading.left) if column not in reading.used]
    reading.skipped.sort()
    return reading


def _lists(table: Table) -> Iterator[tuple[Row, list[Row]]]:
    """Each header with its rows. A sheet may hold several lists, one below another or side by side."""
    if table.header is None:
        yield Row(0, ["name"]), table.rows
        return
    lists: list[tuple[Row, list[Row]]] = [(table.header, [])]
    fields = _fields(table.header)
    for row in table.rows:
        if _fields(row) == fields:
            continue
        if len(fields_in(row.cells)) > 1:
            lists.append((row, []))
            fields = _fields(row)
        else:
            lists[-1][1].append(row)
    for header, rows in lists:
        yield from _side_by_side(header, rows)


def _fields(row: Row) -> dict[int, str]:
    return {column: heading_of(cell).field for column, cell in enumerate(row.cells) if cell}


def _side_by_side(header: Row, rows: list[Row]) -> Iterator[tuple[Row, list[Row]]]:
    """Each list keeps its place, with the others' cells emptied, so that messages name the right column."""
    fields = {column: field for column, field in _fields(header).items() if field}
    starts = [column for column, field in fields.items() if field == fields[min(fields)]]
    spans = list(pairwise([0, *starts[1:], max(len(row.cells) for row in [header, *rows])]))
    kinds = [fields_in(header.cells[start:end]) for start, end in spans]
    if len(spans) == 1 or len(kinds[0]) < 2 or any(kind != kinds[0] for kind in kinds):
        yield header, rows
        return
    for start, end in spans:
        margin = [""] * start
        parts = [Row(row.line, margin + row.cells[start:end]) for row in rows if any(row.cells[start:end])]
        yield Row(header.line, margin + header.cells[start:end]), parts


def _read_list(header: Row, rows: list[Row], table: Table, reading: Reading) -> Iterator[tuple[int, Member]]:
    kept: list[Row] = []
    for row in rows:
        (reading.skipped if _is_heading(row, header) else kept).append(row)
    if table.delimiter:
        _check_commas(header, kept, table.delimiter)
    columns = choose_columns(header, kept)
    if table.titles:
        check_row_above(table.titles[-1], header, columns)
    if table.header:
        reading.used |= {label(header, at): _MEANINGS.get(field, field) for field, at in columns.items()}
    players: list[Row] = []
    for row in kept:
        (players if _is_player(row, columns) else reading.skipped).append(row)
    filled = {column for row in players for column, cell in enumerate(row.cells) if cell}
    reading.left += [label(header, column) for column in sorted(filled - {*columns.values()})]
    lone = {row.line for row in players if sum(map(bool, row.cells)) == 1}
    if 2 * len(lone) < len(players):
        reading.lone_names += [row.text for row in players if row.line in lone]
    if "handicap" not in columns:
        _check_no_handicaps_in_names(players, columns)
    others = rival_columns(header, columns)
    check_lone_names(players, lone, table.header is not None)
    for row in players:
        try:
            member = _member(row, columns, reading)
            _check_figures_left(member, row, header, others)
        except SnookerError as error:
            raise UnreadableError(error.reason, row.line) from None
        yield row.line, member


def _check_no_handicaps_in_names(players: list[Row], columns: Columns) -> None:
    marked = [row for row in players if ends_in_handicap(_name(row, columns))]
    if 2 * len(marked) > len(players):
        raise UnreadableError(
            "The names end in handicaps: give those a column, headed handicap", marked[0].line
        )


def _check_figures_left(member: Member, row: Row, header: Row, others: dict[int, str]) -> None:
    """A blank under "New handicap" may mean "no change", so the old figure is not dropped on a guess."""
    for column, field in others.items():
        if getattr(member, field) is None and is_figure(row.cell(column), field):
            raise UnreadableError(
                f"{member.name} has a {field} only under {label(header, column)!r}: keep one column"
            )


def _is_heading(row: Row, header: Row) -> bool:
    """A title alone in its row, perhaps with the headings of the figures again beside it."""
    filled = [cell for cell in row.cells if cell]
    if len(filled) == 1:
        return is_title(filled[0])
    return any(
        cell and cell == header.cell(column) and heading_of(cell).field in FIGURES
        for column, cell in enumerate(row.cells)
    )


def _is_player(row: Row, columns: Columns) -> bool:
    """A row with figures and no name is kept, to be refused, because a player would otherwise be lost."""
    has_figures = not all(is_blank(row.cell(columns.get(field))) for field in FIGURES)
    if name := _name(row, columns):
        return not is_total(name) and (has_figures or not is_surely_title(name))
    return has_figures and not any(map(is_total, row.cells))


def _check_commas(header: Row, rows: list[Row], delimiter: str) -> None:
    """A separator in a cell that has no quotes moves the rest of the row into the wrong columns."""
    ratings = [column for column, field in _fields(header).items() if field == "rating"]
    for row in rows:
        for column in ratings if delimiter == "," else ():
            rating = f"{row.cell(column)},{row.cell(column + 1)}"
            if re.fullmatch(r"[1-9],[0-9]{3}(?:\.[0-9]+)?", rating):
                reason = f"{rating} could be one number or two: write a rating with no comma"
                raise UnreadableError(reason, row.line)
        if any(row.cells[len(header.cells) :]):
            reason = 'More cells than the header has. Put "quotes" round a cell with a comma'
            raise UnreadableError(reason, row.line)


def _member(row: Row, columns: Columns, reading: Reading) -> Member:
    name = read_name(_name(row, columns))
    if not name:
        raise UnreadableError("The name is missing")
    if re.search(_FORMULA_ERROR, name):
        raise UnreadableError(f"The name is a formula's error, {name}")
    team = _text(row, columns.get("team"))
    if len(team) > LONGEST_NAME:
        reading.notes.append(f"The team on line {row.line} is cut to {LONGEST_NAME} characters")
        team = team[:LONGEST_NAME].rstrip()
    was = [read_name(one) for one in _text(row, columns.get("was")).split(";")]
    if any("," in one for one in was):
        reading.notes.append(
            f"On line {row.line}, a comma is part of the earlier name: a semicolon parts two"
        )
    return Member(
        name,
        read_rating(row.cell(columns.get("rating"))),
        read_handicap(row.cell(columns.get("handicap"))),
        team,
        tuple(dict.fromkeys(one for one in was if one and one != name)),
    )


def _text(row: Row, column: int | None) -> str:
    cell = row.cell(column)
    return "" if cell.lower() in ("-", "n/a", "#n/a", "none") else csv_format.plain(cell)


def _name(row: Row, columns: Columns) -> str:
    """A first name or a surname is added to the name, unless the name already has it."""
    name, first, surname = (csv_format.plain(row.cell(columns.get(field))) for field in NAMES)
    words = f" {name.casefold().replace(',', ' ')} "
    is_whole = " " in name
    if is_whole and f" {first.casefold()} " in words:
        first = ""
    if is_whole and f" {surname.casefold()} " in words:
        surname = ""
    return " ".join(filter(None, (first, name, surname)))


def _check_earlier_names(found: dict[str, tuple[int, Member]]) -> None:
    """The records could not tell whose matches were played under a name that two players claim."""
    owners = {name: member for name, (_, member) in found.items()}
    for line, member in found.values():
        for name in member.was:
            if (owner := owners.setdefault(name.casefold(), member)) is not member:
                reason = f"{short(name)!r} is a name of both {member.name} and {owner.name}: keep one"
                raise UnreadableError(reason, line)

"""Takes former names, and juniors' names, out of the files that keep each name as it was played."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from dataclasses import replace

from scoreboard.files import csv_format
from scoreboard.model.inputs import Amendment
from scoreboard.model.member import reference
from scoreboard.records.aliases import Aliases
from scoreboard.records.match import Match
from scoreboard.snooker import Rules

_NAME_COLUMNS = ("player", "player_a", "player_b", "winner")
_AND = " & "


def in_match(match: Match, shown_as: Callable[[str], str]) -> Match:
    """Returns the match with each name changed by `shown_as`, which is given its `reference`."""
    members = match.journal.members

    def shown(name: str) -> str:
        return shown_as(reference(name, members.get(name, "")))

    def rules(old: Rules) -> Rules:
        return replace(old, names=tuple(map(shown, old.names)))

    def amendment(old: Amendment) -> Amendment:
        return old._replace(players=tuple((seat, shown(name)) for seat, name in old.players))

    journal = copy(match.journal)
    journal.rules = rules(journal.rules)
    journal.members = {shown(name): member_id for name, member_id in members.items()}
    return match._replace(
        journal=journal,
        rules=rules(match.rules),
        amendment=amendment(match.amendment),
        amendments=[(date, amendment(one)) for date, one in match.amendments],
    )


def in_spreadsheet(pieces: Iterable[bytes], aliases: Aliases) -> Iterator[bytes]:
    """Renames the players of a CSV file whose pieces are whole rows, the first of them its header."""
    columns: list[int] | None = None
    for piece in pieces:
        rows = list(csv.reader(io.StringIO(piece.decode())))
        if columns is None:
            columns = [at for at, heading in enumerate(rows[0]) if heading in _NAME_COLUMNS]
            yield piece
            continue
        cells = {cell: _todays_cell(cell, aliases) for cell in {row[at] for row in rows for at in columns}}
        for row in rows:
            for at in columns:
                row[at] = cells[row[at]]
        yield piece if all(old == new for old, new in cells.items()) else csv_format.lines(rows)


def _todays_cell(cell: str, aliases: Aliases) -> str:
    name = csv_format.plain(cell)
    if (today := aliases.today(name)) == name:
        # In doubles, a side's two names share a cell.
        today = _AND.join(map(aliases.today, name.split(_AND)))
    return cell if today == name else csv_format.text_cell(today)

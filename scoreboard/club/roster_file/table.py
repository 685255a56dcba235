"""The rows of a roster's file, and the result of reading them."""

from dataclasses import dataclass, field
from typing import NamedTuple

from scoreboard.model.member import Member
from scoreboard.snooker import UnreadableError
from scoreboard.snooker.text import plain_dashes, printable

MOST_ROWS = 10_000
MOST_COLUMNS = 500
STRAIGHT_QUOTES = str.maketrans("‘’‚“”„", "'''\"\"\"")


class NoPlayersError(UnreadableError):
    """The file has nothing in it, or only a header."""


class FileRow(NamedTuple):
    line: int
    cells: dict[int, str]
    """The cells that hold anything, by column from 0."""

    def cell(self, column: int | None) -> str:
        return "" if column is None else self.cells.get(column, "")

    @property
    def text(self) -> str:
        return ", ".join(self.cells.values())


class FileTable(NamedTuple):
    rows: list[FileRow]
    """The rows that hold anything."""
    sheet: str = ""
    """The sheet's name, if there were others to choose from."""


@dataclass
class Reading:
    """The members in a file, with what was used and what was passed over."""

    members: tuple[Member, ...] = ()
    fields: set[str] = field(default_factory=lambda: {"name"})
    """The fields of `Member` that the file has a column for, even an empty one."""
    sheet: str = ""
    used: dict[str, str] = field(default_factory=dict)
    """Each heading that was used, and what it was taken for."""
    left: list[str] = field(default_factory=list)
    """The columns that hold something, and were not used."""
    skipped: list[FileRow] = field(default_factory=list)
    lone_names: list[str] = field(default_factory=list)
    """The players with only a name, where most have more. Any of them could be a sub-heading."""
    notes: list[str] = field(default_factory=list)


def add_row(rows: list[FileRow], line: int, cells: dict[int, str]) -> None:
    """Adds a row, with plain quotes, dashes and spaces, unless it is empty. Refuses one past the limits."""
    if not any(cells.values()):
        return
    if any("\x1b" in cell for cell in cells.values()):
        raise UnreadableError("This line has a terminal's colour codes: delete them", line)
    tidied = {
        at: printable(plain_dashes(cell).translate(STRAIGHT_QUOTES)) for at, cell in cells.items() if cell
    }
    if filled := {at: cell for at, cell in tidied.items() if cell}:
        if max(filled) >= MOST_COLUMNS:
            raise UnreadableError(f"A roster has at most {MOST_COLUMNS} columns", line)
        if len(rows) == MOST_ROWS:
            raise UnreadableError(f"A roster has at most {MOST_ROWS:,} rows")
        rows.append(FileRow(line, filled))


def short(text: str, most: int = 24) -> str:
    return text if len(text) <= most else f"{text[: most - 2].rstrip()}.."

"""What passes between the steps of reading a roster."""

from dataclasses import dataclass, field
from typing import NamedTuple

from scoreboard.model.member import Member
from scoreboard.snooker import UnreadableError
from scoreboard.snooker.text import plain_dashes, printable

MOST_ROWS = 10_000
MOST_COLUMNS = 500
STRAIGHT_QUOTES = str.maketrans("‘’‚“”„", "'''\"\"\"")


class NoPlayersError(UnreadableError):
    """A file with nothing in it, or only a header."""


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    @property
    def text(self) -> str:
        return ", ".join(filter(None, self.cells))


class Table(NamedTuple):
    """The rows that hold anything."""

    titles: list[Row]
    header: Row | None
    rows: list[Row]
    delimiter: str = ""
    """Empty for a workbook, whose cells cannot run into each other."""
    sheet: str = ""
    """The sheet's name, if there were others to choose from."""


@dataclass
class Reading:
    members: tuple[Member, ...] = ()
    sheet: str = ""
    used: dict[str, str] = field(default_factory=dict)
    """Each heading that was used, and what it was taken for."""
    left: list[str] = field(default_factory=list)
    """The columns that hold something, and were not used."""
    skipped: list[Row] = field(default_factory=list)
    lone_names: list[str] = field(default_factory=list)
    """The players with only a name, where most have more. Any of them could be a sub-heading."""
    notes: list[str] = field(default_factory=list)


def tidy(cell: str) -> str:
    return printable(plain_dashes(cell).translate(STRAIGHT_QUOTES)) if cell else ""


def short(text: str, most: int = 24) -> str:
    return text if len(text) <= most else f"{text[: most - 2].rstrip()}.."

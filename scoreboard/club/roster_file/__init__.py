"""Reads a roster as a club keeps it, from CSV or from a workbook.

`text` and `workbook` turn a file into a `Table` of cells. `headings` knows what a heading may mean,
`columns` chooses which to use, `titles` finds the rows that are not players, and `players` reads the
rest. Whatever is passed over is noted in the `Reading`, which `summary` puts into words.
"""

from scoreboard.club.roster_file import text, workbook
from scoreboard.club.roster_file.players import read_players
from scoreboard.club.roster_file.table import NoPlayersError, Reading

__all__ = ["NoPlayersError", "Reading", "read_file"]


def read_file(data: bytes) -> Reading:
    """There is at least one player. Raises `UnreadableError`, with the line."""
    return read_players(workbook.read_table(data) if workbook.is_workbook(data) else text.read_table(data))

"""Reads a roster as a club keeps it, from CSV or from a workbook.

`csv_rows` and `workbook` turn a file into rows of cells. `headings` finds the header and chooses the
columns, `figures` reads ratings and handicaps, and `players` makes the members. What is ambiguous is
refused with its line. What is passed over is noted, and `summary` words it for the owner's preview.
"""

from scoreboard.club.roster_file import csv_rows, workbook
from scoreboard.club.roster_file.players import read_players
from scoreboard.club.roster_file.table import NoPlayersError, Reading
from scoreboard.club.roster_file.workbook import LARGEST_WORKBOOK

__all__ = ["LARGEST_WORKBOOK", "NoPlayersError", "Reading", "read_file"]


def read_file(data: bytes) -> Reading:
    """Reads at least one player from the file, or raises `UnreadableError` with the line."""
    if workbook.is_workbook(data):
        return read_players(workbook.read_table(data))
    return read_players(csv_rows.read_table(data))

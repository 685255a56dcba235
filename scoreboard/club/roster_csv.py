"""Writes the roster as players.csv, for people to edit."""

from collections.abc import Iterable

from scoreboard.club.roster_file import read_file
from scoreboard.files import csv_format
from scoreboard.files.csv_format import text_cell
from scoreboard.model.member import Member

FILE = "players.csv"


def write_roster(members: Iterable[Member]) -> bytes:
    rows = [
        (text_cell(one.name), one.rating, one.handicap, text_cell(one.team), text_cell("; ".join(one.was)))
        for one in members
    ]
    return csv_format.header(Member._fields) + csv_format.lines(rows)


def read_roster(data: bytes) -> tuple[Member, ...]:
    """Reads only the members of a roster's file."""
    return read_file(data).members

"""Writes the roster as players.csv, for people to edit."""

from collections.abc import Sequence

from scoreboard.files import csv_format
from scoreboard.files.csv_format import text_cell
from scoreboard.model.member import Member

FILE = "players.csv"
COLUMNS = ("name", "rating", "handicap", "team", "was", "junior")


def write_roster(members: Sequence[Member]) -> bytes:
    """Writes the file. It has the column `junior` only once somebody is marked."""
    columns = COLUMNS if any(one.junior for one in members) else COLUMNS[:-1]
    return csv_format.header(columns) + csv_format.lines(_row(one)[: len(columns)] for one in members)


def _row(member: Member) -> csv_format.Row:
    name, team, was = map(text_cell, (member.name, member.team, "; ".join(member.was)))
    return name, member.rating, member.handicap, team, was, "yes" if member.junior else ""

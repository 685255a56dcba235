"""Works out the roster that a file would give this board."""

from pathlib import Path

from scoreboard.club import roster
from scoreboard.club.roster_file import Reading
from scoreboard.model.member import Member, from_file


def roster_from(reading: Reading, data: Path) -> tuple[Member, ...]:
    return from_file(roster.load_known(data), reading.members, reading.fields)

"""Works out the roster that a file would give this board."""

from pathlib import Path

from scoreboard.club import roster
from scoreboard.club.forgotten import Forgotten
from scoreboard.club.roster_file import Reading
from scoreboard.model.member import Member, from_file


def roster_from(reading: Reading, data: Path, may_rejoin: bool = False) -> tuple[Member, ...]:
    """Leaves out whoever has been forgotten, unless he `may_rejoin`, and adds a note to say so."""
    members = from_file(roster.load_known(data), reading.members, reading.fields)
    kept = members if may_rejoin else Forgotten.of(data).in_members(members)
    for name in sorted({one.name for one in members} - {one.name for one in kept}):
        reading.notes.append(f"{name} is left out, as somebody whom the board has forgotten")
    return kept

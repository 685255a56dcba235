"""One row of the club's roster."""

from typing import NamedTuple


class Member(NamedTuple):
    """A player on the club's roster. A new field goes last, and is empty by default."""

    name: str
    rating: int | None = None
    handicap: int | None = None
    """None if it is not known, which is not the same as scratch."""
    team: str = ""
    was: tuple[str, ...] = ()
    """The names under which this player's earlier matches were recorded."""

"""One row of the club's roster."""

from typing import NamedTuple


class Member(NamedTuple):
    """A player on the club's roster."""

    name: str
    rating: int | None = None
    handicap: int | None = None

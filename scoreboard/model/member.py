"""The members on a club's roster, and what a new roster changes."""

from collections.abc import Sequence
from typing import NamedTuple


class Member(NamedTuple):
    """A player on the club's roster. Every field but the name is empty by default."""

    name: str
    rating: int | None = None
    handicap: int | None = None
    """None if it is not known, which is not the same as scratch."""
    team: str = ""
    was: tuple[str, ...] = ()
    """The names under which this player's earlier matches were recorded."""


class RosterChanges(NamedTuple):
    """The names of the members whom a new roster adds, changes and drops."""

    new: list[str]
    changed: list[str]
    dropped: list[str]

    @property
    def counts(self) -> str:
        return f"{len(self.new)} new, {len(self.changed)} changed, {len(self.dropped)} dropped"


def roster_changes(old: Sequence[Member], new: Sequence[Member]) -> RosterChanges:
    before, after = ({member.name: member for member in members} for members in (old, new))
    return RosterChanges(
        new=[name for name in after if name not in before],
        changed=[name for name in after if name in before and before[name] != after[name]],
        dropped=[name for name in before if name not in after],
    )

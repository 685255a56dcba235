"""Joins a player's earlier names, from the roster's `was` column, to the name that he has now."""

from collections.abc import Iterable

from scoreboard.journal.amendments import is_solo
from scoreboard.model.member import Member
from scoreboard.records.summary import PARTNERS, Summary


class Aliases:
    """Decides who is who in the records. If the members' rosters disagree, the later member's holds."""

    def __init__(self, members: Iterable[Member] = ()) -> None:
        self._renamed: dict[str, str] = {}
        for member in members:
            for former in member.was:
                self._rename(former.casefold(), member.name)

    def current(self, name: str) -> str:
        while (later := self._renamed.get(name.casefold())) is not None:
            name = later
        return name

    def today(self, names: str) -> str:
        """Brings a name, or a side's names, up to date."""
        return PARTNERS.join(map(self.current, names.split(PARTNERS)))

    def player_key(self, name: str) -> str:
        """Returns the same text for every name and spelling of one player."""
        return self.current(name).casefold()

    def side_key(self, names: str) -> str:
        """Returns the same text for the same partners, whichever of them played first."""
        return PARTNERS.join(sorted(map(self.player_key, names.split(PARTNERS))))

    def spellings(self, key: str) -> list[str]:
        """Returns each name, in folded case, under which the player with this key may have played."""
        return [name for name in (key, *self._renamed) if self.player_key(name) == key]

    def is_solo(self, names_a: str, names_b: str) -> bool:
        """Whether today's names put one player on both sides."""
        return is_solo(self.today(names_a).split(PARTNERS), self.today(names_b).split(PARTNERS))

    def join(self, summary: Summary) -> Summary:
        """Returns the summary with today's names. If they put a player on both sides, it does not count."""
        if not self._renamed:
            return summary
        a, b = self.today(summary.names_a), self.today(summary.names_b)
        return summary._replace(names_a=a, names_b=b, counts=summary.counts and not self.is_solo(a, b))

    def _rename(self, former: str, name: str) -> None:
        if former == name.casefold():
            return
        self._renamed.pop(former, None)
        # A player who has gone back to an earlier name must not lead round in a circle.
        if self.current(name).casefold() == former:
            del self._renamed[name.casefold()]
        self._renamed[former] = name

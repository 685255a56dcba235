"""Joins a player's earlier names, from the roster's `was` column, to the name that he has now."""

from collections.abc import Iterable

from scoreboard.journal.amendments import is_solo
from scoreboard.model.member import Member
from scoreboard.records.summary import Summary


class Aliases:
    """The members may come from several boards' rosters. Where those disagree, the later one stands."""

    def __init__(self, members: Iterable[Member] = ()) -> None:
        self._renamed: dict[str, str] = {}
        for member in members:
            for former in member.was:
                self._rename(former.casefold(), member.name)

    def __bool__(self) -> bool:
        return bool(self._renamed)

    def current(self, name: str) -> str:
        while (later := self._renamed.get(name.casefold())) is not None:
            name = later
        return name

    def join(self, summary: Summary) -> Summary:
        """The summary with today's names. If they put one player on both sides, it does not count."""
        if not any(name.casefold() in self._renamed for side in summary.names for name in side):
            return summary
        names = tuple(tuple(map(self.current, side)) for side in summary.names)
        breaks = tuple(made._replace(name=self.current(made.name)) for made in summary.breaks)
        return summary._replace(names=names, breaks=breaks, counts=summary.counts and not is_solo(*names))

    def fingerprint(self) -> str:
        return repr(sorted(self._renamed.items()))

    def _rename(self, former: str, name: str) -> None:
        if former == name.casefold():
            return
        self._renamed.pop(former, None)
        # A player who has gone back to an earlier name must not lead round in a circle.
        if self.current(name).casefold() == former:
            del self._renamed[name.casefold()]
        self._renamed[former] = name

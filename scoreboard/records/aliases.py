"""Decides who is who in the records, and by what name each player is shown."""

from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path

from scoreboard.club import other_juniors, roster
from scoreboard.journal.amendments import is_solo
from scoreboard.model.member import Member, name_key, split_reference
from scoreboard.records.summary import PARTNERS, Summary


class Aliases:
    """Joins the members of some rosters by their ids and their names. The later roster's word holds.

    Wherever it takes a name, that may be a `reference`, whose id outranks it. `juniors` are names that are
    shown by their initials although these rosters do not mark them.
    """

    def __init__(self, *rosters: Sequence[Member], juniors: Iterable[str] = ()) -> None:
        members = [member for one in rosters for member in one]
        self._names_by_id = {member.id: member.name for member in members if member.id}
        self._spellings = {name_key(member.name): member.name for member in members}
        self._renamed: dict[str, str] = {}
        side_by_side = [{name_key(member.name) for member in one} for one in rosters]
        for member in members:
            key = name_key(member.name)
            for former in map(name_key, member.was):
                # Two names that one roster lists side by side are two people, whatever another says.
                if not any({former, key} <= listed for listed in side_by_side):
                    self._rename(former, member.name)
        self.initials: dict[str, str] = {}
        """What is shown for each junior, by his present name."""
        marked = [*(member.name for member in members if member.junior), *juniors]
        for name in marked:
            self._spellings.setdefault(name_key(name), name)
        self._give_initials(set(map(self.current, marked)))

    def current(self, name: str) -> str:
        """Returns a player's present name in full."""
        name, member_id = split_reference(name)
        name = self._names_by_id.get(member_id, name)
        while (later := self._renamed.get(name_key(name))) is not None:
            name = later
        return self._spellings.get(name_key(name), name)

    def today(self, names: str) -> str:
        """Returns a name, or a side's names, as the pages show them."""
        present = map(self.current, names.split(PARTNERS))
        return PARTNERS.join(self.initials.get(name, name) for name in present)

    def as_played(self, name: str) -> str:
        """Returns a name as it was played, unless it is a junior's."""
        return self.initials.get(self.current(name)) or split_reference(name)[0]

    def player_key(self, name: str) -> str:
        """Returns the same text for every name and spelling of one player."""
        return name_key(self.today(name))

    def side_key(self, names: str) -> str:
        """Returns the same text for the same partners, whichever of them played first."""
        return PARTNERS.join(sorted(map(self.player_key, names.split(PARTNERS))))

    def is_solo(self, names_a: str, names_b: str) -> bool:
        """Says whether today's names put one player on both sides."""
        return is_solo(self.today(names_a).split(PARTNERS), self.today(names_b).split(PARTNERS))

    def join(self, summary: Summary) -> Summary:
        """Returns the summary with today's names. If they put a player on both sides, it does not count."""
        a, b = self.today(summary.names_a), self.today(summary.names_b)
        counts = summary.counts and not is_solo(a.split(PARTNERS), b.split(PARTNERS))
        return summary._replace(names_a=a, names_b=b, counts=counts)

    def _rename(self, former: str, name: str) -> None:
        self._renamed.pop(former, None)
        # A player who has gone back to an earlier name must not lead round in a circle.
        if name_key(self.current(name)) == former:
            del self._renamed[name_key(name)]
        self._renamed[former] = name

    def _give_initials(self, juniors: set[str]) -> None:
        """Numbers those who share their initials, because a page's address is made from what is shown."""
        taken = {*self._spellings, *self._renamed}
        for name in sorted(juniors):
            letters = " ".join(f"{word[0].upper()}." for word in name.split()[:4])
            forms = (f"{letters} ({number})" if number > 1 else letters for number in count(1))
            self.initials[name] = next(form for form in forms if name_key(form) not in taken)
            taken.add(name_key(self.initials[name]))


def rosters_of(data: Path) -> list[Sequence[Member]]:
    """Returns everyone whom a board knows, as `Aliases` takes them."""
    return [roster.load_left(data), roster.load_or_empty(data)]


def aliases_of(data: Path) -> Aliases:
    return Aliases(*rosters_of(data), juniors=other_juniors.load(data))

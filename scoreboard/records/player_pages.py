"""A page for each named player: his record, his best breaks, and every match, by opponent."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from scoreboard.records.pages import render
from scoreboard.records.site import File, Listed, Site, Stored, player_page
from scoreboard.records.standings import HighBreaks, Names, Record, in_order, side_key
from scoreboard.records.summary import PLAYERS_BREAKS, Summary

LATEST = 5


@dataclass
class _Opponent:
    number: int
    """For the link to his matches."""
    record: Record
    matches: list[Stored] = field(default_factory=list)


class PlayerPages:
    """A fold. It only notes whose each match is, so that a page with no new match costs next to nothing."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._players: dict[str, tuple[str, list[Stored]]] = {}

    def add(self, listed: Listed) -> None:
        names = {name.casefold(): name for side in listed.summary.names for name in side if name}
        for key, name in names.items():
            self._players.setdefault(key, (name, []))[1].append(listed.stored)

    def files(self) -> Iterator[File]:
        for name, matches in self._players.values():
            yield File(
                player_page(name), partial(self._page, name, matches), source=self._site.source(matches)
            )

    def _page(self, name: str, matches: list[Stored]) -> bytes:
        key, record, breaks = name.casefold(), Record((name,)), HighBreaks(PLAYERS_BREAKS)
        opponents: dict[Names, _Opponent] = {}
        for listed in map(self._site.open, matches):
            summary, side = listed.summary, _side_of(key, listed.summary)
            against = summary.names[1 - side]
            if (opponent := opponents.get(side_key(against))) is None:
                opponent = _Opponent(len(opponents) + 1, Record((name,), in_order(against)))
                opponents[side_key(against)] = opponent
            opponent.matches.append(listed.stored)
            if summary.counts:
                record.add(summary, side)
                opponent.record.add(summary, side)
                breaks.add(listed, (made for made in summary.breaks if made.name.casefold() == key))
        # Singles come first, and then doubles.
        ordered = sorted(opponents, key=lambda names: (len(names), "" in names, names))
        return render(
            "player.html",
            site=self._site,
            root="../",
            record=record,
            breaks=breaks,
            latest=map(self._site.open, matches[::-1][:LATEST]),
            opponents=[opponents[names] for names in ordered],
            rows=partial(self._rows, key),
        )

    def _rows(self, key: str, matches: list[Stored]) -> Iterator[tuple[Summary, str, int, list[str]]]:
        """Newest first: each match, its page, the player's side and any partner."""
        for listed in map(self._site.open, reversed(matches)):
            side = _side_of(key, listed.summary)
            partners = [name for name in listed.summary.shown(side) if name.casefold() != key]
            yield listed.summary, listed.page, side, partners


def _side_of(key: str, summary: Summary) -> int:
    return 0 if key in map(str.casefold, summary.names[0]) else 1

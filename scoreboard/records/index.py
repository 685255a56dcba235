"""The front page, and the longer lists behind it that keep it short however much is played."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from scoreboard.records import fixtures
from scoreboard.records.pages import render
from scoreboard.records.site import LISTS, File, Listed, Site, Stored
from scoreboard.records.standings import Standings

LATEST = 30
SHORT_LIST = 12
MATCHES_IN_A_LIST = 250
RECORDS = "records.html"


class MatchList(NamedTuple):
    """A page that lists some of the matches."""

    page: str
    matches: Sequence[Stored]


class FrontPage:
    """A fold. Its own page comes last, by `page`, because that links to the other folds' files."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._standings = Standings()
        self._lists = []
        if len(site.matches) > LATEST:
            for number, first in enumerate(range(0, len(site.matches), MATCHES_IN_A_LIST), 1):
                matches = site.matches[first : first + MATCHES_IN_A_LIST]
                self._lists.append(MatchList(f"{LISTS}/{number:04}.html", matches))

    def add(self, listed: Listed) -> None:
        self._standings.add(listed)

    def files(self) -> Iterator[File]:
        if self._has_long_lists():
            yield File(RECORDS, self._records_page)
        for one in self._lists:
            yield File(one.page, partial(self._list_page, one), source=self._site.source(one.matches))

    def page(self, links: Sequence[tuple[str, str]], paths: dict[str, str], problems: Sequence[str]) -> bytes:
        """Each link is a title and a path. `paths` has where each of `files` went."""
        site, standings = self._site, self._standings
        players = sorted(standings.players.values(), key=lambda one: (-one.frames_won, one.frames_lost))
        rivals = sorted(standings.rivals.values(), key=lambda one: -one.frames_won - one.frames_lost)
        return render(
            "index.html",
            site=site,
            root="",
            standings=standings,
            players=players[:SHORT_LIST],
            everyone=[standings.players[key].names[0] for key in sorted(standings.players)],
            rivals=rivals[:SHORT_LIST],
            latest=map(site.open, site.matches[::-1][:LATEST]),
            lists=[one._replace(page=paths[one.page]) for one in self._lists if one.page in paths],
            pages=[(title, path) for title, path in links if path.endswith(".html") and "/" not in path],
            cards=[(title, path) for title, path in links if path.startswith(f"{fixtures.FOLDER}/")],
            files=[(title, path) for title, path in links if not path.endswith(".html")],
            records=paths.get(RECORDS),
            problems=problems,
        )

    def _has_long_lists(self) -> bool:
        return max(len(self._standings.players), len(self._standings.rivals)) > SHORT_LIST

    def _records_page(self) -> bytes:
        standings = self._standings
        return render(
            "records.html",
            site=self._site,
            root="",
            standings=standings,
            players=[standings.players[key] for key in sorted(standings.players)],
            rivals=[standings.rivals[key] for key in sorted(standings.rivals)],
        )

    def _list_page(self, one: MatchList) -> bytes:
        matches = map(self._site.open, reversed(one.matches))
        return render("list.html", site=self._site, root="../", stored=one.matches, matches=matches)

"""Team nights in the download: a result card for each fixture, a list of them, and fixtures.csv."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from scoreboard.files import csv_format
from scoreboard.files.csv_format import text_cell
from scoreboard.records.pages import render
from scoreboard.records.site import PLAYERS, File, Listed, Site, Stored, player_page
from scoreboard.records.summary import NOTABLE_BREAK, Summary
from scoreboard.records.tables import UNKNOWN

FOLDER = "cards"
PAGE = "fixtures.html"
SPREADSHEET = "fixtures.csv"
COLUMNS = ("fixture", "date", "team_a", "team_b", "frames_a", "frames_b", "points_a", "points_b")
"""These are public: add new ones at the end."""
LATEST = 6
"""How many cards the front page links to."""


@dataclass
class Fixture:
    """Each pair is team A's, then team B's. Only finished frames are added up."""

    name: str
    teams: tuple[str, ...] = ("", "")
    date: str | None = None
    date_text: str = ""
    frames: list[int] = field(default_factory=lambda: [0, 0])
    points: list[int] = field(default_factory=lambda: [0, 0])
    matches: list[Stored] = field(default_factory=list)

    @property
    def path(self) -> str:
        # A fixture's name is longer than a player's, and FAT allows 255 characters.
        stem, _, checksum = player_page(self.name).removeprefix(PLAYERS).rpartition("-")
        return f"{FOLDER}{stem[:80]}-{checksum}"

    @property
    def shown_teams(self) -> tuple[str, str]:
        return self.teams[0] or "Home", self.teams[1] or "Away"

    def sides(self, summary: Summary) -> tuple[int, int]:
        """The match's side for each team, since a sheet may have the teams the other way round."""
        own, given = ([team.casefold() for team in teams] for teams in (self.teams, summary.teams))
        return (1, 0) if given != own and given[::-1] == own else (0, 1)

    def add(self, listed: Listed) -> None:
        summary = listed.summary
        self.matches.append(listed.stored)
        if not any(self.teams):
            self.teams = summary.teams
        if not (self.date or self.date_text):
            self.date, self.date_text = summary.date and summary.date[:10], summary.date_text
        for frame in summary.frames:
            if frame.winner is not None:
                for team, side in enumerate(self.sides(summary)):
                    self.points[team] += frame.scores[side]
                    if frame.winner == side:
                        self.frames[team] += 1


class CardMatch(NamedTuple):
    summary: Summary
    page: str
    sides: tuple[int, int]

    def breaks(self, seat: int) -> list[int]:
        return [one.points for one in self.summary.breaks if one.seat == seat and one.points >= NOTABLE_BREAK]


class Fixtures:
    """A fold. A match that does not count is on no card."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._fixtures: dict[str, Fixture] = {}

    def add(self, listed: Listed) -> None:
        if (name := listed.summary.fixture) and listed.summary.counts:
            self._fixtures.setdefault(name.casefold(), Fixture(name)).add(listed)

    def files(self) -> Iterator[File]:
        site, latest_first = self._site, list(self._fixtures.values())[::-1]
        yield File(SPREADSHEET, self._spreadsheet, SPREADSHEET)
        if latest_first:
            make = partial(render, PAGE, site=site, root="", fixtures=latest_first)
            yield File(PAGE, make, "Team nights")
        for place, fixture in enumerate(latest_first):
            title = fixture.name if place < LATEST else ""
            yield File(fixture.path, partial(self._card, fixture), title, site.source(fixture.matches))

    def _spreadsheet(self) -> bytes:
        rows = [
            (
                text_cell(one.name),
                text_cell(one.date_text) or one.date or UNKNOWN,
                *map(text_cell, one.shown_teams),
                *one.frames,
                *one.points,
            )
            for one in self._fixtures.values()
        ]
        return csv_format.header(COLUMNS) + csv_format.lines(rows)

    def _card(self, fixture: Fixture) -> bytes:
        matches = [
            CardMatch(listed.summary, listed.page, fixture.sides(listed.summary))
            for listed in map(self._site.open, fixture.matches)
        ]
        places = (text for match in matches for text in (match.summary.event, match.summary.venue) if text)
        return render(
            "card.html",
            site=self._site,
            root="../",
            fixture=fixture,
            matches=matches,
            details=list(dict.fromkeys(places)),
            least_break=NOTABLE_BREAK,
        )

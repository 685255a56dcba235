"""Draws the team nights: a result card for each, a list of them, and fixtures.csv."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from scoreboard.files import csv_format
from scoreboard.files.csv_format import text_cell
from scoreboard.model.night_names import night_keys, which_of_the_day
from scoreboard.model.scores import FrameScore, NightScore, night_score, sides_of_teams
from scoreboard.records.book import IN_ORDER, Book, File
from scoreboard.records.pages import render
from scoreboard.records.paths import CARDS, page_name
from scoreboard.records.summary import NOTABLE_BREAK, Summary
from scoreboard.records.tables import UNKNOWN
from scoreboard.snooker import Side

PAGE = "fixtures.html"
SPREADSHEET = "fixtures.csv"
COLUMNS = ("fixture", "date", "team_a", "team_b", "frames_a", "frames_b", "points_a", "points_b")
"""These are public: add new ones at the end."""
LONGEST_FILE_NAME = 79
"""A fixture's name can be of any length, and FAT allows 255 characters."""


class Fixture(NamedTuple):
    """One team night. Its teams and its date are those of the first match that has them."""

    name: str
    teams: tuple[str, str]
    date: str | None
    date_text: str
    score: NightScore

    @property
    def shown_teams(self) -> tuple[str, str]:
        return self.teams[0] or "Home", self.teams[1] or "Away"

    @property
    def which_of_the_day(self) -> str:
        return which_of_the_day(self.name, self.teams)


def night_names(book: Book) -> list[str]:
    """Returns the nights' names, oldest first."""
    return list(_nights(book))


def card_path(name: str) -> str:
    return f"{CARDS}/{page_name(name, LONGEST_FILE_NAME)}"


def cards(book: Book) -> Iterator[File]:
    for name, ids in _nights(book).items():
        yield File(card_path(name), partial(_card, book, ids))


def fixture_lists(book: Book) -> Iterator[File]:
    nights = _nights(book).values()
    yield File(SPREADSHEET, lambda: _spreadsheet([_fixture(book, _matches(book, ids)) for ids in nights]))
    if nights:
        yield File(PAGE, lambda: _list_page(book, [_fixture(book, _matches(book, ids)) for ids in nights]))


def _nights(book: Book) -> dict[str, list[int]]:
    """Returns the ids of each night's matches. A match that does not count is in no night."""
    nights: dict[str, list[int]] = {}
    matches = list(
        book.rows(
            "SELECT id, board, fixture, team_a, team_b FROM result"
            f" WHERE fixture != '' AND is_counted ORDER BY {IN_ORDER}"
        )
    )
    keys = night_keys((one.board, one.fixture, (one.team_a, one.team_b)) for one in matches)
    first_names: dict[str, str] = {}
    for match in matches:
        nights.setdefault(first_names.setdefault(keys[match.fixture], match.fixture), []).append(match.id)
    return nights


def _matches(book: Book, ids: list[int]) -> dict[int, Summary]:
    return dict(book.matches(f"WHERE id IN (SELECT value FROM json_each(?)) ORDER BY {IN_ORDER}", str(ids)))


def _fixture(book: Book, matches: dict[int, Summary]) -> Fixture:
    first, *_ = summaries = list(matches.values())
    teams = next((one.teams for one in summaries if any(one.teams)), first.teams)
    dated = next((one for one in summaries if one.date or one.date_text), first)
    score = night_score(teams, [(one.teams, _scores(book, match_id)) for match_id, one in matches.items()])
    return Fixture(first.fixture, teams, dated.date and dated.date[:10], dated.date_text, score)


def _scores(book: Book, match_id: int) -> list[FrameScore]:
    frames = book.frames(match_id)
    return [
        FrameScore(one.frame, one.scores, None if one.winner is None else Side(one.winner), one.is_finished)
        for one in frames
    ]


def _spreadsheet(fixtures: list[Fixture]) -> Iterator[bytes]:
    yield csv_format.header(COLUMNS)
    for one in fixtures:
        date = text_cell(one.date_text) or one.date or UNKNOWN
        teams = map(text_cell, one.shown_teams)
        yield csv_format.lines([(text_cell(one.name), date, *teams, *one.score.frames, *one.score.points)])


def _list_page(book: Book, fixtures: list[Fixture]) -> Iterator[bytes]:
    return render(
        PAGE, book=book, root="", fixtures=[(one, card_path(one.name)) for one in reversed(fixtures)]
    )


def _card(book: Book, ids: list[int]) -> Iterator[bytes]:
    matches = _matches(book, ids)
    fixture = _fixture(book, matches)
    breaks = "SELECT seat, points FROM break WHERE id = ? AND points >= ? ORDER BY points DESC"
    rows = [
        {
            "summary": summary,
            "sides": sides_of_teams(fixture.teams, summary.teams),
            "frames": book.frames(match_id),
            "breaks": list(book.rows(breaks, match_id, NOTABLE_BREAK)),
        }
        for match_id, summary in matches.items()
    ]
    places = (text for one in matches.values() for text in (one.event, one.venue) if text)
    return render(
        "card.html",
        book=book,
        root="../",
        fixture=fixture,
        matches=rows,
        details=list(dict.fromkeys(places)),
        least_break=NOTABLE_BREAK,
    )

"""Draws the club's high breaks, results and head-to-heads: one page for each season, and one for all time."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from scoreboard.model.member import alphabetical
from scoreboard.records.book import IN_SEASON, TOTALS, Book, File
from scoreboard.records.pages import render
from scoreboard.records.paths import season_page
from scoreboard.records.summary import HIGH_BREAKS, PARTNERS


class SeasonRecords(NamedTuple):
    season: int | None
    breaks: list[tuple[str, list[Any]]]
    players: list[Any]
    best: dict[str, dict[str, int]]
    """Each player's highest break in each game."""
    rivals: list[Any]
    billiards: list[Any]
    """The players' records at billiards, with the most wins first. The others are of snooker alone."""


def season_pages(book: Book) -> Iterator[File]:
    for season in [*book.seasons_played, None]:
        yield File(season_page(season), partial(_page, book, season))


def records_of(book: Book, season: int | None) -> SeasonRecords:
    book.focus(None)
    players = _players(book, season, is_snooker=True)
    billiards = sorted(_players(book, season, is_snooker=False), key=lambda row: (-row.won, row.lost))
    breaks = book.high_breaks(HIGH_BREAKS, season)
    return SeasonRecords(
        season, breaks, players, _best_breaks(book, season), _rivals(book, season), billiards
    )


def _players(book: Book, season: int | None, is_snooker: bool) -> list[Any]:
    rows = book.rows(
        f"SELECT player, name, {TOTALS} FROM appearance"
        f" WHERE is_counted AND {IN_SEASON} AND is_snooker = ?2 GROUP BY player",
        season,
        is_snooker,
    )
    return sorted(rows, key=lambda row: alphabetical(row.player))


def _page(book: Book, season: int | None) -> Iterator[bytes]:
    return render("records.html", book=book, root="", **records_of(book, season)._asdict())


def _best_breaks(book: Book, season: int | None) -> dict[str, dict[str, int]]:
    best: dict[str, dict[str, int]] = {}
    query = (
        "SELECT player, game, max(high_break) FROM appearance"
        f" WHERE is_counted AND is_snooker AND high_break AND {IN_SEASON} GROUP BY player, game"
    )
    for player, game, points in book.db.execute(query, [season]):
        best.setdefault(player, {})[game] = points
    return best


def _rivals(book: Book, season: int | None) -> list[Any]:
    """Returns the record of each two sides that have met, if all their players have names."""
    # Each match is taken once: from the first seat of the side whose key sorts first.
    rows = book.rows(
        f"""
        SELECT own_names, opponents, {TOTALS} FROM appearance
        WHERE is_counted AND is_snooker AND seat < 2 AND own_key < opponents_key AND {IN_SEASON}
        GROUP BY own_key, opponents_key
        """,
        season,
    )
    named = (row for row in rows if all(f"{row.own_names}{PARTNERS}{row.opponents}".split(PARTNERS)))
    return sorted(named, key=lambda row: (_in_order(row.own_names), _in_order(row.opponents)))


def _in_order(names: str) -> list[str]:
    return sorted(alphabetical(name)[0] for name in names.split(PARTNERS))

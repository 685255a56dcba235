"""Draws a page for each named player: his record, his best breaks, his practice and every match."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from scoreboard.model.member import alphabetical, name_key
from scoreboard.records import ladder
from scoreboard.records.book import NEWEST_FIRST, TOTALS, Book, File
from scoreboard.records.pages import remark, render, when
from scoreboard.records.paths import player_page
from scoreboard.records.practice import routines_of
from scoreboard.records.summary import PARTNERS, PLAYERS_BREAKS, shown_names

LATEST = 5


def player_pages(book: Book) -> Iterator[File]:
    for player in book.players:
        yield File(player_page(player), partial(_page, book, player))


def _page(book: Book, player: str) -> Iterator[bytes]:
    book.focus(player)
    [record] = book.rows(f"SELECT {TOTALS} FROM appearance WHERE is_snooker")
    [billiards] = book.rows(f"SELECT {TOTALS} FROM appearance WHERE NOT is_snooker")
    met = book.rows(
        f"SELECT opponents_key, opponents, {TOTALS} FROM appearance WHERE is_snooker"
        " GROUP BY opponents_key ORDER BY first_seen"
    )
    by_season = book.rows(
        f"SELECT season, {TOTALS} FROM appearance WHERE is_snooker GROUP BY season ORDER BY season DESC"
    )
    seasons = {row.season: row for row in by_season}
    # If all his matches are in this season, or none can be, then all time would only repeat it.
    season = book.this_season if list(seasons) != [book.this_season] else None
    met_in_season = book.rows(
        f"SELECT opponents_key, {TOTALS} FROM appearance WHERE is_snooker AND season = ?"
        " GROUP BY opponents_key",
        season,
    )
    latest = "SELECT id FROM appearance WHERE is_snooker ORDER BY rowid DESC LIMIT ?"
    games = "SELECT id FROM appearance WHERE NOT is_snooker"
    # Somebody who has only practised has no appearance to take his name from.
    first = book.db.execute("SELECT name FROM appearance LIMIT 1").fetchone()
    return render(
        "player.html",
        book=book,
        root="../",
        name=first[0] if first else book.aliases.today(book.players[player][0]),
        record=record,
        billiards=billiards,
        games=list(book.matches(f"WHERE id IN ({games}) ORDER BY {NEWEST_FIRST}")),
        routines=routines_of(book, player),
        season=season,
        seasons=seasons,
        best=_best_breaks(book),
        met_in_season={row.opponents_key: row for row in met_in_season},
        season_breaks=[] if season is None else book.high_breaks(PLAYERS_BREAKS, season),
        is_rated=ladder.has_frames_in_focus(book),
        # Each opponent's number, which links lead to, stays the same as new opponents come.
        opponents=sorted(enumerate(met, 1), key=lambda one: _singles_first(one[1].opponents_key)),
        breaks=book.high_breaks(PLAYERS_BREAKS),
        latest=list(book.matches(f"WHERE id IN ({latest}) ORDER BY {NEWEST_FIRST}", LATEST)),
        history=_history(book, player),
    )


def _best_breaks(book: Book) -> dict[int | None, dict[str, int]]:
    """Returns his highest break in each game, by season, and of all time."""
    best: dict[int | None, dict[str, int]] = {}
    for season, game, points in book.db.execute(
        "SELECT season, game, max(high_break) AS points FROM appearance"
        " WHERE is_counted AND is_snooker AND high_break GROUP BY season, game ORDER BY points"
    ):
        # The highest comes last, and so is the one that stays for all time.
        for period in (season, None):
            best.setdefault(period, {})[game] = points
    return best


def _singles_first(key: str) -> tuple[int, bool, tuple[str, str]]:
    names = key.split(PARTNERS)
    return len(names), "" in names, alphabetical(key)


def _history(book: Book, player: str) -> dict[str, list[tuple[Any, ...]]]:
    """Returns the cells of a row for each match, newest first, by the opponents' key."""
    history: dict[str, list[tuple[Any, ...]]] = {}
    for row in book.rows(
        """
        SELECT opponents_key, board_name, number, date, date_text, own_names, side, won, lost,
            remark, is_counted, frames_won || '–' || frames_lost AS frames
        FROM appearance WHERE is_snooker ORDER BY rowid DESC
        """
    ):
        side = shown_names(row.own_names, row.side) if PARTNERS in row.own_names else ()
        history.setdefault(row.opponents_key, []).append(
            (
                book.match_link(row.board_name, row.number),
                row,
                when(row),
                [name for name in side if name_key(name) != player],
                remark(row.remark, row.is_counted),
            )
        )
    return history

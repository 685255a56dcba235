"""Draws the front page, and the longer lists behind it that keep it short however much is played."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from scoreboard.model.member import alphabetical
from scoreboard.records import competition_pages, fixtures, ladder, ladder_pages
from scoreboard.records.book import IN_ORDER, NEWEST_FIRST, Book, File
from scoreboard.records.pages import render
from scoreboard.records.paths import FRONT_PAGE, LISTS
from scoreboard.records.season_pages import records_of
from scoreboard.records.spreadsheets import spreadsheets, stroke_files
from scoreboard.records.summary import Summary

LATEST = 30
LATEST_CARDS = 6
SHORT_LIST = 12
MATCHES_IN_A_LIST = 250


class MatchList(NamedTuple):
    """A page that lists some of the matches."""

    path: str
    ids: list[int]
    dates: list[str]
    """The first and the last that are known."""


def list_pages(book: Book) -> Iterator[File]:
    for one in _lists(book):
        yield File(one.path, partial(_list_page, book, one))


def front_pages(book: Book) -> Iterator[File]:
    yield File(FRONT_PAGE, partial(_front_page, book))


def _front_page(book: Book) -> Iterator[bytes]:
    season, breaks, players, best, rivals, billiards = records_of(book, book.this_season)
    [totals] = book.rows(
        "SELECT count(*) AS matches, coalesce(sum((frames_a + frames_b) * is_snooker), 0) AS frames,"
        " total(seconds) AS seconds FROM result WHERE is_counted"
    )
    everyone = book.rows(
        "SELECT player, name, min(rowid) AS first_seen FROM appearance WHERE is_counted GROUP BY player"
    )
    # The finder is the only way to the page of somebody who has only practised.
    practising = "SELECT player_key(name), today(name) FROM played CROSS JOIN seat USING (id) WHERE attempts"
    names = dict(book.db.execute(practising)) | {one.player: one.name for one in everyone}
    nights = fixtures.night_names(book)[::-1][:LATEST_CARDS]
    pages = [("Ladder", ladder_pages.PAGE)] if ladder.has_frames(book) else []
    pages += [("Team nights", fixtures.PAGE)] if nights else []
    pages += [("Competitions", competition_pages.PAGE)] if book.competitions else []
    tables = [*(file.path for file in spreadsheets(book)), fixtures.SPREADSHEET]
    strokes = [book.path_of(file.path) for file in stroke_files(book)]
    return render(
        "index.html",
        book=book,
        root="",
        totals=totals,
        season=season,
        breaks=breaks,
        best=best,
        billiards=billiards,
        everyone=sorted(names.values(), key=alphabetical),
        players=sorted(players, key=lambda one: (-one.frames_won, one.frames_lost, one.first_seen))[
            :SHORT_LIST
        ],
        rivals=sorted(rivals, key=lambda one: (-one.frames_won - one.frames_lost, one.first_seen))[
            :SHORT_LIST
        ],
        latest=_latest(book),
        lists=[(book.path_of(one.path), one.dates, len(one.ids)) for one in _lists(book)],
        pages=[(title, book.path_of(path)) for title, path in pages],
        cards=[(name, book.path_of(fixtures.card_path(name))) for name in nights],
        files=[(path, book.path_of(path)) for path in tables]
        + [(path, path) for path in strokes + book.more_files],
        is_long=max(len(players), len(rivals)) > SHORT_LIST,
    )


def _latest(book: Book) -> list[tuple[int, Summary]]:
    """Returns the latest matches. Undated ones cannot be compared between tables, so each has a share."""
    share = max(1, LATEST // max(1, len(book.boards)))
    chosen = f"""
        SELECT id FROM (
            SELECT id, date, played_at,
                row_number() OVER (PARTITION BY board_name ORDER BY {NEWEST_FIRST}) AS age
            FROM result
        )
        ORDER BY date IS NULL AND age <= ? DESC, played_at DESC, age LIMIT ?
    """
    return list(book.matches(f"WHERE id IN ({chosen}) ORDER BY {NEWEST_FIRST}", share, LATEST))


def _lists(book: Book) -> Iterator[MatchList]:
    if book.match_count() <= LATEST:
        return
    matches = book.db.execute(f"SELECT id, played_at FROM result ORDER BY {IN_ORDER}")
    for number, batch in enumerate(iter(lambda: list(islice(matches, MATCHES_IN_A_LIST)), []), 1):
        dates = [date for _, date in batch if date]
        yield MatchList(f"{LISTS}/{number:04}.html", [row_id for row_id, _ in batch], dates[:1] + dates[-1:])


def _list_page(book: Book, one: MatchList) -> Iterator[bytes]:
    matches = book.matches(
        f"WHERE id IN (SELECT value FROM json_each(?)) ORDER BY {NEWEST_FIRST}", str(one.ids)
    )
    return render("list.html", book=book, root="../", dates=one.dates, matches=matches)

"""Draws the front page, and the longer lists behind it that keep it short however much is played."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from scoreboard.model.member import alphabetical
from scoreboard.records import fixtures, ladder, ladder_pages
from scoreboard.records.book import IN_ORDER, NEWEST_FIRST, TOTALS, Book, File
from scoreboard.records.pages import render
from scoreboard.records.paths import FRONT_PAGE, LISTS
from scoreboard.records.spreadsheets import spreadsheets, stroke_files
from scoreboard.records.summary import HIGH_BREAKS, PARTNERS

LATEST = 30
LATEST_CARDS = 6
SHORT_LIST = 12
MATCHES_IN_A_LIST = 250
RECORDS = "records.html"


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
    """Yields the page of every player and pairing, if the front page cannot hold them, and the front page."""
    book.focus(None)
    players, rivals = _players(book), _rivals(book)
    high_breaks = book.high_breaks(HIGH_BREAKS)
    shared = {"book": book, "root": "", "breaks": high_breaks, "best": _best_breaks(book)}
    is_long = max(len(players), len(rivals)) > SHORT_LIST
    if is_long:
        yield File(RECORDS, partial(render, "records.html", players=players, rivals=rivals, **shared))
    yield File(FRONT_PAGE, partial(_front_page, book, players, rivals, is_long, shared))


def _front_page(
    book: Book, players: list[Any], rivals: list[Any], is_long: bool, shared: dict[str, Any]
) -> Iterator[bytes]:
    [totals] = book.rows(
        "SELECT count(*) AS matches, coalesce(sum(frames_a + frames_b), 0) AS frames,"
        " total(seconds) AS seconds FROM result WHERE is_counted"
    )
    nights = fixtures.night_names(book)[::-1][:LATEST_CARDS]
    pages = [("Ladder", ladder_pages.PAGE)] if ladder.has_frames(book) else []
    pages += [("Team nights", fixtures.PAGE)] if nights else []
    tables = [*(file.path for file in spreadsheets(book)), fixtures.SPREADSHEET]
    strokes = [book.path_of(file.path) for file in stroke_files(book)]
    return render(
        "index.html",
        totals=totals,
        everyone=[one.name for one in players],
        players=sorted(players, key=lambda one: (-one.frames_won, one.frames_lost, one.first_seen))[
            :SHORT_LIST
        ],
        rivals=sorted(rivals, key=lambda one: (-one.frames_won - one.frames_lost, one.first_seen))[
            :SHORT_LIST
        ],
        latest=list(book.matches(f"ORDER BY {NEWEST_FIRST} LIMIT ?", LATEST)),
        lists=[(book.path_of(one.path), one.dates, len(one.ids)) for one in _lists(book)],
        pages=[(title, book.path_of(path)) for title, path in pages],
        cards=[(name, book.path_of(fixtures.card_path(name))) for name in nights],
        files=[(path, book.path_of(path)) for path in tables]
        + [(path, path) for path in strokes + book.more_files],
        records=book.path_of(RECORDS) if is_long else None,
        **shared,
    )


def _players(book: Book) -> list[Any]:
    rows = book.rows(f"SELECT player, name, {TOTALS} FROM appearance WHERE is_counted GROUP BY player")
    return sorted(rows, key=lambda row: alphabetical(row.player))


def _best_breaks(book: Book) -> dict[str, dict[str, int]]:
    """Returns each player's highest break in each game."""
    best: dict[str, dict[str, int]] = {}
    query = (
        "SELECT player, game, max(high_break) FROM appearance"
        " WHERE is_counted AND high_break GROUP BY player, game"
    )
    for player, game, points in book.db.execute(query):
        best.setdefault(player, {})[game] = points
    return best


def _rivals(book: Book) -> list[Any]:
    """Returns the record of each two sides that have met, if all their players have names."""
    # Each match is taken once: from the first seat of the side whose key sorts first.
    rows = book.rows(
        f"""
        SELECT own_names, opponents, {TOTALS} FROM appearance
        WHERE is_counted AND seat < 2 AND own_key < opponents_key
        GROUP BY own_key, opponents_key
        """
    )
    named = (row for row in rows if all(f"{row.own_names}{PARTNERS}{row.opponents}".split(PARTNERS)))
    return sorted(named, key=lambda row: (_in_order(row.own_names), _in_order(row.opponents)))


def _in_order(names: str) -> list[str]:
    return sorted(alphabetical(name)[0] for name in names.split(PARTNERS))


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

"""Asks the index about the matches that share one front page: one board's, or all the tables'.

A page is a few queries and a template. The queries here are those that several pages need, and
views.sql has what they select from. A query that only one page needs is beside that page.
"""

import json
import sqlite3
from collections import namedtuple
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from scoreboard.model.competition import Competition
from scoreboard.model.seasons import Seasons
from scoreboard.records.aliases import Aliases
from scoreboard.records.event_matches import ByEvent
from scoreboard.records.journal_rows import THIS_BOARD
from scoreboard.records.paths import FRONT_PAGE, match_path
from scoreboard.records.summary import FrameRow, Summary

IN_ORDER = "played_at, board_name, number"
NEWEST_FIRST = "played_at DESC, board_name DESC, number DESC"
TOTALS = """
    sum(won AND is_counted) AS won, sum(lost AND is_counted) AS lost, sum(drawn AND is_counted) AS drawn,
    sum(frames_won * is_counted) AS frames_won, sum(frames_lost * is_counted) AS frames_lost,
    min(rowid) AS first_seen
"""
"""The columns of a record, over some rows of `appearance`. Any others come from the first of those rows."""
IN_SEASON = "(?1 IS NULL OR season = ?1)"
"""Picks the rows of the season that is a query's first value, or every row for all time."""

_VIEWS = Path(__file__).with_name("views.sql")
_SUMMARY = ", ".join([*Summary._fields[:-1], "board_name"])
# This steps from each name to the next, where DISTINCT would read every seat.
_NAMES = """
    WITH RECURSIVE names (played_as) AS (
        SELECT min(name) FROM seat
        UNION ALL
        SELECT (SELECT min(name) FROM seat WHERE name > played_as) FROM names WHERE played_as NOT NULL
    )
    SELECT played_as FROM names
    WHERE EXISTS (SELECT 1 FROM seat CROSS JOIN played USING (id) WHERE seat.name = played_as)
"""
_quoted = lru_cache(quote)


class File(NamedTuple):
    """A page or a spreadsheet, which is not made until it is needed."""

    path: str
    pieces: Callable[[], Iterable[bytes]]
    """Gives the content from its start, each time that it is called."""


class Book:
    """The matches under one front page. Opening a book closes any other on the same index.

    For `All tables`, `boards` has the name of each board's folder, by the `board` of its rows.
    """

    def __init__(
        self,
        db: sqlite3.Connection,
        title: str,
        aliases: Aliases,
        boards: Mapping[str, str] | None = None,
        seasons: Seasons | None = None,
    ) -> None:
        self.db = db
        self.title = title
        self.aliases = aliases
        self.seasons = seasons or Seasons()
        self.boards = {name: f"../{name}/{FRONT_PAGE}" for name in (boards or {}).values()}
        """In `All tables`, the path of each board's front page, by its folder's name. Otherwise empty."""
        self.moved: dict[str, str] = {}
        """Where each file is that could not take its usual path, because one of the user's was there."""
        self.more_files: list[str] = []
        """The paths of files besides the book's own, to which the front page links."""
        self.warnings: list[str] = []
        self.competitions: Sequence[Competition] = ()
        self.event_matches: ByEvent = {}
        self.folders = dict(boards or {THIS_BOARD: ""})
        """The name that `match_link` takes for each of the book's boards, by the `board` of its rows."""
        self._focus: str | None = ""
        for name in ("today", "player_key", "side_key", "is_solo"):
            db.create_function(name, -1, cache(getattr(aliases, name)), deterministic=True)
        db.create_function("season_of", 1, cache(self.seasons.of), deterministic=True)
        db.executescript(_VIEWS.read_text(encoding="utf-8"))
        db.executemany("INSERT INTO covered VALUES (?, ?)", self.folders.items())

    def rows(self, query: str, *values: object) -> Iterator[Any]:
        """Yields a query's rows, with each column as an attribute."""
        cursor = self.db.execute(query, values)
        return map(_row_type(tuple(column[0] for column in cursor.description)), cursor)

    @cached_property
    def players(self) -> dict[str, list[str]]:
        """Gives the names under which each player has played in the book's matches, by his key."""
        players: dict[str, list[str]] = {}
        for [name] in self.db.execute(_NAMES).fetchall():
            players.setdefault(self.aliases.player_key(name), []).append(name)
        return players

    @cached_property
    def seasons_played(self) -> list[int]:
        """Lists the seasons that have a match, newest first."""
        # This steps from each season to the one before, so that one player's page need not read every match.
        query = """
            SELECT max((SELECT max(date) FROM match WHERE board = covered.board AND date < ?)) FROM covered
        """
        seasons, before = [], "9999-99"
        while (season := self.seasons.of(self.db.execute(query, [before]).fetchone()[0])) is not None:
            seasons.append(season)
            before = f"{season:04}-{self.seasons.first_day}"
        return seasons

    @property
    def this_season(self) -> int | None:
        """Gives the season that pages show first, which is the latest with a match in it.

        A later season than today's is passed over, because only a wrong date can put a match there.
        """
        present = self.seasons.present
        return next((one for one in self.seasons_played if present is None or one <= present), None)

    def match_count(self) -> int:
        return int(self.db.execute("SELECT count(*) FROM result").fetchone()[0])

    def matches(self, clauses: str, *values: object) -> Iterator[tuple[int, Summary]]:
        """Yields the id and the summary of each row of `result` that the clauses pick, with today's names."""
        for row in self.db.execute(f"SELECT id, {_SUMMARY} FROM result {clauses}", values):
            yield row[0], self.aliases.join(Summary._make(row[1:]))

    def frames(self, match_id: int) -> list[FrameRow]:
        rows = self.db.execute("SELECT * FROM frame WHERE id = ? ORDER BY frame", [match_id])
        return [FrameRow._make(row[1:]) for row in rows]

    def focus(self, player: str | None) -> None:
        """Fills `appearance` with the matches of the player who has this key, or with everyone's."""
        if player == self._focus:
            return
        self._focus = player
        chosen = "1" if player is None else "played_as IN (SELECT value FROM json_each(?))"
        self.db.execute("DELETE FROM appearance")
        self.db.execute(
            f"""
            INSERT INTO appearance SELECT * FROM seat_result WHERE {chosen} ORDER BY {IN_ORDER}, side, seat
            -- One player may have had two seats in a match.
            ON CONFLICT (id, player) DO UPDATE SET high_break = max(high_break, excluded.high_break)
            """,
            [] if player is None else [json.dumps(self.players.get(player, []))],
        )

    def high_breaks(self, length: int, season: int | None = None) -> list[tuple[str, list[Any]]]:
        """Returns each game's highest breaks among the appearances. Of equal breaks, the earlier is first."""
        games = self.db.execute(
            f"SELECT game FROM appearance WHERE is_counted AND {IN_SEASON}"
            " GROUP BY game HAVING max(high_break) ORDER BY is_snooker DESC, count(DISTINCT id) DESC, game",
            [season],
        )
        # Only the appearances with the highest breaks can supply the list. Three more allow for a tie.
        query = f"""
            SELECT points, best.name, frame, visit, balls, board_name AS board, number, date, date_text
            FROM (
                SELECT * FROM appearance WHERE is_counted AND {IN_SEASON} AND game = ?3
                ORDER BY high_break DESC, rowid LIMIT ?2 + 3
            ) AS best
            CROSS JOIN break ON break.id = best.id AND player_key(break.name) = player
            ORDER BY points DESC, {IN_ORDER}, frame, visit LIMIT ?2
        """
        return [(game, list(self.rows(query, season, length, game))) for [game] in games.fetchall()]

    def path_of(self, usual: str) -> str:
        return self.moved.get(usual, usual)

    def match_link(self, board: str, number: int) -> str:
        """Returns the address of a match's page, from the book's folder."""
        folder, path = f"../{board}/" if board else "", match_path(number, ".html")
        moved = self.moved.get(folder + path)
        # A usual path needs no quoting, so a long list quotes each board's folder only once.
        return quote(moved) if moved else _quoted(folder) + path


@cache
def _row_type(columns: Sequence[str]) -> Any:
    row_type: Any = namedtuple("Row", columns)  # type: ignore[misc]
    return row_type._make

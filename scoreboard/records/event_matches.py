"""Finds the matches that may belong to a competition: this board's, and those heard of from other tables."""

import sqlite3
from collections.abc import Iterable, Iterator
from pathlib import Path

from scoreboard.club import other_tables
from scoreboard.model.competition import EventMatch
from scoreboard.model.member import name_key
from scoreboard.model.night_names import night_keys
from scoreboard.model.typed_results import WALKOVER
from scoreboard.records.journal_rows import THIS_BOARD
from scoreboard.records.summary import PARTNERS

ByEvent = dict[str, list[EventMatch]]
"""Each event's matches in the order of play, by the `name_key` of its name."""

_MATCHES = """
    SELECT match.*, identity, calls, amendments, lines,
        (SELECT total(score_a) FROM frame WHERE frame.id = match.id AND is_finished) AS aggregate_a,
        (SELECT total(score_b) FROM frame WHERE frame.id = match.id AND is_finished) AS aggregate_b
    FROM match JOIN journal USING (id)
    WHERE (match.board = ?) = ? AND (event != '' OR fixture != '') AND practice = ''
"""
_OTHER_JOURNALS = "SELECT identity, number, calls, amendments, lines FROM journal WHERE board != ?"


def matches_by_event(db: sqlite3.Connection, data: Path) -> ByEvent:
    """Returns the club's matches that count, with each match once."""
    every = _best_copies([*other_tables.load(data), *_in_index(db, is_own=True)])
    matches = [match for match in every if match.counts]
    keys = night_keys((one.board, one.fixture, (one.team_a, one.team_b)) for one in matches)
    # From here on, all the matches of one night have the same `fixture`.
    matches = [one._replace(fixture=keys[one.fixture]) for one in matches]
    # A second table may join a league's night by Team night, which does not know the event.
    of_night = {one.fixture: one.event for one in reversed(matches) if one.fixture and one.event}
    by_event: ByEvent = {}
    for match in matches:
        event = match.event or of_night.get(match.fixture, "")
        by_event.setdefault(name_key(event), []).append(match)
    return by_event


def keep_other_tables(db: sqlite3.Connection, data: Path) -> None:
    """Saves the other tables' matches that a stick has just put in the index.

    What was heard before stays, unless the stick has as much of that journal. So a spare stick that is out
    of date, or lacks a table, takes nothing away.
    """
    # The id and the number are used here because forgetting a member changes the rest of an identity.
    on_stick = {
        (identity.partition(" ")[0], number): tuple(extent)
        for identity, number, *extent in db.execute(_OTHER_JOURNALS, [THIS_BOARD])
    }
    before = other_tables.load(data)
    kept = [one for one in before if one.extent > on_stick.get((one.id, one.number), ())]
    ahead = {(one.id, one.number) for one in kept}
    fresh = [one for one in _in_index(db, is_own=False) if (one.id, one.number) not in ahead]
    if (matches := _best_copies([*kept, *fresh])) != before:
        other_tables.save(data, matches)


def _best_copies(matches: Iterable[EventMatch]) -> list[EventMatch]:
    """Keeps each match's copy with the most play, or this board's if they are equal, in the order of play."""
    worst_first = sorted(matches, key=lambda one: (one.extent, one.board == THIS_BOARD, one.board))
    best = {one.identity: one for one in worst_first}
    # The order names no board, because a board does not know itself by the name that the others have for it.
    return sorted(best.values(), key=lambda one: (not one.date, one.date, one.number, one.identity))


def _in_index(db: sqlite3.Connection, is_own: bool) -> Iterator[EventMatch]:
    cursor = db.execute(_MATCHES, [THIS_BOARD, is_own])
    for row in (sqlite3.Row(cursor, values) for values in cursor):
        yield EventMatch(
            identity=row["identity"],
            extent=(row["calls"], row["amendments"], row["lines"]),
            board=row["board"],
            number=row["number"],
            date=row["date"] or "",
            event=row["event"],
            fixture=row["fixture"],
            side_a=tuple(row["names_a"].split(PARTNERS)),
            side_b=tuple(row["names_b"].split(PARTNERS)),
            team_a=row["team_a"],
            team_b=row["team_b"],
            frames=(row["frames_a"], row["frames_b"]),
            aggregate=(int(row["aggregate_a"]), int(row["aggregate_b"])),
            status=row["status"],
            counts=bool(row["counts"]),
            on_aggregate=bool(row["aggregate"]),
            is_walkover=row["typed"] == WALKOVER,
        )

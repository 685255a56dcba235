"""Sums up a player's practice, for his page and for the board. No other record has any of it."""

import json
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from scoreboard.model.storage import EarlierPractice
from scoreboard.records.aliases import aliases_of
from scoreboard.records.book import IN_ORDER, Book
from scoreboard.records.index import Index, with_index
from scoreboard.records.parallel import OnProgress


class Routine(NamedTuple):
    name: str
    sessions: list[Any]
    """Oldest first, each with its `best`, its `attempts` and their `points`."""

    @property
    def best(self) -> int:
        return int(max(session.best for session in self.sessions))

    @property
    def attempts(self) -> int:
        return sum(session.attempts for session in self.sessions)

    @property
    def average(self) -> float:
        return float(sum(session.points for session in self.sessions) / self.attempts)


def routines_of(book: Book, player: str) -> list[Routine]:
    """Returns the sessions that count of the player who has this key, by routine, in any letter case."""
    routines: dict[str, Routine] = {}
    for session in book.rows(
        f"""
        SELECT practice, attempts, high_break_a AS best, points_a AS points,
            id, board_name AS board, number, date, date_text
        FROM seat CROSS JOIN played USING (id)
        WHERE name IN (SELECT value FROM json_each(?)) AND attempts AND is_counted
        ORDER BY {IN_ORDER}
        """,
        json.dumps(book.players.get(player, [])),
    ):
        routine = routines.setdefault(session.practice.casefold(), Routine(session.practice, []))
        routine.sessions.append(session)
    return list(routines.values())


def read_earlier(
    data: Path,
    name: str,
    routine: str,
    match_id: str,
    day: date | None,
    on_progress: OnProgress | None = None,
) -> EarlierPractice:
    """Sums up a player's sessions on this board, but for the one with `match_id`, which is in play."""

    def sum_up(index: Index) -> EarlierPractice:
        index.verify()
        index.refresh(on_progress=on_progress)
        book = Book(index.db, "", aliases_of(data))
        in_play = {
            row.id for row in book.rows("SELECT id FROM journal WHERE identity LIKE ?", f"{match_id} %")
        }
        sessions = [
            session
            for one in routines_of(book, book.aliases.player_key(name))
            for session in one.sessions
            if one.name.casefold() == routine.casefold() and session.id not in in_play
        ]
        that_day = [session for session in sessions if day and (session.date or "").startswith(str(day))]
        return EarlierPractice(
            personal_best=max((session.best for session in sessions), default=0),
            best=max((session.best for session in that_day), default=0),
            attempts=sum(session.attempts for session in that_day),
            points=sum(session.points for session in that_day),
        )

    return with_index(data, sum_up)

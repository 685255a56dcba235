"""Joins the practice on the board to the player's earlier sessions, for today's figures and his best.

This session's figures are all in its position, so they follow every UNDO and repair. The other sessions'
come from the index, off the loop. Until they arrive the board claims only the best of this session.
"""

from scoreboard.model.index_queries import IndexQuery, IndexWork
from scoreboard.model.storage import Club, EarlierPractice, Matches
from scoreboard.model.view import Practice, View
from scoreboard.referee.deadlines import Deadlines
from scoreboard.snooker import Player, Position, Side

READ_EARLIER = "scoreboard.records.practice:read_earlier"
SOONEST_LOOK = 1.0
"""The seconds between two looks at the work. The first wait also lets the session before be saved."""


class PracticeRecord:
    def __init__(self, matches: Matches, club: Club, deadlines: Deadlines) -> None:
        self._matches = matches
        self._club = club
        self._deadlines = deadlines
        self._session: tuple[str, str] | None = None
        """The match's id and the player's name that `_earlier` is for."""
        self._earlier: EarlierPractice | None = None

    def follow(self) -> None:
        """Asks about the earlier sessions whenever another session, or another player, is on the board."""
        rules = self._matches.rules
        name = rules.names[Player.A]
        session = (self._matches.match_id, name) if rules.practice and name else None
        if session != self._session:
            self._session, self._earlier = session, None
            self._deadlines.set("practice", SOONEST_LOOK if session else None, self._ask)

    def forget(self) -> None:
        """Makes it ask again, because an amendment or a new roster may have changed the answer."""
        self._session = None

    def shown_in(self, view: View, position: Position) -> View:
        """Returns the view with the session's figures, and the score to beat in place of an opponent."""
        earlier, best = self._earlier or EarlierPractice(), position.high_breaks[Side.A]
        attempts, points = earlier.attempts + position.attempts, earlier.points + position.points[Side.A]
        average = int(points / attempts + 0.5) if attempts else 0
        return view._replace(
            names=(view.names[Side.A], ("Personal best" if self._earlier else "Session best",)),
            scores=(position.scores[Side.A], max(best, earlier.personal_best)),
            high_breaks=(0, 0),
            practice=Practice(position.attempts, max(best, earlier.best), average),
        )

    def _ask(self) -> None:
        rules, now = self._matches.rules, self._deadlines.now
        today = self._club.date(now)
        arguments = (rules.names[Player.A], rules.practice, self._matches.match_id, today and today.date())
        query = IndexQuery[EarlierPractice]("The personal best", READ_EARLIER, arguments)
        self._look(self._club.ask_index(query, now), now)

    def _look(self, work: IndexWork[EarlierPractice], began: float) -> None:
        now = self._deadlines.now
        try:
            self._earlier = work.result(now)
        except OSError:
            # The failure is logged, and the screen goes on saying that its best is only this session's.
            return
        if self._earlier is None:
            wait = max(SOONEST_LOOK, (now - began) / 4)
            self._deadlines.set("practice", wait, lambda: self._look(work, began))

"""What the rule for a key or a drop may look at. It holds no state: each of its parts owns its own."""

from typing import NamedTuple

from scoreboard.config.settings import Limits
from scoreboard.referee.deadlines import Deadlines
from scoreboard.referee.notices import Refused, Reply
from scoreboard.referee.pairing import Pairing
from scoreboard.referee.scorer import Ruling, Scorer, played
from scoreboard.referee.wording import short_name
from scoreboard.snooker import Call, Player, Position, Rules
from scoreboard.storage import Club, Entry, Matches


class Context(NamedTuple):
    matches: Matches
    club: Club
    limits: Limits
    deadlines: Deadlines
    pairing: Pairing
    scorer: Scorer
    reply: Reply

    @property
    def rules(self) -> Rules:
        return self.matches.rules

    @property
    def head(self) -> Entry:
        return self.matches.head

    @property
    def position(self) -> Position:
        return self.matches.head.position

    def name(self, player: Player | None) -> str:
        assert player is not None
        return short_name(self.rules, player)

    def ruling(self, *calls: Call) -> Ruling:
        """These calls, played on from the last entry. Raises `IllegalError`."""
        return Ruling(self.head, played(self.rules, self.head, calls))

    def require_play(self) -> None:
        if self.position.match_winner is not None:
            raise Refused("The match is over. NEXT for a rematch, or UNDO")
        if self.position.striker is None:
            raise Refused("The frame is over. NEXT starts the next, or UNDO")

"""What the rule for a key or a drop may look at. It holds no state: each of its parts owns its own."""

from typing import NamedTuple

from scoreboard.config.settings import Limits
from scoreboard.model.storage import Club, Entry, Matches
from scoreboard.referee.clocks import Clocks
from scoreboard.referee.deadlines import Deadlines
from scoreboard.referee.draft import Draft
from scoreboard.referee.house_rules import HouseRules
from scoreboard.referee.nights import NightScore
from scoreboard.referee.notices import Refused, Reply
from scoreboard.referee.scorer import Ruling, Scorer, played
from scoreboard.referee.sightings import Sightings
from scoreboard.referee.wording import new_game_hint, short_name
from scoreboard.snooker import Call, Player, Position, Rules


class Context(NamedTuple):
    matches: Matches
    club: Club
    limits: Limits
    deadlines: Deadlines
    sightings: Sightings
    scorer: Scorer
    reply: Reply
    house: HouseRules
    clocks: Clocks
    night: NightScore
    draft: Draft
    has_side_keys: bool

    @property
    def rules(self) -> Rules:
        return self.matches.rules

    @property
    def head(self) -> Entry:
        return self.matches.head

    @property
    def position(self) -> Position:
        return self.matches.head.position

    @property
    def is_idle(self) -> bool:
        return "idle" not in self.deadlines

    def stay_awake(self) -> None:
        """Somebody is here, so the idle time starts again."""
        since = self.deadlines.now
        self.matches.wake(since)
        self.deadlines.set("idle", self.limits.idle, lambda: self.matches.rest(since, self.deadlines.now))

    def name(self, player: Player | None) -> str:
        assert player is not None
        return short_name(self.rules, player)

    def ruling(self, *calls: Call) -> Ruling:
        """These calls, played on from the last entry. Raises `IllegalError`."""
        return Ruling(self.head, played(self.rules, self.head, calls))

    def require_play(self, entry: Entry) -> None:
        start = "Your button" if self.has_side_keys else "NEXT"
        if entry.position.match_over:
            raise Refused(f"The match is over. {new_game_hint(self.rules, self.has_side_keys)}")
        if entry.position.level_at_time:
            raise Refused("Say who won the tie-break")
        if entry.position.is_tied:
            raise Refused("Say who plays first")
        if entry.position.striker is None:
            raise Refused(f"The frame is over. {start} starts the next, or UNDO")

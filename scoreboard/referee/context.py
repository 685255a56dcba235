"""What the rule for a key or a drop may look at. It holds no state: each of its parts owns its own."""

from typing import NamedTuple, Protocol

from scoreboard.config.settings import Limits
from scoreboard.model.inputs import Offer, Shortcut
from scoreboard.model.storage import Club, Entry, Matches
from scoreboard.referee.clocks import Clocks
from scoreboard.referee.deadlines import Deadlines
from scoreboard.referee.dialog import Dialog, Dialogs
from scoreboard.referee.draft import Draft
from scoreboard.referee.house_rules import HouseRules
from scoreboard.referee.nights import NightScorer
from scoreboard.referee.notices import Refused, Reply
from scoreboard.referee.pause import Pause
from scoreboard.referee.practice import PracticeRecord
from scoreboard.referee.scorer import Ruling, Scorer, played
from scoreboard.referee.seeing.memory import CameraMemory
from scoreboard.referee.sensing.sensors import Sensors
from scoreboard.referee.sightings import Sightings
from scoreboard.referee.visits import Visits
from scoreboard.referee.wording import new_game_hint, short_name
from scoreboard.snooker import Call, Player, Position, Rules


class Menu(Protocol):
    """The dialogs of `menu/`. They are built on the referee, so it is handed them and imports none."""

    def open(self, ctx: "Context") -> Dialog[None]: ...

    def open_item(self, ctx: "Context", shortcut: Shortcut) -> Dialog[None]: ...

    def confirm(self, ctx: "Context", offer: Offer) -> Dialog[bool]:
        """Asks about an offer, and returns whether the board is about to be restarted for it."""

    def next_pairing(self, ctx: "Context") -> Dialog[None]: ...


class Owner(Protocol):
    """What a dialog may ask of `owner.py`."""

    place: str

    @property
    def has_pin(self) -> bool: ...

    def ask_pin(self, purpose: str) -> Dialog[None]: ...

    def take_pin(self, purpose: str) -> Dialog[str]: ...


class Context(NamedTuple):
    matches: Matches
    club: Club
    limits: Limits
    deadlines: Deadlines
    sightings: Sightings
    scorer: Scorer
    dialogs: Dialogs
    visits: Visits
    pause: Pause
    reply: Reply
    house: HouseRules
    clocks: Clocks
    night: NightScorer
    practice: PracticeRecord
    draft: Draft
    sensors: Sensors
    camera: CameraMemory
    menu: Menu
    owner: Owner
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

    def name(self, player: Player | None) -> str:
        assert player is not None
        return short_name(self.rules, player)

    def ruling(self, *calls: Call) -> Ruling:
        """Plays these calls on from the last entry. Raises `IllegalError`."""
        return Ruling(self.head, played(self.rules, self.head, calls))

    def require_play(self, entry: Entry) -> None:
        """Refuses the key unless somebody is at the table after that entry."""
        if entry.position.match_over:
            raise Refused("The match is over", new_game_hint(self.rules, self.has_side_keys))
        if entry.position.level_at_time:
            raise Refused("Say who won the tie-break")
        if entry.position.is_tied:
            raise Refused("Say who plays first")
        if entry.position.striker is None:
            start = "Your button" if self.has_side_keys else "NEXT"
            raise Refused(f"The {self.rules.unit} is over", f"{start} starts the next, or UNDO")

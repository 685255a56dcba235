"""Everything that can happen to the board. Devices post these, and only the loop reads them.

`at` is monotonic time in seconds, stamped when the input is queued.
"""

from collections.abc import Callable
from enum import Enum
from functools import cached_property
from typing import Literal, NamedTuple

from scoreboard.geometry.strokes import StrokeLayouts
from scoreboard.geometry.survey import Survey
from scoreboard.model.house import House
from scoreboard.model.member import Member
from scoreboard.model.typed_results import TypedResult
from scoreboard.snooker import Ball, Correction, Player, Rules, Side


class Key(Enum):
    """The keys in reading order, four to a row. A board may lack the fifth. A ball key equals its ball."""

    RED = 1
    YELLOW = 2
    GREEN = 3
    BROWN = 4
    BLUE = 5
    PINK = 6
    BLACK = 7
    NEXT = 8
    FOUL = 9
    NOHIT = 10
    REDOFF = 11
    FREE = 12
    AGAIN = 13
    REPLACE = 14
    UNDO = 15
    MENU = 16
    A = 17
    BREAK = 18
    CLOCK = 19
    B = 20

    @cached_property
    def ball(self) -> Ball | None:
        return Ball(self.value) if self.value <= Ball.BLACK else None

    @cached_property
    def side(self) -> Side | None:
        return Side[self.name] if self in (Key.A, Key.B) else None


POCKETS = {
    1: "Top left",
    2: "Top right",
    3: "Middle left",
    4: "Middle right",
    5: "Baulk left",
    6: "Baulk right",
}
"""A pocket's number is also its node's address. Left and right are as seen from the baulk end."""

Sample = tuple[int, int, int, int]
"""One raw reading of a colour sensor: clear, red, green, blue."""


Source = Literal["key", "pocket", "script", "phone"]
"""Where an input came from. The journal keeps it with each call."""


class Press(NamedTuple):
    at: float
    key: Key
    source: Source = "key"
    digit: int | None = None
    """The digit on the key of a numpad or keyboard, which counts while a number is being keyed.

    A phone puts a whole break here, so that it is scored or refused in one piece.
    """
    place: str = ""
    """Which phone it came from. The keys on the wall have no name."""


class Shortcut(NamedTuple):
    """A phone's button that goes straight to an item of the menu."""

    at: float
    item: Literal["end", "offer", "competitions"] | int
    """End frame, the other reading of a pause, or a visit to put right, given by its `last_entry`."""


class Lighting(NamedTuple):
    """An empty pocket with its lamp on and with it off, in sixteenths of a count."""

    lit: Sample
    unlit: Sample

    @property
    def lamp(self) -> tuple[float, ...]:
        """Gives the lamp's own red, green and blue, in counts, as the shroud and its strip return them."""
        return tuple((on - off) / 16 for on, off in zip(self.lit[1:], self.unlit[1:], strict=True))

    @property
    def room(self) -> tuple[float, ...]:
        """Gives the red, green and blue that get in from the room, in counts."""
        return tuple(off / 16 for off in self.unlit[1:])

    @property
    def is_lamp_dead(self) -> bool:
        """Says whether the lamp makes no more difference than noise would.

        Noise grows with the room's light.
        """
        return sum(self.lamp) < 0.5 + 0.02 * sum(self.room)


class Roll(NamedTuple):
    """What a colour sensor saw of one ball."""

    samples: tuple[Sample, ...] = ()
    """The empty pocket, and then the ball at even steps of its passage."""
    lighting: Lighting | None = None
    """`None` from a node whose firmware does not measure it."""


class Report(NamedTuple):
    """What a pocket node said about one drop."""

    boot: int
    sequence: int
    samples: tuple[Sample, ...] = ()
    lighting: Lighting | None = None

    @property
    def roll(self) -> Roll:
        return Roll(self.samples, self.lighting)


class Drop(NamedTuple):
    """A ball went into a pocket, `age` seconds before `at`."""

    at: float
    pocket: int
    ball: Ball | None = None
    """Known only to the simulator. A node sends a `report`, and a beam knows nothing."""
    age: float = 0.0
    report: Report | None = None
    acknowledge: Callable[[], None] | None = None
    """Called on the loop's thread once the drop is saved. It must not block."""
    source: Source = "pocket"


class Seen(NamedTuple):
    """The balls are at rest in a new layout, which a stroke may have led to."""

    at: float
    survey: Survey
    stroke: StrokeLayouts | None = None


class CameraState(NamedTuple):
    """How the camera is. It says so every second, so that silence means that it has stopped."""

    at: float
    is_blind: bool = False
    trouble: str = ""
    """Why it cannot see the table, for the screen. It is empty while the camera is starting."""
    is_in_stroke: bool = False
    """A ball has left its place since the last layout."""


class Fault(NamedTuple):
    """A part has failed, and `text` stays on the screen until the same part posts an empty one."""

    at: float
    part: str
    text: str


class Notice(NamedTuple):
    """News that is shown for a while, such as "Safe to remove". The next notice replaces it."""

    at: float
    text: str
    is_bad: bool = False
    is_progress: bool = False
    """Progress makes no sound."""


class RosterOffer(NamedTuple):
    """A whole new roster, to be confirmed on the keys."""

    at: float
    members: tuple[Member, ...]
    remarks: str = ""
    """What the confirmation says about the file, such as which of its columns were used."""


UpkeepJob = Literal["upgrade", "settings", "restore"]


class UpkeepOffer(NamedTuple):
    """A file from a stick, with which root will do a job once the owner has given his PIN on the keys."""

    at: float
    job: UpkeepJob
    checksum: str
    title: str
    text: str


class ForgetOffer(NamedTuple):
    """A stick says that another table has forgotten the member who has these names."""

    at: float
    names: tuple[str, ...]


OWNER_SECONDS = 180.0
"""How long a new stick waits for the owner."""


class StickOffer(NamedTuple):
    """A stick that is new to this board waits for the owner."""

    at: float
    job: str
    """A random name for the job that is waiting."""
    reason: Literal["juniors", "competitions"] = "juniors"
    """Either the download has juniors' names, or the stick would change competitions or the ladder."""


class NewMatch(NamedTuple):
    """A script's tags, or a phone's form."""

    at: float
    rules: Rules
    result: TypedResult | None = None
    """How it ended, for a team night's match that was not played on this board."""


class Correct(NamedTuple):
    """A script's `set(...)`."""

    at: float
    correction: Correction
    source: Source = "script"


class Rename(NamedTuple):
    """Who is playing the match on the board, in the order of `Player`. The score stays."""

    at: float
    names: tuple[str, ...]
    is_for_old: bool = False
    """The names are for that match even if it is finished or idle. Otherwise they start a new one."""
    is_by_owner: bool = False
    """The sender has the owner's rights, which the named players of a closed match need."""


class Amendment(NamedTuple):
    """What is put right in a stored match. What it does not name stays as it was."""

    players: tuple[tuple[Player, str], ...] = ()
    winners: tuple[tuple[int, Side], ...] = ()
    """Pairs of a frame's number and the side that won it."""
    counts: bool | None = None
    ratings: tuple[tuple[Player, int], ...] = ()
    """The ratings of the new players, which the board fills in."""


AmendmentSource = Literal["key", "phone", "page", "command"]
"""Where an amendment came from: the menu on the wall or on a phone, the owner's page, or a command."""


class Amend(NamedTuple):
    at: float
    match: int
    amendment: Amendment
    source: AmendmentSource = "command"


class SetHouse(NamedTuple):
    at: float
    house: House


class SetRoster(NamedTuple):
    """A whole new roster from the owner, which needs no confirming on the keys."""

    at: float
    members: tuple[Member, ...]


class Forget(NamedTuple):
    """Erases the member who has these names."""

    at: float
    names: tuple[str, ...]


class Stop(NamedTuple):
    """Ends the loop."""

    at: float


Change = Rename | Amend | SetHouse | SetRoster | Forget
"""What the owner or a phone changes beside the score."""
FromCamera = Seen | CameraState
Offer = RosterOffer | UpkeepOffer | ForgetOffer | StickOffer
"""What waits to be confirmed on the keys."""
Input = Press | Shortcut | Drop | FromCamera | Fault | Notice | Offer | NewMatch | Correct | Change | Stop
Post = Callable[[Input], None]
"""Queues an input. It never blocks or raises, and any thread may call it."""

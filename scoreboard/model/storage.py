"""What the referee may ask of the stored matches and the club's files. `journal/` and `club/` provide it.

Entries form a tree. Each names the entry that it was played from and the one that UNDO returns to.
The two differ for an amendment, which is played from its stroke's parent.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from datetime import datetime
from typing import Any, NamedTuple, Protocol

from scoreboard.model.evidence import Evidence
from scoreboard.model.house import House
from scoreboard.model.index_queries import Found, IndexQuery, IndexWork
from scoreboard.model.inputs import Amendment, AmendmentSource, Drop, Roll, Source
from scoreboard.model.member import Member
from scoreboard.snooker import Ball, Call, Player, Position, Rules
from scoreboard.snooker.miss import Route

Citation = tuple[int, Ball | None]
"""A drop's number, and the ball that it was finally taken for."""
Taught = Mapping[int, Mapping[Ball, Sequence[Roll]]]
"""For each pocket and ball, the rolls that calibrated it."""


class ClosedError(Exception):
    """The match is closed, so its score cannot be changed."""


class AmendmentError(Exception):
    """The amendment makes no sense, for this reason, and nothing was changed."""


class NobodyError(Exception):
    """Nobody has that name, on the roster or in a match."""


class PinError(Exception):
    """The PIN was not taken, for this reason."""


class Tally(NamedTuple):
    """The frame so far, kept with each entry so that a summary needs no walk."""

    last_frame: int = 0
    """The entry that ended the frame before."""
    began_at: float = 0.0
    """The match's `elapsed` at the frame's first entry."""
    high_breaks: tuple[int, int] = (0, 0)
    fouls: tuple[int, int] = (0, 0)


class Entry(NamedTuple):
    """A call and its position. Entry 0 is the start of the match, and has no call."""

    call: Call | None
    position: Position
    player: Player | None = None
    """Who was at the table for the call."""
    route: Route | None = None
    """The players' answer about the easiest path, for as long as it holds."""
    verdict: str = ""
    """The board's ruling on a failure to hit, with its reason."""
    is_rated: bool = False
    """The verdict came from the rating table and its exceptions, so it follows any change to the foul."""
    source: Source = "key"
    drops: tuple[Citation, ...] = ()
    is_claimed: bool = False
    """A side key has said whose this is, so no later one can move it."""
    is_inferred: bool = False
    """Nobody keyed it: the board worked out from a later key that a turn had ended, or the reds had gone."""
    evidence: Evidence | None = None
    """For a failure to hit, what the camera saw before the stroke."""
    # `Matches.enter` fills in the rest. Given an entry that it has written before, it keeps its times.
    number: int = 0
    parent: int = 0
    undo_to: int = 0
    tally: Tally = Tally()
    elapsed: float = 0.0
    """Seconds since the match began, by the monotonic clock. Idle spells and power cuts are left out."""
    date: str | None = None
    """Local date and time in ISO form, if the board knew it."""


class PastMatch(NamedTuple):
    """A stored match as the menu lists it. `rules` has the names as they were amended."""

    number: int
    rules: Rules
    last: Entry
    frames_played: int
    amendment: Amendment
    match_id: str
    entry: Callable[[int], Entry]
    """Reads any of its entries."""
    is_closed: bool
    """UNDO cannot reach it."""


class Matches(Protocol):
    """Stores the matches. `now` is monotonic time. Nothing written is safe until the loop has synced it."""

    @property
    def has_match(self) -> bool:
        """Says whether a match has begun.

        Until there is one, `rules` and `head` describe the match that a key would start.
        """

    @property
    def match_id(self) -> str: ...

    @property
    def is_closed(self) -> bool:
        """Says whether the players have left the match, so that the next key starts a new game."""

    @property
    def is_paused(self) -> bool:
        """Says whether the board has been idle, and nobody has scored since."""

    @property
    def since_pause(self) -> Sequence[Mapping[str, Any]]:
        """Gives what `start_keeping_inputs` was last given, and then each input that has been kept."""

    @property
    def seconds_off(self) -> float:
        """Says how long before the board's start the match was last played.

        It is infinite if that is unknown.
        """

    @property
    def question(self) -> Mapping[str, Any]:
        """Gives what `keep_question` last kept, unless the head has moved since."""

    @property
    def clocks(self) -> Mapping[str, Any]:
        """Gives what `keep_clocks` last kept."""

    @property
    def rules(self) -> Rules: ...

    @property
    def head(self) -> Entry: ...

    @property
    def unsettled(self) -> Mapping[int, int]:
        """Gives the pocket of each drop that nothing cites yet, by the drop's number."""

    def entry(self, number: int) -> Entry:
        """Returns that entry, or the nearest before it if its line is damaged."""

    def elapsed(self, now: float) -> float: ...

    def begin(self, rules: Rules, now: float) -> None: ...

    def age(self, entry: Entry, now: float) -> float:
        """Returns the seconds since the entry was made. Infinite if that is unknown."""

    def rename(self, rules: Rules, now: float) -> None:
        """Changes who is playing. The other settings must be as they were."""

    def as_amended(self, entry: Entry) -> Entry:
        """Returns an entry of the match on the board, with the result that amendments have given it."""

    def past(self, is_practice: bool = False) -> Iterator[PastMatch]:
        """Yields the latest matches or sessions in which anything was played, latest first, one by one."""

    def amend(self, number: int, amendment: Amendment, now: float, source: AmendmentSource) -> None:
        """Changes the result of a stored match. Raises `AmendmentError`."""

    def enter(self, parent: Entry, calls: Sequence[Entry], now: float, undo_to: Entry | None = None) -> None:
        """Adds calls played on from `parent`, as one entry. UNDO returns to `undo_to`, or else the head."""

    def branch(self, parent: Entry, calls: Sequence[Entry], now: float) -> Entry:
        """Adds calls that stand only if an entry is later played on from them, and returns the last."""

    def one_entry(self, parent: Entry, now: float) -> AbstractContextManager[None]:
        """Moves the head to `parent`, and makes all that is entered meanwhile one entry for UNDO."""

    def keep_question(self, question: Mapping[str, Any], now: float) -> None:
        """Keeps what is needed in order to ask the open question again after a power cut."""

    def keep_clocks(self, left: Mapping[str, Any], now: float) -> None: ...

    def mark_idle(self, since: float, now: float, closes: bool) -> None:
        """Stops the playing time, and closes the earlier matches and perhaps this one."""

    def wake(self, now: float) -> None:
        """Starts the playing time again."""

    def start_keeping_inputs(self, pause: Mapping[str, Any] | None, now: float) -> None:
        """Ends a pause, and starts a new `since_pause` with these facts, or an empty one for `None`."""

    def keep_input(self, record: Mapping[str, Any], now: float) -> None: ...

    def reopen(self, now: float) -> None:
        """Lets the closed match on the board go on."""

    def return_to_earlier(self, now: float) -> None:
        """Makes the match on the board void, and reopens the one before. Raises `OSError`."""

    def undo(self, now: float) -> bool:
        """Takes back the last entry or, with none left, the match. False if there is nothing before.

        Raises `ClosedError` at a closed match.
        """

    def redo(self, now: float) -> bool: ...

    def record_drop(self, drop: Drop, ball: Ball | None) -> int:
        """Writes down a drop with the ball that it seemed to be, and returns its number."""

    def settle(self, drops: Sequence[Citation], why: str, now: float) -> None:
        """Cites drops that lead to no call."""


class Rated(NamedTuple):
    """One player on the ladder."""

    name: str
    rating: int
    frames: int


class LadderResult(NamedTuple):
    players: tuple[Rated, ...]
    """Highest first."""
    tables: int
    """How many were on the stick that left this ladder. It is 0 for the board's own."""
    last_date: str | None
    damaged: int = 0
    """How many matches could not be read whole."""

    @classmethod
    def from_json(cls, fields: list[Any]) -> "LadderResult":
        players, *rest = fields
        return cls(tuple(map(Rated._make, players)), *rest)

    @property
    def source(self) -> str:
        """Says where a ladder of several tables came from."""
        up_to = f", with frames to {self.last_date[:10]}" if self.last_date else ""
        return f"{self.tables} tables as of the last stick{up_to}"


class EarlierPractice(NamedTuple):
    """One player's other sessions of one routine. The last three figures are for one day."""

    personal_best: int = 0
    best: int = 0
    attempts: int = 0
    points: int = 0


class Club(Protocol):
    """What the board keeps besides matches. A change that cannot be saved raises `OSError`."""

    def roster(self) -> tuple[Member, ...]: ...

    def roster_before(self) -> tuple[Member, ...]:
        """Returns the roster as it was before its last change, or no members."""

    def set_roster(self, members: tuple[Member, ...]) -> None: ...

    def ask_index(self, query: IndexQuery[Found], now: float) -> IndexWork[Found]:
        """Starts on the query, and abandons any earlier one with the same function."""

    def has_competitions(self) -> bool:
        """Says whether the club has ever made one. Only the index's process reads them."""

    def forget(self, names: Sequence[str]) -> None:
        """Saves the decision to forget the member who has these names. The erasing follows, off the loop."""

    def answer_stick(self, job: str, is_allowed: bool) -> None:
        """Lets the stick job that is waiting go on, or turns it away."""

    def house(self) -> House: ...

    def set_house(self, house: House) -> None: ...

    def taught(self) -> Taught: ...

    def teach(self, taught: Taught) -> None:
        """Replaces the calibration of these pockets."""

    def date(self, now: float) -> datetime | None: ...

    def set_date(self, date: datetime, now: float) -> None: ...


class Pin(Protocol):
    """The owner's PIN."""

    def is_set(self) -> bool: ...

    def check(self, pin: str, place: str, now: float) -> None:
        """Checks the PIN. It raises `PinError` if that is wrong, or if that place has guessed too often."""


class Invitation(NamedTuple):
    """What pairs a phone, for a few minutes."""

    code: str
    address: str
    """Where the pages are, short enough to type."""
    qr: tuple[str, ...]
    """The QR code's rows, with no border. A dark module is "1" and a light one "0"."""


class Phones(Protocol):
    """The pairing of phones, on a board that has the web pages. A failure raises `OSError`."""

    def invite(self) -> Invitation: ...

    def paired(self) -> int: ...

    def revoke_all(self) -> None: ...

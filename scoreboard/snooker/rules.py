"""The settings of a match. Each game is one value of `Rules`."""

from dataclasses import dataclass, replace
from typing import Literal

from scoreboard.snooker.table import Ball, Player, Side

MissRule = Literal["rated", "called", "off"]

DEFAULT_RATING = 1500
FULL_RACK = 15
LONGEST_NAME = 40

_PLAYERS = tuple(Player)


@dataclass(frozen=True, kw_only=True)
class Rules:
    """Start from a game such as `INTERNATIONAL`, and change fields with `dataclasses.replace`."""

    game: str
    least_penalty: int
    has_free_ball: bool
    has_lift: bool
    replaces_bad_break: bool
    replaces_before_stroke: bool
    miss: MissRule
    miss_limit: int = 0
    time_penalty: int = 0
    """What a foul costs at the least once the shot clock has run out, if that is more than usual."""
    colour_after_last_red: bool = True
    reds: int = FULL_RACK
    best_of: int = 0
    first_break: Side = Side.A
    starts: tuple[int, int] = (0, 0)
    names: tuple[str, ...] = ("", "")
    """In the order of `Player`. Four make it doubles and one is for practice. A name may be empty."""
    ratings: tuple[int, ...] = (DEFAULT_RATING,) * 4
    notes: tuple[tuple[str, str], ...] = ()
    """Tags that change no ruling, such as the venue."""
    play_all: int = 0
    """Exactly this many frames are played. `best_of` must then be 0."""
    aggregate: bool = False
    """Points count, so a concession gives up what is on the table."""
    shot_clock: int = 0
    """Seconds. The clocks run outside the engine, which only hears the call `time`."""
    late_shot_clock: int = 0
    """Seconds, for a shot that starts in the second half of the frame clock."""
    frame_clock: int = 0
    """Minutes."""
    hand_at_limit: bool = False
    """At the limit of misses, the incoming player may take the cue ball in hand anywhere."""
    hand_after_foul: bool = False
    """Every foul gives the cue ball in hand anywhere, and no other choice."""
    fixture: str = ""
    """Matches that share it are one team night."""
    teams: tuple[str, str] = ("", "")
    counts_balls: bool = True
    """If not, a ball only stands for its value. None is on, none is refused, and a foul leaves no choice."""
    most_penalty: int = int(Ball.BLACK)
    highest_break: int = 155
    """The most that one number may be, on an uncounted table."""
    is_snooker: bool = True
    """If not, a stroke is known only by its value, and snooker's handicaps and records do not apply."""
    unit: str = "frame"
    """What the players call a frame."""
    may_be_drawn: bool = False
    """A frame that ends level stays level, with no tie-break."""
    target: int = 0
    """The frame is won at this score, which nobody can pass."""
    practice: str = ""
    """The routine. Each visit is then an attempt, whose score starts from nothing. See `as_practice`."""

    @property
    def players(self) -> tuple[Player, ...]:
        return _PLAYERS[: len(self.names)]

    def name(self, player: Player) -> str:
        return self.names[player] or f"Player {player.name}"

    def side_name(self, side: Side) -> str:
        return " & ".join(self.name(player) for player in self.players if player.side is side)

    def is_at_limit(self, misses: int) -> bool:
        """Says whether the balls stay after this many misses in a row."""
        return 0 < self.miss_limit <= misses

    def goes_by_totals(self, frame: int) -> bool:
        """Tells whether this is the last frame on aggregate, in which only the match's totals matter."""
        return self.aggregate and frame == self.play_all

    def breaker(self, frame: int) -> Player:
        return Player(self.first_break if frame % 2 else self.first_break.other)

    def follower(self, player: Player, frame: int) -> Player:
        """Says who comes to the table after `player`. In doubles that depends on which side broke."""
        order = self.players
        if self.breaker(frame) is Player.B:
            order = (Player.B, Player.A, Player.B2, Player.A2)[: len(order)]
        return order[(order.index(player) + 1) % len(order)]


AMERICAN = Rules(
    game="american",
    least_penalty=7,
    has_free_ball=False,
    has_lift=True,
    replaces_bad_break=True,
    replaces_before_stroke=False,
    miss="off",
)
INTERNATIONAL = Rules(
    game="international",
    least_penalty=4,
    has_free_ball=True,
    has_lift=False,
    replaces_bad_break=False,
    replaces_before_stroke=True,
    miss="rated",
)
SIX_RED = replace(INTERNATIONAL, game="six-red", reds=6, miss_limit=5, hand_at_limit=True)
SHOOT_OUT = Rules(
    game="shoot-out",
    least_penalty=4,
    time_penalty=5,
    has_free_ball=False,
    has_lift=False,
    replaces_bad_break=False,
    replaces_before_stroke=False,
    miss="off",
    best_of=1,
    shot_clock=15,
    late_shot_clock=10,
    frame_clock=10,
    hand_after_foul=True,
)
BILLIARDS = Rules(
    game="billiards",
    least_penalty=2,
    most_penalty=2,
    has_free_ball=False,
    has_lift=False,
    replaces_bad_break=False,
    replaces_before_stroke=False,
    miss="off",
    best_of=1,
    counts_balls=False,
    highest_break=9999,
    is_snooker=False,
    unit="game",
    may_be_drawn=True,
)
GAMES = {rules.game: rules for rules in (AMERICAN, INTERNATIONAL, SIX_RED, SHOOT_OUT, BILLIARDS)}
ROUTINES = ("Line-up", "Clearing the colours")
"""These are always offered. A club may name others."""


def as_practice(rules: Rules, routine: str) -> Rules:
    """Returns a session for the first player alone, with no end, no clocks and no penalties."""
    return replace(
        GAMES[rules.game],
        practice=routine,
        names=rules.names[:1],
        notes=rules.notes,
        counts_balls=False,
        least_penalty=0,
        most_penalty=0,
        miss="off",
        best_of=0,
        shot_clock=0,
        frame_clock=0,
    )

"""The position: all that the rules need to know about a match so far."""

from dataclasses import dataclass
from typing import NamedTuple

from scoreboard.snooker.calls import Word
from scoreboard.snooker.rules import Rules
from scoreboard.snooker.table import COLOURS, Ball, Player, Side


class Lie(NamedTuple):
    """The table before a foul, which `replace` brings back."""

    reds: int
    on_colour: bool
    in_hand: bool
    free_ball: bool
    at_break: bool


@dataclass(frozen=True, kw_only=True)
class Position:
    """The state of a match between two calls. Only `start` and `play` make one."""

    frame: int = 1
    frames: tuple[int, int] = (0, 0)
    scores: tuple[int, int] = (0, 0)
    high_breaks: tuple[int, int] = (0, 0)
    striker: Player | None = None
    """After a foul, the incoming player. `None` at a tie and after the frame."""
    potted: tuple[Ball, ...] = ()
    """The balls of the break. A free ball is there as the ball that it stood for."""
    reds: int = 0
    colours: tuple[Ball, ...] = COLOURS
    on_colour: bool = False
    """A red has just been potted, so a colour of the striker's choice is on."""
    free_ball: bool = False
    lifted: bool = False
    in_hand: bool = False
    at_break: bool = False
    offers: frozenset[Word] = frozenset()
    """The choices that the last foul, or the replacing of the balls, left open."""
    offender: Player | None = None
    """Who fouled, until the incoming player plays or sends him back."""
    lie: Lie | None = None
    misses: int = 0
    warned: bool = False
    winner: Side | None = None
    match_winner: Side | None = None
    counted: bool = True
    """False once a number has hidden which balls went down. `reds` and `colours` are then the most left."""
    earlier_points: tuple[int, int] = (0, 0)
    """The sums of the scores in the frames, or the attempts, before this one."""
    order: tuple[Player, ...] = ()
    """The order of play that the doubles chose for this frame, if they did."""
    first_at_black: Player | None = None
    """Who played first at the re-spotted black."""
    level_at_time: bool = False
    """Time was called with the scores level, and the players have yet to say who won the tie-break."""
    is_drawn: bool = False
    is_level_frame: bool = False
    """The frame ended level, on aggregate or in billiards, so it is over and has no winner."""
    attempts: int = 0
    """How many have been begun, in practice."""

    @property
    def points(self) -> tuple[int, int]:
        return self.earlier_points[0] + self.scores[0], self.earlier_points[1] + self.scores[1]

    @property
    def frame_over(self) -> bool:
        return self.winner is not None or self.is_level_frame

    @property
    def match_over(self) -> bool:
        return self.match_winner is not None or self.is_drawn

    @property
    def break_points(self) -> int:
        return sum(self.potted)

    @property
    def is_tied(self) -> bool:
        """Says whether the black is re-spotted, and the players have yet to say who plays first."""
        return self.striker is None and not self.frame_over and not self.level_at_time

    @property
    def is_last_black(self) -> bool:
        return len(self.colours) == 1

    @property
    def ball_on(self) -> Ball | None:
        """Gives the one ball on. `None` when any colour is, and after the frame."""
        if self.on_colour or self.frame_over:
            return None
        return Ball.RED if self.reds else self.colours[0]

    @property
    def on(self) -> str | None:
        """Gives the ball on as the referee says it: "red", "colour", "yellow" and so on."""
        if self.frame_over:
            return None
        return "colour" if self.ball_on is None else self.ball_on.word

    def count(self, ball: Ball) -> int:
        """Says how many of this ball are on the table."""
        if ball is Ball.RED:
            return self.reds
        return 1 if ball is Ball.WHITE or ball in self.colours else 0


def start(rules: Rules) -> Position:
    """Returns the position before the first stroke of a match."""
    return rack(rules, 1, Position())


def rack(rules: Rules, frame: int, match: Position) -> Position:
    """Returns a fresh frame, with the frames, points and high breaks of `match`."""
    is_next = frame > match.frame
    order = () if is_next else match.order
    return Position(
        frame=frame,
        frames=match.frames,
        high_breaks=match.high_breaks,
        scores=rules.starts,
        striker=order[0] if order else rules.breaker(frame),
        reds=rules.reds,
        counted=rules.counts_balls,
        in_hand=rules.counts_balls,
        at_break=True,
        earlier_points=match.points if is_next else match.earlier_points,
        order=order,
    )


def incoming(rules: Rules, position: Position) -> Player:
    """Returns who comes to the table after the striker."""
    assert position.striker is not None
    if order := position.order:
        return order[(order.index(position.striker) + 1) % len(order)]
    return rules.follower(position.striker, position.frame)

"""A stroke as the balls that went down in it, and what the rules make of those balls."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from scoreboard.config.settings import Limits
from scoreboard.model.storage import Entry
from scoreboard.snooker import Ball, Foul, FreeBallPot, Pot, Rules, Side
from scoreboard.snooker.figures import least_penalty

LONG_AGO = -math.inf
RESTART_SECONDS = 10.0
"""No restart is taken to be quicker than this, so nothing after one joins a stroke or a trip from before."""


def within(earlier: float, later: float, limit: float) -> bool:
    # Rounding keeps a gap of exactly the limit inside it, wherever the clock happens to stand.
    return 0 <= round(later - earlier, 6) <= limit


def near(one: float, other: float, limit: float) -> bool:
    return within(one, other, limit) or within(other, one, limit)


@dataclass(frozen=True, eq=False)
class Sighting:
    """One ball going down, as told by a key, by a pocket, or by both.

    When more is learnt about it, `sightings.Sightings` makes a new sighting with the same `number`.
    """

    ball: Ball | None
    at: float
    told_at: float = LONG_AGO
    """When a key or a pocket last spoke of it."""
    pocket: int | None = None
    drop: int | None = None
    """The journal line that holds its drop."""
    is_late: bool = False
    """Play may have moved on since it dropped, so it is scored only if the players say so."""
    is_free_ball: bool = False
    """The players named it as the free ball, without its colour."""
    elapsed: float | None = None
    """The match's playing time when it dropped, which unlike `at` means the same after a restart."""
    owner: Side | None = None
    """The side whose key came next, while this drop was waiting behind a question."""
    number: int = field(default_factory=count().__next__)

    def is_among(self, balls: Iterable["Sighting"]) -> bool:
        return any(self.number == other.number for other in balls)


class Stroke(NamedTuple):
    base: Entry
    """The entry that it was played from."""
    balls: tuple[Sighting, ...] = ()
    entered: Entry | None = None
    """What it stands as in the journal, if it has been entered."""
    reds_off: int = 0
    foul_keys: tuple[float, ...] = ()
    """When FOUL or NOHIT was pressed for it."""

    def plus(self, *balls: Sighting) -> "Stroke":
        return self._replace(balls=self.balls + balls)

    def without(self, *balls: Sighting) -> "Stroke":
        return self._replace(balls=tuple(seen for seen in self.balls if not seen.is_among(balls)))

    def down(self, ball: Ball) -> int:
        told = sum(seen.ball is ball for seen in self.balls)
        return told + self.reds_off if ball is Ball.RED else told

    def has_room_for(self, ball: Ball) -> bool:
        """Tells whether such a ball is still on the table."""
        return self.down(ball) < self.base.position.count(ball)

    def takes(self, drop: Sighting, limits: Limits) -> bool:
        """Tells whether the drop came soon enough to be part of this stroke."""
        if any(within(pressed, drop.at, limits.drop_after_foul) for pressed in self.foul_keys):
            return True
        window = limits.cue_ball if drop.ball is Ball.WHITE else limits.same_stroke
        return any(
            near(seen.at, drop.at, limits.same_stroke) or within(seen.at, drop.at, window)
            for seen in self.balls
        )

    def judge(self, rules: Rules) -> tuple[Pot | FreeBallPot | None, list[Sighting]]:
        """Returns the pot that the fair balls make, and the balls that make the stroke a foul."""
        position = self.base.position
        on: list[Ball] = []
        offenders = []
        has_free_ball = any(seen.is_free_ball for seen in self.balls)
        is_alone = sum(seen.ball is not Ball.WHITE for seen in self.balls) == 1
        for seen in self.balls:
            if seen.ball is None:
                continue
            is_colour = seen.ball > Ball.RED
            if seen.ball is position.ball_on or (is_colour and position.on_colour and not on):
                on.append(seen.ball)
            elif (
                is_colour and position.free_ball and not has_free_ball and (position.counted or position.reds)
            ):
                has_free_ball = True
            elif (
                is_alone and not position.counted and (is_colour or (seen.ball is Ball.RED and not seen.drop))
            ):
                # Any ball may be on. Only a red that drops after a red is asked about, to learn whose it is.
                on.append(seen.ball)
            else:
                offenders.append(seen)
        if has_free_ball and (position.reds or not on):
            return FreeBallPot(len(on)), offenders
        return Pot(on[0], len(on), position.counted) if on else None, offenders

    def colours(self) -> list[Ball]:
        """Lists the colours that went down, lowest first."""
        return sorted(seen.ball for seen in self.balls if seen.ball and seen.ball > Ball.RED)

    def as_foul(self, rules: Rules, value: int = 0) -> Foul:
        """Returns the foul that these balls imply, at `value` if that is not too little."""
        position = self.base.position
        pot, offenders = self.judge(rules)
        # A free ball is neither of these, and so costs only the value of the ball on.
        involved = [seen.ball or 0 for seen in offenders] + ([pot.ball] if isinstance(pot, Pot) else [])
        value = int(max(value, least_penalty(rules, position), *involved))
        return Foul(
            min(value, rules.most_penalty) or None, self.down(Ball.RED), in_hand=self.down(Ball.WHITE) > 0
        )


def recalled(base: Entry, entry: Entry, at: float) -> Stroke:
    """Works out the stroke behind an entry that was made at that time, when its sightings are forgotten."""
    balls: list[Ball | None] = []
    match entry.call:
        case Pot(ball, number):
            balls = [ball] * number
        case FreeBallPot(reds):
            balls = [None, *[Ball.RED] * reds]
        case Foul(reds=reds, in_hand=in_hand):
            balls = [*[Ball.RED] * reds, *([Ball.WHITE] if in_hand else [])]
    return Stroke(base, tuple(Sighting(ball, at, is_free_ball=ball is None) for ball in balls), entry)

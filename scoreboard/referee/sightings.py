"""The one owner of sightings: what the keys and the pockets have said about balls going down.

A pot may be told twice, by its key and by its drop, and must score once. So each sighting may pair with
one of the other kind. A drop also waits here until the journal cites it, in a call or as settled.
"""

from collections.abc import Iterable
from dataclasses import replace
from itertools import dropwhile
from typing import Any

from scoreboard.config.settings import Limits
from scoreboard.model.inputs import Drop
from scoreboard.model.storage import Citation, Matches
from scoreboard.referee.deadlines import Deadlines
from scoreboard.referee.stroke import LONG_AGO, RESTART_SECONDS, Sighting, Stroke, near
from scoreboard.snooker import Ball, Side

REMEMBERED = 256
MOST_WAITING = 64
"""More drops than a whole frame has. Any beyond them are ignored."""
LONGEST_SHOT = 180
"""Drops that are further apart than this many seconds are not one break."""
UNKNOWN_TIME_OFF = 1e6
"""The seconds that a restart is taken to have lasted, on a board with no date."""


class Sightings:
    def __init__(self, matches: Matches, limits: Limits, deadlines: Deadlines) -> None:
        self._matches = matches
        self._limits = limits
        self._deadlines = deadlines
        self._recent: dict[int, Sighting] = {}
        self._unpaired: set[int] = set()
        self._has_seen_a_drop = False
        self._waiting: dict[int, Sighting] = {}
        self._set_aside: list[Sighting] = []
        """Drops that came between frames or during a pause, which a side key may yet say were a break."""
        self._set_aside_at = (matches.match_id, matches.head.number)
        seconds_off = min(max(matches.seconds_off, RESTART_SECONDS), UNKNOWN_TIME_OFF)
        self._restart = (matches.match_id, matches.elapsed(deadlines.now), deadlines.now - seconds_off)
        self._restore()

    @property
    def waiting(self) -> list[Sighting]:
        """Gives the drops that no line cites yet, in the order in which they are ruled on."""
        return list(self._waiting.values())

    @property
    def saved(self) -> dict[str, Any]:
        """Gives what the journal keeps of the drops that may still score, so that a restart changes none."""
        drops = [*self.waiting, *(self._set_aside if self.has_set_aside() else ())]
        rows = [
            [seen.drop, seen.pocket, seen.ball, None if seen.is_late else seen.elapsed, seen.owner]
            for seen in drops
        ]
        return {"drops": rows} if rows else {}

    def time_before_restart(self, elapsed: float | None) -> float:
        """Converts a playing time from before the last restart to this run's time. Any other is long ago."""
        match_id, elapsed_then, stopped_at = self._restart
        if elapsed is None or elapsed > elapsed_then or match_id != self._matches.match_id:
            return LONG_AGO
        return stopped_at - (elapsed_then - elapsed)

    def latest(self, stroke: Stroke) -> Stroke:
        """Returns the stroke, with all that has been learnt about its balls since it was put together."""
        return stroke._replace(balls=tuple(self._recent.get(seen.number, seen) for seen in stroke.balls))

    def add(self, seen: Sighting) -> Sighting:
        self._recent[seen.number] = seen
        self._unpaired.add(seen.number)
        if seen.pocket is not None:
            self._waiting[seen.number] = seen
            self._has_seen_a_drop = True
        if len(self._recent) > REMEMBERED:
            self._unpaired.discard(self._recent.pop(next(iter(self._recent))).number)
        return seen

    def pair_key(self, ball: Ball, at: float) -> bool:
        """Tells whether the key only repeats what a pocket has said."""
        # With no sensors every key stays unpaired, and searching them would slow each press.
        if not self._has_seen_a_drop:
            return False
        if drop := self._partner(ball, at, is_drop=True):
            self.identify(drop, ball)
        return drop is not None

    def pair_drop(self, drop: Sighting) -> bool:
        """Tells whether the drop only repeats what a key has said."""
        if key := self._partner(drop.ball, drop.at, is_drop=False):
            # The pocket knows better than the finger when the ball went down.
            self._revise(key, pocket=drop.pocket, at=drop.at)
            self._unpaired.remove(key.number)
            self._matches.settle([(drop.drop or 0, key.ball or drop.ball)], "paired", self._deadlines.now)
        return key is not None

    def tell(self, seen: Sighting, **facts: Any) -> Sighting:
        """Adds what the players have just said about this ball."""
        return self._revise(seen, told_at=self._deadlines.now, **facts)

    def identify(self, seen: Sighting, ball: Ball) -> Sighting:
        """Names the ball that dropped, as the players have, so that no other key is awaited for it."""
        self._unpaired.discard(seen.number)
        return self.tell(seen, ball=ball)

    def rename(self, stroke: Stroke, seen: Sighting, ball: Ball) -> Stroke:
        """Changes one of the stroke's balls, which a pocket misread or a finger slipped on."""
        if seen.pocket is not None:
            self.identify(seen, ball)
            return self.latest(stroke)
        self.tell(seen, ball=ball)
        for drop in stroke.balls:
            # The right ball may have dropped already, and then the key and the drop are one pot.
            if drop.pocket is not None and drop.number in self._unpaired and drop.ball is ball:
                self._unpaired -= {drop.number, seen.number}
                return stroke.without(seen)
        return self.latest(stroke)

    def put_first(self, balls: Iterable[Sighting]) -> None:
        """Moves these drops ahead of any others that are waiting."""
        self._waiting = {seen.number: seen for seen in balls if seen.number in self._waiting} | self._waiting

    def cite(self, balls: Iterable[Sighting]) -> tuple[Citation, ...]:
        """Ends the wait of the drops among these balls, and returns them for a journal line."""
        drops = [self._waiting.pop(seen.number) for seen in balls if seen.number in self._waiting]
        return tuple((seen.drop, seen.ball) for seen in drops if seen.drop is not None)

    def confirm(self, balls: Iterable[Sighting]) -> None:
        """Settles balls that count, but that change no call."""
        self._matches.settle(self.cite(balls), "no change", self._deadlines.now)

    def dismiss(self, balls: Iterable[Sighting], why: str = "dismissed") -> None:
        """Settles balls that do not count, and stops them from swallowing a later key or drop."""
        balls = list(balls)
        self.stop_pairing(balls)
        self._matches.settle([(line, None) for line, _ in self.cite(balls)], why, self._deadlines.now)

    def dismiss_waiting(self, balls: Iterable[Sighting]) -> None:
        """Dismisses a closed question's balls, but for those that were scored before it was asked."""
        self.dismiss(seen for seen in balls if seen.number in self._waiting)

    def claim_waiting(self, side: Side) -> None:
        for seen in self.waiting:
            if seen.owner is None:
                self._revise(seen, owner=side)

    def set_aside(self, drop: Sighting) -> None:
        """Keeps a drop that came when nobody was at the table, until anything more is entered."""
        earlier = self._set_aside if self.has_set_aside() else []
        self._set_aside = [*earlier[1 - MOST_WAITING :], replace(drop, drop=None, owner=None)]
        self._set_aside_at = (self._matches.match_id, self._matches.head.number)

    def has_set_aside(self, ball: Ball | None = None) -> bool:
        is_current = self._set_aside_at == (self._matches.match_id, self._matches.head.number)
        return is_current and any(ball in (None, seen.ball) for seen in self._set_aside)

    def bring_back(self, first: Ball | None = None) -> None:
        """Makes the drops that were set aside wait again, from the ball `first` on if that is given."""
        now = self._deadlines.now
        for seen in dropwhile(lambda seen: first not in (None, seen.ball), self._set_aside):
            # The drop's own line is settled, and may be in the journal of the match before.
            line = self._matches.record_drop(Drop(now, seen.pocket or 1), seen.ball)
            self._waiting[seen.number] = self._revise(seen, drop=line, owner=None)
        self._set_aside = []

    def take_set_aside(self, until: float) -> list[Drop]:
        """Gives up the drops that were set aside in the last spell of play before that time, oldest first."""
        drops: list[Drop] = []
        for seen in reversed(self._set_aside if self.has_set_aside() else ()):
            if (drops[0].at if drops else until) - seen.at > LONGEST_SHOT:
                break
            drops.insert(0, Drop(seen.at, seen.pocket or 1, seen.ball))
        self._set_aside = []
        return drops

    def forget(self) -> None:
        self._recent.clear()
        self._unpaired.clear()
        self._set_aside = []

    def stop_pairing(self, balls: Iterable[Sighting]) -> None:
        self._unpaired -= {seen.number for seen in balls}

    def forget_keys(self, since: float) -> None:
        """Stops the keys since that time from pairing, because they are about to be played again."""
        self.stop_pairing(seen for seen in self._recent.values() if seen.pocket is None and seen.at >= since)

    def leave_match(self) -> None:
        """Forgets the waiting drops. The match's last key may still pair with a drop that is on its way."""
        self._unpaired -= self._waiting.keys()
        self._waiting.clear()

    def _restore(self) -> None:
        """Takes up the drops that a restart interrupted. One whose facts were not saved is asked about."""
        unsettled = dict(self._matches.unsettled)
        for line, pocket, value, elapsed, owner in self._matches.question.get("drops", ()):
            at, ball = self.time_before_restart(elapsed), None if value is None else Ball(value)
            side = None if owner is None else Side(owner)
            seen = Sighting(ball, at, at, pocket, line, elapsed is None, elapsed=elapsed, owner=side)
            if line is None:
                self._set_aside.append(seen)
            elif unsettled.pop(line, None):
                self._waiting[seen.number] = seen
        for line, pocket in unsettled.items():
            seen = Sighting(None, LONG_AGO, LONG_AGO, pocket, line, is_late=True)
            self._waiting[seen.number] = seen

    def _partner(self, ball: Ball | None, at: float, is_drop: bool) -> Sighting | None:
        """Finds the oldest unpaired drop, or key, that tells of the same pot."""
        for seen in (self._recent[number] for number in sorted(self._unpaired)):
            is_alike = ball is None or seen.ball is ball or (seen.ball is None and ball is not Ball.WHITE)
            if (seen.pocket is not None) == is_drop and is_alike and near(seen.at, at, self._limits.pairing):
                return seen
        return None

    def _revise(self, seen: Sighting, **facts: Any) -> Sighting:
        seen = self._recent[seen.number] = replace(self._recent.get(seen.number, seen), **facts)
        if seen.number in self._waiting:
            self._waiting[seen.number] = seen
        return seen

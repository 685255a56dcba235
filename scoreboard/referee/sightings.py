"""The one owner of sightings: what the keys and the pockets have said about balls going down.

A pot may be told twice, by its key and by its drop, and must score once. So each sighting may pair with
one of the other kind. A drop also waits here until the journal cites it, in a call or as settled.
"""

from collections import deque
from collections.abc import Iterable
from dataclasses import replace
from itertools import dropwhile
from typing import Any

from scoreboard.config.settings import Limits
from scoreboard.model.storage import Citation, Matches
from scoreboard.referee.deadlines import Deadlines
from scoreboard.referee.stroke import LONG_AGO, Sighting, Stroke, near
from scoreboard.snooker import Ball

REMEMBERED = 256
MOST_WAITING = 64
"""More drops than a whole frame has. Any beyond them are ignored."""


class Sightings:
    def __init__(self, matches: Matches, limits: Limits, deadlines: Deadlines) -> None:
        self._matches = matches
        self._limits = limits
        self._deadlines = deadlines
        self._recent: dict[int, Sighting] = {}
        self._unpaired: set[int] = set()
        self._has_seen_a_drop = False
        self._ignored: deque[Sighting] = deque(maxlen=MOST_WAITING)
        late = (Sighting(None, LONG_AGO, LONG_AGO, at, line, True) for line, at in matches.unsettled.items())
        self._waiting = {seen.number: seen for seen in late}

    @property
    def waiting(self) -> list[Sighting]:
        """The drops that no line cites yet, in the order in which they are ruled on."""
        return list(self._waiting.values())

    def latest(self, stroke: Stroke) -> Stroke:
        """The stroke, with all that has been learnt about its balls since it was put together."""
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
        """Whether the key only repeats what a pocket has said."""
        # With no sensors every key stays unpaired, and searching them would slow each press.
        if not self._has_seen_a_drop:
            return False
        if drop := self._partner(ball, at, is_drop=True):
            self.identify(drop, ball)
        return drop is not None

    def pair_drop(self, drop: Sighting) -> bool:
        """Whether the drop only repeats what a key has said."""
        if key := self._partner(drop.ball, drop.at, is_drop=False):
            # The pocket knows better than the finger when the ball went down.
            self._revise(key, pocket=drop.pocket, at=drop.at)
            self._unpaired.remove(key.number)
            self._matches.settle([(drop.drop or 0, key.ball or drop.ball)], "paired", self._deadlines.now)
        return key is not None

    def tell(self, seen: Sighting, **facts: Any) -> Sighting:
        """The players have just said more about this ball."""
        return self._revise(seen, told_at=self._deadlines.now, **facts)

    def identify(self, seen: Sighting, ball: Ball) -> Sighting:
        """The players have said which ball dropped, so no other key is awaited for it."""
        self._unpaired.discard(seen.number)
        return self.tell(seen, ball=ball)

    def rename(self, stroke: Stroke, seen: Sighting, ball: Ball) -> Stroke:
        """One of the stroke's balls was misread by a pocket, or its key was a slip of the finger."""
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
        """These drops are ruled on before any others that are waiting."""
        self._waiting = {seen.number: seen for seen in balls if seen.number in self._waiting} | self._waiting

    def cite(self, balls: Iterable[Sighting]) -> tuple[Citation, ...]:
        """Ends the wait of the drops among these balls, and returns them for a journal line."""
        drops = [self._waiting.pop(seen.number) for seen in balls if seen.number in self._waiting]
        return tuple((seen.drop, seen.ball) for seen in drops if seen.drop is not None)

    def confirm(self, balls: Iterable[Sighting]) -> None:
        """These balls count, but they change no call."""
        self._matches.settle(self.cite(balls), "no change", self._deadlines.now)

    def dismiss(self, balls: Iterable[Sighting], why: str = "dismissed") -> None:
        """These balls do not count, so they must not swallow a later key or drop either."""
        balls = list(balls)
        self.stop_pairing(balls)
        self._matches.settle([(line, None) for line, _ in self.cite(balls)], why, self._deadlines.now)

    def dismiss_waiting(self, balls: Iterable[Sighting]) -> None:
        """A question has been closed. Of its balls, those that were scored before it still count."""
        self.dismiss(seen for seen in balls if seen.number in self._waiting)

    def ignore(self, drop: Sighting) -> None:
        """It came when no frame was in play. A side key may yet say that one was."""
        self.dismiss([drop], "ignored")
        self._ignored.append(drop)

    def wait_again(self, since: float, first: Ball | None = None) -> bool:
        """The drops that were ignored after that time wait again, from the ball `first` on if given."""
        late = [seen for seen in self._ignored if seen.at > since]
        drops = list(dropwhile(lambda seen: first not in (None, seen.ball), late))
        if drops:
            self._waiting |= {seen.number: replace(seen, drop=None) for seen in drops}
            self._ignored.clear()
        return bool(drops)

    def stop_pairing(self, balls: Iterable[Sighting]) -> None:
        self._unpaired -= {seen.number for seen in balls}

    def forget_keys(self, since: float) -> None:
        """These keys are about to be played again."""
        self.stop_pairing(seen for seen in self._recent.values() if seen.pocket is None and seen.at >= since)

    def leave_match(self) -> None:
        """Waiting drops end with their match. Its last key may still pair with a drop that is on its way."""
        self._unpaired -= self._waiting.keys()
        self._waiting.clear()

    def _partner(self, ball: Ball | None, at: float, is_drop: bool) -> Sighting | None:
        """The oldest unpaired drop, or key, that tells of the same pot."""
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

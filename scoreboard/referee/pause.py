"""Decides whose game it is after the board has been left alone.

The board cannot know whether the same players are back, so it takes the likelier reading and asks nothing.
A match of a fixed length carries on after an interval. Any other match closes, and the next key starts a
new game with no names. For the first few trips the journal also keeps each key and drop. If the players
then choose the other reading, the referee plays those inputs again in the other match.
"""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import inf
from typing import Any, Literal

from scoreboard.config.settings import Limits
from scoreboard.model.inputs import Drop, Key, Press
from scoreboard.model.storage import Matches
from scoreboard.referee.deadlines import Deadlines
from scoreboard.referee.dialog import Dialogs
from scoreboard.referee.house_rules import HouseRules
from scoreboard.referee.scorer import Scorer
from scoreboard.referee.stroke import RESTART_SECONDS
from scoreboard.snooker import Ball

LONGEST_INTERVAL = 2 * 60 * 60
"""A match of a fixed length closes once it has been idle for this many seconds."""
TRIPS_OFFERED = 3
MOST_INPUTS = 200
"""More keys and drops than three breaks have. The offer ends after this many, however few the trips."""
NOT_SCORING = (Key.UNDO, Key.AGAIN, Key.REPLACE, Key.REDOFF, Key.FREE, Key.CLOCK)
"""These keys mean something only in a game that is under way, so they start no new one."""

Offer = Literal["Carry on", "New game"]


class Pause:
    def __init__(
        self,
        matches: Matches,
        limits: Limits,
        deadlines: Deadlines,
        scorer: Scorer,
        dialogs: Dialogs,
        house: HouseRules,
    ) -> None:
        self.is_offer_taken = False
        """The menu sets this, and the referee calls `change_match` once the menu has closed."""
        self._matches = matches
        self._limits = limits
        self._deadlines = deadlines
        self._scorer = scorer
        self._dialogs = dialogs
        self._house = house
        self._last_input_at = deadlines.now - RESTART_SECONDS

    @property
    def is_idle(self) -> bool:
        return "idle" not in self._deadlines

    @property
    def offer(self) -> Offer | None:
        """Gives the other reading, while the players can still choose it."""
        matches = self._matches
        if matches.since_pause:
            return "New game" if matches.since_pause[0]["carried_on"] else "Carry on"
        return "Carry on" if matches.is_closed and not matches.head.position.match_over else None

    @property
    def is_match_left(self) -> bool:
        """Says whether the match on the board is finished or idle, so that it may be other people's."""
        matches = self._matches
        is_left = matches.is_paused or matches.head.position.match_over
        return matches.is_closed or (is_left and matches.head.call is not None)

    def start(self) -> None:
        """Treats the time for which the board was switched off as a pause."""
        matches, now = self._matches, self._deadlines.now
        idle_for = matches.seconds_off + (self._limits.idle if matches.is_paused else 0)
        if idle_for == inf:
            # With no date, a power cut in mid-frame looks the same as a night switched off.
            if not matches.since_pause:
                self._mark_idle(now, closes=self._dialogs.shown(matches.head).position.frame_over)
        elif idle_for >= self._limits.idle:
            if self._dialogs.ask and self._dialogs.ask.timeout is not None:
                # A foul that was called as the power went must still reach the score.
                self._dialogs.abandon("key")
            self._mark_idle(now, closes=idle_for >= LONGEST_INTERVAL or not self._may_have_interval)
        self.stay_awake()

    def stay_awake(self) -> None:
        """Starts the idle time again, because somebody is here."""
        deadlines, since = self._deadlines, self._deadlines.now
        self._matches.wake(since)
        deadlines.set("idle", self._limits.idle, lambda: self._mark_idle(since, not self._may_have_interval))
        longest = max(LONGEST_INTERVAL, self._limits.idle)
        deadlines.set("interval", longest, lambda: self._mark_idle(since, closes=True))

    def take_input(self, event: Press | Drop) -> None:
        """Starts a new game for this key or drop if it needs one, and keeps it for the other reading."""
        matches, now = self._matches, self._deadlines.now
        if isinstance(event, Drop) or event.key not in NOT_SCORING:
            self.end()
        elif event.key is Key.CLOCK and not matches.is_closed:
            # CLOCK is the first key of a Shoot Out, and of play after an interval.
            self.end()
        if not (kept := matches.since_pause):
            return
        at = kept[-1]["at"] + max(0, event.at - self._last_input_at) if len(kept) > 1 else 0
        self._last_input_at = event.at
        record = {"at": round(at, 3)} | _record_of(event)
        if len(kept) > MOST_INPUTS or self._trips([*kept[1:], record]) > TRIPS_OFFERED:
            matches.start_keeping_inputs(None, now)
        else:
            matches.keep_input(record, now)

    def change_match(self) -> list[Press | Drop]:
        """Goes back in time to the end of the pause, in the other match, and returns the inputs since."""
        matches, deadlines = self._matches, self._deadlines
        self.is_offer_taken = False
        if not matches.since_pause:
            question = matches.question
            matches.reopen(deadlines.now)
            matches.keep_question(question, deadlines.now)
            return []
        self._dialogs.close_above(None)
        pause, *records = matches.since_pause
        began = self._last_input_at - (records[-1]["at"] if records else 0)
        deadlines.rewind(began)
        if pause["carried_on"]:
            matches.start_keeping_inputs(None, began)
            self._scorer.go_back_to(matches.entry(pause["head"]))
            self._scorer.begin(self._house.walk_up(matches.rules))
        else:
            matches.return_to_earlier(began)
            self._scorer.go_back_to(matches.entry(pause["head"]))
        self._scorer.forget_times()
        return [_input_of(record, began + record["at"]) for record in records]

    @property
    def _may_have_interval(self) -> bool:
        rules, position = self._matches.rules, self._dialogs.shown(self._matches.head).position
        return bool(rules.best_of or rules.play_all) and not position.match_over

    @property
    def _is_clean(self) -> bool:
        """Says whether the board already shows the new game that strangers would get."""
        rules = self._matches.rules
        is_unplayed = self._matches.head.call is None and self._dialogs.stroke is None
        return is_unplayed and rules == self._house.walk_up(rules)

    def _mark_idle(self, since: float, closes: bool) -> None:
        foul = self._dialogs.foul
        if closes and foul and self._matches.head.position.frame_over:
            # Nobody said whether the last pot was a foul, so it must not decide the frame.
            self._scorer.go_back_to(foul.base)
            self._dialogs.close_above(None)
        self._matches.mark_idle(since, self._deadlines.now, closes and not self._is_clean)

    def end(self) -> None:
        """Ends a pause, if there is one, with a new game or by carrying on. It offers the other reading."""
        matches, head = self._matches, self._matches.head
        pause: dict[str, Any] | None = {"head": head.number, "carried_on": not matches.is_closed}
        if matches.has_match and not matches.is_closed:
            if matches.is_paused:
                matches.start_keeping_inputs(None if self._is_clean else pause, self._deadlines.now)
            return
        may_carry_on = self.offer is not None
        self._dialogs.close_above(None)
        self._scorer.begin(self._house.walk_up(matches.rules))
        if may_carry_on:
            matches.start_keeping_inputs(pause, self._deadlines.now)

    def _trips(self, records: Sequence[Mapping[str, Any]]) -> int:
        """Counts the trips that scored: with a scoring key, or with a side key after a drop."""
        times = []
        for before, record in pairwise([{}, *records]):
            key = Key[record["key"]] if "key" in record else None
            if key and key not in NOT_SCORING and (key.side is None or "pocket" in before):
                times.append(record["at"])
        return sum(later - earlier > self._limits.trip for earlier, later in pairwise([-inf, *times]))


def _record_of(event: Press | Drop) -> dict[str, Any]:
    if isinstance(event, Press):
        return {"key": event.key.name, "from": event.source, "digit": event.digit, "place": event.place}
    return {"pocket": event.pocket, "ball": event.ball, "age": round(event.age, 3)}


def _input_of(record: Mapping[str, Any], at: float) -> Press | Drop:
    if "key" in record:
        return Press(at, Key[record["key"]], record["from"], record["digit"], record["place"])
    return Drop(at, record["pocket"], None if record["ball"] is None else Ball(record["ball"]), record["age"])

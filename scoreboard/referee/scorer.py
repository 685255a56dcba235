"""The one writer of calls. It enters each ruling in the journal, and remembers the strokes behind them."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from scoreboard.model.inputs import Source
from scoreboard.model.storage import ClosedError, Entry, Matches
from scoreboard.referee.deadlines import Deadlines
from scoreboard.referee.sightings import Sightings
from scoreboard.referee.stroke import LONG_AGO, Stroke, recalled
from scoreboard.snooker import Call, Correction, Foul, Player, Points, Position, Pot, Rules, Side, Word, play
from scoreboard.snooker.calls import is_stroke
from scoreboard.snooker.figures import may_be_a_penalty, may_finish_break
from scoreboard.snooker.miss import Route

REMEMBERED = 64
CHOICES = (Word.AGAIN, Word.REPLACE, Word.FREE, Word.LIFT, Word.WARN, Word.HAND)


class Ruling(NamedTuple):
    """What an input means for the score: calls played on from `parent`, which one UNDO takes back."""

    parent: Entry
    entries: list[Entry]
    stroke: Stroke | None = None
    """The balls behind the last stroke among the calls."""
    undo_to: Entry | None = None
    """Where UNDO returns to, if that is not the present head."""


class Scorer:
    def __init__(self, matches: Matches, sightings: Sightings, deadlines: Deadlines) -> None:
        self.keyed_at = LONG_AGO
        """When a key last made an entry."""
        self.fouled_at = LONG_AGO
        """When a foul was entered, until play moves on or a NEXT has been put down to habit."""
        self.is_side_named = False
        """The latest key was in a trip that has had a side key."""
        self._claimed_at = LONG_AGO
        self._matches = matches
        self._sightings = sightings
        self._deadlines = deadlines
        self._strokes: dict[int, Stroke] = {}

    def history(self, latest: Entry | None = None) -> Iterator[Entry]:
        """Yields the entries that stand, latest first."""
        entry = latest or self._matches.head
        while entry.call is not None:
            yield entry
            entry = self._matches.entry(entry.parent)

    def since(self, earlier: Entry) -> list[Entry]:
        """Lists the entries that have been played on from that one, oldest first."""
        return list(takewhile(lambda entry: entry.number > earlier.number, self.history()))[::-1]

    def stroke_of(self, entry: Entry) -> Stroke:
        if entry.number in self._strokes:
            return self._sightings.latest(self._strokes[entry.number])
        at = self._sightings.time_before_restart(entry.elapsed)
        return recalled(self._matches.entry(entry.parent), entry, at)

    def knows_balls_of(self, entry: Entry) -> bool:
        return entry.number in self._strokes

    def enter(self, ruling: Ruling, source: Source) -> None:
        parent, entries, stroke, undo_to = ruling
        if self._matches.is_closed:
            raise ClosedError
        entries = [entry if entry.number else self._new(entry, source) for entry in entries]
        if stroke and (drops := self._sightings.cite(stroke.balls)):
            is_claimed = all(seen.at < self._claimed_at or seen.owner is not None for seen in stroke.balls)
            entries[-1] = entries[-1]._replace(drops=drops, source="pocket", is_claimed=is_claimed)
        now = self._deadlines.now
        self._matches.enter(parent, entries, now, undo_to)
        if source != "pocket":
            self.keyed_at = now
        if stroke and any(isinstance(entry.call, Foul) for entry in entries):
            is_amended = stroke.entered is not None and isinstance(stroke.entered.call, Foul)
            if not is_amended or self.fouled_at != LONG_AGO:
                self.fouled_at = now
        elif not all(entry.call in CHOICES for entry in entries):
            self.end_habit()
        if stroke:
            entered = next(entry for entry in self.history() if is_stroke(entry.call))
            self._remember(stroke._replace(base=self._matches.entry(entered.parent), entered=entered))

    def branch(self, parent: Entry, entries: list[Entry]) -> Entry:
        """Writes calls that stand only once a ruling is played on from them, and returns the last entry."""
        return self._matches.branch(parent, entries, self._deadlines.now)

    def bring(self, base: Entry, who: Player | Side) -> Entry:
        """Returns an entry with him at the table. It stands only once something is played on from it."""
        return self.branch(base, passes_to(self._matches.rules, base, who))

    def one_entry(self) -> AbstractContextManager[None]:
        """Makes all that is entered meanwhile one entry for UNDO."""
        return self._matches.one_entry(self._matches.head, self._deadlines.now)

    def go_back_to(self, earlier: Entry) -> None:
        """Takes back what has been entered since that entry."""
        with self._matches.one_entry(earlier, self._deadlines.now):
            pass

    def claim_drops(self, side: Side) -> None:
        """Notes that this side's key has spoken for all that has dropped, so no later key may move it."""
        self._claimed_at = self._deadlines.now
        self._sightings.claim_waiting(side)

    def forget_times(self) -> None:
        """Forgets when things happened, because the time is going back to play them again."""
        self.keyed_at = self._claimed_at = LONG_AGO
        self._sightings.forget()
        self._leave_match()

    def confirm(self, stroke: Stroke) -> None:
        """Adds balls to an entered stroke, whose call stays as it is."""
        self._sightings.confirm(stroke.balls)
        self._remember(stroke)

    def end_habit(self) -> None:
        self.fouled_at = LONG_AGO

    def begin(self, rules: Rules) -> None:
        self._matches.begin(rules, self._deadlines.now)
        self._leave_match()

    def undo(self) -> bool:
        """Takes back the last entry or, with none left, the match. False if there is nothing before."""
        undone = self._matches.head
        if not self._matches.undo(self._deadlines.now):
            return False
        self.end_habit()
        if undone.call is None:
            self._leave_match()
        elif is_stroke(undone.call):
            # A ball that was taken back must not swallow the key or drop that enters it again.
            head = self._matches.head
            kept = self.stroke_of(head).balls if is_stroke(head.call) else ()
            self._sightings.dismiss(self.stroke_of(undone).without(*kept).balls)
        return True

    def redo(self) -> bool:
        is_redone = self._matches.redo(self._deadlines.now)
        if is_redone and self._matches.head.call is None:
            self._leave_match()
        return is_redone

    def _new(self, entry: Entry, source: Source) -> Entry:
        is_named = self.is_side_named and source != "pocket" and is_stroke(entry.call)
        return entry._replace(source=source, is_claimed=entry.is_claimed or is_named)

    def _remember(self, stroke: Stroke) -> None:
        assert stroke.entered is not None
        self._strokes[stroke.entered.number] = stroke
        if len(self._strokes) > REMEMBERED:
            del self._strokes[next(iter(self._strokes))]

    def _leave_match(self) -> None:
        self._sightings.leave_match()
        self._strokes.clear()
        self.end_habit()


def played(rules: Rules, parent: Entry, calls: Iterable[Call]) -> list[Entry]:
    """Returns the entries that these calls would make. Raises `IllegalError`."""
    entries = []
    for call in calls:
        if isinstance(call, Pot) and not rules.counts_balls:
            # No ball is ever taken off in this game, so its sheet needs no mark to say so.
            call = replace(call, is_counted=True)
        position = play(rules, parent.position, call)
        # After the target nobody is at the table, but the winner may finish his break.
        is_past_target = isinstance(call, Pot) and parent.position.frame_over
        player = parent.player if is_past_target else parent.position.striker
        parent = Entry(call, position, player, _route_after(parent, call, position))
        entries.append(parent)
    return entries


def as_keyed(position: Position, call: Call) -> list[Call]:
    """Returns the calls that the keys make for this one, which take no ball off the table on a guess."""
    if isinstance(call, Pot):
        return [replace(call, is_counted=position.counted)]
    if isinstance(call, Points) and may_be_a_penalty(position, call.value):
        return [Word.UNCOUNTED, call]
    return [call]


def inferred(rules: Rules, parent: Entry, call: Call = Word.NO_POT) -> Entry:
    """Returns the entry for a call that nobody keyed, which is usually the end of a turn."""
    [entry] = played(rules, parent, [call])
    return entry._replace(is_inferred=True)


def passes_to(rules: Rules, base: Entry, who: Player | Side, is_new_visit: bool = False) -> list[Entry]:
    """Lists the fewest ends of turns that bring that player, or either of that side, to the table."""
    if may_finish_break(rules, base.position) and not is_new_visit:
        return []
    # In practice there is nobody else to bring.
    entries, who = [base], Player.A if rules.practice else who
    while True:
        striker, has_break = entries[-1].position.striker, bool(entries[-1].position.potted)
        is_there = striker is who or (striker is not None and striker.side is who)
        if is_there and not (is_new_visit and has_break):
            return entries[1:]
        entries.append(inferred(rules, entries[-1]))


def _route_after(parent: Entry, call: Call, after: Position) -> Route | None:
    """Carries the answer about the path through choices and rulings that leave the balls alone."""
    before = parent.position
    moved = isinstance(call, Correction) and (before.reds, before.colours) != (after.reds, after.colours)
    is_open = after.misses > 0 or after.offender is not None
    return parent.route if is_open and not moved and not is_stroke(call) else None

"""Reads a journal's stored positions into frames, each frame into visits, and each visit into events."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import pairwise
from typing import NamedTuple

from scoreboard.journal.amendments import amended_rules, combined, in_force
from scoreboard.journal.reader import Journal
from scoreboard.model.inputs import Amendment
from scoreboard.model.member import reference
from scoreboard.model.storage import Entry
from scoreboard.records.dates import settle_date
from scoreboard.snooker import (
    Ball,
    Correction,
    Foul,
    FreeBallPot,
    Penalty,
    Player,
    Points,
    Position,
    Pot,
    Rules,
    Side,
    Word,
)
from scoreboard.snooker.calls import is_stroke
from scoreboard.snooker.figures import points_for

IDLE_SECONDS = 15 * 60
_AFTER_A_FOUL = (Word.AGAIN, Word.REPLACE, Word.WARN)
_ENDS_A_VISIT = (Word.NO_POT, Word.RERACK)


class Event(NamedTuple):
    """One call, with what it scored."""

    entry: Entry
    before: Position
    seconds: float
    """Playing time since the match's first stroke."""
    player: Player | None
    balls: tuple[Ball, ...]
    """The balls that scored."""
    points: int
    """What those balls, or a number, added to the break."""
    penalty: int
    break_points: int
    follows_gap: bool
    """The journal has lost the call that was played before this one."""


@dataclass
class PlayedVisit:
    player: Player | None
    events: list[Event] = field(default_factory=list)
    potted: tuple[Ball, ...] = ()
    """Empty if any of the break was given as a number."""
    points: int = 0
    is_over: bool = False


@dataclass
class Frame:
    visits: list[PlayedVisit] = field(default_factory=list)

    @property
    def events(self) -> Iterator[Event]:
        return (event for visit in self.visits for event in visit.events)

    @property
    def last_entry(self) -> Entry:
        return self.visits[-1].events[-1].entry

    @property
    def seconds(self) -> float:
        """Gives the playing time since the frame's first stroke."""
        last = self.visits[-1].events[-1]
        first = next((one for one in self.events if is_stroke(one.entry.call) or one.follows_gap), last)
        # If the frame's first lines are lost, the next one still knows when it began.
        lost = first.entry.elapsed - first.entry.tally.began_at if first.follows_gap else 0
        return max(0, last.seconds - max(0, first.seconds - lost))


class Match(NamedTuple):
    number: int
    rules: Rules
    """With the names as they were amended."""
    date: str | None
    """Of its first stroke, as "2026-03-14 19:30". A `Date` tag may give the day alone."""
    date_text: str
    """A `Date` tag that could not be read as a date."""
    entries: list[Entry]
    frames: list[Frame]
    amendment: Amendment
    """All of `amendments` as one."""
    amendments: list[tuple[str | None, Amendment]]
    """Each with its date, oldest first."""
    journal: Journal

    @property
    def references(self) -> list[str]:
        """Gives each seat's name, with the id of the member who had it."""
        return [reference(name, self.journal.members.get(name, "")) for name in self.rules.names]

    @property
    def is_damaged(self) -> bool:
        return bool(self.journal.damage)


def read_match(number: int, journal: Journal) -> Match | None:
    """Returns `None` if the match is void, or nothing stands in it."""
    entries = [] if journal.is_void else journal.played()
    if journal.damage:
        entries = _in_order(entries)
    began = next((place for place, entry in enumerate(entries) if is_stroke(entry.call)), 1)
    if not (frames := _frames(entries, began)):
        return None
    amendments = in_force(journal)
    amendment = combined(one for _, one in amendments)
    date, date_text = settle_date(dict(journal.rules.notes).get("Date", ""), _date(journal, entries[began:]))
    rules = amended_rules(journal.rules, amendment)
    return Match(number, rules, date, date_text, entries, frames, amendment, amendments, journal)


def _in_order(entries: list[Entry]) -> list[Entry]:
    """Leaves out the entries of a damaged journal that must have been undone.

    Where a line is lost, the one before it takes its place, though that one may have been undone. If it
    is further on in the match than the next entry, or ends a frame that then goes on, it was.
    """
    kept = entries[-1:]
    for entry in reversed(entries[:-1]):
        earlier, later = entry.position, kept[-1].position
        is_behind = all(earlier.frames[side] <= later.frames[side] for side in Side)
        if is_behind and (
            earlier.frame < later.frame or (earlier.frame == later.frame and not earlier.frame_over)
        ):
            kept.append(entry)
    return kept[::-1]


def _date(journal: Journal, entries: list[Entry]) -> str | None:
    """Returns when the first of them was made, worked back from the earliest whose date is known."""
    for entry in entries:
        if date := journal.date_of(entry):
            began = date - timedelta(seconds=entry.elapsed - entries[0].elapsed)
            return began.isoformat(" ", "minutes")
    return None


def _frames(entries: list[Entry], began: int) -> list[Frame]:
    """Groups the entries. `began` is the place of the first stroke."""
    frames: list[Frame] = []
    number, seconds = 0, 0.0
    for place, (before, entry) in enumerate(pairwise(entries), 1):
        call, position = entry.call, entry.position
        gap, follows_gap = entry.elapsed - before.elapsed, entry.parent != before.number
        # In format 1 the clock ran on through idle spells. Across lost lines, a long gap may be play.
        if (place > began or follows_gap) and (gap < IDLE_SECONDS or follows_gap):
            seconds += max(0, gap)
        if call is Word.NEXT_FRAME:
            continue
        if position.frame != number:
            number = position.frame
            frames.append(Frame())
        visits = frames[-1].visits
        player = before.position.striker if entry.player is None else entry.player
        is_new_turn = not visits or visits[-1].is_over or visits[-1].player is not player
        if is_new_turn and not (visits and call in _AFTER_A_FOUL):
            visits.append(PlayedVisit(player))
        visit = visits[-1]
        balls = _balls(before.position, entry)
        if balls:
            # A ball that levels the scores leaves no break in the position, so it is added here.
            visit.potted = position.potted or visit.potted + balls
            visit.points = sum(visit.potted)
        points = call.value if isinstance(call, Points) else sum(balls)
        if isinstance(call, Points):
            visit.potted, visit.points = (), visit.points + points
        penalty = _penalty(before.position, entry)
        break_points = visit.points if points else 0
        visit.events.append(
            Event(entry, before.position, seconds, player, balls, points, penalty, break_points, follows_gap)
        )
        visit.is_over = visit.is_over or _ends_visit(entry)
    return frames


def _balls(before: Position, entry: Entry) -> tuple[Ball, ...]:
    call = entry.call
    if isinstance(call, Pot) and not before.lifted:
        return (call.ball,) * call.count
    if isinstance(call, FreeBallPot):
        return entry.position.potted[-1 - call.reds :]
    return ()


def _penalty(before: Position, entry: Entry) -> int:
    if isinstance(entry.call, (Foul, Penalty)):
        return points_for(before, entry.call, entry.position)
    return 0


def _ends_visit(entry: Entry) -> bool:
    call = entry.call
    if isinstance(call, Correction):
        return call.striker is not None
    is_ending = call in _ENDS_A_VISIT if isinstance(call, Word) else isinstance(call, (Foul, Points))
    return is_ending or entry.position.is_tied

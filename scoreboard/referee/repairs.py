"""Puts a visit right, by playing the frame again from there.

The entries from the visit onward become a list of acts: what somebody keyed, and who was at the table for
it. A repair is a small change to that list. `_replayed` then plays it, as the keys would have, and works out
afresh whatever the board had only inferred, such as the turns in between. The old entries stay in the
journal, so one UNDO brings them back.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import dropwhile
from typing import NamedTuple

from scoreboard.model.storage import Entry
from scoreboard.referee.context import Context
from scoreboard.referee.endings import concedes_at_once
from scoreboard.referee.fouls.verdicts import ruled_again
from scoreboard.referee.scorer import CHOICES, Ruling, as_keyed, inferred, passes_to, played
from scoreboard.referee.turns import rematch
from scoreboard.referee.visits import Visit
from scoreboard.snooker import (
    Ball,
    Call,
    Concede,
    Correction,
    First,
    Foul,
    FreeBallPot,
    IllegalError,
    Order,
    Penalty,
    Player,
    Points,
    Position,
    Pot,
    Rules,
    Side,
    Won,
    Word,
    play,
    start,
)
from scoreboard.snooker.figures import deciding_scores, leader, may_finish_break, trailer
from scoreboard.snooker.legal import refusal

_MAY_LAPSE = (*CHOICES, Word.NO_POT, Word.STALEMATE, Word.TIME, Word.END)
"""These score nothing, so they are left out if the repair has taken away their occasion."""


class Act(NamedTuple):
    entry: Entry
    """The entry that recorded it, which has its call, its time and any verdict."""
    before: Position
    """The position that it was first played from."""
    who: Player | Side | None
    """Who must be at the table for it. `None` is whoever the order of play has there."""
    opens_break: bool
    is_named: bool
    """A side key said whose it was, so it does not rest on a marker's count of the turns."""


class Repair:
    """The repairs to one visit. Each returns its ruling, or raises `IllegalError`."""

    def __init__(self, ctx: Context, visit: Visit) -> None:
        self._ctx = ctx
        self._visit = visit
        self.base = ctx.matches.entry(ctx.matches.entry(visit.entries[0]).parent)
        """The last entry before the visit that somebody keyed."""
        while self.base.is_inferred or self.base.call is Word.UNCOUNTED:
            self.base = ctx.matches.entry(self.base.parent)
        self._acts = _acts_since(ctx, self.base)

    def give_to_other_side(self) -> Ruling:
        acts = []
        for act in self._acts:
            if self._has(act) and act.entry.player is not None:
                act = act._replace(entry=act.entry._replace(is_claimed=True), who=act.entry.player.side.other)
            elif self._visit.entries[0] < act.entry.number < self._visit.entries[-1]:
                # A penalty in the middle of the break went to whoever was making it.
                act = act._replace(who=None)
            acts.append(act)
        return self._ruling(acts)

    def change(self, points: int) -> Ruling:
        """Makes the break that number, or the foul that value."""
        first, *later = self._acts_from_first_stroke()
        if self._visit.is_foul and isinstance(first.entry.call, Foul | Penalty):
            call = replace(first.entry.call, value=points)
            return self._ruling([first._replace(entry=first.entry._replace(call=call)), *later])
        number = first._replace(entry=first.entry._replace(call=Points(points), position=first.before))
        later = [act for act in later if not self._has(act)]
        # A number ends the visit by itself, so it takes the place of the turn's end too.
        has_end = later and later[0].entry.call is Word.NO_POT and later[0].before.potted
        return self._ruling([number, *(later[1:] if has_end else later)])

    def remove(self) -> Ruling:
        return self._ruling([act for act in self._acts_from_first_stroke() if not self._has(act)])

    def may_split(self, strokes: int) -> bool:
        """Tells whether the break's last strokes could have been the start of the next player's."""
        act = self._acts[self._index_of(self._visit.entries[-strokes])]
        fresh = play(self._ctx.rules, act.before, Word.NO_POT)
        return act.entry.call is not None and refusal(self._ctx.rules, fresh, act.entry.call) is None

    def split(self, strokes: int) -> Ruling:
        """Gives the break's last strokes to the next player.

        A marker who missed the end of a turn has had the players the wrong way round ever since. So what
        follows changes hands too, up to the first act that a side key named.
        """
        at = self._index_of(self._visit.entries[-strokes])
        acts = list(self._acts)
        for index, act in enumerate(acts[at:], at):
            if act.is_named and not self._has(act):
                break
            acts[index] = act._replace(who=None)
        acts[at] = acts[at]._replace(who=self._visit.player.side.other, opens_break=True)
        return self._ruling(acts)

    def start_new_frame(self) -> tuple[Ruling, list[Entry]]:
        """Ends the frame before the visit, for whoever led then, and starts the next with the visit.

        If that ends the match, the visits cannot be part of the ruling. They are returned beside it, as
        the first entries of a rematch.
        """
        ctx, base, acts = self._ctx, self.base, self._acts_from_first_stroke()
        ending = played(ctx.rules, base, [Word.UNCOUNTED, Word.END])
        ending = [_at_time_of(base, entry) for entry in ending]
        if ending[-1].position.match_over:
            entries = _fitted(ctx, Entry(None, start(rematch(ctx.rules))), acts)
            return Ruling(base, ending), [entry._replace(number=0, drops=()) for entry in entries]
        [fresh] = played(ctx.rules, ending[-1], [Word.NEXT_FRAME])
        return Ruling(base, [*ending, _at_time_of(acts[0].entry, fresh), *_fitted(ctx, fresh, acts)]), []

    def _has(self, act: Act) -> bool:
        return act.entry.number in self._visit.entries

    def _index_of(self, entry_number: int) -> int:
        return [act.entry.number for act in self._acts].index(entry_number)

    def _acts_from_first_stroke(self) -> list[Act]:
        """Lists the acts from the visit's first stroke on.

        That leaves out one act that may come before it: the board's "the reds are gone" at a yellow or green.
        """
        return list(dropwhile(lambda act: not self._has(act), self._acts))

    def _ruling(self, acts: Sequence[Act]) -> Ruling:
        ctx, base = self._ctx, self.base
        if entries := _fitted(ctx, base, acts):
            return Ruling(base, entries)
        # Nothing follows the visit that is removed, but UNDO needs an entry to take back.
        if base.call is None:
            return Ruling(base, [inferred(ctx.rules, base, Correction(*base.position.scores))])
        return Ruling(ctx.matches.entry(base.parent), [base])


def _acts_since(ctx: Context, base: Entry) -> list[Act]:
    """Lists what was keyed after that entry. Of the inferred turns, it keeps only those at the very end."""
    acts: list[Act] = []
    turns: list[Act] = []
    before = base.position
    for entry in ctx.scorer.since(base):
        is_score = isinstance(entry.call, Pot | FreeBallPot | Points)
        is_safety = entry.call is Word.NO_POT and not before.potted and not entry.is_inferred
        who = entry.player if is_score or is_safety or isinstance(entry.call, Foul | Penalty) else None
        act = Act(
            entry,
            before,
            who,
            (is_score or bool(ctx.rules.practice)) and not (before.potted or before.on_colour),
            entry.is_claimed or bool(turns),
        )
        if entry.is_inferred and entry.call is Word.NO_POT:
            turns.append(act)
        elif entry.call is not Word.UNCOUNTED:
            acts.append(act)
            turns = []
        before = entry.position
    return acts + turns


def _fitted(ctx: Context, base: Entry, acts: Sequence[Act]) -> list[Entry]:
    """Plays the acts on from that entry. If they do not fit the balls, it gives up the count instead."""
    with suppress(IllegalError):
        return _replayed(ctx, base, acts)
    [uncounted] = played(ctx.rules, base, [Word.UNCOUNTED])
    return [_at_time_of(acts[0].entry, uncounted), *_replayed(ctx, uncounted, acts)]


def _replayed(ctx: Context, base: Entry, acts: Sequence[Act]) -> list[Entry]:
    """Plays the acts on from that entry. Raises `IllegalError` if one of them does not fit."""
    entries = [base]
    for act in acts:
        if act.entry.call is Word.NEXT_FRAME and refusal(ctx.rules, entries[-1].position, Word.NEXT_FRAME):
            break
        if _is_past_target(ctx, entries[-1].position, act):
            continue
        new = _entries_for(ctx, entries[-1], act)
        last = new[-1] if new else entries[-1]
        if act.entry.position.frame_over and last.position.striker is not None and ctx.rules.counts_balls:
            # The frame is over on the table, whatever the count of the balls now says.
            with suppress(IllegalError):
                new += played(ctx.rules, last, [Word.UNCOUNTED, Word.END])
        entries += [_at_time_of(act.entry, entry) for entry in new]
    return entries[1:]


def _is_past_target(ctx: Context, position: Position, act: Act) -> bool:
    """Tells whether the repair has ended the game before this act, which is no part of the winning break."""
    if not (ctx.rules.target and position.frame_over) or act.entry.call is Word.NEXT_FRAME:
        return False
    goes_on = isinstance(act.entry.call, Pot) and not act.opens_break
    return not (goes_on and may_finish_break(ctx.rules, position))


def _entries_for(ctx: Context, base: Entry, act: Act) -> list[Entry]:
    rules, call = ctx.rules, act.entry.call
    assert call is not None
    if (
        isinstance(call, Concede)
        and _went_by_score(rules, act.before, call)
        and leader(base.position.scores) is not None
    ):
        call = Concede(trailer(rules, base.position))
    may_lapse = call in _MAY_LAPSE or isinstance(call, Concede | First | Order | Won)
    if may_lapse and (base.position.frame_over or refusal(rules, base.position, call)):
        return []
    entries = [base]
    if act.who is not None and base.position.is_tied:
        entries += played(rules, base, [First(Player(act.who))])
    if act.who is not None:
        entries += passes_to(rules, entries[-1], act.who, act.opens_break)
    if isinstance(call, Foul):
        entries.append(ruled_again(ctx, entries[-1], call, act.entry))
    else:
        position = entries[-1].position
        entries += played(rules, entries[-1], as_keyed(position, _call_to_play(position, act, call)))
    old = act.entry
    entries[-1] = entries[-1]._replace(
        drops=old.drops, is_claimed=old.is_claimed, is_inferred=old.is_inferred
    )
    return entries[1:]


def _went_by_score(rules: Rules, before: Position, concession: Concede) -> bool:
    """Tells whether the loser was simply whoever was behind, and not somebody who chose to give up."""
    was_behind = leader(deciding_scores(rules, before)) is concession.side.other
    return was_behind and (not before.counted or concedes_at_once(rules, before))


def _call_to_play(position: Position, act: Act, call: Call) -> Call:
    """Returns the call, but makes a free ball an ordinary ball of its value if its foul has been removed."""
    if isinstance(call, FreeBallPot) and not position.free_ball and not position.counted:
        return Pot(act.before.ball_on or Ball.RED, call.reds + 1)
    return call


def _at_time_of(old: Entry, entry: Entry) -> Entry:
    """Gives the entry the old one's times, so that the frame keeps its length and its chart."""
    return entry._replace(number=old.number, elapsed=old.elapsed, date=old.date, source=old.source)

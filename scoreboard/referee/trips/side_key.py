"""Decides what a side key means. It does the first of `MEANINGS` that applies, as one entry for UNDO."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from scoreboard.model.inputs import Key, Press
from scoreboard.model.storage import Entry
from scoreboard.model.wording import sentences
from scoreboard.referee import drops, pots
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import Ask
from scoreboard.referee.endings import concedes_at_once
from scoreboard.referee.scorer import Ruling, inferred, passes_to, played
from scoreboard.referee.stroke import Sighting, Stroke
from scoreboard.referee.trips import claims
from scoreboard.referee.trips.trip import Claim, Run, Trip
from scoreboard.referee.turns import calls_to_next_frame, renewed_game
from scoreboard.snooker import Ball, Call, Concede, First, Foul, Player, Side, Won


class SideKey(NamedTuple):
    """One press of a side key, with all that its meaning depends on."""

    ctx: Context
    trip: Trip
    press: Press
    side: Side
    play_again: Callable[[Iterable[Press]], None]
    """Plays keys again, as part of this trip."""

    @property
    def ask(self) -> Ask | None:
        return self.ctx.dialogs.ask

    @property
    def foul(self) -> Stroke | None:
        """Gives the stroke that the open question takes for a foul."""
        return self.ask.stroke if self.ask and self.ask.is_foul else None

    @property
    def seconds_since_entry(self) -> float:
        return self.ctx.matches.age(self.ctx.head, self.ctx.deadlines.now)


def act(key: SideKey) -> None:
    next(action for applies, action in MEANINGS if applies(key))(key)


# The conditions only look, and change nothing.


def follows_keyed_score(key: SideKey) -> bool:
    # A name on a phone is tapped before the balls, so it never speaks for keys that came earlier.
    return key.press.source != "phone" and key.trip.run is not None and key.trip.run.is_a_score


def is_an_answer(key: SideKey) -> bool:
    return key.ask is not None and key.press.key in key.ask.keys


def is_second_in_doubles(key: SideKey) -> bool:
    trip = key.trip
    is_again = (
        bool(trip.before or trip.claimed_run) and trip.player is not None and trip.player.side is key.side
    )
    return is_again and len(key.ctx.rules.players) > len(Side)


def follows_break_behind_foul(key: SideKey) -> bool:
    return key.foul is not None and not key.foul.foul_keys and bool(_later_drops(key, key.foul))


def foul_lacks_offender(key: SideKey) -> bool:
    if key.foul is None or not key.foul.foul_keys:
        return key.foul is not None
    return any(press.at == key.foul.foul_keys[0] for press in _unclaimed_keys(key))


def follows_foul_entered_at_once(key: SideKey) -> bool:
    head, times = key.ctx.head, [press.at for press in _unclaimed_keys(key) if press.key is not Key.REDOFF]
    is_foul = isinstance(head.call, Foul) and key.ask is None and bool(times)
    return is_foul and key.ctx.scorer.stroke_of(head).foul_keys == (times[-1],)


def question_was_left(key: SideKey) -> bool:
    return key.ask is not None and (key.foul is not None or not _is_about_a_drop(key.ask))


def red_dropped_on_a_colour(key: SideKey) -> bool:
    return key.ask is not None and not key.ask.outlasts_side_key


def black_dropped_at_a_tie(key: SideKey) -> bool:
    return key.ctx.position.is_tied and key.ctx.sightings.has_set_aside(Ball.BLACK)


def pots_are_unclaimed(key: SideKey) -> bool:
    is_too_late = key.ctx.position.striker is None and key.seconds_since_entry > key.ctx.limits.claim
    return not is_too_late and claims.can_give(key.ctx, claims.unclaimed_pots(key.ctx), key.side)


def is_level_at_time(key: SideKey) -> bool:
    return key.ctx.position.level_at_time


def board_just_named_loser(key: SideKey) -> bool:
    ctx, head = key.ctx, key.ctx.head
    is_new = isinstance(head.call, Concede) and head.number > key.trip.first_head.number
    is_unasked = is_new and concedes_at_once(ctx.rules, ctx.matches.entry(head.parent).position)
    return is_unasked and key.trip.last_key not in (Key.A, Key.B)


def _unclaimed_keys(key: SideKey) -> Sequence[Press]:
    return key.trip.presses if key.press.source != "phone" and key.trip.player is None else ()


def _later_drops(key: SideKey, foul: Stroke) -> list[Sighting]:
    """Lists the drops that wait behind a foul's question, and came too long after it to be that stroke's."""
    ended = max((seen.at for seen in foul.balls), default=key.press.at) + key.ctx.limits.cue_ball
    return [seen for seen in drops.held_up(key.ctx) if seen.at > ended]


def _is_about_a_drop(ask: Ask) -> bool:
    return ask.stroke is not None and any(seen.pocket is not None for seen in ask.stroke.balls[-1:])


# The actions.


def claim_keys(key: SideKey) -> None:
    assert key.trip.run is not None
    _play_with_side_keys_first(key, key.trip.run, presses=1)


def answer(key: SideKey) -> None:
    key.ctx.dialogs.send(key.press, key.press.source)


def bring_partner(key: SideKey) -> None:
    ctx, trip = key.ctx, key.trip
    assert trip.player is not None
    partner, claim = trip.player.partner, trip.claim
    if trip.claimed_run:
        _play_with_side_keys_first(key, trip.claimed_run, presses=2)
    elif claim and (moved := claims.give(ctx, claim.pots, partner, claim.origin)):
        _end_visit(key, moved)
    else:
        if isinstance(ctx.head.call, First):
            _call(key, First(partner), base=ctx.matches.entry(ctx.head.parent))
        _invite(key, partner, is_new_visit=False)


def claim_break_behind_foul(key: SideKey) -> None:
    """Gives a foul that nobody keyed to the other side, because somebody has played on from it."""
    assert key.foul is not None
    if all(seen.owner is None for seen in _later_drops(key, key.foul)):
        key.ctx.dialogs.send(_given_to(key, key.foul, key.side.other), key.press.source)
    key.trip.player = None


def name_offender(key: SideKey) -> None:
    assert key.foul is not None
    key.ctx.dialogs.send(_given_to(key, key.foul, key.side), key.press.source)


def move_entered_foul(key: SideKey) -> None:
    """Enters the foul again as this side's, as if it had been asking for its value."""
    ctx = key.ctx
    stroke = ctx.scorer.stroke_of(ctx.head)._replace(entered=None, foul_keys=())
    ctx.scorer.go_back_to(stroke.base)
    press = next(press for press in reversed(key.trip.presses) if press.key is not Key.REDOFF)
    ctx.dialogs.start(pots.foul_in(ctx, _given_to(key, stroke, key.side), press), key.press.source)


def leave_question(key: SideKey) -> None:
    """Lets the question lapse, as it would have in time, and then finds the side key's meaning afresh."""
    ctx = key.ctx
    ctx.sightings.dismiss(ctx.dialogs.abandon(key.press.source))
    # Balls may have dropped behind the question, and they are this side key's to claim.
    drops.rule_on_waiting(ctx)
    act(key)


def claim_new_visit(key: SideKey) -> None:
    ctx = key.ctx
    ctx.dialogs.close()
    earlier = claims.unclaimed_pots(ctx)
    _enter(key, passes_to(ctx.rules, ctx.head, key.side, is_new_visit=True))
    _claim_waiting(key, earlier)


def claim_black(key: SideKey) -> None:
    key.ctx.sightings.bring_back(first=Ball.BLACK)
    _call(key, First(Player(key.side)))
    _claim_waiting(key)


def claim_pots(key: SideKey) -> None:
    _end_visit(key, claims.give(key.ctx, claims.unclaimed_pots(key.ctx), key.side))


def name_winner(key: SideKey) -> None:
    _call(key, Won(key.side))


def name_loser(key: SideKey) -> None:
    head = key.ctx.head
    if head.call != Concede(key.side):
        _call(key, Concede(key.side), base=key.ctx.matches.entry(head.parent))


def bring_to_table(key: SideKey) -> None:
    """Brings that side to the table, and starts the next frame or a new game if need be."""
    ctx, position = key.ctx, key.ctx.matches.as_amended(key.ctx.head).position
    news, has_drops = "", position.frame_over and ctx.sightings.has_set_aside()
    if position.match_over:
        news = "A casual game. Undo goes back to the night" if ctx.rules.fixture else "New game"
        ctx.scorer.begin(ctx.house.walk_up(ctx.rules))
    elif position.frame_over and (renewed := renewed_game(ctx)):
        news = "New game"
        ctx.scorer.begin(renewed)
    elif position.frame_over:
        news = f"{ctx.rules.unit.title()} {position.frame + 1}"
        for call in calls_to_next_frame(ctx):
            _call(key, call)
    elif position.is_tied:
        _call(key, First(Player(key.side)))
    _invite(key, key.side, is_new_visit=True, news=news)
    if has_drops:
        ctx.reply.clear()
        ctx.sightings.bring_back()
        _claim_waiting(key)


MEANINGS: tuple[tuple[Callable[[SideKey], bool], Callable[[SideKey], None]], ...] = (
    (is_an_answer, answer),
    (follows_keyed_score, claim_keys),
    (is_second_in_doubles, bring_partner),
    (follows_break_behind_foul, claim_break_behind_foul),
    (foul_lacks_offender, name_offender),
    (follows_foul_entered_at_once, move_entered_foul),
    (question_was_left, leave_question),
    (red_dropped_on_a_colour, claim_new_visit),
    (black_dropped_at_a_tie, claim_black),
    (pots_are_unclaimed, claim_pots),
    (is_level_at_time, name_winner),
    (board_just_named_loser, name_loser),
    (lambda key: True, bring_to_table),
)


def _play_with_side_keys_first(key: SideKey, run: Run, presses: int) -> None:
    """Takes the run's keys back, and plays them again after this side key."""
    ctx, trip = key.ctx, key.trip
    ctx.sightings.dismiss(ctx.dialogs.close_above(run.question))
    ctx.sightings.forget_keys(since=run.presses[0].at)
    ctx.scorer.go_back_to(run.head)
    trip.run = trip.player = None
    trip.presses.clear()
    trip.let_side_key_stand()
    key.play_again([key.press._replace(at=run.presses[0].at)] * presses)
    before = (trip.claim.at_table if trip.claim else ctx.head).position.scores[key.side]
    key.play_again(run.presses)
    if ctx.position.scores[key.side] > before and not ctx.reply.is_refused:
        _tell_points(key, ctx.position.scores[key.side] - before)
    if len(run.presses) > 1 and key.ask and key.ask.is_break:
        ctx.dialogs.close()
    trip.claimed_run = run if presses == 1 else None


def _given_to(key: SideKey, foul: Stroke, side: Side) -> Stroke:
    """Returns the stroke as that side's. The unclaimed pots that led up to it go with it."""
    ctx = key.ctx
    if claims.give(ctx, claims.unclaimed_pots(ctx) or ([foul.entered] if foul.entered else []), side):
        base = ctx.matches.entry(ctx.head.parent) if foul.entered else ctx.head
        foul = foul._replace(base=base, entered=ctx.head if foul.entered else None)
    elif (base := ctx.scorer.bring(foul.base, side)) != foul.base:
        foul = foul._replace(base=base, entered=None)
    key.trip.player, key.trip.claim = foul.base.position.striker, None
    return foul


def _claim_waiting(key: SideKey, earlier: Sequence[Entry] = ()) -> None:
    """Scores the drops that wait for the side that has just come to the table."""
    ctx, at_table = key.ctx, key.ctx.head
    ctx.scorer.claim_drops(key.side)
    drops.rule_on_waiting(ctx)
    given = ctx.scorer.since(at_table)
    for pot in given:
        ctx.sightings.stop_pairing(ctx.scorer.stroke_of(pot).balls)
    key.trip.player = at_table.position.striker
    _end_visit(key, Claim(at_table, at_table, given, earlier) if given else None)


def _end_visit(key: SideKey, claim: Claim | None) -> None:
    ctx, trip = key.ctx, key.trip
    trip.claim = claim
    if claim is None:
        return
    trip.player = claim.at_table.position.striker
    _tell_points(key, ctx.position.scores[key.side] - claim.at_table.position.scores[key.side])
    # A question that is still open is about this visit, which must go on until it is answered.
    if not key.ask and ctx.position.striker is trip.player:
        _enter(key, [inferred(ctx.rules, ctx.head)])


def _invite(key: SideKey, who: Player | Side, is_new_visit: bool, news: str = "") -> None:
    ctx = key.ctx
    _enter(key, passes_to(ctx.rules, ctx.head, who, is_new_visit))
    key.trip.player, key.trip.claim = ctx.position.striker, None
    strokes = "the balls" if ctx.rules.is_snooker else "the strokes"
    ctx.reply.say(news, "" if key.ask else f"{ctx.name(ctx.position.striker)}: {strokes}, BREAK or FOUL")


def _tell_points(key: SideKey, points: int) -> None:
    reply = key.ctx.reply
    reply.say(sentences(f"{points} to {key.ctx.name(key.trip.player)}", reply.text), reply.hint)


def _enter(key: SideKey, entries: list[Entry]) -> None:
    if entries:
        key.ctx.scorer.enter(Ruling(key.ctx.head, entries), key.press.source)


def _call(key: SideKey, call: Call, base: Entry | None = None) -> None:
    base = base or key.ctx.head
    key.ctx.scorer.enter(Ruling(base, played(key.ctx.rules, base, [call])), key.press.source)

"""Finds the stroke that a NOHIT is about, and decides whether the board may rule on it.

Players key a foul when they reach the board, which may be before the balls stop or several strokes later.
So the board rules only when the last stroke is the only one that can be meant. Otherwise it asks.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile, islice
from typing import NamedTuple

from scoreboard.geometry.layout import Layout
from scoreboard.geometry.survey import EasiestWay, lowest_ball
from scoreboard.geometry.ways import balls_on
from scoreboard.model.evidence import Evidence
from scoreboard.model.storage import Entry
from scoreboard.referee.context import Context
from scoreboard.referee.seeing.memory import SeenLie, SeenStroke, is_alike
from scoreboard.referee.stroke import LONG_AGO
from scoreboard.snooker import Ball, Foul, FreeBallPot, Points, Position, Pot, Word
from scoreboard.snooker.calls import is_stroke
from scoreboard.snooker.miss import score_exception
from scoreboard.snooker.table import COLOURS

STROKES_BACK = 4
"""A NOHIT may be about any of this many strokes."""
ENTRIES_BACK = 40
ROUGHLY = 4
"""Play has gone on when a stroke takes a ball from within this many widths of its old place to beyond."""


class Judgement(NamedTuple):
    """The camera's answer about the likeliest stroke, and any reason why the players must confirm it."""

    evidence: Evidence
    doubt: str = ""
    is_stroke_known: bool = True


def judge(ctx: Context, base: Entry) -> Judgement | None:
    """Judges a failure to hit that was played from this entry, if the camera has anything to say."""
    position, camera = base.position, ctx.camera
    if camera.lie is None or position.free_ball:
        return None
    strokes = _unexplained(ctx, base)
    if camera.is_current and strokes:
        stroke, is_known = _likeliest(ctx, base, strokes)
        lie = stroke.before
        is_known = is_known and _fits_score(ctx, base, lie, stroke.began_at)
    else:
        # The balls are still rolling from where they were last seen, or the cue ball has hardly moved.
        lie, is_known = camera.lie, False
    if (found := finding(lie, position)) is None:
        return None
    evidence = Evidence(lie.layout, found.way.way, found.way.route, *found.spread[:2])
    if not is_known:
        doubt = "but it saw no stroke" if camera.is_current and not strokes else "if it has the right stroke"
        return Judgement(evidence, doubt, is_stroke_known=False)
    return Judgement(evidence, _doubt(ctx, position, lie, found))


def evidence_for(ctx: Context, base: Entry) -> Evidence | None:
    """Returns what the journal keeps with a failure to hit. Replaced balls go back to their first places."""
    first, seen = replaced_evidence(ctx, base), judge(ctx, base)
    # Balls must never be put back by the layout of another stroke.
    latest = seen.evidence if seen and seen.is_stroke_known else None
    if first and (latest is None or is_alike(first.layout, latest.layout)):
        return first._replace(is_ruling=False)
    return latest


def finding(lie: SeenLie, position: Position) -> EasiestWay | None:
    """Looks up the way to the ball on.

    Safeties are not keyed, so the position may still have the cue ball in hand after it has been played. The
    camera is believed first, unless a foul has only just given the cue ball in hand.
    """
    is_just_in_hand = position.in_hand and (lie.in_hand is None or position.offender is not None)
    return lie.survey.finding(_ball_on(lie, position), bool(lie.in_hand) or is_just_in_hand)


def seen_position(lie: SeenLie, position: Position) -> Position | None:
    """Returns the position with the balls that the camera sees, unless the table is empty."""
    if (lowest := lowest_ball(lie.layout)) is None:
        return None
    # A colour that waits to be spotted is still in play.
    on_colour = _ball_on(lie, position) == "colour"
    colours = tuple(ball for ball in COLOURS if ball >= lowest or on_colour)
    return replace(
        position, reds=lie.layout.count(Ball.RED), colours=colours, on_colour=on_colour, counted=True
    )


def replaced_evidence(ctx: Context, entry: Entry) -> Evidence | None:
    """Returns the evidence of the foul whose balls were put back, if no stroke has been keyed since."""
    is_replaced = False
    for earlier in _recent(ctx, entry):
        is_replaced = is_replaced or earlier.call is Word.REPLACE
        if is_stroke(earlier.call) or earlier.call in (Word.RERACK, Word.NEXT_FRAME):
            return earlier.evidence if is_replaced else None
    return None


def has_escaped(ctx: Context, base: Entry) -> bool:
    """Tells whether the offender hit the ball on from the replaced balls, and play has gone on unkeyed."""
    if not base.position.misses or (replaced := replaced_evidence(ctx, base)) is None:
        return False
    strokes = strokes_since(ctx, _last_keyed(ctx, base, lambda entry: isinstance(entry.call, Foul)))
    played = played_since_replacing(strokes, replaced.layout)
    has_gone_on = len(played) > 1 and not is_alike(replaced.layout, played[-1].after, ROUGHLY)
    return has_gone_on and not is_failure(played[0], base.position)


def played_since_replacing(strokes: Sequence[SeenStroke], target: Layout) -> list[SeenStroke]:
    """Leaves out the moves by hand that put the balls back, which a camera takes for strokes."""

    def is_by_hand(stroke: SeenStroke) -> bool:
        return not is_alike(target, stroke.before.layout, ROUGHLY) or is_alike(target, stroke.after, ROUGHLY)

    return list(dropwhile(is_by_hand, strokes))


def strokes_since(ctx: Context, at: float) -> list[SeenStroke]:
    earliest = max(at, ctx.deadlines.now - ctx.limits.idle)
    return [stroke for stroke in ctx.camera.strokes if earliest < stroke.began_at <= ctx.deadlines.now]


def time_of(ctx: Context, entry: Entry) -> float:
    return ctx.deadlines.now - ctx.matches.age(entry, ctx.deadlines.now)


def is_failure(stroke: SeenStroke, position: Position) -> bool:
    """Tells whether the stroke left every ball on where it was."""
    is_red_down = stroke.after.count(Ball.RED) < stroke.before.layout.count(Ball.RED)
    if is_red_down and stroke.before.on_colour is None:
        # Nothing shows what was on, and the position may be from after this very pot.
        return False
    on = _ball_on(stroke.before, position)
    return on is not None and stroke.moved.isdisjoint(balls_on(on))


def _recent(ctx: Context, entry: Entry) -> Iterator[Entry]:
    return islice(ctx.scorer.history(entry), ENTRIES_BACK)


def _last_keyed(ctx: Context, base: Entry, applies: Callable[[Entry], bool]) -> float:
    keyed = (entry for entry in _recent(ctx, base) if not entry.is_inferred and applies(entry))
    return next((time_of(ctx, entry) for entry in keyed), LONG_AGO)


def _unexplained(ctx: Context, base: Entry) -> list[SeenStroke]:
    """Lists the strokes since the last foul or keyed end of a turn, without any putting back by hand."""
    since = _last_keyed(ctx, base, lambda entry: isinstance(entry.call, Foul) or entry.call is Word.NO_POT)
    strokes = strokes_since(ctx, since)
    if replaced := replaced_evidence(ctx, base):
        strokes = played_since_replacing(strokes, replaced.layout)
    # Players may put the cue ball back first, and key the miss afterwards.
    is_put_back = len(strokes) > 1 and is_alike(strokes[-2].before.layout, strokes[-1].after)
    return (strokes[:-1] if is_put_back else strokes)[-STROKES_BACK:]


def _likeliest(ctx: Context, base: Entry, strokes: list[SeenStroke]) -> tuple[SeenStroke, bool]:
    """Picks the stroke that was most likely the foul, and tells whether no other could have been."""
    last = strokes[-1]
    keyed_at = _last_keyed(ctx, base, lambda entry: time_of(ctx, entry) < last.began_at)
    strokes = [stroke for stroke in strokes if stroke.began_at > keyed_at]
    if failures := [stroke for stroke in strokes if is_failure(stroke, base.position)]:
        return failures[-1], failures == [last]
    # A ball on may have been moved after the wrong ball was hit.
    return last, len(strokes) == 1 and ctx.camera.blind_at <= keyed_at


def _fits_score(ctx: Context, base: Entry, lie: SeenLie, began_at: float) -> bool:
    """Tells whether a score that was keyed after the stroke could have been made before it."""
    if _last_keyed(ctx, base, lambda entry: isinstance(entry.call, Pot | FreeBallPot | Points)) < began_at:
        return True
    return lie.on_colour is not None or (
        base.position.counted and base.position.reds == lie.layout.count(Ball.RED)
    )


def _ball_on(lie: SeenLie, position: Position) -> str | None:
    """Names the ball on from the stroke that left the balls, or from the keys if that was not seen."""
    if lie.on_colour is None:
        if position.counted or position.on_colour:
            return position.on
    elif lie.on_colour and position.offender is None:
        return "colour"
    lowest = lowest_ball(lie.layout)
    return None if lowest is None else lowest.word


def _doubt(ctx: Context, position: Position, lie: SeenLie, found: EasiestWay) -> str:
    """Gives a reason why the players must confirm the way, or nothing if there is none."""
    if position.counted and found.on != position.on:
        return f"with {'a colour' if found.on == 'colour' else found.on} on"
    if found.in_hand and lie.in_hand is None and position.offender is None and not lie.layout.exact:
        # The position has the cue ball in hand until somebody scores, and the camera has missed a stroke.
        return "with the cue ball in hand"
    if Word.FREE in position.offers and found.spread.snookered is not False:
        return "unless a free ball was taken"
    seen = None if position.counted else seen_position(lie, position)
    if seen and score_exception(ctx.rules, seen, Foul(), None):
        return "but snookers may be needed"
    return ""

"""Pocket drops: finding the stroke that each belongs to, and asking when a pocket is unsure."""

from dataclasses import replace

from scoreboard.model.inputs import POCKETS, Drop, Key
from scoreboard.model.view import Answer, Question
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import BALL_KEYS, Ask, Dialog, ask_key
from scoreboard.referee.fouls import amending
from scoreboard.referee.fouls.questions import admit
from scoreboard.referee.pots import last_pot, rule_stroke
from scoreboard.referee.stroke import LONG_AGO, Sighting, Stroke
from scoreboard.snooker import Ball, Call, IllegalError, Word
from scoreboard.snooker.legal import off_table

LATE_REPORT = 2.0
"""A report older than this was held up by a fault, so the position may have moved on."""


def record(ctx: Context, drop: Drop, ball: Ball | None) -> Sighting:
    """Writes the drop in the journal, before anything is made of it."""
    at = drop.at - drop.age
    is_late = drop.age > LATE_REPORT or at < ctx.scorer.keyed_at
    elapsed = round(ctx.matches.elapsed(drop.at) - drop.age, 1)
    return Sighting(ball, at, at, drop.pocket, ctx.matches.record_drop(drop, ball), is_late, elapsed=elapsed)


def rule_on_waiting(ctx: Context) -> None:
    """Rules on drops until one raises a question. A foul's question takes in the rest of its stroke."""
    dialogs = ctx.dialogs
    while not dialogs.ask and (waiting := ctx.sightings.waiting):
        with ctx.reply.refusing():
            dialogs.start(_rule_drop(ctx, waiting[0]), "pocket")
        if not dialogs.ask and waiting[0].is_among(ctx.sightings.waiting):
            _ignore(ctx, waiting[0])
    for seen in held_up(ctx):
        stroke = dialogs.ask.stroke if dialogs.ask and dialogs.ask.is_foul else None
        is_sure = seen.ball is not None and not seen.is_late
        if stroke and is_sure and ctx.sightings.latest(stroke).takes(seen, ctx.limits):
            dialogs.send(seen, "pocket")


def _ignore(ctx: Context, drop: Sighting) -> None:
    ctx.sightings.dismiss([drop], "ignored")
    # Balls are rolled in to tidy the table after a frame. Later than that, the next frame has begun.
    if ctx.position.frame_over and ctx.matches.age(ctx.head, ctx.deadlines.now) > ctx.limits.claim:
        key = "your button after your break" if ctx.has_side_keys else "NEXT, then key that ball"
        ctx.reply.refuse("Playing again?", f"Press {key}")
        ctx.sightings.set_aside(drop)
    elif ctx.position.is_tied:
        ctx.sightings.set_aside(drop)


def held_up(ctx: Context) -> list[Sighting]:
    """Lists the drops that wait for the open question, and are no part of it."""
    asked_about = ctx.dialogs.stroke.balls if ctx.dialogs.stroke else ()
    return [seen for seen in ctx.sightings.waiting if not seen.is_among(asked_about)]


def _stroke_for(ctx: Context, drop: Sighting) -> tuple[Stroke, list[Call] | None]:
    """Finds the stroke that the drop belongs to and, if that is an entered foul, the calls made since."""
    if (pot := last_pot(ctx, ctx.head)) and pot.takes(drop, ctx.limits):
        return pot, None
    found = amending.last_foul(ctx, Word.AGAIN, Word.REPLACE, Word.WARN, Word.HAND)
    if found and (stroke := ctx.scorer.stroke_of(found[0])).takes(drop, ctx.limits):
        return stroke, found[1]
    return Stroke(ctx.head), None


def _rule_drop(ctx: Context, drop: Sighting) -> Dialog[None]:
    """Scores a drop or asks about it. One that came when no frame was in play is left waiting."""
    # A cue ball has the longest time to join a stroke, so an unknown ball is tried as one.
    slowest = replace(drop, ball=Ball.WHITE) if drop.ball is None else drop
    if (drop.ball is None or drop.is_late) and _stroke_for(ctx, slowest)[0].base.position.striker is not None:
        drop = ctx.sightings.identify(drop, (yield from _ask_ball(ctx, drop)))
    stroke, since = _stroke_for(ctx, drop)
    if stroke.base.position.striker is None or not admit(ctx, stroke, drop):
        return
    if since is None:
        if drop.owner is not None and not stroke.balls:
            stroke = Stroke(ctx.scorer.bring(stroke.base, drop.owner))
        yield from rule_stroke(ctx, stroke.plus(drop))
    else:
        try:
            yield from amending.amend(ctx, stroke.plus(drop), since)
        except IllegalError:
            ctx.sightings.dismiss([drop], "ignored")
            ctx.reply.refuse("A late ball changes that foul: undo it, and enter it again")


def _ask_ball(ctx: Context, drop: Sighting) -> Dialog[Ball]:
    stroke, _ = _stroke_for(ctx, drop)
    while True:
        question = _ball_question(drop, ctx.deadlines.now)
        keys = (*BALL_KEYS, Key.FOUL)
        ask = Ask(question, keys, stroke=stroke.plus(drop), always_sounds=True, outlasts_side_key=True)
        ball = (yield from ask_key(ask)).ball or Ball.WHITE
        if stroke.has_room_for(ball):
            return ball
        ctx.reply.refuse(off_table(ball))


def _ball_question(drop: Sighting, now: float) -> Question:
    assert drop.pocket is not None
    text = ""
    if drop.at == LONG_AGO:
        text = "It dropped before the board restarted"
    elif drop.is_late:
        looks = "" if drop.ball is None else f", and looked {drop.ball.word}"
        text = f"It dropped {now - drop.at:.0f} s ago{looks}"
    none = "None, or already scored" if drop.is_late else "None"
    keys = f"Press the ball. Cue ball? FOUL. {none}? UNDO"
    title, buttons = f"{POCKETS[drop.pocket]} pocket: which ball?", (Answer(Key.FOUL.name, "Cue ball"),)
    return Question("ball", title, text=text, keys=keys, buttons=buttons)

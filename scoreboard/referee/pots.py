"""Ball keys and FOUL: from the balls of a stroke to a pot, or to the question that they raise."""

from scoreboard.inputs import Key, Press
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import BALL_KEYS, Cancelled, Dialog, choose
from scoreboard.referee.fouls.questions import FoulQuestions
from scoreboard.referee.notices import Refused
from scoreboard.referee.scorer import Ruling, played
from scoreboard.referee.stroke import Sighting, Stroke, within
from scoreboard.snooker import Ball, First, FreeBallPot, Pot, Word
from scoreboard.snooker.legal import off_table
from scoreboard.view import Question
from scoreboard.wording import sentences


def last_pot(ctx: Context) -> Stroke | None:
    """The last stroke, if it was a pot and nothing but a toss has been entered since."""
    entry = ctx.matches.entry(ctx.head.parent) if isinstance(ctx.head.call, First) else ctx.head
    return ctx.scorer.stroke_of(entry) if isinstance(entry.call, Pot | FreeBallPot) else None


def ball_key(ctx: Context, ball: Ball, at: float) -> Dialog[None]:
    ctx.require_play()
    position = ctx.position
    if not position.count(ball):
        raise Refused(off_table(ball))
    seen = ctx.pairing.add(Sighting(ball, at, at))
    last = last_pot(ctx)
    is_quick = last and any(within(other.told_at, at, ctx.limits.same_stroke) for other in last.balls)
    if last and is_quick and ball is Ball.RED and last.base.position.ball_on is Ball.RED:
        yield from rule_stroke(ctx, last.plus(seen))
    elif position.free_ball and ball is position.ball_on:
        yield from _ask_which(ctx, seen)
    else:
        yield from rule_stroke(ctx, Stroke(ctx.head, (seen,)))


def foul_key(ctx: Context, press: Press) -> Dialog[None]:
    stroke = sensed_pot(ctx, press.at)
    if stroke is None:
        ctx.require_play()
    yield from _rule_foul(FoulQuestions(ctx, stroke or Stroke(ctx.head)), press)


def sensed_pot(ctx: Context, at: float) -> Stroke | None:
    """The pot that FOUL would mean: one that a pocket saw a moment ago."""
    stroke = last_pot(ctx)
    drops = [seen for seen in stroke.balls if seen.pocket] if stroke else []
    return stroke if any(within(seen.at, at, ctx.limits.foul_after_pot) for seen in drops) else None


def _rule_foul(foul: FoulQuestions, press: Press) -> Dialog[None]:
    ctx, stroke = foul.ctx, foul.stroke
    try:
        yield from foul.rule(press)
    except Cancelled:
        # There was no foul after all. Drops that came during its questions are still waiting, and come next.
        ctx.pairing.put_first(foul.stroke.balls)
        _, offenders = stroke.judge()
        ctx.pairing.dismiss(offenders)
        yield from _enter_pot(ctx, stroke.without(*offenders))


def rule_stroke(ctx: Context, stroke: Stroke) -> Dialog[None]:
    """Scores the stroke if its balls are fair, and otherwise proposes a foul."""
    foul = FoulQuestions(ctx, stroke)
    must_ask_red = True
    while offenders := foul.stroke.judge()[1]:
        if must_ask_red and offenders[0].ball is Ball.RED and len(foul.stroke.balls) == 1:
            if not (yield from _ask_red(ctx, offenders[0])):
                return
            must_ask_red = False
        keys = (*BALL_KEYS, Key.FOUL, Key.NOHIT, Key.UNDO)
        press = yield from foul.ask(lambda: _foul_question(foul), keys, always_sounds=True)
        offender, ball = foul.stroke.judge()[1][0], press.key.ball
        if press.key is Key.UNDO:
            ctx.pairing.dismiss([offender])
            foul.change(foul.stroke.without(offender))
        elif ball is None:
            yield from _rule_foul(foul, press)
            return
        elif foul.stroke.without(offender).has_room_for(ball):
            must_ask_red = True
            if offender.pocket and offender.ball is not None and offender.ball is not ball:
                ctx.reply.say(f"That was the {ball.word}, not the {offender.ball.word}")
            foul.change(ctx.pairing.rename(foul.stroke, offender, ball))
        else:
            ctx.reply.refuse(off_table(ball))
    yield from _enter_pot(ctx, foul.stroke)


def _enter_pot(ctx: Context, stroke: Stroke) -> Dialog[None]:
    stroke = stroke._replace(reds_off=0, foul_keys=())
    call, _ = stroke.judge()
    if stroke.entered and stroke.entered.call == call:
        ctx.scorer.confirm(stroke)
    elif call is not None:
        yield Ruling(stroke.base, played(ctx.rules, stroke.base, [call]), stroke)


def _foul_question(foul: FoulQuestions) -> Question:
    ball = foul.stroke.judge()[1][0].ball
    assert ball is not None
    fact = "The cue ball is down" if ball is Ball.WHITE else f"{ball.word.capitalize()} is not on"
    lost = foul.lost() if len(foul.stroke.balls) > 1 or foul.stroke.reds_off else ""
    yes = "FOUL" if foul.ctx.rules.miss == "off" else "FOUL or NOHIT"
    text = sentences(lost, f"If so, press {yes}")
    keys = "Wrong ball? Press the right one. UNDO if none"
    return Question("foul", f"{fact}. Foul by {foul.offender}?", text=text, keys=keys)


def _ask_which(ctx: Context, seen: Sighting) -> Dialog[None]:
    assert seen.ball is not None
    labels = ("The free ball", f"The {seen.ball.word}", "Both")
    answer = yield from choose("which", "Which ball dropped?", *labels, stroke=Stroke(ctx.head, (seen,)))
    seen = ctx.pairing.tell(seen, ball=None, is_free_ball=True) if answer == 1 else ctx.pairing.tell(seen)
    stroke = Stroke(ctx.head, (seen,))
    if answer == 3:
        stroke = stroke.plus(ctx.pairing.add(Sighting(None, seen.at, seen.at, is_free_ball=True)))
    yield from _enter_pot(ctx, stroke)


def _ask_red(ctx: Context, seen: Sighting) -> Dialog[bool]:
    """A red while a colour is on. True if the players say that it may be a foul."""
    position, stroke, last = ctx.position, Stroke(ctx.head, (seen,)), last_pot(ctx)
    assert position.striker is not None
    incoming = ctx.name(ctx.rules.follower(position.striker, position.frame))
    title = f"A red, but {ctx.name(position.striker)} is on a colour"
    labels = (f"{incoming}'s red", "Same stroke" if last else None, "Foul")
    answer = yield from choose("red", title, *labels, stroke=stroke)
    ctx.pairing.tell(seen)
    if answer == 1:
        yield ctx.ruling(Word.NO_POT, Pot(Ball.RED))._replace(stroke=stroke)
    elif answer == 2 and last:
        yield from _enter_pot(ctx, last.plus(seen))
    return answer == 3

"""Ball keys and FOUL: from the balls of a stroke to a pot, or to the question that they raise."""

from scoreboard.model.inputs import Key, Press
from scoreboard.model.storage import Entry
from scoreboard.model.view import Answer, Question
from scoreboard.model.wording import sentences
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import BALL_KEYS, Cancelled, Dialog, TimedOut, choose
from scoreboard.referee.fouls.questions import FoulQuestions, value_answers
from scoreboard.referee.fouls.saving import saved_foul
from scoreboard.referee.notices import Refused
from scoreboard.referee.scorer import Ruling, as_keyed, inferred, played
from scoreboard.referee.stroke import Sighting, Stroke, within
from scoreboard.snooker import Ball, Correction, First, FreeBallPot, Points, Position, Pot, Word
from scoreboard.snooker.figures import may_finish_break
from scoreboard.snooker.legal import off_table
from scoreboard.snooker.position import incoming

MOST_FORGOTTEN_REDS = 3
"""Reds that are lost in fouls often go unkeyed. With more than this on the count, a yellow is a foul."""


def last_pot(ctx: Context, entry: Entry) -> Stroke | None:
    """Returns the stroke behind this entry, if it was a pot with nothing but a toss entered since."""
    if isinstance(entry.call, First):
        entry = ctx.matches.entry(entry.parent)
    return ctx.scorer.stroke_of(entry) if isinstance(entry.call, Pot | FreeBallPot) else None


def ball_key(ctx: Context, base: Entry, ball: Ball, at: float, follows_red: bool = False) -> Dialog[None]:
    """Scores a keyed ball. `follows_red` makes a second red part of the stroke, however slowly it came."""
    if may_finish_break(ctx.rules, base.position):
        yield Ruling(base, played(ctx.rules, base, [Pot(ball)]))
        return
    ctx.require_play(base)
    if base.position.counted and not base.position.count(ball):
        raise Refused(off_table(ball))
    seen = ctx.sightings.add(Sighting(ball, at, at))
    last = last_pot(ctx, base) if ctx.rules.counts_balls else None
    is_quick = last and any(within(other.told_at, at, ctx.limits.same_stroke) for other in last.balls)
    if last and (is_quick or follows_red) and ball is Ball.RED and last.base.position.ball_on is Ball.RED:
        yield from rule_stroke(ctx, last.plus(seen))
    else:
        yield from rule_stroke(ctx, Stroke(base, (seen,)))


def may_be_after_the_reds(position: Position, ball: Ball | None) -> bool:
    """Tells whether this ball, potted with red on, more likely means that the count of reds is too high."""
    is_plain_red = position.ball_on is Ball.RED and position.counted and not position.free_ball
    return is_plain_red and ball in (Ball.YELLOW, Ball.GREEN) and position.reds <= MOST_FORGOTTEN_REDS


def without_reds(ctx: Context, base: Entry, lowest: Ball) -> Entry:
    """Returns an entry with the count corrected, so that this colour is on."""
    colours = tuple(ball for ball in base.position.colours if ball >= lowest)
    ctx.reply.say(_gone(base.position, lowest))
    return ctx.scorer.branch(base, [inferred(ctx.rules, base, Correction(reds=0, colours=colours))])


def _gone(position: Position, lowest: Ball) -> str:
    if lowest is position.colours[0]:
        return "The reds are gone. Undo if not"
    return f"All below the {lowest.word} are gone. Undo if not"


def pot_in_foul(ctx: Context, entry: Entry, at: float) -> Stroke | None:
    """Finds the pot that FOUL would take back: one that a pocket saw a moment ago, or the last black."""
    is_decided = entry.position.striker is None and ctx.rules.counts_balls
    stroke = last_pot(ctx, entry)
    if is_decided and isinstance(entry.call, Points):
        stroke = ctx.scorer.stroke_of(entry)
    recent = [seen for seen in stroke.balls if seen.pocket or is_decided] if stroke else []
    if stroke is None or not any(within(seen.at, at, ctx.limits.foul_after_pot) for seen in recent):
        return None
    if isinstance(entry.call, Points):
        before_black = played(ctx.rules, stroke.base, map(Pot, stroke.base.position.colours[:-1]))
        return Stroke(ctx.scorer.branch(stroke.base, before_black), stroke.balls)
    return stroke


def foul_in(ctx: Context, stroke: Stroke, press: Press) -> Dialog[None]:
    """Rules on the stroke for which FOUL or NOHIT has been pressed."""
    if ctx.rules.practice and _follows_number(ctx, stroke):
        ctx.reply.say("That attempt is over")
        return
    keyed = last_pot(ctx, stroke.base) if ctx.rules.counts_balls and not stroke.balls else None
    remark = ""
    if keyed and (seen := keyed.balls[-1]) and within(seen.told_at, press.at, ctx.limits.foul_after_pot):
        name = "free ball" if seen.ball is None else seen.ball.word
        remark = f"The {name} stands. If it fell in the foul, undo twice"
    yield from rule_foul(FoulQuestions(ctx, stroke, remark), press)


def _follows_number(ctx: Context, stroke: Stroke) -> bool:
    """Tells whether the foul is keyed in the same trip as a number, and so is how that break ended."""
    is_recent = ctx.matches.age(stroke.base, ctx.deadlines.now) <= ctx.limits.trip
    return isinstance(stroke.base.call, Points) and is_recent and not stroke.balls


def rule_foul(foul: FoulQuestions, press: Press, value: int | None = None) -> Dialog[None]:
    ctx, balls = foul.ctx, foul.stroke.balls
    try:
        yield from foul.rule(press, value)
    except Cancelled:
        # There was no foul after all. Drops that came during its questions are still waiting, and come next.
        ctx.sightings.put_first(foul.stroke.balls)
        stroke = foul.stroke._replace(balls=balls)
        _, offenders = stroke.judge(ctx.rules)
        ctx.sightings.dismiss(offenders)
        yield from _enter_pot(ctx, stroke.without(*offenders))


def rule_stroke(ctx: Context, stroke: Stroke) -> Dialog[None]:
    """Scores the stroke if its balls are fair, and otherwise proposes a foul."""
    position, [first, *others] = stroke.base.position, stroke.balls
    is_keyed_alone = not others and first.pocket is None and position.counted
    if is_keyed_alone and position.free_ball and first.ball is position.ball_on:
        yield from _ask_which(ctx, stroke)
        return
    foul = FoulQuestions(ctx, stroke)
    may_ask_red, is_admitted = True, False
    while offenders := foul.offenders:
        if may_ask_red and offenders[0].ball is Ball.RED and len(foul.stroke.balls) == 1:
            if not (yield from _ask_red(ctx, foul.stroke)):
                return
            may_ask_red, is_admitted = False, True
        escapes = _escapes(ctx, foul.stroke, offenders)
        keys = (*BALL_KEYS, Key.FOUL, Key.NOHIT, Key.UNDO, *escapes)
        question = _admitted_question(foul) if is_admitted else _foul_question(foul, escapes)
        if (press := (yield from foul.ask_once(question, keys, always_sounds=True))) is None:
            continue
        offender, ball, base = foul.offenders[0], press.key.ball, foul.stroke.base
        if press.key is Key.UNDO:
            ctx.sightings.dismiss([offender])
            foul.change(foul.stroke.without(offender))
            is_admitted = False
        elif press.key is Key.NEXT:
            foul.change(foul.stroke._replace(base=without_reds(ctx, base, Ball(offender.ball or 0))))
        elif press.key is Key.FREE:
            foul.change(
                foul.stroke._replace(base=ctx.scorer.branch(base, played(ctx.rules, base, [Word.FREE])))
            )
        elif ball is None or is_admitted:
            yield from rule_foul(foul, press if ball is None else press._replace(key=Key.FOUL), ball)
            return
        elif foul.stroke.without(offender).has_room_for(ball):
            may_ask_red = True
            if offender.pocket and offender.ball is not None and offender.ball is not ball:
                ctx.reply.say(f"That was the {ball.word}, not the {offender.ball.word}")
            foul.change(ctx.sightings.rename(foul.stroke, offender, ball))
        else:
            ctx.reply.refuse(off_table(ball))
    yield from _enter_pot(ctx, foul.stroke)


def _escapes(ctx: Context, stroke: Stroke, offenders: list[Sighting]) -> dict[Key, str]:
    """Lists the keys that would make the stroke fair, each with what it says."""
    position, ball = stroke.base.position, offenders[0].ball
    escapes = {}
    if len(stroke.balls) == 1 and may_be_after_the_reds(position, ball):
        escapes[Key.NEXT] = "Reds all gone"
    if len(offenders) == 1 and ball is not None and ball > Ball.RED and Word.FREE in position.offers:
        escapes[Key.FREE] = "Free ball"
    return escapes


def _enter_pot(ctx: Context, stroke: Stroke) -> Dialog[None]:
    stroke = stroke._replace(reds_off=0, foul_keys=())
    call, _ = stroke.judge(ctx.rules)
    if stroke.entered and stroke.entered.call == call:
        ctx.scorer.confirm(stroke)
    elif call is not None:
        yield Ruling(stroke.base, played(ctx.rules, stroke.base, [call]), stroke)


def _foul_question(foul: FoulQuestions, escapes: dict[Key, str]) -> Question:
    ball = foul.offenders[0].ball
    assert ball is not None
    fact = "The cue ball is down" if ball is Ball.WHITE else f"{ball.word.capitalize()} is not on"
    lost = foul.lost() if len(foul.stroke.balls) > 1 or foul.stroke.reds_off else ""
    yes = "FOUL" if foul.ctx.rules.miss == "off" else "FOUL or NOHIT"
    hint = sentences(f"If so, press {yes}", *(f"{label}? {key.name}" for key, label in escapes.items()))
    buttons = tuple(Answer(key.name, label) for key, label in escapes.items())
    keys = "Wrong ball? Press the right one. UNDO if none"
    return Question(
        "foul", f"{fact}. Foul by {foul.offender}?", text=lost, keys=keys, hint=hint, buttons=buttons
    )


def _admitted_question(foul: FoulQuestions) -> Question:
    keys = "UNDO cancels" if foul.ctx.rules.miss == "off" else "NOHIT if no colour was hit. UNDO cancels"
    title = f"Foul by {foul.offender}: how many points?"
    return Question("foul", title, value_answers(foul.least), foul.lost(), keys, are_balls=True)


def _ask_which(ctx: Context, stroke: Stroke) -> Dialog[None]:
    [seen] = stroke.balls
    assert seen.ball is not None
    labels = ("The free ball", f"The {seen.ball.word}", "Both")
    try:
        answer = yield from choose(
            "which",
            "Which ball dropped?",
            *labels,
            stroke=stroke,
            timeout=ctx.limits.value,
            saved=saved_foul(stroke),
        )
    except TimedOut:
        answer = 1
    seen = ctx.sightings.tell(seen, ball=None, is_free_ball=True) if answer == 1 else ctx.sightings.tell(seen)
    stroke = stroke._replace(balls=(seen,))
    if answer == 3:
        stroke = stroke.plus(ctx.sightings.add(Sighting(None, seen.at, seen.at, is_free_ball=True)))
    yield from _enter_pot(ctx, stroke)


def _ask_red(ctx: Context, stroke: Stroke) -> Dialog[bool]:
    """Asks about a red that went down while a colour was on, and returns whether it was a foul."""
    base, [seen], last = stroke.base, stroke.balls, last_pot(ctx, stroke.base)
    position = base.position
    assert position.striker is not None
    title = f"A red, but {ctx.name(position.striker)} is on a colour"
    labels = (f"{ctx.name(incoming(ctx.rules, position))}'s red", "Same stroke" if last else None, "Foul")
    # A red that dropped waits for whoever potted it. A keyed one that nobody explains was a slip.
    timeout = None if seen.pocket else ctx.limits.value
    try:
        answer = yield from choose(
            "red", title, *labels, stroke=stroke, timeout=timeout, saved=saved_foul(stroke)
        )
    except TimedOut:
        ctx.sightings.dismiss([seen])
        ctx.reply.say("That red was not scored")
        return False
    ctx.sightings.tell(seen)
    if answer == 1:
        passed = inferred(ctx.rules, base)
        yield Ruling(base, [passed, *played(ctx.rules, passed, as_keyed(position, Pot(Ball.RED)))], stroke)
    elif answer == 2 and last:
        yield from _enter_pot(ctx, last.plus(seen))
    return answer == 3

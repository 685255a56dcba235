"""Ball keys and FOUL: from the balls of a stroke to a pot, or to the question that they raise."""

from scoreboard.inputs import Key
from scoreboard.referee.desk import Desk
from scoreboard.referee.dialog import BALL_KEYS, Dialog, Refused, choose
from scoreboard.referee.fouls.questions import Hearing
from scoreboard.referee.stroke import Sighting, Stroke, free_ball, within
from scoreboard.referee.wording import sentences
from scoreboard.snooker import Ball, First, FreeBallPot, Pot, Word
from scoreboard.snooker.legal import off_table
from scoreboard.view import Question


def last_pot(desk: Desk) -> Stroke | None:
    """The last stroke, if it was a pot and nothing but a toss has been entered since."""
    entry = desk.book.head
    if isinstance(entry.call, First):
        entry = desk.book.entry(entry.parent)
    return desk.stroke_of(entry) if isinstance(entry.call, Pot | FreeBallPot) else None


def ball_key(desk: Desk, ball: Ball) -> Dialog[None]:
    desk.require_play()
    position = desk.position
    if not position.count(ball):
        raise Refused(off_table(ball))
    seen = Sighting(ball, desk.now)
    desk.sightings.append(seen)
    last = last_pot(desk)
    if ball is Ball.RED and last and last.base.position.ball_on is Ball.RED and _is_fresh(desk, last):
        yield from rule_stroke(desk, last.plus(seen))
    elif position.free_ball and ball is position.ball_on:
        yield from _ask_which(desk, seen)
    else:
        yield from rule_stroke(desk, Stroke(desk.book.head, (seen,)))


def _is_fresh(desk: Desk, stroke: Stroke) -> bool:
    return any(within(seen.told_at, desk.now, desk.limits.same_stroke) for seen in stroke.balls)


def foul_key(desk: Desk, key: Key) -> Dialog[None]:
    stroke = sensed_pot(desk)
    if stroke is None:
        desk.require_play()
    yield from _hear(Hearing(desk, stroke or Stroke(desk.book.head)), key)


def sensed_pot(desk: Desk) -> Stroke | None:
    """The pot that FOUL would mean: one that a pocket saw a moment ago."""
    stroke = last_pot(desk)
    limit = desk.limits.foul_after_pot
    if stroke and any(seen.pocket and within(seen.at, desk.now, limit) for seen in stroke.balls):
        return stroke
    return None


def _hear(hearing: Hearing, key: Key) -> Dialog[None]:
    desk, stroke = hearing.desk, hearing.stroke
    if (yield from hearing.rule(key)):
        return
    # There was no foul after all, so the drops that it drew in are judged on their own.
    desk.waiting.extendleft(reversed(hearing.stroke.balls[len(stroke.balls) :]))
    _, offenders = stroke.judge()
    desk.settle(offenders, "dismissed")
    _enter_pot(desk, stroke.without(*offenders))


def rule_stroke(desk: Desk, stroke: Stroke) -> Dialog[None]:
    """Scores the stroke if its balls are fair, and otherwise proposes a foul."""
    hearing = Hearing(desk, stroke)
    must_ask_red = True
    while offenders := hearing.stroke.judge()[1]:
        offender = offenders[0]
        if must_ask_red and offender.ball is Ball.RED and len(hearing.stroke.balls) == 1:
            if not (yield from _ask_red(desk, offender)):
                return
            must_ask_red = False
        key = yield from hearing.ask(lambda: _foul_question(hearing), (*BALL_KEYS, Key.FOUL, Key.NOHIT))
        if key is Key.UNDO:
            desk.settle([offender], "dismissed")
            hearing.stroke = hearing.stroke.without(offender)
        elif key.ball is None:
            yield from _hear(hearing, key)
            return
        elif hearing.stroke.without(offender).has_room_for(key.ball):
            must_ask_red = True
            hearing.stroke = _renamed(desk, hearing.stroke, offender, key.ball)
        else:
            desk.refuse(off_table(key.ball))
    _enter_pot(desk, hearing.stroke)


def _renamed(desk: Desk, stroke: Stroke, offender: Sighting, ball: Ball) -> Stroke:
    if offender.pocket is not None:
        assert offender.ball is not None
        desk.reply = f"That was the {ball.word}, not the {offender.ball.word}" * (ball is not offender.ball)
        identify(desk, offender, ball)
        return stroke
    # A slip of the finger is put right, and the key that slipped is still one pot with its drop.
    offender.ball, offender.told_at = ball, desk.now
    for seen in stroke.balls:
        if seen.pocket is not None and seen.may_pair and seen.ball is ball:
            seen.may_pair = offender.may_pair = False
            return stroke.without(offender)
    return stroke


def identify(desk: Desk, seen: Sighting, ball: Ball) -> None:
    """The players have said which ball it was, so no other key or drop is awaited for it."""
    seen.ball = ball
    seen.may_pair = False
    seen.told_at = desk.now


def _enter_pot(desk: Desk, stroke: Stroke) -> None:
    stroke = stroke._replace(reds_off=0, foul_keys=())
    call, _ = stroke.judge()
    if call is None:
        return
    if stroke.entered and stroke.entered.call == call:
        desk.settle(stroke.balls, "no change", counted=True)
        desk.remember(stroke)
    else:
        desk.enter(stroke.base, desk.played(stroke.base, [call]), stroke)


def _foul_question(hearing: Hearing) -> Question:
    ball = hearing.stroke.judge()[1][0].ball
    assert ball is not None
    fact = "The cue ball is down" if ball is Ball.WHITE else f"{ball.word.capitalize()} is not on"
    lost = hearing.lost() if len(hearing.stroke.balls) > 1 or hearing.stroke.reds_off else ""
    yes = "FOUL" if hearing.desk.rules.miss == "off" else "FOUL or NOHIT"
    text = sentences(lost, f"If so, press {yes}")
    keys = "Wrong ball? Press the right one. UNDO if none"
    return Question("foul", f"{fact}. Foul by {hearing.offender}?", text=text, keys=keys)


def _ask_which(desk: Desk, seen: Sighting) -> Dialog[None]:
    assert seen.ball is not None
    answer = yield from choose(
        "which", "Which ball dropped?", "The free ball", f"The {seen.ball.word}", "Both"
    )
    if answer is None:
        desk.settle([seen], "dismissed")
        return
    seen.told_at = desk.now
    if answer == 1:
        seen.ball, seen.is_free_ball = None, True
    balls: tuple[Sighting, ...] = (seen,)
    if answer == 3:
        desk.sightings.append(other := free_ball(seen.at))
        balls = (seen, other)
    _enter_pot(desk, Stroke(desk.book.head, balls))


def _ask_red(desk: Desk, seen: Sighting) -> Dialog[bool]:
    """A red while a colour is on. True if the players say that it may be a foul."""
    position, head, last = desk.position, desk.book.head, last_pot(desk)
    assert position.striker is not None
    incoming = desk.name(desk.rules.follower(position.striker, position.frame))
    title = f"A red, but {desk.name(position.striker)} is on a colour"
    answer = yield from choose("red", title, f"{incoming}'s red", "Same stroke" if last else None, "Foul")
    seen.told_at = desk.now
    if answer is None:
        desk.settle([seen], "dismissed")
    elif answer == 1:
        desk.enter(head, desk.played(head, [Word.NO_POT, Pot(Ball.RED)]), Stroke(head, (seen,)))
    elif answer == 2 and last:
        _enter_pot(desk, last.plus(seen))
    return answer == 3

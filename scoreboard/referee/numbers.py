"""A break as a number. Each digit takes effect at once, so nothing has to be confirmed."""

from scoreboard.model.inputs import Key, Press
from scoreboard.model.storage import Entry
from scoreboard.model.view import Question
from scoreboard.referee.context import Context
from scoreboard.referee.deadlines import JUST_AFTER
from scoreboard.referee.dialog import Ask, Dialog
from scoreboard.referee.scorer import Ruling, played
from scoreboard.referee.stroke import Sighting, Stroke
from scoreboard.snooker import Ball, Points

_DIGITS = {Key.FREE: 8, Key.AGAIN: 9, Key.REPLACE: 0}
_KEYS = "FREE is 8, AGAIN 9, REPLACE 0"


def digit_of(press: Press) -> int | None:
    if press.digit is not None:
        return press.digit
    return press.key.value if press.key.ball else _DIGITS.get(press.key)


def ask_break(ctx: Context, base: Entry) -> Dialog[None]:
    """The number is played from `base`. One UNDO takes back all its digits."""
    ctx.require_play(base)
    before, name, number = ctx.head, ctx.name(base.position.striker), 0
    while True:
        title = f"{name}'s break: {number}" if number else f"{name}'s break?"
        question = Question(
            "break", title, text="" if number else "Key the number with the balls", keys=_KEYS
        )
        keys = (Key.NEXT,) if number else (Key.NEXT, Key.UNDO)
        timeout = ctx.limits.trip + JUST_AFTER if number else ctx.limits.value
        press = yield Ask(question, keys, timeout, takes_digits=True)
        if not isinstance(press, Press) or (digit := digit_of(press)) is None:
            return
        if not number and not digit:
            continue
        with ctx.reply.refusing():
            entries = played(ctx.rules, base, [Points(10 * number + digit)])
            number = 10 * number + digit
            # A clearance ends with the black, and a FOUL that follows at once is a foul in that stroke.
            is_clearance = entries[0].position.striker is None
            black = Stroke(base, (Sighting(Ball.BLACK, press.at, press.at),)) if is_clearance else None
            yield Ruling(base, entries, black, undo_to=before)

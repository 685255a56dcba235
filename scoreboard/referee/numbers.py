"""Numbers on the keys: a break, which scores digit by digit, and a setting, which waits for NEXT."""

from collections.abc import Callable

from scoreboard.model.inputs import Key, Press
from scoreboard.model.storage import Entry
from scoreboard.model.view import Answer, Question
from scoreboard.referee.context import Context
from scoreboard.referee.deadlines import JUST_AFTER
from scoreboard.referee.dialog import Ask, Cancelled, Dialog, TimedOut
from scoreboard.referee.scorer import Ruling, as_keyed, played
from scoreboard.referee.stroke import Sighting, Stroke
from scoreboard.snooker import Ball, IllegalError, Points

SLOW_DIGIT = 15.0
"""The seconds that a player may take to find his next digit. A marker gets only the time of a trip."""
DEEPER_PAGE = 6
"""Any page of the menu but the first stays this many times longer."""

_DIGITS = {Key.FREE: 8, Key.AGAIN: 9, Key.REPLACE: 0}
_DIGITS_HINT = "FREE is 8, AGAIN 9, REPLACE 0"
_DONE = (Answer(Key.NEXT.name, "Done"),)


def digit_of(press: Press) -> int | None:
    if press.digit is not None:
        return press.digit
    return press.key.value if press.key.ball else _DIGITS.get(press.key)


def ask_break(ctx: Context, base: Entry, is_named: bool = False, number: int = 0) -> Dialog[None]:
    """Scores a number played from `base`. `is_named` says that a side key came first.

    After a restart, `number` has the digits that are already scored.
    """
    ctx.require_play(base)
    before = ctx.matches.entry(ctx.head.undo_to) if number else ctx.head

    def score(points: int) -> Ruling:
        entries = played(ctx.rules, base, as_keyed(base.position, Points(points)))
        # A clearance ends with the black, and a FOUL that follows at once is a foul in that stroke.
        black = Stroke(base, (Sighting(Ball.BLACK, ctx.deadlines.now, ctx.deadlines.now),))
        return Ruling(base, entries, black if entries[-1].position.striker is None else None, before)

    whose = f"{ctx.name(base.position.striker)}'s break"
    yield from score_digits(ctx, whose, score, is_named, number, base)


def ask_break_again(ctx: Context, base: int, number: int, is_named: bool) -> Dialog[None]:
    """Reopens a number after a restart, unless its time has run out. Dates are only good to a second."""
    if ctx.matches.seconds_off <= (SLOW_DIGIT if number else ctx.limits.value) + 1:
        yield from ask_break(ctx, ctx.matches.entry(base), is_named, number)


def score_digits(
    ctx: Context,
    whose: str,
    score: Callable[[int], Ruling],
    is_patient: bool,
    number: int = 0,
    saved_base: Entry | None = None,
) -> Dialog[int]:
    """Enters `score(number)` at each digit, so that nothing has to be confirmed, and returns the number.

    With `saved_base`, the entry that it is played from, the number stays open through a restart.
    """
    # In billiards any number could take another digit, so the next player's strokes would join it.
    may_wait = is_patient and ctx.rules.is_snooker
    while True:
        outlasts_restart = may_wait or not number
        saved = {"number": [saved_base.number, number, is_patient]} if saved_base and outlasts_restart else {}
        if number:
            question = Question("break", f"{whose}: {number}_", keys=_DIGITS_HINT, number=str(number))
            patience = max(SLOW_DIGIT, ctx.limits.trip) if may_wait else ctx.limits.trip
            ask = Ask(
                question,
                (Key.NEXT,),
                patience + JUST_AFTER,
                is_full=not _fits(score, 10 * number),
                saved=saved,
            )
        else:
            question = Question("break", f"{whose}?", hint="Key the number with the balls", keys=_DIGITS_HINT)
            ask = Ask(question, (Key.NEXT, Key.UNDO), ctx.limits.value, saved=saved)
        press = yield ask._replace(question=question._replace(buttons=_DONE, takes_digits=True))
        if not isinstance(press, Press) or (digit := digit_of(press)) is None:
            return number
        if longer := 10 * number + digit:
            with ctx.reply.refusing():
                yield score(longer)
                number = longer


def _fits(score: Callable[[int], Ruling], number: int) -> bool:
    try:
        score(number)
    except IllegalError:
        return False
    return True


def editing_buttons(typed: str) -> tuple[Answer, ...]:
    """Labels UNDO and NEXT for a phone, on a page where this much has been typed."""
    return (Answer(Key.UNDO.name, "Delete" if typed else "Back"), *_DONE)


def ask_number(ctx: Context, title: str, value: int, least: int, most: int) -> Dialog[int]:
    """Asks for a typed number in place of `value`. Somebody who types one and walks away has given it."""
    typed = ""
    minus = (Answer(Key.FOUL.name, "Minus"),) if least < 0 else ()
    answering = (Key.NEXT, Key.UNDO, *(Key[button.key] for button in minus))
    while True:
        has_digits = typed not in ("", "-")
        number = int(typed) if has_digits else value
        hint = ", FOUL minus" if minus else ""
        question = Question(
            "menu",
            f"{title}: {typed}_" if typed else f"{title}: {value}",
            hint=f"Key a number. {_DIGITS_HINT}{hint}",
            keys=f"NEXT done, UNDO {'deletes' if typed else 'back'}",
            buttons=(*minus, *editing_buttons(typed)),
            takes_digits=True,
            number=typed or str(value),
        )
        try:
            timeout = SLOW_DIGIT if has_digits else DEEPER_PAGE * ctx.limits.menu
            press = yield Ask(question, answering, timeout, is_menu=True)
        except TimedOut:
            if has_digits and least <= number <= most:
                return number
            raise
        assert isinstance(press, Press)
        if (digit := digit_of(press)) is not None:
            longer = f"{'' if typed == '0' else typed}{digit}"
            if min(least, 0) <= int(longer) <= most:
                typed = longer
                continue
        elif press.key is Key.FOUL:
            typed = typed[1:] if typed.startswith("-") else f"-{typed}"
            continue
        elif press.key is Key.UNDO and not typed:
            raise Cancelled
        elif press.key is Key.UNDO:
            typed = typed[:-1]
            continue
        elif least <= number <= most:
            return number
        ctx.reply.refuse(f"It runs from {least} to {most}")

"""Waking an idle board: whoever walks up may be carrying on, or may be a stranger."""

from collections.abc import Callable

from scoreboard.model.inputs import Key, Press
from scoreboard.model.view import Question
from scoreboard.model.wording import count, sentences
from scoreboard.referee.context import Context
from scoreboard.referee.deadlines import JUST_AFTER
from scoreboard.referee.dialog import Ask, Dialog, Dialogs, TimedOut, numbered
from scoreboard.referee.wording import side_name
from scoreboard.snooker import Side

MOST_HELD = 200


def ask_resume(
    ctx: Context, dialogs: Dialogs, held: list[Press], play: Callable[[list[Press]], None]
) -> Dialog[None]:
    """It covers any question that was left open, which is still there for those who carry on.

    Somebody who starts with a side key has come to enter a score, and will not read the screen until he
    has. So the rest of his trip is held, and played once the question is answered.
    """
    score = ", ".join(f"{side_name(ctx.rules, side)} {ctx.position.scores[side]}" for side in Side)
    is_holding = bool(held)
    while True:
        saved = {"held": [[press.key.name, press.digit] for press in held]} if held else {}
        if is_holding:
            title, text = f"{count(len(held), 'key')} kept", "Finish your score, then wait a moment"
            question = Question("resume", title, text=text, keys="UNDO takes one back")
            wait = ctx.limits.value if held[-1].key is Key.BREAK else ctx.limits.trip + JUST_AFTER
            ask = Ask(question, tuple(Key), wait, saved=saved)
        else:
            text = sentences(score, "Your score is kept" if held else "")
            answers = numbered(["Carry on", "New game"])
            question = Question("resume", "Carry on with this match?", answers, text, "UNDO cancels")
            ask = Ask(question, (Key.RED, Key.YELLOW, Key.A, Key.B), saved=saved, always_sounds=bool(held))
        try:
            press = yield ask
        except TimedOut:
            is_holding = False
            continue
        if not isinstance(press, Press) or (press.key is Key.UNDO and not is_holding):
            return
        if press.key is Key.UNDO:
            held = held[:-1]
            is_holding = bool(held)
            continue
        if not is_holding and press.key.side is None:
            break
        is_holding = True
        if len(held) < MOST_HELD:
            held = [*held, press]
        else:
            ctx.reply.refuse("No more keys can be kept")
    if press.key is Key.YELLOW:
        # Keys from before the last idle spell were somebody else's, and belong to the old match.
        held = [kept for kept in held if press.at - kept.at < ctx.limits.idle]
        dialogs.close_above(None)
        ctx.scorer.begin(ctx.house.walk_up(ctx.rules))
    if held:
        play(held)


def held_before_restart(ctx: Context) -> list[Press]:
    stored = ctx.matches.question.get("held", ())
    return [Press(ctx.deadlines.now, Key[name], digit=digit) for name, digit in stored]

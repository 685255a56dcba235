"""Ends a frame when the players shake hands, with balls left or on an uncounted table."""

from scoreboard.model.inputs import Key
from scoreboard.model.storage import Entry
from scoreboard.model.view import Question
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import Ask, Cancelled, Dialog, TimedOut, ask_key, choose, numbered
from scoreboard.referee.notices import Refused
from scoreboard.referee.numbers import ask_number
from scoreboard.referee.scorer import Ruling, played
from scoreboard.referee.wording import side_name
from scoreboard.snooker import Call, Concede, Correction, Position, Rules, Side, Word, snookers
from scoreboard.snooker.figures import deciding_scores, leader, trailer
from scoreboard.snooker.legal import refusal
from scoreboard.snooker.table import COLOURS


def concedes_at_once(rules: Rules, position: Position) -> bool:
    """Tells whether it is plain who is giving up, because one side needs snookers."""
    return position.counted and snookers(rules, position) != 0


def end_frame(ctx: Context) -> Dialog[None]:
    """Asks who lost. With no answer, an uncounted frame goes to the leader and a counted one goes on."""
    # Balls that were rolled in to tidy the table may have raised a question, and are no part of the frame.
    base = ctx.dialogs.stroke.base if ctx.dialogs.stroke else ctx.head
    rules, position = ctx.rules, base.position
    if not _must_count(ctx, base) and (reason := refusal(rules, position, Concede(Side.A))):
        raise Refused(reason)
    ahead = None if position.counted else leader(deciding_scores(rules, position))
    try:
        loser = trailer(rules, position)
        if not concedes_at_once(rules, position):
            text = "" if ahead is None else f"With no answer, {side_name(rules, ahead)} wins"
            title = f"Who lost the {rules.unit}?"
            loser = yield from ask_side(ctx, "concede", title, text, saved={"end": True})
        yield (yield from concession(ctx, base, loser))
    except Cancelled:
        return
    except TimedOut:
        if ahead is not None:
            yield Ruling(base, played(rules, base, [Word.END]))


def concession(ctx: Context, base: Entry, loser: Side) -> Dialog[Ruling]:
    """Returns the ruling that this side gave up. On aggregate it may first ask which balls were left."""
    calls: list[Call] = [Concede(loser)]
    if _must_count(ctx, base):
        left = yield from _ask_what_is_left(ctx, base.position)
        calls = [left, *calls] if left else [Word.END]
    return Ruling(base, played(ctx.rules, base, calls))


def ask_side(
    ctx: Context, name: str, title: str, text: str = "", saved: dict[str, bool] | None = None
) -> Dialog[Side]:
    answers = numbered(side_name(ctx.rules, side) for side in Side)
    keys = "Or that player's button. UNDO cancels" if ctx.has_side_keys else "UNDO cancels"
    if ctx.rules.aggregate and ctx.position.counted and ctx.position.striker is not None:
        text = "The winner also gets what is on the table"
    question = Question(name, title, answers, text, keys)
    answering = (Key.RED, Key.YELLOW, Key.A, Key.B)
    key = yield from ask_key(Ask(question, answering, ctx.limits.value, is_menu=True, saved=saved or {}))
    return Side(key.value - 1) if key.side is None else key.side


def _must_count(ctx: Context, base: Entry) -> bool:
    return ctx.rules.aggregate and not base.position.counted and base.position.striker is not None


def _ask_what_is_left(ctx: Context, position: Position) -> Dialog[Correction | None]:
    """Returns the count of the table, or `None` if every ball is down."""
    if position.reds and (
        reds := (yield from ask_number(ctx, "Reds left on the table", 0, 0, position.reds))
    ):
        return Correction(reds=reds)
    labels = [ball.word.capitalize() if ball in position.colours else None for ball in COLOURS]
    title, timeout = "The lowest colour left?", ctx.limits.value
    lowest = yield from choose("menu", title, "None: all are down", *labels, timeout=timeout, is_menu=True)
    colours = tuple(ball for ball in position.colours if ball >= lowest)
    return None if lowest == 1 else Correction(reds=0, colours=colours)

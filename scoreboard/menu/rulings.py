"""The referee's rulings that are not strokes, such as a concession, a re-rack or a correction."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from scoreboard.menu.pages import DONE_OR_BACK, Item, number, one_of, page, pick, run_item
from scoreboard.model.inputs import Key
from scoreboard.model.storage import Entry
from scoreboard.model.view import Question
from scoreboard.referee import turns
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import BALL_KEYS, Ask, Cancelled, Dialog, ask_key, numbered
from scoreboard.referee.fouls.questions import value_answers
from scoreboard.referee.notices import Refused
from scoreboard.referee.scorer import Ruling, played
from scoreboard.referee.wording import side_name
from scoreboard.snooker import (
    Ball,
    Call,
    Concede,
    Correction,
    Order,
    Penalty,
    Player,
    Position,
    Side,
    Won,
    Word,
)
from scoreboard.snooker.figures import least_penalty, trailer
from scoreboard.snooker.legal import refusal
from scoreboard.snooker.notation import HIGHEST_SCORE
from scoreboard.snooker.table import COLOURS, with_side


def _require(ctx: Context, call: Call) -> None:
    """Refuses before any question is asked, rather than after."""
    if reason := refusal(ctx.rules, ctx.position, call):
        raise Refused(reason)


def concede(ctx: Context, base: Entry) -> Dialog[None]:
    if not _must_count(ctx, base) and (reason := refusal(ctx.rules, base.position, Concede(Side.A))):
        raise Refused(reason)
    loser = trailer(base.position)
    with suppress(Cancelled):
        if not turns.concedes_at_once(ctx.rules, base.position):
            loser = yield from _ask_side(ctx, "concede", "Who gives up the frame?")
        yield (yield from _concession(ctx, base, loser))


def _must_count(ctx: Context, base: Entry) -> bool:
    return ctx.rules.aggregate and not base.position.counted and base.position.striker is not None


def _concession(ctx: Context, base: Entry, loser: Side) -> Dialog[Ruling]:
    count = [(yield from _what_is_left(ctx, base.position, loser.other))] if _must_count(ctx, base) else []
    return Ruling(base, played(ctx.rules, base, [*count, Concede(loser)]))


def _what_is_left(ctx: Context, position: Position, winner: Side) -> Dialog[Correction]:
    if position.reds and (
        reds := (yield from number(ctx, "Reds left on the table", 0, 0, position.reds, (1, 5)))
    ):
        return Correction(reds=reds)
    labels = [ball.word.capitalize() if ball in position.colours else None for ball in COLOURS]
    if index := (yield from pick(ctx, "The lowest colour left?", ["None: all are down", *labels])):
        return Correction(reds=0, colours=tuple(ball for ball in position.colours if ball > index))
    # The rules always leave the black up, so its value comes off here and goes back with the concession.
    a, b = with_side(position.scores, winner, position.scores[winner] - Ball.BLACK)
    return Correction(a, b, reds=0, colours=(Ball.BLACK,))


def _ask_side(ctx: Context, name: str, title: str) -> Dialog[Side]:
    answers = numbered(side_name(ctx.rules, side) for side in Side)
    keys = "Or that player's button. UNDO cancels" if ctx.has_side_keys else "UNDO cancels"
    is_more = ctx.rules.aggregate and ctx.position.striker is not None
    text = "The winner also gets what is on the table" if is_more else ""
    key = yield from ask_key(
        Ask(Question(name, title, answers, text, keys), (Key.RED, Key.YELLOW, Key.A, Key.B))
    )
    return Side(key.value - 1) if key.side is None else key.side


def rerack(ctx: Context) -> Dialog[None]:
    if ctx.position.is_tied or ctx.position.first_at_black is not None:
        yield ctx.ruling(Word.STALEMATE)
        ctx.reply.say("Stalemate. Re-spot the black")
    else:
        yield ctx.ruling(Word.RERACK)
        ctx.reply.say("Re-racked. UNDO brings the frame back")
    # What dropped while the menu was open belongs to the old rack.
    ctx.sightings.dismiss(ctx.sightings.waiting, "ignored")


def order_of_play(ctx: Context) -> Dialog[None]:
    breaker = ctx.rules.breaker(ctx.position.frame)
    other = Player(breaker.side.other)
    _require(ctx, Order((breaker, other, breaker.partner, other.partner)))
    first = yield from one_of(
        ctx, "Who breaks?", [(one, ctx.name(one)) for one in (breaker, breaker.partner)]
    )
    second = yield from one_of(ctx, "Who follows?", [(one, ctx.name(one)) for one in (other, other.partner)])
    yield ctx.ruling(Order((first, second, first.partner, second.partner)))


def pause(ctx: Context) -> Dialog[None]:
    if ctx.clocks.is_running:
        ctx.clocks.pause()
    else:
        ctx.clocks.press()
    yield from ()


def redo(ctx: Context) -> Dialog[None]:
    turns.redo(ctx)
    # It asks nothing, but every item of the menu is a dialog.
    yield from ()


def penalise(ctx: Context) -> Dialog[None]:
    _require(ctx, Penalty())
    value = least_penalty(ctx.rules, ctx.position)
    if value < Ball.BLACK:
        title = f"How many points to {ctx.name(ctx.position.striker)}?"
        value = max(value, (yield from page(ctx, title, value_answers(value), also=BALL_KEYS)).value)
    yield ctx.ruling(Penalty(value))


def correct(ctx: Context) -> Dialog[None]:
    rules, position = ctx.rules, ctx.position
    if position.striker is None:
        yield (yield from _award(ctx))
        return
    items: list[Item[Correction]] = [
        (f"{side_name(rules, Side.A)}: {position.scores[Side.A]}", lambda: _score(ctx, Side.A)),
        (f"{side_name(rules, Side.B)}: {position.scores[Side.B]}", lambda: _score(ctx, Side.B)),
        (f"Reds: {position.reds if position.counted else 'not counted'}", lambda: _reds(ctx)),
        ("Colours", lambda: _colours(ctx)),
        (f"At the table: {ctx.name(position.striker)}", lambda: _striker(ctx)),
    ]
    rulings: list[Item[Ruling]] = [(label, partial(_corrected, ctx, ask)) for label, ask in items]
    yield (
        yield from run_item(ctx, "Correct the board", [*rulings, ("Award the frame", lambda: _award(ctx))])
    )


def _corrected(ctx: Context, ask: Callable[[], Dialog[Correction]]) -> Dialog[Ruling]:
    return ctx.ruling((yield from ask()))


def _award(ctx: Context) -> Dialog[Ruling]:
    """Gives the frame to either side as a concession would, even if it has just gone to the other."""
    winner = yield from _ask_side(ctx, "menu", "Who wins this frame?")
    if ctx.position.level_at_time:
        return ctx.ruling(Won(winner))
    if ctx.position.winner is None:
        return (yield from _concession(ctx, ctx.head, winner.other))
    if ctx.position.winner is winner:
        raise Refused(f"The frame is already {side_name(ctx.rules, winner)}'s")
    base, scores = ctx.matches.entry(ctx.head.parent), ctx.position.scores
    if base.position.level_at_time:
        return Ruling(base, played(ctx.rules, base, [Won(winner)]))
    is_as_it_was = base.position.scores == scores or isinstance(ctx.head.call, Concede)
    if ctx.rules.aggregate and not is_as_it_was:
        raise Refused("On aggregate the points decide: UNDO, and correct the score")
    calls: list[Call] = [] if is_as_it_was else [Correction(*scores)]
    return Ruling(base, played(ctx.rules, base, [*calls, Concede(winner.other)]))


def _score(ctx: Context, side: Side) -> Dialog[Correction]:
    name = side_name(ctx.rules, side)
    score = yield from number(
        ctx, name, ctx.position.scores[side], min(0, *ctx.rules.starts), HIGHEST_SCORE, (1, 5, 20)
    )
    return Correction(a=score) if side is Side.A else Correction(b=score)


def _reds(ctx: Context) -> Dialog[Correction]:
    reds = yield from number(ctx, "Reds on the table", ctx.position.reds, 0, ctx.rules.reds, (1, 5))
    return Correction(reds=reds, colours=COLOURS if reds and ctx.position.colours != COLOURS else None)


def _striker(ctx: Context) -> Dialog[Correction]:
    players = [(player, ctx.name(player)) for player in ctx.rules.players]
    return Correction(striker=(yield from one_of(ctx, "Who is at the table?", players)))


def _colours(ctx: Context) -> Dialog[Correction]:
    if ctx.position.reds and ctx.position.counted:
        raise Refused("All six are up while a red is: correct the reds first")
    up, title = set(ctx.position.colours), "Press a colour to change it"
    while True:
        labels = [f"{ball.word.capitalize()} {'up' if ball in up else 'down'}" for ball in COLOURS[:-1]]
        key = yield from page(ctx, title, numbered([None, *labels]), "", DONE_OR_BACK, [Key.NEXT])
        if key.ball is None:
            return Correction(reds=0 if ctx.position.reds else None, colours=tuple(sorted(up)))
        up ^= {key.ball}

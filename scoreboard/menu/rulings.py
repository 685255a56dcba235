"""The referee's rulings that are not strokes, such as a concession, a re-rack or a correction."""

from collections.abc import Callable
from functools import partial

from scoreboard.menu.pages import DONE_OR_BACK, Item, at_once, one_of, page, run_item
from scoreboard.model.inputs import Key
from scoreboard.referee import turns
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import BALL_KEYS, Dialog, numbered
from scoreboard.referee.endings import ask_side, concession
from scoreboard.referee.fouls.questions import value_answers
from scoreboard.referee.notices import Refused
from scoreboard.referee.numbers import ask_number
from scoreboard.referee.scorer import Ruling, played
from scoreboard.referee.wording import side_name
from scoreboard.snooker import (
    Call,
    Concede,
    Correction,
    Order,
    Penalty,
    Player,
    Side,
    Won,
    Word,
)
from scoreboard.snooker.figures import least_penalty
from scoreboard.snooker.legal import refusal
from scoreboard.snooker.notation import HIGHEST_SCORE
from scoreboard.snooker.table import COLOURS


def _require(ctx: Context, call: Call) -> None:
    """Refuses before any question is asked, rather than after."""
    if reason := refusal(ctx.rules, ctx.position, call):
        raise Refused(reason)


def rerack(ctx: Context) -> Dialog[None]:
    if ctx.position.is_tied or ctx.position.first_at_black is not None:
        yield ctx.ruling(Word.STALEMATE)
        ctx.reply.say("Stalemate. Re-spot the black")
    else:
        yield ctx.ruling(Word.RERACK)
        ctx.reply.say(f"Re-racked. Undo brings the {ctx.rules.unit} back")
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
    return at_once()


def redo(ctx: Context) -> Dialog[None]:
    turns.redo(ctx)
    return at_once()


def penalise(ctx: Context) -> Dialog[None]:
    _require(ctx, Penalty())
    value = least_penalty(ctx.rules, ctx.position)
    if value < ctx.rules.most_penalty:
        title = f"How many points to {ctx.name(ctx.position.striker)}?"
        key = yield from page(ctx, title, value_answers(value), also=BALL_KEYS, are_balls=True)
        value = max(value, key.value)
    yield ctx.ruling(Penalty(value))


def correct(ctx: Context) -> Dialog[None]:
    rules, position = ctx.rules, ctx.position
    if rules.practice:
        raise Refused("In practice, put the attempt right")
    if position.striker is None:
        yield (yield from _award(ctx))
        return
    reds = f"Reds: {position.reds if position.counted else 'not counted'}"
    items: list[Item[Correction]] = [
        (f"{side_name(rules, Side.A)}: {position.scores[Side.A]}", lambda: _score(ctx, Side.A)),
        (f"{side_name(rules, Side.B)}: {position.scores[Side.B]}", lambda: _score(ctx, Side.B)),
        (reds if rules.counts_balls else None, lambda: _reds(ctx)),
        ("Colours" if rules.counts_balls else None, lambda: _colours(ctx)),
        (f"At the table: {ctx.name(position.striker)}", lambda: _striker(ctx)),
    ]
    rulings: list[Item[Ruling]] = [(label, partial(_corrected, ctx, ask)) for label, ask in items]
    rulings.append((f"Award the {rules.unit}", lambda: _award(ctx)))
    yield (yield from run_item(ctx, "Correct the board", rulings))


def _corrected(ctx: Context, ask: Callable[[], Dialog[Correction]]) -> Dialog[Ruling]:
    return ctx.ruling((yield from ask()))


def _award(ctx: Context) -> Dialog[Ruling]:
    """Gives the frame to either side as a concession would, even if it has just gone to the other."""
    winner = yield from ask_side(ctx, "menu", f"Who wins this {ctx.rules.unit}?")
    if ctx.position.level_at_time:
        return ctx.ruling(Won(winner))
    if not ctx.position.frame_over:
        return (yield from concession(ctx, ctx.head, winner.other))
    if ctx.position.winner is winner:
        raise Refused(f"The {ctx.rules.unit} is already {side_name(ctx.rules, winner)}'s")
    base, scores = ctx.matches.entry(ctx.head.parent), ctx.position.scores
    if base.position.level_at_time:
        return Ruling(base, played(ctx.rules, base, [Won(winner)]))
    is_as_it_was = base.position.scores == scores or isinstance(ctx.head.call, Concede)
    if ctx.rules.aggregate and not is_as_it_was:
        raise Refused("On aggregate the points decide: undo, and correct the score")
    calls: list[Call] = [] if is_as_it_was else [Correction(*scores)]
    return Ruling(base, played(ctx.rules, base, [*calls, Concede(winner.other)]))


def _score(ctx: Context, side: Side) -> Dialog[Correction]:
    name = side_name(ctx.rules, side)
    score = yield from ask_number(
        ctx, name, ctx.position.scores[side], min(0, *ctx.rules.starts), ctx.rules.target or HIGHEST_SCORE
    )
    return Correction(a=score) if side is Side.A else Correction(b=score)


def _reds(ctx: Context) -> Dialog[Correction]:
    reds = yield from ask_number(ctx, "Reds on the table", ctx.position.reds, 0, ctx.rules.reds)
    return Correction(reds=reds, colours=COLOURS if reds and ctx.position.colours != COLOURS else None)


def _striker(ctx: Context) -> Dialog[Correction]:
    players = [(player, ctx.name(player)) for player in ctx.rules.players]
    return Correction(striker=(yield from one_of(ctx, "Who is at the table?", players)))


def _colours(ctx: Context) -> Dialog[Correction]:
    if ctx.position.reds and ctx.position.counted:
        raise Refused("All six are up while a red is: correct the reds first")
    up, title = set(ctx.position.colours), "Choose a colour to change it"
    while True:
        labels = [f"{ball.word.capitalize()} {'up' if ball in up else 'down'}" for ball in COLOURS[:-1]]
        key = yield from page(ctx, title, numbered([None, *labels]), "", DONE_OR_BACK, [Key.NEXT])
        if key.ball is None:
            return Correction(reds=0 if ctx.position.reds else None, colours=tuple(sorted(up)))
        up ^= {key.ball}

"""Conceding, re-racking, penalising the non-striker, and correcting the board."""

from collections.abc import Callable
from contextlib import suppress

from scoreboard.inputs import Key
from scoreboard.referee import turns
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import BALL_KEYS, Cancelled, Dialog, choose, numbered
from scoreboard.referee.fouls.questions import value_answers
from scoreboard.referee.menu.pages import DONE_OR_BACK, number, one_of, page, run_item
from scoreboard.referee.notices import Refused
from scoreboard.referee.wording import side_name
from scoreboard.snooker import Ball, Call, Concede, Correction, Penalty, Side, Word, snookers
from scoreboard.snooker.figures import least_penalty, trailer
from scoreboard.snooker.legal import refusal
from scoreboard.snooker.notation import HIGHEST_SCORE
from scoreboard.snooker.table import COLOURS


def _require(ctx: Context, call: Call) -> None:
    """Refuses before any question is asked, rather than after."""
    if reason := refusal(ctx.rules, ctx.position, call):
        raise Refused(reason)


def concede(ctx: Context) -> Dialog[None]:
    _require(ctx, Concede(Side.A))
    if snookers(ctx.rules, ctx.position) != 0:
        yield ctx.ruling(Concede(trailer(ctx.position)))
        return
    with suppress(Cancelled):
        names = [side_name(ctx.rules, side) for side in Side]
        yield ctx.ruling(Concede(Side((yield from choose("concede", "Who gives up the frame?", *names)) - 1)))


def rerack(ctx: Context) -> Dialog[None]:
    yield ctx.ruling(Word.RERACK)
    # What dropped while the menu was open belongs to the old rack.
    ctx.pairing.dismiss(ctx.pairing.waiting, "ignored")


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
    _require(ctx, Correction())
    rules, position = ctx.rules, ctx.position
    items: list[tuple[str, Callable[[], Dialog[Correction]]]] = [
        (f"{side_name(rules, Side.A)}: {position.scores[Side.A]}", lambda: _score(ctx, Side.A)),
        (f"{side_name(rules, Side.B)}: {position.scores[Side.B]}", lambda: _score(ctx, Side.B)),
        (f"Reds: {position.reds}", lambda: _reds(ctx)),
        ("Colours", lambda: _colours(ctx)),
        (f"At the table: {ctx.name(position.striker)}", lambda: _striker(ctx)),
    ]
    yield ctx.ruling((yield from run_item(ctx, "Correct the board", items)))


def _score(ctx: Context, side: Side) -> Dialog[Correction]:
    name = side_name(ctx.rules, side)
    score = yield from number(ctx, name, ctx.position.scores[side], 0, HIGHEST_SCORE, (1, 5, 20))
    return Correction(a=score) if side is Side.A else Correction(b=score)


def _reds(ctx: Context) -> Dialog[Correction]:
    reds = yield from number(ctx, "Reds on the table", ctx.position.reds, 0, ctx.rules.reds, (1, 5))
    return Correction(reds=reds, colours=COLOURS if reds and ctx.position.colours != COLOURS else None)


def _striker(ctx: Context) -> Dialog[Correction]:
    players = [(player, ctx.name(player)) for player in ctx.rules.players]
    return Correction(striker=(yield from one_of(ctx, "Who is at the table?", players)))


def _colours(ctx: Context) -> Dialog[Correction]:
    if ctx.position.reds:
        raise Refused("All six are up while a red is: correct the reds first")
    up, title = set(ctx.position.colours), "Press a colour to change it"
    while True:
        labels = [f"{ball.word.capitalize()} {'up' if ball in up else 'down'}" for ball in COLOURS[:-1]]
        key = yield from page(ctx, title, numbered([None, *labels]), "", DONE_OR_BACK, [Key.NEXT])
        if key.ball is None:
            return Correction(colours=tuple(sorted(up)))
        up ^= {key.ball}

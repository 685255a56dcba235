"""Whose visit it is: bringing a player to the table, and moving pots to him."""

from itertools import takewhile

from scoreboard.model.storage import Entry
from scoreboard.referee.context import Context
from scoreboard.referee.scorer import Ruling, played
from scoreboard.referee.self_scoring.trip import Claim
from scoreboard.snooker import Ball, FreeBallPot, IllegalError, Player, Points, Pot, Side, Word


def passes_to(ctx: Context, base: Entry, who: Player | Side, is_new_visit: bool = False) -> list[Entry]:
    """The fewest `-` calls that bring that player, or either of that side, to the table."""
    entries: list[Entry] = []
    while True:
        last = entries[-1] if entries else base
        striker = last.position.striker
        is_there = striker is who or (striker is not None and striker.side is who)
        if is_there and not (is_new_visit and last.position.potted):
            return entries
        entries += played(ctx.rules, last, [Word.NO_POT])


def bring(ctx: Context, base: Entry, who: Player | Side, is_new_visit: bool = False) -> Entry:
    """An entry with him at the table. It stands only once something is played on from it."""
    return ctx.scorer.branch(base, passes_to(ctx, base, who, is_new_visit))


def unclaimed_pots(ctx: Context) -> list[Entry]:
    """The pots that dropped since the last side key, NEXT or foul, oldest first."""

    def is_unclaimed(entry: Entry) -> bool:
        return isinstance(entry.call, Pot | FreeBallPot) and entry.source == "pocket" and not entry.is_claimed

    return list(takewhile(is_unclaimed, ctx.scorer.history()))[::-1]


def give(ctx: Context, origin: Entry, pots: list[Entry], who: Player | Side) -> Claim | None:
    """Scores the pots again as his. `None`, with nothing changed, if he cannot have potted them."""
    calls = [pot.call for pot in pots if pot.call is not None]
    passes = passes_to(ctx, origin, who)
    try:
        played(ctx.rules, passes[-1] if passes else origin, calls)
    except IllegalError:
        return None
    parent = at_table = ctx.scorer.branch(origin, passes)
    given = []
    for pot, call in zip(pots, calls, strict=True):
        stroke = ctx.scorer.stroke_of(pot)._replace(entered=None)
        ctx.sightings.stop_pairing(stroke.balls)
        ctx.scorer.enter(Ruling(parent, played(ctx.rules, parent, [call]), stroke), pot.source)
        given.append(parent := ctx.head)
    return Claim(origin, at_table, given)


def red_awaiting_colour(ctx: Context, side: Side) -> Entry | None:
    """That side's red, if it was the last score."""
    last = next((entry for entry in ctx.scorer.history() if entry.call is not Word.NO_POT), None)
    is_theirs = last is not None and last.player is not None and last.player.side is side
    is_red = last is not None and isinstance(last.call, Pot | FreeBallPot) and last.position.on_colour
    return last if is_theirs and is_red else None


def was_yellow_respotted(ctx: Context) -> bool:
    """Whether the last pot, a yellow, may really have been the colour that followed the last red."""
    scores = (entry for entry in ctx.scorer.history() if isinstance(entry.call, Pot | FreeBallPot | Points))
    yellow, red = next(scores, None), next(scores, None)
    if yellow is None or red is None or yellow.player is None or red.player is None:
        return False
    return (
        yellow.call == Pot(Ball.YELLOW) and red.position.on_colour and red.player.side is yellow.player.side
    )

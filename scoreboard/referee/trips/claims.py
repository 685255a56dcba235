"""Brings a player to the table, and moves to him the pots that the pockets saw."""

from itertools import takewhile

from scoreboard.model.storage import Entry
from scoreboard.referee.context import Context
from scoreboard.referee.scorer import Ruling, passes_to, played
from scoreboard.referee.trips.trip import Claim
from scoreboard.snooker import Ball, Call, FreeBallPot, IllegalError, Player, Points, Pot, Side, Word


def unclaimed_pots(ctx: Context) -> list[Entry]:
    """Lists the pots that dropped since the last side key, NEXT or foul, oldest first."""

    def is_unclaimed(entry: Entry) -> bool:
        return isinstance(entry.call, Pot | FreeBallPot) and entry.source == "pocket" and not entry.is_claimed

    return list(takewhile(is_unclaimed, ctx.scorer.history()))[::-1]


def can_give(ctx: Context, pots: list[Entry], who: Player | Side, origin: Entry | None = None) -> bool:
    """Tells whether there are pots, and that player could have made them."""
    if not pots:
        return False
    origin = origin or ctx.matches.entry(pots[0].parent)
    try:
        played(ctx.rules, [origin, *_passes(ctx, origin, pots, who)][-1], _calls(pots))
    except IllegalError:
        return False
    return True


def give(ctx: Context, pots: list[Entry], who: Player | Side, origin: Entry | None = None) -> Claim | None:
    """Scores the pots again as his. It returns `None`, and changes nothing, if he cannot have made them."""
    if not can_give(ctx, pots, who, origin):
        return None
    origin = origin or ctx.matches.entry(pots[0].parent)
    parent = at_table = ctx.scorer.branch(origin, _passes(ctx, origin, pots, who))
    given = []
    for pot, call in zip(pots, _calls(pots), strict=True):
        stroke = ctx.scorer.stroke_of(pot)._replace(entered=None)
        ctx.sightings.stop_pairing(stroke.balls)
        [entry] = played(ctx.rules, parent, [call])
        ctx.scorer.enter(Ruling(parent, [entry._replace(is_claimed=True)], stroke), pot.source)
        given.append(parent := ctx.head)
    return Claim(origin, at_table, given)


def _passes(ctx: Context, origin: Entry, pots: list[Entry], who: Player | Side) -> list[Entry]:
    """Brings him to the table. A red after a break that was already claimed starts a new one."""
    call = pots[0].call
    is_red = isinstance(call, Pot) and call.ball is Ball.RED
    return passes_to(ctx.rules, origin, who, is_red and origin.is_claimed and origin.source == "pocket")


def _calls(pots: list[Entry]) -> list[Call]:
    return [pot.call for pot in pots if pot.call is not None]


def red_awaiting_colour(ctx: Context, side: Side) -> Entry | None:
    """Returns that side's red, if it was the last score."""
    last = next((entry for entry in ctx.scorer.history() if entry.call is not Word.NO_POT), None)
    is_theirs = last is not None and last.player is not None and last.player.side is side
    is_red = last is not None and isinstance(last.call, Pot | FreeBallPot) and last.position.on_colour
    return last if is_theirs and is_red else None


def was_yellow_respotted(ctx: Context) -> bool:
    """Tells whether the last pot, a yellow, may really have been the colour that followed the last red."""
    scores = (entry for entry in ctx.scorer.history() if isinstance(entry.call, Pot | FreeBallPot | Points))
    yellow, red = next(scores, None), next(scores, None)
    if yellow is None or red is None or yellow.player is None or red.player is None:
        return False
    return (
        yellow.call == Pot(Ball.YELLOW) and red.position.on_colour and red.player.side is yellow.player.side
    )

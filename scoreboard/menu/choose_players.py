"""Asks who is playing: from the roster or spelt out, before a match or during it."""

from contextlib import suppress
from dataclasses import replace
from itertools import islice

from scoreboard.menu.pages import PAGE, find, one_of, pick, spell
from scoreboard.menu.values import ask_in_range
from scoreboard.model.member import Member, alphabetical, by_name, name_key
from scoreboard.referee.closed import owners_names
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import Cancelled, Dialog, T
from scoreboard.referee.handicaps import roster_of
from scoreboard.referee.notices import Refused
from scoreboard.referee.wording import short_name
from scoreboard.snooker import Player, Rules
from scoreboard.snooker.match_settings import RATING, put
from scoreboard.snooker.miss import THRESHOLDS
from scoreboard.snooker.rules import DEFAULT_RATING

LATELY = 8
"""The players of this many matches are offered first."""
BAND_MIDDLE = 100
"""A player who picks a band of ratings is rated this far above its start."""


def choose_player(ctx: Context, rules: Rules, player: Player) -> Dialog[Rules]:
    """Asks who takes that seat, and returns the settings with his name and rating."""
    title = f"Player {player.name}"
    taken = {name_key(name) for other, name in enumerate(rules.names) if other != player}
    roster = by_name(roster_of(ctx))
    playing = {roster[name] for name in taken if name in roster}
    free = sorted({*roster.values()} - playing, key=lambda member: alphabetical(member.name))
    lately = [name_key(name) for match in islice(ctx.matches.past(), LATELY) for name in match.rules.names]
    recent = dict.fromkeys(roster[name] for name in lately if name in roster)
    quick = [member for member in recent if member in free and member.name != rules.names[player]]
    ways = ["From the roster", "Spell a name", "No name"]
    labels = [*ways, *(member.name for member in quick[: PAGE - len(ways)])]
    way = (yield from pick(ctx, title, labels)) if roster else 1
    if way == 0 and not free:
        raise Refused("Everyone on the roster is already playing")
    if way == 0:
        member = free[(yield from find(ctx, title, [one.name for one in free]))]
    elif way == 1:
        name = yield from spell(ctx, title)
        member = roster.get(name_key(name), Member(name))
        if name and (name_key(name) in taken or member in playing):
            raise Refused(f"{name} is already playing")
    else:
        member = Member("") if way == 2 else quick[way - len(ways)]
    return seated(rules, player, member)


def seated(rules: Rules, player: Player, member: Member) -> Rules:
    names = put(rules.names, player, member.name)
    ratings = put(rules.ratings, player, DEFAULT_RATING if member.rating is None else member.rating)
    return replace(rules, names=names, ratings=ratings)


def change_players(ctx: Context) -> Dialog[None]:
    """Names the players of the match on the board, and keeps its score."""
    index, guarded = 0, owners_names(ctx)
    while True:
        rules = ctx.rules
        labels = [f"{player.name}: {short_name(rules, player)}" for player in rules.players]
        swap = "Swap the names" if len(labels) > 1 else None
        index = yield from pick(ctx, "Who is playing?", [*labels, swap, "No names", "Done"], index)
        if index == len(labels) + 2:
            return
        with ctx.reply.refusing(), suppress(Cancelled):
            if index < len(labels):
                rules = yield from choose_player(ctx, rules, Player(index))
            elif index == len(labels) and rules.fixture:
                raise Refused("On a team night the home team is on the left")
            elif index == len(labels):
                rules = replace(rules, names=swapped(rules.names), ratings=swapped(rules.ratings))
            else:
                rules = replace(rules, names=("",) * len(labels), ratings=(DEFAULT_RATING,) * len(Player))
            if any(rules.names[seat] != ctx.rules.names[seat] for seat in guarded):
                yield from ctx.owner.ask_pin("change a closed match")
            ctx.matches.rename(rules, ctx.deadlines.now)


def swapped(seats: tuple[T, ...]) -> tuple[T, ...]:
    return tuple(seat for a, b in zip(seats[::2], seats[1::2], strict=True) for seat in (b, a))


def rate(ctx: Context, rules: Rules, player: Player) -> Dialog[Rules]:
    low, middle, high = THRESHOLDS.values()
    bands = [
        (low, f"Up to {low}"),
        (low + BAND_MIDDLE, f"{low + 1}-{middle}"),
        (middle + BAND_MIDDLE, f"{middle + 1}-{high}"),
        (high + BAND_MIDDLE, f"Above {high}"),
        (0, "A number"),
    ]
    title = f"{short_name(rules, player)}'s rating"
    rating = yield from one_of(ctx, title, bands)
    if not rating:
        rating = yield from ask_in_range(ctx, title, RATING, rules.ratings[player])
    return replace(rules, ratings=put(rules.ratings, player, rating))

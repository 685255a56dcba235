"""Who is playing: from the roster or spelt out, with their ratings and handicaps."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from math import ceil
from unicodedata import normalize

from scoreboard.member import Member
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import Dialog
from scoreboard.referee.menu.pages import PAGE, number, one_of, pick, run_item, spell
from scoreboard.referee.wording import short_name
from scoreboard.snooker import Player, Rules, Side
from scoreboard.snooker.miss import THRESHOLDS
from scoreboard.snooker.rules import DEFAULT_RATING
from scoreboard.snooker.tags import HIGHEST_RATING, HIGHEST_START, put

RANGE_LETTERS = 7
BAND_MIDDLE = 100


def _roster(ctx: Context) -> Sequence[Member]:
    try:
        return ctx.club.roster()
    except (OSError, ValueError):
        ctx.reply.refuse("The roster cannot be read: load players.csv again")
        return ()


def choose_player(ctx: Context, rules: Rules, player: Player) -> Dialog[Rules]:
    roster = _roster(ctx)
    title = f"Player {player.name}"
    way = (yield from pick(ctx, title, ["From the roster", "Spell a name", "No name"])) if roster else 1
    member = Member("")
    if way == 0:
        in_order = sorted(roster, key=lambda member: normalize("NFKD", member.name).casefold())
        member = yield from _find(ctx, title, in_order)
    elif way == 1:
        name = yield from spell(ctx, title)
        member = next((known for known in roster if known.name.casefold() == name.casefold()), Member(name))
    names = put(rules.names, player, member.name)
    ratings = put(rules.ratings, player, DEFAULT_RATING if member.rating is None else member.rating)
    return with_players(ctx, rules, replace(rules, names=names, ratings=ratings))


def _find(ctx: Context, title: str, members: Sequence[Member]) -> Dialog[Member]:
    """Narrows the list by a seventh at each press, so five presses find one of 5,000."""
    if len(members) <= 2 * PAGE:
        return one_of(ctx, title, [(member, member.name) for member in members])
    size = max(PAGE, ceil(len(members) / PAGE))
    groups = [members[at : at + size] for at in range(0, len(members), size)]
    labels = [f"{group[0].name[:RANGE_LETTERS]} to {group[-1].name[:RANGE_LETTERS]}" for group in groups]
    finds = [partial(_find, ctx, title, group) for group in groups]
    return run_item(ctx, title, list(zip(labels, finds, strict=True)))


def with_players(ctx: Context, before: Rules, after: Rules) -> Rules:
    """Offers the new players' handicaps as the start, and withdraws a start that the old ones' made."""
    roster = {member.name: member.handicap or 0 for member in _roster(ctx)}
    if starts := _handicap_starts(after, roster):
        return replace(after, starts=starts)
    return replace(after, starts=(0, 0)) if before.starts == _handicap_starts(before, roster) else after


def _handicap_starts(rules: Rules, handicaps: dict[str, int]) -> tuple[int, int] | None:
    """The higher handicap gets the difference. A pair's handicap is the mean of its two."""
    if not all(name in handicaps for name in rules.names):
        return None
    a, b = (sum(handicaps[name] for name in rules.names[side::2]) for side in Side)
    start = min(HIGHEST_START, abs(a - b) * len(Side) // len(rules.names))
    return (start, 0) if a > b else (0, start)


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
        rating = yield from number(ctx, title, rules.ratings[player], 0, HIGHEST_RATING, (1, 10, 100))
    return replace(rules, ratings=put(rules.ratings, player, rating))

"""What the roster says about a match's players: their ratings, and the start that one gives the other."""

from collections.abc import Sequence
from dataclasses import replace

from scoreboard.model.house import House
from scoreboard.model.member import Member
from scoreboard.model.wording import listed
from scoreboard.referee.context import Context
from scoreboard.referee.wording import short_name, side_name
from scoreboard.snooker import Rules, Side
from scoreboard.snooker.tags import HIGHEST_START


def roster_of(ctx: Context) -> Sequence[Member]:
    try:
        return ctx.club.roster()
    except (OSError, ValueError):
        ctx.reply.refuse("The roster cannot be read: load players.csv again")
        return ()


def with_ratings(ctx: Context, rules: Rules) -> Rules:
    """With each rating that the roster knows."""
    ratings = list(rules.ratings)
    for player, member in zip(rules.players, _members(ctx, rules), strict=True):
        if member and member.rating is not None:
            ratings[player] = member.rating
    return replace(rules, ratings=tuple(ratings))


def with_todays_roster(ctx: Context, rules: Rules) -> Rules:
    """What the roster does not know stays as it was."""
    return replace(with_ratings(ctx, rules), starts=_starts(ctx, rules) or rules.starts)


def changes_from_roster(before: Rules, after: Rules) -> str:
    changes = [
        f"{short_name(after, player)} rated {after.ratings[player]}"
        for player in after.players
        if after.ratings[player] != before.ratings[player]
    ]
    if after.starts != before.starts:
        starts = [
            f"{side_name(after, side)} starts on {after.starts[side]}" for side in Side if after.starts[side]
        ]
        changes += starts or ["no start"]
    return f"From the roster: {listed(changes)}" if changes else ""


def with_players(ctx: Context, before: Rules, after: Rules) -> Rules:
    """Offers the new players' handicaps as the start, and withdraws a start that the old ones' made."""
    if starts := _starts(ctx, after):
        return replace(after, starts=starts)
    return replace(after, starts=(0, 0)) if before.starts == _starts(ctx, before) else after


def _members(ctx: Context, rules: Rules) -> list[Member | None]:
    known = {member.name.casefold(): member for member in roster_of(ctx)} if any(rules.names) else {}
    return [known.get(name.casefold()) for name in rules.names]


def _starts(ctx: Context, rules: Rules) -> tuple[int, int] | None:
    """`None` unless every player's handicap is known."""
    handicaps = [member.handicap for member in _members(ctx, rules) if member and member.handicap is not None]
    return starts_for(handicaps, ctx.house.settings) if len(handicaps) == len(rules.names) else None


def starts_for(handicaps: Sequence[int], house: House) -> tuple[int, int]:
    """The starts for these handicaps, in the order of `Player`. A pair's handicap is the mean of its two."""
    a, b = (sum(handicaps[side::2]) / len(handicaps[side::2]) for side in Side)
    gap = min(int(abs(a - b)), house.handicap_cap or HIGHEST_START)
    lower = int(min(a, b)) if house.handicaps == "both" else 0
    return (lower + gap, lower) if a > b else (lower, lower + gap)

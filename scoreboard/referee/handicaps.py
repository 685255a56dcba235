"""What the roster says about a match's players: their ratings, and the start that one gives the other."""

from collections.abc import Sequence
from dataclasses import replace

from scoreboard.member import Member
from scoreboard.referee.context import Context
from scoreboard.referee.wording import short_name, side_name
from scoreboard.snooker import Rules, Side
from scoreboard.snooker.tags import HIGHEST_START
from scoreboard.wording import listed


def roster_of(ctx: Context) -> Sequence[Member]:
    try:
        return ctx.club.roster()
    except (OSError, ValueError):
        ctx.reply.refuse("The roster cannot be read: load players.csv again")
        return ()


def with_todays_roster(ctx: Context, rules: Rules) -> Rules:
    """What the roster does not know stays as it was."""
    if not any(rules.names):
        return rules
    members = _members(rules, roster_of(ctx))
    ratings = list(rules.ratings)
    for player, member in zip(rules.players, members, strict=True):
        if member and member.rating is not None:
            ratings[player] = member.rating
    return replace(rules, ratings=tuple(ratings), starts=_starts(members) or rules.starts)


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
    roster = roster_of(ctx)
    if starts := _starts(_members(after, roster)):
        return replace(after, starts=starts)
    return replace(after, starts=(0, 0)) if before.starts == _starts(_members(before, roster)) else after


def _members(rules: Rules, roster: Sequence[Member]) -> list[Member | None]:
    known = {member.name.casefold(): member for member in roster}
    return [known.get(name.casefold()) for name in rules.names]


def _starts(members: list[Member | None]) -> tuple[int, int] | None:
    """The higher handicap gets the difference. A pair's handicap is the mean of its two."""
    handicaps = [member.handicap for member in members if member and member.handicap is not None]
    if len(handicaps) < len(members):
        return None
    a, b = (sum(handicaps[side::2]) for side in Side)
    start = min(HIGHEST_START, abs(a - b) * len(Side) // len(members))
    return (start, 0) if a > b else (0, start)

"""Applies the board's roster to a match: the players' ratings, and the start that one gives the other."""

from collections.abc import Sequence
from dataclasses import replace

from scoreboard.model.match_setup import starts_from_roster, uses_roster, with_roster_ratings
from scoreboard.model.member import Member
from scoreboard.model.ties import is_played_level
from scoreboard.model.wording import listed
from scoreboard.referee.context import Context
from scoreboard.referee.wording import short_name, side_name
from scoreboard.snooker import Rules, Side


def roster_of(ctx: Context) -> Sequence[Member]:
    try:
        return ctx.club.roster()
    except (OSError, ValueError):
        ctx.reply.refuse("The roster cannot be read: load players.csv again")
        return ()


def with_ratings(ctx: Context, rules: Rules) -> Rules:
    return with_roster_ratings(rules, _roster_for(ctx, rules))


def with_todays_roster(ctx: Context, rules: Rules) -> Rules:
    """Takes the ratings and the starts from the roster. What it does not know stays as it was."""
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
    """Sets the starts from the new players' handicaps, or clears starts that came from the old players'."""
    if starts := _starts(ctx, after):
        return replace(after, starts=starts)
    return replace(after, starts=(0, 0)) if before.starts == _starts(ctx, before) else after


def _roster_for(ctx: Context, rules: Rules) -> Sequence[Member]:
    """Reads the roster only for a match with names, so that strangers never see its faults."""
    return roster_of(ctx) if any(rules.names) else ()


def _starts(ctx: Context, rules: Rules) -> tuple[int, int] | None:
    if not uses_roster(rules):
        return None
    if is_played_level(rules):
        return 0, 0
    return starts_from_roster(rules.names, _roster_for(ctx, rules), ctx.house.settings)

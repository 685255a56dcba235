"""Decides which matches only the owner may put right."""

from datetime import datetime, timedelta
from itertools import islice

from scoreboard.model.storage import PastMatch
from scoreboard.referee.context import Context
from scoreboard.referee.nights import LONGEST_GAP

LONGEST_NIGHT = timedelta(hours=12)


def is_owners(ctx: Context, match: PastMatch) -> bool:
    """Says whether the match is closed, and is not one of tonight's team night."""
    return match.is_closed and not _is_tonights(ctx, match.rules.fixture, match.last.date)


def owners_names(ctx: Context) -> dict[int, str]:
    """Gives the seats on the board that only the owner may rename. Anyone may fill an empty one."""
    if not ctx.matches.is_closed or ctx.head.call is None:
        return {}
    if _is_tonights(ctx, ctx.rules.fixture, ctx.head.date):
        return {}
    # An amendment may have named a seat that is empty on the screen.
    latest = next(ctx.matches.past(), None)
    amended = latest.rules if latest and latest.match_id == ctx.matches.match_id else ctx.rules
    return {seat: name for seat, name in enumerate(ctx.rules.names) if name or amended.names[seat]}


def _is_tonights(ctx: Context, fixture: str, date: str | None) -> bool:
    """Says whether this is tonight's team night.

    Only the latest can be. With no date, it is so until its last match has closed.
    """
    if not fixture:
        return False
    recent = (match.rules.fixture for match in islice(ctx.matches.past(), LONGEST_GAP + 1))
    if fixture != (ctx.rules.fixture or next(filter(None, recent), "")):
        return False
    if date and (now := ctx.club.date(ctx.deadlines.now)):
        return abs(now - datetime.fromisoformat(date)) < LONGEST_NIGHT
    return bool(ctx.rules.fixture) and not ctx.matches.is_closed

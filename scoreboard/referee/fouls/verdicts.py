"""A foul's entry with its verdict: miss or no miss, and why."""

from dataclasses import replace

from scoreboard.model.storage import Entry
from scoreboard.referee.context import Context
from scoreboard.referee.scorer import played
from scoreboard.snooker import Foul
from scoreboard.snooker.miss import NOT_JUDGED, SNOOKERS_NEEDED, Route, Verdict, rated_miss, score_exception


def replaced_route(entry: Entry) -> Route | None:
    """Returns the answer about the path, if the balls were just replaced after a miss."""
    position = entry.position
    if position.offender is not None or not position.misses:
        return None
    return Route.FULL_BALL if position.warned else entry.route


def rating(ctx: Context, base: Entry) -> int:
    assert base.position.striker is not None
    return ctx.rules.ratings[base.position.striker]


def ruled(ctx: Context, base: Entry, foul: Foul, route: Route | None, verdict: Verdict | None) -> Entry:
    """Returns the foul's entry with that verdict. With none it is a plain foul."""
    [entry] = played(ctx.rules, base, [replace(foul, miss=verdict is not None and verdict.miss)])
    return entry._replace(route=route, verdict=str(verdict) if verdict and verdict.reason else "")


def needs_way(ctx: Context, base: Entry, foul: Foul) -> bool:
    """Tells whether the verdict on a failure to hit depends on how hard the ball on was to reach."""
    return replaced_route(base) is None and not score_exception(ctx.rules, base.position, foul, None)


def rated(ctx: Context, base: Entry, foul: Foul, route: Route | None) -> Entry:
    """Rules on a failure to hit in a rated match: by the score first, and then by the table of ratings."""
    verdict = NOT_JUDGED
    if score_exception(ctx.rules, base.position, foul, replaced_route(base)):
        verdict = SNOOKERS_NEEDED
    elif route is not None:
        verdict = rated_miss(route, rating(ctx, base))
    return ruled(ctx, base, foul, route, verdict)._replace(is_rated=True)


def ruled_again(ctx: Context, base: Entry, foul: Foul, old: Entry) -> Entry:
    """Enters a foul that is changed or moved. The board gives its verdict afresh, and keeps the players'."""
    evidence = old.evidence
    if old.is_rated:
        # The camera's way was only close enough for the rating of the player that it was first held against.
        is_unsettled = evidence and evidence.is_ruling and not evidence.settles(rating(ctx, base))
        return rated(ctx, base, foul, None if is_unsettled else old.route)._replace(evidence=evidence)
    [entry] = played(ctx.rules, base, [foul])
    return entry._replace(route=old.route, verdict=old.verdict, evidence=evidence)

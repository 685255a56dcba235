"""Shows how the ladder differs from the roster, and copies it into the roster's ratings."""

from math import ceil

from scoreboard.menu.pages import page
from scoreboard.menu.waiting import worked_out
from scoreboard.model.index_queries import IndexQuery
from scoreboard.model.inputs import Key, SetRoster
from scoreboard.model.member import Member
from scoreboard.model.storage import LadderResult, Rated
from scoreboard.model.wording import count
from scoreboard.referee import changes
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import Dialog, numbered
from scoreboard.referee.notices import Refused
from scoreboard.snooker.match_settings import RATING
from scoreboard.snooker.rules import DEFAULT_RATING

CHANGES_ON_A_PAGE = 3


def copy_to_roster(ctx: Context) -> Dialog[None]:
    ladder = yield from _worked_out(ctx, is_own=False)
    if ladder.tables:
        answers = numbered(["Show the changes", "Use this table alone"])
        text = f"Of {ladder.source}"
        if (yield from page(ctx, "Club ladder", answers, text)) is not Key.RED:
            ladder = yield from _worked_out(ctx, is_own=True)
    if not ladder.players:
        raise Refused("No ladder yet: it needs a singles frame with names")
    if ladder.damaged:
        text = f"{count(ladder.damaged, 'match is', 'matches are')} damaged, so frames may be missing"
        yield from page(ctx, "Ladder", numbered(["Show the changes"]), text)
    members = _roster(ctx)
    rated, newcomers = _with_ladder(members, ladder.players)
    lines = _changes(members, rated) + [f"{one.name} {one.rating}, not on roster" for one in newcomers]
    if not lines:
        ctx.reply.say("The roster already has the ladder's ratings")
        return
    labels = [
        "Copy to the roster" if rated != members else None,
        f"Copy, and add {count(len(newcomers), 'player')}" if newcomers else None,
    ]
    key = yield from _confirm(ctx, lines, labels)
    yield from ctx.owner.ask_pin("copy the ladder")
    if _roster(ctx) != members:
        raise Refused("The roster has just changed: look again")
    changes.make(ctx, SetRoster(ctx.deadlines.now, rated if key is Key.RED else rated + newcomers))
    ctx.reply.say("Ratings copied. They apply from the next match")


def _worked_out(ctx: Context, is_own: bool) -> Dialog[LadderResult]:
    """Gets the ladder that a stick has left or, with none or `is_own`, this table's."""
    query = IndexQuery[LadderResult]("The ladder", "scoreboard.records.ladder_store:read_ladder", (is_own,))
    return worked_out(ctx, "Ladder", query)


def _confirm(ctx: Context, lines: list[str], labels: list[str | None]) -> Dialog[Key]:
    pages, at = ceil(len(lines) / CHANGES_ON_A_PAGE), 0
    while True:
        text = "\n".join(lines[at * CHANGES_ON_A_PAGE : (at + 1) * CHANGES_ON_A_PAGE])
        title, keys, also = "New ratings", "UNDO back", []
        if pages > 1:
            title, keys, also = f"{title} {at + 1}/{pages}", f"NEXT more, {keys}", [Key.NEXT]
        if (key := (yield from page(ctx, title, numbered(labels), text, keys, also))).ball:
            return key
        at = (at + 1) % pages


def _roster(ctx: Context) -> tuple[Member, ...]:
    """Refuses a damaged roster, which would be replaced if it passed for an empty one."""
    try:
        return ctx.club.roster()
    except (OSError, ValueError):
        raise Refused("The roster cannot be read: load players.csv again") from None


def _with_ladder(
    members: tuple[Member, ...], ladder: tuple[Rated, ...]
) -> tuple[tuple[Member, ...], tuple[Member, ...]]:
    """Returns the roster with the ladder's ratings, and the ladder's players who are not on it."""
    earned = {one.name.casefold(): Member(one.name, max(0, min(RATING.most, one.rating))) for one in ladder}
    rated = []
    for member in members:
        # The stick's ladder may be older than a change of name.
        found = [earned.pop(key) for key in map(str.casefold, (member.name, *member.was)) if key in earned]
        rated.append(member._replace(rating=found[0].rating) if found else member)
    return tuple(rated), tuple(earned.values())


def _changes(before: tuple[Member, ...], after: tuple[Member, ...]) -> list[str]:
    """Words each change of rating, the largest first."""
    changed = [
        (new.name, DEFAULT_RATING if old.rating is None else old.rating, new.rating or 0)
        for old, new in zip(before, after, strict=True)
        if old != new
    ]
    changed.sort(key=lambda change: -abs(change[2] - change[1]))
    return [f"{name} {new} ({new - old:+})" for name, old, new in changed]

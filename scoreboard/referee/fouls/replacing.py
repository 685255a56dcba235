"""REPLACE: putting the balls back, with the reason for it and the three-miss warning."""

from dataclasses import replace

from scoreboard.model.storage import Entry
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import Dialog, choose
from scoreboard.referee.fouls.amending import last_foul
from scoreboard.referee.fouls.verdicts import ruled
from scoreboard.referee.scorer import Ruling, played
from scoreboard.snooker import Call, Foul, Word
from scoreboard.snooker.miss import DELIBERATE, Route


def replace_balls(ctx: Context) -> Dialog[None]:
    if Word.HAND in ctx.position.offers:
        yield ctx.ruling(Word.HAND)
        return
    parent = ctx.head
    entries: list[Entry] = []
    found = last_foul(ctx)
    is_miss = True
    if found and _is_plain(ctx, found[0]):
        parent = ctx.matches.entry(found[0].parent)
        entries = yield from _ask_why(ctx, parent, *found)
        is_miss = isinstance(entries[0].call, Foul) and entries[0].call.miss
    # A deliberate miss after the warning has lost the frame, and leaves nothing to replace.
    if not entries or entries[-1].position.winner is None:
        entries += played(ctx.rules, entries[-1] if entries else parent, [Word.REPLACE])

    replaced = entries[-1]
    if is_miss and Word.WARN in replaced.position.offers:
        warns = replaced.route is Route.FULL_BALL
        if replaced.route is None:
            title = f"Is a full ball on for {ctx.name(replaced.position.striker)}?"
            warns = (yield from choose("warn", title, "Yes: give the warning", "No")) == 1
        if warns:
            entries += played(ctx.rules, replaced, [Word.WARN])
    yield Ruling(parent, entries)


def _is_plain(ctx: Context, foul: Entry) -> bool:
    """Whether this is a foul whose balls could go back, if the players give a reason."""
    is_open = ctx.position.offender is not None and Word.REPLACE not in ctx.position.offers
    return is_open and ctx.rules.replaces_before_stroke and isinstance(foul.call, Foul) and not foul.call.miss


def _ask_why(ctx: Context, base: Entry, old: Entry, since: list[Call]) -> Dialog[list[Entry]]:
    """The amended foul and the calls that still stand after it."""
    assert isinstance(old.call, Foul)
    early = ruled(ctx, base, replace(old.call, before_stroke=True), old.route, None)
    may_be_miss = ctx.rules.miss != "off" and not ctx.rules.is_at_limit(early.position.misses + 1)
    labels = ("Foul before the stroke", "Deliberate miss" if may_be_miss else None)
    answer = yield from choose("why", "Why do the balls go back?", *labels)
    entry = early if answer == 1 else ruled(ctx, base, old.call, old.route, DELIBERATE)
    kept = [call for call in since if call is not Word.FREE and entry.position.winner is None]
    return [entry, *played(ctx.rules, entry, kept)]

"""REPLACE: putting the balls back, with the reason for it and the three-miss warning."""

from contextlib import suppress
from dataclasses import replace

from scoreboard.model.evidence import Evidence
from scoreboard.model.storage import Entry
from scoreboard.model.wording import sentences
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import Ask, Dialog, TimedOut, ask_key, choose, keys_of
from scoreboard.referee.fouls.amending import last_foul
from scoreboard.referee.fouls.questions import sketch_of, way_question
from scoreboard.referee.fouls.verdicts import needs_way, rated, ruled
from scoreboard.referee.scorer import Ruling, played
from scoreboard.referee.seeing.judging import Judgement, evidence_for
from scoreboard.snooker import Call, Foul, Word
from scoreboard.snooker.miss import DELIBERATE, Route


def replace_balls(ctx: Context) -> Dialog[None]:
    if Word.HAND in ctx.position.offers:
        yield ctx.ruling(Word.HAND)
        return
    parent = ctx.head
    entries: list[Entry] = []
    found = last_foul(ctx)
    is_miss, evidence = True, found[0].evidence if found else None
    if found and _is_plain(ctx, found[0]):
        parent = ctx.matches.entry(found[0].parent)
        entries = yield from _judge_again(ctx, parent, *found)
        is_miss = isinstance(entries[0].call, Foul) and entries[0].call.miss
        evidence = entries[0].evidence
        if entries[0].is_rated and not is_miss:
            yield Ruling(parent, entries)
            ctx.reply.say(sentences(entries[0].verdict, "The balls stay"))
            return
    # A deliberate miss after the warning has lost the frame, and leaves nothing to replace.
    if not entries or not entries[-1].position.frame_over:
        entries += played(ctx.rules, entries[-1] if entries else parent, [Word.REPLACE])

    replaced = entries[-1]
    if is_miss and Word.WARN in replaced.position.offers:
        warns = _is_full_ball(replaced.route, evidence)
        if warns is None:
            title = f"Is a full ball on for {ctx.name(replaced.position.striker)}?"
            labels = ("Yes: give the warning", "No")
            with suppress(TimedOut):
                warns = (yield from choose("warn", title, *labels, timeout=ctx.limits.value)) == 1
        if warns:
            entries += played(ctx.rules, replaced, [Word.WARN])
    yield Ruling(parent, entries)


def _is_full_ball(route: Route | None, evidence: Evidence | None) -> bool | None:
    """Tells whether a full ball is on, as the players answered or the camera saw. `None` means ask."""
    if evidence and (route is None or (evidence.is_full_ball is None and route is Route.PART_BALL)):
        return evidence.is_full_ball
    return None if route is None else route is Route.FULL_BALL


def _is_plain(ctx: Context, foul: Entry) -> bool:
    """Tells whether this is a foul whose balls could go back, if the players give a reason."""
    is_open = ctx.position.offender is not None and Word.REPLACE not in ctx.position.offers
    return is_open and ctx.rules.replaces_before_stroke and isinstance(foul.call, Foul) and not foul.call.miss


def _judge_again(ctx: Context, base: Entry, old: Entry, since: list[Call]) -> Dialog[list[Entry]]:
    """Asks why the balls should go back, and returns the amended foul with the calls that still stand."""
    assert isinstance(old.call, Foul)
    evidence = old.evidence or evidence_for(ctx, base)
    if old.is_rated and old.route is None and needs_way(ctx, base, old.call):
        # Nobody answered this when the foul was called.
        seen = evidence and Judgement(evidence)
        question = way_question(ctx, base, seen)
        key = yield from ask_key(
            Ask(question, keys_of(question.answers), ctx.limits.value, sketch=sketch_of(seen))
        )
        entry = rated(ctx, base, old.call, Route(key.value))
    else:
        entry = yield from _ask_why(ctx, base, old.call, old.route)
    entry = entry._replace(evidence=evidence and evidence._replace(is_ruling=False))
    kept = [call for call in since if call is not Word.FREE and not entry.position.frame_over]
    return [entry, *played(ctx.rules, entry, kept)]


def _ask_why(ctx: Context, base: Entry, foul: Foul, route: Route | None) -> Dialog[Entry]:
    early = ruled(ctx, base, replace(foul, before_stroke=True), route, None)
    may_be_miss = ctx.rules.miss != "off" and not ctx.rules.is_at_limit(early.position.misses + 1)
    labels = ("Foul before the stroke", "Deliberate miss" if may_be_miss else None)
    answer = yield from choose("why", "Why do the balls go back?", *labels, timeout=ctx.limits.value)
    return early if answer == 1 else ruled(ctx, base, foul, route, DELIBERATE)

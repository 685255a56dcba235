"""Adds what the camera knows to the view: a ruling's plan, guidance, the free ball, advice and the count."""

from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from scoreboard.geometry.layout import Layout
from scoreboard.geometry.moves import Move, moves
from scoreboard.geometry.survey import EasiestWay
from scoreboard.model.storage import Entry
from scoreboard.model.view import Sketch, View
from scoreboard.model.wording import listed, sentences
from scoreboard.referee.context import Context
from scoreboard.referee.seeing import judging
from scoreboard.referee.seeing.memory import STROKES_KEPT, SeenLie
from scoreboard.referee.seeing.overruling import overrule_hint
from scoreboard.referee.stroke import LONG_AGO
from scoreboard.referee.wording import miss_warning
from scoreboard.snooker import Ball, Foul, Word, remaining, snookers
from scoreboard.snooker.miss import Route, rated_miss, score_exception

LONGEST_REPLACING = 300
"""The seconds for which a ruling's plan or the guidance stays, if the camera sees no further stroke."""
BALLS_NAMED = 2


class Telling(NamedTuple):
    """Words for the prompt, the same about the wall's keys, and a plan."""

    news: str = ""
    hint: str = ""
    sketch: Sketch | None = None


def with_camera(ctx: Context, entry: Entry, view: View) -> View:
    camera = ctx.camera
    if camera.trouble:
        view = view._replace(faults=(*view.faults, camera.trouble))
    if view.question:
        return view._replace(sketch=ctx.dialogs.ask.sketch) if ctx.dialogs.ask else view
    if view.is_asleep or entry.position.striker is None or not ctx.rules.counts_balls:
        return view
    # If the card fails, the camera's part is left out and play goes on.
    with suppress(OSError):
        if entry.call in (Word.REPLACE, Word.WARN) and (guide := _guidance(ctx, entry)):
            # A small panel has room only for the guidance, and for what the players must not overlook.
            refusal = ctx.reply.text if ctx.reply.is_refused else ""
            warning = miss_warning(ctx.rules, entry.position, ctx.name(entry.position.striker))
            told = sentences(refusal, guide.news, warning)
            view = view._replace(prompt=told, news=told, sketch=guide.sketch)
        else:
            view = _with_ruling(ctx, entry, view)
            if play := _play(ctx, entry):
                view = _told(view, play)
    return _with_count(ctx, entry, view)


def _told(view: View, telling: Telling) -> View:
    """Puts the words between the prompt's news and its keys. A plan that the view already has stays."""
    keys = view.prompt.removeprefix(view.news).lstrip(". ")
    news = sentences(view.news, telling.news)
    return view._replace(
        prompt=sentences(news, telling.hint, keys), news=news, sketch=view.sketch or telling.sketch
    )


def _with_ruling(ctx: Context, entry: Entry, view: View) -> View:
    """Shows a foul's route until the next stroke, and says how to overrule the camera."""
    evidence = entry.evidence
    if evidence is None or not _is_latest(ctx, entry):
        return view
    label = overrule_hint(ctx)
    hint = label and f"NOHIT makes it {label.lower()}"
    return _told(view._replace(overrule=label), Telling("", hint, Sketch(evidence.layout, evidence.route)))


def _is_latest(ctx: Context, entry: Entry) -> bool:
    at = judging.time_of(ctx, entry)
    return ctx.deadlines.now - at < LONGEST_REPLACING and not judging.strokes_since(ctx, at)


def is_replacing(ctx: Context) -> bool:
    """Tells whether balls are being put back by hand, so that none of them is a pot."""
    return ctx.head.call in (Word.REPLACE, Word.WARN) and _guidance(ctx, ctx.head) is not None


def _guidance(ctx: Context, entry: Entry) -> Telling | None:
    """Says how to put the balls back, until they have been played again."""
    evidence, at = judging.replaced_evidence(ctx, entry), judging.time_of(ctx, entry)
    if evidence is None or ctx.deadlines.now - at > LONGEST_REPLACING:
        return None
    target, lie = evidence.layout, ctx.camera.lie
    if judging.played_since_replacing(judging.strokes_since(ctx, at), target):
        return None
    again = f"{ctx.name(entry.position.striker)} plays again"
    if lie is None:
        return Telling(f"Put the balls back. {again}", sketch=Sketch(target))
    moved = _to_put_back(target, lie.layout)
    if not moved:
        news = (
            f"All the balls are back. {again}"
            if lie.layout.sure
            else "Stand back, so that the camera can see"
        )
        return Telling(news, sketch=Sketch(lie.layout))
    more = f"And {len(moved) - BALLS_NAMED} more" if len(moved) > BALLS_NAMED else ""
    return Telling(
        sentences(*(move.words for move in moved[:BALLS_NAMED]), more), sketch=Sketch(lie.layout, (), moved)
    )


@lru_cache(STROKES_KEPT)
def _to_put_back(target: Layout, now: Layout) -> tuple[Move, ...]:
    """Lists the moves. A ball that an unsure layout lacks may only be under somebody's arm."""
    return tuple(move for move in moves(target, now) if now.sure or (move.old and move.new))


def _play(ctx: Context, entry: Entry) -> Telling | None:
    """Says what the balls, as they lie, mean for whoever plays next."""
    camera, position = ctx.camera, entry.position
    if camera.lie is None or not camera.is_current:
        return None
    if camera.is_racked and not position.counted:
        return Telling("The balls are racked", "MENU 1 ends the frame")
    if entry.call is Word.HAND or (position.in_hand and ctx.rules.hand_after_foul and not position.at_break):
        # The cue ball may be placed anywhere, so its present place says nothing.
        return None
    found = judging.finding(camera.lie, position)
    if found is None or not found.spread.snookered or position.free_ball or position.lifted:
        return None
    if position.offers & {Word.FREE, Word.LIFT} and isinstance(entry.call, Foul):
        return _entitlement(ctx, entry, found) if _is_left_by_foul(ctx, entry) else None
    return _advice(ctx, entry, camera.lie, found) if ctx.house.settings.advice else None


def _is_left_by_foul(ctx: Context, foul: Entry) -> bool:
    """Tells whether the balls lie as the foul left them, as far as the camera can tell."""
    at, strokes = judging.time_of(ctx, foul), list(ctx.camera.strokes)
    if ctx.camera.blind_at > at:
        return False
    if later := judging.strokes_since(ctx, at):
        # Only a camera that had seen nothing before can have been this slow to see the foul itself.
        return len(strokes) == len(later) == 1 and ctx.camera.blind_at == LONG_AGO
    before = ctx.matches.entry(foul.parent).position
    failures = [judging.is_failure(stroke, before) for stroke in strokes[-2:]]
    return failures != [True, False]


def _entitlement(ctx: Context, foul: Entry, found: EasiestWay) -> Telling | None:
    name = ctx.name(foul.position.striker)
    if Word.FREE in foul.position.offers:
        return Telling(f"Free ball for {name}")
    # The blocker may be lifted only if no part of a ball on can be hit.
    if found.spread.easiest > Route.PART_BALL and found.way.blockers:
        ball = found.way.blockers[0].ball
        return Telling(f"{name} may lift the {'nearest red' if ball is Ball.RED else ball.word}")
    return None


def _advice(ctx: Context, entry: Entry, lie: SeenLie, found: EasiestWay) -> Telling:
    way = "No way is in sight" if found.way.way is Route.HARDER else f"Easiest way: {found.way.way.words}"
    news = sentences("Snookered", way, _if_he_fails(ctx, entry, found))
    return Telling(news, sketch=Sketch(lie.layout, found.way.route))


def _if_he_fails(ctx: Context, entry: Entry, found: EasiestWay) -> str:
    """Says for whom failing would be a miss. Safeties are not keyed, so either side may be at the table."""
    rules, position = ctx.rules, entry.position
    if rules.miss != "rated":
        return ""
    if position.is_last_black or (not position.misses and score_exception(rules, position, Foul(), None)):
        return "Failing is no miss"
    if not all(found.spread.settles(rules.ratings[player]) for player in rules.players):
        return "Failing may be a miss"
    liable = [player for player in rules.players if rated_miss(found.way.way, rules.ratings[player]).miss]
    if len(liable) in (0, len(rules.players)):
        return f"Failing is {'a' if liable else 'no'} miss"
    return f"Failing is a miss only for {listed([ctx.name(player) for player in liable])}"


def _with_count(ctx: Context, entry: Entry, view: View) -> View:
    """Shows the camera's count of an uncounted table. The position stays uncounted, and refuses nothing."""
    lie = ctx.camera.counted
    if entry.position.counted or lie is None or ctx.camera.is_racked:
        return view
    if (seen := judging.seen_position(lie, entry.position)) is None:
        return view
    needed = snookers(ctx.rules, seen)
    return view._replace(
        counted=True,
        on=seen.on,
        reds=seen.reds,
        remaining=remaining(ctx.rules, seen),
        snookers=0 if needed is None and ctx.rules.aggregate else needed,
    )

"""A foul's questions, from FOUL or NOHIT to its entry."""

from collections.abc import Collection
from contextlib import suppress
from typing import Any

from scoreboard.model.evidence import Evidence
from scoreboard.model.inputs import Key, Press
from scoreboard.model.storage import Entry
from scoreboard.model.view import Answer, Question, Sketch
from scoreboard.model.wording import listed, sentences
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import (
    BALL_KEYS,
    Ask,
    Cancelled,
    Dialog,
    TimedOut,
    keys_of,
    numbered,
)
from scoreboard.referee.fouls.saving import saved_foul
from scoreboard.referee.fouls.verdicts import needs_way, rated, rating, replaced_route, ruled
from scoreboard.referee.scorer import Ruling, inferred
from scoreboard.referee.seeing.judging import Judgement, evidence_for, has_escaped, judge
from scoreboard.referee.seeing.overruling import OVERRULE
from scoreboard.referee.stroke import Sighting, Stroke
from scoreboard.referee.wording import reds
from scoreboard.snooker import Ball, Foul, miss
from scoreboard.snooker.legal import off_table
from scoreboard.snooker.miss import Route, Verdict, rated_miss, score_exception


class FoulQuestions:
    """The owner of a stroke while it is asked about. REDOFF and late drops add to it meanwhile."""

    def __init__(self, ctx: Context, stroke: Stroke, remark: str = "") -> None:
        """Takes over the stroke. `remark` is shown with the questions, and with the foul."""
        self.ctx = ctx
        self.stroke = stroke
        self._remark = remark
        self._is_out_of_time = ctx.clocks.has_run_out

    @property
    def offender(self) -> str:
        return self.ctx.name(self.stroke.base.position.striker)

    @property
    def offenders(self) -> list[Sighting]:
        """Gives the balls that make the stroke a foul."""
        return self.stroke.judge(self.ctx.rules)[1]

    @property
    def least(self) -> int:
        rules = self.ctx.rules
        return self.stroke.as_foul(rules, rules.time_penalty if self._is_out_of_time else 0).value or 0

    def change(self, stroke: Stroke) -> None:
        self.stroke = stroke

    def ask_once(self, question: Question, keys: Collection[Key], **manner: Any) -> Dialog[Press | None]:
        """Returns the key that answers, or `None` if the stroke changed instead. `manner` is for `Ask`."""
        manner.setdefault("saved", saved_foul(self.stroke))
        event = yield Ask(question, (*keys, Key.REDOFF), stroke=self.stroke, is_foul=True, **manner)
        self.stroke = self.ctx.sightings.latest(event if isinstance(event, Stroke) else self.stroke)
        if isinstance(event, Sighting) and admit(self.ctx, self.stroke, event):
            self.stroke = self.stroke.plus(event)
        elif not isinstance(event, Press):
            return None
        elif event.key in keys:
            return event
        elif event.key is Key.UNDO:
            raise Cancelled
        elif self.stroke.has_room_for(Ball.RED):
            self.stroke = self.stroke._replace(reds_off=self.stroke.reds_off + 1)
        else:
            self.ctx.reply.refuse(off_table(Ball.RED))
        return None

    def lost(self) -> str:
        """Lists the balls lost so far, so that a REDOFF is seen to count."""
        balls = [ball.word for ball in self.stroke.colours()]
        if count := self.stroke.down(Ball.RED):
            balls.insert(0, reds(count))
        if self.stroke.down(Ball.WHITE):
            balls.append("cue ball")
        return f"Down: {listed(balls)}" if balls else ""

    def rule(self, press: Press, value: int | None = None) -> Dialog[None]:
        """Asks what is needed, and rules on the foul. What nobody answers gets the least answer."""
        ctx = self.ctx
        self._note_foul_key(press)
        self._end_run_of_misses()
        route, verdict = None, None
        may_be_miss = press.key is Key.NOHIT and not self.stroke.base.position.is_last_black
        is_rated = may_be_miss and ctx.rules.miss == "rated"
        with suppress(TimedOut):
            value = value or (yield from self._ask_value(press.key))
            if is_rated and needs_way(ctx, self.stroke.base, self._foul(value)):
                route = yield from self._ask_way(value)
            elif may_be_miss and not is_rated and self._is_excepted(value):
                verdict = yield from self._ask_deliberate(value)
        if may_be_miss and not is_rated and verdict is None:
            # In a called match NOHIT is the call of a miss, unless the score rules one out.
            verdict = miss.SNOOKERS_NEEDED if self._is_excepted(value) else miss.CALLED
        base, foul = self.stroke.base, self._foul(value)
        evidence = evidence_for(ctx, base) if may_be_miss else None
        if is_rated and route is None and needs_way(ctx, base, foul) and (settled := self._settled()):
            route, evidence = settled.sure_way, settled._replace(is_ruling=True)
            ctx.deadlines.set(OVERRULE, ctx.limits.claim)
        route = route or replaced_route(base)
        entry = rated(ctx, base, foul, route) if is_rated else ruled(ctx, base, foul, route, verdict)
        yield Ruling(base, [entry._replace(evidence=evidence)], self.stroke)
        if self._remark:
            ctx.reply.add(self._remark)

    def _foul(self, value: int | None) -> Foul:
        return self.stroke.as_foul(self.ctx.rules, max(value or 0, self.least))

    def _end_run_of_misses(self) -> None:
        """Makes this a new visit, if the camera saw that the replaced balls were played fairly."""
        ctx, base = self.ctx, self.stroke.base
        if (striker := base.position.striker) is not None and has_escaped(ctx, base):
            passed = ctx.scorer.branch(base, [inferred(ctx.rules, base)])
            self.stroke = self.stroke._replace(base=ctx.scorer.bring(passed, striker.side))

    def _note_foul_key(self, press: Press) -> None:
        self.stroke = self.stroke._replace(foul_keys=(*self.stroke.foul_keys, press.at))

    def _ask_value(self, key: Key) -> Dialog[int]:
        press = None
        if self.least == self.ctx.rules.most_penalty:
            return self.least
        while press is None:
            title, keys = f"Foul by {self.offender}: how many points?", f"FOUL for {self.least}, UNDO cancels"
            text = sentences(self.lost(), self._remark)
            question = Question("value", title, value_answers(self.least), text, keys, are_balls=True)
            manner = {"timeout": self.ctx.limits.value, "saved": saved_foul(self.stroke, key)}
            press = yield from self.ask_once(question, (*BALL_KEYS, Key.FOUL), **manner)
        if press.key is Key.FOUL:
            self._note_foul_key(press)
        return press.key.ball or self.least

    def _is_excepted(self, value: int | None) -> bool:
        base = self.stroke.base
        return score_exception(self.ctx.rules, base.position, self._foul(value), replaced_route(base))

    def _offer(self, question: Question, value: int, **manner: Any) -> Dialog[Press | None]:
        question = question._replace(text=sentences(self.lost(), question.text), keys="UNDO cancels")
        manner |= {"timeout": self.ctx.limits.value, "saved": saved_foul(self.stroke, Key.NOHIT, value)}
        return self.ask_once(question, keys_of(question.answers), **manner)

    def _settled(self) -> Evidence | None:
        """Returns what the camera saw, if that leaves nothing to ask."""
        ctx, base = self.ctx, self.stroke.base
        seen = judge(ctx, base)
        return seen.evidence if seen and not seen.doubt and seen.evidence.settles(rating(ctx, base)) else None

    def _ask_way(self, value: int) -> Dialog[Route | None]:
        """Asks the way, unless the camera knows it.

        Once the question is open it stays, even if the camera then settles it, since a finger may be on its
        way to an answer.
        """
        if self._settled():
            return None
        press = None
        while press is None:
            seen = judge(self.ctx, self.stroke.base)
            question = way_question(self.ctx, self.stroke.base, seen)
            press = yield from self._offer(question, value, sketch=sketch_of(seen), follows_camera=True)
        return Route(press.key.value)

    def _ask_deliberate(self, value: int) -> Dialog[Verdict]:
        """Points out that the score rules out a called miss, unless it was deliberate."""
        title = "Snookers are needed, so a miss must be deliberate"
        label, verdict, position = "Deliberate miss", miss.DELIBERATE, self.stroke.base.position
        if position.misses and position.offender is None:
            title = "After a full-ball miss, the next is a miss at any score"
            label, verdict = "Miss: full ball, or deliberate", miss.CALLED
        question = Question("deliberate", title, numbered(["Foul only", label]))
        press = None
        while press is None:
            press = yield from self._offer(question, value)
        return miss.SNOOKERS_NEEDED if press.key is Key.RED else verdict


def way_question(ctx: Context, base: Entry, seen: Judgement | None) -> Question:
    """Asks how hard it was to hit a ball on, in the stroke that was played from that entry."""
    title = f"{ctx.name(base.position.striker)}'s easiest way to a ball on?"
    answers, text = _route_answers(rating(ctx, base)), ""
    if seen:
        way = seen.evidence.way
        own = next(answer for answer in answers if int(answer.key[0]) <= way <= int(answer.key[-1]))
        answers = (own, *(answer for answer in answers if answer is not own))
        is_close = not seen.evidence.settles(rating(ctx, base))
        remark = seen.doubt or ("but it is close" if is_close else "")
        text = ", ".join(filter(None, [f"Camera: {way.words}", remark]))
    return Question("path", title, answers, text, "UNDO cancels")


def sketch_of(seen: Judgement | None) -> Sketch | None:
    return seen and Sketch(seen.evidence.layout, seen.evidence.route)


def value_answers(least: int) -> tuple[Answer, ...]:
    return tuple(Answer(str(value), Ball(value).word.capitalize()) for value in range(least, Ball.BLACK + 1))


def _route_answers(rating: int) -> tuple[Answer, ...]:
    """Lists the routes that are a miss at this rating, and the rest folded into one."""
    misses = [route.words.capitalize() for route in Route if rated_miss(route, rating).miss]
    first, last = len(misses) + 1, len(Route)
    keys = f"{first}-{last}" if first < last else str(last)
    return (*numbered(misses), Answer(keys, "Off a cushion" if first == Route.ONE_CUSHION else "Harder"))


def admit(ctx: Context, stroke: Stroke, drop: Sighting) -> bool:
    """Tells whether the dropped ball was on the table. If not, it is dismissed and the board says so."""
    assert drop.ball is not None
    if stroke.has_room_for(drop.ball):
        return True
    ctx.sightings.dismiss([drop], "off the table")
    ctx.reply.refuse(sentences(off_table(drop.ball), "That drop is ignored"))
    return False

"""A foul's questions, from FOUL or NOHIT to its entry."""

from collections.abc import Callable, Collection
from typing import Any

from scoreboard.model.inputs import Key, Press
from scoreboard.model.view import Answer, Question
from scoreboard.model.wording import listed, sentences
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import (
    BALL_KEYS,
    Ask,
    Cancelled,
    Dialog,
    LeftUnanswered,
    TimedOut,
    keys_of,
    numbered,
)
from scoreboard.referee.fouls.saving import saved_foul
from scoreboard.referee.fouls.verdicts import rated, rating, ruled, standing_route
from scoreboard.referee.scorer import Ruling
from scoreboard.referee.stroke import Sighting, Stroke
from scoreboard.referee.wording import reds
from scoreboard.snooker import Ball, miss
from scoreboard.snooker.legal import off_table
from scoreboard.snooker.miss import Route, Verdict, rated_miss, score_exception


class FoulQuestions:
    """The owner of a stroke while it is asked about. REDOFF and late drops add to it meanwhile."""

    def __init__(self, ctx: Context, stroke: Stroke, remark: str = "") -> None:
        """`remark` is shown with the questions, and with the foul."""
        self.ctx = ctx
        self.stroke = stroke
        self._remark = remark
        self._is_named = False

    @property
    def offender(self) -> str:
        return self.ctx.name(self.stroke.base.position.striker)

    @property
    def offenders(self) -> list[Sighting]:
        """The balls that make the stroke a foul."""
        return self.stroke.judge(self.ctx.rules)[1]

    @property
    def least(self) -> int:
        return self.stroke.as_foul(self.ctx.rules).value or 0

    def change(self, stroke: Stroke) -> None:
        self.stroke = stroke

    def ask_once(self, question: Question, keys: Collection[Key], **manner: Any) -> Dialog[Press | None]:
        """`None` if the stroke changed instead, so that it must be asked afresh. `manner` is for `Ask`."""
        if self._is_named:
            # A side key has moved the score because of this stroke, so it must outlast a power cut too.
            manner.setdefault("saved", saved_foul(self.stroke, None, None))
        event = yield Ask(question, (*keys, Key.REDOFF), stroke=self.stroke, is_foul=True, **manner)
        self.stroke = self.ctx.sightings.latest(event if isinstance(event, Stroke) else self.stroke)
        self._is_named = self._is_named or isinstance(event, Stroke)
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
        """The balls lost so far, so that a REDOFF is seen to count."""
        balls = [ball.word for ball in self.stroke.colours()]
        if count := self.stroke.down(Ball.RED):
            balls.insert(0, reds(count))
        if self.stroke.down(Ball.WHITE):
            balls.append("cue ball")
        return f"Down: {listed(balls)}" if balls else ""

    def rule(self, press: Press, value: int | None = None) -> Dialog[None]:
        """Asks what is needed, and rules on the foul."""
        ctx = self.ctx
        self._note_foul_key(press)
        route, verdict = None, None
        may_be_miss = press.key is Key.NOHIT and not self.stroke.base.position.is_last_black
        is_rated = may_be_miss and ctx.rules.miss == "rated"
        try:
            value = value or (yield from self._ask_value(press.key))
            if is_rated and standing_route(self.stroke.base) is None and not self._is_excepted(value):
                route = Route((yield from self._choose(self._path_question, value)))
            elif may_be_miss and not is_rated:
                verdict = yield from self._ask_deliberate(value)
        except LeftUnanswered:
            is_rated = False
        base, foul = self.stroke.base, self.stroke.as_foul(ctx.rules, value or 0)
        route = route or standing_route(base)
        entry = rated(ctx, base, foul, route) if is_rated else ruled(ctx, base, foul, route, verdict)
        yield Ruling(base, [entry], self.stroke)
        if self._remark:
            ctx.reply.add(self._remark)

    def _note_foul_key(self, press: Press) -> None:
        self.stroke = self.stroke._replace(foul_keys=(*self.stroke.foul_keys, press.at))

    def _ask_value(self, key: Key) -> Dialog[int]:
        press = None
        if self.least == Ball.BLACK:
            return self.least
        while press is None:
            title, keys = f"Foul by {self.offender}: how many points?", f"FOUL for {self.least}, UNDO cancels"
            text = sentences(self.lost(), self._remark)
            question = Question("value", title, value_answers(self.least), text, keys)
            manner = {"timeout": self.ctx.limits.value, "saved": saved_foul(self.stroke, key, None)}
            try:
                press = yield from self.ask_once(question, (*BALL_KEYS, Key.FOUL), **manner)
            except TimedOut:
                return self.least
        if press.key is Key.FOUL:
            self._note_foul_key(press)
        return press.key.ball or self.least

    def _is_excepted(self, value: int) -> bool:
        rules, base = self.ctx.rules, self.stroke.base
        return score_exception(rules, base.position, self.stroke.as_foul(rules, value), standing_route(base))

    def _choose(self, worded: Callable[[], Question], value: int) -> Dialog[int]:
        press = None
        while press is None:
            question = worded()._replace(text=self.lost(), keys="UNDO cancels")
            saved = saved_foul(self.stroke, Key.NOHIT, value)
            press = yield from self.ask_once(question, keys_of(question.answers), saved=saved)
        return int(press.key.value)

    def _path_question(self) -> Question:
        answers = _route_answers(rating(self.ctx, self.stroke.base))
        return Question("path", f"{self.offender}'s easiest way to a ball on?", answers)

    def _ask_deliberate(self, value: int) -> Dialog[Verdict]:
        """In a called match NOHIT is the call of a miss, and the board only points out the score."""
        if not self._is_excepted(value):
            return miss.CALLED
        title = "Snookers are needed, so a miss must be deliberate"
        label, verdict, position = "Deliberate miss", miss.DELIBERATE, self.stroke.base.position
        if position.misses and position.offender is None:
            title = "After a full-ball miss, the next is a miss at any score"
            label, verdict = "Miss: full ball, or deliberate", miss.CALLED
        question = Question("deliberate", title, numbered(["Foul only", label]))
        answer = yield from self._choose(lambda: question, value)
        return miss.SNOOKERS_NEEDED if answer == 1 else verdict


def value_answers(least: int) -> tuple[Answer, ...]:
    return tuple(Answer(str(value), Ball(value).word.capitalize()) for value in range(least, Ball.BLACK + 1))


def _route_answers(rating: int) -> tuple[Answer, ...]:
    """The routes that are a miss at this rating, and the rest folded into one."""
    misses = [route.words.capitalize() for route in Route if rated_miss(route, rating).miss]
    first, last = len(misses) + 1, len(Route)
    keys = f"{first}-{last}" if first < last else str(last)
    return (*numbered(misses), Answer(keys, "Off a cushion" if first == Route.ONE_CUSHION else "Harder"))


def admit(ctx: Context, stroke: Stroke, drop: Sighting) -> bool:
    """Whether the dropped ball was on the table. If not, it is dismissed and the board says so."""
    assert drop.ball is not None
    if stroke.has_room_for(drop.ball):
        return True
    ctx.sightings.dismiss([drop], "off the table")
    ctx.reply.refuse(sentences(off_table(drop.ball), "That drop is ignored"))
    return False

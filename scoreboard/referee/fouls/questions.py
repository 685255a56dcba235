"""A foul's questions, from FOUL or NOHIT to its entry."""

from collections.abc import Callable, Collection
from typing import Any

from scoreboard.inputs import Key, Press
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import BALL_KEYS, Ask, Cancelled, Dialog, TimedOut, keys_of, numbered
from scoreboard.referee.fouls.verdicts import rated, rating, ruled, standing_route
from scoreboard.referee.scorer import Ruling
from scoreboard.referee.stroke import Sighting, Stroke
from scoreboard.referee.wording import reds
from scoreboard.snooker import Ball, miss
from scoreboard.snooker.legal import off_table
from scoreboard.snooker.miss import Route, Verdict, rated_miss, score_exception
from scoreboard.view import Answer, Question
from scoreboard.wording import listed, sentences


class FoulQuestions:
    """The owner of a stroke while it is asked about. REDOFF and late drops add to it meanwhile."""

    def __init__(self, ctx: Context, stroke: Stroke) -> None:
        self.ctx = ctx
        self.stroke = stroke
        self.offender = ctx.name(stroke.base.position.striker)

    def change(self, stroke: Stroke) -> None:
        self.stroke = stroke

    def ask(self, question: Callable[[], Question], keys: Collection[Key], **manner: Any) -> Dialog[Press]:
        """Asks until one of the keys is pressed. `manner` is any other field of `Ask`."""
        while True:
            event = yield Ask(question(), (*keys, Key.REDOFF), stroke=self.stroke, is_foul=True, **manner)
            self.stroke = self.ctx.pairing.latest(self.stroke)
            if isinstance(event, Sighting):
                if admit(self.ctx, self.stroke, event):
                    self.stroke = self.stroke.plus(event)
            elif isinstance(event, Press) and event.key in keys:
                return event
            elif isinstance(event, Press) and event.key is Key.UNDO:
                raise Cancelled
            elif self.stroke.has_room_for(Ball.RED):
                self.stroke = self.stroke._replace(reds_off=self.stroke.reds_off + 1)
            else:
                self.ctx.reply.refuse(off_table(Ball.RED))

    def lost(self) -> str:
        """The balls lost so far, so that a REDOFF is seen to count."""
        balls = [ball.word for ball in self.stroke.colours()]
        if count := self.stroke.down(Ball.RED):
            balls.insert(0, reds(count))
        if self.stroke.down(Ball.WHITE):
            balls.append("cue ball")
        return f"Down: {listed(balls)}" if balls else ""

    def rule(self, press: Press) -> Dialog[None]:
        """Asks what is needed, and rules on the foul."""
        self._note_foul_key(press)
        value = yield from self._ask_value()
        ctx, base = self.ctx, self.stroke.base
        route, verdict = standing_route(base), None
        may_be_miss = press.key is Key.NOHIT and not base.position.is_last_black
        is_rated = may_be_miss and ctx.rules.miss == "rated"
        if is_rated and route is None and not self._is_excepted(value):
            title = f"{self.offender}'s easiest way to a ball on?"
            route = Route((yield from self._choose("path", title, _route_answers(rating(ctx, base)))))
        elif may_be_miss and not is_rated:
            verdict = yield from self._ask_deliberate(value)
        foul = self.stroke.as_foul(ctx.rules, value)
        entry = rated(ctx, base, foul, route) if is_rated else ruled(ctx, base, foul, route, verdict)
        yield Ruling(base, [entry], self.stroke)

    def _note_foul_key(self, press: Press) -> None:
        self.stroke = self.stroke._replace(foul_keys=(*self.stroke.foul_keys, press.at))

    def _least(self) -> int:
        return self.stroke.as_foul(self.ctx.rules).value or 0

    def _ask_value(self) -> Dialog[int]:
        def question() -> Question:
            title = f"Foul by {self.offender}: how many points?"
            keys = f"FOUL for {self._least()}, UNDO cancels"
            return Question("value", title, value_answers(self._least()), self.lost(), keys)

        if self._least() == Ball.BLACK:
            return self._least()
        try:
            press = yield from self.ask(question, (*BALL_KEYS, Key.FOUL), timeout=self.ctx.limits.value)
        except TimedOut:
            return self._least()
        if press.key is Key.FOUL:
            self._note_foul_key(press)
        return press.key.ball or self._least()

    def _is_excepted(self, value: int) -> bool:
        rules, base = self.ctx.rules, self.stroke.base
        return score_exception(rules, base.position, self.stroke.as_foul(rules, value), standing_route(base))

    def _choose(self, name: str, title: str, answers: tuple[Answer, ...]) -> Dialog[int]:
        question = Question(name, title, answers, keys="UNDO cancels")
        press = yield from self.ask(lambda: question._replace(text=self.lost()), keys_of(answers))
        return press.key.value

    def _ask_deliberate(self, value: int) -> Dialog[Verdict]:
        """In a called match NOHIT is the call of a miss, and the board only points out the score."""
        if not self._is_excepted(value):
            return miss.CALLED
        title = "Snookers are needed, so a miss must be deliberate"
        answer = yield from self._choose("deliberate", title, numbered(["Foul only", "Deliberate miss"]))
        return miss.SNOOKERS_NEEDED if answer == 1 else miss.DELIBERATE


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
    ctx.pairing.dismiss([drop], "off the table")
    ctx.reply.refuse(sentences(off_table(drop.ball), "That drop is ignored"))
    return False

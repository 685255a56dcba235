"""A foul's questions, from FOUL or NOHIT to its entry."""

from collections.abc import Callable, Collection

from scoreboard.inputs import Key
from scoreboard.referee.desk import Desk
from scoreboard.referee.dialog import BALL_KEYS, Ask, Dialog, TimedOut, keys_of, numbered
from scoreboard.referee.fouls.verdicts import rated, rating, ruled, standing_route
from scoreboard.referee.stroke import Sighting, Stroke
from scoreboard.referee.wording import listed, reds, sentences
from scoreboard.snooker import Ball
from scoreboard.snooker.legal import off_table
from scoreboard.snooker.miss import (
    CALLED,
    DELIBERATE,
    SNOOKERS_NEEDED,
    Route,
    Verdict,
    rated_miss,
    score_exception,
)
from scoreboard.view import Answer, Question


class Hearing:
    """A stroke under a foul's questions. REDOFF and late drops add to it while they are open."""

    def __init__(self, desk: Desk, stroke: Stroke) -> None:
        self.desk = desk
        self.stroke = stroke
        self.offender = desk.name(stroke.base.position.striker)

    def ask(
        self, question: Callable[[], Question], keys: Collection[Key], timeout: float | None = None
    ) -> Dialog[Key]:
        while True:
            event = yield Ask(question(), (*keys, Key.REDOFF), timeout, foul=self.stroke)
            if isinstance(event, Sighting):
                if admit(self.desk, self.stroke, event):
                    self.stroke = self.stroke.plus(event)
            elif event is not Key.REDOFF:
                assert isinstance(event, Key)
                return event
            elif self.stroke.has_room_for(Ball.RED):
                self.stroke = self.stroke._replace(reds_off=self.stroke.reds_off + 1)
            else:
                self.desk.refuse(off_table(Ball.RED))

    def foul_key(self) -> None:
        self.stroke = self.stroke._replace(foul_keys=(*self.stroke.foul_keys, self.desk.now))

    def lost(self) -> str:
        """The balls lost so far, so that a REDOFF is seen to count."""
        count = self.stroke.down(Ball.RED)
        balls = [reds(count)] * bool(count) + [ball.word for ball in self.stroke.colours()]
        balls += ["cue ball"] * self.stroke.down(Ball.WHITE)
        return f"Down: {listed(balls)}" if balls else ""

    def rule(self, key: Key) -> Dialog[bool]:
        """Asks what is needed and enters the foul. False if UNDO cancelled it."""
        desk = self.desk
        self.foul_key()
        if (value := (yield from self._ask_value())) is None:
            return False
        base = self.stroke.base
        route, verdict = standing_route(base), None
        may_be_miss = key is Key.NOHIT and not base.position.is_last_black
        is_rated = may_be_miss and desk.rules.miss == "rated"
        if is_rated:
            if (
                route is None
                and not self._is_excepted(value)
                and not (route := (yield from self._ask_path()))
            ):
                return False
        elif may_be_miss and (verdict := (yield from self._ask_deliberate(value))) is None:
            return False
        foul = self.stroke.as_foul(desk.rules, value)
        entry = rated(desk, base, foul, route) if is_rated else ruled(desk, base, foul, route, verdict)
        desk.enter(base, [entry], self.stroke)
        desk.fouled_at = desk.now
        return True

    def _least(self) -> int:
        return self.stroke.as_foul(self.desk.rules).value or 0

    def _ask_value(self) -> Dialog[int | None]:
        def question() -> Question:
            title = f"Foul by {self.offender}: how many points?"
            keys = f"FOUL for {self._least()}, UNDO cancels"
            return Question("value", title, value_answers(self._least()), self.lost(), keys)

        if self._least() == Ball.BLACK:
            return self._least()
        try:
            key = yield from self.ask(question, (*BALL_KEYS, Key.FOUL), self.desk.limits.value)
        except TimedOut:
            return self._least()
        if key is Key.FOUL:
            self.foul_key()
        return None if key is Key.UNDO else key.ball or self._least()

    def _is_excepted(self, value: int) -> bool:
        rules, base = self.desk.rules, self.stroke.base
        return score_exception(rules, base.position, self.stroke.as_foul(rules, value), standing_route(base))

    def _choose(self, name: str, title: str, answers: tuple[Answer, ...]) -> Dialog[Key]:
        return self.ask(lambda: Question(name, title, answers, self.lost(), "UNDO cancels"), keys_of(answers))

    def _ask_path(self) -> Dialog[Route | None]:
        answers = _route_answers(rating(self.desk, self.stroke.base))
        key = yield from self._choose("path", f"{self.offender}'s easiest way to a ball on?", answers)
        return None if key is Key.UNDO else Route(key.value)

    def _ask_deliberate(self, value: int) -> Dialog[Verdict | None]:
        """In a called match NOHIT is the call of a miss, and the board only points out the score."""
        if not self._is_excepted(value):
            return CALLED
        title = "Snookers are needed, so a miss must be deliberate"
        key = yield from self._choose("deliberate", title, numbered(["Foul only", "Deliberate miss"]))
        return {Key.RED: SNOOKERS_NEEDED, Key.YELLOW: DELIBERATE}.get(key)


def value_answers(least: int) -> tuple[Answer, ...]:
    return tuple(Answer(str(value), Ball(value).word.capitalize()) for value in range(least, Ball.BLACK + 1))


def _route_answers(rating: int) -> tuple[Answer, ...]:
    """The routes that are a miss at this rating, and the rest folded into one."""
    misses = [route.words.capitalize() for route in Route if rated_miss(route, rating).miss]
    first, last = len(misses) + 1, len(Route)
    folded = Answer(
        f"{first}-{last}" if first < last else str(last), "Off a cushion" if first == 3 else "Harder"
    )
    return (*numbered(misses), folded)


def admit(desk: Desk, stroke: Stroke, drop: Sighting) -> bool:
    """Whether the dropped ball was on the table. If not, it is dismissed and the board says so."""
    assert drop.ball is not None
    if stroke.has_room_for(drop.ball):
        return True
    desk.settle([drop], "off the table")
    desk.refuse(sentences(off_table(drop.ball), "That drop is ignored"))
    return False

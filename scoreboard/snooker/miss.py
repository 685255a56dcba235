"""Foul and a Miss: whether a failure to hit is a miss, and why."""

from dataclasses import replace
from enum import IntEnum
from typing import NamedTuple

from scoreboard.snooker.calls import Foul
from scoreboard.snooker.engine import play
from scoreboard.snooker.figures import snookers
from scoreboard.snooker.position import Position
from scoreboard.snooker.rules import Rules


class Route(IntEnum):
    """The easiest path that there was to a ball on, equal to its answer on the keys."""

    FULL_BALL = 1
    PART_BALL = 2
    ONE_CUSHION = 3
    CUSHION_WITH_SPIN = 4
    SEVERAL_CUSHIONS = 5
    HARDER = 6

    @property
    def words(self) -> str:
        return _WORDS[self - 1]


_WORDS = ("full ball", "part ball", "one cushion", "cushion with spin", "2-4 cushions", "harder")

# A rating exactly on a threshold belongs to the band below.
THRESHOLDS = {Route.ONE_CUSHION: 1500, Route.CUSHION_WITH_SPIN: 1700, Route.SEVERAL_CUSHIONS: 1900}


class Verdict(NamedTuple):
    miss: bool
    reason: str

    def __str__(self) -> str:
        return f"{'Miss' if self.miss else 'No miss'}: {self.reason}"


SNOOKERS_NEEDED = Verdict(False, "snookers are needed")
DELIBERATE = Verdict(True, "deliberate")
NOT_JUDGED = Verdict(False, "not judged")
CALLED = Verdict(True, "")


def rated_miss(route: Route, rating: int) -> Verdict:
    """Looks up the rating table, without the exceptions that come before it."""
    if route <= Route.PART_BALL:
        return Verdict(True, f"{route.words} was on")
    if route is Route.HARDER:
        return Verdict(False, "too hard for any rating")
    threshold = THRESHOLDS[route]
    if rating > threshold:
        return Verdict(True, f"{route.words}, rated above {threshold}")
    return Verdict(False, f"{route.words}, rated {threshold} or below")


def score_exception(rules: Rules, position: Position, foul: Foul, replaced: Route | None) -> bool:
    """Tells whether the score rules out a miss. `replaced` is the route of a miss that was just replaced."""
    if replaced is Route.FULL_BALL:
        return False
    after = play(rules, position, replace(foul, miss=False))
    return snookers(rules, position) != 0 or snookers(rules, after) != 0

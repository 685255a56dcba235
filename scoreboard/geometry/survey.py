"""Works out a layout's ways in advance, for each ball that could be on, so that no key waits for a search."""

from contextlib import suppress
from typing import NamedTuple

from scoreboard.geometry.layout import Layout
from scoreboard.geometry.table import GeometryError
from scoreboard.geometry.ways import Spread, Way, balls_on, easiest_way, may_be_in_hand, spread_of_ways
from scoreboard.snooker import Ball


class EasiestWay(NamedTuple):
    """The easiest way when `on` is the ball on, in the words of `Position.on`."""

    on: str
    in_hand: bool
    way: Way
    spread: Spread


class Survey(NamedTuple):
    """A layout with its findings. One that is unsure has none."""

    layout: Layout
    findings: tuple[EasiestWay, ...] = ()

    def finding(self, on: str | None, in_hand: bool) -> EasiestWay | None:
        key = (on, in_hand and may_be_in_hand(self.layout))
        return next((found for found in self.findings if (found.on, found.in_hand) == key), None)


def survey(layout: Layout) -> Survey:
    if not layout.sure or (lowest := lowest_ball(layout)) is None:
        return Survey(layout)
    cases = [(lowest.word, False)]
    if lowest <= Ball.YELLOW:
        cases.append(("colour", False))
    if may_be_in_hand(layout):
        cases.append((lowest.word, True))
    findings = []
    for on, in_hand in cases:
        # The cue ball, or every colour, may be off the table.
        with suppress(GeometryError):
            search = (layout, balls_on(on), in_hand)
            findings.append(EasiestWay(on, in_hand, easiest_way(*search), spread_of_ways(*search)))
    return Survey(layout, tuple(findings))


def lowest_ball(layout: Layout) -> Ball | None:
    """Returns the ball that is on at the start of a visit."""
    return min((ball for ball, _ in layout.balls if ball is not Ball.WHITE), default=None)

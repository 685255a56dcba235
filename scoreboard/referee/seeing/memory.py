"""Keeps what the camera has reported: the table as it lies, and the last few strokes."""

import math
from collections import deque
from typing import NamedTuple

from scoreboard.geometry.layout import Layout
from scoreboard.geometry.moves import moves
from scoreboard.geometry.strokes import StrokeLayouts
from scoreboard.geometry.survey import Survey
from scoreboard.geometry.ways import may_be_in_hand
from scoreboard.model.inputs import CameraState, Seen
from scoreboard.referee.deadlines import Deadlines
from scoreboard.referee.stroke import LONG_AGO
from scoreboard.snooker import Ball

STROKES_KEPT = 32
LATE = 3.0
"""The camera speaks every second. After this many with no word, it may have missed a stroke."""
SILENT, SLOWEST_START = 10.0, 90.0
"""The seconds of silence after which the board says that the camera is off, in play and at the start."""
OFF = "Camera is off"


class SeenLie(NamedTuple):
    """The balls at rest, and what the stroke that left them implies. `None` means that it was not seen."""

    survey: Survey
    on_colour: bool | None = None
    in_hand: bool | None = None

    @property
    def layout(self) -> Layout:
        return self.survey.layout


class SeenStroke(NamedTuple):
    began_at: float
    before: SeenLie
    after: Layout
    moved: frozenset[Ball]
    """The balls that moved or dropped."""


class CameraMemory:
    def __init__(self, deadlines: Deadlines, is_fitted: bool) -> None:
        self.is_fitted = is_fitted
        """The config has a camera, or a pretend one has reported."""
        self.lie: SeenLie | None = None
        self.counted: SeenLie | None = None
        """The latest lie that was sure."""
        self.is_racked = False
        self.strokes: deque[SeenStroke] = deque(maxlen=STROKES_KEPT)
        """The strokes since `blind_at`, oldest first."""
        self.blind_at = LONG_AGO
        """When a stroke may last have gone unseen."""
        self.trouble = ""
        self._deadlines = deadlines
        self._struck_at: float | None = None
        self._heard_at = math.inf
        if is_fitted:
            self.blind_at = deadlines.now
            deadlines.set("camera", SLOWEST_START, lambda: self._lose_sight(OFF))

    @property
    def is_current(self) -> bool:
        """Says whether the balls are known to lie as they were last reported."""
        return (
            self.lie is not None and self._struck_at is None and self._deadlines.now - self._heard_at < LATE
        )

    def hear(self, state: CameraState) -> None:
        self._heard_at, self.trouble = state.at, ""
        self._deadlines.set("camera", SILENT, lambda: self._lose_sight(OFF))
        if state.is_blind:
            self._lose_sight(state.trouble)
        elif not state.is_in_stroke:
            self._struck_at = None
        elif self._struck_at is None:
            self._struck_at = state.at

    def see(self, seen: Seen) -> None:
        last, layout = self.lie, seen.survey.layout
        if last and seen.stroke and not _is_placing_in_d(last, seen.stroke):
            self.lie = self._add_stroke(last, seen.stroke, seen)
        elif last and (seen.stroke or not _has_cue_ball_moved(last.layout, layout)):
            self.lie = last._replace(survey=seen.survey)
        else:
            if last:
                self._lose_sight(self.trouble)
            self.lie = SeenLie(seen.survey)
        self._struck_at = None
        if layout.is_fresh_rack() and may_be_in_hand(layout) and not (seen.stroke and self.is_racked):
            self.strokes.clear()
            self.lie = SeenLie(seen.survey, on_colour=False, in_hand=True)
        self.is_racked = layout.is_fresh_rack()
        if layout.sure:
            self.counted = self.lie

    def _add_stroke(self, last: SeenLie, stroke: StrokeLayouts, seen: Seen) -> SeenLie:
        potted = {ball for ball, _ in stroke.potted}
        moved = frozenset(potted | {move.ball for move in moves(stroke.before, stroke.after)})
        before = last if stroke.before.sure else last._replace(survey=Survey(stroke.before))
        began_at = seen.at if self._struck_at is None else self._struck_at
        self.strokes.append(SeenStroke(began_at, before, stroke.after, moved))
        if not stroke.sure:
            return SeenLie(seen.survey)
        return SeenLie(seen.survey, potted == {Ball.RED} and not last.on_colour, Ball.WHITE in potted)

    def _lose_sight(self, trouble: str) -> None:
        self.lie = self.counted = self._struck_at = None
        self.is_racked, self.trouble, self.blind_at = False, trouble, self._deadlines.now
        self.strokes.clear()


def is_alike(one: Layout, other: Layout, widths: float = 1) -> bool:
    """Tells whether each ball lies in both within so many ball widths. Players put one back to about one."""
    return not moves(one, other, within=widths * one.table.ball)


def _has_cue_ball_moved(before: Layout, after: Layout) -> bool:
    was, now = before.cue_ball, after.cue_ball
    return was is not None and now is not None and math.dist(was, now) > before.table.ball


def _is_placing_in_d(last: SeenLie, stroke: StrokeLayouts) -> bool:
    """Spots a cue ball in hand being moved about the D, which a camera takes for a stroke."""
    if not last.in_hand or stroke.potted or not may_be_in_hand(stroke.after):
        return False
    return all(move.ball is Ball.WHITE for move in moves(stroke.before, stroke.after))

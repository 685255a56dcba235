"""Scripts a film of play, at three frames a second, and draws each frame when it is asked for."""

import math
from dataclasses import replace
from itertools import accumulate, pairwise

import cv2
import numpy as np

from scoreboard.geometry.layout import Placed
from tests.camera.studio import TELEVISION

RATE = 3


class Film:
    """Each method adds to the film and returns it. `layout` is the truth after the last frame so far."""

    def __init__(self, layout, studio=TELEVISION):
        self.layout, self.studio, self.light = layout, studio, 1
        self._shots = []

    @property
    def seconds(self):
        return len(self._shots) / RATE

    def wait(self, seconds=2, hand=None):
        self._shots += [(self.studio, self.layout, hand, self.light)] * round(seconds * RATE)
        return self

    def roll(self, *path, seconds=1.3):
        """Rolls the ball at the path's first point along it. It drops if the path ends at a pocket."""
        ball = self._take(path[0])
        rest, steps = self.layout, round(seconds * RATE)
        marks = [0, *accumulate(math.dist(*leg) for leg in pairwise(path))]
        for step in range(1, steps):
            gone = marks[-1] * step / steps
            self.layout = rest
            self._put(ball, tuple(float(np.interp(gone, marks, axis)) for axis in zip(*path, strict=True)))
            self.wait(1 / RATE)
        self.layout = rest
        if path[-1] not in rest.table.pockets:
            self._put(ball, path[-1])
        return self.wait(1 / RATE)

    def pot(self, place, pocket, leave):
        """Plays the ball at `place` to the pocket, and the cue ball on to `leave`."""
        share = self.layout.table.ball / math.dist(place, pocket)
        hit = tuple(p + (p - q) * share for p, q in zip(place, pocket, strict=True))
        return (
            self.roll(self.layout.cue_ball, hit, seconds=0.7)
            .roll(place, pocket)
            .roll(hit, leave, seconds=0.7)
        )

    def place(self, ball, place, lifted_from=None):
        """Puts a ball down by hand, from off the table or from where it lay."""
        if lifted_from is not None:
            self.wait(0.7, hand=lifted_from)._take(lifted_from)
        self._put(ball, place)
        return self.wait(0.7, hand=place)

    def block(self, seconds=2):
        self._shots += [(self.studio, None, None, self.light)] * round(seconds * RATE)
        return self

    def knock(self):
        x, y, z = self.studio.aim
        self.studio = replace(self.studio, aim=(x + 60, y - 50, z), roll=self.studio.roll + 1)
        return self

    def dim(self, light):
        self.light = light
        return self

    def __iter__(self):
        """Yields each picture with its time."""
        for number, (studio, layout, hand, light) in enumerate(self._shots):
            if layout is None:
                yield np.full((*studio.size[::-1], 3), 30, np.uint8), number / RATE
            else:
                yield studio.picture(layout, hand, light, seed=number), number / RATE

    def save(self, path):
        """Writes the film as an AVI file."""
        writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), RATE, self.studio.size)
        for picture, _ in self:
            writer.write(picture)
        writer.release()
        return path

    def _take(self, place):
        taken = min(self.layout.balls, key=lambda placed: math.dist(placed.place, place))
        self.layout = replace(self.layout, balls=tuple(p for p in self.layout.balls if p is not taken))
        return taken.ball

    def _put(self, ball, place):
        self.layout = replace(self.layout, balls=(*self.layout.balls, Placed(ball, place)))

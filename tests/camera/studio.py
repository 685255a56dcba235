"""Draws a table as a camera would see it, with perspective, shadows, glints, noise and a hand.

It has a projection of its own, so that it shares no mistake with the reader.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from scoreboard.geometry.table import FULL_SIZE, Table
from scoreboard.snooker import Ball

# Colours are blue, green and red.
PAINT = {
    Ball.WHITE: (205, 245, 245),
    Ball.RED: (18, 16, 185),
    Ball.YELLOW: (25, 215, 250),
    Ball.GREEN: (75, 125, 8),
    Ball.BROWN: (20, 80, 135),
    Ball.BLUE: (185, 80, 12),
    Ball.PINK: (150, 125, 250),
    Ball.BLACK: (18, 18, 16),
}
FLOOR, WOOD, SKIN, SLEEVE = (70, 60, 85), (25, 30, 75), (135, 165, 220), (45, 38, 36)
CUSHION, HEIGHT, RAIL = 50, 40, 140


@dataclass(frozen=True)
class Studio:
    """A table and a camera, which stands at `eye` and looks at `aim`. `lens` is in picture widths."""

    eye: tuple = (0, 6500, 3500)
    aim: tuple = (0, 250, 0)
    lens: float = 2.1
    roll: float = 0
    size: tuple = (1280, 720)
    table: Table = FULL_SIZE
    cloth: tuple = (35, 140, 25)
    paint: tuple = tuple(PAINT.items())
    glint: float = 1

    @property
    def corners(self):
        """The cloth's corners, as an owner would drag them."""
        return self.project(self._rectangle(CUSHION, HEIGHT))

    def picture(self, layout, hand=None, light=1, seed=0):
        """Draws a layout. `hand` is the place that someone is reaching to, from the nearer side."""
        image = self._bare.copy()
        balls = sorted(layout.balls, key=lambda placed: -self._depth(placed.place))
        for _, place in balls:
            self._shade(image, place)
        for ball, place in balls:
            self._ball(image, dict(self.paint)[ball], place)
        # The nearer cushions stand in front of the balls that lie against them.
        image[self._in_front] = self._bare[self._in_front]
        if hand is not None:
            self._hand(image, hand)
        image = cv2.convertScaleAbs(cv2.GaussianBlur(image, (3, 3), 0.6), alpha=light)
        top, (width, height) = seed * 7 % 64, self.size
        return cv2.add(image, self._noise[top : top + height, :width], dtype=cv2.CV_8U)

    def project(self, points):
        seen = (np.array(points, float) - self.eye) @ self._axes.T
        return seen[..., :2] / seen[..., 2:] * self.lens * self.size[0] + (np.array(self.size) - 1) / 2

    @cached_property
    def _axes(self):
        forward = _unit(np.subtract(self.aim, self.eye))
        right = _unit(np.cross(forward, (0, 0, 1)))
        down, turn = np.cross(forward, right), math.radians(self.roll)
        cos, sin = math.cos(turn), math.sin(turn)
        return np.array([right * cos + down * sin, down * cos - right * sin, forward])

    @cached_property
    def _noise(self):
        shape = (self.size[1] + 64, self.size[0], 3)
        return np.random.default_rng(1).integers(-4, 5, shape, dtype=np.int8)

    @cached_property
    def _bare(self):
        table, cloth = self.table, np.array(self.cloth)
        image = np.full((*self.size[::-1], 3), FLOOR, np.uint8)
        self._fill(image, self._rectangle(RAIL, HEIGHT), WOOD)
        self._fill(image, self._rectangle(CUSHION, HEIGHT), cloth * 1.1)
        self._fill(image, self._rectangle(0, HEIGHT), cloth * 0.45)
        bed = image.copy()
        self._fill(bed, self._rectangle(0, 0), cloth)
        line = [(x * table.width / 2, table.baulk_line + y, 0) for x, y in ((-1, 0), (1, 0), (1, 3), (-1, 3))]
        self._fill(bed, line, cloth + 25)
        opening = self._mask(self._rectangle(0, HEIGHT))
        image[opening] = bed[opening]
        for x, y in table.pockets:
            centre = (x + math.copysign(25 if y else 45, x), y + np.sign(y) * 25)
            self._fill(image, _circle(centre, 48, HEIGHT), (12, 12, 12))
        # The lamp is brightest over the middle of the table.
        across, down = (np.linspace(-1, 1, count, dtype=np.float32) ** 2 for count in self.size)
        return (image * (1 - 0.15 * (across + down[:, None]))[..., None]).astype(np.uint8)

    @cached_property
    def _in_front(self):
        inner, outer = self._rectangle(0, HEIGHT), self._rectangle(RAIL, HEIGHT)
        mask = np.zeros(self.size[::-1], bool)
        for n in range(4):
            middle = (inner[n] + inner[n - 1])[:2] / 2
            if (self.eye[:2] - middle) @ middle > 0:
                mask |= self._mask([inner[n - 1], inner[n], outer[n], outer[n - 1]])
        return np.nonzero(mask)

    def _rectangle(self, beyond, height):
        x, y = self.table.width / 2 + beyond, self.table.length / 2 + beyond
        return np.array([(x, -y, height), (-x, -y, height), (-x, y, height), (x, y, height)])

    def _depth(self, place):
        return (np.array([*place, self.table.ball / 2]) - self.eye) @ self._axes[2]

    def _fill(self, image, points, colour):
        corners = np.round(self.project(points) * 16).astype(np.int32)
        cv2.fillPoly(image, [corners], [float(part) for part in colour], cv2.LINE_AA, shift=4)

    def _mask(self, points):
        mask = np.zeros(self.size[::-1], np.uint8)
        self._fill(mask, points, (255,))
        return mask > 127

    def _around(self, image, point):
        """The part of the image round a point, with each pixel's offset from it in ball radii."""
        centre = self.project(point)
        radius = self.lens * self.size[0] * self.table.ball / 2 / self._depth(point[:2])
        left, top = np.maximum(centre - 2 * radius, 0).astype(int)
        part = image[top : top + int(4 * radius), left : left + int(4 * radius)]
        y, x = np.indices(part.shape[:2])
        return part, (x + left - centre[0]) / radius, (y + top - centre[1]) / radius, radius

    def _shade(self, image, place):
        part, x, y, _ = self._around(image, (*place, 0))
        squash = _unit(np.subtract(self.eye, (*place, 0)))[2]
        part[:] = part * (1 - 0.75 * np.clip(2.5 * (1.1 - np.hypot(x, y / squash)), 0, 1))[..., None]

    def _ball(self, image, colour, place):
        centre = np.array([*place, self.table.ball / 2])
        part, x, y, radius = self._around(image, centre)
        normals = np.dstack([x, y, -np.sqrt(np.maximum(1 - x**2 - y**2, 0))])
        lamp = self._axes @ _unit((0, 0.6 * place[1], 2500) - centre)
        halfway = _unit(lamp - np.array([0, 0, 1]))
        lit = (0.6 + 0.4 * np.clip(normals @ lamp, 0, 1))[..., None] * colour
        shine = self.glint * 230 * np.exp(-((x - halfway[0]) ** 2 + (y - halfway[1]) ** 2) / 0.06)
        cover = np.clip((1 - np.hypot(x, y)) * radius + 0.5, 0, 1)[..., None]
        part[:] = part * (1 - cover) + np.minimum(lit + shine[..., None], 255) * cover

    def _hand(self, image, place):
        x, y = place
        out = math.copysign(1, x)
        wrist, shoulder = x + out * 130, out * (self.table.width / 2 + 400)
        arm = [(wrist, y - 55, 70), (shoulder, y - 110, 250), (shoulder, y + 110, 250), (wrist, y + 55, 70)]
        self._fill(image, arm, SLEEVE)
        self._fill(image, _circle((x + out * 60, y), 85, 50), SKIN)
        for spread in (-60, -20, 20, 60):
            tip, root = (x - out * 85, y + 1.4 * spread), (x + out * 20, y + spread)
            finger = [
                (px, py + side, 35) for (px, py), side in ((tip, -14), (tip, 14), (root, 16), (root, -16))
            ]
            self._fill(image, finger, SKIN)


def _circle(centre, radius, height):
    turns = np.linspace(0, 2 * math.pi, 24)
    return [(centre[0] + radius * math.cos(t), centre[1] + radius * math.sin(t), height) for t in turns]


def _unit(vector):
    return vector / np.linalg.norm(vector)


TELEVISION = Studio()

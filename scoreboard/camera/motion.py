"""Sees cheaply, in a small copy of each frame, whether anything has moved and where balls have rolled to."""

from typing import NamedTuple

import cv2
import numpy as np

from scoreboard.camera.edges import edge_points
from scoreboard.camera.view import CORNER_SIGNS, CUSHION_HEIGHT, Array, Viewpoint
from scoreboard.geometry.table import Point

_RADIUS = 4
"""A ball's radius in the small copy is about this many pixels."""

_CHANGE = 0.11
"""A pixel has changed if some channel has, by this share of the cloth's brightness."""

_MOST_SIGHTINGS = 40
_SPECK = np.ones((2, 2), np.uint8)


class Glimpse(NamedTuple):
    """Something of a ball's size where there was none, and how its colour differs from what was there.

    A contrast is a difference of squares, which are roughly the amounts of light. Blur mixes a ball's
    light with the cloth's, so it weakens a contrast and keeps its direction.
    """

    place: Point
    contrast: Array


class Landmarks(NamedTuple):
    """Where the table's edges are in the picture, and the cloth's colour."""

    edges: Array
    cloth: Array


class Glance:
    """Makes and compares the small copies for one view. With no `landmarks` it takes this picture's."""

    def __init__(self, view: Viewpoint, picture: Array, landmarks: Landmarks | None = None) -> None:
        self.view = view
        self._step = max(1, round(view.radius((0, 0)) / _RADIUS))
        margin = 4 * _RADIUS * self._step
        self._origin = np.clip(view.corners.min(0) - margin, 0, np.array(view.size) - 16).astype(int)
        far = np.clip(view.corners.max(0) + margin, self._origin + 16, view.size)
        self._size = np.maximum((far - self._origin) // self._step, 1).astype(int)
        self._bed = np.zeros(self._size[::-1], np.uint8)
        outline = self._shrunk(view.pixels(CORNER_SIGNS * (view.half - 25), CUSHION_HEIGHT))
        cv2.fillConvexPoly(self._bed, np.round(outline).astype(np.int32), (1,))
        inside = np.argwhere(self._bed)
        self._samples = tuple(inside[:: 1 + len(inside) // 600].T)
        self._edges, self.cloth = landmarks or (self._trace(picture), self.colour(self.small(picture)))

    @property
    def landmarks(self) -> Landmarks:
        return Landmarks(self._edges, self.cloth)

    def small(self, picture: Array) -> Array:
        (left, top), (right, bottom) = self._origin, self._origin + self._size * self._step
        return cv2.resize(picture[top:bottom, left:right], self._size.tolist(), interpolation=cv2.INTER_AREA)

    def colour(self, small: Array) -> Array:
        """Gives the colour of most of the table."""
        colour: Array = np.median(small[self._samples], axis=0) if len(self._samples[0]) else np.zeros(3)
        return colour

    def cloth_share(self, small: Array) -> float:
        """Says how much of the table has about the cloth's colour, in any light bright enough to read by."""
        samples = small[self._samples].astype(float)
        brightness = samples.mean(1) / (self.cloth.mean() + 1)
        tints, tint = samples - samples.mean(1, keepdims=True), self.cloth - self.cloth.mean()
        # A grey frame has a faint hue of some kind, so the tint must also be of a like strength.
        least = np.maximum(0.8 * np.linalg.norm(tints, axis=1), 0.4 * np.linalg.norm(tint) * brightness)
        alike = tints @ tint > least * np.linalg.norm(tint)
        return float((alike & (samples.max(1) > 25)).sum() / max(1, len(samples)))

    def edges_lost(self, picture: Array) -> int:
        """Says how many of the table's four edges are mostly not where they were."""
        shifts = np.linalg.norm(self._trace(picture) - self._edges, axis=2)
        return int(((shifts < 0.5 * self._step).mean(1) < 0.3).sum())

    def differs(self, small: Array, earlier: Array) -> bool:
        return bool((self._changed(small, earlier) & self._bed).any())

    def sightings(self, small: Array, earlier: Array) -> list[Glimpse]:
        """Finds what has arrived since an earlier frame, and stands clear of anything as large as an arm."""
        changed = self._changed(small, earlier)
        found = []
        for blob in cv2.findContours(changed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            x, y, width, height = cv2.boundingRect(blob)
            centre = np.array([x + width / 2, y + height / 2]) * self._step + self._origin
            if not self._bed[y + height // 2, x + width // 2]:
                continue
            radius = self.view.radius(self.view.places(centre)) / self._step
            # A quick ball is smeared along its path.
            if min(width, height) < radius or max(width, height) > 7 * radius:
                continue
            rows, columns = np.nonzero(changed[y : y + height, x : x + width])
            now, was = (image[rows + y, columns + x].astype(float) for image in (small, earlier))
            gain = np.linalg.norm(now - self.cloth, axis=1) - np.linalg.norm(was - self.cloth, axis=1)
            core = gain > max(0.6 * gain.max(), 0)
            if (gain > 0).sum() > radius**2:
                pixel = (np.array([columns[core].mean() + x, rows[core].mean() + y]) + 0.5) * self._step
                across, along = self.view.places(pixel + self._origin - 0.5).tolist()
                found.append(Glimpse((across, along), (now**2 - was**2)[gain > 0].mean(0)))
        return found[:_MOST_SIGHTINGS]

    def contrast(self, small: Array, place: Point) -> Array:
        """Says how the ball at this place differs in colour from the cloth."""
        size = round(1.8 * self.view.radius(place) / self._step) + 1
        ball = cv2.getRectSubPix(small, (size, size), self._shrunk(self.view.pixels(place)).tolist())
        contrast: Array = (ball.astype(float) ** 2).mean(axis=(0, 1)) - self.cloth**2
        return contrast

    def _changed(self, small: Array, earlier: Array) -> Array:
        blue, green, red = cv2.split(cv2.absdiff(small, earlier))
        changed = cv2.max(cv2.max(blue, green), red) > max(8, int(_CHANGE * self.cloth.max()))
        return cv2.morphologyEx(changed.astype(np.uint8), cv2.MORPH_OPEN, _SPECK)

    def _trace(self, picture: Array) -> Array:
        corners = self.view.corners
        return np.array(
            [edge_points(picture, corners[n - 1], corners[n], 3 * self._step)[0] for n in range(4)]
        )

    def _shrunk(self, pixels: Array) -> Array:
        shrunk: Array = (pixels - self._origin + 0.5) / self._step - 0.5
        return shrunk

"""Finds what may be balls among whatever is not cloth, by their round outlines and the lamp's glint."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from scoreboard.camera.cloth import Marked
from scoreboard.camera.view import Array

R = 8
"""Each patch of the picture is rescaled until a ball in it has this radius in pixels."""

_Y, _X = np.mgrid[-R - 3 : R + 4, -R - 3 : R + 4].astype(np.float32)
_FROM_CENTRE = np.hypot(_X, _Y)
# A ball's rim mirrors the cloth, so it looks a little smaller than it is.
_RING = np.exp(-0.5 * ((_FROM_CENTRE - 0.95 * R) / 0.8) ** 2)
_RING_COS, _RING_SIN = (_RING * wave(2 * np.arctan2(_Y, _X)) / _RING.sum() for wave in (np.cos, np.sin))
_DISC = ((_FROM_CENTRE < 0.85 * R) / (_FROM_CENTRE < 0.85 * R).sum()).astype(np.float32)
_MOST_PATCHES = 80
_GLINT_WEIGHT = 0.4
_GLINT_SIZE = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (R + 1, R + 1))
_OPPOSITES = [
    ((np.abs(_X) == abs(x)) & (np.abs(_Y) == y) & (x * y == _X * _Y)).astype(np.uint8)
    for x, y in ((5, 0), (5, 2), (4, 4), (2, 5), (0, 5), (-2, 5), (-4, 4), (-5, 2))
]


@dataclass(eq=False)
class Candidate:
    """Something that may be a ball, at a pixel of the cut-down picture.

    `outline` is about 0.5 or more for a ball that stands alone. `glint` is about 0.85 for a glint of the
    usual strength in the usual place, and None if the balls in this picture do not glint.
    """

    pixel: Array
    place: Array
    radius: float
    outline: float
    glint: float | None

    @property
    def score(self) -> float:
        return self.outline + _GLINT_WEIGHT * (self.glint or 0)


class Patch(NamedTuple):
    """A rescaled part of the picture, with the evidence for a ball centred at each of its pixels."""

    corner: Array
    scale: float
    own: Array
    outline: Array
    glint: Array
    fill: Array


def candidates(marked: Marked) -> list[Candidate]:
    """Lists every place where the evidence for a ball peaks, with the strongest first."""
    view, patches = marked.cloth.view, _patches(marked)
    offset, usual = _usual_glint(patches)
    furthest = np.array(view.table.reach) + 0.65 * view.table.ball
    found = []
    for patch in patches:
        glint = np.zeros_like(patch.glint)
        if offset is not None:
            shift = np.column_stack([np.eye(2), -offset])
            glint = np.tanh(1.3 * cv2.warpAffine(patch.glint / usual, shift, glint.shape[::-1]))
        score = patch.outline + _GLINT_WEIGHT * glint
        peaks = (score == cv2.dilate(score, np.ones((5, 5), np.uint8))) & (score > 0.2)
        for y, x in np.argwhere(peaks & patch.own & (patch.fill > 0.15)):
            pixel = patch.corner + _centre(patch.outline, score, x, y) / patch.scale
            place = view.places(pixel + marked.cloth.origin)
            if np.all(np.abs(place) < furthest):
                shine = None if offset is None else float(glint[y, x])
                found.append(Candidate(pixel, place, view.radius(place), float(patch.outline[y, x]), shine))
    return sorted(found, key=lambda candidate: -candidate.score)


def _patches(marked: Marked) -> list[Patch]:
    """Cuts out each group of things that lie close together."""
    cloth, view, thing = marked.cloth, marked.cloth.view, np.maximum(marked.odd, marked.dark)
    is_seed: Array = (cloth.bed | cloth.jaws) * (thing > 0.5)
    solid = cv2.morphologyEx(is_seed, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    grown = cv2.dilate(solid, np.ones((int(view.radius((0, 0)) * 0.7) * 2 + 1,) * 2, np.uint8))
    groups = cv2.findContours(grown, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    level = float(np.linalg.norm(cloth.colour)) + 1
    patches = []
    for group in sorted(groups, key=cv2.contourArea)[-_MOST_PATCHES:]:
        x, y, width, height = cv2.boundingRect(group)
        radius = view.radius(view.places(cloth.origin + np.array([x + width / 2, y + height / 2])))
        scale, corner = R / radius, np.array([x, y]) - radius
        size = (int(width * scale) + 2 * R, int(height * scale) + 2 * R)
        warp = np.column_stack([np.eye(2), -corner]) * scale
        picture = cv2.warpAffine(marked.picture, warp, size, borderMode=cv2.BORDER_REPLICATE)
        own = np.zeros(size[::-1], np.uint8)
        cv2.fillPoly(own, [((group - corner) * scale).astype(np.int32)], (1,))
        odd = cv2.warpAffine(marked.odd, warp, size)
        fill = cv2.filter2D(cv2.warpAffine(thing, warp, size), -1, _DISC)
        patches.append(
            Patch(corner, scale, own > 0, _outline(picture, level), _glint(picture, odd, level), fill)
        )
    return patches


def _outline(picture: Array, level: float) -> Array:
    """Says how much of a ball's circle round each pixel is traced by edges that run along it."""
    smooth = cv2.GaussianBlur(picture.astype(np.float32) / level, (3, 3), 0.7)
    dx, dy = (cv2.Sobel(smooth, -1, *order, scale=1 / 8) for order in ((1, 0), (0, 1)))
    xx, yy, xy = (cv2.transform(part, np.ones((1, 3), np.float32)) for part in (dx * dx, dy * dy, dx * dy))
    # A faint edge counts for nearly as much as a bold one, or the green would be lost against the cloth.
    strength = np.sqrt(xx + yy) + 1e-6
    weight = 1 / (strength * (strength + 0.06))
    result: Array = cv2.filter2D((xx - yy) * weight, -1, _RING_COS) + cv2.filter2D(
        2 * xy * weight, -1, _RING_SIN
    )
    return result


def _glint(picture: Array, odd: Array, level: float) -> Array:
    """Says how much whiter each small spot is than its surroundings.

    White raises even the weakest channel.
    """
    blue, green, red = cv2.split(picture)
    spots = cv2.morphologyEx(np.minimum(np.minimum(blue, green), red), cv2.MORPH_TOPHAT, _GLINT_SIZE)
    # A speck of cloth between dark balls is whiter than they are, so only what is odd may count.
    counted: Array = spots * odd / level
    smooth = cv2.GaussianBlur(counted, (0, 0), 1.4)
    # A cue or a finger is as white on both sides of any point along it, and a glint is not.
    streaks = np.max([cv2.erode(smooth, pair) for pair in _OPPOSITES], axis=0)
    glint: Array = np.maximum(smooth - streaks, 0)
    return glint


def _usual_glint(patches: list[Patch]) -> tuple[Array | None, float]:
    """Learns from the plainest balls where the lamp glints on a ball, and how brightly."""
    seen = []
    for patch in patches:
        x, y = cv2.minMaxLoc(patch.outline * patch.own)[3]
        around = patch.glint[y - R : y + R + 1, x - R : x + R + 1]
        if patch.outline[y, x] > 0.4 and patch.fill[y, x] > 0.6 and around.shape == (2 * R + 1,) * 2:
            around = around * (_FROM_CENTRE[3:-3, 3:-3] < 0.85 * R)
            column, row = cv2.minMaxLoc(around)[3]
            offset = _summit(around, column, row) - R + (x, y) - _summit(patch.outline, x, y)
            seen.append((*offset, around[row, column]))
    if not seen or np.median([strength for _, _, strength in seen]) < 0.08:
        return None, 1
    # A glint hardly shows on a pale ball, so the weak ones would mislead.
    strongest = max(strength for _, _, strength in seen)
    *offset, usual = np.median([one for one in seen if one[2] >= 0.5 * strongest], axis=0)
    return (np.array(offset), float(usual)) if usual > 0.12 else (None, 1)


def _centre(outline: Array, score: Array, x: int, y: int) -> Array:
    """Places a ball by its outline alone if that is plain, since the glint shifts along the table."""
    left, top = max(0, x - 2), max(0, y - 2)
    _, best, _, (column, row) = cv2.minMaxLoc(outline[top : y + 3, left : x + 3])
    return _summit(outline, left + column, top + row) if best > 0.35 else _summit(score, x, y)


def _summit(heights: Array, x: int, y: int) -> Array:
    """Says where a peak is to a fraction of a pixel, from a parabola through its neighbours."""
    if not (0 < x < heights.shape[1] - 1 and 0 < y < heights.shape[0] - 1):
        return np.array([x, y], float)
    lines = heights[y, x - 1 : x + 2], heights[y - 1 : y + 2, x]
    shifts = [(after - before) / max(2 * (2 * peak - before - after), 1e-6) for before, peak, after in lines]
    summit: Array = np.clip(shifts, -0.5, 0.5) + np.array([x, y])
    return summit

"""Decides which candidates are balls, and accounts for whatever else is on the table."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from scoreboard.camera.candidates import Candidate, candidates
from scoreboard.camera.cloth import Cloth, Marked
from scoreboard.camera.view import Array

_NARROWLY = 0.12
"""Something that passes or fails as a ball by less than this is a reason to be unsure."""

_ANGLES = np.linspace(0, 2 * np.pi, 24, endpoint=False)
_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_FACE = np.array(
    [
        (x, y)
        for x in np.linspace(-0.7, 0.7, 11)
        for y in np.linspace(-0.7, 0.7, 11)
        if math.hypot(x, y) < 0.72
    ]
)
"""The points of a ball that its colour is taken from, in radii from its centre."""


@dataclass(eq=False)
class Body:
    """A ball whose colour has been measured, as blue, green and red, but not yet named."""

    candidate: Candidate
    colour: Array
    oddness: float
    gloss: float
    brightness: float


class Census(NamedTuple):
    """What is on the table.

    `clutter` marks what is neither cloth nor ball, such as a hand or a cue. `strays` are the pixels at
    which something may be a ball that was not counted.
    """

    bodies: list[Body]
    clutter: Array
    strays: list[Array]


def census(marked: Marked) -> Census:
    """Counts the balls."""
    cloth, view = marked.cloth, marked.cloth.view
    kept: list[Candidate] = []
    likeness = {}
    for candidate in candidates(marked):
        is_faint = candidate.glint is not None and candidate.glint < 0.35 and candidate.outline < 0.38
        if not is_faint and all(
            math.dist(candidate.place, other.place) > 0.62 * view.table.ball for other in kept
        ):
            likeness[candidate] = _likeness(_measure(marked, candidate, []))
            if likeness[candidate] > 1:
                kept.append(candidate)
    # A knuckle or a watch can pass for a ball, but the rest of the arm gives it away.
    while True:
        clutter = _clutter(marked, kept)
        embedded = [c for c in kept if _is_embedded(c, clutter, cloth)]
        if not embedded:
            break
        kept = [c for c in kept if c not in embedded]
    bodies = [_measure(marked, c, [other for other in kept if other.radius > c.radius]) for c in kept]
    strays = [
        c.pixel
        for c, like in likeness.items()
        if (c not in kept and like > 1 and c.outline > 0.5)
        or (abs(like - 1) < _NARROWLY and not _is_embedded(c, clutter, cloth))
    ]
    return Census(bodies, clutter & cloth.bed, strays + _scraps(clutter, cloth))


def _likeness(body: Body) -> float:
    """How like a ball something is, where 1 is just enough. Its weakest evidence decides."""
    outline, glint = body.candidate.outline, body.candidate.glint
    if glint is None:
        return min(outline / 0.25, body.oddness / 0.7)
    # A gap between shadows can be round too, but only a pale ball may lack a glint.
    by_outline = min(outline / 0.45, body.oddness / 0.7, max(body.brightness / 0.8, glint / 0.45))
    # The green is faint in every respect and a cue's tip is fainter, so here the evidence is added up.
    evidence = body.oddness + 1.5 * outline + glint + min(max(1 - body.brightness, 0), 0.25)
    by_glint = min(glint / 0.45, body.gloss / 0.25, (evidence - 0.75) / 0.85)
    return max(by_outline, by_glint)


def _is_embedded(candidate: Candidate, clutter: Array, cloth: Cloth) -> bool:
    """Whether too much clutter lies round a candidate. The plainer its outline is, the more it may have."""
    around = np.vstack([candidate.pixel + far * candidate.radius * _CIRCLE for far in (1.5, 2)])
    share = _at(clutter, around).sum() / max(1, _at(cloth.baize, around).sum())
    return bool(share > np.interp(candidate.outline, (0.15, 0.4, 0.55), (0.12, 0.3, 0.6)))


def _measure(marked: Marked, candidate: Candidate, nearer: list[Candidate]) -> Body:
    """Measures the part of a ball that neither the cushion nor a nearer ball hides."""
    cloth, points = marked.cloth, candidate.pixel + candidate.radius * _FACE
    seen = (_at(cloth.bed, points) | _at(cloth.pockets, points)) > 0
    for other in nearer:
        if math.dist(other.pixel, candidate.pixel) < 2 * other.radius:
            seen &= np.linalg.norm(points - other.pixel, axis=1) > 1.05 * other.radius
    points = points[seen] if seen.sum() > 8 else points
    colours = _at(marked.picture, points).astype(np.float32)
    whiteness = colours.min(1)
    order = np.argsort(whiteness)
    # The whitest third holds the glint, which has the lamp's colour.
    colour = np.median(colours[order[: len(order) * 2 // 3]], axis=0)
    gloss = (whiteness[order[-4:]].mean() - whiteness[order[len(order) // 2]]) / (
        whiteness[order[-4:]].mean() + 10
    )
    # The green can have the cloth's very colour, but unlike a chalk mark it is darker toward its underside.
    dimness = np.clip((0.9 - _at(marked.shade, points)) / 0.25, 0, 1)
    oddness = np.maximum(_at(marked.odd, points), dimness).mean()
    return Body(
        candidate, colour, float(oddness), float(gloss), float(colour.max() / (cloth.colour.max() + 1))
    )


def _clutter(marked: Marked, balls: list[Candidate]) -> Array:
    """Marks what these balls and their shadows do not explain."""
    odd, dark = (marked.odd > 0.7).astype(np.uint8), (marked.dark > 0.7).astype(np.uint8)
    for ball in balls:
        centre = tuple(np.round(ball.pixel * 16).astype(int).tolist())
        cv2.circle(odd, centre, round(16 * (1.15 * ball.radius + 1)), (0,), -1, shift=4)
        cv2.circle(dark, centre, round(16 * 1.9 * ball.radius), (0,), -1, shift=4)
    clutter: Array = (odd | dark) & marked.cloth.baize
    return clutter


def _scraps(clutter: Array, cloth: Cloth) -> list[Array]:
    """Finds clutter that is thick enough to be part of a ball, and is no part of a person or a cue."""
    radius = cloth.view.radius((0, 0))
    size = max(3, round(0.6 * radius))
    thick = cv2.morphologyEx(
        clutter * cloth.bed, cv2.MORPH_OPEN, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (size, size))
    )
    if not thick.any():
        return []
    groups = cv2.findContours(
        cv2.dilate(clutter, np.ones((5, 5), np.uint8)), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )[0]
    return [
        np.array([x + width / 2, y + height / 2])
        for x, y, width, height in map(cv2.boundingRect, groups)
        if max(width, height) < 3.2 * radius and thick[y : y + height, x : x + width].any()
    ]


def _at(image: Array, points: Array) -> Array:
    x, y = (points + 0.5).astype(int).T
    values: Array = image[np.minimum(y, image.shape[0] - 1), np.minimum(x, image.shape[1] - 1)]
    return values

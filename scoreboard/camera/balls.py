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
_AROUND = np.vstack([far * np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]) for far in (1.5, 2)])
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
    """A ball whose colour has been measured, as blue, green and red, but not yet named.

    `oddness` is how much of it is unlike cloth, `gloss` is how far its whitest part stands out from the
    rest, and `brightness` is a multiple of the cloth's.
    """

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
    measured, likeness = {}, {}
    for candidate in candidates(marked):
        is_faint = candidate.glint is not None and candidate.glint < 0.35 and candidate.outline < 0.38
        if not is_faint and all(
            math.dist(candidate.place, other.place) > 0.62 * view.table.ball for other in kept
        ):
            body = measured[candidate] = _measure(marked, candidate, [])
            likeness[candidate] = _likeness(body)
            if _at(cloth.jaws, candidate.pixel[None])[0]:
                # A pocket's net glints too, so here a ball must also be round and solid.
                likeness[candidate] = min(
                    likeness[candidate], candidate.outline / 0.25, body.oddness**2 / 0.7
                )
            if likeness[candidate] > 1:
                kept.append(candidate)
    # A knuckle or a watch can pass for a ball, but the rest of the arm gives it away.
    while True:
        clutter = _clutter(marked, kept)
        embedded = [c for c in kept if _is_embedded(c, clutter, cloth)]
        if not embedded:
            break
        kept = [c for c in kept if c not in embedded]
    bodies = []
    for c in kept:
        nearer = [o for o in kept if o.radius > c.radius and math.dist(o.pixel, c.pixel) < 1.8 * o.radius]
        bodies.append(_measure(marked, c, nearer) if nearer else measured[c])
    strays = [
        c.pixel
        for c, like in likeness.items()
        if (c not in kept and like > 1 and c.outline > 0.5)
        or (abs(like - 1) < _NARROWLY and not _is_embedded(c, clutter, cloth))
    ]
    return Census(bodies, clutter & cloth.bed, strays + _scraps(clutter, cloth))


def _likeness(body: Body) -> float:
    """Says how like a ball something is, where 1 is just enough. Its weakest evidence decides."""
    outline, glint = body.candidate.outline, body.candidate.glint
    if glint is None:
        return min(outline / 0.25, body.oddness / 0.7)
    # A gap between shadows can be round too, but only a pale ball may lack a glint.
    by_outline = min(outline / 0.45, body.oddness / 0.7, max(body.brightness / 0.8, glint / 0.45))
    # The green is faint in every respect and a cue's tip is fainter, so here the evidence is added up.
    evidence = body.oddness + 1.5 * outline + glint + min(max(1 - body.brightness, 0), 0.25)
    by_glint = min(glint / 0.45, (glint + 1.5 * outline) / 0.76, body.gloss / 0.25, (evidence - 0.75) / 0.85)
    return max(by_outline, by_glint)


def _is_embedded(candidate: Candidate, clutter: Array, cloth: Cloth) -> bool:
    """Says whether too much clutter lies round a candidate.

    The plainer its outline is, the more it may have.
    """
    around = candidate.pixel + candidate.radius * _AROUND
    share = _at(clutter, around).sum() / max(1, _at(cloth.baize, around).sum())
    return bool(share > np.interp(candidate.outline, (0.15, 0.4, 0.55), (0.12, 0.3, 0.6)))


def _measure(marked: Marked, candidate: Candidate, nearer: list[Candidate]) -> Body:
    """Measures the part of a ball that neither the cushion nor a nearer ball hides."""
    cloth, points = marked.cloth, candidate.pixel + candidate.radius * _FACE
    seen = (_at(cloth.bed, points) | _at(cloth.jaws, points)) > 0
    for other in nearer:
        seen &= np.linalg.norm(points - other.pixel, axis=1) > 1.05 * other.radius
    points = points[seen] if seen.sum() > 8 else points
    colours = _at(marked.picture, points).astype(np.float32)
    whiteness = colours.min(1)
    order = np.argsort(whiteness)
    # The whitest third holds the glint, which has the lamp's colour.
    colour = np.sort(colours[order[: len(order) * 2 // 3]], axis=0)[len(order) // 3]
    whitest = whiteness[order[-4:]].mean()
    gloss = (whitest - whiteness[order[len(order) // 2]]) / (whitest + 10)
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
    scraps = []
    for group in groups:
        x, y, width, height = cv2.boundingRect(group)
        # A person is large, and reaches in from the table's edge.
        is_person = max(width, height) > 3.2 * radius and not _at(cloth.baize, group[:, 0]).all()
        if not is_person and thick[y : y + height, x : x + width].any():
            scraps.append(np.array([x + width / 2, y + height / 2]))
    return scraps


def _at(image: Array, points: Array) -> Array:
    x, y = (points + 0.5).astype(int).T
    values: Array = image[np.minimum(y, image.shape[0] - 1), np.minimum(x, image.shape[1] - 1)]
    return values

"""Works out how the table would look if it were bare, and so what stands on it."""

from typing import NamedTuple

import cv2
import numpy as np

from scoreboard.camera.view import CORNER_SIGNS, CUSHION_HEIGHT, Array, Viewpoint

_MOST_RADIUS = 10
"""A picture in which a ball's radius is more pixels than this is shrunk, since it shows nothing more."""

_CELL = 4
"""The millimetres in a pixel of the table's flattened picture."""

_COARSE = 12
"""The light is taken to be even across this many of those pixels."""


class Cloth:
    """The bare table in one view and one light, in a cut of the picture whose top left pixel is `origin`.

    `bed` is 1 wherever a ball could be seen, and `baize` covers the cushions too. Both leave out the
    pockets' `jaws`. `view` fits the picture as it is read, which is smaller than a large original.
    """

    def __init__(self, picture: Array, view: Viewpoint) -> None:
        if (shrink := _MOST_RADIUS / view.radius((0, 0))) < 0.9:
            view = view.resized((round(view.size[0] * shrink), round(view.size[1] * shrink)))
        self.view = view
        margin = 2 * view.radius((0, 0))
        self.origin = np.clip(view.corners.min(0) - margin, 0, np.array(view.size) - 2).astype(int)
        self._end = np.maximum(view.corners.max(0) + margin, self.origin + 2).astype(int)
        self._bare, self.colour = _bare(self._cut(picture), view, self.origin)
        self._power = _dot(self._bare, self._bare) + 1
        self.bed, self.baize, self.jaws = _regions(view, self.origin, self._power.shape)

    def compare(self, picture: Array) -> "Marked":
        """Marks what is not cloth in a picture from this view."""
        cut = self._cut(picture)
        seen = cut.astype(np.float32)
        shade = _dot(seen, self._bare) / self._power
        # A shadow darkens the cloth without changing its colour, and only a thing can much brighten it.
        kept = np.minimum(shade, 1.15)
        left_over = np.maximum(_dot(seen, seen) - kept * (2 * shade - kept) * self._power, 0)
        oddness = np.sqrt(left_over / np.maximum(self._power, 0.5 * float(self.colour @ self.colour) + 1))
        odd, dark = np.clip((oddness - 0.1) / 0.12, 0, 1), np.clip((0.55 - shade) / 0.2, 0, 1)
        return Marked(self, cut, odd, dark, shade)

    def _cut(self, picture: Array) -> Array:
        if picture.shape[1::-1] != self.view.size:
            picture = cv2.resize(picture, self.view.size, interpolation=cv2.INTER_AREA)
        return picture[self.origin[1] : self._end[1], self.origin[0] : self._end[0]]


class Marked(NamedTuple):
    """A cut of a picture, compared with the bare cloth.

    `odd` runs from 0 to 1 as a pixel's colour leaves what cloth could be in any shade, and `dark` does so
    as it nears black. `shade` is its brightness as a share of the bare cloth's.
    """

    cloth: Cloth
    picture: Array
    odd: Array
    dark: Array
    shade: Array


def _bare(cut: Array, view: Viewpoint, origin: Array) -> tuple[Array, Array]:
    """Gives the bare table as the camera would see it, and the cloth's usual colour.

    Seen flat, a table is a smooth pool of light with stripes along its two axes: the cushions, their
    shadows and the baulk line. Medians find the pool and the stripes, and pass over the balls.
    """
    columns, rows = (np.ceil(2 * view.half / _CELL / _COARSE) * _COARSE).astype(int).tolist()
    to_table = np.array(
        [[_CELL, 0, -_CELL * (columns - 1) / 2], [0, _CELL, -_CELL * (rows - 1) / 2], [0, 0, 1]]
    )
    to_cut = (
        np.array([[1, 0, -origin[0]], [0, 1, -origin[1]], [0, 0, 1]]) @ view.plane(CUSHION_HEIGHT) @ to_table
    )
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    flat = cv2.warpPerspective(cut, to_cut, (columns, rows), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    coarse = np.ascontiguousarray(flat[_COARSE // 2 :: _COARSE, _COARSE // 2 :: _COARSE][2:-2, 2:-2])
    colour = np.median(coarse.reshape(-1, 3), axis=0).astype(np.float32)
    pool = _pool_of_light(coarse, colour)
    pool = cv2.resize(cv2.copyMakeBorder(pool, 2, 2, 2, 2, cv2.BORDER_REPLICATE), (columns, rows))
    down = np.median((flat[::16] + np.float32(8)) / (pool[::16] + 8), axis=0)
    across = np.median((flat[:, 8::12] + np.float32(8)) / (pool[:, 8::12] + 8) / down[8::12], axis=1)
    bare = (pool + 8) * down * np.repeat(across[:, None], columns, axis=1) - 8
    return cv2.warpPerspective(bare, to_cut, cut.shape[1::-1], borderMode=cv2.BORDER_REPLICATE), colour


def _pool_of_light(coarse: Array, colour: Array) -> Array:
    """Smooths the cloth's colour over the table, and fills in from round about wherever it is covered."""
    samples = coarse.astype(np.float32)
    lengths = np.linalg.norm(samples, axis=2) + 1
    usual = np.linalg.norm(colour) + 1
    is_cloth = (samples @ colour > 0.96 * lengths * usual) & (lengths > 0.4 * usual)
    pool = np.broadcast_to(colour, samples.shape)
    for spread, tolerance in ((8, 0.25), (4, 0.15), (2, 0.1)):
        weights = cv2.merge([is_cloth.astype(np.float32)] * 3)
        total = cv2.GaussianBlur(samples * weights, (0, 0), spread) + 0.02 * pool
        pool = total / (cv2.GaussianBlur(weights, (0, 0), spread) + 0.02)
        is_cloth = np.linalg.norm(samples - pool, axis=2) < tolerance * np.linalg.norm(pool, axis=2)
    return pool


def _regions(view: Viewpoint, origin: Array, shape: tuple[int, ...]) -> tuple[Array, Array, Array]:
    table = view.table

    def fill(mask: Array, pixels: Array) -> None:
        hull = cv2.convexHull(np.round((pixels - origin) * 16).astype(np.int32))
        cv2.fillConvexPoly(mask, hull, (1,), shift=4)

    bed, baize, pockets = (np.zeros(shape, np.uint8) for _ in range(3))
    noses = CORNER_SIGNS * (table.width / 2, table.length / 2)
    fill(bed, np.vstack([view.pixels(noses, height) for height in (CUSHION_HEIGHT, table.ball)]))
    fill(baize, view.pixels(CORNER_SIGNS * (view.half - 15), CUSHION_HEIGHT))
    turns = np.linspace(0, 2 * np.pi, 16)
    circle = np.column_stack([np.cos(turns), np.sin(turns)]) * table.ball
    for pocket in np.array(table.pockets):
        rim = pocket + np.sign(pocket) * table.ball * (0.2 if pocket[1] else 0.6) + circle * 1.5
        fill(pockets, np.vstack([view.pixels(rim, height) for height in (0, CUSHION_HEIGHT)]))
    return bed & (1 - pockets), (bed | baize) & (1 - pockets), pockets & bed


def _dot(first: Array, second: Array) -> Array:
    return cv2.transform(first * second, np.ones((1, 3), np.float32))

"""Where the camera stands: turns places on the table into pixels, and pixels into places."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from scoreboard.camera.errors import CameraError
from scoreboard.geometry.table import Table

Array = NDArray[Any]

CUSHION_WIDTH, CUSHION_HEIGHT = 54, 38
"""How far the cloth reaches behind a cushion's nose, and how high it is above the bed."""

CORNER_SIGNS = np.array([(1, -1), (-1, -1), (-1, 1), (1, 1)])
"""The order of the corners: the yellow pocket's, the green pocket's, and on round the table, clockwise."""

_LENSES = np.geomspace(0.35, 6, 200)
"""The focal lengths that are tried, in picture widths."""


class Viewpoint:
    """A camera's pose, worked out from the four corners of the cloth, where the cushions meet the wood.

    `misfit` is nought if some lens could make the table look like this, and about 0.1 if it is a tenth
    too long or too askew. `size` is the picture's width and height.
    """

    def __init__(self, corners: ArrayLike, size: tuple[int, int], table: Table) -> None:
        self.corners, self.size, self.table = np.array(corners, float), size, table
        if self.corners.shape != (4, 2) or not np.all(np.abs(self.corners) < 4 * max(size)):
            raise CameraError("Give four corners, each in or near the picture")
        sides = np.roll(self.corners, -1, 0) - self.corners
        following = np.roll(sides, -1, 0)
        if np.any(sides[:, 0] * following[:, 1] - sides[:, 1] * following[:, 0] < 100):
            raise CameraError("The corners must go clockwise round the table, from the yellow pocket")
        self.half = np.array([table.width, table.length]) / 2 + CUSHION_WIDTH
        flat: Array = cv2.getPerspectiveTransform(
            (CORNER_SIGNS * self.half).astype(np.float32), self.corners.astype(np.float32)
        )
        lens, self.misfit = _best_lens(flat, size)
        across, along, origin = (np.linalg.inv(lens) @ flat).T
        scale = np.sqrt(np.linalg.norm(across) * np.linalg.norm(along))
        up = np.cross(across, along)
        up *= scale / np.linalg.norm(up)
        pose = np.column_stack([across, along, up, origin - CUSHION_HEIGHT * up]) / scale
        self._matrix, self._focal = lens @ pose, lens[0, 0]
        self._to_places = np.linalg.inv(self.plane(table.ball / 2))
        self.camera: Array = -np.linalg.solve(pose[:, :3], pose[:, 3])

    @property
    def elevation(self) -> float:
        """Says how many degrees above the centre spot's horizon the camera is."""
        return float(np.degrees(np.arctan2(self.camera[2], np.hypot(*self.camera[:2]))))

    @property
    def is_whole(self) -> bool:
        """Says whether every place that a ball could lie in is in the picture."""
        pixels = self.pixels(CORNER_SIGNS * self.table.reach)
        return bool(np.all((pixels > 0) & (pixels < self.size)))

    def plane(self, height: float) -> Array:
        """Gives the homography from places at this height above the bed to pixels."""
        x, y, z, origin = self._matrix.T
        return np.column_stack([x, y, origin + height * z])

    def pixels(self, places: ArrayLike, height: float | None = None) -> Array:
        """Says where these places are in the picture: at this height, or at that of a ball's centre."""
        return _through(self.plane(self.table.ball / 2 if height is None else height), places)

    def places(self, pixels: ArrayLike) -> Array:
        """Says where balls are whose centres are at these pixels."""
        return _through(self._to_places, pixels)

    def radius(self, place: ArrayLike) -> float:
        """Gives the radius in pixels of a ball at this place."""
        depth = self._matrix[2] @ np.append(place, [self.table.ball / 2, 1])
        return float(self._focal * self.table.ball / 2 / depth)

    def resized(self, size: tuple[int, int]) -> "Viewpoint":
        """Gives the same view in a larger or smaller copy of the picture."""
        return Viewpoint((self.corners + 0.5) * size / self.size - 0.5, size, self.table)

    def turned(self) -> "Viewpoint":
        """Gives the same view with the table's ends exchanged."""
        return Viewpoint(np.roll(self.corners, 2, 0), self.size, self.table)


def _best_lens(flat: Array, size: tuple[int, int]) -> tuple[Array, float]:
    """Chooses the focal length that makes the table's two axes square to each other and equal in scale."""
    centre = (np.array(size) - 1) / 2
    focal = _LENSES[:, None] * max(size)
    across, along = (
        np.column_stack([(axis[:2] - centre * axis[2]) / focal, np.full(len(focal), axis[2])])
        for axis in flat.T[:2]
    )
    lengths = np.linalg.norm(across, axis=1), np.linalg.norm(along, axis=1)
    misfit = np.hypot(np.log(lengths[0] / lengths[1]), (across * along).sum(1) / (lengths[0] * lengths[1]))
    # From straight above every lens fits, so an ordinary one is slightly preferred.
    best = int(np.argmin(misfit + 0.01 * np.log(_LENSES) ** 2))
    f = focal[best, 0]
    return np.array([[f, 0, centre[0]], [0, f, centre[1]], [0, 0, 1]]), float(misfit[best])


def _through(homography: Array, points: ArrayLike) -> Array:
    mapped = np.asarray(points, float) @ homography[:, :2].T + homography[:, 2]
    result: Array = mapped[..., :2] / mapped[..., 2:]
    return result

"""Finds the table in a picture, from the four straight edges of its cloth."""

from itertools import combinations

import cv2
import numpy as np

from scoreboard.camera.errors import CameraError
from scoreboard.camera.view import Array, Viewpoint
from scoreboard.geometry.table import Table

NO_TABLE = "No whole table is in the picture"

_SEARCH_WIDTH = 480
_LEAST_ELEVATION = 14
_MOST_MISFIT = 0.12


def find_view(picture: Array, table: Table) -> Viewpoint:
    """Finds the camera's pose. The black end is taken to be the nearer end, or else the one on the right."""
    height, width = picture.shape[:2]
    step = max(1, round(max(width, height) / _SEARCH_WIDTH))
    if min(width, height) < 100:
        raise CameraError(NO_TABLE)
    small = cv2.resize(picture, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_AREA)
    outline = _cloth_outline(small) * step + (step - 1) / 2
    rough = _corners(_four_lines(outline, 1.2 * step))
    corners = _corners([_sharpen(picture, rough[n - 1], rough[n], 2 * step) for n in range(4)])
    views = [Viewpoint(np.roll(corners, turn, 0), (width, height), table) for turn in range(4)]
    views = [view for view in views if view.misfit < _MOST_MISFIT and view.elevation > _LEAST_ELEVATION]
    if not views:
        raise CameraError(NO_TABLE)
    return max(views, key=lambda view: (view.corners[2:].sum(0) - view.corners[:2].sum(0)) @ (1, 2))


def _cloth_outline(picture: Array) -> Array:
    """Outlines the largest patch that has the hue of the green or blue in the picture's middle."""
    hue, saturation, value = cv2.split(cv2.cvtColor(picture, cv2.COLOR_BGR2HSV))
    height, width = hue.shape
    middle = np.s_[height // 4 : -height // 4, width // 3 : -width // 3]
    # OpenCV's hues are in units of two degrees.
    coloured = (hue[middle] > 35) & (hue[middle] < 115) & (saturation[middle] > 20) & (value[middle] > 20)
    if coloured.mean() < 0.15:
        raise CameraError(NO_TABLE)
    h, s, v = (float(np.median(channel[middle][coloured])) for channel in (hue, saturation, value))
    # A pale cloth's hue wanders with the light. A rich one's does not, and a wide range would let in a cue.
    leeway = np.interp(s, (60, 120), (30, 20))
    cloth = (np.abs(hue.astype(np.float32) - h) < leeway) & (saturation > 0.3 * s) & (value > 0.3 * v)
    # The shadow under a cushion's nose can be black, and would part the cushion's top from the bed.
    mask = cv2.morphologyEx(cloth.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))
    is_not_wood = picture[..., 1] >= picture[..., 2]
    mask = cv2.morphologyEx(mask * is_not_wood, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    patches = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    areas = [cv2.contourArea(patch) for patch in patches]
    if max(areas, default=0) < 0.04 * mask.size:
        raise CameraError(NO_TABLE)
    # An arm or a cue can cut the cloth in two, so any other large patch counts as well.
    points = np.vstack([p[:, 0] for p, area in zip(patches, areas, strict=True) if area > 0.2 * max(areas)])
    inside: Array = points[np.all((points > 0) & (points < (width - 1, height - 1)), axis=1)]
    return inside.astype(np.float32)


def _four_lines(outline: Array, tolerance: float) -> list[Array]:
    """Picks the four lines that most of the outline lies on, clockwise, as (a, b, c) in ax + by + c = 0.

    People and pockets only take bites out of the cloth, so the lines are sought along its convex hull.
    """
    if len(outline) < 100:
        raise CameraError(NO_TABLE)
    hull = cv2.convexHull(outline)[:, 0]
    # Even samples of the outline stand in where something green beside the table has spoilt the hull.
    ends = np.vstack([hull[:: 1 + len(hull) // 40], outline[:: len(outline) // 24]])
    pairs = np.array(list(combinations(ends, 2)))
    pairs = pairs[np.linalg.norm(pairs[:, 0] - pairs[:, 1], axis=1) > 10 * tolerance]
    normals = (pairs[:, 1] - pairs[:, 0])[:, ::-1] * np.array([1, -1], np.float32)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    centre = outline.mean(0)
    normals *= np.where(((pairs[:, 0] - centre) * normals).sum(1, keepdims=True) < 0, -1, 1)
    points = outline[:: 1 + len(outline) // 400]
    beyond = normals @ points.T - (normals * pairs[:, 0]).sum(1, keepdims=True)
    support = (np.abs(beyond) < tolerance).sum(1) - 0.5 * (beyond > 2 * tolerance).sum(1)
    lines = []
    for _ in range(4):
        if len(support) == 0 or support.max() < 0.03 * len(points):
            raise CameraError(NO_TABLE)
        best = int(np.argmax(support))
        lines.append(_fitted(points[np.abs(beyond[best]) < tolerance], normals[best]))
        support[normals @ normals[best] > np.cos(np.radians(25))] = 0
    return sorted(lines, key=lambda line: np.arctan2(line[1], line[0]))


def edge_points(picture: Array, start: Array, end: Array, reach: int) -> tuple[Array, Array]:
    """Traces the cloth's edge near a line, where the green falls fastest going outward, and says how fast."""
    bases = start + np.linspace(0.06, 0.94, 120)[:, None] * (end - start)
    offsets, outward = np.arange(-reach, reach + 0.1, 0.5), _outward(start, end)
    grid = (bases[:, None] + offsets[:, None] * outward).astype(np.float32)
    strips = cv2.remap(picture, grid[..., 0], grid[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    green = cv2.GaussianBlur(strips.astype(np.float32) @ np.array([0, 1, -0.5], np.float32), (5, 3), 1)
    fall = np.maximum(-np.gradient(green, axis=1), 0)
    steepest = fall.max(1)
    weights = np.maximum(fall - 0.6 * steepest[:, None], 0) + 1e-6
    return bases + ((weights * offsets).sum(1) / weights.sum(1))[:, None] * outward, steepest


def _outward(start: Array, end: Array) -> Array:
    dx, dy = (end - start) / np.linalg.norm(end - start)
    return np.array([dy, -dx])


def _sharpen(picture: Array, start: Array, end: Array, reach: int) -> Array:
    """Refits an edge to a fraction of a pixel."""
    points, steepness = edge_points(picture, start, end, reach)
    points, outward = points[steepness >= 0.5 * np.median(steepness)], _outward(start, end)
    line = _fitted(points, outward)
    errors = np.abs(points @ line[:2] + line[2])
    return _fitted(points[errors <= 2.5 * np.median(errors) + 0.1], outward)


def _fitted(points: Array, outward: Array) -> Array:
    dx, dy, x, y = cv2.fitLine(points.astype(np.float32), cv2.DIST_L1, 0, 0.01, 0.01).ravel()
    line = np.array([dy, -dx, dx * y - dy * x], float)
    return line if line[:2] @ outward > 0 else -line


def _corners(lines: list[Array]) -> Array:
    """Says where each line meets the next."""
    crossings = np.cross(lines, np.roll(lines, -1, 0))
    if np.any(crossings[:, 2] < 0.1):
        raise CameraError(NO_TABLE)
    corners: Array = crossings[:, :2] / crossings[:, 2:]
    return corners

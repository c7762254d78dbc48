"""A z-buffer: which triangle each pixel of a pinhole camera sees, with one sample a pixel."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .bvh import STACK_SIZE, Bvh, nearer_child
from .pose import Array
from .rays import NOTHING
from .vectors import Vector, along, column, compiled, corner, cross, dot, minus

_SEAM_PX = 1e-7  # triangles overlap by this much, so that no pixel slips between two


class Lens(NamedTuple):
    """A pinhole camera with square pixels. It looks along its +x, with its +z as image-up."""

    width_px: int
    height_px: int
    fov_rad: float  # across the width
    near_m: float


@compiled
def pixel_rays(lens: Lens, rotation: Array) -> tuple[Vector, Vector, Vector]:
    """Return the top-left pixel's ray, of depth 1, and its change per column and per row."""
    pitch = 2.0 * math.tan(lens.fov_rad / 2) / lens.width_px
    per_column = along((0.0, 0.0, 0.0), column(rotation, 1), -pitch)
    per_row = along((0.0, 0.0, 0.0), column(rotation, 2), -pitch)
    first = along(column(rotation, 0), per_column, (1 - lens.width_px) / 2)
    return along(first, per_row, (1 - lens.height_px) / 2), per_column, per_row


@compiled
def rasterise(
    tree: Bvh, lens: Lens, position_m: Array, rotation: Array
) -> tuple[NDArray[np.int64], Array]:
    """Return each pixel's triangle and its nearness, which is 1 / depth (0 for nothing).

    Near boxes are drawn first, so most of a maze is found to be hidden and is never opened.
    """
    corners, boxes, runs = tree
    seen = np.full((lens.height_px, lens.width_px), NOTHING)
    nearness = np.zeros((lens.height_px, lens.width_px))
    eye = (position_m[0], position_m[1], position_m[2])
    axes = (column(rotation, 0), column(rotation, 1), column(rotation, 2))
    rays = pixel_rays(lens, rotation)
    focal_px = lens.width_px / 2 / math.tan(lens.fov_rad / 2)
    stack = np.zeros(STACK_SIZE, np.int64)
    waiting = 1
    while waiting:
        waiting -= 1
        node = stack[waiting]
        centre, half = _box(boxes, node, eye)
        window, nearest = _project(centre, half, axes, lens, focal_px)
        if not _shows(nearness, window, nearest):
            continue
        first, count = runs[node, 0], runs[node, 1]
        for triangle in range(first, first + count):
            _fill(seen, nearness, corners, triangle, eye, rays, window, 1.0 / lens.near_m)
        if count == 0:
            swap = nearer_child(boxes, first, eye)
            stack[waiting], stack[waiting + 1] = first + 1 - swap, first + swap
            waiting += 2
    return seen, nearness


@compiled
def _box(boxes: Array, node: int, eye: Vector) -> tuple[Vector, Vector]:
    """Return a box's centre, from the eye, and its half sizes."""
    low = (boxes[node, 0], boxes[node, 1], boxes[node, 2])
    size = minus((boxes[node, 3], boxes[node, 4], boxes[node, 5]), low)
    return along(minus(low, eye), size, 0.5), along((0.0, 0.0, 0.0), size, 0.5)


@compiled
def _project(
    centre: Vector, half: Vector, axes: tuple[Vector, Vector, Vector], lens: Lens, focal_px: float
) -> tuple[tuple[int, int, int, int], float]:
    """Return the columns and rows that a box may cover, and its greatest nearness."""
    closest_m, farthest_m = _extent(centre, half, axes[0])
    if farthest_m < lens.near_m:
        return (0, 0, 0, 0), 0.0
    nearest = 1.0 / max(closest_m, lens.near_m)
    scales = (focal_px * nearest, focal_px / farthest_m)
    left, right = _pixels(_extent(centre, half, axes[1]), scales, lens.width_px)
    top, bottom = _pixels(_extent(centre, half, axes[2]), scales, lens.height_px)
    return (left, right, top, bottom), nearest


@compiled
def _extent(centre: Vector, half: Vector, axis: Vector) -> tuple[float, float]:
    reach = dot(half, (abs(axis[0]), abs(axis[1]), abs(axis[2])))
    return dot(centre, axis) - reach, dot(centre, axis) + reach


@compiled
def _pixels(
    extent_m: tuple[float, float], scales: tuple[float, float], size: int
) -> tuple[int, int]:
    middle = (size - 1) / 2
    first = middle - max(extent_m[1] * scales[0], extent_m[1] * scales[1])
    last = middle - min(extent_m[0] * scales[0], extent_m[0] * scales[1])
    return max(math.ceil(first - _SEAM_PX), 0), min(math.floor(last + _SEAM_PX) + 1, size)


@compiled
def _shows(nearness: Array, window: tuple[int, int, int, int], nearest: float) -> bool:
    left, right, top, bottom = window
    for y in range(top, bottom):
        farther = 0
        for step in range(right - left):
            farther += nearness[np.uint64(y), np.uint64(left + step)] < nearest
        if farther:
            return True
    return False


@compiled
def _fill(
    seen: NDArray[np.int64],
    nearness: Array,
    corners: Array,
    triangle: int,
    eye: Vector,
    rays: tuple[Vector, Vector, Vector],
    window: tuple[int, int, int, int],
    clip: float,
) -> None:
    """Draw a triangle. Each edge and the eye span a plane, which cuts every row at one column."""
    a = minus(corner(corners, triangle, 0), eye)
    b = minus(corner(corners, triangle, 1), eye)
    c = minus(corner(corners, triangle, 2), eye)
    normal = cross(minus(b, a), minus(c, a))
    height = dot(normal, a)
    if height >= 0.0:  # seen from behind
        return
    edges = (_ramp(cross(b, a), rays), _ramp(cross(c, b), rays), _ramp(cross(a, c), rays))
    plane = _ramp(along((0.0, 0.0, 0.0), normal, 1.0 / height), rays)
    left, right, top, bottom = window
    for y in range(top, bottom):
        first, last = float(left), right - 1.0
        for start, per_column, per_row in edges:
            inside = start + per_row * y
            if per_column > 0.0:
                first = max(first, -inside / per_column - _SEAM_PX)
            elif per_column < 0.0:
                last = min(last, -inside / per_column + _SEAM_PX)
            elif inside < 0.0:
                last = -1.0
        if first > last:
            continue
        # With no branch and no index that might be negative, several pixels are done at once.
        row, begin = np.uint64(y), math.ceil(first)
        for step in range(math.floor(last) + 1 - begin):
            x = np.uint64(begin + step)
            here, before = plane[0] + plane[1] * (begin + step) + plane[2] * y, nearness[row, x]
            is_nearer = (before < here) & (here <= clip)
            nearness[row, x] = here if is_nearer else before
            seen[row, x] = triangle if is_nearer else seen[row, x]


@compiled
def _ramp(normal: Vector, rays: tuple[Vector, Vector, Vector]) -> Vector:
    """Write `normal . ray` as its value at the first pixel, per column and per row."""
    return dot(normal, rays[0]), dot(normal, rays[1]), dot(normal, rays[2])

"""Rays through the tree. Like a renderer, they pass through the back of a triangle."""

import numpy as np
from numpy.typing import NDArray

from .pose import Array
from .tree import STACK_SIZE, Tree
from .vectors import Vector, along, column, compiled, corner, cross, dot, minus

NOTHING = -1
_SEAM = 1e-9  # triangles overlap by this share, so that no ray slips between two
_NEARLY_ZERO = 1e-30


@compiled
def cast(
    tree: Tree, position_m: Array, rotation: Array, directions: Array, near_m: float, far_m: float
) -> tuple[Array, NDArray[np.int64]]:
    """Return each ray's range (or infinity) and triangle. Directions are in the sensor's frame."""
    corners, boxes, runs = tree
    ranges_m = np.empty(len(directions))
    triangles = np.empty(len(directions), np.int64)
    stack = np.empty(STACK_SIZE, np.int64)
    origin = (position_m[0], position_m[1], position_m[2])
    for ray in range(len(directions)):
        direction = (0.0, 0.0, 0.0)
        for axis in range(3):
            direction = along(direction, column(rotation, axis), directions[ray, axis])
        reach_m, triangle = trace(corners, boxes, runs, stack, origin, direction, near_m, far_m)
        ranges_m[ray] = np.inf if triangle == NOTHING else reach_m
        triangles[ray] = triangle
    return ranges_m, triangles


@compiled
def trace(
    corners: Array,
    boxes: Array,
    runs: NDArray[np.int64],
    stack: NDArray[np.int64],
    origin: Vector,
    direction: Vector,
    near: float,
    far: float,
) -> tuple[float, int]:
    """Find the first triangle between `near` and `far` times `direction`, nearest boxes first."""
    inverse = (
        1.0 / (direction[0] + _NEARLY_ZERO),
        1.0 / (direction[1] + _NEARLY_ZERO),
        1.0 / (direction[2] + _NEARLY_ZERO),
    )
    found, node, waiting = NOTHING, 0, 0
    while True:
        first, count = runs[node, 0], runs[node, 1]
        if count == 0:
            enter_first = _enter(boxes, first, origin, inverse, near, far)
            enter_second = _enter(boxes, first + 1, origin, inverse, near, far)
            if min(enter_first, enter_second) < np.inf:
                swap = int(enter_second < enter_first)
                node = first + swap
                if max(enter_first, enter_second) < np.inf:
                    stack[waiting] = first + 1 - swap
                    waiting += 1
                continue
        for triangle in range(first, first + count):
            reach, u, v = meet(corners, triangle, origin, direction)
            if near < reach < far and u >= -_SEAM and v >= -_SEAM and u + v <= 1.0 + _SEAM:
                far, found = reach, triangle
        if waiting == 0:
            return far, found
        waiting -= 1
        node = stack[waiting]


@compiled
def meet(corners: Array, triangle: int, origin: Vector, direction: Vector) -> Vector:
    """Return where a ray meets the front of a triangle's plane (Moller and Trumbore's method).

    That is its reach, or infinity, and its shares of the way to the second and third corners.
    """
    start = corner(corners, triangle, 0)
    edge_u = minus(corner(corners, triangle, 1), start)
    edge_v = minus(corner(corners, triangle, 2), start)
    across = cross(direction, edge_v)
    facing = dot(edge_u, across)
    if facing <= 0.0:
        return np.inf, 0.0, 0.0
    offset = minus(origin, start)
    lever = cross(offset, edge_u)
    scale = 1.0 / facing
    return dot(edge_v, lever) * scale, dot(offset, across) * scale, dot(direction, lever) * scale


@compiled
def _enter(
    boxes: Array, node: int, origin: Vector, inverse: Vector, near: float, far: float
) -> float:
    """Return where a ray enters a node's box, or infinity if it misses."""
    for axis in range(3):
        low = (boxes[node, axis] - origin[axis]) * inverse[axis]
        high = (boxes[node, axis + 3] - origin[axis]) * inverse[axis]
        near, far = max(near, min(low, high)), min(far, max(low, high))
    return near if near <= far + _SEAM else np.inf

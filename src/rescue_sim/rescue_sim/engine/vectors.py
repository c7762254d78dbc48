"""Vector arithmetic on tuples, which compiled code keeps in registers; arrays would allocate."""

import math

from numba import njit

from .pose import Array

Vector = tuple[float, float, float]

# The NumPy error model divides by zero without raising, which keeps checks out of inner loops.
compiled = njit(cache=True, error_model="numpy")


@compiled
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@compiled
def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@compiled
def minus(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@compiled
def along(start: Vector, direction: Vector, length: float) -> Vector:
    return (
        start[0] + direction[0] * length,
        start[1] + direction[1] * length,
        start[2] + direction[2] * length,
    )


@compiled
def unit(a: Vector) -> Vector:
    scale = 1.0 / math.sqrt(dot(a, a))
    return a[0] * scale, a[1] * scale, a[2] * scale


@compiled
def column(matrix: Array, index: int) -> Vector:
    return matrix[0, index], matrix[1, index], matrix[2, index]


@compiled
def corner(corners: Array, triangle: int, index: int) -> Vector:
    return corners[triangle, index, 0], corners[triangle, index, 1], corners[triangle, index, 2]

"""The triangles of the simple shapes that a field is built from."""

import math

import numpy as np

from ..engine.physics import Collider
from ..engine.pose import Array, Pose

_ROUND_SIDES = 16


def skin(solid: Collider) -> Array:
    """Return the triangles, anticlockwise from outside. An ellipsoid is drawn as a cylinder."""
    unit = _BOX if solid.shape == "box" else _CYLINDER
    return (unit * solid.size_m / 2) @ solid.pose.rotation.T + solid.pose.position_m


def sheet(pose: Pose, size_m: tuple[float, float]) -> tuple[Array, Array]:
    """Return the triangles and texture points of a sheet that faces its +x, with +z as up."""
    uv = np.array([[(0, 1), (1, 1), (1, 0)], [(0, 1), (1, 0), (0, 0)]], float)
    corners = np.dstack([np.zeros((2, 3)), (uv - 0.5) * (size_m[0], -size_m[1])])
    return corners @ pose.rotation.T + pose.position_m, uv


def _prism(outline: Array) -> Array:
    low, high = (np.column_stack([outline, np.full(len(outline), z)]) for z in (-1.0, 1.0))
    triangles = []
    for i in range(len(outline)):
        triangles += [(low[i - 1], low[i], high[i]), (low[i - 1], high[i], high[i - 1])]
    for i in range(2, len(outline)):
        triangles += [(high[0], high[i - 1], high[i]), (low[0], low[i], low[i - 1])]
    return np.array(triangles)


_BOX = _prism(np.array([(1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0)]))
_ANGLES = np.linspace(0, math.tau, _ROUND_SIDES, endpoint=False)
_CYLINDER = _prism(np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]))

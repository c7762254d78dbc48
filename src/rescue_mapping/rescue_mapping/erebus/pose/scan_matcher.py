"""Scan matching measures how far the robot moved, by laying a scan over an earlier one.

This is a short form of the point-to-line iterative closest point (ICP) method.
1. Place the new hits where the wheels say that they are.
2. Pair each hit with the wall that the earlier scan saw in the same direction.
3. Find the shift that best closes the gaps (least squares). Do it again with only the close pairs.
Full ICP finds new pairs in each round, and seeks the heading too. The inertial unit gives us that.
Read more in Censi, "An ICP variant using a point-to-line metric" (2008).
"""

import numpy as np

from rescue_core.geometry import Floats, Pose, dots
from rescue_core.scan import Scan

MAX_RANGE_M = 0.6  # farther out, a slight tilt turns the floor into a wall
COARSE_GATE_M = 0.027  # more than the wheels can be wrong by between two matches
FINE_GATE_M = 0.004
SAME_WALL_COSINE = 0.8
WHEEL_WEIGHT = 2.0  # the wheels' guess counts as this many hits
RAY_STRIDE = 2
_WHEEL_PRIOR = WHEEL_WEIGHT * np.eye(2)


def match_scans(scan: Scan, guess: Pose, earlier: Scan) -> tuple[Floats, Floats]:
    """Return the correction to `guess`, a pose in the earlier scan's frame, and its doubt.

    The doubt is a 2 x 2 matrix: near 0 along a direction that the walls fix, and near 1 where
    only the wheels speak, as down a long corridor.
    """
    rays = np.flatnonzero(_usable(scan))[::RAY_STRIDE]
    points_m = guess.to_map(scan.surface.points_m[rays])
    partners = earlier.rays_toward(points_m)
    normals = earlier.surface.normals[partners]
    gaps_m = dots(earlier.surface.points_m[partners] - points_m, normals)
    agree = dots(scan.surface.normals[rays] @ guess.rotation.T, normals) > SAME_WALL_COSINE
    paired = _usable(earlier)[partners] & agree

    correction_m = np.zeros(2)
    for gate_m in (COARSE_GATE_M, FINE_GATE_M):
        inliers = normals * (paired & (abs(gaps_m - normals @ correction_m) < gate_m))[:, None]
        spread = invert(inliers.T @ inliers + _WHEEL_PRIOR)
        correction_m = spread @ (gaps_m @ inliers)
    return correction_m, WHEEL_WEIGHT * spread


def _usable(scan: Scan) -> np.ndarray:
    return scan.surface.flat & (scan.reach_m < MAX_RANGE_M)


def invert(matrix: Floats) -> Floats:
    """Invert a 2 x 2 matrix, in a tenth of NumPy's time."""
    (a, b), (c, d) = matrix.tolist()
    return np.array([[d, -b], [-c, a]]) / (a * d - b * c)

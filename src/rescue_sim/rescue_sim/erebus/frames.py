"""Between Webots' frame (y up, floor at -0.03) and the engine's, which is ROS's `map`."""

import math

import numpy as np

from ..engine.pose import Array, Pose
from .worlds.model import Placement
from .worlds.solids import FLOOR_Y_M, Vector

MAP_FROM_WEBOTS = np.array([[1.0, 0.0, 0.0], [0.0, 0.0, -1.0], [0.0, 1.0, 0.0]])
_QUARTER_TURN_RAD = math.pi / 2  # Webots' yaw 0 faces the map's +y


def to_map(points_m: Array | Vector) -> Array:
    """Convert one Webots point, or any array of them."""
    return np.asarray(points_m) @ MAP_FROM_WEBOTS.T - (0.0, 0.0, FLOOR_Y_M)


def to_webots(point_m: Array) -> Vector:
    """Convert one map point."""
    x, y, z = point_m.tolist()
    return x, z + FLOOR_Y_M, -y


def direction_to_webots(vector: Array) -> Vector:
    """Convert a velocity or any other direction."""
    x, y, z = vector.tolist()
    return x, z, -y


def webots_yaw(quaternion_wxyz: Array) -> float:
    """Return Webots' yaw for an orientation in the map."""
    w, x, y, z = quaternion_wxyz.tolist()
    heading_rad = math.atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z))
    return math.remainder(heading_rad - _QUARTER_TURN_RAD, math.tau)


def pose_of(placement: Placement) -> Pose:
    """Return the map pose of a robot that stands at a Webots place."""
    return Pose.on_floor(placement.x, -placement.z, placement.yaw_rad + _QUARTER_TURN_RAD)

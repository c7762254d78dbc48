"""Poses and angles in the plane."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Ints = NDArray[np.intp]


def wrap_angle(angle_rad: float) -> float:
    """Return the same direction between -pi and pi."""
    return math.remainder(angle_rad, math.tau)


def unit_vector(angle_rad: float) -> Floats:
    return np.array([math.cos(angle_rad), math.sin(angle_rad)])


def lengths(vectors: Floats) -> Floats:
    """Return the length of each plane vector along the last axis."""
    return np.sqrt(vectors[..., 0] ** 2 + vectors[..., 1] ** 2)


def dots(a: Floats, b: Floats) -> Floats:
    """Return the dot product of each pair of plane vectors along the last axis."""
    return a[..., 0] * b[..., 0] + a[..., 1] * b[..., 1]


class Pose(NamedTuple):
    """Where the robot stands, and which way it faces."""

    x_m: float
    y_m: float
    yaw_rad: float

    @classmethod
    def at(cls, position_m: Floats, yaw_rad: float) -> "Pose":
        return cls(float(position_m[0]), float(position_m[1]), yaw_rad)

    @property
    def position_m(self) -> Floats:
        return np.array([self.x_m, self.y_m])

    @property
    def rotation(self) -> Floats:
        cos, sin = math.cos(self.yaw_rad), math.sin(self.yaw_rad)
        return np.array([[cos, -sin], [sin, cos]])

    def to_map(self, points_m: Floats) -> Floats:
        """Take points from the robot's frame to the frame that this pose is given in."""
        return points_m @ self.rotation.T + self.position_m

    def to_robot(self, points_m: Floats) -> Floats:
        return (points_m - self.position_m) @ self.rotation

    def driven(self, step_m: float, turn_rad: float) -> "Pose":
        """Return the pose after a short step forward, during which it turns left by so much."""
        x_m, y_m, yaw_rad = self
        cos, sin = math.cos(yaw_rad + turn_rad / 2), math.sin(yaw_rad + turn_rad / 2)
        return Pose(x_m + step_m * cos, y_m + step_m * sin, wrap_angle(yaw_rad + turn_rad))

    def distance_to(self, point_m: Floats) -> float:
        return math.hypot(point_m[0] - self.x_m, point_m[1] - self.y_m)

    def bearing_to(self, point_m: Floats) -> float:
        """Return how far to turn left to face the point."""
        return wrap_angle(math.atan2(point_m[1] - self.y_m, point_m[0] - self.x_m) - self.yaw_rad)

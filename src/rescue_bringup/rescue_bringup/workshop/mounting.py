"""Measures how the IMU is mounted, from where it feels gravity in three poses.

1. Stand level, and again after a half turn. The mean of the two is the robot's up, on any floor.
2. Lift the nose. Gravity swings about the robot's left, which with up gives all three axes.
Read more under "TRIAD method".
"""

import math
import warnings
from collections.abc import Sequence

import numpy as np
from scipy.spatial.transform import Rotation

from rescue_bringup.workshop.rig import Rig, Trouble
from rescue_bringup.workshop.robot_file import Changes
from rescue_core.geometry import Floats
from rescue_drivers.maze.attitude import ImuSample

_LIFT_DEG, _LEAST_LIFT_DEG = 25, 10
_MOST_SLOPE_DEG = 3
_MOST_SHAKE_DEG = 2
_LISTEN_S = 1.0


def imu(rig: Rig) -> Changes:
    rig.request("Stand the robot on level floor.", lambda bench: bench.stand_on("white"))
    first = feel_up(rig)
    rig.request("Turn it half round, on the same spot.", lambda bench: bench.stand_on("white", 180))
    second = feel_up(rig)
    if (slope_deg := angle_deg(first, second) / 2) > _MOST_SLOPE_DEG:
        raise Trouble(f"the floor slopes by {slope_deg:.0f} degrees: find a level one")
    up = _unit(first + second)
    left = feel_left(rig, second)
    forward = _unit(np.cross(left, up))
    # The driver has already turned the readings by the file's angles.
    rotation = np.array([forward, np.cross(up, forward), up]) @ rig.robot.imu.rotation
    with warnings.catch_warnings(action="ignore"):  # of gimbal lock, in which any answer is right
        angles_deg = Rotation.from_matrix(rotation).as_euler("ZYX", degrees=True).tolist()
    keys = "yaw_deg", "pitch_deg", "roll_deg"
    return {("imu", key): round(a, 1) + 0.0 for key, a in zip(keys, angles_deg, strict=True)}


def feel_up(rig: Rig) -> Floats:
    """Return which way is up, in the axes that the robot file gives the IMU."""
    samples = [sample for sample in rig.sample(rig.imu.sample, _LISTEN_S) if sample]
    if not samples:
        raise Trouble(f"imu: {rig.imu.health().message}")
    ups = ups_of(samples)
    up = _unit(np.median(ups, axis=0))
    if max(angle_deg(up, other) for other in ups) > _MOST_SHAKE_DEG:
        raise Trouble("the robot moved while it was measured: keep it still")
    return up


def feel_left(rig: Rig, level: Floats) -> Floats:
    """Have the nose lifted, and return the robot's left in those axes. `level` is up before it."""
    words = f"Prop up its front by about {_LIFT_DEG} degrees, with both rear wheels on the floor."
    rig.request(words, lambda bench: bench.lift_nose(_LIFT_DEG))
    lifted = feel_up(rig)
    if (lift_deg := angle_deg(level, lifted)) < _LEAST_LIFT_DEG:
        raise Trouble(f"it felt a lift of only {lift_deg:.0f} degrees: lift the front higher")
    return _unit(np.cross(level, lifted))


def ups_of(samples: Sequence[ImuSample]) -> Floats:
    quaternions_xyzw = np.roll([sample.quaternion for sample in samples], -1, axis=1)
    return np.asarray(Rotation.from_quat(quaternions_xyzw).as_matrix()[:, 2])


def angle_deg(first: Floats, second: Floats) -> float:
    return math.degrees(math.atan2(np.linalg.norm(np.cross(first, second)), np.dot(first, second)))


def _unit(vector: Floats) -> Floats:
    return vector / np.linalg.norm(vector)

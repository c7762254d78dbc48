"""The rays that a spinning lidar has measured since its last message."""

from typing import Any, NamedTuple

import numpy as np

from rescue_core.geometry import Floats
from rescue_core.maze.robot import Lidar


class Sweep(NamedTuple):
    """About one turn, from any bearing, with the newest ray first. It is empty without news."""

    bearings_rad: Floats  # from the lidar's place on the robot: 0 is ahead, and left is positive
    ranges_m: Floats  # -inf is too close, +inf beyond the range, and NaN no echo
    ages_s: Floats  # how long before the tick each ray was measured


def sweep_from(message: Any, lidar: Lidar) -> Sweep:
    """A `LaserScan`'s ray i has the stamp plus i times `time_increment`, which is negative."""
    index = np.arange(len(message.ranges))
    return Sweep(
        lidar.yaw_rad + message.angle_min + index * message.angle_increment,
        np.asarray(message.ranges, np.float64),
        lidar.delay_s - index * message.time_increment,
    )

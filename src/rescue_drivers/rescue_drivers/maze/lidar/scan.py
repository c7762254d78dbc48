"""Rays at even steps, as a `LaserScan` holds them."""

import math
from typing import NamedTuple

import numpy as np

from rescue_core.geometry import Floats
from rescue_core.maze.robot import Lidar


class Scan(NamedTuple):
    """The newest ray comes first. The lidar turns clockwise, so older ones lie to its left."""

    first_rad: float  # counter-clockwise from the lidar's zero mark
    step_rad: float
    ranges_m: Floats  # -inf is too close, +inf beyond the range, and NaN no echo
    step_s: float  # how much older each ray is than the one before it


NO_SCAN = Scan(0.0, 0.0, np.empty(0), 0.0)


def within_limits(ranges_m: Floats, lidar: Lidar) -> Floats:
    """Mark ranges as ROS does (REP 117). Lidars and their drivers write 0 for no echo."""
    cases = [ranges_m == 0, ranges_m < lidar.min_range_m, ranges_m > lidar.max_range_m]
    return np.select(cases, [math.nan, -math.inf, math.inf], ranges_m)

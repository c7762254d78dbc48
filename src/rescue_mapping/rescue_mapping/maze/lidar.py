"""Reads a spinning lidar as a ring of range sensors, so that SLAM serves both kinds of robot.

1. De-skewing: the robot moves during a sweep, so each ray is drawn from where it then was.
2. Each virtual sensor looks along a strip of floor, and reports the nearest cluster of points.
The two front strips cover the robot's whole width, so no obstacle can hide between them.
"""

import math
from collections import deque

import numpy as np

from rescue_core.geometry import Floats, Pose
from rescue_core.maze.robot import Body, Lidar, Tof
from rescue_core.maze.sweep import Sweep
from rescue_mapping.maze.odometry import Odometry

_TRAIL_TICKS = 10
_STALE_S = 0.35
_REACH_M = 0.8
_INSET_M, _HALF_STRIP_M = 0.022, 0.012
_CLUSTER_POINTS, _CLUSTER_M = 3, 0.03  # fewer points are ghosts, between an edge and a far wall


class LidarRanges:
    def __init__(self, lidar: Lidar, body: Body) -> None:
        ahead_m, aside_m = body.length_m / 2 - _INSET_M, body.width_m / 2 - _INSET_M
        places = {
            "front_left": (ahead_m, aside_m, 0),
            "front_right": (ahead_m, -aside_m, 0),
            "left_front": (ahead_m, aside_m, 90),
            "left_rear": (-ahead_m, aside_m, 90),
            "right_front": (ahead_m, -aside_m, -90),
            "right_rear": (-ahead_m, -aside_m, -90),
            "back": (-ahead_m, 0.0, 180),
        }
        self.tofs = tuple(
            Tof(name=f"lidar_{name}", x_m=x_m, y_m=y_m, z_m=lidar.z_m, yaw_deg=yaw_deg, channel=0)
            for name, (x_m, y_m, yaw_deg) in places.items()
        )
        self._lidar, self._half_width_m = lidar, body.width_m / 2
        self._trail: deque[tuple[float, float, float, float]] = deque(maxlen=_TRAIL_TICKS)
        self._points_m, self._swept_s = np.zeros((0, 2)), -math.inf

    def update(self, time_s: float, odometry: Odometry, sweep: Sweep | None) -> list[float]:
        """Return what `tofs` would have read when the gyro was."""
        self._trail.append((time_s - odometry.delay_s, *odometry.pose))
        if sweep and len(sweep.ranges_m):
            present = time_s + 1e-6, *odometry.ahead(odometry.pose)
            self._points_m, self._swept_s = self._deskewed_m(sweep, present), time_s
        if time_s - self._swept_s > _STALE_S:
            return [math.nan] * len(self.tofs)
        points_m = odometry.pose.to_robot(self._points_m)
        return [self._range_m(tof, points_m) for tof in self.tofs]

    def _deskewed_m(self, sweep: Sweep, present: tuple[float, ...]) -> Floats:
        is_near = np.abs(sweep.ranges_m) < _REACH_M
        bearings_rad, ranges_m, ages_s = (column[is_near] for column in sweep)
        times_s, xs_m, ys_m, yaws_rad = np.transpose([*self._trail, present])
        x_m, y_m, yaw_rad = (
            np.interp(times_s[-1] - ages_s, times_s, column)
            for column in (xs_m, ys_m, np.unwrap(yaws_rad))
        )
        ahead_m = self._lidar.x_m + ranges_m * np.cos(bearings_rad)
        left_m = self._lidar.y_m + ranges_m * np.sin(bearings_rad)
        cos, sin = np.cos(yaw_rad), np.sin(yaw_rad)
        return np.column_stack(
            [x_m + cos * ahead_m - sin * left_m, y_m + sin * ahead_m + cos * left_m]
        )

    def _range_m(self, tof: Tof, points_m: Floats) -> float:
        along_m, across_m = Pose(tof.x_m, tof.y_m, tof.yaw_rad).to_robot(points_m).T
        if tof.yaw_deg:
            is_in_strip = np.abs(across_m) < _HALF_STRIP_M
        else:
            half_m = self._half_width_m / 2
            is_in_strip = np.abs(points_m[:, 1] - math.copysign(half_m, tof.y_m)) < half_m
        along_m = np.sort(along_m[is_in_strip & (along_m > 0)])
        if len(along_m) < _CLUSTER_POINTS:
            return math.inf
        cluster_m = along_m[np.abs(along_m - along_m[_CLUSTER_POINTS - 1]) < _CLUSTER_M]
        return float(cluster_m[len(cluster_m) // 2])

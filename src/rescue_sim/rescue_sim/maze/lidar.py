"""What a spinning lidar measures, with the faults of the real part."""

import math

import numpy as np
from scipy.spatial.transform import Rotation

from rescue_core.maze.robot import Lidar

from ..engine.pose import Array, Pose
from ..engine.scene import Scene
from .conditions import Conditions
from .scenery import WHITE_FLOOR

_REACH_M = 12.0  # on a white wall; a dark or slanted one has to be nearer
_RAYS_FROM_ONE_PLACE = 48  # in their 10 ms the robot drives 3 mm
_MOUNTING_ERROR_RAD = math.radians(0.4)
_OFFSET_M = 0.004
_NOISE_M, _NOISE_SHARE = 0.003, 0.005
_EDGE_M = 0.05
_GHOSTS_AT_EDGES, _STRAYS, _DROPOUTS = 0.3, 0.001, 0.01  # shares of the rays


class SpinningLidar:
    """Its rays tilt with the robot, so they pass over low walls and run into the floor."""

    def __init__(self, mount: Lidar, scene: Scene, start: Pose, conditions: Conditions) -> None:
        self._scene, self._noise = scene, conditions.noise
        self._random = random = conditions.random_for("lidar")
        askew = Rotation.from_rotvec(random.normal(0, _MOUNTING_ERROR_RAD * self._noise, 3))
        level = Pose.on_floor(mount.x_m, mount.y_m, mount.yaw_rad, mount.z_m)
        self._mount = Pose(level.position_m, level.rotation @ askew.as_matrix())
        self._offset_m = random.normal(0, _OFFSET_M * self._noise)
        self._nearest_m = mount.min_range_m
        self._last = start.carry(*self._mount)

    def read_m(self, robot: Pose, bearings_rad: Array) -> Array:
        """Measure rays one after the other, on the way from the last call's pose to this one.

        A ray without an echo gives 0.
        """
        ranges_m = self._trace_m(robot.carry(*self._mount), bearings_rad)
        chance, share = self._random.random((2, len(ranges_m)))
        # A ray that falls on an edge gets light from both sides, and reads somewhere in between.
        before_m = np.concatenate([ranges_m[:1], ranges_m[:-1]])
        is_edge = (abs(ranges_m - before_m) > _EDGE_M) & (ranges_m * before_m > 0)
        is_ghost = is_edge & (chance < _GHOSTS_AT_EDGES * self._noise)
        ranges_m += is_ghost * share * (before_m - ranges_m)
        ranges_m *= np.where(chance < _STRAYS * self._noise, share, 1)
        is_heard = (ranges_m >= self._nearest_m) & (chance < 1 - _DROPOUTS * self._noise)
        spread_m = np.hypot(_NOISE_M, _NOISE_SHARE * ranges_m) * self._noise
        ranges_m += self._offset_m + spread_m * self._random.standard_normal(len(ranges_m))
        return np.maximum(ranges_m, 0) * is_heard

    def _trace_m(self, pose: Pose, bearings_rad: Array) -> Array:
        last, self._last, count = self._last, pose, len(bearings_rad)
        done = np.arange(1, count + 1)[:, None] / count
        flat = np.column_stack([np.cos(bearings_rad), np.sin(bearings_rad)])
        rays = flat @ last.rotation.T[:2] * (1 - done) + flat @ pose.rotation.T[:2] * done
        rays /= np.linalg.norm(rays, axis=1, keepdims=True).clip(min=1e-9)
        places_m = last.position_m + done * (pose.position_m - last.position_m)
        ranges_m, echoes, upright = np.empty(count), np.empty((count, 3)), np.eye(3)
        for first in range(0, count, _RAYS_FROM_ONE_PLACE):
            some = slice(first, end := min(first + _RAYS_FROM_ONE_PLACE, count))
            eye = Pose(places_m[(first + end) // 2], upright)
            ranges_m[some], echoes[some] = self._scene.echoes(eye, rays[some], _REACH_M)
        return np.where(echoes[:, 0] / WHITE_FLOOR > (ranges_m / _REACH_M) ** 2, ranges_m, 0.0)

"""A Kalman filter fuses the wheels, the lidar and the GPS into one position.

1. Predict: the wheels move the position. Every 1 or 2 cm, scan matching corrects that move
   against an earlier scan, the keyframe. Then the variance, which says how unsure we are, grows.
2. Update: the GPS pulls the position toward its fix by the Kalman gain, and the variance shrinks.
The state is only x and y, because the inertial unit gives the heading. If a gyro gives it instead,
the walls correct its drift (`wall_compass.py`). When the referee moves the robot, the filter starts
again from the centre of that tile.
Read more in Thrun, Burgard and Fox, "Probabilistic Robotics", chapter 3.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from rescue_core.erebus.rules import snap_to_tile_centre
from rescue_core.geometry import Floats, Pose, unit_vector, wrap_angle
from rescue_core.scan import Scan
from rescue_core.settings import setting
from rescue_mapping.erebus.pose.scan_matcher import invert, match_scans
from rescue_mapping.erebus.pose.wall_compass import heading_error_rad

KEYFRAME_SPACING_M = 0.04  # errors add up once a keyframe, not once a tick
MATCH_SPACING_M = 0.009  # the wheels are good enough for a shorter stretch
# They are good for longer while no wall is near, and the last match found no slip.
_GRIPPING_SPACING_M, _NEAR_WALL_M, _LEAST_SLIP_M = 0.017, 0.044, 0.0015
SKID_M_RAD = 0.005  # turning on the spot shifts the robot a little
JUMP_M = 0.04  # a GPS fix this far off means that the referee has moved the robot
BLIND_DRIFT = 12.0  # how many times faster the estimate drifts where the lidar cannot help
_COMPASS_GAIN = 0.2  # the share of the heading's error that one look at the walls removes


@dataclass(frozen=True)
class PoseSettings:
    gps_noise_m: float = setting(0.003, "Standard deviation of a GPS fix, in m.", (1e-4, 0.01))
    drift_m: float = setting(0.001, "Drift of lidar odometry over one metre, in m.", (1e-5, 0.1))


@dataclass(frozen=True)
class Readings:
    """One tick of sensors."""

    travel_m: float  # forward by the wheels, since the last tick
    yaw_rad: float
    gps_m: Floats  # of the robot's centre
    scan: Scan
    was_moved: bool = False  # the referee announced a lack of progress


class PoseEstimator:
    """The Kalman filter. At rest nothing drifts, so it simply averages the GPS."""

    def __init__(self, settings: PoseSettings, first: Readings, yaw_drifts: bool = False) -> None:
        self._settings = settings
        self._yaw_drifts = yaw_drifts
        self._gps_noise_m2 = np.eye(2) * settings.gps_noise_m**2
        self._last_travel_m = 0.0
        self._slip_m = math.inf
        self.odometry = Pose(0.0, 0.0, 0.0)  # drifts, but never jumps
        self._snap_to_tile(first)

    def start_anywhere(self, readings: Readings) -> None:
        """For a start in mid-match, when the robot need not be on a tile's centre."""
        self.pose = Pose.at(readings.gps_m, readings.yaw_rad)
        self._variance_m2 = self._gps_noise_m2.copy()

    def start_ahead(self, rolled_m: float) -> None:
        """For a robot that rolled straight ahead before its first readings."""
        self.pose = Pose.at(self.pose.to_map(np.array([rolled_m, 0.0])), self.pose.yaw_rad)

    def update(self, readings: Readings) -> None:
        if readings.was_moved or self.pose.distance_to(readings.gps_m) > JUMP_M:
            self._snap_to_tile(readings)
        else:
            self._predict(replace(readings, yaw_rad=readings.yaw_rad + self.yaw_correction_rad))
            self._correct(readings.gps_m)
        self._last_travel_m = readings.travel_m

    def _snap_to_tile(self, readings: Readings) -> None:
        """The referee always sets the robot on a tile's centre, but leaves its motors running."""
        self.pose = Pose.at(snap_to_tile_centre(readings.gps_m), readings.yaw_rad)
        self.yaw_correction_rad = 0.0  # to add to the readings' heading
        rolled_m = abs(readings.travel_m) + abs(self._last_travel_m)
        self._variance_m2 = np.eye(2) * rolled_m**2
        self._set_keyframe(readings.scan)

    def _set_keyframe(self, scan: Scan) -> None:
        self._keyframe = scan
        self._keyframe_yaw_rad = self.pose.yaw_rad
        self._from_keyframe_m = np.zeros(2)
        self._unchecked_m = 0.0

    def _predict(self, readings: Readings) -> None:
        turn_rad = wrap_angle(readings.yaw_rad - self.pose.yaw_rad)
        step_m = readings.travel_m * unit_vector(self.pose.yaw_rad + turn_rad / 2)
        self._unchecked_m += abs(readings.travel_m) + abs(turn_rad) * SKID_M_RAD
        has_stopped = self._unchecked_m and not readings.travel_m
        grips = self._slip_m < _LEAST_SLIP_M and readings.scan.reach_m.min() > _NEAR_WALL_M
        spacing_m = _GRIPPING_SPACING_M if grips else MATCH_SPACING_M
        is_matched = self._unchecked_m > spacing_m or has_stopped
        if is_matched:
            step_m += self._match(readings, step_m)
        odometry_m = self.odometry.to_map(step_m @ self.pose.rotation)
        self.odometry = Pose.at(odometry_m, wrap_angle(self.odometry.yaw_rad + turn_rad))
        self.pose = Pose.at(self.pose.position_m + step_m, readings.yaw_rad)
        self._from_keyframe_m += step_m
        if is_matched and self._yaw_drifts:
            self.yaw_correction_rad += _COMPASS_GAIN * heading_error_rad(readings.scan, self.pose)
        if is_matched and math.hypot(*self._from_keyframe_m) > KEYFRAME_SPACING_M:
            self._set_keyframe(readings.scan)

    def _match(self, readings: Readings, step_m: Floats) -> Floats:
        """Return how far the lidar says that the wheels have been wrong since the last match."""
        to_map = Pose(0.0, 0.0, self._keyframe_yaw_rad).rotation
        x_m, y_m = (self._from_keyframe_m + step_m) @ to_map
        guess = Pose(x_m, y_m, readings.yaw_rad - self._keyframe_yaw_rad)
        correction_m, doubt = match_scans(readings.scan, guess, self._keyframe)
        drift = np.eye(2) + BLIND_DRIFT**2 * (to_map @ doubt @ doubt @ to_map.T)
        self._variance_m2 += drift * self._settings.drift_m**2 * self._unchecked_m
        self._unchecked_m, self._slip_m = 0.0, math.hypot(*correction_m)
        return to_map @ correction_m

    def _correct(self, gps_m: Floats) -> None:
        gain = self._variance_m2 @ invert(self._variance_m2 + self._gps_noise_m2)
        position_m = self.pose.position_m + gain @ (gps_m - self.pose.position_m)
        self.pose = Pose.at(position_m, self.pose.yaw_rad)
        self._variance_m2 -= gain @ self._variance_m2

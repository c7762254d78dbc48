"""Range, floor and inertial sensors, each with the faults of the real part."""

import math

import numpy as np
from scipy.spatial.transform import Rotation

from rescue_core.maze.robot import ColourSensor, Tof

from ..engine.pose import Array, Pose
from ..engine.scene import Scene
from .conditions import Conditions
from .scenery import WHITE_FLOOR

_TOF_CONE_RAD = math.radians(25)
_TOF_REACH_M = 1.2  # on a white wall; a dark or slanted one has to be nearer
_TOF_NEAREST_M = 0.02
_TOF_OFFSET_SPREAD_M = 0.004  # from one sensor to the next
_TOF_NOISE_M = 0.0018
_TOF_NOISE_AT_1_M = 0.028  # on a white wall; it grows as the light that returns fades
_TOF_OUTLIERS_M = (0.0, 0.046)
_ECHO_HEIGHT_M, _ECHO_RANGES_M = 0.043, (0.17, 0.54)  # as measured with a sensor at that height
_ECHO_PATCH_M, _ECHO_PATCH_RAD = 0.1, 0.3  # an echo lasts until the sensor has moved so far

_FLOOR_CONE_RAD = math.radians(50)
_FLOOR_WHITE_CLEAR = 0.45  # of full scale, at gain 1
_FLOOR_BAND_SHARES = np.array([0.34, 0.35, 0.28])  # of the clear count, on white
_FLOOR_LAMP_SPREAD_M = 0.04  # softens the inverse square, as the lamp is no point
_FLOOR_HALL_SHARE = 0.08  # the rest of the light comes from the sensor's own lamp
_FLOOR_NOISE_SHARE, _FLOOR_DARK_NOISE = 0.01, 0.0005
_MOTTLE_WAVES, _MOTTLE_LENGTHS_M = 2, (0.1, 0.4)
_LIFTED_M = 0.1  # from here the hall's light reaches the sensor
_LIFTED_SHARES = np.array([0.4, 0.22, 0.15])  # of white, at most: warm light looks like red
_COLD_SHARES = (0.022, 0.048)  # of the true reading, just after power-on
_DOWNWARD = np.array([[0.0, 0.0, 1.0], [0.0, 1.0, 0.0], [-1.0, 0.0, 0.0]])

_GYRO_SCALE_ERROR = 0.003
_GYRO_NOISE_RAD_S, _ACCELERATION_NOISE_M_S2 = 0.003, 0.03
_ANGLE_NOISE_RAD = math.radians(0.05)
_AT_REST_M_S, _AT_REST_RAD_S = 0.002, 0.005
_CARRY_ERROR_RAD = math.radians(3)
_LEVEL = np.eye(3)
_GRAVITY_M_S2 = np.array([0.0, 0.0, 9.81])


def _cone(width_rad: float, count: int) -> Array:
    """Return rays round +x that lie denser in the middle, as a beam's light does."""
    index = np.arange(count) + 0.5
    off_axis = width_rad / 2 * (index / count) ** 0.75
    around = index * math.pi * (3 - math.sqrt(5))
    sideways = np.sin(off_axis)
    return np.column_stack([np.cos(off_axis), sideways * np.cos(around), sideways * np.sin(around)])


_TOF_RAYS, _FLOOR_RAYS = _cone(_TOF_CONE_RAD, 16), _cone(_FLOOR_CONE_RAD, 16)


class RangeSensor:
    """A VL53L0X reports the mean distance of the light that returns, so near things count most."""

    def __init__(
        self, tof: Tof, scene: Scene, conditions: Conditions, unit: int, is_odd: bool = False
    ) -> None:
        self._scene, self._noise = scene, conditions.noise
        self._random = conditions.random("ranges", unit)
        self._mount = Pose.on_floor(tof.x_m, tof.y_m, tof.yaw_rad, tof.z_m)
        own_m = conditions.random_for(f"offset {unit}").normal(0, _TOF_OFFSET_SPREAD_M)
        own_m += conditions.value("odd_range_offset_m") * is_odd
        self.offset_m = tof.offset_m + conditions.value("range_offset_m") + own_m
        self._outliers = conditions.value("range_outliers")
        self._dropouts = conditions.value("range_dropouts")
        self._echo_scale = max(tof.z_m / _ECHO_HEIGHT_M, 1.0)
        self._echo_chance = conditions.value("floor_echoes") / self._echo_scale**2
        self._echo_patch: tuple[int, int, int] | None = None
        self._echo_m = math.inf
        self._measured_from: Pose | None = None
        self._true_m, self._spread_m = math.inf, 0.0

    def read_m(self, robot: Pose) -> float:
        if robot is not self._measured_from:
            self._measured_from = robot
            self._true_m, self._spread_m = self._measure_m(robot.carry(*self._mount))
        luck = self._random.random()
        if luck < self._outliers:
            return _TOF_OUTLIERS_M[self._random.integers(len(_TOF_OUTLIERS_M))]
        if math.isinf(self._true_m) or luck > 1 - self._dropouts:
            return math.inf
        range_m = self._random.normal(self._true_m + self.offset_m, self._spread_m * self._noise)
        return max(range_m, _TOF_NEAREST_M)

    def _measure_m(self, pose: Pose) -> tuple[float, float]:
        """Return the range, and its standard deviation."""
        ranges_m, echoes = self._scene.echoes(pose, _TOF_RAYS, 2 * _TOF_REACH_M)
        nearness = 1 / np.maximum(ranges_m, _TOF_NEAREST_M / 2)
        weighted = echoes[:, 0] * nearness
        light = float(weighted.dot(nearness))
        signal = light / (len(_TOF_RAYS) * WHITE_FLOOR)  # 1 from a white wall at 1 m
        if signal < 1 / _TOF_REACH_M**2:
            return self._floor_echo_m(pose) if signal else math.inf, _TOF_NOISE_AT_1_M
        return float(weighted.sum()) / light, math.hypot(_TOF_NOISE_M, _TOF_NOISE_AT_1_M / signal)

    def _floor_echo_m(self, pose: Pose) -> float:
        """With nothing else in reach, some patches of floor send back enough to pass for a wall."""
        x_m, y_m, _ = (pose.position_m / _ECHO_PATCH_M).tolist()
        patch = round(x_m), round(y_m), round(yaw_of(pose) / _ECHO_PATCH_RAD)
        if patch != self._echo_patch:
            range_m = self._random.uniform(*_ECHO_RANGES_M) * self._echo_scale
            echoes = self._random.random() < self._echo_chance and range_m < _TOF_REACH_M
            self._echo_patch, self._echo_m = patch, range_m if echoes else math.inf
        return self._echo_m


class FloorSensor:
    """A TCS34725 with its lamp. It reads brighter where the floor comes nearer, as at a ramp."""

    def __init__(self, mount: ColourSensor, scene: Scene, conditions: Conditions) -> None:
        self._scene, self._noise = scene, conditions.noise
        self._random = conditions.random("floor")
        self._place_m = np.array([mount.x_m, mount.y_m, mount.z_m])
        facing = _FLOOR_RAYS[:, 0]
        on_white = WHITE_FLOOR * facing.dot(_lamplight(mount.z_m / facing))
        self._scale = _FLOOR_WHITE_CLEAR * _FLOOR_BAND_SHARES / on_white
        venue = conditions.random_for("floor")
        bearings_rad = venue.uniform(0, math.tau, _MOTTLE_WAVES)
        waves = np.column_stack([np.cos(bearings_rad), np.sin(bearings_rad), 0 * bearings_rad])
        self._waves = waves * math.tau / venue.uniform(*_MOTTLE_LENGTHS_M, (_MOTTLE_WAVES, 1))
        self._mottle = conditions.value("floor_mottle")
        self._lifted = _FLOOR_WHITE_CLEAR * _FLOOR_BAND_SHARES * _LIFTED_SHARES * venue.random()
        self._warm_at_s = conditions.value("floor_warmup_s")
        self._measured_from: Pose | None = None

    def read(
        self, robot: Pose, hall_gain: float, time_s: float = math.inf
    ) -> tuple[float, float, float, float]:
        """Return red, green, blue and clear, as shares of full scale at gain 1."""
        if robot is not self._measured_from:
            self._measured_from, self._bands = robot, self._measure(robot)
        gain = 1 + _FLOOR_HALL_SHARE * (hall_gain - 1)
        if time_s < self._warm_at_s:
            gain *= self._random.uniform(*_COLD_SHARES)
        bands = self._bands * gain
        levels = [*bands.tolist(), float(bands.sum() / _FLOOR_BAND_SHARES.sum())]
        errors = (self._random.standard_normal(len(levels)) * self._noise).tolist()
        red, green, blue, clear = (
            max(level + error * (_FLOOR_NOISE_SHARE * level + _FLOOR_DARK_NOISE), 0.0)
            for level, error in zip(levels, errors, strict=True)
        )
        return red, green, blue, clear

    def _measure(self, robot: Pose) -> Array:
        pose = robot.carry(self._place_m, _DOWNWARD)
        ranges_m, echoes = self._scene.echoes(pose, _FLOOR_RAYS, 1.0)
        mottle = 1 + self._mottle * math.prod(map(math.sin, self._waves.dot(pose.position_m)))
        bands: Array = _lamplight(ranges_m).dot(echoes) * self._scale * mottle
        return bands + self._lifted if ranges_m[0] > self._place_m[2] + _LIFTED_M else bands


def _lamplight(ranges_m: Array) -> Array:
    return 1 / (ranges_m + _FLOOR_LAMP_SPREAD_M) ** 2


class InertialSensor:
    """A BNO055 without its compass: gravity holds roll and pitch, but the yaw drifts in motion."""

    def __init__(self, start: Pose, conditions: Conditions, mount: Array = _LEVEL) -> None:
        """`mount` is how the robot's file has the chip. The conditions tilt it further."""
        self._random, self._noise = conditions.random("imu"), conditions.noise
        self._drift_rad_s = math.radians(conditions.value("imu_drift_deg_min")) / 60
        self._scale = 1 + self._error(_GYRO_SCALE_ERROR)
        tilts_deg = conditions.value("imu_roll_deg"), conditions.value("imu_tilt_deg")
        self._mount = Rotation.from_euler("xy", tilts_deg, degrees=True).as_matrix() @ mount
        self._last, self._last_yaw_rad, self._yaw_rad = start, self._yaw_of(start), 0.0
        self._is_moving = False

    def follow(self, robot: Pose, duration_s: float) -> None:
        yaw_rad = self._yaw_of(robot)
        turn_rad = math.remainder(yaw_rad - self._last_yaw_rad, math.tau)
        moved_m = math.dist(robot.position_m.tolist(), self._last.position_m.tolist())
        self._is_moving = max(moved_m / _AT_REST_M_S, abs(turn_rad) / _AT_REST_RAD_S) > duration_s
        self._last, self._last_yaw_rad = robot, yaw_rad
        self._yaw_rad += turn_rad * self._scale + self._drift_rad_s * duration_s * self._is_moving

    def jolt(self) -> None:
        """Being carried by hand costs a few degrees."""
        self._yaw_rad += self._error(_CARRY_ERROR_RAD)

    def orientation_rad(self, robot: Pose) -> tuple[float, float, float]:
        forward_z, left_z, up_z = robot.rotation[2].dot(self._mount).tolist()
        roll = math.atan2(left_z, up_z) + self._error(_ANGLE_NOISE_RAD)
        pitch = math.atan2(-forward_z, math.hypot(left_z, up_z)) + self._error(_ANGLE_NOISE_RAD)
        yaw = self._yaw_rad + self._error(_ANGLE_NOISE_RAD) * self._is_moving
        return roll, pitch, math.remainder(yaw, math.tau)

    def angular_velocity_rad_s(self, robot: Pose, spin_rad_s: Array) -> Array:
        noise = self._random.normal(self._drift_rad_s, _GYRO_NOISE_RAD_S * self._noise, 3)
        return spin_rad_s.dot(robot.rotation).dot(self._mount) * self._scale + noise

    def acceleration_m_s2(self, robot: Pose, acceleration_m_s2: Array) -> Array:
        noise = self._random.normal(0, _ACCELERATION_NOISE_M_S2 * self._noise, 3)
        return (acceleration_m_s2 + _GRAVITY_M_S2).dot(robot.rotation).dot(self._mount) + noise

    def _yaw_of(self, robot: Pose) -> float:
        forward_x, forward_y, _ = robot.rotation.dot(self._mount[:, 0]).tolist()
        return math.atan2(forward_y, forward_x)

    def _error(self, spread: float) -> float:
        return self._random.normal(0, spread * self._noise)


def yaw_of(pose: Pose) -> float:
    return math.atan2(pose.rotation[1, 0], pose.rotation[0, 0])

"""Reads Webots' sensors. Its axes become ROS's here, and nowhere else."""

import array
import math
from collections.abc import Iterator, Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from rescue_core.erebus.robot import INERTIAL_TURN, LIDAR_LOW_SLOPE_RAD, LIDAR_MAIN_SLOPE_RAD, Part
from rescue_core.geometry import Floats
from rescue_core.scan import Scan

# Webots' world has y up and z south; its robot has x right, y up and z backward.
_MAP_FROM_WORLD = Rotation.from_matrix([[1, 0, 0], [0, 0, -1], [0, 1, 0]])
_BASE_FROM_ROBOT = Rotation.from_matrix([[0, 0, -1], [-1, 0, 0], [0, 1, 0]])


class Sensor:
    def __init__(self, robot: Any, part: Part, tick_ms: int) -> None:
        self.part = part
        self._device = robot.getDevice(part.name)
        self._device.enable(tick_ms)


class Gps(Sensor):
    def position_m(self) -> tuple[float, float]:
        x_m, _, z_m = self._device.getValues()
        return float(x_m), -float(z_m)

    def velocity_m_s(self) -> tuple[float, float]:
        x_m_s, _, z_m_s = self._device.getSpeedVector()
        return float(x_m_s), -float(z_m_s)


class Gyro(Sensor):
    def rates_rad_s(self) -> Floats:
        """Return the turn rates about base_link's axes, however the gyro is mounted."""
        return np.asarray(self.part.rotation @ (INERTIAL_TURN @ self._device.getValues()))


class InertialUnit(Sensor):
    def __init__(self, robot: Any, part: Part, tick_ms: int) -> None:
        super().__init__(robot, part, tick_ms)
        unmount = _BASE_FROM_ROBOT.inv() * Rotation.from_matrix(part.rotation).inv()
        # Composing rotations is linear in the quaternion, so one matrix does it all.
        left, right = _MAP_FROM_WORLD.as_quat(), unmount.as_quat()
        self._to_ros = np.array([_product(_product(left, unit), right) for unit in np.eye(4)])

    def quaternion(self) -> Floats:
        """Return base_link's orientation in the map frame, as x, y, z, w."""
        return np.array(self._device.getQuaternion()) @ self._to_ros


class Lidar(Sensor):
    """Gives the two layers that slope down; the other two pass over the walls."""

    def __init__(self, robot: Any, part: Part, tick_ms: int) -> None:
        super().__init__(robot, part, tick_ms)
        self.rays = self._device.getHorizontalResolution()
        self.first_bearing_rad, self.step_rad = _bearings_rad(part, self.rays)
        self.min_range_m = float(self._device.getMinRange())
        self.max_range_m = float(self._device.getMaxRange())

    def level_ranges_m(self) -> Iterator[array.array]:
        """Yield the main layer, then the low one."""
        image = self._device.getRangeImage()  # getLayerRangeImage always gives layer 0
        return _level_ranges_m(self.part, image, self.rays)


def scans_of(part: Part, image: Sequence[float], rays: int) -> list[Scan]:
    """Return the main and the low layer of a lidar's range image, with no device at hand."""
    return [
        Scan(np.array(ranges_m, float), *_bearings_rad(part, rays), part.position_m[:2])
        for ranges_m in _level_ranges_m(part, image, rays)
    ]


def _bearings_rad(lidar: Part, rays: int) -> tuple[float, float]:
    """Return the bearing of the first ray, and the step to the next."""
    step_rad = math.tau / rays * (-1 if lidar.rotation[2, 2] > 0 else 1)
    look_rad = math.atan2(lidar.rotation[1, 0], lidar.rotation[0, 0])
    return look_rad + step_rad / 2, step_rad  # rays go through pixels' centres


def _level_ranges_m(lidar: Part, image: Sequence[float], rays: int) -> Iterator[array.array]:
    layers = (2, 3) if lidar.rotation[2, 2] > 0 else (1, 0)
    for layer, slope_rad in zip(layers, (LIDAR_MAIN_SLOPE_RAD, LIDAR_LOW_SLOPE_RAD), strict=True):
        ranges_m = array.array("f", image[layer * rays : (layer + 1) * rays])
        np.frombuffer(ranges_m, np.float32)[:] *= math.cos(slope_rad)
        yield ranges_m


class Camera(Sensor):
    def bgr(self) -> NDArray[np.uint8]:
        bgra = np.frombuffer(self._device.getImage(), np.uint8)
        shape = (self.part.height_px, self.part.width_px, 4)
        return np.asarray(cv2.cvtColor(bgra.reshape(shape), cv2.COLOR_BGRA2BGR))


class DistanceSensor(Sensor):
    def most_range_m(self) -> float:
        """Return the range if the surface is white. A less red one is nearer, down to a fifth."""
        value = float(self._device.getValue())
        return value if value < self.max_range_m else math.inf

    @property
    def max_range_m(self) -> float:
        return float(self._device.getMaxValue())


def _product(a: Floats, b: Floats) -> Floats:
    vector = a[3] * b[:3] + b[3] * a[:3] + np.cross(a[:3], b[:3])
    return np.append(vector, a[3] * b[3] - a[:3] @ b[:3])

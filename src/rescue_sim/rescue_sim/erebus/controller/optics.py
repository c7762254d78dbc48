"""Cameras (the colour sensor is one), the lidar and distance sensors."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import sensors
from ..sensors import LIDAR_LAYERS, LIDAR_RAYS, lens_of
from .device import Sensor

_BGRA = 4
_NOT_ENABLED = "{!r} has no data: call enable() first"


class Camera(Sensor[bytes]):
    """Pictures as BGRA bytes, in rows from the top. They are black until a period has passed."""

    _IS_COSTLY = True

    def getImage(self) -> bytes:
        if not self.getSamplingPeriod():
            raise ValueError(_NOT_ENABLED.format(self.name))
        return self._read() or bytes(_BGRA * self.getWidth() * self.getHeight())

    def getImageArray(self) -> list[list[list[int]]]:
        """As in Webots, this labels rows of pixels as columns, scrambling an oblong picture."""
        pixels = np.frombuffer(self.getImage(), np.uint8)
        return pixels.reshape(self.getWidth(), self.getHeight(), _BGRA)[..., 2::-1].tolist()

    def getWidth(self) -> int:
        return self._part.width_px

    def getHeight(self) -> int:
        return self._part.height_px

    def getFov(self) -> float:
        return lens_of(self._part).fov_rad

    def getNear(self) -> float:
        return lens_of(self._part).near_m

    @staticmethod
    def imageGetRed(image: bytes, width: int, x: int, y: int) -> int:
        return image[_BGRA * (y * width + x) + 2]

    @staticmethod
    def imageGetGreen(image: bytes, width: int, x: int, y: int) -> int:
        return image[_BGRA * (y * width + x) + 1]

    @staticmethod
    def imageGetBlue(image: bytes, width: int, x: int, y: int) -> int:
        return image[_BGRA * (y * width + x)]

    @staticmethod
    def imageGetGray(image: bytes, width: int, x: int, y: int) -> float:
        start = _BGRA * (y * width + x)
        return sum(image[start : start + 3]) / 3

    def _measure(self, tick: int) -> bytes:
        return self._rig.image(self._part, self._drive.history[tick].motion.pose).tobytes()


class LidarPoint(NamedTuple):
    """A hit in the lidar's own frame, which Erebus turns round: x backward, y right, z up."""

    x: float
    y: float
    z: float
    layer: int
    time: float


class Lidar(Sensor[NDArray[np.float32]]):
    """Ranges layer after layer from the top, each clockwise. All 0 until a period has passed."""

    _IS_COSTLY = True
    _point_cloud_enabled = False

    def getRangeImage(self) -> list[float]:
        return self._ranges_m().tolist()

    def getLayerRangeImage(self, layer: int) -> list[float]:
        """As in Webots, this returns layer 0 whichever is asked for. Slice `getRangeImage()`."""
        return self.getRangeImage()[:LIDAR_RAYS]

    def enablePointCloud(self) -> None:
        self._point_cloud_enabled = True

    def disablePointCloud(self) -> None:
        self._point_cloud_enabled = False

    def isPointCloudEnabled(self) -> bool:
        return self._point_cloud_enabled

    def getPointCloud(self) -> list[LidarPoint]:
        if not self._point_cloud_enabled:
            raise ValueError(f"{self.name!r} has no points: call enablePointCloud() first")
        with np.errstate(invalid="ignore"):  # a ray that hits nothing is infinity times 0
            points = self._ranges_m()[:, None] * sensors.lidar_directions() * (-1, -1, 1)
        return [
            LidarPoint(x, y, z, index // LIDAR_RAYS, 0.0)
            for index, (x, y, z) in enumerate(points.tolist())
        ]

    def getLayerPointCloud(self, layer: int) -> list[LidarPoint]:
        return self.getPointCloud()[layer * LIDAR_RAYS : (layer + 1) * LIDAR_RAYS]

    def getNumberOfPoints(self) -> int:
        return LIDAR_LAYERS * LIDAR_RAYS

    def getHorizontalResolution(self) -> int:
        return LIDAR_RAYS

    def getNumberOfLayers(self) -> int:
        return LIDAR_LAYERS

    def getFov(self) -> float:
        return sensors.LIDAR_FOV_RAD

    def getVerticalFov(self) -> float:
        return sensors.LIDAR_VERTICAL_FOV_RAD

    def getMinRange(self) -> float:
        return sensors.LIDAR_MIN_M

    def getMaxRange(self) -> float:
        return sensors.LIDAR_MAX_M

    def _ranges_m(self) -> NDArray[np.float32]:
        if not self.getSamplingPeriod():
            raise ValueError(_NOT_ENABLED.format(self.name))
        ranges_m = self._read()
        return np.zeros(self.getNumberOfPoints(), np.float32) if ranges_m is None else ranges_m

    def _measure(self, tick: int) -> NDArray[np.float32]:
        pose = self._drive.history[tick].motion.pose
        return self._rig.ranges(self._part, pose).astype(np.float32).ravel()


class DistanceSensor(Sensor[float]):
    """One infrared ray. Its value is in metres only for a surface that is fully red or white."""

    def getValue(self) -> float:
        value = self._read()
        return math.nan if value is None else value

    def getMinValue(self) -> float:
        return 0.0

    def getMaxValue(self) -> float:
        return sensors.DISTANCE_MAX

    def _measure(self, tick: int) -> float:
        return self._rig.distance(self._part, self._drive.history[tick].motion.pose)

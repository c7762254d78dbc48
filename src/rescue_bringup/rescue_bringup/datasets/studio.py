"""Stands a robot at random places in a world, and takes labelled frames there."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rescue_core.camera import Camera
from rescue_core.geometry import Floats
from rescue_perception.detection import Image
from rescue_sim.engine.pose import Pose

from .labels import Depths, Label, Print, labels_in

_AIMED_SHARE = 0.85  # of the frames; the rest look anywhere, and most of those show no sign
_MOST_TRIES = 30
_LEAST_FACING = math.cos(math.radians(70))
_SAME_LEVEL_M = 0.15


class Frame(NamedTuple):
    bgr: Image
    labels: list[Label]


class Studio(ABC):
    """One world, under the light and with the drawings of one seed."""

    cameras: Sequence[Camera]
    prints: Sequence[Print]
    places_m: Floats  # N x 3, where the robot can stand
    reach_m: float  # from a sign, for a frame that is aimed at it
    least_px: int  # of a box's sides

    @abstractmethod
    def depths(self, camera: int, pose: Pose) -> Depths: ...

    @abstractmethod
    def photograph(self, camera: int, pose: Pose) -> Image: ...

    def frame(self, random: np.random.Generator) -> Frame:
        """Signs are small and few, so most frames are aimed at one."""
        camera = int(random.integers(len(self.cameras)))
        is_aimed = bool(self.prints) and random.random() < _AIMED_SHARE
        for _ in range(_MOST_TRIES):
            pose = self._aimed(camera, random) if is_aimed else self._anywhere(random)
            labels = labels_in(self.depths(camera, pose), self.prints, self.least_px)
            if labels or not is_aimed:
                break
        return Frame(self.photograph(camera, pose), labels)

    def _anywhere(self, random: np.random.Generator) -> Pose:
        x_m, y_m, z_m = self.places_m[random.integers(len(self.places_m))]
        return Pose.on_floor(x_m, y_m, random.uniform(0, math.tau), z_m)

    def _aimed(self, number: int, random: np.random.Generator) -> Pose:
        sign, camera = self.prints[int(random.integers(len(self.prints)))], self.cameras[number]
        offsets_m = self.places_m - sign.centre_m
        ranges_m = np.hypot(offsets_m[:, 0], offsets_m[:, 1])
        suits = (offsets_m @ sign.normal > _LEAST_FACING * ranges_m) & (ranges_m < self.reach_m)
        suits &= (offsets_m[:, 2] < 0) & (offsets_m[:, 2] > -_SAME_LEVEL_M)
        if not suits.any():
            return self._anywhere(random)
        weights = ranges_m[suits] ** -2  # there are more far places, but near views show more
        place_m = random.choice(self.places_m[suits], p=weights / weights.sum())
        yaw_rad = 0.0
        half_view_rad = math.atan(camera.upright_size_px[0] / 2 / camera.focal_px)
        aside_rad = random.uniform(-half_view_rad, half_view_rad) - camera.heading_rad
        for eye_m in (np.zeros(3), camera.position_m, camera.position_m):  # the lens swings too
            lens_m = place_m + Pose.on_floor(0, 0, yaw_rad).rotation @ eye_m
            yaw_rad = math.atan2(*(sign.centre_m - lens_m)[1::-1]) + aside_rad
        return Pose.on_floor(place_m[0], place_m[1], yaw_rad, place_m[2])

"""A cheap camera with fixed exposure and a lamp: bent, soft, grainy and blurred by motion."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from rescue_core.maze.robot import CameraMount

from ..engine.matte import bend
from ..engine.pose import Array, Pose
from ..engine.raster import Lens
from ..engine.scene import Scene
from ..engine.shading import Bytes
from .conditions import Conditions
from .lighting import GAMMA, Lighting

_NEAR_M = 0.005
_USUAL_EXPOSURE_MS = 8.0
_CORNER_LIGHT = (0.45, 0.8)
_SOFTNESS_PX = (0.5, 0.9)
_GRAIN_LEVELS = 2.5
_UNITY = 128  # stands for a gain of 1, and for no grain, in 8 bits
_SHADOW_GRID = (32, 24)  # shadows are soft, so they are worked out for so few points
_SHADOW_REACH_M = 1.0  # any farther, their bands would be finer than those points
_LAMP_ASIDE_M = 0.02  # from the lens, at most
_GLARE_SPREAD_RAD = (math.radians(3), math.radians(6))  # how glossy the walls are
_GLARE_FULL_M = 0.12  # it fades with the square of any greater distance


class Camera:
    def __init__(
        self,
        mount: CameraMount,
        scene: Scene,
        lighting: Lighting,
        conditions: Conditions,
        unit: int,
    ) -> None:
        self._scene, self._lighting = scene, lighting
        self._random = random = conditions.random("camera", unit)
        lens = Lens(mount.width_px, mount.height_px, math.radians(mount.fov_deg), _NEAR_M)
        self._lens = bend(lens, conditions.value("barrel"))
        self._focal_px = mount.width_px / 2 / math.tan(lens.fov_rad / 2)
        self._exposure_ms = mount.exposure_ms
        self._mount = Pose(np.array([mount.x_m, mount.y_m, mount.z_m]), mount.rotation)
        self._softness_px = random.uniform(*_SOFTNESS_PX)
        across, down = (np.linspace(-1, 1, size) for size in (mount.width_px, mount.height_px))
        cornerness = (across**2 + down[:, None] ** 2) / 2
        falloff = random.uniform(*_CORNER_LIGHT) ** cornerness
        gains = (falloff[..., None] * lighting.tint_rgb[::-1]) ** (1 / GAMMA)
        self._gains = (gains * _UNITY).round().astype(np.uint8)
        grain = random.normal(_UNITY, _GRAIN_LEVELS * conditions.noise, 2 * gains.size)
        self._grain = grain.round().astype(np.uint8)  # each frame takes another run of it
        self._taken_from: Pose | None = None

        places_px = self._lens.places_px
        left, up = np.moveaxis((places_px.mean(axis=(0, 1)) - places_px) / self._focal_px, 2, 0)
        rays = np.dstack([np.ones_like(left), left, up])  # of depth 1
        rows, columns = (
            ((np.arange(count) + 0.5) * size / count).astype(int)
            for count, size in zip(_SHADOW_GRID[::-1], left.shape, strict=True)
        )
        grid = np.ix_(rows, columns)
        self._grid_rays, self._grid_pixels = rays[grid].reshape(-1, 3), self._lens.nearest[grid]

        lamp = conditions.random_for(f"lamp {unit}")
        self._lamp_m = np.array([0.0, *lamp.uniform(-_LAMP_ASIDE_M, _LAMP_ASIDE_M, 2)])
        self._magnification = 1 + conditions.value("barrel")
        spread_px = lamp.uniform(*_GLARE_SPREAD_RAD) * self._focal_px * self._magnification
        bell = cv2.getGaussianKernel(2 * math.ceil(3 * spread_px) + 1, spread_px)
        light = bell * bell.T / bell.max() ** 2 * conditions.value("glare")
        self._glare = np.dstack([lighting.wall_level * np.sqrt(light)] * 3).astype(np.float32)

    def photograph(
        self, robot: Pose, velocity_m_s: Array, spin_rad_s: Array, time_s: float
    ) -> Bytes:
        """Return a BGR picture. A robot at rest keeps its view, under new light and grain."""
        if robot is not self._taken_from:
            self._taken_from, self._view = robot, self._render(robot, velocity_m_s, spin_rad_s)
        light = self._lighting.gain(time_s) * self._exposure_ms / _USUAL_EXPOSURE_MS
        lit = cv2.multiply(self._view, self._gains, scale=light ** (1 / GAMMA) / _UNITY)
        grain = self._grain[self._random.integers(lit.size) :][: lit.size].reshape(lit.shape)
        return np.asarray(cv2.addWeighted(lit, 1, grain, 1, -_UNITY), np.uint8)

    def survey(self, robot: Pose) -> tuple[Pose, Lens, Array, NDArray[np.uint32]]:
        """Return the pinhole behind a picture, its 1 / depth, and each pixel's place in it."""
        pose, pinhole = robot.carry(*self._mount), self._lens.pinhole
        return pose, pinhole, self._scene.survey(pose, pinhole)[1], self._lens.nearest

    def _render(self, robot: Pose, velocity_m_s: Array, spin_rad_s: Array) -> Bytes:
        pose = robot.carry(*self._mount)
        seen, nearness = self._scene.survey(pose, self._lens.pinhole)
        image = self._scene.shade_matte(pose, self._lens, seen, self._shadows(pose, nearness))
        self._add_glare(image, pose, nearness)
        central_nearness = nearness[len(nearness) // 2, nearness.shape[1] // 2]
        sweep_rad_s = velocity_m_s.dot(pose.rotation[:, 1]) * central_nearness + spin_rad_s[2]
        smear_px = sweep_rad_s * self._exposure_ms / 1000 * self._focal_px
        across_px = math.hypot(self._softness_px, smear_px / math.sqrt(12))  # of an even smear
        taps = [2 * math.ceil(2.2 * spread_px) + 1 for spread_px in (across_px, self._softness_px)]
        blurred = cv2.GaussianBlur(image, taps, sigmaX=across_px, sigmaY=self._softness_px)
        return np.asarray(blurred, np.uint8)

    def _shadows(self, pose: Pose, nearness: Array) -> Bytes:
        """Return the share of its level that each pixel keeps, out of 255."""
        depths_m = 1 / nearness.take(self._grid_pixels).clip(min=1 / _SHADOW_REACH_M).reshape(-1, 1)
        points_m = (self._grid_rays * depths_m).dot(pose.rotation.T) + pose.position_m
        shares = self._lighting.unshaded(points_m) ** (1 / GAMMA)
        coarse = (255 * shares).astype(np.uint8).reshape(self._grid_pixels.shape)
        return np.asarray(cv2.resize(coarse, self._lens.nearest.shape[::-1]), np.uint8)

    def _add_glare(self, image: Bytes, pose: Pose, nearness: Array) -> None:
        """A wall mirrors the lamp where it squarely faces the point between lamp and lens."""
        axis = int(abs(pose.rotation[1, 0]) > abs(pose.rotation[0, 0]))  # walls run along x or y
        ahead, left, up = pose.rotation[axis].tolist()
        slopes = np.array([left, up]) / ahead
        if np.abs(slopes).max() > 1:
            return
        half_px = (np.array(nearness.shape[::-1]) - 1) / 2
        column, row = (half_px - slopes * self._focal_px).clip(0, 2 * half_px).astype(int).tolist()
        near = float(nearness[row, column])
        slopes += self._lamp_m[1:] / 2 * near
        size_px, spot_px = np.array(image.shape[1::-1]), len(self._glare)
        centre_px = size_px / 2 - slopes * self._focal_px * self._magnification
        corner_px = (centre_px - spot_px / 2).round().astype(int)
        first_px, last_px = corner_px.clip(min=0), np.minimum(corner_px + spot_px, size_px)
        if (first_px < last_px).all():
            (x, y), (width, height) = first_px - corner_px, last_px - first_px
            glare = self._glare[y : y + height, x : x + width] * min(near * _GLARE_FULL_M, 1.0)
            patch = image[first_px[1] : last_px[1], first_px[0] : last_px[0]]
            # Lights add, and a level is nearly the square root of its light.
            patch[:] = cv2.convertScaleAbs(cv2.magnitude(patch.astype(np.float32), glare))

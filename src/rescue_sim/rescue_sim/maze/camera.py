"""A cheap camera with fixed exposure: soft, darker in the corners, grainy, blurred by motion."""

import math

import cv2
import numpy as np

from rescue_core.maze.robot import CameraMount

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
        self._lens = Lens(mount.width_px, mount.height_px, math.radians(mount.fov_deg), _NEAR_M)
        self._focal_px = mount.width_px / 2 / math.tan(self._lens.fov_rad / 2)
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

    def _render(self, robot: Pose, velocity_m_s: Array, spin_rad_s: Array) -> Bytes:
        pose = robot.carry(*self._mount)
        image, nearness = self._scene.photograph(pose, self._lens)
        central_nearness = nearness[self._lens.height_px // 2, self._lens.width_px // 2]
        sweep_rad_s = velocity_m_s.dot(pose.rotation[:, 1]) * central_nearness + spin_rad_s[2]
        smear_px = sweep_rad_s * self._exposure_ms / 1000 * self._focal_px
        across_px = math.hypot(self._softness_px, smear_px / math.sqrt(12))  # of an even smear
        colours = cv2.cvtColor(image, cv2.COLOR_BGRA2BGR)
        blurred = cv2.GaussianBlur(colours, (0, 0), sigmaX=across_px, sigmaY=self._softness_px)
        return np.asarray(blurred, np.uint8)

"""The hall's light: tinted, uneven, slowly changing, and now and then a photographer's flash."""

import math

import numpy as np

from ..engine.pose import Array
from ..engine.shading import Light, response_inputs
from .conditions import Conditions

GAMMA = 2.2

_LEVEL = 0.62  # puts a white wall at pixel level 170 or so, as in photos from real robots
_LEVEL_SPREAD, _TINT_SPREAD = 0.18, 0.07  # as natural logarithms
_SWING, _SWING_PERIOD_S = 0.15, (20.0, 90.0)
_FLASH_GAIN, _FLASH_EVERY_S, _FLASH_S = 2.5, (30.0, 60.0), 0.05
_HALL = (0.2, 0.19, 0.18)  # whatever shows over the walls
_WALL = 0.62  # the share of the light that a white wall sends on
_SHADOWS_APART_M, _SHADOW_EDGE_M = (0.25, 0.5), (0.01, 0.04)
_SHADOW_TILT_RAD = (0.3, 1.2)  # of an edge, from upright


class Lighting:
    def __init__(self, conditions: Conditions) -> None:
        random, noise = conditions.random("light"), conditions.noise
        bearing_rad, self._phase_rad = random.uniform(0, math.tau, 2)
        sun = (0.6 * math.cos(bearing_rad), 0.6 * math.sin(bearing_rad), 0.8)
        level = _LEVEL * math.exp(random.uniform(-1, 1) * _LEVEL_SPREAD * noise)
        response = (255 * (level * response_inputs()) ** (1 / GAMMA)).round().clip(0, 255)
        self.light = Light(sun, np.array([[_HALL]]), response.astype(np.uint8), False, False)
        self.tint_rgb = np.exp(random.normal(0, _TINT_SPREAD * noise, 3))
        self._swing = _SWING * noise
        self._period_s = random.uniform(*_SWING_PERIOD_S)
        self._flash_every_s = random.uniform(*_FLASH_EVERY_S) / noise
        self.wall_level = 255 * (level * _WALL) ** (1 / GAMMA)
        shadows = conditions.random_for("shadows")
        tilt_rad, apart_m = shadows.uniform(*_SHADOW_TILT_RAD), shadows.uniform(*_SHADOWS_APART_M)
        across = np.append(np.multiply(sun[:2], math.cos(tilt_rad) / 0.6), math.sin(tilt_rad))
        self._shadow_wave = across * math.tau / apart_m
        self._shadow_edge = shadows.uniform(*_SHADOW_EDGE_M) * math.tau / apart_m
        self._shadow = conditions.value("shadow")

    def unshaded(self, points_m: Array) -> Array:
        """Return the share of the light that reaches each point. Shadows lie in slanting bands."""
        depths = (np.sin(points_m.dot(self._shadow_wave)) / self._shadow_edge).clip(0, 1)
        shares: Array = 1 - self._shadow * depths
        return shares

    def gain(self, time_s: float) -> float:
        """Return how much light there is, against the usual."""
        wave = math.sin(math.tau * time_s / self._period_s + self._phase_rad)
        flashing = time_s % self._flash_every_s > self._flash_every_s - _FLASH_S
        return math.exp(self._swing * wave) * (_FLASH_GAIN if flashing else 1.0)

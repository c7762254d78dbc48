"""The hall's light: tinted, slowly changing, and now and then a photographer's flash."""

import math

import numpy as np

from ..engine.shading import Light, response_inputs
from .conditions import Conditions

GAMMA = 2.2

_LEVEL = 0.62  # puts a white wall at pixel level 170 or so, as in photos from real robots
_LEVEL_SPREAD, _TINT_SPREAD = 0.18, 0.07  # as natural logarithms
_SWING, _SWING_PERIOD_S = 0.15, (20.0, 90.0)
_FLASH_GAIN, _FLASH_EVERY_S, _FLASH_S = 2.5, (30.0, 60.0), 0.05
_HALL = (0.2, 0.19, 0.18)  # whatever shows over the walls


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

    def gain(self, time_s: float) -> float:
        """Return how much light there is, against the usual."""
        wave = math.sin(math.tau * time_s / self._period_s + self._phase_rad)
        flashing = time_s % self._flash_every_s > self._flash_every_s - _FLASH_S
        return math.exp(self._swing * wave) * (_FLASH_GAIN if flashing else 1.0)

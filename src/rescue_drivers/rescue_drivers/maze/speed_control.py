"""Holds one wheel at a speed: a guess at the throttle, corrected by a PID."""

import math
from dataclasses import dataclass

from rescue_core.settings import setting

# A motor needs a tick and about this long to answer. To count that wait as an error would make
# the integral overshoot, so the speed is compared with that of a model motor.
_RESPONSE_S = 0.07


@dataclass(frozen=True)
class WheelSettings:
    """Speeds are shares of the top speed here, so the same gains suit most gear motors."""

    kp: float = setting(0.3, "Throttle for each unit of speed error.", (0, 10))
    ki: float = setting(4.0, "Throttle for each unit of error and second.", (0, 100))
    kd: float = setting(0.0, "Throttle against each unit of acceleration a second.", (0, 1))
    friction: float = setting(0.1, "The throttle that only just turns a wheel.", (0, 0.5))
    most_integral: float = setting(0.4, "The most throttle that the integral may add.", (0, 1))
    command_timeout_s: float = setting(0.15, "Stop after this long with no command.", (0.06, 0.2))


class SpeedControl:
    def __init__(self, settings: WheelSettings) -> None:
        self._settings = settings
        self._wanted = self._speed = self._acceleration = 0.0
        self._expected = self._awaited = self._error = self._integral = 0.0
        self.throttle = 0.0

    def measure(self, speed: float, duration_s: float) -> None:
        """Take the mean speed since the last measurement."""
        settings = self._settings
        self._acceleration = (speed - self._speed) / duration_s
        self._expected += (self._wanted - self._expected) * min(duration_s / _RESPONSE_S, 1.0)
        self._speed, self._error = speed, self._awaited - speed
        self._awaited = self._expected
        is_flat_out = abs(self.throttle) >= 1 and self._error * self.throttle > 0
        if not is_flat_out:
            integral = self._integral + settings.ki * self._error * duration_s
            self._integral = _clamp(integral, settings.most_integral)

    def aim_at(self, wanted: float) -> None:
        """Update the throttle. Zero brakes, since a robot must stand quite still to score."""
        settings = self._settings
        if wanted * self._wanted <= 0:  # the load that the integral stood for is gone
            self._integral = self._error = 0.0
        self._wanted = wanted
        guess = wanted + math.copysign(settings.friction, wanted)
        correction = settings.kp * self._error + self._integral - settings.kd * self._acceleration
        self.throttle = _clamp(guess + correction, 1.0) if wanted else 0.0


def _clamp(value: float, limit: float) -> float:
    return max(-limit, min(limit, value))

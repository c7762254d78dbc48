"""The contact of the run switch, as the robot's pin reads it."""

import math

from .conditions import Conditions

_GLITCH_S = (-0.01, 0.04)  # round its time, so that just one sample of 50 ms meets it


class Switch:
    """It chatters for a while after each flip, and a jolt may open it for a moment."""

    def __init__(self, conditions: Conditions) -> None:
        self._random = conditions.random("switch")
        self._bounce_s = conditions.value("switch_bounce_s")
        self._glitch_s = conditions.value("switch_glitch_s")
        self._is_pressed, self._changed_s = False, -math.inf
        self.is_closed = False

    def follow(self, time_s: float, running: bool) -> None:
        """The captain sets the switch to `running`."""
        if running != self._is_pressed:
            self._is_pressed, self._changed_s = running, time_s
        chatters = 0 < time_s - self._changed_s < self._bounce_s and self._random.random() < 0.5
        is_jolted = _GLITCH_S[0] < time_s - self._glitch_s < _GLITCH_S[1] - 1e-9
        self.is_closed = self._is_pressed != chatters and not is_jolted

"""Readings arrive late. This measures by how much, and says where the wheels were at that time.

The encoders count at once, so the gyro shows each turn of the wheels a little later. We try every
delay, and keep the one at which the two agree best. This is called cross-correlation.
"""

from collections import deque

import numpy as np

_DELAYS_S = np.arange(0.0, 0.255, 0.005)
_HISTORY_TICKS = 12
_LEAST_TURN_RAD = 0.01  # in a tick; less is mostly the encoders' rounding
_ENOUGH_RAD2 = 0.01  # the sum of the squared turns in about half a quarter turn


class WheelHistory:
    """How far each side has rolled since the start, at any recent time."""

    def __init__(self, delay_s: float) -> None:
        self.delay_s = delay_s  # of the gyro
        self._times_s: deque[float] = deque(maxlen=_HISTORY_TICKS)
        self._left_m: deque[float] = deque([0.0], maxlen=_HISTORY_TICKS)
        self._right_m: deque[float] = deque([0.0], maxlen=_HISTORY_TICKS)
        self._products = np.zeros(len(_DELAYS_S))
        self._squares = np.zeros(len(_DELAYS_S))
        self._gyro_squares = 0.0

    def add(self, time_s: float, left_m: float, right_m: float) -> None:
        """Take what each side rolled in the tick that ended at this time."""
        if self._times_s:
            self._left_m.append(self._left_m[-1] + left_m)
            self._right_m.append(self._right_m[-1] + right_m)
        self._times_s.append(time_s)

    def rolled_m(self, age_s: float) -> tuple[float, float]:
        times_s, then_s = list(self._times_s), self._times_s[-1] - age_s
        left_m, right_m = (np.interp(then_s, times_s, m) for m in (self._left_m, self._right_m))
        return float(left_m), float(right_m)

    def compare(self, gyro_turn_rad: float) -> None:
        """Take the turn that the gyro reported in the latest tick."""
        if abs(gyro_turn_rad) < _LEAST_TURN_RAD or len(self._times_s) < _HISTORY_TICKS:
            return
        times_s, leads_m = list(self._times_s), np.subtract(self._right_m, self._left_m)
        start_m, end_m = (np.interp(t_s - _DELAYS_S, times_s, leads_m) for t_s in times_s[-2:])
        self._products += gyro_turn_rad * (end_m - start_m)
        self._squares += (end_m - start_m) ** 2
        self._gyro_squares += gyro_turn_rad**2
        if self._gyro_squares > _ENOUGH_RAD2:
            correlations = self._products / np.sqrt(self._squares + 1e-9)
            self.delay_s = float(_DELAYS_S[correlations.argmax()])

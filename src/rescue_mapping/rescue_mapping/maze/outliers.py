"""Drops a range sensor's outliers: single readings that are far too short, or miss their wall.

A median of three would do, but it would make every reading a tick older. So only a reading that
jumps has to wait for the next one.
"""

import math

_JUMP_M = 0.035
_FAR_M = 0.45  # beyond it, all readings say the same: no wall here


class OutlierFilter:
    def __init__(self) -> None:
        self.is_late = False  # the latest result was read a tick ago
        self._last_m = self._held_m = math.nan

    def filtered_m(self, range_m: float) -> float:
        """Return NaN while a reading waits."""
        self.is_late = False
        if math.isnan(range_m):
            return range_m
        held_m, self._held_m = self._held_m, math.nan
        jump_m = _apart_m(range_m, self._last_m)
        if math.isnan(held_m) and jump_m > _JUMP_M:
            self._held_m = range_m
            return math.nan
        self._last_m = range_m
        self.is_late = jump_m > _JUMP_M
        return held_m if self.is_late else range_m


def _apart_m(a_m: float, b_m: float) -> float:
    return abs(min(a_m, _FAR_M) - min(b_m, _FAR_M))

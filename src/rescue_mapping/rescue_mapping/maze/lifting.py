"""Notices that someone has lifted the robot: it then sees neither walls nor floor."""

import math
from collections.abc import Sequence

from rescue_core.maze.tiles import Floor

_TICKS_TO_LIFT, _TICKS_TO_LAND = 4, 15
_BRIGHT_FLOORS = (Floor.WHITE, Floor.SILVER, Floor.BLUE)  # in the air it reads dark, or reddish


class LiftDetector:
    def __init__(self) -> None:
        self.is_lifted = False
        self._ticks_otherwise = 0

    def update(self, ranges_m: Sequence[float], floor: Floor | None) -> None:
        has_no_echo = math.inf in ranges_m and not any(range_m < math.inf for range_m in ranges_m)
        is_in_air = has_no_echo and floor not in _BRIGHT_FLOORS
        self._ticks_otherwise = (self._ticks_otherwise + 1) * (is_in_air != self.is_lifted)
        if self._ticks_otherwise >= (_TICKS_TO_LAND if self.is_lifted else _TICKS_TO_LIFT):
            self.is_lifted, self._ticks_otherwise = is_in_air, 0

"""A lidar that another ROS driver reads."""

import math
from collections import deque
from typing import Any

import numpy as np

from rescue_core.maze.robot import Lidar
from rescue_drivers.maze.device import BadReading, Device
from rescue_drivers.maze.hardware import Hardware
from rescue_drivers.maze.lidar.scan import NO_SCAN, Scan, within_limits

_MOST_SILENCE_S = 0.5
_TURN_TIMES_S = (0.02, 0.5)
_USUAL_TURN_S = 0.1


class TopicLidar(Device):
    """Drivers disagree about what a scan's stamp means, so we take it to end when it arrives."""

    ADVICE = "start its ROS driver, and check `lidar.device` in the robot file"

    def __init__(self, hardware: Hardware, lidar: Lidar) -> None:
        self._lidar = lidar
        self._newest: deque[Any] = deque(maxlen=1)
        self._heard_at_s = hardware.board.now_s()
        super().__init__(hardware, "lidar", f"the topic {lidar.device}")

    def hear(self, message: Any) -> None:
        """Take a `LaserScan`."""
        self._newest.append(message)
        self._heard_at_s = self._hardware.board.now_s()

    def scan(self) -> Scan:
        return self.attempt(self._read) or NO_SCAN

    def _open(self) -> Any:
        return self._newest

    def _read(self, newest: deque[Any]) -> Scan:
        age_s = self._hardware.board.now_s() - self._heard_at_s
        if age_s > _MOST_SILENCE_S:
            raise BadReading(f"no scan comes on {self._lidar.device}")
        if not newest:
            return NO_SCAN
        message = newest.pop()
        ranges_m = np.array(message.ranges, float)
        first_rad, step_rad = message.angle_min, message.angle_increment
        if not (math.isfinite(first_rad) and 1e-4 < abs(step_rad) < math.pi):
            raise BadReading("its scans have no usable angles")
        if step_rad < 0:
            first_rad += step_rad * (len(ranges_m) - 1)
            ranges_m, step_rad = ranges_m[::-1], -step_rad
        # Stock drivers write +inf for no echo too, as from a wall that is too near.
        ranges_m[np.isposinf(ranges_m) | (ranges_m > message.range_max)] = math.nan
        is_timed = _TURN_TIMES_S[0] <= message.scan_time <= _TURN_TIMES_S[1]
        step_s = (message.scan_time if is_timed else _USUAL_TURN_S) * step_rad / math.tau
        unheard = np.zeros(round(age_s / step_s))  # the rays since then, so that the ages fit
        ranges_m = within_limits(np.concatenate([unheard, ranges_m]), self._lidar)
        return Scan(first_rad - len(unheard) * step_rad, step_rad, ranges_m, step_s)

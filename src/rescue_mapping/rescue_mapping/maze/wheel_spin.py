"""Notices wheels that spin on a step: they roll on, but what lies behind gets no further away."""

import math
from collections import deque
from collections.abc import Sequence
from statistics import median

from rescue_core.maze.robot import TOF_CONE_RAD, Tof
from rescue_core.maze.state import LEVEL_TILT_RAD
from rescue_mapping.maze.odometry import Motion

_TICKS = 8
_BEHIND_RAD = 0.3
_REACH = 0.75 / math.tan(TOF_CONE_RAD / 2)  # in heights of the sensor
_LEAST_TRAVEL_M = 0.07
_MOST_SWAY_RAD = 0.07  # any more, and the beam sweeps over the floor
_LEAST_GAIN = 0.25  # of the range, for each metre that the wheels roll
_ONCE_SPINNING = 2.0  # those two limits are so much wider, or noise would let the pose creep on


class WheelSpinDetector:
    def __init__(self, tofs: Sequence[Tof]) -> None:
        behind = [i for i, tof in enumerate(tofs) if abs(tof.yaw_rad) > math.pi - _BEHIND_RAD]
        # From further off, the echo may come from the ramp under the robot, which never recedes.
        self._reaches_m = {i: _REACH * tofs[i].z_m for i in behind}
        self._recent: deque[tuple[float, float, float]] = deque(maxlen=_TICKS)
        self._counted_m: deque[float] = deque(maxlen=_TICKS)  # and not yet taken back
        self._is_spinning = False

    def corrected(self, motion: Motion, ranges_m: Sequence[float]) -> Motion:
        """Return the motion without the travel that the wheels made in vain."""
        near_m = [ranges_m[i] for i, reach_m in self._reaches_m.items() if ranges_m[i] < reach_m]
        if near_m and motion.forward_m > 0 and -motion.pitch_rad > LEVEL_TILT_RAD:
            self._recent.append((motion.forward_m, motion.pitch_rad, min(near_m)))
        elif not any(math.isnan(ranges_m[i]) for i in self._reaches_m):
            self._recent.clear()
        self._counted_m.append(motion.forward_m)
        if near_m or not self._recent:
            self._is_spinning = self._stays_put(_ONCE_SPINNING if self._is_spinning else 1.0)
        if not self._is_spinning:
            return motion
        taken_back_m = sum(self._counted_m) - motion.forward_m
        self._counted_m.clear()
        return motion._replace(forward_m=-taken_back_m)

    def _stays_put(self, slack: float) -> bool:
        if len(self._recent) < _TICKS:
            return False
        travels_m, pitches_rad, ranges_m = zip(*self._recent, strict=True)
        half = _TICKS // 2
        gain_m = median(ranges_m[half:]) - median(ranges_m[:half])
        return bool(
            sum(travels_m) > _LEAST_TRAVEL_M
            and max(pitches_rad) - min(pitches_rad) < slack * _MOST_SWAY_RAD
            and gain_m < slack * _LEAST_GAIN * sum(travels_m) / 2
        )

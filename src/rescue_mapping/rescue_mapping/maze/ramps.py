"""A ramp ends on a tile's edge, so the pitch tells where a robot is whose wheels have slipped."""

from rescue_mapping.maze.odometry import Motion

_LEAST_PITCH_RAD = 0.17
_STEADY_RAD, _STEADY_M = 0.05, 0.12  # no bump or step tilts the robot evenly for so long


class RampEndFinder:
    def __init__(self) -> None:
        self._pitch_rad = self._steady_m = 0.0
        self._ramp_rad = 0.0  # the pitch on the ramp that the robot is on, if any

    def ramp_left_rad(self, motion: Motion) -> float:
        """Return a ramp's pitch when the robot has tipped half-way from it to level, or else 0."""
        if abs(motion.pitch_rad - self._pitch_rad) > _STEADY_RAD:
            self._pitch_rad, self._steady_m = motion.pitch_rad, 0.0
        if motion.forward_m * self._steady_m < 0:  # it has backed off, or its wheels had spun
            self._steady_m = self._ramp_rad = 0.0
        self._steady_m += motion.forward_m
        if abs(self._steady_m) > _STEADY_M and abs(self._pitch_rad) > _LEAST_PITCH_RAD:
            self._ramp_rad = self._pitch_rad
        if not self._ramp_rad or motion.pitch_rad / self._ramp_rad > 0.5:
            return 0.0
        ramp_rad, self._ramp_rad = self._ramp_rad, 0.0
        return ramp_rad

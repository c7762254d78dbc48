"""Holds a simulation to the pace of the wall clock."""

import math
import time

_MOST_CAUGHT_UP_S = 0.25


class Pace:
    """Says how long to wait, so that a simulation runs `speed` times as fast as the wall clock."""

    def __init__(self, speed: float, longest_gap_s: float = math.inf) -> None:
        """With a speed of 0 there is never a wait. A longer gap in simulated time is cut short."""
        self._speed, self._longest_gap_s = speed, longest_gap_s
        self._began_s = -math.inf

    def wait_s(self, time_s: float) -> float:
        """Return the wall time that is left until a simulated time. A long delay is not made up."""
        if not self._speed:
            return 0.0
        late_s = time.monotonic() - time_s / self._speed
        if late_s - self._began_s > _MOST_CAUGHT_UP_S:
            self._began_s = late_s
        self._began_s = min(self._began_s, late_s + self._longest_gap_s / self._speed)
        return max(self._began_s - late_s, 0.0)

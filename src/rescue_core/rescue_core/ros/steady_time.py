"""Keeps time across a jump of the clock."""

import time

JUMP_MS = 30_000  # a longer gap between two ticks is taken for a jump; a restart takes less
_LEAST_JUMP_MS = 500


class SteadyTime:
    """Finds the offset that turns stamps into a time that never jumps.

    A Pi has no clock while it is off, so its ROS time leaps when it first meets a network.
    """

    def __init__(self, tick_ms: int) -> None:
        self.offset_ms = 0
        self._tick_ms = tick_ms
        self._last_ms: int | None = None
        self._boot_ms = _boot_time_ms()

    def follow(self, stamp_ms: int) -> bool:
        """Take the stamp of each tick in turn. Return whether it is the first after a jump."""
        last_ms, self._last_ms = self._last_ms, stamp_ms
        if last_ms is None:
            # The time since booting is the same in a restarted node, which resumes a saved run.
            if abs(stamp_ms - 1000 * time.time()) < JUMP_MS:
                self.offset_ms = -_boot_time_ms()
            self._boot_ms = _boot_time_ms()
            return False
        step_ms = stamp_ms - last_ms
        was_set = step_ms > _LEAST_JUMP_MS and abs(_boot_time_ms() - self._boot_ms) > _LEAST_JUMP_MS
        if 0 <= step_ms <= JUMP_MS and not was_set:
            return False
        self.offset_ms += self._tick_ms - step_ms
        self._boot_ms = _boot_time_ms()
        return True


def _boot_time_ms() -> int:
    """Return when this computer booted, by ROS time. It changes only when the clock is set."""
    return round(1000 * (time.time() - time.monotonic()))

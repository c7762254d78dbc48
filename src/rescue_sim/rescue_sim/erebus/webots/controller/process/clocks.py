"""Real time, as a controller would meet it in Webots."""

from __future__ import annotations

import os
import sys
import threading  # noqa: F401 (it must bind the true clock, for its timeouts)
import time
from time import monotonic
from types import MethodType


class Pace:
    """Sets the clocks of `time` to what they would show in Webots, on an idle machine.

    There a step takes its simulated time, or the controller's thinking time if that is longer.
    """

    def __init__(self) -> None:
        self._at_step_s = self._latest_s = self._thought_s = 0.0
        self._stepped_at_s = monotonic()
        for name in ("time", "monotonic", "perf_counter"):
            origin_s = getattr(time, name)()
            # Like a built-in function, and unlike a lambda, a method can be kept on a class.
            setattr(time, name, MethodType(self._read_s, origin_s))
            setattr(time, f"{name}_ns", MethodType(self._read_ns, origin_s))

    def stepped(self, duration_s: float, thought_s: float) -> None:
        """`thought_s` is all the thinking time so far."""
        self._stepped_at_s = monotonic()
        self._at_step_s += max(duration_s, thought_s - self._thought_s)
        self._thought_s = thought_s

    def _read_s(self, origin_s: float) -> float:
        self._latest_s = max(self._latest_s, self._at_step_s + monotonic() - self._stepped_at_s)
        return origin_s + self._latest_s

    def _read_ns(self, origin_s: float) -> int:
        return round(self._read_s(origin_s) * 1e9)


class ThinkingTime:
    """Adds up the real time spent outside `with` blocks, less any wait for a free core."""

    def __init__(self) -> None:
        self.total_s = 0.0
        try:
            self._statistics: int | None = os.open("/proc/self/schedstat", os.O_RDONLY)
        except OSError:
            self._statistics = None
        self._since_s = self._now_s()

    def __enter__(self) -> None:
        self.total_s += max(self._now_s() - self._since_s, 0.0)

    def __exit__(self, *_: object) -> None:
        self._since_s = self._now_s()

    def _now_s(self) -> float:
        if sys.platform == "win32" or self._statistics is None:
            return monotonic()
        return monotonic() - int(os.pread(self._statistics, 100, 0).split()[1]) / 1e9

"""The link to a simulator in another process. A request is a name, its arguments and a time."""

from __future__ import annotations

import os
import pickle
import sys
import threading
from typing import Any, BinaryIO

from ..session import TICK_MS
from .clocks import Pace, ThinkingTime
from .drawing import flush_drawings

PICKLE_PROTOCOL = 4


def _open_end(descriptor: int, mode: Any) -> BinaryIO:
    """Open an inherited end of a pipe. On Windows its number is that of a handle."""
    if sys.platform == "win32":
        import msvcrt

        descriptor = msvcrt.open_osfhandle(descriptor, 0)
    os.set_inheritable(descriptor, False)
    return os.fdopen(descriptor, mode)


class RemoteLink:
    def __init__(self, requests_fd: int, replies_fd: int) -> None:
        self._requests, self._replies = _open_end(requests_fd, "wb"), _open_end(replies_fd, "rb")
        self._lock = threading.RLock()
        self._owner = os.getpid()
        self._pace, self._thinking = Pace(), ThinkingTime()
        self._tick, self._goes_on = 0, True

    def describe(self) -> dict[str, dict[str, Any]]:
        return self._call("describe")

    def advance(
        self, ticks: int, orders: dict[str, tuple[float, float]], packets: list[bytes]
    ) -> tuple[int, bool, list[bytes]]:
        if not self._goes_on:  # as in Webots, the step after -1 ends the process
            sys.stdout.flush()
            flush_drawings()
            os._exit(0)
        before = self._tick
        self._tick, self._goes_on, replies = self._call("advance", ticks, orders, packets)
        self._pace.stepped((self._tick - before) * TICK_MS / 1000, self._thinking.total_s)
        return self._tick, self._goes_on, replies

    def measure(self, name: str, tick: int, fov_rad: float | None = None) -> Any:
        return self._call("measure", name, tick, fov_rad)

    def encode(self, name: str, image: bytes, suffix: str, quality: int) -> bytes:
        return self._call("encode", name, image, suffix, quality)

    def tell(self, name: str, *arguments: object) -> None:
        """Pass on news, unless this is a process that the controller forked."""
        if os.getpid() == self._owner:
            self._call(name, *arguments)

    def read_line(self) -> bytes:
        """Return a line that the user types at the simulator's terminal, or nothing at its end."""
        return self._call("read_line") if os.getpid() == self._owner else b""

    def _call(self, name: str, *arguments: object) -> Any:
        if os.getpid() != self._owner:
            raise RuntimeError("only the controller's own process can use the robot")
        with self._lock, self._thinking:
            pickle.dump((name, arguments, self._thinking.total_s), self._requests, PICKLE_PROTOCOL)
            self._requests.flush()
            return pickle.load(self._replies)

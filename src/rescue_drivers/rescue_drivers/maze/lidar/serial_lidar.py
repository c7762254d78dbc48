"""A lidar on a serial port."""

import math
from contextlib import suppress
from typing import Any

import numpy as np

from rescue_core.geometry import Floats
from rescue_core.maze.robot import Lidar
from rescue_drivers.maze.device import BadReading, Device
from rescue_drivers.maze.hardware import Hardware
from rescue_drivers.maze.lidar.protocols import PROTOCOLS
from rescue_drivers.maze.lidar.scan import NO_SCAN, Scan, within_limits
from rescue_drivers.maze.ports import read_all

_M_PER_MM = 0.001
_MOST_BACKLOG_S = 0.3  # the port's buffer overflows soon after, and then its newest ray is old
_MOST_BACKSTEP_DEG = 30
_LEAST_RAYS = 8
_FINEST_STEP_DEG = 0.05
_SMOOTHING = 0.2


class SerialLidar(Device):
    ADVICE = "check its 5 V supply, and `lidar` in the robot file"
    PATIENCE = 30  # its motor takes a second or two to start

    def __init__(self, hardware: Hardware, lidar: Lidar) -> None:
        self._lidar, self._protocol = lidar, PROTOCOLS[lidar.kind]
        self._baud = lidar.baud or self._protocol.baud
        self._unread = b""
        self._read_at_s = self._rays_at_s = -math.inf
        self._newest_deg = 0.0
        self.turns_hz = 0.0  # measured, and 0 until then
        super().__init__(hardware, "lidar", f"{lidar.kind} at {lidar.device}")

    def scan(self) -> Scan:
        """Return the rays that came since the last call, up to one turn. Never waits."""
        return self.attempt(self._read) or NO_SCAN

    def close(self) -> None:
        if self._handle is not None:
            with suppress(OSError):
                self._handle.write(self._protocol.stop)
        super().close()

    def _open(self) -> Any:
        port = self._hardware.board.open_port(self._lidar.device, self._baud, self._protocol.dtr)
        port.write(self._protocol.start)
        return port

    def _read(self, port: Any) -> Scan:
        data, now_s = read_all(port), self._hardware.board.now_s()
        last_read_at_s, self._read_at_s = self._read_at_s, now_s
        if not data:
            raise BadReading(f"{self._lidar.device} is silent, so it may be the wrong port")
        if now_s - last_read_at_s > _MOST_BACKLOG_S:
            self._unread = b""
            return NO_SCAN
        angles_deg, ranges_mm, self._unread = self._protocol.decode(self._unread + data)
        if len(angles_deg) < _LEAST_RAYS:
            wanted = f"{self._lidar.kind} at {self._baud} baud"
            raise BadReading(f"the bytes are not those of {wanted}: wrong baud rate or kind")
        steps_deg = np.diff(angles_deg, prepend=self._newest_deg)
        steps_deg = (steps_deg + _MOST_BACKSTEP_DEG) % 360 - _MOST_BACKSTEP_DEG
        if now_s > last_read_at_s == self._rays_at_s:
            turns_hz = float(steps_deg.sum()) / 360 / (now_s - last_read_at_s)
            self.turns_hz += (turns_hz - self.turns_hz) * (_SMOOTHING if self.turns_hz else 1)
        self._newest_deg, self._rays_at_s = float(angles_deg[-1]), now_s
        return self._evenly_spaced(steps_deg, ranges_mm) if self.turns_hz > 0 else NO_SCAN

    def _evenly_spaced(self, steps_deg: Floats, ranges_mm: Floats) -> Scan:
        """Put each ray in its nearest slot. A lost packet leaves its slots without an echo."""
        usual_deg = float(np.median(steps_deg))
        if usual_deg < _FINEST_STEP_DEG:
            raise BadReading("it does not turn")
        is_usual = abs(steps_deg - usual_deg) < usual_deg
        step_deg = float(steps_deg[is_usual].mean()) if is_usual.any() else usual_deg
        turned_deg = np.cumsum(steps_deg)
        slots = np.rint((turned_deg[-1] - turned_deg) / step_deg).astype(int)
        kept = (slots >= 0) & (slots < round(360 / step_deg))
        ranges_m = np.zeros(slots[kept].max() + 1)
        ranges_m[slots[kept]] = ranges_mm[kept] * _M_PER_MM
        return Scan(
            math.remainder(-math.radians(self._newest_deg), math.tau),
            math.radians(step_deg),
            within_limits(ranges_m, self._lidar),
            step_deg / 360 / self.turns_hz,
        )

"""The BNO08x inertial sensor. It has no registers: it trades packets, each with a 4-byte header."""

import struct
from collections import deque
from collections.abc import Sequence

import numpy as np
from scipy.spatial.transform import Rotation

from rescue_sim.maze.chips.bus import Chip

_DEVICE, _CONTROL, _INPUT = 1, 2, 3  # channels
_ASK_IDENTITY, _IDENTITY, _SET_FEATURE, _FEATURE, _TIMESTAMP = 0xF9, 0xF8, 0xFD, 0xFC, 0xFB
_ACCELERATION, _GYRO, _GAME_ROTATION = 0x01, 0x02, 0x08
_HEADER = struct.Struct("<HBx")
_QUEUE_PACKETS = 16


class Bno08x(Chip):
    def __init__(self, address: int) -> None:
        self._yaw_rad = 0.0
        super().__init__(address)

    def reset(self) -> None:
        """It greets, and then reports nothing until it is asked to."""
        self._zero_yaw_rad = self._yaw_rad
        self._features: set[int] = set()
        self.packets: deque[bytes] = deque(maxlen=_QUEUE_PACKETS)
        self._queue(0, b"\x00\x01\x04\x00\x00\x00\x00")
        self._queue(_DEVICE, b"\x01")
        self._queue(_CONTROL, b"\xf1\x00\x84" + bytes(13))

    def sense(
        self, angles_rad: Sequence[float], rates_rad_s: Sequence[float], push_m_s2: Sequence[float]
    ) -> None:
        roll_rad, pitch_rad, self._yaw_rad = angles_rad
        turn = Rotation.from_euler("xyz", (roll_rad, pitch_rad, self._yaw_rad - self._zero_yaw_rad))
        reports = {
            _ACCELERATION: np.multiply(push_m_s2, 2**8),
            _GYRO: np.multiply(rates_rad_s, 2**9),
            _GAME_ROTATION: turn.as_quat() * 2**14,
        }
        for feature in sorted(self._features):
            counts = np.rint(reports[feature]).clip(-32767, 32767).astype("<i2").tobytes()
            self._queue(_INPUT, bytes([_TIMESTAMP, 0, 0, 0, 0, feature, 0, 3, 0]) + counts)

    def write(self, data: bytes) -> None:
        cargo = data[_HEADER.size :]
        if not cargo:
            return
        if data[2] == _DEVICE:
            self.reset()
        elif cargo[0] == _ASK_IDENTITY:
            self._queue(_CONTROL, bytes([_IDENTITY, 0, 3, 2, 1]) + bytes(11))
        elif cargo[0] == _SET_FEATURE:
            self._features.add(cargo[1])
            self._queue(_CONTROL, bytes([_FEATURE]) + cargo[1:])

    def read(self, count: int) -> bytes:
        """Each read begins with the header again. A packet leaves once it has been read whole."""
        packet = self.packets[0] if self.packets else b""
        if packet and count >= len(packet):
            self.packets.popleft()
        return packet[:count].ljust(count, b"\0")

    def _queue(self, channel: int, cargo: bytes) -> None:
        self.packets.append(_HEADER.pack(_HEADER.size + len(cargo), channel) + cargo)

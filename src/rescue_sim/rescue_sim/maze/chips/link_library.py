"""The RescueLink library of firmware/, in Python, so that a match needs no compiler.

A test holds it to the same bytes as the C++.
"""

import math
import struct
import zlib
from collections.abc import Sequence

_READINGS, _HELLO, _ORDERS = 1, 2, 3
_HELLO_BODY, _ORDERS_BODY = struct.Struct("<BBBI"), struct.Struct("<BBBI4f?BB")
_REPORT_PERIOD_MS, _SILENCE_MS = 25, 250
_MOST = 0xFFFF
_SIZES = {
    "wheels": 16,
    **{f"range {channel}": 2 for channel in range(8)},
    **{"attitude": 6, "floor": 8, "switch": 1, "battery": 2, "camera 0": 6, "camera 1": 6},
}


class LinkLibrary:
    """Set `now_ms` before each call, as `millis()` would give it."""

    def __init__(self) -> None:
        self.now_ms, self.version = 0, 1
        self._readings = {name: (-_MOST, bytes(size)) for name, size in _SIZES.items()}
        self._unfinished = b""
        self._session = self._pi_ahead_ms = self._reported_ms = 0
        self._ordered_ms = -math.inf
        self._speeds = [0.0] * 4
        self._light, self._side = False, ""
        self._kits_ordered = self._kits_dropped = 0
        self._is_dropping = self._drop_is_of_this_session = False

    def update(self, received: bytes) -> bytes:
        """Return what it sends."""
        *pieces, self._unfinished = (self._unfinished + received).split(b"\0")
        for piece in filter(None, pieces):
            self._obey(_unstuffed(piece))
        if self.now_ms - self._reported_ms < _REPORT_PERIOD_MS:
            return b""
        self._reported_ms = now_ms = self.now_ms
        times_ms = (now_ms + self._pi_ahead_ms) % 2**32, now_ms % 2**16
        head = self.version, _READINGS, self._session, *times_ms, self._kits_dropped
        body = struct.pack("<BBBIHB", *head) + b"".join(
            min(now_ms - taken_ms, _MOST).to_bytes(2, "little") + values
            for taken_ms, values in self._readings.values()
        )
        runs = (body + struct.pack("<I", zlib.crc32(body))).split(b"\0")
        return b"\0%s\0" % b"".join(b"%c%s" % (len(run) + 1, run) for run in runs)

    def set_wheel_counts(self, *counts: int) -> None:
        self._set("wheels", "<4I", [count % 2**32 for count in counts])

    def set_range(self, channel: int, metres: float) -> None:
        if not math.isnan(metres):
            self._set(f"range {channel}", "<H", [_rounded(metres * 1000)])

    def set_attitude(self, *angles_rad: float) -> None:
        self._set("attitude", "<3H", [round(a / math.tau * 2**16) % 2**16 for a in angles_rad])

    def set_floor(self, *shares: float) -> None:
        self._set("floor", "<4H", [_rounded(share * _MOST) for share in shares])

    def set_switch(self, is_closed: bool) -> None:
        self._set("switch", "?", [is_closed])

    def set_battery(self, volts: float) -> None:
        self._set("battery", "<H", [_rounded(volts * 1000)])

    def wheel_speed(self, port: int) -> float:
        return self._speeds[port - 1] if self._is_connected else 0.0

    def light(self) -> bool:
        return self._is_connected and self._light

    def take_kit_drop(self) -> str:
        is_due = self._kits_ordered == (self._kits_dropped + 1) % 256
        if self._is_dropping or not (self._is_connected and is_due):
            return ""
        self._is_dropping = self._drop_is_of_this_session = True
        return self._side

    def kit_dropped(self) -> None:
        self._kits_dropped = (self._kits_dropped + self._drop_is_of_this_session) % 256
        self._is_dropping = self._drop_is_of_this_session = False

    @property
    def _is_connected(self) -> bool:
        return self.now_ms - self._ordered_ms < _SILENCE_MS

    def _set(self, name: str, layout: str, values: Sequence[int]) -> None:
        self._readings[name] = self.now_ms, struct.pack(layout, *values)

    def _obey(self, body: bytes) -> None:
        if len(body) < _HELLO_BODY.size or body[0] != self.version:
            return
        _, kind, session, pi_ms = _HELLO_BODY.unpack_from(body)
        if (kind, len(body)) == (_HELLO, _HELLO_BODY.size) and session != self._session:
            self._session, self._pi_ahead_ms = session, pi_ms - self.now_ms
            self._kits_ordered = self._kits_dropped = 0
            self._ordered_ms, self._drop_is_of_this_session = -math.inf, False
        elif (kind, len(body)) == (_ORDERS, _ORDERS_BODY.size) and 0 < session == self._session:
            *speeds, self._light, self._kits_ordered, side = _ORDERS_BODY.unpack(body)[4:]
            self._speeds = [speed if math.isfinite(speed) else 0.0 for speed in speeds]
            self._side = "left" if side == 1 else "right"
            self._pi_ahead_ms, self._ordered_ms = pi_ms - self.now_ms, self.now_ms


def _unstuffed(piece: bytes) -> bytes:
    """Return a frame's body, or nothing if it is not a true frame."""
    runs = []
    while piece and piece[0] <= len(piece):
        runs.append(piece[1 : piece[0]])
        piece = piece[piece[0] :]
    plain = b"\0".join(runs)
    return b"" if piece or plain[-4:] != struct.pack("<I", zlib.crc32(plain[:-4])) else plain[:-4]


def _rounded(value: float) -> int:
    return int(min(max(value, 0), _MOST) + 0.5)

"""An OpenMV module, which finds victims by itself and reports them over a UART."""

import binascii
import math
import struct
from collections import Counter, deque
from collections.abc import Iterable, Sequence
from typing import Any

from rescue_core.maze.robot import CameraMount
from rescue_core.maze.views import FAKE, UNREAD, View
from rescue_drivers.maze.device import BadReading, Device
from rescue_drivers.maze.hardware import Hardware

BAUD = 115_200
_MOST_KITS = 2
_BYTE_SCALE = 255
_NOWHERE = (math.nan,) * 3
_READ_LIMIT_BYTES = 4096


class SingleBytes:
    """Theseus's protocol: H, S or U for a status, L for a dark blob and c for a circle."""

    _KITS = {ord("H"): 2, ord("S"): 1, ord("U"): 0}  # noqa: RUF012
    _VOTES, _MAJORITY = 5, 3
    _MEMORY_S = 1.0  # after so long a silence, the next byte is about another victim

    def __init__(self) -> None:
        self._votes: deque[int] = deque(maxlen=self._VOTES)
        self._heard_at_s = -math.inf
        self._is_target = False

    def decode(self, data: bytes, now_s: float) -> list[View]:
        data = data.translate(None, b"\r\n")
        if not data:
            return []
        if data.translate(None, b"HSULc"):  # noise holds the odd H too, so trust none of it
            raise BadReading("garbage on the UART")
        if now_s - self._heard_at_s > self._MEMORY_S:
            self._votes.clear()
            self._is_target = False
        self._heard_at_s = now_s
        for byte in data:
            if byte in self._KITS:
                self._votes.append(self._KITS[byte])
            else:
                self._is_target = byte == ord("c")
        for kits, votes in Counter(self._votes).items():
            if votes >= self._MAJORITY:
                return [View(kits, self._is_target, votes / len(self._votes), *_NOWHERE)]
        return [View(UNREAD, self._is_target, 0.0, *_NOWHERE)]


class Frames:
    """Our protocol: one checksummed frame a picture, even an empty one. See openmv/main.py."""

    _START = b"\xaa\x55\x01"  # the last byte is the version
    _VIEW = struct.Struct("<b?BBBB")
    _MOST_VIEWS = 4
    _CRC_BYTES = 2
    _MOST_SILENCE_S = 1.0

    def __init__(self, mount: CameraMount) -> None:
        self._mount = mount
        self._unread = b""
        self._heard_at_s: float | None = None

    def decode(self, data: bytes, now_s: float) -> list[View]:
        """Return the views of the newest whole frame."""
        payloads, skipped = self._split(self._unread + data)
        if payloads or self._heard_at_s is None:
            self._heard_at_s = now_s
        if payloads:
            return views_from(self._VIEW.iter_unpack(payloads[-1]), self._mount)
        if skipped:
            raise BadReading("garbage on the UART")
        if now_s - self._heard_at_s > self._MOST_SILENCE_S:
            raise BadReading("the module is silent")
        return []

    def _split(self, data: bytes) -> tuple[list[bytes], bool]:
        """Return the payloads with a true checksum, and whether anything else was there."""
        payloads, skipped, at = [], False, 0
        head = len(self._START) + 1
        while len(data) - at >= head:
            count = data[at + head - 1]
            if data.startswith(self._START, at) and count <= self._MOST_VIEWS:
                end = at + head + count * self._VIEW.size + self._CRC_BYTES
                if end > len(data):
                    break
                if binascii.crc_hqx(data[at:end], 0xFFFF) == 0:  # so it is, checksum included
                    payloads.append(data[at + head : end - self._CRC_BYTES])
                    at = end
                    continue
            skipped, at = True, at + 1
        self._unread = data[at:]
        return payloads, skipped


def views_from(records: Iterable[Sequence[int]], mount: CameraMount) -> list[View]:
    """Read the six bytes of each view. A size of 0 means that the module does not say where."""
    views = []
    for kits, is_target, *shares in records:
        confidence, x, y, size = (byte / _BYTE_SCALE for byte in shares)
        if mount.flip:
            x, y = 1 - x, 1 - y
        place_px = x * mount.width_px, y * mount.height_px, size * mount.width_px
        views.append(View(kits, bool(is_target), confidence, *(place_px if size else _NOWHERE)))
    return [view for view in views if FAKE <= view.kits <= _MOST_KITS]


class OpenMv(Device):
    ADVICE = f"check its ground wire, that it sends at {BAUD} baud, and its kind in the robot file"
    CURED_BY_OPENING = (OSError,)  # through noise, keep listening

    def __init__(self, hardware: Hardware, mount: CameraMount) -> None:
        self._mount = mount
        self._protocol = Frames(mount) if mount.kind == "openmv_frames" else SingleBytes()
        super().__init__(hardware, mount.name, f"OpenMV at {mount.device}")

    def views(self) -> list[View]:
        return self.attempt(self._read) or []

    def _open(self) -> Any:
        return self._hardware.board.open_serial(self._mount)

    def _read(self, port: Any) -> list[View]:
        data = port.read(min(port.in_waiting, _READ_LIMIT_BYTES))
        return self._protocol.decode(data, self._hardware.board.now_s())

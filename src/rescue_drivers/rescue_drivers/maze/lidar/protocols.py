"""The bytes that each maker's lidars send. All of them turn clockwise, seen from above."""

import re
from collections.abc import Callable
from functools import partial, reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rescue_core.geometry import Floats

_Bytes = NDArray[np.uint8]


class _Rays(NamedTuple):
    """What some bytes held, oldest ray first."""

    angles_deg: Floats  # clockwise from the zero mark
    ranges_mm: Floats  # 0 is no echo
    rest: bytes  # the start of a packet that is not whole yet


class _LidarProtocol(NamedTuple):
    baud: int
    decode: Callable[[bytes], _Rays]
    start: bytes = b""
    stop: bytes = b""
    dtr: bool = True  # on a maker's USB adapter, this line switches the motor


_LD_START = re.compile(b"\x54\x2c")
_LD_RAYS = 12
_LD_PACKET = np.dtype(
    [
        *[("start", "<u2"), ("speed", "<u2"), ("first", "<u2")],
        ("rays", [("mm", "<u2"), ("strength", "u1")], _LD_RAYS),
        *[("last", "<u2"), ("time", "<u2"), ("crc", "u1")],
    ]
)
_LD_CRC_OF = [  # CRC-8 with the polynomial 0x4D
    reduce(lambda crc, _: crc << 1 ^ (0x14D if crc & 0x80 else 0), range(8), byte)
    for byte in range(256)
]


def _ldrobot(data: bytes) -> _Rays:
    """Packets of 47 bytes, each with 12 rays and a CRC-8."""
    packets, at, size = [], 0, _LD_PACKET.itemsize
    while (found := _LD_START.search(data, at)) and found.start() + size <= len(data):
        packet, crc = data[found.start() : found.start() + size], 0
        for byte in packet:
            crc = _LD_CRC_OF[crc ^ byte]
        if crc == 0:  # so it is, with the packet's own CRC included
            packets.append(packet)
        at = found.start() + (size if crc == 0 else 1)
    fields = np.frombuffer(b"".join(packets), _LD_PACKET)
    angles_deg = _spread(fields["first"][:, None] / 100, fields["last"][:, None] / 100, _LD_RAYS)
    ranges_mm = fields["rays"]["mm"].astype(float)
    return _Rays(angles_deg.ravel(), ranges_mm.ravel(), data[max(at, len(data) - size + 1) :])


_YD_START = re.compile(b"\xaa\x55.[\x01-\x50]", re.DOTALL)  # its last byte counts the rays
_YD_HEAD_BYTES = 10


def _ydlidar(data: bytes, ray_bytes: int) -> _Rays:
    """Packets of up to 80 rays. All their 16-bit words, the checksum too, XOR to zero."""
    angles_deg, ranges_mm, at = [np.empty(0)], [np.empty(0)], 0
    while found := _YD_START.search(data, at):
        at, count = found.start(), found[0][-1]
        size = _YD_HEAD_BYTES + count * ray_bytes
        if at + size > len(data):
            break
        head = np.frombuffer(data, "<u2", _YD_HEAD_BYTES // 2, at)
        rays = np.frombuffer(data, np.uint8, count * ray_bytes, at + _YD_HEAD_BYTES)
        rays = rays.reshape(count, ray_bytes)
        words, strengths = _words(rays[:, -2:]), rays[:, :-2].ravel()
        if np.bitwise_xor.reduce(np.concatenate([head, words, strengths])):
            at += 1
            continue
        at += size
        angles_deg.append(_spread((head[2] >> 1) / 64, (head[3] >> 1) / 64, count))
        ranges_mm.append((words & 0xFFFC if strengths.size else words) / 4)  # less two flags
    else:
        at = max(at, len(data) - 3)
    return _Rays(np.concatenate(angles_deg), np.concatenate(ranges_mm), data[at:])


def _ydlidar_x(data: bytes) -> _Rays:
    """These triangulate, so the beam leaves off-centre. The correction is their maker's."""
    angles_deg, ranges_mm, rest = _ydlidar(data, ray_bytes=2)
    aside_deg = np.degrees(np.arctan2(21.8 * (155.3 - ranges_mm), 155.3 * ranges_mm))
    return _Rays(angles_deg + np.where(ranges_mm > 0, aside_deg, 0), ranges_mm, rest)


_RP_RAY_BYTES = 5
_RP_RUN = re.compile(  # three check bits are all that a ray has, so only a long run counts
    b"(?:[%s][%s]...){8,}"
    % (
        re.escape(bytes(byte for byte in range(256) if (byte ^ byte >> 1) & 1)),
        re.escape(bytes(range(1, 256, 2))),
    ),
    re.DOTALL,
)
_RP_MOST_STEP_DEG = 10


def _rplidar(data: bytes) -> _Rays:
    """A stream of single rays without a checksum. True ones have angles that follow each other."""
    angles_deg, ranges_mm, at, used = [np.empty(0)], [np.empty(0)], 0, 0
    while run := _RP_RUN.search(data, at):
        rays = np.frombuffer(run[0], np.uint8).reshape(-1, _RP_RAY_BYTES)
        run_deg = (_words(rays[:, 1:3]) >> 1) / 64
        steps_deg = (np.diff(run_deg) + 180) % 360 - 180
        follows = (abs(steps_deg) < _RP_MOST_STEP_DEG) & (run_deg[1:] < 360)
        count = 1 + int(np.argmin([*follows, False]))
        if count < 8 or steps_deg[: count - 1].sum() <= 0:
            at = run.start() + 1
            continue
        angles_deg.append(run_deg[:count])
        ranges_mm.append(_words(rays[:count, 3:]) / 4)
        at = used = run.start() + count * _RP_RAY_BYTES
    rest = data[max(used, len(data) - 8 * _RP_RAY_BYTES) :]
    return _Rays(np.concatenate(angles_deg), np.concatenate(ranges_mm), rest)


def _words(pairs: _Bytes) -> NDArray[np.uint16]:
    return np.ascontiguousarray(pairs).view("<u2").ravel()


def _spread(first_deg: Floats, last_deg: Floats, count: int) -> Floats:
    return first_deg + (last_deg - first_deg) % 360 * np.arange(count) / max(count - 1, 1)


PROTOCOLS = {
    "ldrobot": _LidarProtocol(230_400, _ldrobot),
    "ydlidar": _LidarProtocol(230_400, partial(_ydlidar, ray_bytes=3), b"\xa5\x60", b"\xa5\x65"),
    "ydlidar_x": _LidarProtocol(115_200, _ydlidar_x, b"\xa5\x60", b"\xa5\x65"),
    "rplidar": _LidarProtocol(460_800, _rplidar, b"\xa5\x20", b"\xa5\x25", dtr=False),
}

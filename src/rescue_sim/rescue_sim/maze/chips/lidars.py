"""The bytes that a spinning lidar sends, for one model of each maker."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rescue_core.maze.robot import Lidar
from rescue_sim.engine.pose import Array
from rescue_sim.maze.chips.ports import Cable

_STRENGTH = 200


class _Model(NamedTuple):
    baud: int
    turns_hz: float  # never quite the round number on the box
    rays_hz: int
    packet_rays: int
    encode: Callable[[Array, Array], bytes]  # clockwise degrees and millimetres, a row a packet
    start: bytes = b""  # what it waits for
    stop: bytes = b""


def _bytes_of(values: Any) -> NDArray[np.uint8]:
    """Give each number a last axis, with its low and its high byte."""
    return np.rint(values).astype("<u2")[..., None].view(np.uint8)


def _ld19(angles_deg: Array, ranges_mm: Array) -> bytes:
    packets = np.zeros((len(angles_deg), 47), np.uint8)
    packets[:, :4] = 0x54, 0x2C, *round(_MODELS["ldrobot"].turns_hz * 360).to_bytes(2, "little")
    packets[:, 4:6], packets[:, 42:44] = _bytes_of(angles_deg[:, [0, -1]] * 100).swapaxes(0, 1)
    packets[:, 6:42:3], packets[:, 7:42:3] = _bytes_of(ranges_mm).transpose(2, 0, 1)
    packets[:, 8:42:3] = _STRENGTH
    packets[:, -1] = [_crc8(packet) for packet in packets[:, :-1].tolist()]
    return packets.tobytes()


def _crc8(data: list[int]) -> int:
    crc, table = 0, _crc8_table()
    for byte in data:
        crc = table[crc ^ byte]
    return crc


@cache
def _crc8_table() -> list[int]:
    crcs = np.arange(256)
    for _ in range(8):
        crcs = (crcs << 1 ^ 0x4D * (crcs >> 7)) & 0xFF
    return list(crcs.tolist())


def _ydlidar(angles_deg: Array, quarters_mm: Array, strength: int | None) -> bytes:
    count, rays = angles_deg.shape
    words = np.zeros((count, 5 + rays), int)
    words[:, :2] = 0x55AA, rays << 8
    words[:, 2:4] = np.rint(angles_deg[:, [0, -1]] * 64) * 2 + 1
    words[:, 5:] = np.rint(quarters_mm)
    words[:, 4] = np.bitwise_xor.reduce(words, axis=1) ^ (strength or 0) * (rays % 2)
    head, body = _bytes_of(words[:, :5]), _bytes_of(words[:, 5:])
    if strength is not None:
        body = np.insert(body, 0, strength, axis=2)
    return np.hstack([head.reshape(count, -1), body.reshape(count, -1)]).tobytes()


def _t_mini(angles_deg: Array, ranges_mm: Array) -> bytes:
    return _ydlidar(angles_deg, np.rint(ranges_mm) * 4, _STRENGTH)


def _x2(angles_deg: Array, ranges_mm: Array) -> bytes:
    """Its head's angle is not its beam's. A packet of one ray can say exactly how they differ."""
    aside_deg = np.degrees(np.arctan(21.8 / ranges_mm.clip(min=1) - 21.8 / 155.3))
    return _ydlidar((angles_deg - aside_deg * (ranges_mm > 0)) % 360, ranges_mm * 4, None)


def _c1(angles_deg: Array, ranges_mm: Array) -> bytes:
    is_first = angles_deg < 360 * _MODELS["rplidar"].turns_hz / _MODELS["rplidar"].rays_hz
    flags = np.where(is_first, 0b1011_1101, 0b1011_1110).astype(np.uint8)[..., None]
    angles = _bytes_of(np.floor(angles_deg * 64) * 2 + 1)
    return np.concatenate([flags, angles, _bytes_of(ranges_mm * 4)], axis=2).tobytes()


_MODELS = {
    "ldrobot": _Model(230_400, 9.93, 4500, 12, _ld19),
    "ydlidar": _Model(230_400, 6.07, 4000, 25, _t_mini, b"\xa5\x60", b"\xa5\x65"),
    "ydlidar_x": _Model(115_200, 6.07, 3000, 1, _x2),
    "rplidar": _Model(460_800, 9.93, 5000, 1, _c1, b"\xa5\x20", b"\xa5\x25"),
}


class SimulatedLidar:
    """`body.lidar_ranges_m` measures its rays. A packet leaves once it is full and due."""

    def __init__(self, mount: Lidar) -> None:
        self._model = model = _MODELS[mount.kind]
        self.cable = Cable(mount.baud or model.baud)
        self._is_scanning = not model.start
        self._late_rays = round(mount.delay_s * model.rays_hz)
        self._rays = 0
        self._unsent = np.empty((2, 0))

    def run_to(self, time_s: float, body: Any) -> None:
        model, orders = self._model, self.cable.receive()
        if model.start and orders:
            self._is_scanning = orders.rfind(model.start) > orders.rfind(model.stop)
        numbers = np.arange(self._rays, int(time_s * model.rays_hz + 1e-6)) + 1
        if not numbers.size:
            return
        self._rays += numbers.size
        angles_deg = numbers * (360 * model.turns_hz / model.rays_hz) % 360
        ranges_mm = body.lidar_ranges_m(-np.radians(angles_deg)) * 1000
        rays = np.hstack([self._unsent, [angles_deg, ranges_mm]])
        due = max(rays.shape[1] - self._late_rays, 0) // model.packet_rays * model.packet_rays
        self._unsent = rays[:, due:]
        if due and self._is_scanning:
            self.cable.send(model.encode(*rays[:, :due].reshape(2, -1, model.packet_rays)))

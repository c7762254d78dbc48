"""The VL53L1X range sensor, whose registers have addresses of 16 bits."""

import math

from rescue_sim.maze.chips.bus import Chip
from rescue_sim.maze.chips.clock import Now

_BOOT_ADDRESS = 0x29
_ADDRESS, _READY, _PERIOD, _CLEAR, _START = 0x01, 0x31, 0x6C, 0x86, 0x87
_STATUS, _RANGE, _OSCILLATOR, _IDENTITY = 0x89, 0x96, 0xDE, 0x10F
_VALID, _NO_SIGNAL = 9, 4
_OSCILLATOR_COUNTS = 37


class Vl53l1x(Chip):
    def __init__(self, now_s: Now) -> None:
        self._now_s = now_s
        self.is_hung = False  # it answers, but finishes nothing
        super().__init__(_BOOT_ADDRESS)

    def reset(self) -> None:
        self.address, self.registers = _BOOT_ADDRESS, bytearray(0x200)
        self.registers[_IDENTITY : _IDENTITY + 3] = b"\xea\xcc\x10"
        self.registers[_OSCILLATOR + 1] = _OSCILLATOR_COUNTS
        self._ready_at_s = math.inf

    def sense(self, range_m: float) -> None:
        is_echo = math.isfinite(range_m)
        self.registers[_STATUS] = _VALID if is_echo else _NO_SIGNAL
        range_mm = max(0, round(range_m * 1000)) if is_echo else 0
        self.registers[_RANGE : _RANGE + 2] = range_mm.to_bytes(2)

    def write(self, data: bytes) -> None:
        self._pointer = int.from_bytes(data[:2])
        for value in data[2:]:
            self._store(self._pointer, value)
            self._advance()

    def _advance(self) -> None:
        self._pointer += 1

    def _store(self, register: int, value: int) -> None:
        super()._store(register, value)
        if register == _ADDRESS:
            self.address = value
        elif register in (_START, _CLEAR):
            counts = int.from_bytes(self.registers[_PERIOD : _PERIOD + 4])
            period_s = counts / _OSCILLATOR_COUNTS / 1075
            self._ready_at_s = self._now_s() + period_s if self.registers[_START] else math.inf

    def _load(self, register: int) -> int:
        if register == _READY:
            return int(self._now_s() >= self._ready_at_s and not self.is_hung)
        return super()._load(register)

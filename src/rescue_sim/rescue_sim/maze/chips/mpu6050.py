"""The MPU6050: a gyro and an accelerometer without fusion, and the queue of their samples."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.spatial.transform import Rotation

from rescue_sim.maze.chips.bus import Chip
from rescue_sim.maze.chips.clock import Now

_DIVISOR, _FILTER, _GYRO_RANGE, _PUSH_RANGE, _QUEUED = 0x19, 0x1A, 0x1B, 0x1C, 0x23
_CONTROL, _POWER, _COUNT, _QUEUE, _IDENTITY = 0x6A, 0x6B, 0x72, 0x74, 0x75
_RESET, _SLEEP, _QUEUE_ON, _QUEUE_RESET, _BOTH_SENSORS = 0x80, 0x40, 0x40, 0x04, 0x78
_QUEUE_BYTES = 1024
_STILL_RAD_S, _STILL_RAD = 0.03, math.radians(0.6)
_BIAS_RAD_S, _NOISE_RAD_S, _SCALE_ERROR = math.radians(2), 0.001, 0.005


class Mpu6050(Chip):
    def __init__(self, address: int, now_s: Now, random: np.random.Generator) -> None:
        self._now_s, self._random = now_s, random
        self._bias_rad_s = random.normal(0, _BIAS_RAD_S, 3)
        self._scale = random.normal(1, _SCALE_ERROR, 3)
        self._attitude = Rotation.identity()
        self._sensed_at_s = 0.0
        super().__init__(address)

    def reset(self) -> None:
        super().reset()
        self.registers[_IDENTITY], self.registers[_POWER] = 0x68, _SLEEP
        self._queue = b""

    def sense(
        self, angles_rad: Sequence[float], rates_rad_s: Sequence[float], push_m_s2: Sequence[float]
    ) -> None:
        """The rates come from the turn since the last call, since it samples all the way."""
        before, self._attitude = self._attitude, Rotation.from_euler("xyz", angles_rad)
        is_slow = math.hypot(*rates_rad_s) < _STILL_RAD_S
        if is_slow and (before.inv() * self._attitude).magnitude() < _STILL_RAD:
            self._attitude = before  # the angles' noise is a fused sensor's, and no gyro's
        began_s, self._sensed_at_s = self._sensed_at_s, self._now_s()
        registers = self.registers
        is_queueing = registers[_CONTROL] & _QUEUE_ON and registers[_QUEUED] == _BOTH_SENSORS
        rate_hz = (1000 if registers[_FILTER] else 8000) / (1 + registers[_DIVISOR])
        count = int(self._sensed_at_s * rate_hz + 1e-6) - int(began_s * rate_hz + 1e-6)
        if registers[_POWER] & _SLEEP or not (is_queueing and count):
            return
        mean_rad_s = (before.inv() * self._attitude).as_rotvec() / (self._sensed_at_s - began_s)
        gyro_rad_s = self._random.normal(self._bias_rad_s, _NOISE_RAD_S, (count, 3))
        gyro_rad_s += mean_rad_s * self._scale
        gyro = np.degrees(gyro_rad_s) * 131 / 2 ** (registers[_GYRO_RANGE] >> 3 & 3)
        push = np.divide(push_m_s2, 9.80665) * 16384 / 2 ** (registers[_PUSH_RANGE] >> 3 & 3)
        samples = np.rint(np.hstack([np.tile(push, (count, 1)), gyro])).clip(-32768, 32767)
        self._queue = (self._queue + samples.astype(">i2").tobytes())[-_QUEUE_BYTES:]

    def read(self, count: int) -> bytes:
        if self._pointer == _QUEUE:
            data, self._queue = self._queue[:count], self._queue[count:]
            return data.ljust(count, b"\0")
        self.registers[_COUNT:_QUEUE] = len(self._queue).to_bytes(2)
        return super().read(count)

    def _store(self, register: int, value: int) -> None:
        if register == _POWER and value & _RESET:
            self.reset()
        elif register == _CONTROL and value & _QUEUE_RESET:
            self._queue = b""
        else:
            super()._store(register, value)

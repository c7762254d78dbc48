"""The MPU6050 gives only turn rates and accelerations, so we work out the attitude.

This is a complementary filter: add up the gyro, and let gravity slowly correct roll and pitch.
"""

import math
from collections import deque
from typing import Any

import numpy as np
from adafruit_mpu6050 import MPU6050, STANDARD_GRAVITY, Bandwidth
from adafruit_register.i2c_struct import UnaryStruct
from scipy.spatial.transform import Rotation

from rescue_core.geometry import Floats
from rescue_drivers.maze.attitude import AttitudeSensor, ImuSample
from rescue_drivers.maze.device import BadReading, Chip
from rescue_drivers.maze.hardware import Hardware

_UNITS = np.repeat([STANDARD_GRAVITY / 16384, math.radians(1 / 65.5)], 3)  # at 2 g and 500 deg/s
_ACCELEROMETER_AND_GYRO = 0x78
_SAMPLE_BYTES, _QUEUE_BYTES = 12, 1024
_LEVELLING_S = 1.0
_STILL_SAMPLES, _STILL_SPREAD_RAD_S = 100, 0.01
_UP = np.array([0.0, 0.0, 1.0])


class _Mpu6050Chip(MPU6050):
    """It queues 100 samples a second, so that no part of a turn falls between two ticks."""

    _queued = UnaryStruct(0x23, ">B")

    def __init__(self, bus: Any, address: int) -> None:
        super().__init__(bus, address)
        self.filter_bandwidth, self.sample_rate_divisor = Bandwidth.BAND_44_HZ, 9
        self._queued, self.fifo_en = _ACCELEROMETER_AND_GYRO, True

    def take_samples(self) -> Floats:
        """Return a row for each new sample: three accelerations, then three turn rates."""
        count = self.fifo_count
        if count > _QUEUE_BYTES - _SAMPLE_BYTES:  # it then loses bytes, and no sample is whole
            self.fifo_en, self.fiforst, self.fifo_en = False, True, True
            raise BadReading("it was not read for too long")
        if count < _SAMPLE_BYTES:
            raise BadReading("no new measurement")
        data = bytearray(count - count % _SAMPLE_BYTES)  # `read_whole_fifo` may cut a sample
        with self.i2c_device as chip:
            chip.write_then_readinto(b"\x74", data)
        return np.asarray(np.frombuffer(data, ">i2").reshape(-1, 6) * _UNITS)


class Mpu6050(AttitudeSensor, Chip):
    """Its gyro reads a few degrees a second at rest. That bias is measured as the robot stands."""

    def __init__(self, hardware: Hardware) -> None:
        self._attitude: Rotation | None = None
        self._bias_rad_s: Floats | None = None
        self._recent_rad_s: deque[Floats] = deque(maxlen=_STILL_SAMPLES)
        self._was_asked = False
        imu = hardware.robot.imu
        super().__init__(hardware, "imu", f"MPU6050 at {imu.address:#x} on bus {imu.bus}")

    def sample(self) -> ImuSample | None:
        sample = super().sample()
        if not self._was_asked:  # its queue overflowed while the other parts were opened
            self._was_asked, self._trouble_is_news = True, False
        return sample

    def _open(self) -> _Mpu6050Chip:
        imu, board = self._hardware.robot.imu, self._hardware.board
        chip = _Mpu6050Chip(board.i2c(imu.bus), imu.address)
        self._read_at_s = board.now_s()
        return chip

    def _measure(self, chip: _Mpu6050Chip) -> ImuSample:
        samples, now_s = chip.take_samples(), self._hardware.board.now_s()
        # Our clock times the samples, since the chip's own may be 1 % off.
        duration_s = min(now_s - self._read_at_s, 1.5 * len(samples) / 100)
        self._read_at_s = now_s
        push_m_s2, rates_rad_s = np.split(samples.mean(axis=0), 2)
        self._learn_bias(samples[:, 3:])
        is_known = self._bias_rad_s is not None
        rates_rad_s = rates_rad_s - self._bias_rad_s if is_known else np.zeros(3)
        up = push_m_s2 / max(float(np.linalg.norm(push_m_s2)), 1e-6)
        if self._attitude is None:
            angles_rad = math.atan2(up[1], up[2]), math.atan2(-up[0], math.hypot(*up[1:])), 0
            self._attitude = Rotation.from_euler("xyz", angles_rad)
        levelling_rad_s = np.cross(up, self._attitude.apply(_UP, inverse=True)) / _LEVELLING_S
        self._attitude *= Rotation.from_rotvec((rates_rad_s + levelling_rad_s) * duration_s)
        x, y, z, w = self._attitude.as_quat().tolist()
        return ImuSample((w, x, y, z), rates_rad_s.tolist(), push_m_s2.tolist())

    def _learn_bias(self, rates_rad_s: Floats) -> None:
        """A slow curve looks like a bias too, so later on it counts only with the motors off."""
        if self._bias_rad_s is not None and self._hardware.switch.is_active:
            self._recent_rad_s.clear()
            return
        self._recent_rad_s.extend(rates_rad_s)
        recent_rad_s = np.array(self._recent_rad_s)
        is_steady = recent_rad_s.std(axis=0).max() < _STILL_SPREAD_RAD_S
        mean_rad_s = recent_rad_s.mean(axis=0)
        if self._bias_rad_s is None and not is_steady:
            raise BadReading("it must stand still for a second, to measure its gyro's bias")
        if len(recent_rad_s) < _STILL_SAMPLES or not is_steady:
            return
        if self._bias_rad_s is None:
            self._bias_rad_s = mean_rad_s
        elif abs(mean_rad_s - self._bias_rad_s).max() < _STILL_SPREAD_RAD_S:  # else it is turning
            self._bias_rad_s = self._bias_rad_s + 0.05 * (mean_rad_s - self._bias_rad_s)

"""What every inertial sensor's driver does: undo its mounting, and believe no sample unchecked."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from rescue_drivers.maze.device import BadReading, Device
from rescue_drivers.maze.hardware import Hardware

NOT_MEASURED = (math.nan,) * 3

_LENGTH_TOLERANCE = 0.005
_MOST_RATE_RAD_S = 15.0  # a flipped top bit adds 36
_MOST_ACCELERATION_M_S2 = 70.0  # 4 g on every axis
_MOST_UNEXPLAINED_TURN_RAD = 0.15
_FASTEST_TURN_RAD_S = 6.0


class ImuSample(NamedTuple):
    quaternion: Sequence[float]  # w, x, y, z. It turns counter-clockwise, as ROS does
    rates_rad_s: Sequence[float]  # these two are NaN from a sensor that does not report them
    acceleration_m_s2: Sequence[float]


class AttitudeSensor(Device):
    """Subclasses say how to open the sensor, and how to take one sample in its own axes."""

    PATIENCE = 20  # opening one takes about a second, during which the watchdog brakes

    def __init__(self, hardware: Hardware, name: str, place: str) -> None:
        self._last: ImuSample | None = None
        self._last_at_s = 0.0
        self._yaw_offset_rad: float | None = None
        self._doubted_last = False
        self._mounting = hardware.robot.imu.rotation
        x, y, z, w = Rotation.from_matrix(self._mounting).inv().as_quat().tolist()
        self._unmounting = w, x, y, z
        super().__init__(hardware, name, place)

    def sample(self) -> ImuSample | None:
        return self.attempt(self._read)

    def _open(self) -> Any:
        self._carry_on_from_last_yaw()
        return self._hardware.chips.open_imu()

    def _measure(self, chip: Any) -> ImuSample:
        raise NotImplementedError

    def _carry_on_from_last_yaw(self) -> None:
        """A reset zeroes a sensor's heading."""
        self._yaw_offset_rad = None

    def _read(self, chip: Any) -> ImuSample:
        quaternion, rates_rad_s, acceleration_m_s2 = self._measure(chip)
        if (
            None in (*quaternion, *rates_rad_s, *acceleration_m_s2)
            or abs(math.hypot(*quaternion) - 1) > _LENGTH_TOLERANCE
            or math.hypot(*rates_rad_s) > _MOST_RATE_RAD_S
            or math.hypot(*acceleration_m_s2) > _MOST_ACCELERATION_M_S2
        ):
            raise BadReading("corrupt sample; if this is frequent, use a software I2C bus")
        quaternion = _quaternion_product(quaternion, self._unmounting)
        rates_rad_s, acceleration_m_s2 = np.dot(
            (rates_rad_s, acceleration_m_s2), self._mounting.T
        ).tolist()
        if self._yaw_offset_rad is None:
            last = self._last.quaternion if self._last else quaternion
            self._yaw_offset_rad = yaw_rad(last) - yaw_rad(quaternion)
        sample = ImuSample(
            _turned(quaternion, self._yaw_offset_rad), rates_rad_s, acceleration_m_s2
        )
        now_s = self._hardware.board.now_s()
        self._doubted_last = not self._doubted_last and self._jumps(sample, now_s)
        if self._doubted_last:  # only once, as a jump that lasts is real
            raise BadReading("the orientation jumped")
        self._last, self._last_at_s = sample, now_s
        return sample

    def _jumps(self, sample: ImuSample, now_s: float) -> bool:
        if self._last is None:
            return False
        rate_rad_s = max(math.hypot(*sample.rates_rad_s), math.hypot(*self._last.rates_rad_s))
        if math.isnan(rate_rad_s):
            rate_rad_s = _FASTEST_TURN_RAD_S
        overlap = sum(a * b for a, b in zip(sample.quaternion, self._last.quaternion, strict=True))
        turn_rad = 2 * math.acos(min(abs(overlap), 1.0))
        return turn_rad > rate_rad_s * (now_s - self._last_at_s) + _MOST_UNEXPLAINED_TURN_RAD


def yaw_rad(quaternion: Sequence[float]) -> float:
    w, x, y, z = quaternion
    return math.atan2(2 * (w * z + x * y), w * w + x * x - y * y - z * z)


def _quaternion_product(first: Sequence[float], second: Sequence[float]) -> tuple[float, ...]:
    (a, b, c, d), (w, x, y, z) = first, second
    return (
        a * w - b * x - c * y - d * z,
        a * x + b * w + c * z - d * y,
        a * y - b * z + c * w + d * x,
        a * z + b * y - c * x + d * w,
    )


def _turned(quaternion: Sequence[float], yaw_rad: float) -> tuple[float, ...]:
    """Return it turned about the vertical, and of unit length."""
    w, x, y, z = quaternion
    length = math.hypot(*quaternion)
    cos, sin = math.cos(yaw_rad / 2) / length, math.sin(yaw_rad / 2) / length
    return cos * w - sin * z, cos * x - sin * y, cos * y + sin * x, cos * z + sin * w

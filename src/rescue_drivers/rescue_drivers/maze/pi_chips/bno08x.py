"""The BNO080, BNO085 or BNO086. Like the BNO055, it wants a software I2C bus."""

from typing import Any

from adafruit_bno08x import (
    BNO_REPORT_ACCELEROMETER,
    BNO_REPORT_GAME_ROTATION_VECTOR,
    BNO_REPORT_GYROSCOPE,
    PacketError,
)
from adafruit_bno08x.i2c import BNO08X_I2C

from rescue_drivers.maze.attitude import AttitudeSensor, ImuSample
from rescue_drivers.maze.device import BadReading, Chip
from rescue_drivers.maze.hardware import Hardware

_PERIODS_US = {
    BNO_REPORT_GAME_ROTATION_VECTOR: 20_000,  # without the compass
    BNO_REPORT_GYROSCOPE: 50_000,
    BNO_REPORT_ACCELEROMETER: 50_000,
}
_MOST_PACKETS = 30


class _Bno08xChip(BNO08X_I2C):
    def __init__(self, bus: Any, address: int) -> None:
        try:
            super().__init__(bus, address=address)
            for report, period_us in _PERIODS_US.items():
                self.enable_feature(report, period_us)
        except PacketError as error:
            raise BadReading(str(error)) from None

    def take_sample(self) -> ImuSample:
        """The library repeats its last reading for ever, even from a chip that has reset."""
        self._process_available_packets(_MOST_PACKETS)
        if BNO_REPORT_GAME_ROTATION_VECTOR not in self._readings:
            raise BadReading("no new measurement")
        x, y, z, w = self._readings.pop(BNO_REPORT_GAME_ROTATION_VECTOR)
        vectors = self._readings[BNO_REPORT_GYROSCOPE], self._readings[BNO_REPORT_ACCELEROMETER]
        return ImuSample((w, x, y, z), *vectors)

    def _handle_packet(self, packet: Any) -> None:
        """A flipped bit, or the chip's greeting after a reset, makes the library raise."""
        try:
            super()._handle_packet(packet)
        except (LookupError, RuntimeError):
            self._packet_slices.clear()


class Bno08x(AttitudeSensor, Chip):
    def __init__(self, hardware: Hardware) -> None:
        imu = hardware.robot.imu
        super().__init__(hardware, "imu", f"BNO08x at {imu.address:#x} on bus {imu.bus}")

    def _open(self) -> _Bno08xChip:
        self._carry_on_from_last_yaw()
        imu = self._hardware.robot.imu
        return _Bno08xChip(self._hardware.board.i2c(imu.bus), imu.address)

    def _measure(self, chip: _Bno08xChip) -> ImuSample:
        return chip.take_sample()

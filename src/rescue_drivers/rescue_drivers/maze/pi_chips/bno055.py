"""The BNO055. It stretches the I2C clock, and a Pi then flips bits."""

from typing import Any

from rescue_drivers.maze.attitude import AttitudeSensor, ImuSample
from rescue_drivers.maze.device import Chip
from rescue_drivers.maze.hardware import Hardware


class InertialSensor(AttitudeSensor, Chip):
    def __init__(self, hardware: Hardware) -> None:
        imu = hardware.robot.imu
        super().__init__(hardware, "imu", f"BNO055 at {imu.address:#x} on bus {imu.bus}")

    def _measure(self, chip: Any) -> ImuSample:
        return ImuSample(chip.quaternion, chip.gyro, chip.acceleration)

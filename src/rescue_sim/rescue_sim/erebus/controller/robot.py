"""The robot as its controller sees it: devices by name, and a clock to step."""

import sys
from collections.abc import Callable, Sequence
from typing import Any

from rescue_core.robot_design import Part, PartKind, RobotDesign

from ..drive import TICK_MS, TICK_S, Drive
from .device import Device, Hardware, ticks_in
from .motion import GPS, Accelerometer, Gyro, InertialUnit, Motor
from .optics import Camera, DistanceSensor, Lidar

_SENSORS: dict[PartKind, Callable[[Part, Hardware], Device]] = {
    PartKind.CAMERA: Camera,
    PartKind.COLOUR_SENSOR: Camera,
    PartKind.LIDAR: Lidar,
    PartKind.DISTANCE_SENSOR: DistanceSensor,
    PartKind.GPS: GPS,
    PartKind.INERTIAL_UNIT: InertialUnit,
    PartKind.GYRO: Gyro,
    PartKind.ACCELEROMETER: Accelerometer,
}


def build_devices(design: RobotDesign, hardware: Hardware) -> list[Device]:
    """Return the devices of a design's parts."""
    wheels = design.of_kind(PartKind.WHEEL)
    motors = [Motor(part, hardware, number) for number, part in enumerate(wheels)]
    sensors = [_SENSORS[part.kind](part, hardware) for part in design.parts if part not in wheels]
    return [*motors, *(motor.getPositionSensor() for motor in motors), *sensors]


class Robot:
    """Made by a `Match`, whose `play` runs some ticks and says whether the match goes on."""

    def __init__(
        self, devices: Sequence[Device], drive: Drive, play: Callable[[int], bool]
    ) -> None:
        self.devices = {device.name: device for device in devices}
        self._drive, self._play = drive, play

    def step(self, time_step: int | None = None) -> int:
        """Let `time_step` milliseconds pass. Return -1 once the match is over, else 0."""
        return 0 if self._play(ticks_in(TICK_MS if time_step is None else time_step)) else -1

    def getDevice(self, name: str) -> Any:
        """Return the device, or None with a printed warning."""
        if name not in self.devices:
            print(f"{self.getName()} has no device named {name!r}", file=sys.stderr)
        return self.devices.get(name)

    def getNumberOfDevices(self) -> int:
        return len(self.devices)

    def getDeviceByIndex(self, index: int) -> Any:
        return list(self.devices.values())[index]

    def getTime(self) -> float:
        return self._drive.tick * TICK_S

    def getBasicTimeStep(self) -> float:
        return float(TICK_MS)

    def getName(self) -> str:
        return "Erebus_Bot"

"""Wheels behind the link. The sketch holds each one at its speed."""

import math
from collections.abc import Sequence

from rescue_core.maze.robot import Drive, Motor
from rescue_drivers.maze.command_gate import CommandGate
from rescue_drivers.maze.device import Health, Level
from rescue_drivers.maze.hardware import Hardware
from rescue_drivers.maze.link import protocol
from rescue_drivers.maze.link.connection import SILENCE_S, Reading, wrapped
from rescue_drivers.maze.speed_control import WheelSettings

_STALL_SPEED = 0.05
_STALL_S = 1.0


class _LinkWheel:
    def __init__(self, drive: Drive, motor: Motor) -> None:
        self.motor = motor
        self.angle_rad = self.speed_rad_s = 0.0
        self.wanted = 0.0  # as a share of the top speed
        self._top_rad_s = drive.top_wheel_rad_s
        self._rad_per_count = math.tau / drive.pulses_per_turn * (-1 if motor.reversed else 1)
        self._stalled_s = 0.0

    @property
    def wanted_counts_per_s(self) -> float:
        return self.wanted * self._top_rad_s / self._rad_per_count

    def measure(self, before: Reading, after: Reading) -> None:
        index = self.motor.port - 1
        turn_rad = wrapped(after.values[index] - before.values[index], 32) * self._rad_per_count
        duration_s = (after.taken_ms - before.taken_ms) % 2**16 / 1000
        self.angle_rad += turn_rad
        self.speed_rad_s = turn_rad / duration_s
        is_stuck = abs(self.wanted) > _STALL_SPEED and turn_rad * self.wanted <= 0
        self._stalled_s = self._stalled_s + duration_s if is_stuck else 0.0

    def health(self) -> Health:
        place = f"motor {self.motor.port} on the link"
        if self._stalled_s < _STALL_S:
            return Health(self.motor.name, Level.OK, "working", place)
        advice = "not turning as told: look for a jam, a loose cable or swapped encoder pins"
        return Health(self.motor.name, Level.ERROR, advice, place)


class LinkWheels:
    """It has the methods of `Wheels`."""

    def __init__(self, hardware: Hardware, settings: WheelSettings) -> None:
        self._hardware, self._link = hardware, hardware.link
        drive = hardware.robot.drive
        self._gate = CommandGate(hardware, settings)
        self.measured = [_LinkWheel(drive, motor) for motor in drive.motors]
        self._last = self._link.reading(protocol.WHEELS)
        self._has_counts = True
        self._has_new_command = False

    def command(self, speed_m_s: float, turn_rad_s: float) -> None:
        self._gate.command(speed_m_s, turn_rad_s)
        self._has_new_command = True
        self._send(self._gate.speeds())

    def spin(self, motor: Motor, speed: float) -> None:
        """Like `command`, but turn only one wheel, at a share of its top speed."""
        self._has_new_command = True
        speed *= self._hardware.switch.is_active
        self._send([speed if wheel.motor is motor else 0.0 for wheel in self.measured])

    def tick(self) -> None:
        """Take the counts. Across a reset, the angles carry on from where they were."""
        last, reading = self._last, self._link.reading(protocol.WHEELS)
        self._has_counts = reading is not None and reading.age_s < SILENCE_S
        is_same_session = last and reading and last.session == reading.session
        for wheel in self.measured:
            if last and reading and is_same_session and reading.taken_ms != last.taken_ms:
                wheel.measure(last, reading)
            if not self._has_counts:
                wheel.speed_rad_s = 0.0
        self._last = reading
        if not (self._has_new_command and self._hardware.switch.is_active):
            self._send(self._gate.speeds())
        self._has_new_command = False

    def health(self) -> list[Health]:
        level, message = Level.OK, "working"
        if not self._has_counts:
            cause = "the sketch does not keep calling setWheelCounts"
            level, message = Level.ERROR, cause if self._link.is_up else "the link is down"
        encoders = Health("encoders", level, message, "the wheel counts on the link")
        return [self._gate.health(), encoders, *(wheel.health() for wheel in self.measured)]

    def close(self) -> None:
        self._send([0.0] * len(self.measured))

    def _send(self, speeds: Sequence[float]) -> None:
        counts_per_s = [0.0] * protocol.MOTOR_PORTS
        for wheel, speed in zip(self.measured, speeds, strict=True):
            wheel.wanted = speed
            counts_per_s[wheel.motor.port - 1] = wheel.wanted_counts_per_s
        self._link.drive(counts_per_s)

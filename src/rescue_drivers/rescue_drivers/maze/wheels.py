"""The driven wheels, on a motor shield."""

import math
from collections.abc import Sequence
from typing import Any

from rescue_core.maze.robot import Motor
from rescue_drivers.maze.command_gate import CommandGate
from rescue_drivers.maze.device import Chip, Device, Health, Level
from rescue_drivers.maze.hardware import Hardware
from rescue_drivers.maze.speed_control import SpeedControl, WheelSettings

_STALL_THROTTLE = 0.4
_STALL_S = 1.0
_STOP_ATTEMPTS = 3


class Shield(Chip):
    """The motor shield: the board that powers the motors."""

    def __init__(self, hardware: Hardware) -> None:
        place = f"PCA9685 at {hardware.robot.drive.address:#x}"
        super().__init__(hardware, "motor_shield", place)

    def write(self, throttles: Sequence[float]) -> bool:
        def write_all(motors: Sequence[Any]) -> bool:
            for motor, throttle in zip(motors, throttles, strict=True):
                motor.throttle = throttle
            return True

        return bool(self.attempt(write_all))

    def _open(self) -> Any:
        return self._hardware.chips.open_motors()


class WatchdogLink(Device):
    ADVICE = "the motors stay off until it runs"
    PATIENCE = 1

    def __init__(self, hardware: Hardware) -> None:
        super().__init__(hardware, "motor_watchdog", "a process of its own")

    @property
    def is_running(self) -> bool:
        return self._handle is not None

    def _open(self) -> Any:
        return self._hardware.board.open_watchdog()


class Wheel:
    """A wheel that has an encoder."""

    def __init__(self, hardware: Hardware, motor: Motor, settings: WheelSettings) -> None:
        self.motor = motor
        self.control = SpeedControl(settings)
        self.angle_rad = self.speed_rad_s = 0.0
        self._drive = hardware.robot.drive
        self._encoder = hardware.chips.open_encoder(motor)
        self._stalled_s = 0.0

    def measure(self, duration_s: float) -> None:
        angle_rad = self._encoder.pulses * math.tau / self._drive.pulses_per_turn
        self.angle_rad, self.speed_rad_s = angle_rad, (angle_rad - self.angle_rad) / duration_s
        self.control.measure(self.speed_rad_s / self._drive.top_wheel_rad_s, duration_s)
        throttle = self.control.throttle
        is_stuck = abs(throttle) > _STALL_THROTTLE and self.speed_rad_s * throttle <= 0
        self._stalled_s = self._stalled_s + duration_s if is_stuck else 0.0

    @property
    def is_stalled(self) -> bool:
        return self._stalled_s >= _STALL_S

    def health(self) -> Health:
        place = f"motor M{self.motor.port}, encoder on pins {self.motor.encoder_pins}"
        if not self.is_stalled:
            return Health(self.motor.name, Level.OK, "working", place)
        advice = "not turning as told: look for a jam, a loose cable or swapped encoder pins"
        return Health(self.motor.name, Level.ERROR, advice, place)


class Wheels:
    def __init__(self, hardware: Hardware, settings: WheelSettings) -> None:
        self._hardware, self._gate = hardware, CommandGate(hardware, settings)
        self._drive = drive = hardware.robot.drive
        self._shield, self._watchdog = Shield(hardware), WatchdogLink(hardware)
        self.measured = [Wheel(hardware, m, settings) for m in drive.motors if m.encoder_pins]
        self._leaders = [self._nearest_measured(motor) for motor in drive.motors]
        self._measured_at_s = hardware.board.now_s()
        self._has_new_command = False

    def command(self, speed_m_s: float, turn_rad_s: float) -> None:
        self._gate.command(speed_m_s, turn_rad_s)
        self._has_new_command = True
        self._set_motors()

    def tick(self) -> None:
        """Read the encoders. The motors are set when a command comes, or here if none did."""
        now_s = self._hardware.board.now_s()
        if now_s > self._measured_at_s:
            for wheel in self.measured:
                wheel.measure(now_s - self._measured_at_s)
        self._measured_at_s = now_s
        if all(wheel.is_stalled for wheel in self.measured):
            self._shield.open_if_due()  # a dip in its supply puts it to sleep, silently
        if not (self._has_new_command and self._hardware.switch.is_active):
            self._set_motors()
        self._has_new_command = False

    def health(self) -> list[Health]:
        parts: list[Any] = [self._gate, self._shield, self._watchdog, *self.measured]
        return [part.health() for part in parts]

    def close(self) -> None:
        for _ in range(_STOP_ATTEMPTS):
            if self._shield.write([0.0] * len(self._leaders)):
                break
        self._watchdog.close()

    def _nearest_measured(self, motor: Motor) -> Wheel:
        """A wheel without an encoder takes the throttle of one on its side."""
        side = [wheel for wheel in self.measured if wheel.motor.y_m * motor.y_m > 0]
        return min(side, key=lambda wheel: (wheel.motor is not motor, wheel.motor.port))

    def _set_motors(self) -> None:
        for wheel, speed in zip(self.measured, self._gate.speeds(), strict=True):
            wheel.control.aim_at(speed if self._watchdog.is_running else 0.0)
        throttles = [
            max(-1.0, min(1.0, leader.control.throttle * m.trim)) * (-1 if m.reversed else 1)
            for m, leader in zip(self._drive.motors, self._leaders, strict=True)
        ]
        if self._shield.write(throttles):
            self._watchdog.attempt(lambda watchdog: watchdog.feed())

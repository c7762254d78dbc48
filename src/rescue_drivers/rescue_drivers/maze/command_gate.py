"""The last gate before the motors: only a fresh, finite command passes, with the switch on."""

import math

from rescue_drivers.maze.device import Health, Level
from rescue_drivers.maze.hardware import Hardware
from rescue_drivers.maze.speed_control import WheelSettings


class CommandGate:
    def __init__(self, hardware: Hardware, settings: WheelSettings) -> None:
        self._hardware, self._timeout_s = hardware, settings.command_timeout_s
        self._drive, self._motors = hardware.robot.drive, hardware.robot.drive.measured
        self._speed_m_s = self._turn_rad_s = 0.0
        self._commanded_at_s = hardware.board.now_s()
        self._refusal = ""

    def command(self, speed_m_s: float, turn_rad_s: float) -> None:
        self._speed_m_s, self._turn_rad_s = speed_m_s, turn_rad_s
        self._commanded_at_s = self._hardware.board.now_s()

    def speeds(self) -> list[float]:
        """Return shares of the top speed. Too fast a command is slowed on the same curve."""
        speeds = [
            (self._speed_m_s - self._turn_rad_s * motor.y_m) / self._drive.top_speed_m_s
            for motor in self._motors
        ]
        if self._hardware.board.now_s() - self._commanded_at_s >= self._timeout_s:
            self._refusal = "no command, so the motors are stopped: is the planner running?"
        elif not all(map(math.isfinite, speeds)):
            self._refusal = "a command was not finite, so the motors were stopped"
        elif self._hardware.switch.is_active:
            excess = max(1.0, *map(abs, speeds))
            return [speed / excess for speed in speeds]
        return [0.0] * len(speeds)

    def health(self) -> Health:
        refusal, self._refusal = self._refusal, ""
        level = Level.WARN if refusal else Level.OK
        return Health("cmd_vel", level, refusal or "obeyed", "the planner")

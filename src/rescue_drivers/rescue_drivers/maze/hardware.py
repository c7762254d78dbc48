"""What the drivers are handed: a Raspberry Pi and its chips, real or simulated."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

from gpiozero import InputDevice

from rescue_core.maze.robot import CameraMount, MazeRobot, Motor, Tof
from rescue_drivers.maze.link import protocol
from rescue_drivers.maze.link.connection import SILENCE_S, Connection
from rescue_drivers.maze.switch import RunSwitch


class Board(Protocol):
    """The computer that the drivers run on: a Raspberry Pi, or the simulator."""

    @property
    def pins(self) -> Any:
        """A gpiozero pin factory."""

    def now_s(self) -> float:
        """Return a time that never jumps, and that all the robot's processes share."""

    def wait(self, duration_s: float) -> None:
        """Let that time pass."""

    def i2c(self, bus: int) -> Any:
        """Return the one `busio.I2C` of that bus."""

    def watch_pin(self, pin: int, on_level: Callable[[int], None]) -> None:
        """Call back with an input's level, now and at each change."""

    def pulse_servo(self, pin: int, pulse_s: float) -> None:
        """Send pulses of that width 50 times a second, or none if it is 0."""

    def repeat(self, period_s: float, step: Callable[[], bool]) -> None:
        """Call `step` in the background until it returns False."""

    def open_serial(self, camera: CameraMount) -> Any:
        """Return a pyserial port that never blocks."""

    def open_port(self, device: str, baud: int, dtr: bool = True) -> Any:
        """The same for any other serial device. `dtr` is the level of that control line."""

    def open_camera(self, camera: CameraMount) -> Any:
        """Return something whose `take()` gives the newest picture, or None, without waiting."""

    def open_watchdog(self) -> Any:
        """Return something that stops the motors unless its `feed()` keeps being called."""


class Chips(Protocol):
    """Opens each chip, ready to use, as its library's object. See `AdafruitChips`."""

    def open_tof(self, tof: Tof) -> Any: ...
    def open_colour(self) -> Any: ...
    def open_imu(self) -> Any: ...
    def open_motors(self) -> Sequence[Any]: ...
    def open_encoder(self, motor: Motor) -> Any: ...
    def open_battery(self) -> Any: ...
    def open_bus(self, channel: int | None) -> Any: ...
    def free_bus(self) -> None: ...


@dataclass(frozen=True)
class Hardware:
    robot: MazeRobot
    board: Board
    chips: Chips

    @cached_property
    def link(self) -> Connection:
        assert self.robot.link
        return Connection(self, self.robot.link)

    @cached_property
    def switch(self) -> RunSwitch:
        if self.robot.switch_pin is None:
            return RunSwitch(self.robot.switch_kind, self._contact_on_link, self.board.now_s)
        pin = InputDevice(self.robot.switch_pin, pull_up=True, pin_factory=self.board.pins)
        return RunSwitch(self.robot.switch_kind, lambda: bool(pin.is_active), self.board.now_s)

    def _contact_on_link(self) -> bool | None:
        reading = self.link.reading(protocol.SWITCH)
        return bool(reading.values[0]) if reading and reading.age_s < SILENCE_S else None

"""The robot on the workbench: its devices one at a time, without ROS, and a person to help."""

import math
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from gpiozero import OutputDevice

from rescue_core.maze.robot import CameraMount, MazeRobot, Motor
from rescue_drivers.maze.cameras.usb import Picture, UsbCamera
from rescue_drivers.maze.hardware import Hardware
from rescue_drivers.maze.pi_chips.bno055 import InertialSensor
from rescue_drivers.maze.pi_chips.vl53l0x import RangeSensor
from rescue_drivers.maze.speed_control import WheelSettings
from rescue_drivers.maze.wheels import Shield, WatchdogLink

if TYPE_CHECKING:
    from rescue_sim.maze.workbench import Workbench

Reading = TypeVar("Reading")

TICK_S = 0.05
SWITCH_PATIENCE_S = 20.0

_CAMERA_START_S = 5.0
_HANDLING_S = 1.0
_SPIN_UP_S, _SPIN_S, _SPIN_DOWN_S = 0.4, 1.0, 0.4


class Trouble(Exception):
    """What went wrong with the robot, and what to try."""


@dataclass
class Rig:
    """The robot's devices on the workbench, and a way to talk to the person beside it."""

    hardware: Hardware
    ask: Callable[[str], str]  # waits for Enter
    say: Callable[[str], None] = print
    wheel_settings: WheelSettings = field(default_factory=WheelSettings)
    bench: "Workbench | None" = None  # in a rehearsal, it stands in for the person

    @property
    def robot(self) -> MazeRobot:
        return self.hardware.robot

    @cached_property
    def led(self) -> OutputDevice:
        return OutputDevice(self.robot.led_pin, pin_factory=self.hardware.board.pins)

    @cached_property
    def tofs(self) -> dict[str, RangeSensor]:
        return {tof.name: RangeSensor(self.hardware, tof) for tof in self.robot.tofs}

    @cached_property
    def imu(self) -> InertialSensor:
        return InertialSensor(self.hardware)

    def request(self, words: str, deed: Callable[["Workbench"], str | None]) -> str:
        """Ask the person. In a rehearsal, `deed` does as the words say, and gives any answer."""
        if not self.bench:
            return self.ask(words)
        answer = deed(self.bench) or ""
        self.say(f"{words} [{answer or 'done'}]")
        self.sleep(_HANDLING_S)
        return answer

    def sleep(self, duration_s: float) -> None:
        self.hardware.board.wait(duration_s)

    def ticks(self, duration_s: float) -> Iterator[int]:
        for tick in range(round(duration_s / TICK_S)):
            self.sleep(TICK_S)
            yield tick

    def sample(self, read: Callable[[], Reading], duration_s: float) -> list[Reading]:
        return [read() for _ in self.ticks(duration_s)]

    def ranges_m(self, duration_s: float) -> dict[str, float]:
        """Return each range sensor's median, or NaN if it gave nothing."""
        sensors = self.tofs
        rows = self.sample(lambda: [sensor.range_m() for sensor in sensors.values()], duration_s)
        columns = (column[~np.isnan(column)] for column in np.transpose(rows))
        medians = [float(np.sort(c)[c.size // 2]) if c.size else math.nan for c in columns]
        return dict(zip(sensors, medians, strict=True))

    def pictures(self, mount: CameraMount, count: int, gap_s: float = TICK_S) -> Iterator[Picture]:
        with closing(UsbCamera(self.hardware, mount)) as camera:
            for _ in range(count):
                tries = (camera.picture() for _ in self.ticks(_CAMERA_START_S))
                picture = next((picture for picture in tries if picture is not None), None)
                if picture is None:
                    raise Trouble(camera.health().message)
                yield picture
                self.sleep(gap_s)

    def read_switch(self) -> bool:
        """This is the first use of the pins, so it is where they fail."""
        try:
            return bool(self.hardware.switch.is_active)
        except Exception as error:  # lgpio's own derives from nothing narrower
            advice = "join the group that owns /dev/gpiochip*, and end other programs that use them"
            raise Trouble(f"the pins cannot be used ({error}): {advice}") from None

    def wait_for_switch(self) -> None:
        if not self.read_switch():
            self.say("Turn the switch on. Turning it off stops the motors.")
            if self.bench:
                self.bench.turn_switch(True)
        if not any(self.hardware.switch.says_run for _ in self.ticks(SWITCH_PATIENCE_S)):
            raise Trouble(f"the switch stayed off: it must join pin {self.robot.switch_pin} to GND")

    def check_switch(self) -> None:
        if not self.hardware.switch.is_active:
            raise Trouble("stopped by the switch")

    def spin(self, motor: Motor, throttle: float) -> dict[Motor, float]:
        """Drive one motor forward, and return the turns a second that each encoder counts."""
        hardware, drive = self.hardware, self.robot.drive
        encoders = {m: hardware.chips.open_encoder(m) for m in drive.motors if m.encoder_pins}
        throttle *= -1 if motor.reversed else 1
        shield, watchdog = Shield(hardware), WatchdogLink(hardware)

        def run(duration_s: float) -> tuple[float, dict[Motor, int]]:
            for _ in self.ticks(duration_s):
                self.check_switch()
                watchdog.attempt(lambda process: process.feed())
                if not watchdog.is_running:
                    raise Trouble(watchdog.health().message)
                if not shield.write([throttle if m is motor else 0.0 for m in drive.motors]):
                    raise Trouble(f"the motor shield failed: {shield.health().message}")
            return hardware.board.now_s(), {m: e.pulses for m, e in encoders.items()}

        try:
            (began_s, before), (ended_s, after) = run(_SPIN_UP_S), run(_SPIN_S)
        finally:
            shield.write([0.0] * len(drive.motors))
            watchdog.close()
        self.sleep(_SPIN_DOWN_S)
        turn_s = drive.pulses_per_turn * (ended_s - began_s)
        return {m: (after[m] - before[m]) / turn_s for m in encoders}

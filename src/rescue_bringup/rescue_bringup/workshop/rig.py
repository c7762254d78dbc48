"""The robot on the workbench: its devices one at a time, without ROS, and a person to help."""

import math
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from gpiozero import OutputDevice

from rescue_core.maze.ages import TICK_S
from rescue_core.maze.robot import LINK, CameraMount, MazeRobot, Motor
from rescue_core.maze.sweep import Sweep
from rescue_drivers.maze import parts
from rescue_drivers.maze.attitude import AttitudeSensor
from rescue_drivers.maze.cameras.usb import Picture, UsbCamera
from rescue_drivers.maze.hardware import Hardware
from rescue_drivers.maze.lidar.serial_lidar import SerialLidar
from rescue_drivers.maze.link import protocol
from rescue_drivers.maze.link.sensors import LinkRange
from rescue_drivers.maze.link.signals import LinkLight
from rescue_drivers.maze.link.wheels import LinkWheels
from rescue_drivers.maze.pi_chips.vl53l0x import RangeSensor
from rescue_drivers.maze.speed_control import WheelSettings
from rescue_drivers.maze.wheels import Shield, WatchdogLink

if TYPE_CHECKING:
    from rescue_sim.maze.workbench import Workbench

Reading = TypeVar("Reading")

SWITCH_PATIENCE_S = 20.0

_CAMERA_START_S = 5.0
_HANDLING_S = 1.0
_IMU_START_S = 1.5  # a bare gyro must stand still while its bias is measured
_SPIN_UP_S, _SPIN_S, _SPIN_DOWN_S = 0.4, 1.0, 0.4
_FLAT_OUT = 2.0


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
    def led(self) -> OutputDevice | LinkLight:
        return parts.indicator(self.hardware)

    @cached_property
    def tofs(self) -> dict[str, RangeSensor | LinkRange]:
        return {tof.name: parts.range_sensor(self.hardware, tof) for tof in self.robot.tofs}

    @cached_property
    def imu(self) -> AttitudeSensor:
        sensor = parts.inertial_sensor(self.hardware)
        self.sample(sensor.sample, _IMU_START_S)
        return sensor

    @cached_property
    def lidar(self) -> SerialLidar | None:
        """None also for one on a topic, which needs ROS."""
        mount = self.robot.lidar
        return SerialLidar(self.hardware, mount) if mount and mount.kind != "topic" else None

    @property
    def cameras(self) -> dict[int, CameraMount]:
        """Those whose pictures our own drivers take, by their place in the robot file."""
        mounts = enumerate(self.robot.cameras)
        return {i: mount for i, mount in mounts if mount.sends_pictures and mount.kind != "topic"}

    def request(self, words: str, deed: Callable[["Workbench"], str | None]) -> str:
        """Ask the person. In a rehearsal, `deed` does as the words say, and gives any answer."""
        if self.bench:
            answer = deed(self.bench) or ""
            self.say(f"{words} [{answer or 'done'}]")
        else:
            answer = self.ask(words)
        vars(self).pop("imu", None)  # a bare gyro was not followed while the robot was handled
        self.sleep(_HANDLING_S)
        return answer

    def sleep(self, duration_s: float) -> None:
        self.sample(lambda: None, duration_s)

    def ticks(self, duration_s: float) -> Iterator[int]:
        for tick in range(round(duration_s / TICK_S)):
            self.hardware.board.wait(TICK_S)
            if self.robot.link:
                self.hardware.link.poll()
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

    def sweep(self) -> Sweep:
        """Return the lidar's rays since the last call, without the file's delay. Call it often."""
        assert self.lidar and self.robot.lidar
        scan = self.lidar.scan()
        index = np.arange(len(scan.ranges_m), dtype=np.float64)
        bearings_rad = self.robot.lidar.yaw_rad + scan.first_rad + index * scan.step_rad
        return Sweep(bearings_rad, scan.ranges_m, index * scan.step_s)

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
        if self.robot.switch_pin is None and not self.hardware.link.reading(protocol.SWITCH):
            link = self.hardware.link
            raise Trouble(
                "the sketch does not call setSwitch" if link.is_up else link.health().message
            )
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
            pin = self.robot.switch_pin
            cure = (
                "look at the sketch's setSwitch"
                if pin is None
                else f"it must join pin {pin} to GND"
            )
            raise Trouble(f"the switch stayed off: {cure}")

    def check_switch(self) -> None:
        if not self.hardware.switch.is_active:
            raise Trouble("stopped by the switch")

    def spin(self, motor: Motor, throttle: float) -> dict[Motor, float]:
        """Drive one motor forward, and return the turns a second that each encoder counts."""
        hardware, drive = self.hardware, self.robot.drive
        if drive.kind == LINK:
            return self._spin_behind_link(motor, throttle)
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

    def _spin_behind_link(self, motor: Motor, throttle: float) -> dict[Motor, float]:
        """The sketch takes speeds. For full throttle, ask for more than any motor can give."""
        rows = []
        with closing(LinkWheels(self.hardware, self.wheel_settings)) as wheels:
            for _ in self.ticks(_SPIN_UP_S + _SPIN_S):
                self.check_switch()
                wheels.tick()
                wheels.spin(motor, throttle if throttle < 1 else _FLAT_OUT)
                rows.append([wheel.speed_rad_s / math.tau for wheel in wheels.measured])
        self.sleep(_SPIN_DOWN_S)
        rates = np.mean(rows[round(_SPIN_UP_S / TICK_S) :], axis=0).tolist()
        return dict(zip(self.robot.drive.motors, rates, strict=True))

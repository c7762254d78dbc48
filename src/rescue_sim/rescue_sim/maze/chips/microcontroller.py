"""A microcontroller behind the link, with a sketch like the example in firmware/."""

import math
from collections.abc import Callable
from typing import Any

from rescue_core.maze.robot import LINK, MazeRobot
from rescue_sim.maze.chips.link_library import LinkLibrary
from rescue_sim.maze.chips.ports import Cable

STEP_S = 0.025

_STEP_MS = 25
_BOOT_S = 1.5
_BITS_PER_BYTE = 10
_FRICTION, _KP, _KI, _MOST_INTEGRAL = 0.1, 0.3, 4.0, 0.4
_RESPONSE_S = 0.07


class _Wheel:
    """The sketch's speed control. Speeds are shares of the top speed."""

    def __init__(self) -> None:
        self._count, self._wanted, self._integral = 0, 0.0, 0.0
        self._expected = 0.0  # the speed of a model motor

    def throttle(self, wanted: float, count: int, top_counts: float, step_s: float) -> float:
        error = self._expected - (count - self._count) / top_counts / step_s
        self._expected += (self._wanted - self._expected) * min(step_s / _RESPONSE_S, 1.0)
        if wanted * self._wanted <= 0:
            error = self._integral = 0.0
        integral = self._integral + _KI * error * step_s
        self._integral = max(-_MOST_INTEGRAL, min(_MOST_INTEGRAL, integral))
        self._count, self._wanted = count, wanted
        throttle = wanted + math.copysign(_FRICTION, wanted) + _KP * error + self._integral
        return max(-1.0, min(1.0, throttle)) if wanted else 0.0


class Microcontroller:
    """Opening its port resets it, as with an Arduino. A reset zeroes its counts and its yaw."""

    def __init__(
        self,
        robot: MazeRobot,
        body: Any,
        uptime_s: Callable[[], float],
        floor_light: Callable[[], Any],
        switch_is_closed: Callable[[], bool],
    ) -> None:
        assert robot.link
        self._robot, self._body, self._uptime_s = robot, body, uptime_s
        self._floor_light, self._switch_is_closed = floor_light, switch_is_closed
        self.cable = Cable(robot.link.baud, on_open=self.reset)
        self.cable.noise = body.conditions.link_noise
        self.cable.random = body.conditions.random_for("link")
        self._reset_at_s = body.conditions.link_reset_s
        self.version = 1
        self.new_library: Callable[[], Any] = LinkLibrary
        self.reset()

    def reset(self) -> None:
        self._library: Any = None
        self._awake_at_s = self._uptime_s() + _BOOT_S
        self._on_the_way: list[tuple[float, bytes]] = []
        self._dropping, self._drop_began_s, self._kit_fell = "", 0.0, False
        self.duties = [0.0] * len(self._robot.drive.motors)
        self.light = False

    def run(self, match_time_s: float) -> None:
        """Run the sketch's loop once. Call it at least at each multiple of STEP_S."""
        if self._reset_at_s is not None and match_time_s >= self._reset_at_s:
            self._reset_at_s = None
            self.reset()
        now_s, received = self._uptime_s(), self.cable.receive()
        if now_s < self._awake_at_s - 1e-9:
            return
        if self._library is None:
            self._set_up()
        library, counts = self._library, self._counts()
        library.now_ms, library.version = round((now_s - self._awake_at_s) * 1000), self.version
        library.set_wheel_counts(*counts)
        # The sensors measure 20 times a second, half way between the Pi's ticks.
        if (round(match_time_s * 1000) // _STEP_MS) % 2 or not match_time_s:
            self._sense()
        if sent := library.update(received):
            self._on_the_way.append((now_s + len(sent) * _BITS_PER_BYTE / self.cable.baud, sent))
        self._drive(counts, now_s)
        self._dispense(now_s)
        self.light = library.light()

    def deliver(self) -> None:
        """Hand the Pi what has had the time to cross the cable."""
        while self._on_the_way and self._on_the_way[0][0] <= self._uptime_s():
            self.cable.send(self._on_the_way.pop(0)[1])

    def _set_up(self) -> None:
        motors = range(len(self.duties))
        self._library, self._wheels = self.new_library(), [_Wheel() for _ in motors]
        self._zero_angles_rad = [self._body.wheel_angle_rad(motor) for motor in motors]
        self._zero_yaw_rad: float | None = None
        self._driven_at_s = self._uptime_s()

    def _counts(self) -> list[int]:
        drive, counts = self._robot.drive, [0] * 4
        for index, motor in enumerate(drive.motors):
            turns = (self._body.wheel_angle_rad(index) - self._zero_angles_rad[index]) / math.tau
            counts[motor.port - 1] = round(turns * drive.pulses_per_turn * (1 - 2 * motor.reversed))
        return counts

    def _sense(self) -> None:
        robot, body, library = self._robot, self._body, self._library
        for index, tof in enumerate(robot.tofs):
            if tof.kind == LINK:
                library.set_range(tof.channel, body.range_m(index))
        if robot.imu.kind == LINK:
            roll_rad, pitch_rad, yaw_rad = body.orientation()
            if self._zero_yaw_rad is None:
                self._zero_yaw_rad = yaw_rad
            library.set_attitude(roll_rad, pitch_rad, yaw_rad - self._zero_yaw_rad)
        if robot.colour.kind == LINK:
            library.set_floor(*self._floor_light())
        if robot.battery and robot.battery.kind == LINK:
            library.set_battery(body.battery_v)
        library.set_switch(robot.switch_pin is None and self._switch_is_closed())

    def _drive(self, counts: list[int], now_s: float) -> None:
        drive, step_s = self._robot.drive, now_s - self._driven_at_s
        if step_s < STEP_S / 2:
            return
        self._driven_at_s = now_s
        top_counts = drive.top_wheel_rad_s / math.tau * drive.pulses_per_turn
        for index, (motor, wheel) in enumerate(zip(drive.motors, self._wheels, strict=True)):
            wanted = self._library.wheel_speed(motor.port) / top_counts
            self.duties[index] = wheel.throttle(wanted, counts[motor.port - 1], top_counts, step_s)

    def _dispense(self, now_s: float) -> None:
        """The kit falls at the far end of the swing."""
        if not self._dropping:
            self._dropping = self._library.take_kit_drop()
            self._drop_began_s, self._kit_fell = now_s, False
        swings = (now_s - self._drop_began_s) / self._robot.dispenser.swing_s
        if swings >= 1 and not self._kit_fell:
            self._kit_fell = True
            self._body.drop_kit(self._dropping)
        if swings >= 2:
            self._dropping = ""
            self._library.kit_dropped()

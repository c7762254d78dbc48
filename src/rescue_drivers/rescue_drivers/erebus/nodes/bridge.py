"""Steps the simulation in lock-step with the nodes: sensors out, commands in."""

import math
from dataclasses import dataclass
from typing import Any

from geometry_msgs.msg import TwistStamped
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import BatteryState

from rescue_core.erebus import topics
from rescue_core.erebus.matrix_schedule import ChargeHalvings
from rescue_core.erebus.node import ErebusNode
from rescue_core.ros.lockstep import stamp_from_ms, stamp_in_ms
from rescue_core.ros.topics import CLOCK
from rescue_core.settings import setting
from rescue_drivers.erebus.attitude import NUDGE_M_S
from rescue_drivers.erebus.nodes.sensors import SensorPublisher
from rescue_drivers.erebus.radio import Radio
from rescue_drivers.erebus.wheels import Wheels
from rescue_interfaces.msg import GameStatus, MapMatrix, RefereeRequest

_MATCH_OVER = -1  # what Robot.step returns
_FAREWELL_MS = 2000  # the referee reads one packet a step, so step on after the exit
_COMMAND_LIFE_MS = 500  # when running free, silence for so long stops the wheels
_LAST_MATRIX_MS = 512  # how long an exit waits for a fresh matrix
_UNMEASURED = ("voltage", "temperature", "current", "charge", "capacity", "design_capacity")


@dataclass(frozen=True)
class BridgeSettings:
    tick_ms: int = setting(64, "Simulated time between commands, in ms.", choices=(16, 32, 64, 128))
    # At most a second, so that the referee's clock is read often enough for the last call.
    deadline_s: float = setting(0.5, "In real Erebus, the wait for a command, in s.", (0.01, 1))


class ErebusBridgeNode(ErebusNode):
    NAME = "erebus_bridge"
    SETTINGS = BridgeSettings

    def __init__(self, robot: Any, **node_options: Any) -> None:
        """`robot` is a `controller.Robot`, from Webots or from the built-in simulator."""
        super().__init__(**node_options)
        design = self.declare_robot()
        self.settings = self.declare_settings(BridgeSettings)
        self._tick_ms = self.settings.tick_ms
        self._robot = robot
        self._wheels = Wheels(robot, design, self._tick_ms)
        self._sensors = SensorPublisher(self, robot, design, self._wheels, self._tick_ms)
        self._radio = Radio(robot, self._sensors.step_ms)
        self._attitude = self._sensors.attitude  # None if the robot has an inertial unit
        self._clock_publisher = self.advertise(CLOCK)
        self._status_publisher = self.advertise(topics.STATUS)
        self._status = GameStatus()
        self._battery_publisher = self.advertise(topics.BATTERY)
        self._battery = BatteryState(**dict.fromkeys(_UNMEASURED, math.nan))
        self._start_publisher = self.advertise(topics.START)
        self._claims_publisher = self.advertise(topics.CLAIMS)
        self._claims = RefereeRequest()
        self._command_stamp_ms = self._request_stamp_ms = self._drive_until_ms = 0
        self._matrix_stamp_ms = self._matrix_due_ms = 0
        self._halvings = ChargeHalvings()
        self._finish_stamp_ms: int | None = None
        self.stamp_ms = 0
        self.listen(topics.CMD_VEL, self._on_command, is_needed=True)
        self.listen(topics.REQUEST, self._on_request, is_needed=self.lock_step)
        self.listen(topics.MATRIX, self._on_matrix)

    @property
    def has_exited(self) -> bool:
        return self._radio.has_exited

    @property
    def score(self) -> float:
        return self._radio.status.score

    def step(self) -> bool:
        """Advance one tick and publish it, answered or not. False once the match is over."""
        self.close_tick()
        if self.has_exited:
            for _ in range(_FAREWELL_MS // self._tick_ms):
                if self._robot.step(self._tick_ms) == _MATCH_OVER:
                    break
            return False
        for _ in range(self._tick_ms // self._sensors.step_ms):
            if self._robot.step(self._sensors.step_ms) == _MATCH_OVER:
                return False
            self.after_step()
        self.open_tick()
        return True

    def after_step(self) -> None:
        """Call this after every step of the simulation, even in the middle of a tick."""
        lacks_before = self._radio.lacks_of_progress
        self._radio.after_step()
        if self._attitude:
            self._attitude.sample(self._radio.lacks_of_progress > lacks_before)

    def open_tick(self) -> None:
        """Publish the tick that the simulation has just reached."""
        self.after_step()  # a second call for one step does nothing
        self.stamp_ms += self._tick_ms
        stamp = stamp_from_ms(self.stamp_ms)
        status = self._status
        status.header.stamp, status.lacks_of_progress = stamp, self._radio.lacks_of_progress
        status.score, status.game_time_left_s, status.real_time_left_s = self._radio.status
        if self._clock_publisher.get_subscription_count():
            self._clock_publisher.publish(Clock(clock=stamp))
        self._status_publisher.publish(status)
        if topics.BATTERY.is_due(self.stamp_ms):
            battery, percent = self._battery, self._radio.battery_percent
            battery.header.stamp, battery.present = stamp, percent is not None
            battery.percentage = math.nan if percent is None else percent / 100
            self._battery_publisher.publish(battery)
            if self._halvings.has_halved(battery.percentage) or topics.MATRIX.is_due(self.stamp_ms):
                self._matrix_due_ms = self.stamp_ms
        self._sensors.publish(stamp)
        if self.stamp_ms == self._tick_ms:
            self._start_publisher.publish(self._sensors.tile_centre())

    def is_answered(self, stamp_ms: int) -> bool:
        owed_ms = self._finish_stamp_ms or (stamp_ms if stamp_ms == self._matrix_due_ms else 0)
        answered_ms = min(self._command_stamp_ms, self._request_stamp_ms)
        return answered_ms >= stamp_ms and self._matrix_stamp_ms >= owed_ms

    def close_tick(self) -> None:
        """Have the last word before the simulation moves on. Without a command, stand still."""
        if (finish_ms := self._finish_stamp_ms) and (
            self._matrix_stamp_ms >= finish_ms or self.stamp_ms >= finish_ms + _LAST_MATRIX_MS
        ):
            self._radio.finish()
        self._radio.before_step(self._wheels.are_driven)
        if self._attitude and not self._attitude.knows_heading and not self.has_exited:
            self._wheels.drive(NUDGE_M_S, 0.0)
        elif self.has_exited or self._drive_until_ms < self.stamp_ms:
            self._wheels.drive(0.0, 0.0)

    def protect_map(self) -> None:
        """From now on, no emptier matrix replaces the one that is kept for the referee."""
        self._radio.protects_map = True

    def _is_current(self, message: Any) -> bool:
        """Running free, a message counts from when it arrives, whatever clock has stamped it."""
        return not self.lock_step or stamp_in_ms(message.header.stamp) == self.stamp_ms

    def _on_command(self, command: TwistStamped) -> None:
        if self._is_current(command):
            self._command_stamp_ms = stamp_in_ms(command.header.stamp)
            self._drive_until_ms = self.stamp_ms + (0 if self.lock_step else _COMMAND_LIFE_MS)
            self._wheels.drive(command.twist.linear.x, command.twist.angular.z)

    def _on_request(self, request: RefereeRequest) -> None:
        stamp_ms = stamp_in_ms(request.header.stamp)
        if self._is_current(request):  # the planner repeats a report that was lost
            self._request_stamp_ms = stamp_ms
            for report in request.reports:
                self._radio.report(report.x_m, report.y_m, report.code)
                self._claims.header = request.header
                self._claims.reports.append(report)
                self._claims_publisher.publish(self._claims)
        if request.lack_of_progress:
            self._radio.request_lack_of_progress()
        if request.finish:
            asked_ms = stamp_ms if self.lock_step else self.stamp_ms
            self._finish_stamp_ms = self._finish_stamp_ms or asked_ms

    def _on_matrix(self, matrix: MapMatrix) -> None:
        self._radio.keep_map(matrix.rows, matrix.columns, matrix.cells)
        self._matrix_stamp_ms = min(stamp_in_ms(matrix.header.stamp), self.stamp_ms)

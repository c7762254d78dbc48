"""Steps the simulation in lock-step with the nodes: sensors out, commands in."""

from dataclasses import dataclass
from typing import Any

from rosgraph_msgs.msg import Clock

from rescue_core.ros import topics
from rescue_core.ros.lockstep import Tick, stamp_from_ms, stamp_in_ms
from rescue_core.ros.node import RescueNode
from rescue_core.settings import setting
from rescue_drivers.erebus.radio import Radio
from rescue_drivers.erebus.wheels import Wheels
from rescue_drivers.nodes.erebus_sensors import SensorPublisher
from rescue_interfaces.msg import GameStatus, MapMatrix

_MATCH_OVER = -1  # what Robot.step returns
_FAREWELL_MS = 2000  # the referee reads one packet a step, so step on after the exit


@dataclass(frozen=True)
class BridgeSettings:
    tick_ms: int = setting(64, "Simulated time between commands, in ms.", choices=(16, 32, 64, 128))


class ErebusBridgeNode(RescueNode):
    NAME = "erebus_bridge"
    SETTINGS = BridgeSettings

    def __init__(self, robot: Any, **node_options: Any) -> None:
        """`robot` is a `controller.Robot`, from Webots or from the built-in simulator."""
        super().__init__(**node_options)
        design = self.declare_robot()
        self._tick_ms = self.declare_settings(BridgeSettings).tick_ms
        self._robot = robot
        self._radio = Radio(robot, self._tick_ms)
        self._wheels = Wheels(robot, design, self._tick_ms)
        self._sensors = SensorPublisher(self, robot, design, self._wheels, self._tick_ms)
        self._clock_publisher = self.advertise(topics.CLOCK)
        self._status_publisher = self.advertise(topics.STATUS)
        self._status = GameStatus()
        self._commands: Tick | None = None
        self._matrix_stamp_ms = 0
        self.stamp_ms = 0
        self.match_is_over = False
        self.each_tick([topics.CMD_VEL, topics.REQUEST], self._on_commands)
        self.listen(topics.MATRIX, self._on_matrix)

    def step(self) -> None:
        """Advance one tick and publish it. Call it once to begin; the commands keep it going."""
        self._radio.before_step()
        if self._radio.has_exited:
            self._wait_for_the_end()
        if self.match_is_over or self._robot.step(self._tick_ms) == _MATCH_OVER:
            self.match_is_over = True
            return
        self._radio.after_step()
        self.stamp_ms += self._tick_ms
        stamp = stamp_from_ms(self.stamp_ms)
        status = self._status
        status.header.stamp, status.lacks_of_progress = stamp, self._radio.lacks_of_progress
        status.score, status.game_time_left_s, status.real_time_left_s = self._radio.status
        if self._clock_publisher.get_subscription_count():
            self._clock_publisher.publish(Clock(clock=stamp))
        self._status_publisher.publish(status)
        self._sensors.publish(stamp)

    def _on_commands(self, tick: Tick) -> None:
        if tick.stamp_ms == self.stamp_ms:
            self._commands = tick
            self._obey_when_complete()

    def _on_matrix(self, matrix: MapMatrix) -> None:
        self._radio.keep_map(matrix.rows, matrix.columns, matrix.cells)
        self._matrix_stamp_ms = stamp_in_ms(matrix.header.stamp)
        self._obey_when_complete()

    def _obey_when_complete(self) -> None:
        if self._commands is None:
            return
        request, twist = self._commands[topics.REQUEST], self._commands[topics.CMD_VEL].twist
        matrix_is_due = request.finish or topics.MATRIX.is_due(self.stamp_ms)
        if matrix_is_due and self._matrix_stamp_ms < self.stamp_ms:
            return
        self._commands = None
        self._wheels.drive(twist.linear.x, twist.angular.z)
        for report in request.reports:
            self._radio.report(report.x_m, report.y_m, report.code)
        if request.lack_of_progress:
            self._radio.request_lack_of_progress()
        if request.finish:
            self._radio.finish()
        self.step()

    def _wait_for_the_end(self) -> None:
        self._wheels.drive(0.0, 0.0)
        for _ in range(_FAREWELL_MS // self._tick_ms):
            if self._robot.step(self._tick_ms) == _MATCH_OVER:
                break
        self.match_is_over = True

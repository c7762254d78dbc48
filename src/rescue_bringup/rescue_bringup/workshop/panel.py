"""The real robot's switch and indicator, which also tell when it is ready, and calibrate it."""

import math
from pathlib import Path

from builtin_interfaces.msg import Time

from rescue_bringup.workshop.floors import FloorCalibration, Gesture
from rescue_bringup.workshop.robot_file import RobotFile
from rescue_core.maze import topics
from rescue_core.maze.rules import GAME_S
from rescue_drivers.maze.hardware import Hardware
from rescue_drivers.maze.nodes.panel import PanelNode
from rescue_interfaces.msg import FloorLight, MazeState, Signals

READY_SIGNAL_S = 1.0


class CalibratingPanelNode(PanelNode):
    """While it calibrates, it takes the indicator from the mission, which is paused.

    During a run any light but the mission's costs points, even with the switch off for a restart.
    """

    def _set_up(self, hardware: Hardware) -> None:
        super()._set_up(hardware)
        self._robot_file = Path(self._declare("robot", "", "The file that calibration writes."))
        self._board, self._ready_s = hardware.board, math.inf
        self._gesture = Gesture()
        self._calibration: FloorCalibration | None = None
        self._light = [math.nan] * 4
        self.listen(topics.FLOOR_LIGHT, self._on_light)
        self._is_in_run = True  # until the map says otherwise, as this may be a restart
        self.listen(topics.STATE, self._on_state)

    def _on_state(self, state: MazeState) -> None:
        self._is_in_run = bool(state.run) and state.run_time_s < GAME_S

    def _on_light(self, light: FloorLight) -> None:
        self._light = [light.red, light.green, light.blue, light.clear]

    def _on_signals(self, signals: Signals) -> None:
        time_s = self._board.now_s()
        is_free = not (self._is_in_run or self._message.buttons[0])
        if is_free:  # and an order shows that every node is up
            self._ready_s = min(self._ready_s, time_s)
        if is_free and time_s < self._ready_s + READY_SIGNAL_S:
            self._led.on()
        elif not self._calibration:
            super()._on_signals(signals)

    def _publish(self, stamp_ms: int, stamp: Time) -> None:
        super()._publish(stamp_ms, stamp)
        time_s, is_on = self._board.now_s(), bool(self._message.buttons[0])
        if self._calibration:
            self._calibration.update(time_s, is_on, self._light)
            self._led.value = self._calibration.led
            if self._calibration.is_over:
                self._calibration, self._gesture = None, Gesture()
        elif self._gesture.is_made(time_s, is_on):
            file = RobotFile(self._robot_file)
            self._calibration = FloorCalibration(file, time_s, self.get_logger().info)

"""The base of the Maze's driver nodes, and the loop that paces them on a real robot."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from builtin_interfaces.msg import Time
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus

from rescue_core.maze import topics
from rescue_core.ros.lockstep import stamp_from_ms, stamp_in_ms
from rescue_core.ros.node import RescueNode
from rescue_core.ros.topics import Topic
from rescue_drivers.maze.device import Device, Health
from rescue_drivers.maze.hardware import Board, Hardware


class DriverNode(RescueNode):
    """It keeps no timer. Whoever owns the board calls `tick`, so all drivers share one stamp."""

    def __init__(self, hardware: Hardware, **node_options: Any) -> None:
        super().__init__(**node_options)
        self._devices: list[Device] = []
        self._diagnostics = self.advertise(topics.DIAGNOSTICS)
        self._next_report_ms = topics.HEALTH_PERIOD_MS
        self.obeyed_ms = math.inf  # the stamp of its last order, if it takes any
        self._set_up(hardware)

    def tick(self, stamp_ms: int, stamp: Time) -> None:
        self._publish(stamp_ms, stamp)
        if not 0 < self._next_report_ms - stamp_ms <= topics.HEALTH_PERIOD_MS:  # clocks go back too
            self._next_report_ms = stamp_ms + topics.HEALTH_PERIOD_MS
            self._report(stamp)

    def destroy_node(self) -> None:
        """Leave the hardware safe. This goes straight to it, as ROS may be gone already."""
        self._close()
        super().destroy_node()

    def _set_up(self, hardware: Hardware) -> None:
        raise NotImplementedError

    def _publish(self, stamp_ms: int, stamp: Time) -> None:
        raise NotImplementedError

    def _health(self) -> list[Health]:
        return [device.health() for device in self._devices]

    def _close(self) -> None:
        for device in self._devices:
            device.close()

    def _obey(self, topic: Topic, on_order: Callable[[Any], None]) -> None:
        def on_message(message: Any) -> None:
            on_order(message)
            self.obeyed_ms = stamp_in_ms(message.header.stamp)

        self.obeyed_ms = 0
        self.listen(topic, on_message, is_needed=topic is topics.CMD_VEL)

    def _report(self, stamp: Time) -> None:
        statuses = [
            DiagnosticStatus(name=name, level=bytes([level]), message=message, hardware_id=place)
            for name, level, message, place in self._health()
        ]
        if statuses:
            report = DiagnosticArray(status=statuses)
            report.header.stamp = stamp
            self._diagnostics.publish(report)


def tick_all(drivers: Sequence[DriverNode], stamp_ms: int) -> None:
    stamp = stamp_from_ms(stamp_ms)
    for driver in drivers:
        driver.tick(stamp_ms, stamp)


def next_tick_ms(board: Board) -> int:
    return _tick_after_ms(board.now_s())


def _tick_after_ms(time_s: float) -> int:
    """Ticks lie on a fixed grid. One that has been missed is skipped, never caught up."""
    return (round(time_s * 1000) // topics.TICK_MS + 1) * topics.TICK_MS


def run_free(
    drivers: Sequence[DriverNode],
    board: Board,
    spin_once: Callable[[float], None],
    keep_running: Callable[[], bool],
    stamp_clock_s: Callable[[], float] | None = None,
) -> None:
    """Tick by the clock, waiting for nobody. `spin_once` takes a timeout in seconds.

    The stamps come from `stamp_clock_s`, or else from the board. The first may jump, so the wait
    for a tick is always measured on the board's clock.
    """
    while keep_running():
        ahead_s = stamp_clock_s() - board.now_s() if stamp_clock_s else 0.0
        stamp_ms = _tick_after_ms(board.now_s() + ahead_s)
        while (left_s := stamp_ms / 1000 - ahead_s - board.now_s()) > 0:
            spin_once(left_s)
        tick_all(drivers, stamp_ms)

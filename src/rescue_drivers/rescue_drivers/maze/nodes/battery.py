"""Publishes the battery's voltage, on a robot that has a monitor."""

import math

from builtin_interfaces.msg import Time
from sensor_msgs.msg import BatteryState

from rescue_core.maze import topics
from rescue_drivers.maze import parts
from rescue_drivers.maze.hardware import Hardware
from rescue_drivers.maze.nodes.driver import DriverNode

_UNMEASURED = ("temperature", "current", "charge", "capacity", "design_capacity", "percentage")


class BatteryNode(DriverNode):
    NAME = "battery"

    def _set_up(self, hardware: Hardware) -> None:
        battery = hardware.robot.battery
        self._monitor = parts.battery_monitor(hardware, battery) if battery else None
        if self._monitor:
            self._devices.append(self._monitor)
            self._publisher = self.advertise(topics.BATTERY)

    def _publish(self, stamp_ms: int, stamp: Time) -> None:
        if self._monitor and topics.BATTERY.is_due(stamp_ms):
            voltage_v = self._monitor.voltage_v()
            message = BatteryState(present=True, **dict.fromkeys(_UNMEASURED, math.nan))
            message.header.stamp = stamp
            message.voltage = math.nan if voltage_v is None else voltage_v
            self._publisher.publish(message)

"""The start switch and the indicator."""

from builtin_interfaces.msg import Time
from sensor_msgs.msg import Joy

from rescue_core.maze import topics
from rescue_drivers.maze import parts
from rescue_drivers.maze.hardware import Hardware
from rescue_drivers.maze.nodes.driver import DriverNode
from rescue_interfaces.msg import Signals


class PanelNode(DriverNode):
    NAME = "panel"

    def _set_up(self, hardware: Hardware) -> None:
        self._switch = hardware.switch
        self._led = parts.indicator(hardware)
        self._message = Joy(buttons=[0])
        self._publisher = self.advertise(topics.SWITCH)
        self._obey(topics.SIGNALS, self._on_signals)

    def _on_signals(self, signals: Signals) -> None:
        self._led.value = signals.led

    def _publish(self, stamp_ms: int, stamp: Time) -> None:
        self._message.header.stamp = stamp
        self._message.buttons[0] = int(self._switch.says_run)
        self._publisher.publish(self._message)

    def _close(self) -> None:
        self._led.off()

"""Publishes the floor's colour, unnamed: naming it is perception's job."""

from builtin_interfaces.msg import Time

from rescue_core.maze import topics
from rescue_drivers.maze import parts
from rescue_drivers.maze.hardware import Hardware
from rescue_drivers.maze.nodes.driver import DriverNode
from rescue_interfaces.msg import FloorLight

COLOUR_FRAME = "colour_sensor"


class FloorLightNode(DriverNode):
    NAME = "floor_light"

    def _set_up(self, hardware: Hardware) -> None:
        self._sensor = parts.floor_sensor(hardware)
        self._devices.append(self._sensor)
        self._message = FloorLight()
        self._message.header.frame_id = COLOUR_FRAME
        self._publisher = self.advertise(topics.FLOOR_LIGHT)

    def _publish(self, stamp_ms: int, stamp: Time) -> None:
        message = self._message
        message.header.stamp = stamp
        message.red, message.green, message.blue, message.clear = self._sensor.light()
        self._publisher.publish(message)

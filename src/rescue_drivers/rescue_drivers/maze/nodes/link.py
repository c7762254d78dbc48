"""Publishes how old the readings are that came over the link, on a robot that has one."""

from array import array

from builtin_interfaces.msg import Time
from sensor_msgs.msg import JointState

from rescue_core.maze import ages, topics
from rescue_core.maze.robot import LINK
from rescue_drivers.maze.hardware import Hardware
from rescue_drivers.maze.link import protocol
from rescue_drivers.maze.link.connection import SILENCE_S
from rescue_drivers.maze.nodes.driver import DriverNode


class LinkNode(DriverNode):
    NAME = "link"

    def _set_up(self, hardware: Hardware) -> None:
        if not (robot := hardware.robot).link:
            return
        self._link = hardware.link
        self._devices.append(self._link)
        parts = [
            (ages.WHEELS, robot.drive.kind, protocol.WHEELS),
            (ages.IMU, robot.imu.kind, protocol.ATTITUDE),
            (ages.FLOOR, robot.colour.kind, protocol.FLOOR),
            *((tof.name, tof.kind, protocol.RANGES + tof.channel) for tof in robot.tofs),
        ]
        self._places = {name: place for name, kind, place in parts if kind == LINK}
        self._message = JointState(name=list(self._places))
        self._publisher = self.advertise(topics.AGES)

    def _publish(self, stamp_ms: int, stamp: Time) -> None:
        if not self._devices:
            return
        self._link.refresh()
        readings = map(self._link.reading, self._places.values())
        ages_s = [min(reading.age_s, SILENCE_S) if reading else 0.0 for reading in readings]
        self._message.header.stamp, self._message.position = stamp, array("d", ages_s)
        self._publisher.publish(self._message)

"""Publishes the range sensors."""

from array import array

from builtin_interfaces.msg import Time
from sensor_msgs.msg import Range
from std_msgs.msg import Header

from rescue_core.maze import topics
from rescue_core.maze.robot import TOF_CONE_RAD, TOF_MAX_RANGE_M, TOF_MIN_RANGE_M
from rescue_drivers.maze import parts
from rescue_drivers.maze.hardware import Hardware
from rescue_drivers.maze.nodes.driver import DriverNode
from rescue_interfaces.msg import Ranges


class TofNode(DriverNode):
    NAME = "tof"

    def _set_up(self, hardware: Hardware) -> None:
        self._sensors = [parts.range_sensor(hardware, tof) for tof in hardware.robot.tofs]
        self._devices += self._sensors
        self._message = Ranges()
        self._publisher = self.advertise(topics.RANGES)
        self._singles = [self.advertise(topics.tof_range(s.name)) for s in self._sensors]

    def _publish(self, stamp_ms: int, stamp: Time) -> None:
        ranges_m = array("d", [sensor.range_m() for sensor in self._sensors])
        self._message.header.stamp, self._message.ranges_m = stamp, ranges_m
        self._publisher.publish(self._message)
        for sensor, publisher, range_m in zip(self._sensors, self._singles, ranges_m, strict=True):
            if publisher.get_subscription_count():
                header = Header(stamp=stamp, frame_id=sensor.name)
                publisher.publish(_range_message(header, range_m))


def _range_message(header: Header, range_m: float) -> Range:
    return Range(
        header=header,
        radiation_type=Range.INFRARED,
        field_of_view=TOF_CONE_RAD,
        min_range=TOF_MIN_RANGE_M,
        max_range=TOF_MAX_RANGE_M,
        range=range_m,
    )

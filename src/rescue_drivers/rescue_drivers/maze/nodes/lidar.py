"""Publishes the lidar's rays, on a robot that has one."""

from array import array

import numpy as np
from builtin_interfaces.msg import Time
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import LaserScan

from rescue_core.maze import topics
from rescue_drivers.maze import parts
from rescue_drivers.maze.hardware import Hardware
from rescue_drivers.maze.lidar.topic_lidar import TopicLidar
from rescue_drivers.maze.nodes.driver import DriverNode

LIDAR_FRAME = "lidar_link"


class LidarNode(DriverNode):
    NAME = "lidar"

    def _set_up(self, hardware: Hardware) -> None:
        if not (mount := hardware.robot.lidar):
            return
        self._lidar = lidar = parts.lidar(hardware)
        self._devices.append(lidar)
        if isinstance(lidar, TopicLidar):
            self.create_subscription(LaserScan, mount.device, lidar.hear, qos_profile_sensor_data)
        self._message = LaserScan(range_min=mount.min_range_m, range_max=mount.max_range_m)
        self._message.header.frame_id = LIDAR_FRAME
        self._message.scan_time = topics.SCAN_PERIOD_MS / 1000
        self._publisher = self.advertise(topics.SCAN)

    def _publish(self, stamp_ms: int, stamp: Time) -> None:
        if not (self._devices and topics.SCAN.is_due(stamp_ms)):
            return
        message, scan = self._message, self._lidar.scan()
        message.header.stamp, message.time_increment = stamp, -scan.step_s
        message.angle_min, message.angle_increment = scan.first_rad, scan.step_rad
        message.angle_max = scan.first_rad + scan.step_rad * (len(scan.ranges_m) - 1)
        message.ranges = array("f", scan.ranges_m.astype(np.float32).tobytes())
        self._publisher.publish(message)

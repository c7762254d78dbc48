"""Publishes the inertial sensor."""

import math

from builtin_interfaces.msg import Time
from sensor_msgs.msg import Imu

from rescue_core.maze import topics
from rescue_drivers.maze import parts
from rescue_drivers.maze.hardware import Hardware
from rescue_drivers.maze.nodes.driver import DriverNode

IMU_FRAME = "imu_link"
_UNKNOWN, _NOT_REPORTED = 0.0, -1.0  # as the first element of a covariance


class ImuNode(DriverNode):
    NAME = "imu"

    def _set_up(self, hardware: Hardware) -> None:
        self._sensor = parts.inertial_sensor(hardware)
        self._devices.append(self._sensor)
        self._message = Imu()
        self._message.header.frame_id = IMU_FRAME
        self._publisher = self.advertise(topics.IMU)

    def _publish(self, stamp_ms: int, stamp: Time) -> None:
        message, sample = self._message, self._sensor.sample()
        message.header.stamp = stamp
        has_vectors = sample and not math.isnan(sample.rates_rad_s[0])
        mark = _UNKNOWN if has_vectors else _NOT_REPORTED
        message.angular_velocity_covariance[0] = message.linear_acceleration_covariance[0] = mark
        message.orientation_covariance[0] = _UNKNOWN if sample else _NOT_REPORTED
        if sample:
            turn = message.orientation
            turn.w, turn.x, turn.y, turn.z = sample.quaternion
        if sample and has_vectors:
            rate, push = message.angular_velocity, message.linear_acceleration
            rate.x, rate.y, rate.z = sample.rates_rad_s
            push.x, push.y, push.z = sample.acceleration_m_s2
        self._publisher.publish(message)

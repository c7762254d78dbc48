"""Turns `cmd_vel` into throttles, and the encoders into `joint_states`."""

from array import array

from builtin_interfaces.msg import Time
from sensor_msgs.msg import JointState

from rescue_core.maze import topics
from rescue_drivers.maze import parts
from rescue_drivers.maze.device import Health
from rescue_drivers.maze.hardware import Hardware
from rescue_drivers.maze.nodes.driver import DriverNode
from rescue_drivers.maze.speed_control import WheelSettings


class WheelsNode(DriverNode):
    NAME = "wheels"
    SETTINGS = WheelSettings

    def _set_up(self, hardware: Hardware) -> None:
        self._wheels = wheels = parts.wheels(hardware, self.declare_settings(WheelSettings))
        self._message = JointState(name=[wheel.motor.name for wheel in wheels.measured])
        self._publisher = self.advertise(topics.JOINT_STATES)
        self._obey(topics.CMD_VEL, lambda m: wheels.command(m.twist.linear.x, m.twist.angular.z))

    def _publish(self, stamp_ms: int, stamp: Time) -> None:
        self._wheels.tick()
        message, wheels = self._message, self._wheels.measured
        message.header.stamp = stamp
        message.position = array("d", [wheel.angle_rad for wheel in wheels])
        message.velocity = array("d", [wheel.speed_rad_s for wheel in wheels])
        self._publisher.publish(message)

    def _health(self) -> list[Health]:
        return self._wheels.health()

    def _close(self) -> None:
        self._wheels.close()

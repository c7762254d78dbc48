"""Drops the kits that the mission asks for."""

from builtin_interfaces.msg import Time

from rescue_core.maze import topics
from rescue_core.maze.robot import LINK
from rescue_drivers.maze import parts
from rescue_drivers.maze.hardware import Hardware
from rescue_drivers.maze.nodes.driver import DriverNode
from rescue_interfaces.msg import DispenserState


class DispenserNode(DriverNode):
    NAME = "dispenser"
    _IS_FOR_LINK = False

    def _set_up(self, hardware: Hardware) -> None:
        self._is_used = (hardware.robot.dispenser.kind == LINK) == self._IS_FOR_LINK
        if not self._is_used:
            return
        self._dispenser = dispenser = parts.dispenser(hardware)
        self._message = DispenserState()
        self._publisher = self.advertise(topics.DISPENSER)
        self._obey(topics.SIGNALS, lambda m: dispenser.want(m.kits_out, m.side))

    def _publish(self, stamp_ms: int, stamp: Time) -> None:
        if not self._is_used:
            return
        message = self._message
        message.header.stamp = stamp
        message.kits_out, message.busy = self._dispenser.kits_out, self._dispenser.busy
        self._publisher.publish(message)

    def _close(self) -> None:
        if self._is_used:
            self._dispenser.close()


class LinkDispenserNode(DispenserNode):
    """For a dispenser behind the link. It runs in the process that has the link's port."""

    NAME = "link_dispenser"
    _IS_FOR_LINK = True

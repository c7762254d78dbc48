"""What the Simulation league's nodes need: the robot's design, and where the match began."""

import numpy as np
from geometry_msgs.msg import PointStamped

from rescue_core.erebus import topics
from rescue_core.erebus.robot import RobotDesign, load_design
from rescue_core.erebus.rules import TileLattice, snap_to_tile_centre
from rescue_core.ros.lockstep import Tick
from rescue_core.ros.messages import pose_from
from rescue_core.ros.node import RescueNode


class ErebusNode(RescueNode):
    TICKS = topics.TICKS

    def declare_robot(self) -> RobotDesign:
        return load_design(self._declare("robot", "", "The robot's customiser file."))


def is_at_start(tick: Tick) -> bool:
    """The robot does not move before its first map."""
    return tick.stamp_ms <= topics.MAP_PERIOD_MS


class StartTile:
    """Tells a node where the match began, even if the node itself began later."""

    def __init__(self, node: RescueNode) -> None:
        self._lattice: TileLattice | None = None
        node.listen(topics.START, self._on_start)

    def lattice(self, tick: Tick) -> TileLattice | None:
        """`tick` must hold the pose. None means that a restarted node has yet to be told."""
        if self._lattice is None and is_at_start(tick):
            position_m = pose_from(tick[topics.POSE]).position_m
            self._lattice = TileLattice(snap_to_tile_centre(position_m))
        return self._lattice

    def _on_start(self, start: PointStamped) -> None:
        self._lattice = self._lattice or TileLattice(np.array([start.point.x, start.point.y]))

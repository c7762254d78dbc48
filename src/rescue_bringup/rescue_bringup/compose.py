"""Runs the Simulation league's nodes in one process until the match ends."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from rescue_bringup.graph import Graph
from rescue_bringup.nodes import ROBOT_NODES
from rescue_bringup.parameters import Parameters
from rescue_core.geometry import Floats
from rescue_core.ros import topics
from rescue_core.ros.lockstep import stamp_in_ms
from rescue_core.ros.messages import pose_from, tokens_from
from rescue_core.ros.node import RescueNode
from rescue_core.tokens import Token
from rescue_drivers.nodes.erebus_bridge import ErebusBridgeNode
from rescue_interfaces.msg import TokenArray


@dataclass(frozen=True)
class RobotLog:
    """What the robot believed, for the report to set against the truth."""

    poses: Floats  # rows of time, x, y and yaw
    tokens: list[Token]
    ticks: int


class LogNode(RescueNode):
    NAME = "match_log"

    def __init__(self, **node_options: Any) -> None:
        super().__init__(**node_options)
        self._poses: list[tuple[float, ...]] = []
        self._tokens = TokenArray()
        self.listen(topics.POSE, self._on_pose)
        self.listen(topics.TOKENS, self._on_tokens)

    def log(self) -> RobotLog:
        poses = np.array(self._poses).reshape(-1, 4)
        return RobotLog(poses, tokens_from(self._tokens), len(poses))

    def _on_pose(self, message: Any) -> None:
        self._poses.append((stamp_in_ms(message.header.stamp) / 1000, *pose_from(message)))

    def _on_tokens(self, message: TokenArray) -> None:
        self._tokens = message


def drive(
    robot: Any,
    robot_file: Path,
    parameters: Parameters,
    on_tick: Callable[[], None],
    new_graph: Callable[[Path, Parameters], Graph] | None = None,
) -> RobotLog:
    """Play a match with `robot`, a `controller.Robot`."""
    with (new_graph or Graph)(robot_file, parameters) as graph:
        bridge, log = graph.start(ErebusBridgeNode, robot), graph.start(LogNode)
        for node_type in ROBOT_NODES:
            graph.start(node_type)
        graph.connect()
        while bridge.step():
            graph.spin_until_answered(bridge.stamp_ms, bridge.is_answered)
            on_tick()
        return log.log()

"""Runs all the nodes in one process, over real ROS topics, until the match ends."""

import gc
import os
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import rclpy
from rclpy.executors import Executor
from rclpy.parameter import Parameter
from rclpy.signals import SignalHandlerOptions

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

try:  # several times quicker, but early Jazzy releases lack it
    from rclpy.experimental import EventsExecutor as QuickestExecutor
except ImportError:
    from rclpy.executors import SingleThreadedExecutor as QuickestExecutor

TICK_DEADLINE_S = 60.0
_POLL_S = 0.1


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
    robot: Any, robot_file: Path, parameters: Parameters, on_tick: Callable[[], None]
) -> RobotLog:
    """Play a match with `robot`, a `controller.Robot`."""
    with _private_graph() as (executor, shared_options):

        def start(node_type: Any, *arguments: Any) -> Any:
            values = {"robot": str(robot_file), **parameters.get(node_type.NAME, {})}
            overrides = [Parameter(name, value=value) for name, value in values.items()]
            node = node_type(*arguments, parameter_overrides=overrides, **shared_options)
            executor.add_node(node)
            return node

        bridge, log = start(ErebusBridgeNode, robot), start(LogNode)
        _wait_until_connected([bridge, log, *map(start, ROBOT_NODES)])
        gc.freeze()  # or the collector would keep walking the libraries and the world
        bridge.step()
        while not bridge.match_is_over:
            _spin_one_tick(executor, bridge)
            on_tick()
        return log.log()


@contextmanager
def _private_graph() -> Iterator[tuple[Executor, dict[str, Any]]]:
    """Give the nodes a namespace of their own, so that two matches never hear each other."""
    os.environ.setdefault("ROS_AUTOMATIC_DISCOVERY_RANGE", "LOCALHOST")
    context = rclpy.Context()
    rclpy.init(args=[], context=context, signal_handler_options=SignalHandlerOptions.NO)
    executor = QuickestExecutor(context=context)
    absolute = (topics.CLOCK, topics.TF, topics.TF_STATIC)
    remaps = [word for topic in absolute for word in ("-r", f"{topic.name}:={topic.name[1:]}")]
    options = {
        "context": context,
        "namespace": f"/match_{uuid.uuid4().hex[:12]}",
        "cli_args": ["--ros-args", *remaps],
        "enable_rosout": False,
        "start_parameter_services": False,
        "listeners": {},
    }
    try:
        yield executor, options
    finally:
        gc.unfreeze()
        for node in executor.get_nodes():
            executor.remove_node(node)
            node.destroy_node()
        executor.shutdown()
        context.try_shutdown()


def _wait_until_connected(nodes: Sequence[RescueNode]) -> None:
    """A first message that is sent before its reader is known would be lost for good."""
    wanted = [s.topic_name for node in nodes for s in node.subscriptions]
    deadline_s = time.monotonic() + TICK_DEADLINE_S
    for publisher in (publisher for node in nodes for publisher in node.publishers):
        while publisher.get_subscription_count() < wanted.count(publisher.topic_name):
            if time.monotonic() > deadline_s:
                raise TimeoutError(f"the readers of {publisher.topic_name} never connected")
            time.sleep(_POLL_S)


def _spin_one_tick(executor: Executor, bridge: ErebusBridgeNode) -> None:
    stamp_ms, deadline_s = bridge.stamp_ms, time.monotonic() + TICK_DEADLINE_S
    while bridge.stamp_ms == stamp_ms and not bridge.match_is_over:
        if time.monotonic() > deadline_s:
            raise TimeoutError(f"no command came for the tick at {stamp_ms / 1000} s")
        executor.spin_once(timeout_sec=_POLL_S)

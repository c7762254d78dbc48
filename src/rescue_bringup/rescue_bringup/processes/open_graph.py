"""The nodes of one process, on public topics, with the rest of the robot elsewhere."""

import gc
import json
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from rclpy.exceptions import ParameterException
from rclpy.impl.implementation_singleton import rclpy_implementation

from rescue_bringup.node_lists.parameters import Parameters
from rescue_bringup.processes.graph import Graph, QuickestExecutor
from rescue_bringup.processes.handshake import Handshake, HandshakeResponder
from rescue_bringup.processes.heartbeat import Heartbeat
from rescue_bringup.processes.stopping import stop_requests
from rescue_core.errors import InputError

HANDSHAKE_S = 60.0
_POLL_S = 0.1
_BAD_ROS_ARGS = (
    ParameterException,
    rclpy_implementation.RCLInvalidROSArgsError,
    rclpy_implementation.UnknownROSArgsError,
)


class OpenGraph(Graph):
    """A graph whose topics other processes, such as RViz, can hear."""

    def __init__(self, robot_file: Path, parameters: Parameters, ros_args: Sequence[str]) -> None:
        super().__init__(robot_file, parameters)
        self._ros_args = ros_args

    def _new_executor(self) -> Any:
        return QuickestExecutor(context=self._context)

    def _create(self, node_type: Any, arguments: tuple[Any, ...], values: dict[str, Any]) -> Any:
        cli_args = ["--ros-args"]
        for name, value in values.items():  # read as YAML; quoted as JSON, text stays text
            cli_args += ["-p", f"{name}:={json.dumps(value, ensure_ascii=False)}"]
        cli_args += ["--", *self._ros_args]  # the later of two values wins
        try:
            return node_type(*arguments, context=self._context, cli_args=cli_args)
        except _BAD_ROS_ARGS as error:
            raise InputError(f"--ros-args: {error}") from None

    def serve(self) -> None:
        """Run the nodes until interrupted."""
        responder = HandshakeResponder(self._nodes[-1])
        gc.freeze()
        with stop_requests() as is_stopping, Heartbeat() as heartbeat:
            while not is_stopping():
                heartbeat.beat()
                responder.answer_if_ready()
                self.executor.spin_once(timeout_sec=_POLL_S)

    def shake_hands(self, names: Collection[str]) -> Handshake:
        """Wait, but not for ever, until these nodes and ours can all hear one another."""
        handshake = Handshake(self._nodes[-1], names)
        self.spin_until(lambda: not handshake.absent(), HANDSHAKE_S)
        gc.freeze()
        return handshake

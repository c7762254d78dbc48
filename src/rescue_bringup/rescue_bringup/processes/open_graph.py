"""The nodes of one process, on public topics, where other processes can join them."""

import gc
import json
import logging
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Any

from rclpy.exceptions import ParameterException
from rclpy.impl.implementation_singleton import rclpy_implementation

from rescue_bringup.node_lists.parameters import Parameters
from rescue_bringup.processes.graph import Graph, QuickestExecutor
from rescue_bringup.processes.handshake import Handshake, HandshakeResponder
from rescue_bringup.processes.heartbeat import Heartbeat
from rescue_bringup.processes.opening import CLOSED, PLANNERS, Opening
from rescue_bringup.processes.ros_logging import RosLogHandler
from rescue_bringup.processes.stall import StallAlarm
from rescue_core.errors import InputError
from rescue_core.pace import Pace

HANDSHAKE_S = 60.0
_POLL_S = 0.1
_ANSWER_S = 0.5  # the longest wait for our own planner, when the nodes run free
_BAD_ROS_ARGS = (
    ParameterException,
    rclpy_implementation.RCLInvalidROSArgsError,
    rclpy_implementation.UnknownROSArgsError,
)


class OpenGraph(Graph):
    """A graph whose topics other processes, such as RViz, can hear."""

    def __init__(
        self,
        robot_file: Path,
        parameters: Parameters,
        ros_args: Sequence[str],
        opening: Opening = CLOSED,
    ) -> None:
        super().__init__(robot_file, parameters)
        self._ros_args, self._without = ros_args, set(opening.without)
        self._pace = Pace(opening.speed)
        self._was_answered = True
        self._log_handler = RosLogHandler(self._nodes)

    def __exit__(self, *failure: Any) -> None:
        logging.getLogger().removeHandler(self._log_handler)
        super().__exit__(*failure)

    def start(self, node_type: Any, *arguments: Any) -> Any:
        """Return None for a node that is left out."""
        if node_type.NAME in self._without:
            return None
        node = super().start(node_type, *arguments)
        logging.getLogger().addHandler(self._log_handler)
        return node

    def spin_until_answered(self, stamp_ms: int, is_answered: Callable[[int], bool]) -> None:
        """With a node left out, an answer may never come. A silent planner is not waited for."""
        if not self._without:
            super().spin_until_answered(stamp_ms, is_answered)
        elif self._was_answered and self._has_our_planner:
            self.spin_until(lambda: is_answered(stamp_ms), _ANSWER_S)
        self._keep_pace(stamp_ms)
        self._was_answered = is_answered(stamp_ms)

    @property
    def _has_our_planner(self) -> bool:
        return self._without.isdisjoint(PLANNERS.values())

    def _keep_pace(self, stamp_ms: int) -> None:
        self.spin_until(lambda: False, self._pace.wait_s(stamp_ms / 1000))
        if self._without:  # however slow the computer is, the nodes get to read this tick
            with StallAlarm():
                for _ in [one for node in self._nodes for one in node.subscriptions]:
                    self.executor.spin_once(timeout_sec=0.0)

    def _new_executor(self) -> Any:
        return QuickestExecutor(context=self._context)

    def _create(self, node_type: Any, arguments: tuple[Any, ...], values: dict[str, Any]) -> Any:
        cli_args = ["--ros-args"]
        if self._without:
            values = values | {"lock_step": False}
        for name, value in values.items():  # read as YAML; quoted as JSON, text stays text
            cli_args += ["-p", f"{name}:={json.dumps(value, ensure_ascii=False)}"]
        cli_args += ["--", *self._ros_args]  # the later of two values wins
        try:
            with StallAlarm():
                return node_type(*arguments, context=self._context, cli_args=cli_args)
        except _BAD_ROS_ARGS as error:
            raise InputError(f"--ros-args: {error}") from None

    def serve(self) -> None:
        """Run the nodes until interrupted."""
        responder = HandshakeResponder(self._nodes[-1])
        gc.freeze()
        with Heartbeat() as heartbeat:
            while not self.is_stopping:
                heartbeat.beat()
                responder.answer_if_ready()
                self.executor.spin_once(timeout_sec=_POLL_S)

    def shake_hands(self, names: Collection[str]) -> Handshake:
        """Wait, but not for ever, until these nodes and ours can all hear one another."""
        handshake = Handshake(self._nodes[-1], set(names) - self._without)
        self.spin_until(lambda: not handshake.absent(), HANDSHAKE_S)
        gc.freeze()
        return handshake

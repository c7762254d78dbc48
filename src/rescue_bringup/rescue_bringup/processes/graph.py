"""Nodes in one process, which hand their messages to one another without DDS."""

import gc
import os
import time
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

import rclpy
from rclpy.parameter import Parameter
from rclpy.signals import SignalHandlerOptions

from rescue_bringup.node_lists.parameters import Parameters
from rescue_bringup.processes.stall import StallAlarm
from rescue_bringup.processes.stopping import DeferredStop
from rescue_core.ros import topics
from rescue_core.ros.intra_process import IntraProcessExecutor
from rescue_core.ros.node import RescueNode

try:  # several times quicker, but early Jazzy releases lack it
    from rclpy.experimental import EventsExecutor as QuickestExecutor
except ImportError:
    from rclpy.executors import SingleThreadedExecutor as QuickestExecutor

DEADLINE_S = 60.0
_POLL_S = 0.1
_ABSOLUTE = (topics.CLOCK, topics.TF, topics.TF_STATIC, topics.DIAGNOSTICS)


class Graph:
    """The nodes of one process. Leaving its `with` block destroys them, whatever the cause."""

    def __init__(self, robot_file: Path, parameters: Parameters) -> None:
        os.environ.setdefault("ROS_AUTOMATIC_DISCOVERY_RANGE", "LOCALHOST")
        self._robot_file, self._parameters = robot_file, parameters
        self._context = context = rclpy.Context()
        rclpy.init(args=[], context=context, signal_handler_options=SignalHandlerOptions.NO)
        self.executor = self._new_executor()
        self._nodes: list[RescueNode] = []
        self._last_nodes: list[tuple[Any, ...]] = []
        self._stop = DeferredStop()
        remaps = [word for topic in _ABSOLUTE for word in ("-r", f"{topic.name}:={topic.name[1:]}")]
        self._options = {
            "context": context,
            "namespace": f"/match_{uuid.uuid4().hex[:12]}",
            "cli_args": ["--ros-args", *remaps],
            "enable_rosout": False,
            "start_parameter_services": False,
            "listeners": {},
            "intra_process": self.executor,
        }

    def __enter__(self) -> Self:
        self._stop.begin()
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        self._stop.clean_up()
        gc.unfreeze()
        try:
            for node in self._nodes:
                self.executor.remove_node(node)
                node.destroy_node()
            self.executor.shutdown()
            self._context.try_shutdown()
        finally:
            self._stop.end()
        if self._stop.is_asked and isinstance(error, RuntimeError | SystemError):
            raise KeyboardInterrupt from None  # rclpy has disguised it

    @property
    def is_stopping(self) -> bool:
        """Whether Ctrl-C has come. `start` and `spin_until` then raise `KeyboardInterrupt`."""
        return self._stop.is_asked

    def start(self, node_type: Any, *arguments: Any) -> Any:
        if self.is_stopping:
            raise KeyboardInterrupt
        values = {"robot": str(self._robot_file), **self._parameters.get(node_type.NAME, {})}
        node = self._create(node_type, arguments, values)
        self._nodes.append(node)
        self.executor.add_node(node)
        return node

    def start_last(self, node_type: Any, *arguments: Any) -> None:
        """Have `connect` start a node, so that a run that is refused opens no bag."""
        self._last_nodes.append((node_type, *arguments))

    def connect(self) -> None:
        """A first message that is sent before its reader is known would be lost for good."""
        while self._last_nodes:
            self.start(*self._last_nodes.pop(0))
        wanted = [s.topic_name for node in self._nodes for s in node.subscriptions]
        deadline_s = time.monotonic() + DEADLINE_S
        for publisher in (publisher for node in self._nodes for publisher in node.publishers):
            while publisher.get_subscription_count() < wanted.count(publisher.topic_name):
                if time.monotonic() > deadline_s:
                    raise TimeoutError(f"the readers of {publisher.topic_name} never connected")
                time.sleep(_POLL_S)
        gc.freeze()  # or the collector would keep walking the libraries and the world

    def spin_until_answered(self, stamp_ms: int, is_answered: Callable[[int], bool]) -> None:
        if not self.spin_until(lambda: is_answered(stamp_ms), DEADLINE_S):
            raise TimeoutError(f"no command came for the tick at {stamp_ms / 1000} s")

    def spin_until(self, is_done: Callable[[], bool], limit_s: float) -> bool:
        """Run the nodes' callbacks. Return whether it was done in time."""
        deadline_s = time.monotonic() + limit_s
        with StallAlarm() as alarm:  # the deadline is of no use against a callback that never ends
            while not (self.is_stopping or is_done()):
                if (left_s := deadline_s - time.monotonic()) <= 0:
                    return False
                self.executor.spin_once(timeout_sec=min(left_s, _POLL_S))
                alarm.reset()
        if self.is_stopping:
            raise KeyboardInterrupt
        return True

    def _new_executor(self) -> Any:
        return IntraProcessExecutor(QuickestExecutor(context=self._context))

    def _create(self, node_type: Any, arguments: tuple[Any, ...], values: dict[str, Any]) -> Any:
        overrides = [Parameter(name, value=value) for name, value in values.items()]
        with StallAlarm():
            return node_type(*arguments, parameter_overrides=overrides, **self._options)

"""The bridge as a plugin of `webots_ros2_driver`, which does the stepping itself."""

import os
import sys
from argparse import Namespace
from contextlib import ExitStack
from typing import Any

from rescue_bringup.processes.arguments import optional_path, robot_and_parameters
from rescue_bringup.processes.erebus import ErebusGraph
from rescue_bringup.processes.opening import Opening, node_names
from rescue_bringup.processes.supervisor import BAD_INPUT
from rescue_core.errors import InputError
from rescue_drivers.erebus.webots import watch_for_crash


class ErebusPlugin:
    """`webots_ros2_driver` calls `init` once, and then `step` after each of its steps."""

    def init(self, webots_node: Any, properties: dict[str, str]) -> None:
        """The driver hands a plugin no launch arguments, so they come in the environment."""
        robot, params, record = (
            optional_path(os.environ.get(f"RESCUE_{name}", ""))
            for name in ("ROBOT", "PARAMS", "RECORD")
        )
        self._resources = ExitStack()
        self._watch = ExitStack()
        self._watch.enter_context(watch_for_crash())
        try:
            options = Namespace(robot=robot, params=params, strategy=None)
            robot_file, parameters = robot_and_parameters("simulation", options)
            without = tuple(node_names(os.environ.get("RESCUE_WITHOUT", "")))
            opening = Opening(without, float(os.environ.get("RESCUE_SPEED") or 0))
            self._graph = ErebusGraph(robot_file, parameters, [], opening)
            self._resources.push(self._graph)  # not entered: Ctrl-C stays the driver's business
            self._bridge = self._graph.join(webots_node.robot, bool(record))
        except InputError as error:
            print(f"erebus_bridge: {error}", file=sys.stderr)
            self.stop()
            sys.exit(BAD_INPUT)  # the driver would print any other exception and carry on
        self._step_ms = round(webots_node.robot.getBasicTimeStep())
        self._elapsed_ms = 0
        self._bridge.close_tick()

    def step(self) -> None:
        """Several of the driver's steps make one tick."""
        self._elapsed_ms += self._step_ms
        self._bridge.after_step()
        if self._elapsed_ms % self._bridge.settings.tick_ms == 0 and not self._bridge.has_exited:
            self._bridge.open_tick()
            self._graph.wait_for_commands()
            self._bridge.close_tick()

    def stop(self) -> None:
        self._watch.close()  # first, since closing the nodes takes time
        self._resources.close()

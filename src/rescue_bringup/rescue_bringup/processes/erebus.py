"""The bridge to real Erebus, whose clock waits for nobody."""

import argparse
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from rescue_bringup import executables
from rescue_bringup.processes import arguments
from rescue_bringup.processes.open_graph import OpenGraph
from rescue_bringup.processes.opening import add_speed, add_without, opening_from
from rescue_bringup.processes.stopping import stoppable_inside_c
from rescue_bringup.processes.supervisor import RESTART_SPACING_S, executable, supervise
from rescue_core.erebus.robot import load_design
from rescue_drivers.erebus import webots
from rescue_drivers.erebus.nodes.bridge import ErebusBridgeNode
from rescue_drivers.erebus.requirements import check_same_robot

_LIBRARY_GAVE_UP = 1
_PROGRESS_MS = 10_000


class ErebusGraph(OpenGraph):
    """Holds the bridge, and gives the other processes a deadline for each tick."""

    def join(self, robot: Any, is_recording: bool) -> ErebusBridgeNode:
        """Get ready for the first step. Erebus's clocks do not run until it is made."""
        check_same_robot(robot, load_design(self._robot_file), self._robot_file)
        self._bridge: ErebusBridgeNode = self.start(ErebusBridgeNode, robot)
        names = [*executables.ROBOT_NODES["simulation"], *["recorder"] * is_recording]
        self._handshake = self.shake_hands(names)
        if absent := self._handshake.absent():
            self._bridge.get_logger().warning(f"starting without {', '.join(sorted(absent))}")
            self._bridge.protect_map()
        return self._bridge

    def wait_for_commands(self) -> None:
        bridge = self._bridge
        stamp_ms, log = bridge.stamp_ms, bridge.get_logger()
        if self._without:
            self.spin_until_answered(stamp_ms, bridge.is_answered)
        else:
            is_answered = self.spin_until(
                lambda: bridge.is_answered(stamp_ms), bridge.settings.deadline_s
            )
            if self._was_answered and not is_answered:
                log.warning(f"no answer in time at {stamp_ms / 1000} s; going on without it")
            self._was_answered = is_answered
            self._keep_pace(stamp_ms)
        if stamp_ms % _PROGRESS_MS < bridge.settings.tick_ms:
            log.info(f"{stamp_ms // 1000} s played, score {bridge.score:.2f}")
        if self._handshake.restarted():
            bridge.protect_map()


def main(argv: list[str]) -> int:
    parser = arguments.parser("Connect to Erebus as a remote controller, and play one match.")
    add = parser.add_argument
    add("--url", default="", help=f"default: $WEBOTS_CONTROLLER_URL, or {webots.LOCAL_URL}")
    add("--record", type=arguments.optional_path, metavar="DIR", help="wait for the recorder")
    add("--attempt", type=Path, help=argparse.SUPPRESS)  # a file, made on connecting
    add_without(parser)
    add_speed(parser)
    options, ros_args = arguments.parse(parser, argv)
    opening = opening_from(options, "simulation")
    robot_file, parameters = arguments.robot_and_parameters("simulation", options)
    url = webots.checked_url(options.url)
    controller = webots.import_controller()
    if options.attempt is None:
        return _try_until_connected(options.url, argv)
    with stoppable_inside_c(), ExitStack() as watch:
        robot = webots.connect(controller, url)
        options.attempt.touch()
        watch.enter_context(webots.watch_for_crash())
        with ErebusGraph(robot_file, parameters, ros_args, opening) as graph:
            bridge = graph.join(robot, bool(options.record))
            bridge.get_logger().info("connected; playing")
            while bridge.step():
                graph.wait_for_commands()
            watch.close()  # from here on, Webots may close the link
            score = f"{bridge.score:.2f} points before the bonuses"
            bridge.get_logger().info(f"the match is over, with {score}")
    return 0


def _try_until_connected(url: str, argv: list[str]) -> int:
    """Webots' library ends its process after 50 s without a robot, so a child does the trying."""
    with tempfile.TemporaryDirectory() as folder:
        connected = Path(folder, "connected")
        attempt = executable("erebus_bridge", f"--attempt={connected}", *argv, is_essential=True)
        while True:
            _say(webots.why_waiting(webots.checked_url(url)))  # a Webots may have opened since
            status = supervise([attempt])
            if status != _LIBRARY_GAVE_UP or connected.exists():
                return status
            time.sleep(RESTART_SPACING_S)


def _say(news: str) -> None:
    """For the time before there is a node, and so a ROS log."""
    print(f"erebus_bridge: {news}", file=sys.stderr, flush=True)

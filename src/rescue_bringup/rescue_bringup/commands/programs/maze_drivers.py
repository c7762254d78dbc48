"""The processes that hold the real robot's drivers."""

import argparse
import gc
import math
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

from rescue_bringup.commands import pi_options
from rescue_bringup.executables import RUN_FREE
from rescue_bringup.node_lists.maze import BUS_DRIVERS, DRIVERS
from rescue_bringup.node_lists.parameters import Parameters
from rescue_bringup.processes import arguments
from rescue_bringup.processes.heartbeat import Heartbeat
from rescue_bringup.processes.open_graph import OpenGraph
from rescue_bringup.processes.opening import add_without, node_names, opening_from
from rescue_bringup.processes.stopping import stop_requests
from rescue_bringup.seasons import SEASONS
from rescue_bringup.workshop import board
from rescue_bringup.workshop.panel import CalibratingPanelNode
from rescue_core.maze.robot_file import load_maze_robot
from rescue_drivers.maze.nodes.dispenser import DispenserNode
from rescue_drivers.maze.nodes.driver import DriverNode, run_free
from rescue_drivers.maze.nodes.panel import PanelNode

# The stepper and the cameras each have their own, so that the bus never waits for them.
GROUPS: dict[str, list[type[DriverNode]]] = {
    "bus": [CalibratingPanelNode if node is PanelNode else node for node in BUS_DRIVERS],
    "dispenser": [DispenserNode],
    "cameras": [node for node in DRIVERS if node not in (*BUS_DRIVERS, DispenserNode)],
}


def main(argv: list[str]) -> int:
    parser = arguments.parser("Run one group of the Maze robot's drivers, on a Raspberry Pi.")
    parser.add_argument("group", choices=GROUPS, nargs="?")
    pi_options.add_simulate(parser, "run every group, on a simulated board")
    pi_options.add_field(parser)
    add = parser.add_argument
    add("--season", type=int, choices=SEASONS, help="in place of the parameter file's season")
    add("--wait-for", type=node_names, default=[], metavar="NODES", help="in a rehearsal")
    add_without(parser)
    given = [word for word in argv if word.partition("=")[1:] != ("=", "")]  # empty is not given
    options, ros_args = arguments.parse(parser, given)
    ros_args = ["--ros-args", *RUN_FREE, *ros_args]
    robot_file, parameters = arguments.robot_and_parameters("maze", options)
    if options.simulate:
        return _rehearse(options, robot_file, parameters, ros_args)
    if not options.group:
        parser.error("name a group")
    with (
        stop_requests() as is_stopping,
        board.open_hardware(load_maze_robot(robot_file), options.group == "bus") as hardware,
        Heartbeat() as heartbeat,
        OpenGraph(robot_file, parameters, ros_args) as graph,
    ):
        drivers = [graph.start(node, hardware) for node in _kept(options, [options.group])]
        gc.freeze()

        def keep_running() -> bool:
            heartbeat.beat()
            return not (is_stopping() or graph.is_stopping)

        # On a real robot, ROS time is the computer's date and time.
        run_free(drivers, hardware.board, graph.executor.spin_once, keep_running, time.time)
    return 0


def _kept(options: argparse.Namespace, groups: Iterable[str]) -> list[type[DriverNode]]:
    without = opening_from(options, "maze").without
    return [node for group in groups for node in GROUPS[group] if node.NAME not in without]


def _rehearse(
    options: argparse.Namespace, robot_file: Path, parameters: Parameters, ros_args: Sequence[str]
) -> int:
    """With our planner or a field, a captain and a referee play a match. Else the switch is on."""
    from rescue_bringup.workshop.rehearsal import rehearse
    from rescue_sim.maze.match import MazeMatch

    robot = load_maze_robot(robot_file)
    if is_match := bool(options.field or "maze_planner" in options.wait_for):
        fixed = pi_options.fixed_conditions(options)
        body = MazeMatch(pi_options.field(options), robot, options.seed or 0, fixed=fixed)
    else:
        body = bench = pi_options.workbench(options, robot)
        bench.turn_switch(True)
    with (
        board.claimed_bus(robot),  # a real robot on this computer would obey the same topics
        OpenGraph(robot_file, parameters, ros_args) as graph,
        rehearse(graph, body, _kept(options, GROUPS)) as rehearsal,
    ):
        if absent := graph.shake_hands(options.wait_for).absent():
            print(f"Starting without {', '.join(sorted(absent))}, which never joined.")
        print("The simulated robot is ready.", flush=True)
        limit_s = options.time_limit or math.inf
        while not (graph.is_stopping or body.ended or body.time_s >= limit_s):
            rehearsal.tick()
    if is_match:
        result = body.result()
        print(f"Scored {result['score']:g} of {result['max_score']:g} in {body.time_s:.0f} s.")
    return 0

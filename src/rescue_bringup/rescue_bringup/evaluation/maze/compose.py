"""Runs the Maze league's nodes in one process, on a simulated board, until the match ends."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from rosgraph_msgs.msg import Clock

from rescue_bringup.evaluation.maze.run_log import MazeRunLogger
from rescue_bringup.evaluation.run_log.node import RunLogNode
from rescue_bringup.node_lists.maze import DRIVERS, ROBOT_NODES
from rescue_bringup.node_lists.parameters import Parameters
from rescue_bringup.processes.graph import Graph
from rescue_core.errors import InputError
from rescue_core.maze.robot import MazeRobot
from rescue_core.maze.robot_file import load_maze_robot
from rescue_core.maze.topics import DIAGNOSTICS
from rescue_core.ros.lockstep import stamp_from_ms
from rescue_core.ros.topics import CLOCK
from rescue_drivers.maze.hardware import Hardware
from rescue_drivers.maze.nodes.driver import DriverNode, next_tick_ms, tick_all
from rescue_drivers.maze.pi_chips.adafruit import AdafruitChips
from rescue_sim.maze.chips.board import SimulatedBoard
from rescue_sim.maze.chips.clock import libraries_waiting_by
from rescue_sim.maze.chips.direct import DirectChips


def drive_maze(
    match: Any,
    robot_file: Path,
    parameters: Parameters,
    on_tick: Callable[[], None],
    registers: bool = False,
    new_graph: Callable[[Path, Parameters], Graph] | None = None,
) -> MazeRunLogger:
    """Play a `MazeMatch`. With `registers`, the chips' libraries run too, which is slower."""
    robot = load_maze_robot(robot_file)
    if any(not camera.sends_pictures for camera in robot.cameras):
        raise InputError(f"{robot_file}: an OpenMV module cannot be simulated; use `kind: usb`")
    logger = MazeRunLogger(robot_file)
    with (
        simulated_hardware(robot, match, registers) as (hardware, board),
        (new_graph or Graph)(robot_file, parameters) as graph,
    ):
        drivers = [driver for kind in DRIVERS if (driver := graph.start(kind, hardware))]
        log_node = graph.start(RunLogNode, logger)
        log_node.listen(DIAGNOSTICS, logger.hear_diagnostics)
        clock = log_node.advertise(CLOCK)
        for node_type in ROBOT_NODES:
            graph.start(node_type)
        graph.connect()
        while not match.ended:
            if clock.get_subscription_count():
                clock.publish(Clock(clock=stamp_from_ms(next_tick_ms(board))))
            lock_step(graph, drivers, board)
            on_tick()
    return logger


@contextmanager
def simulated_hardware(
    robot: MazeRobot, body: Any, registers: bool
) -> Iterator[tuple[Hardware, SimulatedBoard]]:
    robot = _without_other_drivers(robot)
    board = SimulatedBoard(robot, body, terminals=registers)
    is_direct = not registers and DirectChips.stand_in_for(robot)
    chips = DirectChips(robot, board) if is_direct else AdafruitChips(robot, board)
    with closing(board), libraries_waiting_by(board.wait):
        yield Hardware(robot, board, chips), board


def _without_other_drivers(robot: MazeRobot) -> MazeRobot:
    """No other ROS driver runs in the simulator, so its part is played as one that we drive."""
    cameras = tuple(replace(c, kind="usb") if c.kind == "topic" else c for c in robot.cameras)
    if robot.lidar and robot.lidar.kind == "topic":
        robot = replace(robot, lidar=replace(robot.lidar, kind="ldrobot"))
    return replace(robot, cameras=cameras)


def lock_step(graph: Graph, drivers: Sequence[DriverNode], board: SimulatedBoard) -> None:
    """Pass one tick, publish it, and wait until every driver has its orders for it."""
    stamp_ms = next_tick_ms(board)
    board.advance_to(stamp_ms / 1000)
    tick_all(drivers, stamp_ms)
    graph.spin_until_answered(stamp_ms, lambda ms: all(d.obeyed_ms >= ms for d in drivers))

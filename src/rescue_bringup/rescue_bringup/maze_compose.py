"""Runs the Maze league's nodes in one process, on a simulated board, until the match ends."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus

from rescue_bringup.graph import Graph
from rescue_bringup.maze_nodes import DRIVERS, ROBOT_NODES
from rescue_bringup.parameters import Parameters
from rescue_core.errors import InputError
from rescue_core.geometry import Floats
from rescue_core.maze.tiles import TileMap
from rescue_core.maze_robot import MazeRobot, load_maze_robot
from rescue_core.ros import maze_topics
from rescue_core.ros.lockstep import stamp_in_ms
from rescue_core.ros.maze_messages import state_from
from rescue_core.ros.node import RescueNode
from rescue_drivers.maze.chips import AdafruitChips
from rescue_drivers.maze.hardware import Hardware
from rescue_drivers.nodes.driver import DriverNode, next_tick_ms, tick_all
from rescue_interfaces.msg import MazeState
from rescue_sim.chips.board import SimulatedBoard
from rescue_sim.chips.clock import libraries_waiting_by
from rescue_sim.chips.direct import DirectChips


@dataclass(frozen=True)
class MazeLog:
    """What the robot believed, for the report to set against the truth."""

    poses: Floats  # rows of time, x, y and yaw
    tiles: TileMap
    complaints: dict[str, str]  # the last on /diagnostics about each part

    @property
    def ticks(self) -> int:
        return len(self.poses)


class MazeLogNode(RescueNode):
    NAME = "match_log"

    def __init__(self, **node_options: Any) -> None:
        super().__init__(**node_options)
        self._poses: list[tuple[float, ...]] = []
        self._last_with_tiles: MazeState | None = None
        self._complaints: dict[str, str] = {}
        self.listen(maze_topics.STATE, self._on_state)
        self.listen(maze_topics.DIAGNOSTICS, self._on_diagnostics)

    def log(self) -> MazeLog:
        last = self._last_with_tiles
        tiles = state_from(last, TileMap()).tiles if last else TileMap()
        return MazeLog(np.array(self._poses).reshape(-1, 4), tiles, self._complaints)

    def _on_state(self, state: MazeState) -> None:
        time_s = stamp_in_ms(state.header.stamp) / 1000
        self._poses.append((time_s, state.x_m, state.y_m, state.yaw_rad))
        if state.tiles:
            self._last_with_tiles = state

    def _on_diagnostics(self, report: DiagnosticArray) -> None:
        for status in report.status:
            if status.level != DiagnosticStatus.OK:
                self._complaints[status.name] = status.message


def drive_maze(
    match: Any,
    robot_file: Path,
    parameters: Parameters,
    on_tick: Callable[[], None],
    registers: bool = False,
    new_graph: Callable[[Path, Parameters], Graph] | None = None,
) -> MazeLog:
    """Play a `MazeMatch`. With `registers`, the chips' libraries run too, which is slower."""
    robot = load_maze_robot(robot_file)
    if any(camera.kind != "usb" for camera in robot.cameras):
        raise InputError(f"{robot_file}: an OpenMV module cannot be simulated; use `kind: usb`")
    with (
        simulated_hardware(robot, match, registers) as (hardware, board),
        (new_graph or Graph)(robot_file, parameters) as graph,
    ):
        drivers = [graph.start(node_type, hardware) for node_type in DRIVERS]
        log = graph.start(MazeLogNode)
        for node_type in ROBOT_NODES:
            graph.start(node_type)
        graph.connect()
        while not match.ended:
            lock_step(graph, drivers, board)
            on_tick()
        return log.log()


@contextmanager
def simulated_hardware(
    robot: MazeRobot, body: Any, registers: bool
) -> Iterator[tuple[Hardware, SimulatedBoard]]:
    board = SimulatedBoard(robot, body)
    chips = AdafruitChips(robot, board) if registers else DirectChips(robot, board)
    with libraries_waiting_by(board.wait):
        yield Hardware(robot, board, chips), board


def lock_step(graph: Graph, drivers: Sequence[DriverNode], board: SimulatedBoard) -> None:
    """Pass one tick, publish it, and wait until every driver has its orders for it."""
    stamp_ms = next_tick_ms(board)
    board.advance_to(stamp_ms / 1000)
    tick_all(drivers, stamp_ms)
    graph.spin_until_answered(stamp_ms, lambda ms: all(d.obeyed_ms >= ms for d in drivers))

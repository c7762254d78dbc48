"""Puts the Maze robot down on wrong tiles, and counts the tiles until it knows where it is.

A put-down is counted as put right when the robot is sure of the true tile, level and heading, and
keeps to them until it is next picked up. Exit status 1 if fewer than 95 % are put right in time.
"""

import argparse
import math
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from rescue_bringup.commands.options import add_seed
from rescue_bringup.evaluation.maze.compose import drive_maze
from rescue_bringup.node_lists.maze import match_parameters
from rescue_bringup.node_lists.parameters import load_maze_parameters
from rescue_bringup.paths import config_dir
from rescue_bringup.processes.graph import Graph
from rescue_bringup.seasons import MAZE_ROBOTS
from rescue_core.errors import InputError
from rescue_core.geometry import Pose, wrap_angle
from rescue_core.maze import topics
from rescue_core.maze.robot_file import load_maze_robot
from rescue_core.maze.state import Phase
from rescue_core.maze.tiles import Side
from rescue_core.ros.node import RescueNode
from rescue_interfaces.msg import MazeState
from rescue_sim.maze.export import load_field
from rescue_sim.maze.field import Tile
from rescue_sim.maze.match import MazeMatch
from rescue_sim.maze.seasons import SEASON_2027
from rescue_sim.maze.sensors import yaw_of

_MOST_TILES, _TARGET_SHARE = 8, 0.95
_FIRST_S, _AGAIN_S = 60.0, 30.0
_MIDDLE_M = 0.05  # nearer to an edge, the truth and the robot may name the tiles on its two sides


@dataclass
class _PutDown:
    tiles_driven: int = 0
    right_after_tiles: int | None = None


class _Watcher(RescueNode):
    NAME = "watcher"

    def __init__(self, match: MazeMatch, put_downs: list[_PutDown], **node_options: Any) -> None:
        super().__init__(**node_options)
        self._match, self._put_downs, self._tile = match, put_downs, match.referee.tile
        start_yaw_rad = Side.nearest(yaw_of(match.start_pose)).yaw_rad
        self._frame = Pose(*match.field.start.centre_m, start_yaw_rad)
        self._levels: dict[Tile, int] = {}  # the robot numbers the levels itself
        self.listen(topics.STATE, self._on_state)

    def _on_state(self, state: MazeState) -> None:
        match, put_downs = self._match, self._put_downs
        tile, last = match.referee.tile, self._tile
        self._tile = tile
        if sum(event.kind == "moved" for event in match.referee.events) > len(put_downs):
            put_downs.append(_PutDown())
        elif put_downs and tile is not last:
            put_downs[-1].tiles_driven += 1
        is_in_middle = math.dist(match.pose.position_m[:2], tile.centre_m) < _MIDDLE_M
        if not (is_in_middle and match.running and state.phase == Phase.RUNNING):
            return
        is_right = self._is_right(state, tile)
        if put_downs and not is_right:
            put_downs[-1].right_after_tiles = None
        elif put_downs and put_downs[-1].right_after_tiles is None:
            put_downs[-1].right_after_tiles = put_downs[-1].tiles_driven

    def _is_right(self, state: MazeState, tile: Tile) -> bool:
        *cell, level = state.tile
        true_cell = (
            (self._frame.to_robot(np.array(tile.centre_m)) / tile.sizes.tile_m).round().tolist()
        )
        error_rad = wrap_angle(state.yaw_rad + self._frame.yaw_rad - yaw_of(self._match.pose))
        is_right = cell == true_cell and abs(error_rad) < math.pi / 4
        return is_right and self._levels.setdefault(tile, level) == level


def _play(field_file: Path, robot_file: Path, seed: int, condition: str) -> list[_PutDown]:
    field, robot = load_field(field_file, SEASON_2027), load_maze_robot(robot_file)
    match = MazeMatch(field, robot, seed, fixed={condition: _FIRST_S, "again_s": _AGAIN_S})
    put_downs: list[_PutDown] = []

    def new_graph(*arguments: Any) -> Graph:
        graph = Graph(*arguments)
        graph.start_last(_Watcher, match, put_downs)
        return graph

    parameters = load_maze_parameters(None, None, match_parameters(SEASON_2027.year, None))
    drive_maze(match, robot_file, parameters, lambda: None, new_graph=new_graph)
    if put_downs and match.referee.ended_by != "exit" and not _is_settled(put_downs[-1]):
        put_downs.pop()  # the match ended before it could be judged
    return put_downs


def _is_settled(put_down: _PutDown) -> bool:
    return put_down.right_after_tiles is not None or put_down.tiles_driven > _MOST_TILES


def _main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fields", type=Path, nargs="+", metavar="FIELD")
    parser.add_argument("--robot", type=Path, default=config_dir() / "robots" / MAZE_ROBOTS[2027])
    parser.add_argument("--switched-on", action="store_true", help="carry it with its switch on")
    add_seed(parser, "chooses the tiles, the headings and the sensors' faults")
    arguments = parser.parse_args()
    condition = "kidnap_s" if arguments.switched_on else "misplace_s"
    tiles: list[int | None] = []
    for field_file in arguments.fields:
        try:
            put_downs = _play(field_file, arguments.robot, arguments.seed, condition)
        except InputError as error:
            print(error, file=sys.stderr)
            return 2
        tiles += (counts := [put_down.right_after_tiles for put_down in put_downs])
        print(f"{field_file.name}:", *("-" if n is None else n for n in counts), flush=True)
    in_time = sum(n is not None and n <= _MOST_TILES for n in tiles)
    print(f"Right again within {_MOST_TILES} tiles: {in_time} of {len(tiles)}")
    return int(not tiles or in_time < _TARGET_SHARE * len(tiles))


if __name__ == "__main__":
    sys.exit(_main())

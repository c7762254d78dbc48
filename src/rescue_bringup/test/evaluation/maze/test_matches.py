"""Whole Maze matches on small fields, with a floor under each score."""

import math
from pathlib import Path

import pytest

from rescue_bringup.evaluation.maze.compose import drive_maze
from rescue_bringup.evaluation.maze.walls import walls_right
from rescue_bringup.node_lists.parameters import load_maze_parameters
from rescue_bringup.paths import config_dir
from rescue_core.maze.robot_file import load_maze_robot
from rescue_core.maze.tiles import START, Bit, Side, Tile, TileMap
from rescue_sim.maze.export import field_from_export
from rescue_sim.maze.generator import generate
from rescue_sim.maze.match import MazeMatch
from rescue_sim.maze.seasons import SEASON_2027
from rescue_sim.maze.sensors import yaw_of


class MatchWithADeadTof(MazeMatch):
    def range_m(self, tof):
        is_dead = self.robot.tofs[tof].name == "front_left" and self.time_s > 10
        return math.inf if is_dead else super().range_m(tof)


@pytest.mark.parametrize(
    ("name", "match_type", "rough", "restarts"),
    [("theseus", MatchWithADeadTof, False, 0), ("simple", MazeMatch, True, 1)],
)
def test_the_robot_finds_every_victim_and_comes_home(name, match_type, rough, restarts):
    robot_file = config_dir() / f"robots/{name}.yaml"
    match = match_type(generate(2, (4, 4)), load_maze_robot(robot_file), seed=0, rough=rough)
    log = drive_maze(match, robot_file, load_maze_parameters(), lambda: None)
    result = match.result()
    assert result["exit_bonus"] and result["tokens_found"] == result["tokens_total"]
    assert (result["misidentifications"], result["lack_of_progress"]) == (0, restarts)
    assert result["score"] >= 0.7 * result["max_score"]
    right, total = walls_right(match.field, yaw_of(match.start_pose), log.tiles)
    assert right >= total - 1


@pytest.mark.parametrize("tile_m", [0.26, 0.34])
def test_the_compact_robot_plays_2027_at_each_end_of_the_sizes(tile_m):
    robot_file, field = config_dir() / "robots/compact.yaml", generate(2, (4, 4), SEASON_2027)
    match = MazeMatch(field, load_maze_robot(robot_file), fixed={"tile_m": tile_m})
    parameters = load_maze_parameters(config_dir() / "pi.yaml")
    log = drive_maze(match, robot_file, parameters, lambda: None)
    result = match.result()
    assert log.lattice.tile_m == pytest.approx(tile_m, abs=0.008)
    assert result["exit_bonus"] and result["tokens_found"] == result["tokens_total"]
    assert (result["misidentifications"], result["lack_of_progress"]) == (0, 0)
    assert result["score"] >= 0.85 * result["max_score"]


def winding_passage(extras, bumps=()):
    """Four tiles east from the start, then two south. Cells are those of the editor's grid."""
    passage = [(1, 1), (3, 1), (5, 1), (7, 1), (7, 3), (7, 5)]
    cells = {}
    for x, y in passage:
        cells[f"{x},{y},0"] = {"isTile": True, "tile": {"speedbump": (x, y) in bumps}}
        for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            if (x + 2 * dx, y + 2 * dy) not in passage:
                cells[f"{x + dx},{y + dy},0"] = {"isWall": True}
    export = {"width": 4, "length": 3, "height": 1, "startTile": {"x": 1, "y": 1, "z": 0}}
    simulator = {"format": 1, "tiles": extras}
    return field_from_export(export | {"cells": cells, "simulator": simulator}, Path("passage"))


@pytest.mark.parametrize(
    ("extras", "bumps"),
    [({}, [(7, 1)]), ({"5,1,0": {"obstacle": {"x": 0, "y": 0.105, "radius": 0.035}}}, [])],
    ids=["a bump on the corner", "an obstacle at a wall"],
)
def test_the_robot_gets_past_a_hazard_and_back(extras, bumps):
    robot_file, field = config_dir() / "robots/theseus.yaml", winding_passage(extras, bumps)
    match = MazeMatch(field, load_maze_robot(robot_file), seed=0)
    drive_maze(match, robot_file, load_maze_parameters(), lambda: None)
    assert match.referee.visited == set(field.tiles.values())
    assert (match.result()["exit_bonus"], match.result()["lack_of_progress"]) == (True, 0)


def test_a_wrong_wall_and_a_phantom_tile_count_against_the_map():
    field, tiles = generate(2, (4, 4)), TileMap()
    tiles.mark(START, Bit.VISITED)
    for wall in field.start.walls:
        tiles.mark(START, Bit.WALL + Side.nearest(wall.yaw_rad))
    assert walls_right(field, 0.0, tiles) == (4, 4)
    tiles.mark(START, Bit.WALL + Side.EAST, not tiles.has_wall(START, Side.EAST))
    tiles.mark(Tile(9, 9, 0), Bit.VISITED)
    assert walls_right(field, 0.0, tiles) == (3, 8)

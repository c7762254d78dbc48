"""The library's calls, against the referee's answers and the simulator's truth."""

import math
from dataclasses import replace

import numpy as np
import pytest

from rescue_bringup import library
from rescue_bringup.benchmarks.detection.corridor import Corridor, hang
from rescue_bringup.paths import config_dir
from rescue_core.erebus.robot import PartKind, load_design
from rescue_core.errors import InputError
from rescue_core.geometry import Pose
from rescue_sim.erebus.conditions import Conditions
from rescue_sim.erebus.frames import pose_of
from rescue_sim.erebus.generator.generate import Choices, generate_world
from rescue_sim.erebus.referee.answer import answer_matrix
from rescue_sim.erebus.seasons import SEASONS
from rescue_sim.erebus.sensors import SensorRig
from rescue_sim.erebus.worlds.loader import load_world
from rescue_sim.erebus.worlds.model import Placement
from rescue_sim.erebus.worlds.solids import outline

ROBOT = config_dir() / "robots/erebus.json"
DESIGN = load_design(ROBOT)
SCAN, FRAME = [0.1] * 2048, bytes(4 * 40 * 128)


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    path = tmp_path_factory.mktemp("library") / "area_1.wbt"
    path.write_text(generate_world(6, 5, 3, 2027, Choices(areas=(1,))))
    return load_world(path)


def floor_of(tile):
    names = (name for name in ("hole", "swamp", "checkpoint", "contact") if getattr(tile, name))
    return next(names, "plain")


@pytest.fixture(scope="module")
def grid(world):
    rig, grid = SensorRig(world, DESIGN), library.OccupancyGrid(ROBOT)
    blocked = [world.tile_at(*place) for place in world.obstacles_xz]
    for tile in sorted(world.tiles, key=lambda tile: not tile.start):
        for yaw in () if tile.hole or tile in blocked else (0.4, 2.0):
            pose = (*tile.centre_xz, yaw)
            ranges = rig.ranges(DESIGN.of_kind(PartKind.LIDAR)[0], pose_of(Placement(*pose)))
            grid.add(ranges.ravel().tolist(), pose)
    return grid


def test_a_raised_face_reads_as_real_in_one_frame_and_as_fake_in_passing():
    signs = [hang("sad", 0.0), hang("sad", 0.12, raised=True), hang("YYYYG", 0.24)]
    corridor = Corridor(DESIGN, signs, replace(Conditions.usual(SEASONS[2027]), face_style=0))
    finder = library.TokenFinder(ROBOT, season=2027)
    for x in np.arange(-0.15, 0.25, 0.008):
        pose = Pose(x, -0.055, 0.0)
        frames = [np.dstack([f, f[..., 0]]).tobytes() for f in corridor.frames(pose)]
        finder.look(frames, corridor.layers_m(pose).ravel(), (x, 0.055, -math.pi / 2))
    found = sorted(finder.tokens, key=lambda token: token.x)
    assert [t.code if t.verdict == "real" else t.verdict for t in found] == ["H", "fake", "P"]
    assert np.allclose([(t.x, t.z) for t in found], [(0, 0), (0.12, 0), (0.24, 0)], atol=0.008)
    assert found[0].is_within((0, 0.055, 0), 0.06) and not found[0].is_within((0, -0.05, 0), 0.06)
    assert not found[0].is_within((0.03, 0.055, 0), 0.06)

    head_on = corridor.frames(Pose(0.12, -0.06, math.pi / 4))[0]
    (face,) = library.read_tokens(head_on, season=2027)
    assert (face.label, face.scores) == ("sad", True)


def test_tiles_give_the_referees_matrix(world):
    answer, tiles = np.array(answer_matrix(world)), {}
    blocked = [world.tile_at(*place) for place in world.obstacles_xz]
    for tile in world.tiles:
        walls = "".join(side for side, code in zip("NESW", tile.walls.codes, strict=True) if code)
        floor = "start" if tile.start else "obstacle" if tile in blocked else floor_of(tile)
        tiles[tile.column - 7, tile.row - 2] = library.Tile(walls, floor)
    matrix = library.matrix_of_tiles(tiles)
    token_cells = np.isin(answer, list("012345kx"), invert=True).sum()
    expected = 1 - token_cells / (answer != "0").sum()
    assert library.score_matrix(matrix, world.path) == pytest.approx(expected)
    assert library.score_matrix(np.rot90(answer), world.path) == 1
    assert library.score_matrix([[0, 1], [1, 1]], world.path) == 0


def test_tokens_and_area_4_go_where_the_manual_shows():
    tiles = {
        (0, 0): library.Tile("NSW", "start", {"N": "H", "E": "F"}),
        (1, 0): library.Tile("NSW", "swamp", {"W": "U"}),
        (3, 0): library.Tile(floor="area_4"),
    }
    cells = np.array(library.matrix_of_tiles(tiles))
    cells = cells[(cells != "0").any(axis=1)]
    left = np.flatnonzero((cells != "0").any(axis=0))[0]
    assert [" ".join(row[left : left + 17]) for row in cells[:3]] == [
        "1 1 H 1 1 1 1 1 1 0 0 0 * * * * *",
        "1 5 0 5 1 3 0 3 0 0 0 0 * * * * *",
        "1 0 0 0 FU 0 0 0 0 0 0 0 * * * * *",
    ]


@pytest.mark.parametrize(
    ("middle", "right", "rows"),
    [
        (library.Tile(), library.Tile(), [0, 0, 0]),
        (library.Tile("E"), library.Tile("S"), None),
        (library.Tile(), library.Tile("WS"), None),
        (library.Tile("WE"), library.Tile(), [0, 1, 1, 1, 0]),
        (library.Tile(floor="swamp"), library.Tile(), [0, 1, 1, 1, 0]),
        (library.Tile(floor="swamp"), library.Tile("S"), [0, 0, 0]),
        (library.Tile(floor="hole"), library.Tile("S"), None),
        (library.Tile(floor="obstacle"), library.Tile("S"), None),
    ],
)
def test_a_tile_path_goes_round_walls_holes_and_swamps(middle, right, rows):
    tiles = {(column, row): library.Tile() for column in (-1, 0, 1) for row in (0, 1)}
    tiles |= {(0, 0): middle, (1, 0): right}
    path = library.plan_tile_path(tiles, (-1, 0), (1, 0))
    assert (path and [row for _, row in path]) == rows
    assert library.plan_tile_path(tiles, (1, 1), (1, 1)) == [(1, 1)]


def test_a_grid_gives_the_referees_matrix(world, grid):
    floors = {tuple(np.add(tile.centre_xz, 0.04)): floor_of(tile) for tile in world.tiles}
    tokens = [
        library.WallToken(
            n, *s.position[::2], math.atan2(*np.negative(s.normal_xz)), s.code, "real", 1
        )
        for n, s in enumerate(world.tokens)
    ]
    assert library.score_matrix(library.matrix_of_grid(grid, floors, tokens), world.path) > 0.97
    start = world.start.x, world.start.z
    by_the_wall = world.bounds.min_xz[0] + 0.005, start[1]
    assert grid.states_at([start, by_the_wall, (5, 5)]) == ["free", "occupied", "unknown"]
    assert set(np.unique(grid.picture())) == {0, 205, 254}


def test_a_path_keeps_off_walls_and_holes(world, grid):
    start = world.start.x, world.start.z
    holes = {tile.centre_xz: "hole" for tile in world.tiles if tile.hole}
    goal = max((zone.centre_xz for zone in world.checkpoints), key=lambda p: math.dist(p, start))
    path = np.array(library.plan_path(grid, start, goal, holes))
    assert math.dist(path[0], start) < 0.015 and math.dist(path[-1], goal) < 0.015
    assert np.hypot(*np.diff(path, axis=0).T).max() < 0.025
    assert holes and not any(world.tile_at(*place).hole for place in path)
    ends = np.concatenate([outline(solid) for solid in world.solids])
    walls = np.linspace(ends[:, 0], ends[:, 1], 30).reshape(-1, 2)
    assert np.linalg.norm(path[:, None] - walls, axis=2).min() > 0.037
    assert library.plan_path(grid, start, goal, {goal: "hole"}) is None
    assert library.plan_path(grid, start, (5, 5)) is None


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: library.read_tokens(FRAME, season=2027), "needs its width"),
        (lambda: library.read_tokens(FRAME, 64, 40, season=2027), "10240 bytes, not 20480"),
        (lambda: library.read_tokens(None, 64, 40, season=2027), "not NoneType"),
        (lambda: library.TokenFinder(ROBOT, season=2025), "not one of 2026, 2027"),
        (lambda: library.TokenFinder(ROBOT, season=2027).look([FRAME], SCAN, (0, 0, 0)), "each"),
        (lambda: library.OccupancyGrid(ROBOT).add(SCAN[:512], (0, 0, 0)), "2048"),
        (lambda: library.OccupancyGrid(ROBOT).add(SCAN, (math.nan, 0, 0)), "three numbers"),
        (lambda: library.OccupancyGrid(ROBOT).add(SCAN, (36, 24, 0)), "in metres"),
        (lambda: library.OccupancyGrid(ROBOT).picture(), "add a scan first"),
        (lambda: library.matrix_of_tiles({}), "exactly one tile"),
        (lambda: library.matrix_of_tiles({(0.5, 0): library.Tile(floor="start")}), "whole numbers"),
        (lambda: library.matrix_of_tiles({(0, 0): library.Tile("L", "start")}), "N, E, S, W"),
        (lambda: library.score_matrix([["5"], []], "any.wbt"), "the same length"),
        (lambda: library.score_matrix(["5", "0", "1"], "any.wbt"), "a list of rows"),
        (lambda: library.score_matrix([[5.0, 0.0]], "any.wbt"), "not float"),
        (lambda: library.score_matrix([[5, 0]], None), "the name of a file"),
        (lambda: library.read_tokens(FRAME, "40", "128", season=2027), "whole numbers"),
        (lambda: library.OccupancyGrid(ROBOT.with_name("compact.yaml")), "the Maze league"),
        (lambda: library.OccupancyGrid(ROBOT).add(None, (0, 0, 0)), "not 0 numbers"),
        (lambda: library.OccupancyGrid(ROBOT).add([6.0] * 2048, (0, 0, 0)), "nearest range is 6"),
        (lambda: library.OccupancyGrid(ROBOT).add(SCAN, ("0", "0", "0")), "three numbers"),
        (lambda: library.plan_path([[0, 1]], (0, 0), (1, 1)), "an OccupancyGrid"),
        (lambda: library.matrix_of_tiles([[library.Tile()]]), "must be a dict"),
        (lambda: library.matrix_of_tiles({(0, 0): "start"}), "library.Tile, not str"),
        (lambda: library.plan_tile_path({(0, 0): library.Tile()}, (0, 0), (0, 1)), "not among"),
        (lambda: library.plan_tile_path({(0, 0): library.Tile()}, (0, 0), None), "whole numbers"),
        (lambda: library.Tile("N", tokens="H"), "must be a dict"),
    ],
)
def test_a_wrong_argument_is_named(call, cause):
    with pytest.raises(InputError, match=cause):
        call()

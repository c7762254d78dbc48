import math

import numpy as np
import pytest

from rescue_core.errors import InputError
from rescue_core.maze.robot import Floors
from rescue_perception.maze.floor import Counts, MazeFloor, MazeFloorReader, MazeFloorSettings
from rescue_perception.maze.floor_limits import limits_for
from rescue_perception.maze.floor_white import WhiteFinder, WhiteSpread
from rescue_perception.maze.nodes.floor import MazeFloorNodeSettings

MAZE_WHITE = Counts(900, 1100, 700, 2800)  # a warm lamp


def maze_counts(red, green, blue, gain=1.0):
    shares = (red, green, blue, (red + green + blue) / 3)
    return Counts(*(gain * share * white for share, white in zip(shares, MAZE_WHITE, strict=True)))


@pytest.mark.parametrize("gain", [0.2, 1.0, 16.0])
@pytest.mark.parametrize(
    ("reflectances", "floor"),
    [
        ((0.95, 0.93, 0.9), MazeFloor.WHITE),
        ((0.05, 0.04, 0.08), MazeFloor.BLACK),
        ((0.1, 0.25, 0.55), MazeFloor.BLUE),
        ((0.7, 0.15, 0.15), MazeFloor.RED),
        ((0.73, 0.75, 0.78), MazeFloor.SILVER),
        ((2.0, 2.0, 2.1), MazeFloor.SILVER),
        ((0.4, 0.4, 0.4), None),
    ],
)
def test_maze_floors_at_any_gain(reflectances, floor, gain):
    reader = MazeFloorReader(maze_counts(1, 1, 1, gain), MazeFloorSettings())
    assert reader.name(maze_counts(*reflectances, gain)) is floor


def test_the_edge_of_a_black_tile_is_not_silver():
    reader = MazeFloorReader(MAZE_WHITE, MazeFloorSettings())
    levels = [1.0] * 4 + [0.78, 0.72, 0.4, 0.05]
    named = [reader.read(maze_counts(level, level, level)) for level in levels]
    assert named[3:] == [MazeFloor.WHITE, None, None, None, MazeFloor.BLACK]


@pytest.mark.parametrize("count", [0, -1, math.nan, math.inf])
def test_an_unusable_white_is_refused(count):
    with pytest.raises(InputError, match="calibrated white"):
        MazeFloorReader(Counts(900, count, 700, 2800), MazeFloorSettings())


def node_reader():
    return MazeFloorReader(MAZE_WHITE, MazeFloorNodeSettings(), WhiteSpread())


@pytest.mark.parametrize(
    ("reflectances", "floor"),
    [
        ((0.09, 0.18, 0.27), MazeFloor.BLUE),  # these three are teams' measurements
        ((0.16, 0.22, 0.36), MazeFloor.BLUE),
        ((0.48, 0.16, 0.27), MazeFloor.RED),
        ((0.07, 0.12, 0.16), MazeFloor.BLUE),
        ((0.3, 0.31, 0.29), MazeFloor.BLACK),
        ((0.13, 0.16, 0.18), None),  # a dark blue, in a noisy reading
        ((0.82, 0.72, 0.57), None),  # a wooden bump
    ],
)
def test_dull_colours_and_a_weak_black(reflectances, floor):
    assert node_reader().name(maze_counts(*reflectances)) is floor


def test_the_edge_of_a_dull_blue_is_never_black():
    for white in np.linspace(0, 1, 50):
        mixed = white + (1 - white) * np.array([0.12, 0.17, 0.22])
        assert node_reader().read(maze_counts(*mixed)) is not MazeFloor.BLACK


def test_a_tilted_robot_needs_a_darker_black_and_names_no_silver():
    def twice(level, is_level):
        reader = node_reader()
        return [reader.read(maze_counts(level, level, level), is_level) for _ in range(2)][-1]

    assert [twice(level, True) for level in (0.36, 1.6)] == [MazeFloor.BLACK, MazeFloor.SILVER]
    assert [twice(level, False) for level in (0.36, 1.6, 0.2)] == [None, None, MazeFloor.BLACK]


@pytest.mark.parametrize(("dimmest_white", "floor"), [(0.97, MazeFloor.SILVER), (0.75, None)])
def test_a_grey_is_silver_only_where_white_tiles_are_not_as_dim(dimmest_white, floor):
    reader = node_reader()
    for tile, level in enumerate(np.linspace(1, dimmest_white, 300)):
        assert reader.read(maze_counts(level, level, level), crossing=tile) is not MazeFloor.SILVER
    assert [reader.read(maze_counts(0.71, 0.71, 0.71)) for _ in range(2)][-1] is floor


@pytest.mark.parametrize(
    ("floors", "levels"),
    [
        (Floors(), (0.08, 0.19, 1.0, 1.5)),
        (Floors(black=(0.25,) * 4, blue=(0.45,) * 4), (0.27, 0.43, 1.0, 1.5)),
    ],
)
def test_a_sensor_of_one_channel(floors, levels):
    reader = MazeFloorReader(Counts(*[800] * 4), limits_for(floors, MazeFloorNodeSettings()))
    named = [reader.name(Counts(*[800 * level] * 4)).value for level in levels]
    assert named == ["black", "blue", "white", "silver"]


@pytest.mark.parametrize("cold", [[66, 145] * 10, [100] * 20])
def test_dark_first_readings_are_not_kept_as_white_and_a_bright_silver_never_is(cold):
    finder, white = WhiteFinder(), None
    for count in [*cold, *[3000] * 10, *[9000] * 20]:
        white = finder.find([count] * 4, white) or white
    assert white == [3000] * 4

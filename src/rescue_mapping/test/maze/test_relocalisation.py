"""The mapper finds its place again on the map that it has, and keeps that map whole."""

import math

import pytest
from puppet import TOUR, Puppet

from rescue_core.maze.state import Phase
from rescue_core.maze.tiles import Bit, Floor, Tile

WALLS = {
    (0, 0): "SW",
    (1, 0): "NS",
    (2, 0): "S",
    (3, 0): "ES",
    (0, 1): "NW",
    (2, 1): "NEW",
    (3, 1): "NEW",
}


def explorer():
    return Puppet(name="compact").go(TOUR)


def walls_of_visited(puppet):
    tiles = puppet.state.tiles
    return {tile[:2]: puppet.walls(*tile) for tile in tiles.records if tiles.has(tile, Bit.VISITED)}


def assert_right_again(puppet):
    assert puppet.state.phase is Phase.RUNNING
    assert puppet.state.tile == Tile(round(puppet.x / 0.3), round(puppet.y / 0.3), 0)
    assert puppet.errors()[0] < 0.02 and puppet.errors()[1] < 0.06
    assert walls_of_visited(puppet) == WALLS


@pytest.mark.parametrize("gyro_error_deg", [0, 90])
@pytest.mark.parametrize(
    ("tile", "yaw_deg", "moves"),
    [((3, 1), -90, "frff"), ((2, 1), 90, "llflflf"), ((0, 1), 180, "lflff")],
)
def test_a_robot_on_a_wrong_tile_finds_its_place(tile, yaw_deg, moves, gyro_error_deg):
    puppet = explorer()
    puppet.carry(tile, yaw_deg, gyro_error_deg)
    assert_right_again(puppet.go(moves))


def test_between_two_tiles_that_look_alike_it_doubts_until_they_differ():
    puppet = explorer()
    puppet.carry((3, 1), -90)
    assert puppet.state.phase is Phase.LOST
    verdicts = [decision.verdict for decision in puppet.go("frf").mapper.take_decisions()]
    assert verdicts[0] == "chosen" and verdicts[-1] == "settled"


def test_a_robot_that_is_carried_with_its_switch_on_waits_and_then_finds_its_place():
    puppet = explorer().go("llf")
    puppet.extra_m[:], puppet.floors[0, 0] = math.inf, Floor.BLACK  # as it reads in the air
    puppet.switch(True, ticks=10)
    assert puppet.state.phase is Phase.PAUSED
    puppet.extra_m[:], puppet.x, puppet.y = 0.0, 0.9, 0.3
    puppet.switch(True)
    assert_right_again(puppet.go("frf"))


def test_a_robot_that_is_moved_unawares_notices_the_walls():
    puppet = explorer().go("llfl")
    puppet.x += 0.3  # a whole tile, which neither the wheels nor the side walls show
    puppet.go("fflfllfrff")
    assert "doubts" in [decision.verdict for decision in puppet.mapper.take_decisions()]
    assert_right_again(puppet)


def test_black_stops_a_lost_robot_where_the_map_has_white():
    puppet = explorer()
    puppet.carry((3, 1), -90)
    puppet.floors[3, 0] = Floor.BLACK
    for _ in range(8):
        puppet.y -= 0.01
        puppet.wheel_rad += 0.01 / puppet.robot.drive.wheel_radius_m
        puppet.tick()
    state = puppet.state
    assert state.tiles.floor(state.tiles.neighbour(state.tile, state.facing)) is Floor.BLACK

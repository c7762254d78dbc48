"""The Maze's mapper draws the map, keeps the pose and resumes a run."""

import json
import math
from pathlib import Path

import numpy as np
import pytest
from puppet import FIELD, SILVER, TOUR, Puppet, wall_boxes

from rescue_core.grid import FREE, OCCUPIED, UNKNOWN
from rescue_core.maze.state import Phase
from rescue_core.maze.tiles import START, Bit, Floor, Side, Tile
from rescue_mapping.maze.ekf import UNMEASURED
from rescue_mapping.maze.mapper import Mapper, Senses
from rescue_mapping.maze.occupancy_grid import occupancy_grid


@pytest.mark.parametrize("name", ["theseus", "simple"])
def test_walls_and_pose_are_right_although_the_wheels_slip(name):
    puppet = Puppet(name=name, slip=1.08).go(TOUR)
    walls = [puppet.walls(column, row, 0) for row in (1, 0) for column in (0, 2, 3)]
    assert walls == ["NW", "NEW", "NEW", "SW", "S", "ES"]
    assert puppet.state.tile == Tile(0, 1, 0)
    assert np.less(puppet.errors(), (0.007, 0.02)).all()


@pytest.mark.parametrize("size", [(0.26, 0.02), (0.34, 0.02), (0.272, 0.012), (0.33, 0.03)])
def test_the_robot_measures_the_tiles(size):
    puppet = Puppet(name="compact", size=size).go(TOUR[:2])
    # So soon, a part of the passage's width is still put down to the sensors' offset.
    assert 2 * puppet.state.lattice.face_m == pytest.approx(size[0] - size[1], abs=0.01)
    puppet.go(TOUR[2:])
    assert puppet.state.lattice.tile_m == pytest.approx(size[0], abs=0.008)
    walls = [puppet.walls(column, row, 0) for row in (1, 0) for column in (0, 2, 3)]
    assert walls == ["NW", "NEW", "NEW", "SW", "S", "ES"]
    assert puppet.state.tile == Tile(0, 1, 0) and puppet.errors()[0] < 0.01


def test_a_size_that_is_given_stays_and_the_other_is_measured():
    prior = UNMEASURED.fixed(tile_m=0.33, wall_m=0.0)
    puppet = Puppet(name="compact", size=(0.33, 0.03), prior=prior).go(TOUR)
    tile_m, wall_m = puppet.state.lattice
    # A thick wall looks like sensors that all read short, so only the sum can be measured.
    offset_m = np.mean(puppet.mapper._slam.filter.offsets_m)
    assert tile_m == 0.33 and wall_m - 2 * offset_m == pytest.approx(0.03, abs=0.004)


def test_the_measured_size_outlasts_a_power_cycle_but_not_the_run(tmp_path):
    puppet = Puppet(name="compact", folder=tmp_path, size=(0.26, 0.02)).go("fff")
    puppet.switch(False)
    puppet.mapper = Mapper(puppet.robot, puppet.folder)
    puppet.switch(False)
    assert puppet.state.lattice.tile_m == pytest.approx(0.26, abs=0.003)
    puppet.mapper.end_run()
    puppet.extra_m[:] = math.nan
    puppet.switch(True)
    assert puppet.state.lattice == (0.3, 0.02)


def test_a_map_of_format_1_has_tiles_of_30_cm_and_is_saved_as_format_2(tmp_path):
    released = Path(__file__).parents[3] / "rescue_bringup/test/released/format_1/map.json"
    (tmp_path / "map.json").write_bytes(released.read_bytes())
    puppet = Puppet(folder=tmp_path)
    assert puppet.state.lattice == (0.3, 0.02) and puppet.state.tiles.has(
        Tile(1, 1, 0), Bit.VISITED
    )
    puppet.switch(False)
    old, new = (json.loads(path.read_text()) for path in (released, tmp_path / "map.json"))
    assert (old["format"], new["format"], new["run"]) == (1, 2, old["run"])


def test_a_wall_that_is_contradicted_is_taken_down():
    puppet = Puppet(FIELD.replace("+ +-+ + +", "+ +-+-+ +")).go("fff")
    assert puppet.walls(2, 0, 0) == "NS"
    puppet.boxes = wall_boxes(FIELD)
    assert puppet.go("llff").walls(2, 0, 0) == "S"


def test_a_bridge_and_the_tile_under_it_are_two_tiles():
    puppet = Puppet("S").go("fuuflflffflf")
    assert puppet.state.tile == Tile(1, 0, 1)
    assert puppet.state.tiles.has(Tile(2, 0, 0), Bit.LINK_UP)
    assert puppet.go("llfrfffrfrfddf").state.tile == START


def test_wheels_that_spin_on_a_step_do_not_move_the_robot():
    puppet = Puppet(name="compact").go("f")
    puppet.pitch, puppet.extra_m[-1] = -0.3, -0.15  # the back sensor now sees the floor
    for _ in range(40):
        puppet.wheel_rad += 0.4
        puppet.tick()
    assert puppet.errors()[0] < 0.03


@pytest.mark.parametrize("sensor", range(7))
def test_a_sensor_that_reads_long_is_named_and_does_no_harm(sensor):
    puppet = Puppet().go("fff")
    puppet.extra_m[sensor] = 0.03
    puppet.go(TOUR.removeprefix("fff") + "llfl" + TOUR)
    assert list(puppet.mapper.suspect_sensors()) == [puppet.robot.tofs[sensor].name]
    assert puppet.errors()[0] < 0.007


@pytest.mark.parametrize("sensor", range(7))
def test_any_one_sensor_may_die(sensor):
    puppet = Puppet()
    puppet.extra_m[sensor] = math.nan
    puppet.go(TOUR)
    assert (puppet.walls(3, 1, 0), puppet.walls(2, 0, 0)) == ("NEW", "S")
    assert puppet.errors()[0] < 0.007 and not puppet.mapper.suspect_sensors()


@pytest.mark.parametrize("yaw_deg", [3, 88, 184, -95, 25, -150])
def test_the_walls_correct_a_gyro_that_was_upset_by_the_carry(yaw_deg):
    puppet = Puppet().go("fff")
    puppet.carry_to_checkpoint(yaw_deg, gyro_error_deg=10)
    puppet.switch(True)
    assert puppet.state.tile == SILVER and puppet.errors()[1] < 0.07


@pytest.mark.parametrize(("yaw_deg", "moves"), [(0, "f"), (180, "f"), (90, "rf"), (-90, "rf")])
def test_after_a_power_cycle_in_a_passage_the_next_tile_tells_the_way(tmp_path, yaw_deg, moves):
    puppet = Puppet(folder=tmp_path).go("fff")
    run = puppet.state.run
    puppet.carry_to_checkpoint(yaw_deg, reboot=True)
    state = puppet.go(moves).state
    assert (state.run, state.tile) == (run, Tile(round(puppet.x / 0.3), 0, 0))
    assert state.run_time_s == pytest.approx(puppet.time_s - 1.3)
    assert np.less(puppet.errors(), (0.02, 0.05)).all()
    assert [puppet.walls(column, 0, 0) for column in range(4)] == ["SW", "NS", "S", "ES"]


def test_a_crash_keeps_the_map_of_the_last_checkpoint_and_waits_for_the_switch(tmp_path):
    puppet = Puppet(folder=tmp_path).go("fff")
    puppet.mapper = Mapper(puppet.robot, puppet.folder)
    puppet.switch(True)
    state = puppet.state
    assert (state.phase, state.tile, puppet.walls(0, 0, 0)) == (Phase.PAUSED, SILVER, "SW")


@pytest.mark.parametrize("ending", ["flick", "exit", "clock"])
@pytest.mark.parametrize("reboot", [False, True])
def test_a_new_run_starts_empty(tmp_path, ending, reboot):
    puppet = Puppet(folder=tmp_path).go("ffllffll")
    run = puppet.state.run
    if ending == "exit":
        puppet.mapper.end_run()
    puppet.switch(False)
    if ending == "flick":
        puppet.switch(True, ticks=10)
        puppet.switch(False)
    puppet.time_s += 480 * (ending == "clock")
    if reboot:
        puppet.mapper = Mapper(puppet.robot, puppet.folder)
    puppet.switch(False)
    puppet.switch(True)
    state = puppet.state
    assert state.run != run and state.phase is Phase.RUNNING and state.run_time_s < 2
    assert list(state.tiles.records) == [START]


def test_the_occupancy_grid_shows_walls_floor_and_the_unknown():
    tiles = Puppet().go("fflf").state.tiles
    tiles.set_floor(tiles.neighbour(START, Side.NORTH), Floor.BLACK)
    grid = occupancy_grid(tiles, level=0)
    points_m = np.array([[0, 0], [0.15, 0], [0.3, 0.15], [-0.15, 0], [0.3, 0.3], [0, 0.3]])
    expected = [FREE, FREE, OCCUPIED, OCCUPIED, UNKNOWN, OCCUPIED]
    assert grid.cells[grid.frame.cells_at(points_m)].tolist() == expected


def test_the_clock_survives_a_power_cut_far_from_any_checkpoint(tmp_path):
    puppet = Puppet(folder=tmp_path)
    puppet.time_s += 300
    puppet.switch(True)
    run_time_s = puppet.state.run_time_s
    puppet.mapper, puppet.time_s = Mapper(puppet.robot, puppet.folder), 45.0  # since the reboot
    puppet.switch(False, ticks=1)
    assert puppet.state.run_time_s == pytest.approx(run_time_s + 45, abs=1.1)


@pytest.mark.parametrize("late_ticks", [1, 3])
def test_late_readings_are_used_at_the_time_that_they_were_taken(late_ticks):
    puppet = Puppet(name="compact")
    puppet.late_ticks = late_ticks
    puppet.go(TOUR + "llfl" + "ff")  # it is still at full speed
    assert [puppet.walls(column, 0, 0) for column in range(4)] == ["SW", "NS", "S", "ES"]
    assert puppet.errors()[0] < 0.01  # a tick is 12 mm


@pytest.mark.parametrize(("climb_m", "walls"), [(0.12, "NS"), (0.03, "")], ids=["stairs", "bump"])
def test_stairs_have_side_walls_although_the_sensors_look_over_them(climb_m, walls):
    puppet = Puppet("S", name="compact")
    puppet.extra_m += math.inf
    for _ in range(30):
        puppet.x += 0.01
        puppet.wheel_rad += 0.01 / puppet.robot.drive.wheel_radius_m
        puppet.pitch = -0.3 * (0.275 - climb_m < puppet.x < 0.275)
        puppet.tick()
    puppet.switch(True)
    assert puppet.state.tiles.is_slope(Tile(1, 0, 0))
    assert puppet.walls(1, 0, 0) == walls


def test_a_gyro_that_is_mounted_askew_shows_no_ramp():
    puppet = Puppet(name="compact", mounting_rad=math.radians(9)).go("fff")
    assert puppet.state.tilt_rad < 0.01
    assert not any(map(puppet.state.tiles.is_slope, puppet.state.tiles.records))


def test_the_wall_behind_and_then_the_floor_are_not_taken_for_spinning_wheels():
    puppet = Puppet("S", name="compact").go("f")
    puppet.pitch = -0.38
    for range_m in (0.3, 0.196, 0.218, 0.229, 0.247, 0.255, 0.266, 0.28, 0.29, 0.3):
        puppet.x += 0.015 * math.cos(puppet.pitch)
        puppet.wheel_rad += 0.015 / puppet.robot.drive.wheel_radius_m
        puppet.extra_m[-1] = range_m - 1.2
        puppet.tick()
    assert puppet.errors()[0] < 0.02


def test_the_run_pauses_while_every_sensor_is_silent_and_goes_on_in_the_same_place():
    puppet = Puppet(name="compact").go("f")
    wheels_rad, ranges_m = [puppet.wheel_rad] * 4, [math.nan] * len(puppet.robot.tofs)
    puppet.time_s += 0.05
    silent = puppet.mapper.update(Senses(puppet.time_s, True, wheels_rad, None, ranges_m, None))
    state = puppet.go("f").state
    assert (silent.phase, state.phase, state.tile) == (Phase.PAUSED, Phase.RUNNING, Tile(2, 0, 0))

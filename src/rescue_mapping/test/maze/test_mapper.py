"""The Maze's mapper, driven through drawings of fields with exact rays for its sensors."""

import json
import math
from pathlib import Path

import numpy as np
import pytest

from rescue_core.geometry import wrap_angle
from rescue_core.grid import FREE, OCCUPIED, UNKNOWN
from rescue_core.maze.robot import load_maze_robot
from rescue_core.maze.state import Phase
from rescue_core.maze.tiles import SIDES, START, Bit, Floor, Side, Tile
from rescue_mapping.maze.ekf import UNMEASURED
from rescue_mapping.maze.mapper import Mapper, Senses
from rescue_mapping.maze.occupancy_grid import occupancy_grid
from rescue_mapping.maze.odometry import Attitude

ROBOTS = Path(__file__).parents[4] / "config/robots"
FIELD = """
+-+-+-+-+
|   | | |
+ +-+ + +
|S      |
+-+-+-+-+
"""
SILVER = Tile(1, 0, 0)  # east of the start


def wall_boxes(drawing, tile_m=0.3, wall_m=0.02):
    """Return rows of left, bottom, right and top, with the S at the origin."""
    lines = drawing.strip().splitlines()
    ((row_0, column_0),) = [(r, line.index("S")) for r, line in enumerate(lines) if "S" in line]
    boxes = []
    for row, line in enumerate(lines):
        for column, mark in enumerate(line):
            if mark in "-|":
                centre = np.array([column - column_0, row_0 - row]) * tile_m / 2
                half = (np.array([tile_m, 0] if mark == "-" else [0, tile_m]) + wall_m) / 2
                boxes.append([*(centre - half), *(centre + half)])
    return np.array(boxes).reshape(-1, 4)


class Puppet:
    """Moves exactly as told. Its wheels count `slip` times too much."""

    def __init__(
        self, drawing=FIELD, name="theseus", folder="", slip=1.0, size=(0.3, 0.02), prior=UNMEASURED
    ):
        self.robot, self.folder = load_maze_robot(ROBOTS / f"{name}.yaml"), str(folder)
        self.boxes, self.slip, self.tile_m = wall_boxes(drawing, *size), slip, size[0]
        self.x = self.y = self.yaw = self.pitch = self.gyro_error = self.time_s = 0.0
        self.wheel_rad, self.is_on = 0.0, False
        self.extra_m = np.zeros(len(self.robot.tofs))
        self.random = np.random.default_rng(0)
        self.mapper = Mapper(self.robot, self.folder, prior)
        self.switch(False)
        self.switch(True)

    def range_m(self, tof):
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        at = np.array(
            [self.x + cos * tof.x_m - sin * tof.y_m, self.y + sin * tof.x_m + cos * tof.y_m]
        )
        ray = np.array([math.cos(self.yaw + tof.yaw_rad), math.sin(self.yaw + tof.yaw_rad)]) + 1e-12
        slabs = (self.boxes.reshape(-1, 2, 2) - at) / ray
        near, far = slabs.min(axis=1).max(axis=1), slabs.max(axis=1).min(axis=1)
        return near[(near > 0) & (near < far)].min(initial=1.2) + self.random.normal(0, 0.002)

    def tick(self):
        self.time_s += 0.05
        ranges_m = (
            np.array([self.range_m(tof) for tof in self.robot.tofs]) + self.extra_m
        ).tolist()
        encoders = sum(bool(motor.encoder_pins) for motor in self.robot.drive.motors)
        attitude = Attitude(0.0, self.pitch, wrap_angle(self.yaw + self.gyro_error))
        spot = self.x + 0.09 * math.cos(self.yaw), self.y + 0.09 * math.sin(self.yaw)
        floor = (
            Floor.SILVER
            if np.allclose(np.divide(spot, self.tile_m), (1, 0), atol=0.5)
            else Floor.WHITE
        )
        senses = Senses(
            self.time_s, self.is_on, [self.wheel_rad] * encoders, attitude, ranges_m, floor
        )
        self.state = self.mapper.update(senses)

    def switch(self, is_on, ticks=25):
        self.is_on = is_on
        for _ in range(ticks):
            self.tick()

    def go(self, moves):
        """f: a tile forward; u, d: up or down a ramp; l, r: a quarter turn."""
        for move in moves:
            self.pitch = {"u": -0.43, "d": 0.43}.get(move, 0.0)
            for _ in range(24):
                if move in "lr":
                    self.yaw += math.pi / 48 * (1 if move == "l" else -1)
                else:
                    self.x += self.tile_m / 24 * math.cos(self.yaw)
                    self.y += self.tile_m / 24 * math.sin(self.yaw)
                    rolled_m = self.slip * self.tile_m / 24 / math.cos(self.pitch)
                    self.wheel_rad += rolled_m / self.robot.drive.wheel_radius_m
                self.tick()
        return self

    def carry_to_checkpoint(self, yaw_deg, gyro_error_deg=0.0, reboot=False):
        self.switch(False)
        self.x, self.y = self.tile_m + 0.005, -0.004
        step_rad = (math.radians(yaw_deg) - self.yaw) / 40
        for _ in range(40):
            self.yaw += step_rad
            self.gyro_error += math.radians(gyro_error_deg) / 40
            self.tick()
        if reboot:
            self.mapper, self.gyro_error = Mapper(self.robot, self.folder), -self.yaw
            self.switch(False)
        self.switch(True)

    def walls(self, *tile):
        return "".join(s.name[0] for s in SIDES if self.state.tiles.has_wall(Tile(*tile), s))

    def errors(self):
        pose = self.state.pose
        return math.dist(pose[:2], (self.x, self.y)), abs(wrap_angle(pose.yaw_rad - self.yaw))


TOUR = "ffflfllfrfrfllfrffrf"  # every tile but the top row's second, ending above the start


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
    assert 2 * puppet.state.lattice.face_m == pytest.approx(size[0] - size[1], abs=0.003)
    puppet.go(TOUR[2:])
    assert puppet.state.lattice.tile_m == pytest.approx(size[0], abs=0.008)
    walls = [puppet.walls(column, row, 0) for row in (1, 0) for column in (0, 2, 3)]
    assert walls == ["NW", "NEW", "NEW", "SW", "S", "ES"]
    assert puppet.state.tile == Tile(0, 1, 0) and puppet.errors()[0] < 0.01


def test_a_size_that_is_given_stays_and_the_other_is_measured():
    prior = UNMEASURED.fixed(tile_m=0.33, wall_m=0.0)
    lattice = Puppet(name="compact", size=(0.33, 0.03), prior=prior).go(TOUR).state.lattice
    assert lattice.tile_m == 0.33 and lattice.wall_m == pytest.approx(0.03, abs=0.007)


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

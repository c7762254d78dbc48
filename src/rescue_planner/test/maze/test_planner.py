"""The Maze mission on drawings of fields, with a robot that moves exactly as it is told."""

import math
from itertools import groupby
from pathlib import Path

import numpy as np
import pytest

from rescue_core.errors import InputError
from rescue_core.geometry import Pose, wrap_angle
from rescue_core.maze.robot_file import load_maze_robot
from rescue_core.maze.state import Phase, State
from rescue_core.maze.tiles import SIDES, START, Bit, Floor, Lattice, Side, Tile, TileMap
from rescue_core.maze.views import FAKE, UNREAD, View
from rescue_planner.maze.mission import Activity, Mission
from rescue_planner.maze.settings import MazePlannerSettings
from rescue_planner.maze.strategies.registry import find_maze_strategy

ROBOTS = Path(__file__).parents[4] / "config/robots"
FLOORS = {"b": Floor.BLUE, "#": Floor.BLACK, "r": Floor.RED}
PASSAGE = """
+-+-+-+-+
|S      |
+-+-+-+-+
"""
RING = """
+-+-+-+-+
|S b    |
+ +-+-+ +
|    b  |
+-+ +-+ +
|#  |   |
+-+-+-+-+
"""


class Run:
    """Signs are (x, y, kits). Each camera reports those within 6 cm of its axis."""

    def __init__(self, drawing, signs=(), robot="theseus", tile_m=0.3, **settings):
        self.lattice = Lattice(tile_m, 0.02)
        self.lines = drawing.strip().splitlines()
        self.robot, self.signs = load_maze_robot(ROBOTS / f"{robot}.yaml"), signs
        self.settings = MazePlannerSettings(**settings)
        self.tiles, self.pose, self.time_s, self.speed_m_s = TileMap(), Pose(0, 0, 0), 0.0, 0.0
        self.path, self.lights, self.drops = [START], [], []
        self.phase, self.relocations, self.is_in_way = Phase.RUNNING, 0, lambda pose: False
        self.restart_planner()

    def restart_planner(self):
        strategy = find_maze_strategy(self.settings.strategy)()
        self.mission = Mission(self.robot, self.settings, strategy, self.sense())

    def mark_at(self, tile, east=0, north=0):
        return self.lines[1 - 2 * tile.row - north][1 + 2 * tile.column + east]

    def tile_at(self, ahead_m):
        x_m, y_m, yaw_rad = self.pose
        x_m, y_m = x_m + ahead_m * math.cos(yaw_rad), y_m + ahead_m * math.sin(yaw_rad)
        return Tile(round(x_m / self.lattice.tile_m), round(y_m / self.lattice.tile_m), 0)

    def sense(self):
        tile, tiles, last = self.tile_at(0), self.tiles, self.path[-1][:3]
        if tile != last:
            side = Side.nearest(math.atan2(tile.row - last[1], tile.column - last[0]))
            assert self.mark_at(tile, *side.opposite.step) == " " and self.mark_at(tile) != "#"
            tiles.mark(Tile(*last), Bit.DRIVEN + side)
            tiles.mark(tile, Bit.DRIVEN + side.opposite)
            self.path.append(tile)
        for side in SIDES:
            tiles.mark(tile, Bit.WALL + side, self.mark_at(tile, *side.step) != " ")
        tiles.mark(tile, Bit.VISITED)
        tiles.mark(tile, Bit.EXPLORED)
        if (under := self.tile_at(0.07)) in (tile, *(beyond for _, beyond in tiles.exits(tile))):
            tiles.set_floor(under, FLOORS.get(self.mark_at(under), Floor.WHITE))
        time_s, speed_m_s = self.time_s, self.speed_m_s
        where = self.pose, 0, speed_m_s, 1, tile, tiles, self.lattice
        return State(time_s, self.phase, 1, time_s, self.relocations, *where)

    def views(self, camera):
        for x_m, y_m, kits in self.signs:
            ahead_m, left_m = self.pose.to_robot(np.array([x_m, y_m]))
            depth_m = (left_m - camera.y_m) * math.copysign(1, camera.y_m)
            if abs(ahead_m) < 0.06 and 0 < depth_m < 0.2:
                scale = camera.pinhole.focal_px / depth_m
                x_px = camera.width_px / 2 + math.copysign(scale, camera.y_m) * ahead_m
                yield View(kits, True, 0.95, x_px, 60.0, 0.05 * scale)

    def play(self, until=lambda run: False):
        while self.mission.activity is not Activity.DONE and not until(self):
            assert self.time_s < 480
            self.time_s = round(self.time_s + 0.05, 2)
            mission, memory = self.mission, self.mission.pilot.memory
            mission.observe(self.sense(), len(self.drops))
            for camera in self.robot.cameras:
                if mission.wants_picture(camera) and round(self.time_s * 20) % 2:
                    mission.see(camera, self.time_s, list(self.views(camera)))
            self.speed_m_s, turn_rad_s, led = mission.decide()
            self.lights.append((led, self.speed_m_s == turn_rad_s == 0, self.path[-1]))
            if memory.kits_out > len(self.drops):
                landing = self.pose.to_map(np.array([0, 0.11 if memory.chute == "left" else -0.11]))
                self.drops.append((len(self.lights), *landing))
            x_m, y_m, yaw_rad = self.pose
            step_m = 0.05 * self.speed_m_s
            x_m, y_m = x_m + step_m * math.cos(yaw_rad), y_m + step_m * math.sin(yaw_rad)
            pose = Pose(x_m, y_m, wrap_angle(yaw_rad + 0.05 * 0.7 * turn_rad_s))
            self.pose = self.pose if self.is_in_way(pose) else pose
        return self

    def flashes_s(self, until_tick=None):
        runs = groupby(self.lights[:until_tick], key=lambda light: light[0])
        return [len(list(ticks)) / 20 for is_lit, ticks in runs if is_lit]

    def kits_at(self, sign):
        return sum(math.dist(drop[1:], sign[:2]) < 0.1 for drop in self.drops)


@pytest.mark.parametrize("robot", ["theseus", "simple"])
def test_each_victim_gets_one_signal_at_rest_and_then_its_kits(robot):
    signs = [(0.35, 0.14, 2), (0.55, -0.14, 1), (1.04, 0.05, 2), (0.9, 0.14, 0), (0.3, -0.14, FAKE)]
    run = Run(PASSAGE, signs, robot).play()
    assert [run.kits_at(sign) for sign in signs[:3]] == [2, 1, 2] and len(run.drops) == 5
    assert run.flashes_s() == [0.5] * 6 * 4 + [1.0] * 6
    assert run.flashes_s(until_tick=run.drops[0][0]) == [0.5] * 6
    assert all(is_still for is_lit, is_still, _ in run.lights if is_lit)
    assert run.path[-1] == START


def test_a_victim_behind_the_start_gets_its_kit_before_the_robot_leaves():
    run = Run(PASSAGE, [(-0.14, 0.0, 1)]).play(lambda run: len(run.path) > 1)
    assert run.kits_at((-0.14, 0.0)) == 1


@pytest.mark.parametrize("tile_m", [0.26, 0.34])
def test_2027_has_kits_for_everyone_and_a_steady_exit_light_on_any_tiles(tile_m):
    face_m = tile_m / 2 - 0.01
    signs = [(tile_m * column, y_m, 2) for column in (1, 2, 3) for y_m in (face_m, -face_m)]
    run = Run(PASSAGE, signs, "compact", tile_m, season=2027).play()
    assert [run.kits_at(sign) for sign in signs] == [2] * 6
    assert run.flashes_s() == [0.5] * 6 * 6 + [7.0]
    assert all(is_still for is_lit, is_still, _ in run.lights if is_lit)
    assert math.hypot(*run.pose[:2]) < 0.01


def test_a_robot_that_slides_during_its_signal_blinks_on_without_a_break():
    run = Run(PASSAGE, [(0.3, 0.14, 0)]).play(lambda run: len(run.flashes_s()) == 4)
    run.pose = run.pose._replace(yaw_rad=run.pose.yaw_rad + 0.02)
    run.play(lambda run: len(run.path) > 2)
    phases = [len(list(ticks)) for _, ticks in groupby(light[0] for light in run.lights)]
    assert phases[1:-1] == [10] * 21


def test_a_mark_that_never_reads_gets_no_signal():
    assert Run(PASSAGE, [(0.3, 0.14, UNREAD)]).play().flashes_s() == [1.0] * 6


@pytest.mark.parametrize(("robot", "season"), [("theseus", 2027), ("compact", 2026)])
def test_no_more_kits_are_asked_for_than_the_robot_holds_or_the_rules_allow(robot, season):
    signs = [(0.3 * column, y_m, 2) for column in (1, 2, 3) for y_m in (0.14, -0.14)]
    run = Run(PASSAGE, signs, robot, season=season).play()
    assert len(run.drops) == 8 and run.flashes_s().count(0.5) == 6 * 6


def test_a_killed_planner_goes_on_and_serves_nobody_twice(tmp_path):
    signs = [(0.3, 0.14, 2), (0.9, -0.14, 1)]
    run = Run(PASSAGE, signs, run_folder=str(tmp_path)).play(lambda run: len(run.path) == 3)
    run.restart_planner()
    run.play()
    assert [run.kits_at(sign) for sign in signs] == [2, 1]
    assert run.flashes_s().count(0.5) == 2 * 6


def test_blue_tiles_on_a_ring_are_each_crossed_once_with_a_full_stop():
    run = Run(RING).play()
    assert len(set(run.path)) == 11
    for blue in (Tile(1, 0, 0), Tile(2, -1, 0)):
        assert run.path.count(blue) == 1
        stops = groupby(run.lights, key=lambda light: light[1:])
        assert max(len(list(ticks)) for key, ticks in stops if key == (True, blue)) >= 5 * 20


def test_a_robot_that_turns_back_at_the_edge_of_blue_stops_on_it_again():
    run = Run(PASSAGE.replace("S  ", "S b"), season=2027)
    run.play(lambda run: run.pose.x_m > 0.43)
    run.tiles.set_obstacle(Tile(2, 0, 0), Side.NORTH)  # so it backs off, to change lanes
    tick = len(run.lights)
    run.play(lambda run: run.pose.x_m > 0.5)
    assert sum(is_still for _, is_still, _ in run.lights[tick:]) >= 5 * 20


def test_a_robot_in_doubt_drives_on_and_gives_no_signal_until_it_is_sure():
    run = Run(PASSAGE, robot="compact", season=2027)
    run.play(lambda run: run.mission.activity is Activity.EXIT)
    run.phase, tiles_before, until_s = Phase.LOST, len(run.path), run.time_s + 20
    run.play(lambda run: run.time_s > until_s)
    assert len(run.path) > tiles_before + 4 and not run.flashes_s()
    run.phase = Phase.RUNNING
    assert run.play().flashes_s() == [7.0] and run.path[-1] == START


def test_a_way_that_was_barred_is_tried_again_before_the_robot_goes_home():
    run = Run(PASSAGE, robot="compact", season=2027)
    run.is_in_way = lambda pose: pose.x_m > 0.36
    run.play(lambda run: run.mission.pilot.memory.failures[Tile(2, 0, 0)] == 3)
    run.is_in_way = lambda pose: False
    assert Tile(3, 0, 0) in run.play().path


@pytest.mark.parametrize("is_carried", [True, False])
def test_two_restarts_bar_a_tile_but_two_pauses_for_a_broken_link_do_not(is_carried):
    run = Run(PASSAGE, robot="compact", season=2027).play(lambda run: run.pose.x_m > 0.31)
    for _ in range(2):
        run.phase = Phase.PAUSED
        run.play(lambda run: run.mission.activity is Activity.PAUSE)
        run.phase, run.relocations = Phase.RUNNING, run.relocations + is_carried
        run.play(lambda run: run.mission.activity is not Activity.PAUSE)
    verdicts = [decision.verdict for decision in run.mission.pilot.journal.unread]
    assert ("barred" in verdicts) == is_carried
    assert is_carried or run.mission.pilot.memory.restarts.total() == 0


def test_a_wall_that_a_restart_kept_from_the_cameras_gets_a_look():
    sign = (1.04, 0.0, 1)
    run = Run(PASSAGE, [sign], "compact", season=2027).play(lambda run: run.pose.x_m > 0.88)
    run.pose, run.path, run.relocations, run.phase = Pose(0, 0, 0), [START], 1, Phase.LOST
    run.play(lambda run: run.pose.x_m > 0.2)
    run.phase = Phase.RUNNING
    assert run.play().kits_at((0.9, 0.11)) + run.kits_at((1.01, 0.0)) == 1


CORNER = """
+-+-+
|S  |
+-+ +
| | |
+-+-+
"""


@pytest.mark.parametrize("side", [Side.NORTH, Side.EAST])
def test_the_robot_turns_a_corner_without_touching_its_obstacle(side):
    run, radius_m, gaps_m = Run(CORNER, robot="compact", season=2027), 0.035, []
    centre_m = np.add((0.3, 0.0), np.multiply(side.step, 0.14 - radius_m))
    half_m = run.robot.body.length_m / 2, run.robot.body.width_m / 2
    run.tiles.set_obstacle(Tile(1, 0, 0), side)

    def measure_gap(run):
        outside_m = np.maximum(np.abs(run.pose.to_robot(centre_m)) - half_m, 0)
        gaps_m.append(math.hypot(*outside_m) - radius_m)

    assert run.play(measure_gap).path[2:] == [Tile(1, -1, 0), Tile(1, 0, 0), START]
    assert min(gaps_m) > 0


ZONE = """
+-+-+-+
|S r  |
+ +-+-+
|     |
+-+-+-+
"""


def test_the_dangerous_zone_is_entered_unless_the_game_is_nearly_over():
    assert Tile(2, 0, 0) in Run(ZONE).play().path
    late = Run(ZONE)
    late.time_s = 410.0
    assert set(late.play().path) == {START, Tile(1, 0, 0), *(Tile(c, -1, 0) for c in range(3))}


@pytest.mark.parametrize("game_s", [30.0, 40.0, 55.0])
def test_the_exit_signal_ends_within_the_game(game_s):
    run = Run(RING, game_s=game_s, time_reserve_s=5.0).play()
    assert run.path[-1] == START and run.time_s < game_s + 2  # it blinks 2 s more than it must


ROOM = """
+-+-+-+
|S    |
+ + + +
|     |
+-+-+-+
"""


def test_theseus_goes_ahead_then_right_and_home_after_25_moves():
    path = [tile[:2] for tile in Run(ROOM, strategy="theseus-25").play().path]
    assert path[:7] == [(0, 0), (1, 0), (2, 0), (2, -1), (1, -1), (0, -1), (0, 0)]
    assert path[25:] == [(1, 0), (0, 0)]


def test_theseus_by_default_circles_for_six_minutes():
    assert 360 + 12 < Run(ROOM, strategy="theseus").play().time_s < 360 + 25


def test_a_teams_own_strategy_is_found(tmp_path, monkeypatch):
    docs = (ROBOTS.parents[1] / "docs/tutorial-maze.md").read_text(encoding="utf-8")
    (tmp_path / "my_maze.py").write_text(docs.split("```python\n")[1].split("```")[0])
    monkeypatch.syspath_prepend(tmp_path)
    assert len(set(Run(PASSAGE, strategy="my_maze:LeftHand").play().path)) == 4


@pytest.mark.parametrize(
    "name", ["minitile", "rescue_planner.erebus.strategies.points:PointsStrategy"]
)
def test_the_other_leagues_strategies_are_refused(name):
    with pytest.raises(InputError, match="strategy"):
        find_maze_strategy(name)


def test_a_pause_during_the_stop_on_blue_does_not_count_as_a_second_visit():
    run = Run(PASSAGE.replace("S  ", "S b"), season=2027)
    run.play(lambda run: run.pose.x_m > 0.29)
    until_s = run.time_s + 2
    run.play(lambda run: run.time_s > until_s)
    run.phase = Phase.PAUSED
    run.play(lambda run: run.mission.activity is Activity.PAUSE)
    run.phase = Phase.RUNNING
    run.play(lambda run: run.pose.x_m > 0.5)
    assert run.mission.pilot.memory.blue_visits == {Tile(1, 0, 0): 1}

"""A drawn room with perfect maps, and a robot that is only kinematics."""

import math
from dataclasses import replace

import numpy as np

from rescue_core.erebus.floor import Floor, FloorTiles
from rescue_core.erebus.robot import Part, PartKind, RobotDesign
from rescue_core.erebus.tokens import Token
from rescue_core.geometry import Pose
from rescue_core.grid import FREE, OCCUPIED, UNKNOWN, Grid, GridFrame, Walls
from rescue_core.scan import Scan
from rescue_planner.erebus.mission.mission import Mission
from rescue_planner.erebus.pilot import Pilot
from rescue_planner.erebus.settings import PlannerSettings
from rescue_planner.erebus.situation import Maps, Situation
from rescue_planner.erebus.strategies.base import Strategy
from rescue_planner.erebus.strategies.points import PointsStrategy

TICK_S = 0.064
DESIGN = RobotDesign(
    (
        *(Part(PartKind.WHEEL, "w", np.array([0, y, 0.02]), np.eye(3)) for y in (0.026, -0.026)),
        Part(PartKind.CAMERA, "eye", np.array([0.03, 0, 0.03]), np.eye(3), 64, 64),
    ),
    0,
)
FRAME = GridFrame(np.array([-0.12, -0.24]), 0.005, (97, 145))
TILES = [(column, row) for column in range(5) for row in (-1, 0, 1)]
OPEN_SCAN = Scan(np.full(512, np.inf), 0.0, math.tau / 512, np.zeros(2))


def line(start, end):
    return np.linspace(start, end, int(math.dist(start, end) / 0.003) + 2)


CORNERS = [(-0.055, -0.175), (0.535, -0.175), (0.535, 0.175), (-0.055, 0.175)]
BORDER = [line(a, b) for a, b in zip(CORNERS, CORNERS[1:] + CORNERS[:1], strict=True)]


def situation(*walls, floors=None, tokens=()):
    """A room of 5 x 3 tiles, all known and searched, with the start in the middle of its left."""
    points_m = np.vstack([*BORDER, *walls])
    cells = np.full(FRAME.shape, UNKNOWN, np.int8)
    cells[13:84, 13:132] = FREE
    cells[FRAME.cells_at(points_m)] = OCCUPIED
    yes = np.ones(len(points_m), bool)
    kinds = dict.fromkeys(TILES, Floor.PLAIN) | (floors or {})
    kinds = {tile: kind for tile, kind in kinds.items() if kind is not None}
    floor = FloorTiles(
        np.array(list(kinds)) * 0.12, np.array(list(kinds.values()), np.uint8), np.ones(len(kinds))
    )
    faces = Walls(points_m, np.zeros_like(points_m), yes, ~yes)
    maps = Maps(0.0, Grid(FRAME, cells), faces, floor, list(tokens))
    return Situation(0.0, Pose(0, 0, 0), OPEN_SCAN, maps, 0.0, 480.0, 600.0, 0)


def pilot_in(now, **settings):
    pilot = Pilot(DESIGN, PlannerSettings(**settings), now)
    pilot.observe(now)
    return pilot


def time_to(routes, x_m, y_m):
    return routes.times_s[routes.nodes_at(np.array([x_m, y_m]))]


def play(now, strategy=None, referee=None, max_s=120.0, **settings):
    """Run the mission to its exit. `referee` may alter each situation after the robot moves."""
    mission = Mission(pilot_in(now, **settings), strategy or PointsStrategy())
    history = []
    for tick in range(1, int(max_s / TICK_S)):
        command = mission.step(now)
        history.append((now, command))
        if command.finish:
            return history
        x_m, y_m = now.pose.to_map(np.array([command.speed_m_s * TICK_S, 0]))
        time_s = tick * TICK_S
        moved = replace(
            now,
            time_s=time_s,
            pose=Pose(x_m, y_m, now.pose.yaw_rad + command.turn_rad_s * TICK_S),
            maps=now.maps if tick % 4 else replace(now.maps, time_s=time_s),
            game_time_left_s=now.game_time_left_s - TICK_S,
            real_time_left_s=now.real_time_left_s - TICK_S,
        )
        now = referee(now, command, moved) if referee else moved
    raise AssertionError("the mission never ended")


def pays(before, command, after):
    return replace(after, score=after.score + 15 * bool(command.report))


def is_home(now):
    return max(abs(now.pose.x_m), abs(now.pose.y_m)) < 0.06


def letter(number, x_m, p_real=1.0, wanted_view=None):
    return Token(number, x_m, 0.175, -math.pi / 2, "H", p_real, 1.0, wanted_view)


class Patrol(Strategy):
    def explore(self, pilot):
        while True:
            for y_m in (0.1, -0.1):
                routes = pilot.routes()
                yield from pilot.follow(routes.path_to(routes.nodes_at(np.array([0.48, y_m]))))

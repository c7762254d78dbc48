"""What a robot file alone shows that the mission cannot do with that robot."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rescue_core.maze.robot import CameraMount, MazeRobot
from rescue_core.maze.rules import FACE_M, VICTIM_HEIGHT_M, VICTIM_SIZE_M
from rescue_sim.maze.field import WALL_HEIGHT_M
from rescue_sim.maze.seasons import SEASONS, Season

# The most that the mapper copes with.
_MOST_DELAY_S = 0.15
MOST_IMU_ERROR_DEG = 10

_PASSAGE_M = 2 * FACE_M
_SIDES_DEG = {"left": 90, "right": -90}
_MOST_CAMERA_SLANT_DEG, _MOST_TOF_SLANT_DEG = 45, 17
_LEAST_VICTIM_PX = 30
_LEAST_FLOOR_LEAD_M = 0.02  # the way that it takes to stop
_BUMP_M = 0.01


class Flaw(NamedTuple):
    part: str
    is_fatal: bool  # on a field of the usual sizes; or else it costs points on some legal fields
    message: str

    def __str__(self) -> str:
        return f"{self.part}: {self.message}"


def flaws_of(robot: MazeRobot, year: int) -> list[Flaw]:
    season = SEASONS[year]
    return [
        *_body(robot, season),
        *_ranges(robot, season),
        *_cameras(robot, season),
        *_floor(robot),
        *_delays(robot),
    ]


def _body(robot: MazeRobot, season: Season) -> Iterator[Flaw]:
    circle_m = 2 * robot.body.sweep_radius_m
    needs = f"it needs a circle of {_mm(circle_m)}, so it cannot turn"
    if circle_m >= _PASSAGE_M:
        yield Flaw("body", True, f"{needs} in a passage of {_mm(_PASSAGE_M)}: make it smaller")
    elif circle_m >= (least_m := _narrowest_m(season)):
        yield Flaw("body", False, f"{needs} in {season.year}'s narrowest passage, {_mm(least_m)}")
    if robot.body.clearance_m <= _BUMP_M:
        yield Flaw("body", False, f"its clearance_m is too low to cross a bump of {_mm(_BUMP_M)}")


def _ranges(robot: MazeRobot, season: Season) -> Iterator[Flaw]:
    lowest_m = season.size_spans.wall_height_m[0] if season.size_spans else WALL_HEIGHT_M
    heights_m = {tof.name: tof.z_m for tof in robot.tofs}
    for name, z_m in (heights_m | ({"lidar": robot.lidar.z_m} if robot.lidar else {})).items():
        if z_m >= lowest_m:
            wall_m = WALL_HEIGHT_M if z_m >= WALL_HEIGHT_M else lowest_m
            message = f"at {_mm(z_m)}, it looks over a wall of {_mm(wall_m)}: mount it lower"
            yield Flaw(name, z_m >= WALL_HEIGHT_M, message)
    for way, yaw_deg in ({} if robot.lidar else {"ahead": 0, **_SIDES_DEG}).items():
        if not any(abs(tof.yaw_deg - yaw_deg) <= _MOST_TOF_SLANT_DEG for tof in robot.tofs):
            yield Flaw("tofs", False, f"none looks {way}, so it sees those walls only after a turn")


def _cameras(robot: MazeRobot, season: Season) -> Iterator[Flaw]:
    sideways = [c for c in robot.cameras if abs(abs(c.yaw_deg) - 90) <= _MOST_CAMERA_SLANT_DEG]
    for camera in sideways:
        yield from _view(camera, season)
    if blind := [side for side in _SIDES_DEG if side not in {c.side for c in sideways}]:
        message = f"none looks {' or '.join(blind)}, so the robot drives past the victims there"
        yield Flaw("cameras", not sideways, f"{message}: the mission needs yaw_deg 90 and -90")


def _view(camera: CameraMount, season: Season) -> Iterator[Flaw]:
    cure = "change its z_m, pitch_deg or fov_deg"
    spread_m = season.sign_height_m * season.sign_height_spread
    low_m, high_m = season.sign_height_m - spread_m, season.sign_height_m + spread_m
    usual_px = _victim_px(camera, _PASSAGE_M, VICTIM_HEIGHT_M)
    if not usual_px:
        where = f"a victim {_mm(VICTIM_HEIGHT_M)} up the wall beside it"
        yield Flaw(camera.name, True, f"it cannot see the whole of {where}: {cure}")
    elif usual_px < _LEAST_VICTIM_PX:
        size = f"a victim is {usual_px:.0f} pixels wide, and the detector needs {_LEAST_VICTIM_PX}"
        yield Flaw(camera.name, True, f"{size}: raise width_px and height_px")
    elif not all(_victim_px(camera, _narrowest_m(season), z_m) for z_m in (low_m, high_m)):
        where = f"from {_mm(low_m)} to {_mm(high_m)} up in {season.year}'s narrowest passage"
        yield Flaw(camera.name, False, f"it cannot see the whole of every victim {where}: {cure}")


def _victim_px(camera: CameraMount, passage_m: float, height_m: float) -> float:
    """Return the width of a victim on the wall that the camera faces, or 0 if it is cut off."""
    wall_y_m = math.copysign(passage_m / 2, camera.yaw_deg)
    x_m = camera.x_m + (wall_y_m - camera.y_m) / math.tan(camera.yaw_rad)
    rim_m = np.array([[1, 0, 0], [-1, 0, 0], [0, 0, 1], [0, 0, -1]]) * VICTIM_SIZE_M / 2
    pixels, is_inside = camera.pinhole.project(rim_m + np.array([x_m, wall_y_m, height_m]))
    return math.dist(*pixels[:2]) if is_inside.all() else 0.0


def _floor(robot: MazeRobot) -> Iterator[Flaw]:
    if robot.colour.x_m < _LEAST_FLOOR_LEAD_M:
        message = "half the robot is on a black tile before it can stop: mount it at the front"
        yield Flaw("floor_colour", True, message)


def _delays(robot: MazeRobot) -> Iterator[Flaw]:
    delays_s = {"imu": robot.imu.delay_s, "floor_colour": robot.colour.delay_s}
    delays_s |= {part.name: part.delay_s for part in (*robot.tofs, *robot.cameras)}
    for name, delay_s in (
        delays_s | ({"lidar": robot.lidar.delay_s} if robot.lidar else {})
    ).items():
        if delay_s > _MOST_DELAY_S:
            late = f"its readings are {delay_s:g} s old, and the mission copes with {_MOST_DELAY_S}"
            yield Flaw(name, True, f"{late}: read it more often, or filter it less")


def _narrowest_m(season: Season) -> float:
    return season.size_spans.passage_m[0] if season.size_spans else _PASSAGE_M


def _mm(length_m: float) -> str:
    return f"{length_m * 1000:.0f} mm"

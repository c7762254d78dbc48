"""A Maze robot as `rescue world` describes it."""

from pathlib import Path

import numpy as np

from rescue_bringup.evaluation.camera_views import describe_camera
from rescue_bringup.evaluation.league import Json, Rows
from rescue_core.maze.robot_file import load_maze_robot
from rescue_core.maze.rules import FACE_M, VICTIM_SIZE_M
from rescue_sim.maze.field import WALL_HEIGHT_M

from .fitness import flaws_of

_FORMAT = 1


def describe_robot(path: Path, season: int) -> Json:
    robot = load_maze_robot(path)
    body, sizes_m = robot.body, (FACE_M, WALL_HEIGHT_M, VICTIM_SIZE_M)
    corners = np.array([(1, 1), (1, -1), (-1, -1), (-1, 1)])
    return {
        "format": _FORMAT,
        "league": "maze",
        "robot": path.name,
        "season": season,
        "size_m": [body.length_m, body.width_m, body.height_m],
        "diameter_m": round(2 * body.sweep_radius_m, 4),
        "top_speed_m_s": round(robot.drive.top_speed_m_s, 3),
        "range_sensors": [tof.name for tof in robot.tofs] + ["lidar"] * bool(robot.lidar),
        "kits": robot.dispenser.kits,
        "cameras": [describe_camera(c.pinhole, c.name, *sizes_m) for c in robot.cameras],
        "wall_m": FACE_M,
        "outline_m": (corners * (body.length_m / 2, body.width_m / 2)).tolist(),
        "notices": [str(flaw) for flaw in flaws_of(robot, season)],
    }


def robot_rows(robot: Json) -> Rows:
    size = " x ".join(f"{1000 * side_m:.0f}" for side_m in robot["size_m"])
    return [
        ("Size", f"{size} mm; it turns in a circle of {1000 * robot['diameter_m']:.0f} mm"),
        ("Top speed", f"{robot['top_speed_m_s']:.2f} m/s"),
        ("Ranges", ", ".join(robot["range_sensors"])),
        ("Kits", str(robot["kits"])),
    ]

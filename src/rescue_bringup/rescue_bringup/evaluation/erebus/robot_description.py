"""A customiser's robot as `rescue world` describes it."""

import math
from pathlib import Path

import numpy as np

from rescue_bringup.evaluation.camera_views import describe_camera
from rescue_bringup.evaluation.league import Json, Rows
from rescue_core.erebus.camera import cameras_of, meets_body
from rescue_core.erebus.robot import BODY_RADIUS_M, BUDGET, PartKind, load_design
from rescue_core.erebus.rules import SEASONS, TILE_M, WALL_HEIGHT_M, WALL_THICKNESS_M
from rescue_core.errors import InputError
from rescue_drivers.erebus.requirements import check_drivable, driving_notices

_FORMAT = 1
_FACE_M = (TILE_M - WALL_THICKNESS_M) / 2


def describe_robot(path: Path, season: int) -> Json:
    design, cameras = load_design(path), []
    for part, camera in zip(design.of_kind(PartKind.CAMERA), cameras_of(design), strict=True):
        pixels = np.dstack(np.meshgrid(range(camera.width_px), range(camera.height_px)))
        sizes_m = _FACE_M, WALL_HEIGHT_M, SEASONS[season].victim_size_m
        hidden = {"hidden_share": round(float(meets_body(camera, pixels).mean()), 2)}
        cameras.append(describe_camera(camera, part.name, *sizes_m) | hidden)
    notices = driving_notices(design)
    try:
        check_drivable(design, path)
    except InputError as error:
        cause = str(error).removeprefix(f"{path}: ")
        notices.append(f"your own controller may use it, but for our program {cause}")
    angles_rad = np.linspace(0, math.tau, 36, endpoint=False)
    outline_m = BODY_RADIUS_M * np.column_stack((np.cos(angles_rad), np.sin(angles_rad)))
    return {
        "format": _FORMAT,
        "league": "simulation",
        "robot": path.name,
        "season": season,
        "cost": design.cost,
        "budget": BUDGET,
        "diameter_m": round(2 * design.radius_m, 4),
        "parts": {
            kind.value: [name for part in parts for name in part.device_names]
            for kind in PartKind
            if (parts := design.of_kind(kind))
        },
        "cameras": cameras,
        "wall_m": _FACE_M,
        "outline_m": outline_m.round(4).tolist(),
        "notices": notices,
    }


def robot_rows(robot: Json) -> Rows:
    """The names are those that `getDevice` takes."""
    parts = {kind: names for kind, names in robot["parts"].items() if kind != PartKind.CAMERA.value}
    return [
        ("Cost", f"{robot['cost']} of {robot['budget']}"),
        ("Size", f"{1000 * robot['diameter_m']:.0f} mm across, with its sensors"),
        *((kind, ", ".join(names)) for kind, names in parts.items()),
    ]

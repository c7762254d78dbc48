"""Each league's robot as a URDF of one link, drawn from its robot file, for RViz to show."""

import math
from collections.abc import Iterable

from rescue_core import robot_design as erebus
from rescue_core.maze_robot import MazeRobot

_COLOURS = {"body": "0.2 0.45 0.85 0.8", "wheel": "0.1 0.1 0.1 1", "camera": "1 0.6 0 1"}
_CAMERA_SIZE_M = 0.014


def erebus_urdf(design: erebus.RobotDesign) -> str:
    bottom_m, top_m = erebus.BODY_BOTTOM_M, erebus.BODY_TOP_M
    body = _cylinder(erebus.BODY_RADIUS_M, top_m - bottom_m)
    wheel = _cylinder(erebus.WHEEL_RADIUS_M, erebus.WHEEL_WIDTH_M)
    return _robot(
        _visual("body", body, (0.0, 0.0, (bottom_m + top_m) / 2)),
        *(_visual("wheel", wheel, p.position_m) for p in design.of_kind(erebus.PartKind.WHEEL)),
        *(_camera(part.position_m) for part in design.of_kind(erebus.PartKind.CAMERA)),
    )


def maze_urdf(robot: MazeRobot) -> str:
    body, drive = robot.body, robot.drive
    size_m = body.length_m, drive.track_m - drive.wheel_width_m, body.height_m - body.clearance_m
    centre_m = 0.0, 0.0, (body.height_m + body.clearance_m) / 2
    wheel = _cylinder(drive.wheel_radius_m, drive.wheel_width_m)
    return _robot(
        _visual("body", f'<box size="{_numbers(size_m)}"/>', centre_m),
        *(_visual("wheel", wheel, (m.x_m, m.y_m, drive.wheel_radius_m)) for m in drive.motors),
        *(_camera((camera.x_m, camera.y_m, camera.z_m)) for camera in robot.cameras),
    )


def _robot(*visuals: str) -> str:
    materials = "".join(
        f'<material name="{name}"><color rgba="{rgba}"/></material>'
        for name, rgba in _COLOURS.items()
    )
    link = f'<link name="base_link">{"".join(visuals)}</link>'
    return f'<robot name="rescue">{materials}{link}</robot>'


def _camera(position_m: Iterable[float]) -> str:
    return _visual("camera", f'<sphere radius="{_CAMERA_SIZE_M / 2}"/>', position_m)


def _cylinder(radius_m: float, length_m: float) -> str:
    return f'<cylinder radius="{radius_m:g}" length="{length_m:g}"/>'


def _visual(kind: str, geometry: str, position_m: Iterable[float]) -> str:
    roll_rad = math.pi / 2 if kind == "wheel" else 0.0  # a URDF cylinder stands upright
    return (
        f'<visual><origin xyz="{_numbers(position_m)}" rpy="{roll_rad:g} 0 0"/>'
        f'<geometry>{geometry}</geometry><material name="{kind}"/></visual>'
    )


def _numbers(values: Iterable[float]) -> str:
    return " ".join(f"{value:g}" for value in values)

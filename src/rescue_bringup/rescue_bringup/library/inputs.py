"""Checks what a Webots controller passes in, and converts it to the robot's own types.

A place is Webots' x and z. The `map` frame has the same x, and -z as its y.
"""

import math
import reprlib
from collections.abc import Hashable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeGuard, TypeVar

import numpy as np

from rescue_bringup.node_lists.robots import check_robot_league
from rescue_core.erebus.robot import PartKind, RobotDesign, load_design
from rescue_core.errors import InputError
from rescue_core.geometry import Floats, Pose, wrap_angle
from rescue_core.scan import Scan
from rescue_drivers.erebus.sensors import scans_of
from rescue_perception.detection import Image

Place = Sequence[float]
Picture = bytes | Image
_Choice = TypeVar("_Choice")

_LIDAR_LAYERS, _LIDAR_RAYS = 4, 512
_FARTHEST_M = 10.0  # from the origin; the largest world reaches 3 m
_LIDAR_REACH_M = 2.0  # twice its range; in centimetres, even the nearest wall reads more


def chosen(name: object, table: Mapping[Any, _Choice], what: str) -> _Choice:
    if not isinstance(name, Hashable) or name not in table:
        raise InputError(f"{what} {name!r} is not one of {', '.join(map(str, table))}")
    return table[name]


def check_type(value: object, kind: Any, rule: str) -> None:
    if not isinstance(value, kind):
        raise InputError(f"{rule}, not {type(value).__name__}")


def path_from(name: Path | str, what: str) -> Path:
    check_type(name, Path | str, f"{what} must be the name of a file")
    return Path(name)


def design_from(robot_file: Path | str, *needed: PartKind) -> RobotDesign:
    path = path_from(robot_file, "the robot")
    check_robot_league(path, "simulation")
    design = load_design(path)
    for kind in needed:
        if not design.of_kind(kind):
            raise InputError(f"{robot_file}: this call needs a robot with a {kind.value.lower()}")
    return design


def point_from(place: Place) -> Floats:
    place_m = _numbers_in(place)
    if place_m.shape != (2,) or not (abs(place_m) < _FARTHEST_M).all():
        raise InputError(f"a place must be (x, z) in metres, not {reprlib.repr(place)}")
    return place_m * (1, -1)


def place_of(point_m: Floats) -> tuple[float, float]:
    return float(point_m[0]), -float(point_m[1])


def pose_from(pose: Place) -> Pose:
    """Webots' yaw is 0 for a robot that faces up the map."""
    if np.isfinite(_numbers_in(pose)).tolist() != [True] * 3:
        raise InputError(f"a pose must be three numbers, (x, z, yaw), not {reprlib.repr(pose)}")
    return Pose.at(point_from(pose[:2]), wrap_angle(pose[2] + math.pi / 2))


def scans_from(range_image: Sequence[float], design: RobotDesign) -> list[Scan]:
    ranges_m = _numbers_in(range_image).ravel()
    if len(ranges_m) != _LIDAR_LAYERS * _LIDAR_RAYS:
        wanted = f"all {_LIDAR_LAYERS * _LIDAR_RAYS} ranges of lidar.getRangeImage()"
        raise InputError(f"a scan must be {wanted}, not {len(ranges_m)} numbers")
    hits_m = ranges_m[np.isfinite(ranges_m)]
    if len(hits_m) and not 0 <= hits_m.min() < _LIDAR_REACH_M:
        raise InputError(f"a scan must be in metres, but its nearest range is {hits_m.min():g}")
    return scans_of(design.of_kind(PartKind.LIDAR)[0], ranges_m.tolist(), _LIDAR_RAYS)


def image_from(picture: Picture, width_px: int | None, height_px: int | None) -> Image:
    """Take the bytes of `camera.getImage()`, or an image as OpenCV keeps it."""
    if isinstance(picture, np.ndarray):
        if width_px and height_px and picture.shape[:2] != (height_px, width_px):
            wanted = f"{height_px} rows of {width_px} pixels"
            raise InputError(f"this picture must have {wanted}, but its shape is {picture.shape}")
        return picture
    rule = "a picture must be camera.getImage() or a NumPy array"
    check_type(picture, bytes | bytearray | memoryview, rule)
    if not (_is_size(width_px) and _is_size(height_px)):
        raise InputError("a picture in bytes needs its width and its height, as whole numbers")
    if len(picture) != 4 * width_px * height_px:
        wanted = f"{width_px} x {height_px} pixels has {4 * width_px * height_px} bytes"
        raise InputError(f"a picture of {wanted}, not {len(picture)}")
    return np.frombuffer(picture, np.uint8).reshape(height_px, width_px, 4)


def _is_size(pixels: object) -> TypeGuard[int]:
    return isinstance(pixels, int | np.integer) and int(pixels) > 0


def _numbers_in(values: Any) -> Floats:
    """Return no numbers for what is not a list of them."""
    try:
        return np.asarray(values).astype(float, casting="same_kind")
    except (TypeError, ValueError):
        return np.empty(0)

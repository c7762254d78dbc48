"""Checks what a Webots controller passes in, and converts it to the robot's own types.

A place is Webots' x and z. The `map` frame has the same x, and -z as its y.
"""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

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


def chosen(name: object, table: Mapping[Any, _Choice], what: str) -> _Choice:
    if name not in table:
        raise InputError(f"{what} {name!r} is not one of {', '.join(map(str, table))}")
    return table[name]


def design_from(robot_file: Path | str, *needed: PartKind) -> RobotDesign:
    design = load_design(robot_file)
    for kind in needed:
        if not design.of_kind(kind):
            raise InputError(f"{robot_file}: this call needs a robot with a {kind.value.lower()}")
    return design


def point_from(place: Place) -> Floats:
    if len(place) != 2 or not all(abs(value) < _FARTHEST_M for value in place):
        raise InputError(f"a place must be (x, z) in metres, not {tuple(place)}")
    return np.array([place[0], -place[1]], float)


def place_of(point_m: Floats) -> tuple[float, float]:
    return float(point_m[0]), -float(point_m[1])


def pose_from(pose: Place) -> Pose:
    """Webots' yaw is 0 for a robot that faces up the map."""
    if len(pose) != 3 or not all(map(math.isfinite, pose)):
        raise InputError(f"a pose must be three numbers, (x, z, yaw), not {tuple(pose)}")
    return Pose.at(point_from(pose[:2]), wrap_angle(pose[2] + math.pi / 2))


def scans_from(range_image: Sequence[float], design: RobotDesign) -> list[Scan]:
    if len(range_image) != _LIDAR_LAYERS * _LIDAR_RAYS:
        wanted = f"all {_LIDAR_LAYERS * _LIDAR_RAYS} ranges of lidar.getRangeImage()"
        raise InputError(f"a scan must be {wanted}, not {len(range_image)}")
    return scans_of(design.of_kind(PartKind.LIDAR)[0], range_image, _LIDAR_RAYS)


def image_from(picture: Picture, width_px: int | None, height_px: int | None) -> Image:
    """Take the bytes of `camera.getImage()`, or an image as OpenCV keeps it."""
    if isinstance(picture, np.ndarray):
        if width_px and height_px and picture.shape[:2] != (height_px, width_px):
            wanted = f"{height_px} rows of {width_px} pixels"
            raise InputError(f"this picture must have {wanted}, but its shape is {picture.shape}")
        return picture
    if not isinstance(picture, bytes | bytearray | memoryview):
        kind = type(picture).__name__
        raise InputError(f"a picture must be camera.getImage() or a NumPy array, not {kind}")
    if not width_px or not height_px:
        raise InputError("a picture in bytes needs its width and its height")
    if len(picture) != 4 * width_px * height_px:
        wanted = f"{width_px} x {height_px} pixels has {4 * width_px * height_px} bytes"
        raise InputError(f"a picture of {wanted}, not {len(picture)}")
    return np.frombuffer(picture, np.uint8).reshape(height_px, width_px, 4)

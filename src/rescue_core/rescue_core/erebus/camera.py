"""The cameras of an Erebus robot."""

import math

import numpy as np

from rescue_core.camera import MOUNT_FROM_OPTICAL, Camera
from rescue_core.erebus.robot import CAMERA_FOV_RAD, Part, PartKind, RobotDesign
from rescue_core.erebus.rules import LETTER_SIZE_M, TOKEN_HEIGHT_M
from rescue_core.geometry import Floats, Mask, dots, lengths

# What Erebus draws of the chassis: a box, under a round deck with a rim.
_BOX_HALF_SIDES_M = np.array([0.027, 0.022])
_DECK_RADIUS_M = 0.0356
_DECK_BOTTOM_M, _DECK_TOP_M = 0.0358, 0.0428
_DEPTHS_M = np.arange(0.0045, 0.06, 0.001)  # a camera draws nothing nearer
_TRIED_PIXELS = 9  # along each side of a picture, to tell whether it shows only the body


class ErebusCamera(Camera):
    @classmethod
    def from_part(cls, name: str, part: Part) -> "ErebusCamera":
        focal_px = part.width_px / 2 / math.tan(CAMERA_FOV_RAD / 2)
        rotation = part.rotation @ MOUNT_FROM_OPTICAL
        return cls(name, part.width_px, part.height_px, focal_px, part.position_m, rotation)

    def letter_widths_px(
        self, points_m: Floats, normals: Floats, size_m: float = LETTER_SIZE_M
    ) -> Floats:
        """Return at least how wide a card at each wall point would look; 0 if out of view.

        Points and normals are 2-D, in base_link.
        """
        heights_m = np.full(len(points_m), TOKEN_HEIGHT_M)
        _, inside = self.project(np.column_stack((points_m, heights_m)))
        to_camera_m = self.position_m[:2] - points_m
        facing_m = np.maximum(dots(to_camera_m, normals), 0.0)
        return inside * self.focal_px * size_m * facing_m / lengths(to_camera_m) ** 2


def cameras_of(design: RobotDesign) -> list[ErebusCamera]:
    """Number the cameras in the file's order, since a team's own names may not suit ROS."""
    parts = design.of_kind(PartKind.CAMERA)
    return [ErebusCamera.from_part(f"camera_{index}", part) for index, part in enumerate(parts)]


def seeing_cameras(design: RobotDesign) -> list[ErebusCamera]:
    """Return the cameras that the robot's own body does not hide."""
    return [camera for camera in cameras_of(design) if not is_blind(camera)]


def is_blind(camera: Camera) -> bool:
    """Say whether the camera sees nothing but the robot's own body."""
    across, down = (
        np.linspace(0, side_px - 1, _TRIED_PIXELS)
        for side_px in (camera.width_px, camera.height_px)
    )
    return bool(meets_body(camera, np.dstack(np.meshgrid(across, down))).all())


def meets_body(camera: Camera, pixels: Floats) -> Mask:
    """Return which of these pixels have rays that meet the chassis."""
    rays = np.ascontiguousarray(np.moveaxis(camera.rays(pixels), -1, 0))  # x, y and z apart
    hidden = np.zeros(pixels.shape[:-1], np.bool_)
    for depth_m in _DEPTHS_M:
        x_m, y_m, heights_m = (camera.position_m[axis] + rays[axis] * depth_m for axis in range(3))
        in_box = (abs(x_m) < _BOX_HALF_SIDES_M[0]) & (abs(y_m) < _BOX_HALF_SIDES_M[1])
        in_deck = (np.sqrt(x_m**2 + y_m**2) < _DECK_RADIUS_M) & (heights_m > _DECK_BOTTOM_M)
        hidden |= (in_box | in_deck) & (heights_m < _DECK_TOP_M)
    return hidden

"""A pinhole camera on the robot."""

import math
from dataclasses import dataclass

import numpy as np

from rescue_core.geometry import Floats, Mask

# A mount looks along its x with z up; an optical frame looks along z with y down.
MOUNT_FROM_OPTICAL = np.array([[0.0, 0.0, 1.0], [-1.0, 0.0, 0.0], [0.0, -1.0, 0.0]])

_NEAREST_DEPTH_M = 1e-3


@dataclass(frozen=True, eq=False)
class Camera:
    """Pixel (0, 0) is the centre of the top-left pixel, as in OpenCV."""

    name: str  # its topics start with this
    width_px: int
    height_px: int
    focal_px: float
    position_m: Floats  # in base_link
    rotation: Floats  # the optical frame's axes in base_link, as columns

    @property
    def centre_px(self) -> Floats:
        return np.array([self.width_px - 1, self.height_px - 1]) / 2

    @property
    def heading_rad(self) -> float:
        """The way it looks, anticlockwise from the robot's front."""
        return math.atan2(self.rotation[1, 2], self.rotation[0, 2])

    @property
    def quarter_turns(self) -> int:
        """How often to turn its picture anticlockwise to bring the sky to the top."""
        up_right, up_down = self.rotation[2, :2]
        return round(math.atan2(up_right, -up_down) / (math.pi / 2))

    @property
    def upright_size_px(self) -> tuple[int, int]:
        """The picture's width and height, once the sky is at its top."""
        size_px = self.width_px, self.height_px
        return size_px[::-1] if self.quarter_turns % 2 else size_px

    def project(self, points_m: Floats) -> tuple[Floats, Mask]:
        """Return the pixel of each 3-D point in base_link, and whether it is in the picture."""
        optical_m = (points_m - self.position_m) @ self.rotation
        depth_m = optical_m[..., 2:]
        offsets_px = self.focal_px * optical_m[..., :2] / np.maximum(depth_m, _NEAREST_DEPTH_M)
        inside = (abs(offsets_px[..., 0]) <= self.width_px / 2) & (
            abs(offsets_px[..., 1]) <= self.height_px / 2
        )
        return offsets_px + self.centre_px, inside & (depth_m[..., 0] > _NEAREST_DEPTH_M)

    def rays(self, pixels: Floats) -> Floats:
        """Return the direction of each pixel in base_link, scaled to a depth of 1."""
        slopes = (pixels - self.centre_px) / self.focal_px
        return slopes @ self.rotation[:, :2].T + self.rotation[:, 2]

    def range_for(self, size_m: float, size_px: float) -> float:
        """Return how far ahead something of this size spans so many pixels."""
        return self.focal_px * size_m / size_px

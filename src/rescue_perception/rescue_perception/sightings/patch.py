"""A square of wall, redrawn from a camera's frame as if seen straight on, at a known scale."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from rescue_core.erebus_rules import TOKEN_HEIGHT_M
from rescue_core.geometry import Floats, Mask
from rescue_perception.detection import Image
from rescue_perception.sightings.colours import UNSEEN
from rescue_perception.sightings.fan import Fan

_HIDING_DEPTH_M = 0.008  # a wall this far in front of the patch is another wall, which hides it


@dataclass(frozen=True)
class Frame:
    """One picture, with what the lidar knows of the walls in it."""

    fan: Fan
    bgr: Image
    kinds: Image  # of each pixel, as in `colours`
    ranges_m: Floats  # of each of the fan's lines


@dataclass(frozen=True)
class Patch:
    """Its middle is at token height. Pixel (0, 0) is the centre of the top-left pixel."""

    frame: Frame
    middle: complex
    normal: complex
    side_m: float
    side_px: int

    @property
    def pixel_m(self) -> float:
        return self.side_m / self.side_px

    @property
    def middle_px(self) -> float:
        return (self.side_px - 1) / 2

    def point_at(self, column_px: float) -> complex:
        return self.middle + self.normal * 1j * (column_px - self.middle_px) * self.pixel_m

    @cached_property
    def to_camera(self) -> complex:
        """The camera's place: real out of the wall, imaginary to the right."""
        return (self.frame.fan.origin - self.middle) / self.normal

    @cached_property
    def blur_m(self) -> tuple[float, float]:
        """The width and the height of wall that one camera pixel covers, at the middle."""
        at = self.middle_px
        corners = np.array([(at, at, 1), (at + 1, at, 1), (at, at + 1, 1)]) @ self.to_frame.T
        pixels = [complex(x, y) / depth for x, y, depth in corners.tolist()]
        across, down = (self.pixel_m / max(abs(end - pixels[0]), 1e-6) for end in pixels[1:])
        return across, down

    @cached_property
    def bgr(self) -> Image:
        return self._warp(self.frame.bgr, cv2.INTER_LINEAR, cv2.BORDER_REPLICATE)

    @cached_property
    def sharp_bgr(self) -> Image:
        """Unblurred, so that it agrees with `kinds` pixel for pixel."""
        return self._warp(self.frame.bgr, cv2.INTER_NEAREST, cv2.BORDER_REPLICATE)

    @cached_property
    def kinds(self) -> Image:
        """The kind of each pixel; UNSEEN outside the frame and behind another wall."""
        kinds = self._warp(self.frame.kinds, cv2.INTER_NEAREST, cv2.BORDER_CONSTANT)
        kinds[:, self._hidden_columns()] = UNSEEN
        return kinds

    @cached_property
    def to_frame(self) -> Floats:
        """The homography from this patch's pixels to the frame's."""
        camera = self.frame.fan.camera
        left, step = self.point_at(0), self.normal * 1j * self.pixel_m
        top_m = TOKEN_HEIGHT_M + self.middle_px * self.pixel_m
        x_m, y_m, z_m = camera.position_m.tolist()
        from_camera = np.array(
            [
                [step.real, 0.0, left.real - x_m],
                [step.imag, 0.0, left.imag - y_m],
                [0.0, -self.pixel_m, top_m - z_m],
            ]
        )
        return self.frame.fan.projection @ from_camera

    def _warp(self, image: Image, interpolation: int, border: int) -> Image:
        size, flags = (self.side_px, self.side_px), interpolation | cv2.WARP_INVERSE_MAP
        return cv2.warpPerspective(image, self.to_frame, size, flags=flags, borderMode=border)

    def _hidden_columns(self) -> Mask:
        fan = self.frame.fan
        columns = self.point_at(0) + self.normal * 1j * self.pixel_m * np.arange(self.side_px)
        sights = columns - fan.origin
        clear_m = np.interp(fan.bearings_to(columns), fan.bearings_rad, self.frame.ranges_m, 0, 0)
        in_front_m = self.to_camera.real * (1 - clear_m / abs(sights))
        return (in_front_m > _HIDING_DEPTH_M) | (clear_m == 0)

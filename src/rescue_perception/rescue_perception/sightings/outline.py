"""The region of a patch that a mark covers, and what its shape says it may be."""

from dataclasses import dataclass

import cv2
import numpy as np

from rescue_core.erebus_rules import TOKEN_HEIGHT_M
from rescue_core.geometry import Mask
from rescue_perception.sightings.colours import UNSEEN, WALL
from rescue_perception.sightings.patch import Patch

_NEIGHBOURS = np.ones((3, 3), np.uint8)


@dataclass(frozen=True, eq=False)
class Outline:
    patch: Patch
    inside: Mask
    left_px: int
    top_px: int
    width_px: int
    height_px: int
    cut_left: bool  # by the frame or by another wall
    cut_right: bool
    cut: bool  # on any side

    @property
    def width_m(self) -> float:
        return self.width_px * self.patch.pixel_m

    @property
    def height_m(self) -> float:
        return self.height_px * self.patch.pixel_m

    @property
    def middle_px(self) -> float:
        return self.left_px + (self.width_px - 1) / 2

    @property
    def rise_m(self) -> float:
        """How far its middle lies above token height."""
        row_px = self.top_px + (self.height_px - 1) / 2
        return (self.patch.middle_px - row_px) * self.patch.pixel_m

    def likely_middle_px(self, least_size_m: float) -> float:
        """Return the column of the whole token's middle. Any token is as wide as it is tall."""
        missing_px = max(max(self.height_m, least_size_m) / self.patch.pixel_m - self.width_px, 0)
        return self.middle_px + (self.cut_right - self.cut_left) * missing_px / 2


def trace(patch: Patch) -> Outline | None:
    """Return the region that crosses token height nearest to the patch's middle."""
    marked = patch.kinds > WALL
    # Floor and sky begin one token height below and above the middle.
    rows_m = (np.arange(patch.side_px) - patch.middle_px) * patch.pixel_m
    marked[abs(rows_m) > TOKEN_HEIGHT_M - patch.blur_m[1]] = False
    contours, _ = cv2.findContours(
        marked.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )
    if not contours:
        return None
    middle = (patch.middle_px, patch.middle_px)
    contour = max(contours, key=lambda contour: cv2.pointPolygonTest(contour, middle, True))
    left, top, width, height = cv2.boundingRect(contour)
    inside = np.zeros(marked.shape, np.uint8)
    cv2.drawContours(inside, [contour], 0, [1], cv2.FILLED)
    unseen_rim = cv2.dilate(inside, _NEIGHBOURS).view(np.bool_) & (patch.kinds == UNSEEN)
    row = top + height // 2
    cut_left = left == 0 or patch.kinds[row, left - 1] == UNSEEN
    cut_right = left + width == patch.side_px or patch.kinds[row, left + width] == UNSEEN
    cut = bool(cut_left or cut_right or unseen_rim.any())
    return Outline(
        patch, inside.view(np.bool_), left, top, width, height, bool(cut_left), bool(cut_right), cut
    )

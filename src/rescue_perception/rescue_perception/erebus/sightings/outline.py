"""The region of a patch that a mark covers."""

import cmath
import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from rescue_core.geometry import Mask
from rescue_perception.detection import Image
from rescue_perception.erebus.sightings.colours import UNSEEN, WALL
from rescue_perception.erebus.sightings.frame import Frame
from rescue_perception.erebus.sightings.marks import Mark, fit_plane
from rescue_perception.erebus.sightings.patch import Patch

_STEEPEST_RAD = math.radians(72)
_PATCH_PX = 64
_CARD_PATCH_M, _DISC_PATCH_M = 0.04, 0.068
_LEAST_CLIPPED_SHARE = 0.1  # of the border
_NEIGHBOURS = np.ones((3, 3), np.uint8)


@dataclass(frozen=True, eq=False)
class Outline:
    """A mark's contour in a patch, with the pixels inside it and its bounding box."""

    patch: Patch
    contour: Image
    inside: Mask
    left_px: int
    top_px: int
    width_px: int
    height_px: int

    @property
    def width_m(self) -> float:
        return self.width_px * self.patch.pixel_m

    @property
    def height_m(self) -> float:
        return self.height_px * self.patch.pixel_m

    @property
    def middle_px(self) -> float:
        return self.left_px + (self.width_px - 1) / 2

    @cached_property
    def cut_share(self) -> float:
        """How much of its border runs along the frame's edge or a wall that hides the rest."""
        return 1 - np.count_nonzero(self._border_kinds) / max(len(self._border_kinds), 1)

    @property
    def is_clipped(self) -> bool:
        """Whether the mark goes on where the lidar finds no wall, as on a narrow pillar."""
        kinds = self._border_kinds
        return bool(np.count_nonzero(kinds > WALL) > _LEAST_CLIPPED_SHARE * len(kinds))

    def likely_middle_px(self, least_size_m: float) -> float:
        """Return the column of the whole token's middle. Any token is as wide as it is tall."""
        row = self.patch.kinds[self.top_px + self.height_px // 2]
        cut_left = self.left_px == 0 or row[self.left_px - 1] == UNSEEN
        cut_right = not row[self.left_px + self.width_px :][:1].any()
        missing_m = max(max(self.height_m, least_size_m) - self.width_m, 0.0)
        towards_cut = int(cut_right) - int(cut_left)
        return self.middle_px + towards_cut * missing_m / 2 / self.patch.pixel_m

    @cached_property
    def _border_kinds(self) -> Image:
        border = cv2.dilate(self.inside.view(np.uint8), _NEIGHBOURS).view(np.bool_) & ~self.inside
        return self.patch.kinds[border]


def trace_mark(frame: Frame, mark: Mark) -> Outline | None:
    """Straighten the wall around a mark and trace it there. None if it is seen too steeply."""
    plane = fit_plane(frame.walls, mark, frame.projection.origin)
    if plane is None:
        return None
    patch = Patch(frame, *plane, _DISC_PATCH_M if mark.is_coloured else _CARD_PATCH_M, _PATCH_PX)
    return _trace(patch) if abs(cmath.phase(patch.to_camera)) < _STEEPEST_RAD else None


def _trace(patch: Patch) -> Outline | None:
    """Return the region that holds the patch's middle, or lies nearest to it."""
    marked = (patch.kinds > WALL) & patch.on_a_wall
    contours, _ = cv2.findContours(
        marked.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )
    if not contours:
        return None
    middle = (patch.middle_px, patch.middle_px)
    contour = max(contours, key=lambda contour: cv2.pointPolygonTest(contour, middle, True))
    inside = np.zeros(marked.shape, np.uint8)
    cv2.drawContours(inside, [contour], 0, [1], cv2.FILLED)
    return Outline(patch, contour, inside.view(np.bool_), *cv2.boundingRect(contour))

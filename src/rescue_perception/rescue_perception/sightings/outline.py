"""The region of a patch that a mark covers, and whether its shape could be a token's."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from rescue_core.geometry import Mask
from rescue_perception.detection import Image
from rescue_perception.sightings.colours import UNSEEN, WALL
from rescue_perception.sightings.patch import Patch

_NEIGHBOURS = np.ones((3, 3), np.uint8)
_LEAST_HEIGHT = 0.75  # in token sizes: a plate may hang off the wall, nearer than it seems
_MOST_RISE_M = 0.004  # of the middle, above or below token height
_LEAST_STEP = 70  # in some channel, between two colours of a token
_LEAST_LEVEL_EDGE_M = 0.003


@dataclass(frozen=True, eq=False)
class Outline:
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
        border = cv2.dilate(self.inside.view(np.uint8), _NEIGHBOURS).view(np.bool_) & ~self.inside
        kinds = self.patch.kinds[border]
        return 1 - np.count_nonzero(kinds) / len(kinds)

    @cached_property
    def level_edges(self) -> Mask:
        """Where the colour inside changes from one row to the next."""
        bgr = self.patch.sharp_bgr
        return _differ(bgr[1:], bgr[:-1]) & self.inside[1:] & self.inside[:-1]

    @cached_property
    def upright_edges(self) -> Mask:
        """Where the colour inside changes from one column to the next."""
        bgr = self.patch.sharp_bgr
        return _differ(bgr[:, 1:], bgr[:, :-1]) & self.inside[:, 1:] & self.inside[:, :-1]

    def could_be_token(self, least_size_m: float) -> bool:
        """Say no to obstacles, and to far things that peep round a corner."""
        patch = self.patch
        slack_m = patch.blur_m[1]
        top_m = (patch.middle_px - self.top_px + 0.5) * patch.pixel_m
        bottom_m = self.height_m - top_m
        above, below = (
            self._beyond(self.top_px, -1),
            self._beyond(self.top_px + self.height_px - 1, 1),
        )
        # An end at which bare wall shows is the true end; any other may be a cut.
        for end_m, other_m, beyond in ((top_m, bottom_m, above), (bottom_m, top_m, below)):
            short_m = max(_LEAST_HEIGHT * least_size_m / 2, other_m - 2 * _MOST_RISE_M) - end_m
            if beyond == WALL and short_m > slack_m:
                return False
        if WALL in (above, below):
            return True
        # An obstacle fills the view from top to bottom with upright stripes. A token has a pattern.
        walled = self.inside[1:] != self.inside[:-1]
        walled &= (patch.kinds[1:] == WALL) | (patch.kinds[:-1] == WALL)
        return np.count_nonzero(walled | self.level_edges) * patch.pixel_m > _LEAST_LEVEL_EDGE_M

    def likely_middle_px(self, least_size_m: float) -> float:
        """Return the column of the whole token's middle. Any token is as wide as it is tall."""
        row = self.patch.kinds[self.top_px + self.height_px // 2]
        cut_left = self.left_px == 0 or row[self.left_px - 1] == UNSEEN
        cut_right = not row[self.left_px + self.width_px :][:1].any()
        missing_m = max(max(self.height_m, least_size_m) - self.width_m, 0.0)
        return (
            self.middle_px + (int(cut_right) - int(cut_left)) * missing_m / 2 / self.patch.pixel_m
        )

    def _beyond(self, row: int, step: int) -> int:
        """Return WALL if bare wall lies past all of the outline's top or bottom row."""
        if not 0 <= row + step < self.patch.side_px:
            return UNSEEN
        return WALL if (self.patch.kinds[row + step][self.inside[row]] == WALL).all() else UNSEEN


def trace(patch: Patch) -> Outline | None:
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


def _differ(one: Image, other: Image) -> Mask:
    return cv2.inRange(cv2.absdiff(one, other), (0, 0, 0), (_LEAST_STEP,) * 3) == 0

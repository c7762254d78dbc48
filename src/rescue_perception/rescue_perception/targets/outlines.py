"""Traces the patches of ring colours, and drops those that a glance shows to be no disc."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from rescue_perception.detection import Box, Image, Mask
from rescue_perception.targets.palette import BLACK, RINGS, UNSEEN, WALL, Colours

_MOST_OUTLINES = 12
_LEAST_CORNERS = 5  # this skips most specks
_SAME_AREA = 0.9  # a disc less one ring has 0.64 of its area
_SHALLOWEST = 0.28  # how far a cut disc reaches into the frame, over its length
_LEAST_HULL = 0.6  # of its box: a disc fills 0.79, a triangle 0.5
_LEAST_SHARP = 0.7  # the share of the rim that shows a step in colour
_NOISE_LEVELS = 6
_BRIGHT_RINGS = np.array([BLACK + 1]), np.array([WALL - 1])
_ALONG_THE_RIM = np.linspace(0, 1, 64, endpoint=False)


@dataclass(frozen=True, eq=False)
class Outline:
    """The convex hull of a region of ring colours."""

    hull: NDArray[Any]  # as OpenCV gives a contour
    rectangle: tuple[int, int, int, int]  # left, top, width and height, in pixels
    area_px2: float

    @property
    def box(self) -> Box:
        left, top, width, height = self.rectangle
        return Box(left + width / 2, top + height / 2, width, height)

    def is_most_of(self, other: "Outline") -> bool:
        return self.area_px2 >= _SAME_AREA * other.area_px2 and self.box.resembles(other.box)


def find_outlines(wanted: Mask, smallest_px: float) -> list[Outline]:
    """Return the convex hulls of the large regions of `wanted`, largest first."""
    if np.count_nonzero(wanted) < smallest_px:
        return []
    contours, _ = cv2.findContours(
        wanted.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )
    sized = [(cv2.boundingRect(one), one) for one in contours if len(one) >= _LEAST_CORNERS]
    large = [(box, contour) for box, contour in sized if _is_large(box[2], box[3], smallest_px)]
    large.sort(key=lambda found: -found[0][2] * found[0][3])
    outlines = []
    for (left, top, width, height), contour in large[:_MOST_OUTLINES]:
        hull = cv2.convexHull(contour)
        if (area_px2 := cv2.contourArea(hull)) > _LEAST_HULL * (width - 1) * (height - 1):
            outlines.append(Outline(hull, (left, top, width, height), area_px2))
    return outlines


def may_be_a_disc(outline: Outline, colours: Colours) -> bool:
    """Most outlines in a photo are shadows, or corners and strips along its edges."""
    (left, top, width, height), shape = outline.rectangle, colours.labels.shape
    at_side, at_end = left == 0 or left + width == shape[1], top == 0 or top + height == shape[0]
    if (at_side and width < _SHALLOWEST * height) or (at_end and height < _SHALLOWEST * width):
        return False
    within = colours.labels[top : top + height, left : left + width]
    if (at_side or at_end) and not cv2.countNonZero(cv2.inRange(within, *_BRIGHT_RINGS)):
        return False
    return _is_sharp(outline, colours)


def _is_large(width: int, height: int, smallest_px: float) -> bool:
    return max(width, height) >= smallest_px and 5 * min(width, height) >= max(width, height)


def _is_sharp(outline: Outline, colours: Colours) -> bool:
    """Whether the rim, where it is in view, is a printed edge and not a gradual change of light."""
    corners = outline.hull[:, 0] @ (1, 1j)  # complex, so that one interpolation does x and y
    corners = np.concatenate([corners[-1:], corners])
    along_px = np.concatenate([[0], np.abs(corners[1:] - corners[:-1]).cumsum()])
    edge = np.interp(_ALONG_THE_RIM * along_px[-1], along_px, corners)
    outward = edge - corners.mean()
    rim = edge + 0.5 * outward / (np.abs(outward) + 1e-9)
    half_a_ring = outward / (2 * RINGS)
    inside, outside = _at(colours.bgr, [rim - half_a_ring, rim + half_a_ring], cv2.BORDER_REPLICATE)
    just_beyond = rim + 1.5 * (rim - edge)
    in_view = _at(colours.labels, [just_beyond], cv2.BORDER_CONSTANT)[0] != UNSEEN
    brightest = cv2.max(inside, outside).max(axis=1)
    sharp = (
        cv2.absdiff(inside, outside).max(axis=1) > colours.sharp_step * brightest + _NOISE_LEVELS
    )
    return bool(np.count_nonzero(sharp & in_view) >= _LEAST_SHARP * max(in_view.sum(), 1))


def _at(image: Image, places: list[NDArray[np.complex128]], border: int) -> Image:
    xs_and_ys = np.array(places, np.complex64).view(np.float32).reshape(len(places), -1, 2)
    return cv2.remap(image, xs_and_ys, None, cv2.INTER_NEAREST, None, border, [UNSEEN])

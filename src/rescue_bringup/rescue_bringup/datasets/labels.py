"""Finds which pixels of a frame show each sign, from the renderer's own depth buffer.

1. A pixel's depth gives the point in the world that it shows.
2. The pixel shows a sign if that point lies on the sign's print, or on the relief of a fake.
3. The box goes round those pixels. So whatever a wall or the robot's body hides is left out.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rescue_core.geometry import Floats, Mask
from rescue_perception.detection import Box
from rescue_sim.engine.pose import Pose
from rescue_sim.engine.raster import Lens, pixel_rays

_LEAST_SHARE_SEEN = 1 / 3  # of the sign
_LARGE_SHARE = 0.1  # of the frame; left without a box, such a sign would teach that it is a wall
_ON_THE_PRINT_M = 1e-6


@dataclass(frozen=True, eq=False)
class Print:
    """A square sheet on a wall, and the part of it that is the sign."""

    name: str  # of its class
    centre_m: Floats
    axes_m: Floats  # as rows: its whole width to the right, and its whole height downwards
    shape: Mask  # over the square, as an image is laid out
    relief_m: float = 0.0  # how far its ink stands out

    @classmethod
    def of(cls, name: str, corners_m: Floats, shape: Mask, relief_m: float = 0.0) -> "Print":
        """Take a card's two triangles. The first runs from bottom left, to the right and up."""
        bottom_left, bottom_right, top_right = corners_m[0]
        axes_m = np.array([bottom_right - bottom_left, bottom_right - top_right])
        return cls(name, (bottom_left + top_right) / 2, axes_m, shape, relief_m)

    @cached_property
    def normal(self) -> Floats:
        outward = np.cross(self.axes_m[1], self.axes_m[0])
        return np.asarray(outward / np.linalg.norm(outward))

    @cached_property
    def side_m(self) -> float:
        return float(np.linalg.norm(self.axes_m[0]))

    @cached_property
    def area_m2(self) -> float:
        return self.side_m**2 * float(self.shape.mean())

    def holds(self, points_m: Floats) -> Mask:
        offsets_m = points_m - self.centre_m
        heights_m = offsets_m @ self.normal
        held = (heights_m > -_ON_THE_PRINT_M) & (heights_m < self.relief_m + _ON_THE_PRINT_M)
        shares = offsets_m[held] @ self.axes_m.T / self.side_m**2 + 0.5
        columns, rows = (shares.clip(0, 1 - 1e-9) * len(self.shape)).astype(np.intp).T
        held[held] = (abs(shares - 0.5) <= 0.5).all(axis=1) & self.shape[rows, columns]
        return np.asarray(held)


class Depths(NamedTuple):
    """What a pinhole camera saw. With a bent lens, `sources` gives each pixel's place in it."""

    pose: Pose
    lens: Lens
    nearness: Floats  # 1 / depth, and 0 for the sky
    sources: NDArray[np.uint32] | None = None


class Label(NamedTuple):
    name: str
    box: Box


def labels_in(depths: Depths, prints: Iterable[Print], least_px: int) -> list[Label]:
    """Box each sign of which enough is seen, and which is large enough to be told from a speck."""
    labels = []
    for sign in prints:
        shows, areas_m2 = _pixels_on(sign, depths, least_px)
        if not shows.any():
            continue
        if depths.sources is not None:
            is_used = np.zeros(shows.size, bool)
            is_used[depths.sources] = True
            areas_m2, shows = areas_m2[is_used[shows.ravel()]], shows.ravel()[depths.sources]
        rows, columns = np.flatnonzero(shows.any(axis=1)), np.flatnonzero(shows.any(axis=0))
        is_enough = areas_m2.sum() >= _LEAST_SHARE_SEEN * sign.area_m2
        is_large = shows.mean() >= _LARGE_SHARE
        if (is_enough or is_large) and min(len(rows), len(columns)) >= least_px:
            (left, top), (right, bottom) = (columns[0], rows[0]), (columns[-1] + 1, rows[-1] + 1)
            sides_px = (left + right) / 2, (top + bottom) / 2, right - left, bottom - top
            labels.append(Label(sign.name, Box(*map(float, sides_px))))
    return labels


def _pixels_on(sign: Print, depths: Depths, least_px: int) -> tuple[Mask, Floats]:
    """Return which of the pinhole's pixels show a sign, and how much of the wall each covers."""
    (eye_m, rotation), lens, nearness, _ = depths
    focal_px = lens.width_px / 2 / math.tan(lens.fov_rad / 2)
    shows, offset_m = np.zeros(nearness.shape, bool), sign.centre_m - eye_m
    depth_m, reach_m = float(offset_m @ rotation[:, 0]), sign.side_m + sign.relief_m
    is_speck = (depth_m - reach_m) * least_px > 2 * reach_m * focal_px
    if offset_m @ sign.normal >= 0 or depth_m < -reach_m or is_speck:
        return shows, np.empty(0)
    # Most pixels can be ruled out by their depth alone.
    farthest, nearest = 1 / (depth_m + reach_m), 1 / max(depth_m - reach_m, 1e-9)
    rows, columns = np.nonzero((nearness > farthest) & (nearness < nearest))
    first, per_column, per_row = map(np.array, pixel_rays(lens, rotation))
    rays = first + rows[:, None] * per_row + columns[:, None] * per_column
    depths_m = 1 / nearness[rows, columns]
    held = sign.holds(eye_m + rays * depths_m[:, None])
    shows[rows[held], columns[held]] = True
    slants = abs(rays[held] @ sign.normal).clip(min=1e-3)
    return shows, (depths_m[held] / focal_px) ** 2 / slants

"""Finds the stretches of wall that are not the wall's colour, and the plane that each lies in."""

import cmath
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from rescue_core import erebus_rules as rules
from rescue_core.geometry import Floats, Mask, Pose
from rescue_core.sightings import Sighting
from rescue_core.tokens import Token
from rescue_perception.detection import Image
from rescue_perception.sightings.colours import COLOURED, WALL
from rescue_perception.sightings.fan import Fan, Points

_LARGEST_GAP_M = 0.003  # where two rings blur into the wall's colour
_JUMP_M = 0.015  # between the ends of neighbouring lines that are not on one wall
_LEAST_FIT_RADIUS_M = 0.012  # of the wall that gives a small mark its direction
_LEAST_FIT_HITS = 3
_OWN_REACH = 0.65  # in token sizes from its middle: no other token can be this near


@dataclass(frozen=True)
class Mark:
    """Something on a wall, in `base_link`, with plane vectors as complex numbers."""

    middle: complex
    normal: complex  # of length 1, out of the wall
    width_m: float
    is_coloured: bool

    def lies_on(self, token: Sighting | Token, pose: Pose) -> bool:
        """Say whether this is all or part of a token that has been placed in the map."""
        turn = cmath.rect(1.0, pose.yaw_rad)
        offset = complex(token.x_m - pose.x_m, token.y_m - pose.y_m) - self.middle * turn
        size_m = rules.TARGET_SIZE_M if token.is_target else rules.LETTER_SIZE_M
        same_face = (self.normal * turn / cmath.rect(1.0, token.facing_rad)).real > 0
        could_be = token.is_target or not self.is_coloured
        return abs(offset) < _OWN_REACH * size_m and same_face and could_be


def find_marks(
    fan: Fan, kinds: Image, ranges_m: Floats, walls: Points, reach_m: float
) -> Iterator[Mark]:
    """Yield a mark for each run of sight lines that end on something other than bare wall."""
    seen = fan.sample(kinds, ranges_m)
    lines = np.flatnonzero((seen > WALL) & (ranges_m < reach_m))
    if not len(lines):
        return
    ends = fan.origin + fan.directions[lines] * ranges_m[lines]
    skipped_m = (lines[1:] - lines[:-1] - 1) * fan.step_rad * ranges_m[lines[1:]]
    jumps = abs(ends[1:] - ends[:-1]) > _JUMP_M
    for run in _split(0, len(lines), skipped_m > _LARGEST_GAP_M):
        # A plate that overhangs its wall's end also covers a little of the wall behind.
        start, stop = max(_split(*run, jumps), key=lambda part: part[1] - part[0])
        first, last = complex(ends[start]), complex(ends[stop - 1])
        middle, width_m = (first + last) / 2, abs(last - first)
        plane = fit_plane(walls, middle, max(width_m / 2, _LEAST_FIT_RADIUS_M), fan.origin)
        if plane is not None:
            yield Mark(*plane, width_m, bool((seen[lines[start:stop]] == COLOURED).any()))


def _split(start: int, stop: int, breaks_after: Mask) -> Iterator[tuple[int, int]]:
    inner = np.flatnonzero(breaks_after[start : stop - 1]) + start + 1
    return pairwise([start, *inner.tolist(), stop])


def fit_plane(
    walls: Points, near: complex, radius_m: float, camera: complex
) -> tuple[complex, complex] | None:
    """Fit a line to the hits around a point. Return the point's foot on it, and its normal."""
    hits = walls[abs(walls - near) < radius_m]
    if len(hits) < _LEAST_FIT_HITS:
        return None
    centroid = complex(hits.sum()) / len(hits)
    offsets = hits - centroid
    # Squaring doubles each offset's angle, so those to either side agree on the line's direction.
    along = cmath.rect(1.0, cmath.phase(offsets @ offsets) / 2)
    normal = along * 1j if ((camera - centroid) / along).imag > 0 else along * -1j
    return centroid + along * ((near - centroid) / along).real, normal

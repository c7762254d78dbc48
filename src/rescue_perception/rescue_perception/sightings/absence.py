"""Notices that a doubtful token is not there, so that nobody drives to look at it again."""

import cmath
import math
from collections.abc import Sequence

import numpy as np

from rescue_core.erebus_rules import LETTER_SIZE_M
from rescue_core.geometry import Pose
from rescue_core.sightings import Sighting
from rescue_core.tokens import Token
from rescue_perception.sightings.colours import UNSEEN
from rescue_perception.sightings.frame import Frame
from rescue_perception.sightings.marks import Mark

_LEAST_LETTER_PX = 6.0  # well above what is always noticed
_STEEPEST_RAD = math.radians(60)
_HIDING_M = 0.01  # a wall this far before the place hides it


def absence(frame: Frame, marks: Sequence[Mark], token: Token, pose: Pose) -> Sighting | None:
    """Return an empty sighting if the token's place is in plain view and bears no mark."""
    fan = frame.fan
    turn = cmath.rect(1.0, pose.yaw_rad)
    middle = complex(token.x_m - pose.x_m, token.y_m - pose.y_m) / turn
    normal = cmath.rect(1.0, token.facing_rad) / turn
    range_m, angle_rad = cmath.polar((fan.origin - middle) / normal)
    width_px = fan.camera.focal_px * LETTER_SIZE_M * math.cos(angle_rad) / range_m
    if abs(angle_rad) > _STEEPEST_RAD or width_px < _LEAST_LETTER_PX:
        return None
    ends = middle + normal * 1j * LETTER_SIZE_M / 2 * np.array([1, -1])
    first, stop = np.searchsorted(fan.bearings_rad, fan.bearings_to(ends)).tolist()
    if not 0 < first < stop < len(fan.bearings_rad):
        return None
    nearest_m = min(abs(ends - fan.origin)) - _HIDING_M
    in_view = (frame.ranges_m[first:stop] > nearest_m) & (frame.line_kinds[first:stop] != UNSEEN)
    if not in_view.all() or any(m.lines[0] < stop and m.lines[-1] >= first for m in marks):
        return None
    return Sighting(
        token.x_m, token.y_m, token.facing_rad, 0.0, range_m, angle_rad, 0.0, token.is_target, True
    )

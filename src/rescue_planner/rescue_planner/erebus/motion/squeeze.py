"""Steering by the live scan, where a millimetre decides and the map cannot give it."""

import numpy as np

from rescue_core.geometry import Floats, lengths
from rescue_core.scan import Scan

ENOUGH_ROOM_M = 0.003
_SWERVES_RAD = np.linspace(-0.4, 0.4, 17)
_SWERVE_COST_M_RAD = 0.002
_AHEAD_M = np.array([0.008, 0.016])
_SCAN_ERROR_M = 0.001


def roomiest_heading_rad(scan: Scan, wanted_rad: float, radius_m: float) -> float:
    """Bend a heading, given in base_link, just enough to keep the body off both sides."""
    headings_rad = wanted_rad + _SWERVES_RAD
    directions = np.column_stack((np.cos(headings_rad), np.sin(headings_rad)))
    room_m = _room_m(scan, directions[:, None] * _AHEAD_M[:, None], radius_m).mean(axis=1)
    return float(headings_rad[(room_m - _SWERVE_COST_M_RAD * abs(_SWERVES_RAD)).argmax()])


def would_touch(scan: Scan, step_m: float, radius_m: float) -> bool:
    """Whether a straight step, backward if negative, presses the body into something."""
    now_m, then_m = _room_m(scan, np.array([[0.0, 0.0], [step_m, 0.0]]), radius_m)
    return bool(then_m < min(now_m, 0.0) - _SCAN_ERROR_M)


def _room_m(scan: Scan, centres_m: Floats, radius_m: float) -> Floats:
    """Return the room round the body at each centre, up to what is enough."""
    near = scan.ranges_m < radius_m + _AHEAD_M[-1] + ENOUGH_ROOM_M + np.hypot(*scan.origin_m)
    gaps_m = lengths(centres_m[..., None, :] - scan.surface.points_m[near & ~scan.ghosts])
    return gaps_m.min(axis=-1, initial=radius_m + ENOUGH_ROOM_M) - radius_m

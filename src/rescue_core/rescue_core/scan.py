"""A full turn of a lidar, and the surfaces that it shows."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from rescue_core.geometry import Floats, Ints, Mask, dots, lengths

NORMAL_SPAN_M = 0.008  # of wall to each side of a hit; long enough to average noise away
MAX_NORMAL_SPAN_RAYS = 14
MAX_BEND_M = 0.0022  # how far a hit may lie off its neighbours' line and still count as flat
MIN_JUMP_M = 0.009  # between neighbouring hits, beyond their usual spacing: more than noise
MAX_RAY_GAPS = 4.0  # that spacing, on a wall seen at a slant
MAX_GRAZE_RAD = math.radians(78)  # from the normal; beyond it a wall looks like a jump in range
_OFF_LINE_M, _OFF_LINE_SHARE = 0.0015, 0.3  # of the step in range between two hits on a wall
_FIVE_RAYS = np.arange(-2, 3)[:, None]


@dataclass(frozen=True)
class Surface:
    """A scan's hits in `base_link`, one for each ray."""

    points_m: Floats  # smoothed where flat
    normals: Floats  # toward the lidar; the reversed ray where not flat
    flat: Mask  # false at corners, at jumps in range and without a hit


@dataclass(frozen=True)
class Scan:
    """Level ranges all round the robot, with bearings in `base_link`."""

    ranges_m: Floats  # inf where nothing is in range, NaN where the reading is invalid
    first_bearing_rad: float
    step_rad: float
    origin_m: Floats  # the lidar's x and y on the robot
    max_range_m: float = 1.0

    @property
    def directions(self) -> Floats:
        return _fan(self.first_bearing_rad, self.step_rad, len(self.ranges_m))

    @cached_property
    def hits(self) -> Mask:
        return np.isfinite(self.ranges_m)

    @cached_property
    def reach_m(self) -> Floats:
        """How far each ray is known to be clear."""
        return np.fmax(np.minimum(self.ranges_m, self.max_range_m), 0.0)

    @cached_property
    def points_m(self) -> Floats:
        """Where each ray's clear stretch ends."""
        return self.origin_m + self.directions * self.reach_m[:, None]

    @cached_property
    def ghosts(self) -> Mask:
        """Which hits hang in the air at a jump in range, because a ray met both walls.

        Such a hit lies between its neighbours, and continues the wall of neither.
        ROS's laser_filters calls this a shadow filter.
        """
        reach_m, (into_m, out_m) = self.reach_m, self._steps_m
        is_jump = abs(into_m + out_m) > MAX_RAY_GAPS * abs(self.step_rad) * reach_m + MIN_JUMP_M
        rays = np.flatnonzero(is_jump & (into_m * out_m > 0))
        five_m = np.maximum(reach_m.take(rays + _FIVE_RAYS, mode="wrap"), 1e-9)
        beside_m, beyond_m = five_m[[1, 3]], five_m[[0, 4]]
        # Along a straight wall, one over the range changes evenly from ray to ray.
        expected_m = 1 / np.maximum(2 / beside_m - 1 / beyond_m, 1e-9)
        slack_m = _OFF_LINE_M + _OFF_LINE_SHARE * abs(beside_m - beyond_m)
        ghosts = np.zeros(len(reach_m), bool)
        ghosts[rays] = (abs(five_m[2] - expected_m) > slack_m).all(axis=0)
        return ghosts

    def grazed(self) -> tuple[Ints, Floats]:
        """Return the rays that meet a wall too steeply for `surface`, and that wall's normals."""
        into_m, out_m = self._steps_m
        least_m = MAX_RAY_GAPS * abs(self.step_rad) * self.reach_m + _OFF_LINE_M
        rays = np.flatnonzero(
            (into_m * out_m > 0) & (np.minimum(abs(into_m), abs(out_m)) > least_m)
        )
        along_m = self.points_m.take(rays + 1, axis=0, mode="wrap") - self.points_m[rays - 1]
        across_m = along_m[:, ::-1] * (-1.0, 1.0) * math.copysign(1.0, self.step_rad)
        return rays, across_m / lengths(along_m)[:, None]

    def rays_toward(self, points_m: Floats) -> Ints:
        """Return the index of the ray that passes nearest to each point."""
        offsets_m = points_m - self.origin_m
        turn_rad = np.arctan2(offsets_m[..., 1], offsets_m[..., 0]) - self.first_bearing_rad
        return np.rint(turn_rad / self.step_rad).astype(np.intp) % len(self.ranges_m)

    def is_clear(self, points_m: Floats, margin_m: float = 0.0) -> Mask:
        """Return which points lie at least `margin_m` before whatever their ray hits."""
        reach_m = self.reach_m[self.rays_toward(points_m)]
        return lengths(points_m - self.origin_m) + margin_m <= reach_m

    @cached_property
    def surface(self) -> Surface:
        """Fit a short line at each hit, through the means of the hits to its left and right."""
        pad = MAX_NORMAL_SPAN_RAYS
        ray_gap_m = np.maximum(self.reach_m * abs(self.step_rad), NORMAL_SPAN_M / pad)
        span = np.maximum((NORMAL_SPAN_M / ray_gap_m).astype(np.intp), 2)
        points = self.points_m[:, 0] + 1j * self.points_m[:, 1]  # one array is quicker than two
        padded = np.concatenate((points[-pad - 1 :], points, points[:pad]))
        sums = np.cumsum(padded)
        here = np.arange(len(points)) + pad + 1
        before = (sums[here - 1] - sums[here - 1 - span]) / span
        after = (sums[here + span] - sums[here]) / span
        third = span // 3
        middle = (sums[here + third] - sums[here - 1 - third]) / (2 * third + 1)

        along = after - before
        across = along * (math.copysign(1.0, self.step_rad) * 1j) / np.maximum(abs(along), 1e-9)
        normals, smoothed_m = _as_vectors(across), _as_vectors(middle)
        bend_m = abs(dots(_as_vectors(middle - (before + after) / 2), normals))
        facing = -dots(normals, self.directions) > math.cos(MAX_GRAZE_RAD)
        # A mean taken across a jump in range would hang in the air between two walls.
        usual_m = MAX_RAY_GAPS * abs(self.step_rad) * abs(padded[1:])
        jumps = np.cumsum(abs(padded[1:] - padded[:-1]) > usual_m + MIN_JUMP_M)
        unbroken = jumps[here + span - 1] == jumps[here - span - 1]
        flat = self.hits & facing & unbroken & (bend_m < MAX_BEND_M)
        return Surface(
            np.where(flat[:, None], smoothed_m, self.points_m),
            np.where(flat[:, None], normals, -self.directions),
            flat,
        )

    @cached_property
    def _steps_m(self) -> tuple[Floats, Floats]:
        """How the range changes from the ray before to each ray, and from there to the next."""
        steps_m = np.diff(np.concatenate((self.reach_m[-1:], self.reach_m, self.reach_m[:1])))
        return steps_m[:-1], steps_m[1:]


@lru_cache
def _fan(first_bearing_rad: float, step_rad: float, count: int) -> Floats:
    bearings_rad = first_bearing_rad + step_rad * np.arange(count)
    directions = np.column_stack((np.cos(bearings_rad), np.sin(bearings_rad)))
    directions.flags.writeable = False  # every scan shares it
    return directions


def _as_vectors(numbers: np.ndarray) -> Floats:
    return numbers.view(np.float64).reshape(-1, 2)

"""Notices a wall where the pose says that no tile edge is, so the wheels must have slipped."""

import math
from collections import Counter
from collections.abc import Sequence

from rescue_core.maze.rules import FREE_BESIDE_OBSTACLE_M
from rescue_core.maze.tiles import SIDES, Side
from rescue_mapping.maze.beams import Beam
from rescue_mapping.maze.ekf import ExtendedKalmanFilter

_NEAR_M = 0.13  # further off, it may be a ramp
_AGREE_M = 0.025
_LEAST_SLIP_M = 0.05  # the EKF corrects anything less by itself
_TICKS = 4
_SPREADS = 4.0  # a wall too near by more standard deviations than this is rather an obstacle


class SlipFinder:
    def __init__(self) -> None:
        self._ticks: Counter[Side] = Counter()

    def find(self, beams: Sequence[Beam], ekf: ExtendedKalmanFilter) -> tuple[Side, float] | None:
        """Return how far the pose must move towards a side. Two sensors must agree for a while."""
        lattice = ekf.lattice
        for side in SIDES:
            near = [b for b in beams if b.side is side and b.is_square and b.range_m < _NEAR_M]
            errors_m = [-math.remainder(beam.excess_m, lattice.tile_m) for beam in near]
            is_flat = len(errors_m) > 1 and max(errors_m) - min(errors_m) < _AGREE_M
            error_m = sum(errors_m) / len(errors_m) if is_flat else 0.0
            deepest_obstacle_m = lattice.tile_m - FREE_BESIDE_OBSTACLE_M
            is_obstacle = _SPREADS * ekf.spread_m(side) < error_m < deepest_obstacle_m
            is_off = abs(error_m) > _LEAST_SLIP_M and not is_obstacle
            self._ticks[side] = (self._ticks[side] + 1) * is_off
            if self._ticks[side] >= _TICKS:
                self._ticks.clear()
                return side, error_m
        return None

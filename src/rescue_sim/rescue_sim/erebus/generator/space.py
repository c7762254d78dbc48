"""The configuration space: where a robot's centre can be. Whatever would split it is refused."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from ..worlds.model import TILE_M
from ..worlds.solids import WALL_THICKNESS_M, Array
from .plan import HALF_TILE_M, Plan

CELL_M = 0.0025
CLEARANCE_M = 0.04  # the robot's radius is 0.037; the rest covers the grid's coarseness
SUBCELL_BITS = 4
_AWKWARD_CLEARANCE_M = 0.0385


class Space:
    """A grid of free cells, always in one piece, with every landmark and a view of each wall."""

    def __init__(self, plan: Plan) -> None:
        per_tile = round(TILE_M / CELL_M)
        self._free = np.zeros((plan.rows * per_tile + 1, plan.columns * per_tile + 1), np.uint8)
        for column, row in plan.areas:
            top, left = row * per_tile, column * per_tile
            self._free[top : top + per_tile + 1, left : left + per_tile + 1] = 1
        self._clearance_m = _AWKWARD_CLEARANCE_M if plan.is_awkward else CLEARANCE_M
        self._open = self._free.copy()  # where nothing blocks the view
        walls = [np.multiply(edge, HALF_TILE_M) for edge in sorted(plan.walls)]
        _stamp(self._free, walls, False, self._clearance_m)
        _stamp(self._open, walls, False, 0.0)
        self.landmarks: list[Array] = []
        self._views: list[Array] = []  # for each inner wall, a point on either side of it

    def is_free(self, point: Array) -> bool:
        """Say whether the robot can stand at a point."""
        return _is_free(self._free, point)

    def is_in_sight(self, point: Array, eye: Array) -> bool:
        return all(_is_free(self._open, between) for between in np.linspace(point, eye, 30))

    def try_add(self, outlines: Sequence[Array], filled: bool = False) -> bool:
        """Add walls, given by their middle lines, or filled shapes; say whether they fitted."""
        free = self._free.copy()
        _stamp(free, outlines, filled, self._clearance_m)
        views = self._views + ([] if filled else [_views_of(line) for line in outlines])
        if not all(_is_free(free, point) for point in self.landmarks):
            return False
        if not all(_is_free(free, front) or _is_free(free, back) for front, back in views):
            return False
        labels, _ = cv2.connectedComponents(free, connectivity=4)
        if labels != 2:  # the blocked cells are one label
            return False
        self._free, self._views = free, views
        _stamp(self._open, outlines, filled, 0.0)
        return True


def _views_of(line: Array) -> Array:
    x, z = line[-1] - line[0]
    across = np.array([-z, x]) / np.hypot(x, z) * HALF_TILE_M
    middle = np.median(line, axis=0)
    return np.array([middle + across, middle - across])


def _is_free(free: NDArray[np.uint8], point: Array) -> bool:
    column, row = round(point[0] / CELL_M), round(point[1] / CELL_M)
    return 0 <= row < free.shape[0] and 0 <= column < free.shape[1] and bool(free[row, column])


def _stamp(free: NDArray[np.uint8], outlines: Sequence[Array], filled: bool, by_m: float) -> None:
    reach_m = by_m + (0.0 if filled else WALL_THICKNESS_M / 2)
    cells = [np.round(line / CELL_M * 2**SUBCELL_BITS).astype(np.int32) for line in outlines]
    cv2.polylines(free, cells, filled, 0, max(round(2 * reach_m / CELL_M), 1), shift=SUBCELL_BITS)
    if filled:
        cv2.fillPoly(free, cells, 0, shift=SUBCELL_BITS)

"""Layers of cells that grow in any direction as the robot explores."""

import numpy as np

from rescue_core.geometry import Floats
from rescue_core.grid import UNKNOWN, GridFrame

CELL_M = 0.005  # centres are multiples of this, so the faces of straight walls run through them
BLOCK_CELLS = 24  # the canvas grows by whole tiles
NO_ROW = -1


def box_of(points_m: Floats) -> Floats:
    """Return the lowest and the highest corner. NumPy is slow to reduce along a long first axis."""
    x_m, y_m = points_m.T
    return np.array([[x_m.min(), y_m.min()], [x_m.max(), y_m.max()]])


class Canvas:
    """The arrays behind the occupancy grid, which all share one frame."""

    def __init__(self, centre_m: Floats) -> None:
        block_m = BLOCK_CELLS * CELL_M
        first_centre_m = np.floor(centre_m / block_m) * block_m
        self.frame = GridFrame(first_centre_m, CELL_M, (BLOCK_CELLS, BLOCK_CELLS))
        self.swept = np.full(self.frame.shape, UNKNOWN, np.int8)  # FREE once a ray has crossed it
        self.searched = np.zeros(self.frame.shape, bool)  # the wall behind this cell was looked at
        self.wall_rows = np.full(self.frame.shape, NO_ROW, np.int32)  # into a FaceTable

    def cover(self, points_m: Floats, margin_m: float) -> None:
        """Grow until the points lie inside, with room round them."""
        corners_m = box_of(points_m) + np.array([[-margin_m], [margin_m]])
        low, high = (corners_m - self.frame.first_centre_m) / CELL_M
        beyond = np.array([-low, high - self.frame.shape[::-1] + 1])
        if beyond.max() <= 0:
            return
        before, after = np.ceil(np.maximum(beyond, 0) / BLOCK_CELLS).astype(int) * BLOCK_CELLS
        padding = ((before[1], after[1]), (before[0], after[0]))
        self.swept = np.pad(self.swept, padding, constant_values=UNKNOWN)
        self.searched = np.pad(self.searched, padding)
        self.wall_rows = np.pad(self.wall_rows, padding, constant_values=NO_ROW)
        height, width = self.swept.shape
        self.frame = GridFrame(self.frame.first_centre_m - before * CELL_M, CELL_M, (height, width))

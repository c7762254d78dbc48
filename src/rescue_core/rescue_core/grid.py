"""The robot's map of the field, as the mapping nodes hand it to the others."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rescue_core.geometry import Floats, Ints, Mask

UNKNOWN, FREE, OCCUPIED = -1, 0, 100


@dataclass(frozen=True)
class GridFrame:
    """Places an array in the map frame. Rows run north and columns east."""

    first_centre_m: Floats  # of cell (0, 0)
    cell_m: float
    shape: tuple[int, int]

    def cells_at(self, points_m: Floats) -> tuple[Ints, Ints]:
        """Return the rows and columns under the points; those outside get the nearest border."""
        offsets_m = np.subtract(points_m, self.first_centre_m, order="F")  # quick for many points
        cells = np.rint(offsets_m / self.cell_m).astype(np.intp)
        np.maximum(cells, 0, out=cells)
        rows, columns = self.shape
        return np.minimum(cells[..., 1], rows - 1), np.minimum(cells[..., 0], columns - 1)

    def centres_m(self, rows: Ints, columns: Ints) -> Floats:
        return self.first_centre_m + np.stack((columns, rows), axis=-1) * self.cell_m

    def window(self, centre_m: Floats, reach_m: float) -> tuple[slice, slice]:
        """Return the slices of the square that reaches so far round a point."""
        rows, columns = self.cells_at(centre_m + np.array([[-reach_m], [reach_m]]))
        return slice(rows[0], rows[1] + 1), slice(columns[0], columns[1] + 1)

    def slices_of(self, inner: "GridFrame") -> tuple[slice, slice]:
        """Return where a smaller frame with the same cells lies in this one."""
        row, column = self.cells_at(inner.first_centre_m)
        return slice(row, row + inner.shape[0]), slice(column, column + inner.shape[1])


@dataclass(frozen=True)
class Grid:
    frame: GridFrame
    cells: NDArray[np.int8]  # UNKNOWN, FREE or OCCUPIED


@dataclass(frozen=True)
class Walls:
    """Points on the faces of walls and obstacles, placed more finely than a grid cell."""

    points_m: Floats  # N x 2
    normals: Floats  # outward
    searched: Mask  # a camera has seen this spot well enough to notice a token
    low: Mask  # on an obstacle that the lidar's main layer passes over


def walls_of(grid: Grid) -> Walls:
    """Estimate the faces from the cells alone. No camera's view is known, so none is asked for."""
    padded = np.pad(grid.cells, 1, constant_values=UNKNOWN)
    sides = padded[1:-1, 2:], padded[1:-1, :-2], padded[2:, 1:-1], padded[:-2, 1:-1]
    is_inside = np.logical_and.reduce([side == OCCUPIED for side in sides])
    rows, columns = np.nonzero((grid.cells == OCCUPIED) & ~is_inside)
    east, west, north, south = (1.0 * (side[rows, columns] == FREE) for side in sides)
    normals = np.column_stack((east - west, north - south))
    normals /= np.maximum(np.hypot(*normals.T), 1)[:, None]
    searched = np.ones(len(rows), np.bool_)
    return Walls(grid.frame.centres_m(rows, columns), normals, searched, ~searched)

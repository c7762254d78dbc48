"""Wall faces as the mean of the lidar's hits in each cell: far finer than the cell itself."""

import numpy as np

from rescue_core.geometry import Floats, Ints, Mask, lengths
from rescue_mapping.erebus.occupancy_grid.canvas import CELL_M, NO_ROW, Canvas

HIT_EVIDENCE = 2
MAX_EVIDENCE = 8  # this many scans that see through a face remove it
_FIRST_CAPACITY = 4096


class FaceTable:
    """One row for each cell that was ever hit. The canvas says which row a cell has."""

    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        self._count = 0
        self._sums = np.zeros((_FIRST_CAPACITY, 5))  # weight; x, y and the normal times weight
        self._evidence = np.zeros(_FIRST_CAPACITY, np.int8)
        self._changed = np.zeros(_FIRST_CAPACITY, bool)
        self._faces = np.zeros((_FIRST_CAPACITY, 4))  # x, y and the normal
        self._strongest = np.zeros(_FIRST_CAPACITY, bool)

    def add_hits(
        self, points_m: Floats, normals: Floats, weights: Floats, flat: Mask | bool = True
    ) -> None:
        """A hit that is on no flat stretch may be a ghost, so a second scan must confirm it."""
        rows = self._rows_for(points_m)
        for column, values in enumerate((1.0, *points_m.T, *normals.T)):
            np.add.at(self._sums[:, column], rows, weights * values)
        evidence = self._evidence[rows] + np.where(flat, HIT_EVIDENCE, 1)
        np.maximum.at(self._evidence, rows, np.minimum(evidence, MAX_EVIDENCE).astype(np.int8))
        self._changed[rows] = True

    def see_through(self, window: tuple[slice, slice], clear: Mask) -> None:
        """Doubt the faces in cells that a scan found clear, and forget them in the end."""
        rows = self._canvas.wall_rows[window][clear]
        rows = rows[rows != NO_ROW]
        self._evidence[rows] = np.maximum(self._evidence[rows] - 1, 0)
        self._sums[rows[self._evidence[rows] == 0]] = 0.0

    def faces(self) -> tuple[Floats, Floats]:
        """Return the points and their normals."""
        self._refresh(np.flatnonzero(self._changed & (self._evidence > 0)))
        self._changed[:] = False
        faces = self._faces.compress(self._strongest & (self._evidence >= HIT_EVIDENCE), axis=0)
        return faces[:, :2], faces[:, 2:]

    def _refresh(self, rows: Ints) -> None:
        """Noise smears a face over the cells before and behind it: keep the strongest only."""
        weights = self._sums[rows, 0]
        points_m = self._sums[rows, 1:3] / weights[:, None]
        normals = self._sums[rows, 3:] / np.maximum(lengths(self._sums[rows, 3:]), 1e-12)[:, None]
        self._faces[rows] = np.hstack((points_m, normals))
        self._strongest[rows] = True
        for side_m in (-CELL_M, CELL_M):
            beside = self._canvas.frame.cells_at(points_m + side_m * normals)
            rivals = self._canvas.wall_rows[beside]
            same_way = np.einsum("ij,ij->i", self._sums[rivals, 3:], normals) > 0
            contest = (rivals != NO_ROW) & (rivals != rows) & same_way
            loses = self._sums[rivals, 0] > weights
            self._strongest[rows[contest & loses]] = False
            self._strongest[rivals[contest & ~loses & ~self._changed[rivals]]] = False

    def _rows_for(self, points_m: Floats) -> Ints:
        cells = self._canvas.frame.cells_at(points_m)
        index = self._canvas.wall_rows
        is_new = index[cells] == NO_ROW
        if is_new.any():
            fresh = np.unique(np.ravel_multi_index(cells, index.shape)[is_new])
            index.flat[fresh] = self._count + np.arange(len(fresh))
            self._count += len(fresh)
            if self._count > len(self._sums):
                self._double_capacity()
        return index[cells].astype(np.intp)

    def _double_capacity(self) -> None:
        def doubled(column: np.ndarray) -> np.ndarray:
            return np.concatenate((column, np.zeros_like(column)))

        self._sums, self._faces = doubled(self._sums), doubled(self._faces)
        self._evidence = doubled(self._evidence)
        self._changed, self._strongest = doubled(self._changed), doubled(self._strongest)

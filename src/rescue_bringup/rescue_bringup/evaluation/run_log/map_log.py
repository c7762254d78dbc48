"""Keeps the history of an occupancy grid as its changes, which are few."""

import numpy as np
from numpy.typing import NDArray

from rescue_core.geometry import Mask
from rescue_core.grid import FREE, OCCUPIED, UNKNOWN, Grid, GridFrame

from .model import Stroke


class MapLog:
    """Painting the strokes in order gives each grid that was added."""

    def __init__(self) -> None:
        self.strokes: list[Stroke] = []
        self.last: Grid | None = None

    def add(self, time_s: float, grid: Grid) -> None:
        if not grid.cells.size:
            return
        last = self.last or Grid(grid.frame, np.full_like(grid.cells, UNKNOWN))
        frame = _covering(last.frame, grid.frame)  # a map may grow, or start afresh
        before, after = _laid_on(frame, last), _laid_on(frame, grid)
        changed = before != after
        for value in (UNKNOWN, FREE, OCCUPIED):
            if (cells := changed & (after == value)).any():
                runs = _runs(cells)
                self.strokes.append(Stroke(time_s, value, frame.cell_m, frame.first_centre_m, runs))
        self.last = grid


def _covering(one: GridFrame, other: GridFrame) -> GridFrame:
    first_m = np.minimum(one.first_centre_m, other.first_centre_m)
    ends_m = [f.first_centre_m + np.multiply(f.shape[::-1], f.cell_m) for f in (one, other)]
    columns, rows = np.rint((np.maximum(*ends_m) - first_m) / other.cell_m).astype(int).tolist()
    return GridFrame(first_m, other.cell_m, (rows, columns))


def _laid_on(frame: GridFrame, grid: Grid) -> NDArray[np.int8]:
    if frame.shape == grid.frame.shape:
        return grid.cells
    cells = np.full(frame.shape, UNKNOWN, np.int8)
    cells[frame.slices_of(grid.frame)] = grid.cells
    return cells


def _runs(cells: Mask) -> NDArray[np.int32]:
    rows, columns = np.divmod(np.flatnonzero(cells), cells.shape[1])
    is_first = np.append(True, (rows[1:] != rows[:-1]) | (columns[1:] != columns[:-1] + 1))
    firsts = np.flatnonzero(is_first)
    lengths = np.diff(firsts, append=len(rows))
    return np.column_stack((rows[firsts], columns[firsts], lengths)).astype(np.int32)

"""What the lidar found, in the matrix's frame."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rescue_core.geometry import Floats, Mask
from rescue_core.grid import FREE, Grid, Walls
from rescue_mapping.erebus.matrix.frame import CELL_M, QUARTER_M, MatrixFrame

# Spots in a quarter tile, out of reach of a scan that strays into the walls round it.
_SPOTS_M = np.stack(np.meshgrid(*[np.linspace(0.015, 0.045, 4)] * 2), axis=-1).reshape(-1, 2)
MIN_FREE_SPOTS = 2
_PROBES_M = np.array([-0.015, 0.0, 0.015])  # along a half wall


@dataclass(frozen=True, eq=False)
class Survey:
    """The occupancy grid and the wall faces, looked up by the matrix's places."""

    frame: MatrixFrame
    grid: Grid
    places_m: Floats  # on the faces of walls and obstacles
    normals: Floats  # outward; zero on a low obstacle

    @classmethod
    def of(cls, frame: MatrixFrame, grid: Grid, walls: Walls) -> "Survey":
        return cls(frame, grid, frame.places_m(walls.points_m), frame.directions(walls.normals))

    def is_free(self, places_m: Floats) -> Mask:
        points_m = self.frame.points_m(places_m)
        cells = self.grid.frame.cells_at(points_m)
        on_grid = abs(self.grid.frame.centres_m(*cells) - points_m) < self.grid.frame.cell_m
        return np.asarray((self.grid.cells[cells] == FREE) & on_grid[..., 0] & on_grid[..., 1])

    @cached_property
    def quarter_spots_m(self) -> Floats:
        """Rows x columns of quarter tiles x a few places spread over each."""
        corners_m = np.moveaxis(np.indices(self.frame.quarters), 0, -1) * QUARTER_M
        return np.asarray(corners_m[:, :, None] + _SPOTS_M)

    @cached_property
    def hidden_edges(self) -> Mask:
        """The places for a half wall, as matrix cells, where the lidar saw no opening."""
        hidden = np.zeros(self.frame.shape, bool)
        edges = np.argwhere(np.indices(hidden.shape).sum(axis=0) % 2)
        probes_m = edges[:, None] * CELL_M + (edges % 2)[:, None] * _PROBES_M[:, None]
        hidden[tuple(edges.T)] = ~self.is_free(probes_m).any(axis=1)
        return hidden

    @cached_property
    def seen_quarters(self) -> Mask:
        """Which quarter tiles the lidar has looked into."""
        return np.asarray(self.is_free(self.quarter_spots_m).sum(axis=2) >= MIN_FREE_SPOTS)

"""Places the matrix in the map frame."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from rescue_core.erebus.rules import TILE_M, TileLattice
from rescue_core.geometry import Floats, Ints, Mask

CELLS_PER_TILE = 4
CELL_M = TILE_M / CELLS_PER_TILE
QUARTER_M = TILE_M / 2  # the side of a quarter tile, a half wall's length and a curve's radius


@dataclass(frozen=True, eq=False)
class MatrixFrame:
    """Whole tiles, with rows running south and columns east.

    A "place" is (south, east) in metres from the north-west corner, so it divides into indices.
    In the matrix, even-even cells are vertices, odd-odd ones quarter tiles and the rest edges.
    """

    north_west_m: Floats
    tiles: tuple[int, int]  # rows, columns

    @classmethod
    def around(cls, points_m: Floats, lattice: TileLattice) -> "MatrixFrame":
        """Cover the points, with a spare tile on every side."""
        west, south = lattice.tiles_at(points_m.min(axis=0)) - 1
        east, north = lattice.tiles_at(points_m.max(axis=0)) + 1
        corner_m = lattice.centres_m(np.array([west, north])) + np.array([-QUARTER_M, QUARTER_M])
        return cls(corner_m, (int(north - south + 1), int(east - west + 1)))

    @property
    def quarters(self) -> tuple[int, int]:
        return 2 * self.tiles[0], 2 * self.tiles[1]

    @property
    def shape(self) -> tuple[int, int]:
        return CELLS_PER_TILE * self.tiles[0] + 1, CELLS_PER_TILE * self.tiles[1] + 1

    def places_m(self, points_m: Floats) -> Floats:
        return self.directions(points_m - self.north_west_m)

    def points_m(self, places_m: Floats) -> Floats:
        return self.north_west_m + places_m[..., ::-1] * (1.0, -1.0)

    def tiles_at(self, points_m: Floats) -> Ints:
        return (self.places_m(points_m) // TILE_M).astype(np.intp)

    @staticmethod
    def directions(vectors: Floats) -> Floats:
        """Turn (x, y) in the map frame into (south, east)."""
        return np.asarray(vectors[..., ::-1] * (-1.0, 1.0))


def by_quarter(tiles: Mask) -> Mask:
    """Give each quarter tile its tile's value."""
    return tiles.repeat(2, axis=0).repeat(2, axis=1)


def by_tile(quarters: Ints) -> Ints:
    """Give each tile the sum of its quarters."""
    return quarters[::2, ::2] + quarters[::2, 1::2] + quarters[1::2, ::2] + quarters[1::2, 1::2]


def by_cell(tiles: Mask) -> Mask:
    """Return the matrix cells that these tiles cover, with their borders."""
    centres = np.zeros(CELLS_PER_TILE * np.array(tiles.shape) + 1, bool)
    centres[2::CELLS_PER_TILE, 2::CELLS_PER_TILE] = tiles
    return np.asarray(ndimage.maximum_filter(centres, size=CELLS_PER_TILE + 1))

"""Writes walls, floors and tokens in Erebus's symbols, with the quirks of its answer key."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from rescue_core.erebus.floor import Floor
from rescue_core.erebus.rules import TILE_M
from rescue_core.geometry import Floats, Ints, Mask
from rescue_mapping.erebus.matrix.frame import CELL_M, CELLS_PER_TILE, QUARTER_M, by_cell
from rescue_mapping.erebus.matrix.walls import Layout

Cells = NDArray[np.object_]

EMPTY, WALL, START, OBSTACLE, AREA_4 = "0", "1", "5", "x", "*"
FLOOR_SYMBOLS = {
    Floor.PLAIN: EMPTY,
    Floor.HOLE: "2",
    Floor.SWAMP: "3",
    Floor.CHECKPOINT: "4",
    Floor.PASSAGE_1_2: "b",
    Floor.PASSAGE_1_3: "y",
    Floor.PASSAGE_1_4: "g",
    Floor.PASSAGE_2_3: "p",
    Floor.PASSAGE_2_4: "o",
    Floor.PASSAGE_3_4: "r",
    Floor.CONTACT: "k",
}
CENTRE_CELL_REACH_M = 0.02  # a token this near the middle of a tile's side takes the middle cell


def wall_cells(layout: Layout) -> Cells:
    """Write the walls. A curve counts as its two edges, less the corner that it rounds off.

    Erebus writes tile by tile, down each column, and a tile's curves after its straight walls.
    The last write wins, which matters where another wall touches a rounded corner.
    """
    straight = layout.straight
    walls = straight.copy()
    walls[::2, ::2] = ndimage.binary_dilation(straight)[::2, ::2]
    written = np.full(straight.shape, -1)  # when each vertex was last made a wall
    edges = np.argwhere(straight)
    along = edges % 2
    owners = edges - along[:, ::-1]  # a tile holds its south and east walls
    for ends in (edges - along, edges + along):
        np.maximum.at(written, tuple(ends.T), _turn_of(owners, straight.shape, is_curve=False))

    turns = _turn_of(layout.curves, straight.shape, is_curve=True)
    for flip in ((1, 0), (0, 1), (1, -1), (-1, 1)):
        cells = tuple((layout.curves + layout.corners * flip).T)
        walls[cells] = True
        np.maximum.at(written, cells, turns)
    corners = layout.curves + layout.corners
    walls[tuple(corners[written[tuple(corners.T)] < turns].T)] = False
    return np.where(walls, WALL, EMPTY).astype(object)


def _turn_of(quarters: Ints, shape: tuple[int, ...], is_curve: bool) -> Ints:
    """Return a number that grows with the time at which Erebus writes into these quarter tiles."""
    tiles, halves = np.divmod(quarters // 2, 2)
    stage = 1 + 2 * halves[:, 0] + halves[:, 1] if is_curve else 0
    return np.asarray(5 * (tiles[:, 1] * shape[0] + tiles[:, 0]) + stage)


def write_floor(cells: Cells, tile: Ints, symbol: str) -> None:
    row, column = CELLS_PER_TILE * tile
    cells[row + 1 : row + 4 : 2, column + 1 : column + 4 : 2] = symbol


def write_token(cells: Cells, place_m: Floats, normal: Floats, code: str, straight: bool) -> None:
    """Write a token over its wall, or after the tokens that are there already."""
    tile, inside_m = np.divmod(place_m, TILE_M)
    from_centre_m = inside_m - QUARTER_M
    if straight:
        across = int(abs(normal).argmax())
        steps = np.sign(from_centre_m) * (abs(from_centre_m) > CENTRE_CELL_REACH_M)
        steps[across] = 2 * np.rint(from_centre_m[across] / QUARTER_M)
    else:
        steps = np.sign(from_centre_m) * (2 * (abs(from_centre_m[0]) > CELL_M), 1)
    cell = tuple((CELLS_PER_TILE * tile + 2 + steps).astype(np.intp))
    cells[cell] = code if cells[cell] in (EMPTY, WALL) else cells[cell] + code


def write_area_4(cells: Cells, tiles: Mask) -> None:
    cells[by_cell(tiles)] = AREA_4

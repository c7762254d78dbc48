"""Draws one level of the tile map as an occupancy grid, for RViz and other ROS tools."""

import numpy as np

from rescue_core.grid import FREE, OCCUPIED, UNKNOWN, Grid, GridFrame
from rescue_core.maze.tiles import USUAL_LATTICE, Bit, Floor, Lattice, Side, TileMap

_CELL_M = 0.02  # a wall is one cell thick. The cells stay in place as the measured pitch changes
_WHOLE = slice(None)
_EDGES: dict[Side, tuple[int | slice, int | slice]] = {
    Side.NORTH: (-1, _WHOLE),
    Side.EAST: (_WHOLE, -1),
    Side.SOUTH: (0, _WHOLE),
    Side.WEST: (_WHOLE, 0),
}
# The map knows only an obstacle's side, so it is drawn there in a usual size.
_LOW, _MIDDLE, _HIGH = slice(None, 4), slice(5, -5), slice(-4, None)
_OBSTACLES = {
    Side.NORTH: (_HIGH, _MIDDLE),
    Side.EAST: (_MIDDLE, _HIGH),
    Side.SOUTH: (_LOW, _MIDDLE),
    Side.WEST: (_MIDDLE, _LOW),
}


def occupancy_grid(tiles: TileMap, level: int, lattice: Lattice = USUAL_LATTICE) -> Grid:
    """Where tiles lie above one another, the one nearest to `level` is drawn."""
    farthest_first = sorted(tiles.records, key=lambda tile: -abs(tile.level - level))
    shown = {
        tile[:2]: tile
        for tile in farthest_first
        if tiles.has(tile, Bit.VISITED) or tiles.floor(tile) is Floor.BLACK
    }
    edges_m = (np.array(list(shown))[:, None] + [[-0.5], [0.5]]) * lattice.tile_m
    corners = np.floor(edges_m / _CELL_M).astype(int)  # of each tile: the lowest and the highest
    first = corners.min(axis=(0, 1))
    width, height = corners.max(axis=(0, 1)) - first + 1
    cells = np.full((height, width), UNKNOWN, np.int8)
    for tile, ((left, bottom), (right, top)) in zip(shown.values(), corners - first, strict=True):
        square = cells[bottom : top + 1, left : right + 1]
        square[square == UNKNOWN] = FREE
        if tiles.floor(tile) is Floor.BLACK:
            square[:] = OCCUPIED
        if (obstacle := tiles.obstacle_side(tile)) is not None:
            square[_OBSTACLES[obstacle]] = OCCUPIED
        for side, edge in _EDGES.items():
            if tiles.has_wall(tile, side):
                square[edge] = OCCUPIED
    return Grid(GridFrame((first + 0.5) * _CELL_M, _CELL_M, cells.shape), cells)

"""Builds the whole matrix from the robot's maps."""

from collections.abc import Sequence

import numpy as np

from rescue_core.erebus.floor import Floor, FloorTiles
from rescue_core.erebus.rules import TILE_M, TileLattice
from rescue_core.erebus.tokens import Token
from rescue_core.geometry import unit_vector
from rescue_core.grid import Grid, Walls
from rescue_mapping.erebus.matrix import notation
from rescue_mapping.erebus.matrix.areas import find_area_4
from rescue_mapping.erebus.matrix.frame import CELLS_PER_TILE, MatrixFrame
from rescue_mapping.erebus.matrix.hidden import with_hidden_walls
from rescue_mapping.erebus.matrix.notation import Cells
from rescue_mapping.erebus.matrix.shapes import find_shapes
from rescue_mapping.erebus.matrix.survey import Survey
from rescue_mapping.erebus.matrix.walls import Layout, find_walls

MIN_P_REAL = 0.5
MAX_TOKEN_OFF_WALL_M = 0.02  # from its centre line
# Erebus scores 0 if its answer overhangs the submission by more than the submission's own size.
# Centred in this many tiles, even a single tile is safe on a field of 25 by 25.
MIN_SIDE_TILES = 17


def build_matrix(
    lattice: TileLattice, grid: Grid, walls: Walls, floor: FloorTiles, tokens: Sequence[Token]
) -> Cells:
    """Return the matrix to submit, as a 2-D array of strings with the north row first."""
    tokens = [token for token in tokens if token.p_real > MIN_P_REAL]
    token_points_m = [token.position_m for token in tokens]
    known_m = np.vstack((lattice.start_m, walls.points_m, floor.centres_m, *token_points_m))
    frame = MatrixFrame.around(known_m, lattice)
    start = frame.tiles_at(lattice.start_m)
    floors = np.full(frame.tiles, int(Floor.PLAIN))
    floors[tuple(frame.tiles_at(floor.centres_m).T)] = floor.kinds

    survey = Survey.of(frame, grid, walls)
    layout = with_hidden_walls(find_walls(survey), survey)
    shapes = find_shapes(survey, layout)
    area_4 = find_area_4(survey, layout, shapes, floors, start)

    cells = notation.wall_cells(layout)
    for tile in np.argwhere(floors != Floor.PLAIN):
        notation.write_floor(cells, tile, notation.FLOOR_SYMBOLS[floors[tuple(tile)]])
    _write_tokens(cells, frame, layout, tokens)
    for shape in shapes:
        notation.write_floor(cells, (shape.centre_m // TILE_M).astype(np.intp), notation.OBSTACLE)
    notation.write_area_4(cells, area_4)
    notation.write_floor(cells, start, notation.START)  # last: without it the map scores nothing
    return padded(cells)


def _write_tokens(cells: Cells, frame: MatrixFrame, layout: Layout, tokens: list[Token]) -> None:
    tokens = sorted(tokens, key=lambda token: (-token.y_m, token.x_m))
    places_m = frame.places_m(np.reshape([token.position_m for token in tokens], (-1, 2)))
    straight_m, curve_m = layout.distances_m(places_m)
    on_straight = straight_m < np.minimum(curve_m, MAX_TOKEN_OFF_WALL_M)
    for token, place_m, straight in zip(tokens, places_m, on_straight, strict=True):
        normal = frame.directions(unit_vector(token.facing_rad))
        notation.write_token(cells, place_m, normal, token.code, straight)


def padded(cells: Cells) -> Cells:
    """Surround a matrix with empty tiles, until it is large enough to be scored."""
    short_tiles = np.maximum(MIN_SIDE_TILES - np.array(cells.shape) // CELLS_PER_TILE, 0)
    rows, columns = CELLS_PER_TILE * ((short_tiles + 1) // 2)
    larger = np.full(np.add(cells.shape, (2 * rows, 2 * columns)), notation.EMPTY, object)
    larger[rows : rows + cells.shape[0], columns : columns + cells.shape[1]] = cells
    return larger

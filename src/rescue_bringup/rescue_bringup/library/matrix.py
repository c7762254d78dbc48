"""Makes the map matrix from tiles or from an occupancy grid, and scores one against a world."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from rescue_core.erebus.rules import SEASONS, TILE_M
from rescue_core.erebus.sightings import codes_of
from rescue_core.erebus.tokens import Token
from rescue_core.errors import InputError
from rescue_mapping.erebus.matrix import notation
from rescue_mapping.erebus.matrix.builder import build_matrix, padded
from rescue_mapping.erebus.matrix.frame import CELLS_PER_TILE
from rescue_mapping.erebus.matrix.walls import Layout

from . import inputs
from .grid import FLOORS, Floors, OccupancyGrid, floor_tiles, snapshot_of
from .tiles import STEPS, Key, Tile, check_tiles
from .tokens import WallToken

Matrix = list[list[str]]

_CODES = {code: code for code in (*codes_of(is_target=False), *codes_of(is_target=True))}
_SYMBOLS = {name: notation.FLOOR_SYMBOLS[floor] for name, floor in FLOORS.items()}
_SYMBOLS |= {"start": notation.START, "obstacle": notation.OBSTACLE, "area_4": notation.AREA_4}
_MOST_TILES_ACROSS = 200


def matrix_of_tiles(tiles: Mapping[Key, Tile]) -> Matrix:
    """Return the matrix of a maze with whole walls. The keys are (column, row), from anywhere."""
    check_tiles(tiles)
    if sum(tile.floor == "start" for tile in tiles.values()) != 1:
        raise InputError("exactly one tile must have the floor 'start', or the map scores nothing")
    places = np.array(list(tiles))
    places = (places - places.min(axis=0))[:, ::-1]
    if places.max() >= _MOST_TILES_ACROSS:
        raise InputError(f"the tiles lie more than {_MOST_TILES_ACROSS} columns or rows apart")
    placed = list(zip(places, tiles.values(), strict=True))
    cells = notation.wall_cells(_layout(placed, places.max(axis=0) + 1))
    area_4 = np.zeros(places.max(axis=0) + 1, bool)
    for place, tile in placed:
        notation.write_floor(cells, place, inputs.chosen(tile.floor, _SYMBOLS, "floor"))
        area_4[tuple(place)] = tile.floor == "area_4"
        for side, code in tile.tokens.items():
            step = np.array(inputs.chosen(side, STEPS, "side"))
            on_wall_m = (place + 0.5 + 0.45 * step) * TILE_M
            notation.write_token(cells, on_wall_m, -step, inputs.chosen(code, _CODES, "code"), True)
    notation.write_area_4(cells, area_4)
    return list(padded(cells).tolist())


def matrix_of_grid(
    grid: OccupancyGrid, floors: Floors | None = None, tokens: Iterable[WallToken] = ()
) -> Matrix:
    """Return the matrix with half walls, curves, obstacles and Area 4, as our own robot sends."""
    lattice, cells, walls = snapshot_of(grid)
    inputs.check_type(tokens, Iterable, "the tokens must be a list, such as finder.tokens")
    ours = [*map(_token_from, tokens)]
    matrix = build_matrix(lattice, cells, walls, floor_tiles(floors or {}, lattice), ours)
    return list(matrix.tolist())


def score_matrix(
    matrix: Sequence[Sequence[object]], world_file: Path | str, season: int | None = None
) -> float:
    """Return the share of cells that the referee would count as right, from 0 to 1."""
    # Only here, so that a controller which uses the other calls never loads the simulator.
    from rescue_sim.erebus.referee.answer import answer_matrix
    from rescue_sim.erebus.referee.scorer import score_map
    from rescue_sim.erebus.worlds.loader import load_world

    if season is not None:
        inputs.chosen(season, SEASONS, "season")
    cells = np.array(matrix, object)
    if cells.ndim != 2 or not cells.size:
        raise InputError("a matrix must be a list of rows: lists that all have the same length")
    for cell in cells.flat:  # the referee would read 5.0 as "5.0", and find no start tile
        inputs.check_type(cell, str | int | np.integer, "a cell must be a string or a whole number")
    world = load_world(inputs.path_from(world_file, "the world"), season)
    score = score_map(answer_matrix(world), cells.astype(str).tolist())
    return score.correctness if score else 0.0


def _token_from(token: WallToken) -> Token:
    inputs.check_type(token, WallToken, "each token must be one of a TokenFinder's tokens")
    pose = inputs.pose_from((token.x, token.z, token.yaw))
    return Token(token.id, *pose, token.code, token.p_real, 1.0)


def _layout(placed: Sequence[tuple[np.ndarray, Tile]], shape: np.ndarray) -> Layout:
    """Each wall is two half walls."""
    straight = np.zeros(CELLS_PER_TILE * shape + 1, bool)
    for place, tile in placed:
        for side in tile.walls:
            step = np.array(STEPS[side])
            middle = CELLS_PER_TILE * place + 2 + 2 * step
            straight[tuple(middle + step[::-1])] = straight[tuple(middle - step[::-1])] = True
    no_curves = np.empty((0, 2), np.intp)
    return Layout(straight, no_curves, no_curves)

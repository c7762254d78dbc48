"""A team's own grid of whole tiles and walls, and the cheapest way across it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import lil_matrix
from scipy.sparse.csgraph import dijkstra

from rescue_core.erebus.rules import FIRST_SWAMP_FACTOR
from rescue_core.errors import InputError

from . import inputs
from .grid import FLOORS

Key = tuple[int, int]  # a tile's column and row

STEPS = {"N": (-1, 0), "E": (0, 1), "S": (1, 0), "W": (0, -1)}  # in rows and columns
_OPPOSITES = dict(zip("NESW", "SWNE", strict=True))
_COSTS = dict.fromkeys([*FLOORS, "start", "area_4"], 1.0)
_COSTS |= {"swamp": FIRST_SWAMP_FACTOR, "hole": np.inf, "obstacle": np.inf}


@dataclass(frozen=True)
class Tile:
    """What a team knows of one tile. North is up the map."""

    walls: str = ""  # any of N, E, S and W
    floor: str = "plain"
    tokens: Mapping[str, str] = field(default_factory=dict)  # the code on the middle of a wall

    def __post_init__(self) -> None:
        inputs.check_type(self.walls, Iterable, "a tile's walls must be letters such as 'NW'")
        inputs.check_type(self.tokens, Mapping, "a tile's tokens must be a dict such as {'N': 'H'}")


def check_tiles(tiles: Mapping[Key, Tile]) -> None:
    inputs.check_type(tiles, Mapping, "the tiles must be a dict such as {(0, 0): Tile(...)}")
    for key, tile in tiles.items():
        inputs.check_type(tile, Tile, "each tile must be a library.Tile")
        _check_key(key)
        for side in tile.walls:
            inputs.chosen(side, STEPS, "side")


def plan_tile_path(tiles: Mapping[Key, Tile], start: Key, goal: Key) -> list[Key] | None:
    """Return the tiles of the cheapest way, with both ends, or None if there is none."""
    check_tiles(tiles)
    keys = list(tiles)
    numbers = {key: number for number, key in enumerate(keys)}
    for key in (start, goal):
        _check_key(key)
        if tuple(key) not in numbers:
            raise InputError(f"the tile {key} is not among the tiles")
    costs = {key: inputs.chosen(tile.floor, _COSTS, "floor") for key, tile in tiles.items()}
    graph = lil_matrix((len(keys), len(keys)))
    for (column, row), tile in tiles.items():
        for side, (down, right) in STEPS.items():
            beyond = column + right, row + down
            if beyond in tiles and not (
                side in tile.walls or _OPPOSITES[side] in tiles[beyond].walls
            ):
                graph[numbers[column, row], numbers[beyond]] = costs[beyond]
    first, steps = numbers[start[0], start[1]], [numbers[goal[0], goal[1]]]
    totals, previous = dijkstra(graph, indices=first, return_predecessors=True)
    if np.isinf(totals[steps[0]]):
        return None
    while steps[-1] != first:
        steps.append(previous[steps[-1]])
    return [keys[step] for step in reversed(steps)]


def _check_key(key: Key) -> None:
    if np.shape(key) != (2,) or np.array(key).dtype.kind != "i":
        raise InputError(f"a tile's key must be two whole numbers, (column, row), not {key!r}")

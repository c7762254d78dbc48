"""A world while it is being drawn. Points are (x, z) in metres from the field's top-left corner."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

import numpy as np

from ..worlds.model import TILE_M
from ..worlds.solids import Array

HALF_TILE_M = TILE_M / 2
STEPS = ((0, -1), (1, 0), (0, 1), (-1, 0))  # towards the top, right, bottom and left
ALL_AREAS = (1, 2, 3, 4)

Cell = tuple[int, int]  # the column and row of a tile, or of a quarter tile
Vertex = tuple[int, int]  # a corner of a quarter tile
Edge = tuple[Vertex, Vertex]  # the place of a half wall; the lower vertex comes first


@dataclass(frozen=True, eq=False)
class Obstacle:
    """A box or an upright cylinder that stands on the floor."""

    centre: Array
    size_m: tuple[float, float, float]  # width, height and depth
    yaw_rad: float
    is_round: bool
    colour: tuple[float, float, float]


@dataclass(frozen=True, eq=False)
class PlannedSign:
    """A `Victim`, `Fake` or `CognitiveTarget` node."""

    node: str
    type: str
    worth: int
    centre: Array
    normal: Array
    roll_rad: float


@dataclass
class Plan:
    """The parts chosen so far. A tile that is not in `areas` has no floor."""

    columns: int
    rows: int
    areas: dict[Cell, int]
    passages: dict[Cell, tuple[int, int]] = field(default_factory=dict)  # the areas that it joins
    floors: dict[Cell, str] = field(default_factory=dict)  # start, checkpoint, swamp or trap
    walls: set[Edge] = field(default_factory=set)
    curves: dict[Cell, int] = field(default_factory=dict)  # a quarter's rounded corner
    shapes: list[Array] = field(default_factory=list)  # the outlines of Area 4's walls
    obstacles: list[Obstacle] = field(default_factory=list)
    signs: list[PlannedSign] = field(default_factory=list)
    is_awkward: bool = False  # like a world that a person drew; see `awkward.py`

    def tiles_of(self, area: int) -> list[Cell]:
        """Return an area's tiles, without the passages."""
        return [t for t in sorted(self.areas) if self.areas[t] == area and t not in self.passages]


def area_seeds(tiles: set[Cell], areas: Sequence[int], random: Random) -> list[tuple[Cell, int]]:
    """Choose the tile from which each area but the fourth will grow."""
    grown = [area for area in areas if area != 4]
    return list(zip(random.sample(sorted(tiles), len(grown)), grown, strict=True))


def centre_of(tile: Cell) -> Array:
    return np.asarray(np.add(tile, 0.5) * TILE_M)


def tile_of(point: Array) -> Cell:
    return int(point[0] // TILE_M), int(point[1] // TILE_M)


def neighbour(cell: Cell, side: int) -> Cell:
    """Return the cell, or the vertex, one step to a side."""
    return cell[0] + STEPS[side % 4][0], cell[1] + STEPS[side % 4][1]


def edge_between(a: Vertex, b: Vertex) -> Edge:
    return min(a, b), max(a, b)


def quarter_edge(quarter: Cell, side: int) -> Edge:
    i, j = quarter
    corners = ((i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1))
    return edge_between(corners[side], corners[(side + 1) % 4])


def quarters_of(tile: Cell) -> list[Cell]:
    """Return a tile's top-left, top-right, bottom-left and bottom-right quarters."""
    return [(2 * tile[0] + i, 2 * tile[1] + j) for j in (0, 1) for i in (0, 1)]


def tile_edges(tile: Cell, side: int) -> list[Edge]:
    """Return the two halves of one side of a tile, the lower one first."""
    quarters = quarters_of(tile)
    return [quarter_edge(q, side) for q in quarters if neighbour(q, side) not in quarters]


def quarters_beside(edge: Edge) -> tuple[Cell, Cell]:
    (i, j), end = edge
    return ((i - 1, j) if end[0] == i else (i, j - 1)), (i, j)


def tile_holding(quarter: Cell) -> Cell:
    return quarter[0] // 2, quarter[1] // 2

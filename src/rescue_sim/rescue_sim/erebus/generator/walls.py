"""Draw the inner walls of Areas 1 to 3, as short random strokes along the grid."""

import math
from random import Random

import numpy as np

from ..worlds.solids import ARC_RADIUS_M, Array
from ..worlds.tiles import ROUNDED_CORNER_SIGNS
from .plan import (
    HALF_TILE_M,
    Cell,
    Edge,
    Plan,
    edge_between,
    neighbour,
    quarters_beside,
    tile_holding,
)
from .space import Space

PIECES_PER_TILE = {1: 0.9, 2: 0.8, 3: 0.8}  # half walls and curves
MOST_MOVES = {1: 2, 2: 4, 3: 4}
TRIES_PER_TILE = 8
TURN_CHANCE = 0.35
CURVE_CHANCE = 0.55

_CORNER_OF_SIGNS = {signs: corner for corner, signs in ROUNDED_CORNER_SIGNS.items()}


def add_walls(plan: Plan, space: Space, area: int, random: Random) -> None:
    """Add whole walls to Area 1, half walls to Area 2, and half walls and curves to Area 3."""
    tiles = plan.tiles_of(area)
    open_tiles = {tile for tile in tiles if plan.floors.get(tile) != "trap"}
    wanted = PIECES_PER_TILE[area] * len(tiles)
    for _ in range(TRIES_PER_TILE * len(tiles)):
        edges, curves = _stroke(random.choice(tiles), area, random)
        touched = [*curves, *(quarter for edge in edges for quarter in quarters_beside(edge))]
        if (
            all(tile_holding(quarter) in open_tiles for quarter in touched)
            and plan.walls.isdisjoint(edges)
            and plan.curves.keys().isdisjoint(curves)
            and space.try_add(_middle_lines(edges, curves))
        ):
            plan.walls.update(edges)
            plan.curves.update(curves)
            if (wanted := wanted - len(edges) - len(curves)) <= 0:
                return


def curve_frame(quarter: Cell, corner: int) -> tuple[Array, Array]:
    """Return a curve's centre, and the direction from there to its middle."""
    signs = np.array(ROUNDED_CORNER_SIGNS[corner])
    return (np.add(quarter, 0.5) - signs / 2) * HALF_TILE_M, signs / math.sqrt(2)


def _stroke(tile: Cell, area: int, random: Random) -> tuple[list[Edge], dict[Cell, int]]:
    stride = 2 if area == 1 else 1
    at = 2 * tile[0] + random.randrange(0, 3, stride), 2 * tile[1] + random.randrange(0, 3, stride)
    heading = random.randrange(4)
    edges, curves = [], {}
    for _ in range(random.randint(1, MOST_MOVES[area])):
        turn = random.choice((-1, 1))
        if area == 3 and random.random() < CURVE_CHANCE:
            corner = neighbour(at, heading)
            heading += turn
            end = neighbour(corner, heading)
            quarter = min(at[0], end[0]), min(at[1], end[1])
            signs = 2 * (corner[0] - quarter[0]) - 1, 2 * (corner[1] - quarter[1]) - 1
            curves[quarter], at = _CORNER_OF_SIGNS[signs], end
            continue
        heading += turn if random.random() < TURN_CHANCE else 0
        for _ in range(stride):
            edges.append(edge_between(at, neighbour(at, heading)))
            at = neighbour(at, heading)
    return edges, curves


def _middle_lines(edges: list[Edge], curves: dict[Cell, int]) -> list[Array]:
    lines = [np.multiply(edge, HALF_TILE_M) for edge in edges]
    for quarter, corner in curves.items():
        centre, (x, z) = curve_frame(quarter, corner)
        angles = math.atan2(z, x) + np.linspace(-math.pi / 4, math.pi / 4, 9)
        lines.append(centre + ARC_RADIUS_M * np.column_stack([np.cos(angles), np.sin(angles)]))
    return lines

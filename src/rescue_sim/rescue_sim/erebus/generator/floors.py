"""Place the start, checkpoints, swamps, holes and obstacles."""

import math
from random import Random

import numpy as np

from ..worlds.scenery import OBSTACLE_COLOUR
from ..worlds.solids import Array
from .plan import HALF_TILE_M, Cell, Obstacle, Plan, centre_of, neighbour, tile_edges
from .space import Space

TILES_FOR_EACH = {"checkpoint": 16, "trap": 30, "swamp": 24, "obstacle": 24}
OBSTACLE_SIDE_M = (0.02, 0.06)
OBSTACLE_HEIGHT_M = 0.06
OBSTACLE_SHIFT_M = 0.015
_AWKWARD_SHIFT_M = 0.045
ROUND_CHANCE = 0.2
COLOURED_CHANCE = 0.2

_SQUARE = np.array([(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)])


def add_start(plan: Plan, space: Space, random: Random) -> bool:
    """Put the start in Area 1, against the outer wall, and keep the passages' mouths open."""
    for tile in plan.passages:
        for side in range(4):
            if tile_edges(tile, side)[0] not in plan.walls:
                ends = centre_of(tile), centre_of(neighbour(tile, side))
                space.landmarks += list(np.linspace(*ends, num=3))
    outermost = [
        tile
        for tile in plan.tiles_of(1)
        if any(neighbour(tile, side) not in plan.areas for side in range(4))
    ]
    if not outermost:
        return False
    start = random.choice(outermost)
    plan.floors[start] = "start"
    space.landmarks.append(centre_of(start))
    return space.try_add([])


def add_floors(plan: Plan, space: Space, random: Random) -> None:
    """Scatter checkpoints, holes and swamps."""
    for kind in ("checkpoint", "trap", "swamp"):
        wanted = _count(plan, kind)
        for tile in _plain_tiles(plan, random):
            square = centre_of(tile) + _SQUARE * HALF_TILE_M
            if kind == "trap" and not space.try_add([square], filled=True):
                continue
            if kind == "checkpoint":
                space.landmarks.append(centre_of(tile))
            plan.floors[tile] = kind
            if (wanted := wanted - 1) == 0:
                break


def add_obstacles(plan: Plan, space: Space, random: Random) -> None:
    """Stand obstacles on plain tiles, wherever they are clear of the walls and block no way."""
    shift_m = _AWKWARD_SHIFT_M if plan.is_awkward else OBSTACLE_SHIFT_M
    wanted = _count(plan, "obstacle") * (2 if plan.is_awkward else 1)
    for tile in _plain_tiles(plan, random):
        shift = [random.uniform(-shift_m, shift_m) for _ in "xz"]
        width_m, depth_m = (random.uniform(*OBSTACLE_SIDE_M) for _ in "xz")
        coloured = random.random() < COLOURED_CHANCE
        obstacle = Obstacle(
            centre=centre_of(tile) + shift,
            size_m=(width_m, OBSTACLE_HEIGHT_M, depth_m),
            yaw_rad=random.uniform(0, math.pi),
            is_round=random.random() < ROUND_CHANCE,
            colour=(random.random(), random.random(), random.random())
            if coloured
            else OBSTACLE_COLOUR,
        )
        if space.is_free(obstacle.centre) and space.try_add([_footprint(obstacle)], filled=True):
            plan.obstacles.append(obstacle)
            if len(plan.obstacles) == wanted:
                return


def _count(plan: Plan, kind: str) -> int:
    return max(1, round(len(plan.areas) / TILES_FOR_EACH[kind]))


def _plain_tiles(plan: Plan, random: Random) -> list[Cell]:
    tiles = sorted(plan.areas.keys() - plan.floors.keys() - plan.passages.keys())
    random.shuffle(tiles)
    return tiles


def _footprint(obstacle: Obstacle) -> Array:
    width_m, _, depth_m = obstacle.size_m
    corners = _SQUARE * (width_m, width_m if obstacle.is_round else depth_m) / 2
    cos, sin = math.cos(obstacle.yaw_rad), math.sin(obstacle.yaw_rad)
    return np.asarray(obstacle.centre + corners @ np.array([(cos, -sin), (sin, cos)]))

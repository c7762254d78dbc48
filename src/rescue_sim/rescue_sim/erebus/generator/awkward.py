"""What people do to a world, and a tidy generator does not: ragged areas, slits, crooked signs."""

import cmath
import math
from collections.abc import Sequence
from itertools import product
from random import Random

import numpy as np

from ..worlds.solids import Array
from .plan import Cell, Plan, area_seeds, neighbour, quarters_beside, tile_holding
from .space import Space

_MOST_BITES = 4  # rectangles of tiles that are left out of the field
_AREA_4_SHARE = (0.2, 0.33)
_ROUNDNESS = 4  # Area 4 grows by a tile with more of its own neighbours so much more often
_SLIT_CHANCE = 0.1  # for each half wall that could be one
_MOST_SKEW_RAD = math.radians(12)
_MOST_LIFT_M = 0.002
_REPORT_RANGES_M = (0.046, 0.055)  # within the rule book's 60 mm
_VIEW_ANGLES_RAD = (0.0, 0.3, -0.3, 0.6, -0.6, 0.85, -0.85)
_PLATE_CLEAR_M = 0.004  # sight lines end so far before a plate, clear of its own wall's cells


def ragged_areas(columns: int, rows: int, random: Random, wanted: Sequence[int]) -> dict[Cell, int]:
    """Bite pieces out of the field, grow Area 4 at random from anywhere, and share out the rest."""
    left_over = set(product(range(columns), range(rows)))
    for _ in range(random.randint(0, _MOST_BITES)):
        spans = []
        for side in (columns, rows):
            length, first = random.randint(1, side // 4), random.randrange(side)
            spans.append(range(first, first + length))
        left_over -= set(product(*spans))
    areas = {random.choice(sorted(left_over)): 4} if 4 in wanted else {}
    for _ in range(round(len(left_over) * random.uniform(*_AREA_4_SHARE))):
        beside = [neighbour(tile, side) for tile in areas for side in range(4)]
        if rim := [tile for tile in beside if tile in left_over and tile not in areas]:
            areas[random.choices(rim, [_ROUNDNESS ** rim.count(tile) for tile in rim])[0]] = 4
    left_over -= set(areas)
    frontier = area_seeds(left_over, wanted, random)
    while frontier:
        tile, area = frontier.pop(random.randrange(len(frontier)))
        if tile in left_over:
            left_over.remove(tile)
            areas[tile] = area
            frontier += [(neighbour(tile, side), area) for side in range(4)]
    return areas


def open_slits(plan: Plan, random: Random) -> None:
    """Take out single half walls between areas. The lidar sees through, but no robot fits."""
    for edge in sorted(plan.walls):
        (start, end), tiles = edge, [tile_holding(quarter) for quarter in quarters_beside(edge)]
        step = np.subtract(end, start)
        in_line = {(tuple(start + way * step), tuple(end + way * step)) for way in (-1, 1)}
        if (
            plan.areas.get(tiles[0]) in (2, 3)  # the tile that stores the wall needs quarters
            and plan.areas.get(tiles[1]) in (2, 3, 4)
            and plan.passages.keys().isdisjoint(tiles)
            and plan.walls.issuperset(in_line)
            and random.random() < _SLIT_CHANCE
        ):
            plan.walls.remove(edge)


def askew(centre: Array, normal: Array, half_width_m: float, random: Random) -> tuple[Array, Array]:
    """Turn a plate a little, and move it out until neither of its edges is in the wall."""
    skew_rad = random.uniform(-_MOST_SKEW_RAD, _MOST_SKEW_RAD)
    lift_m = half_width_m * abs(math.sin(skew_rad)) + random.uniform(0.0, _MOST_LIFT_M)
    return centre + normal * lift_m, _turned(normal, skew_rad)


def can_be_reported(space: Space, centre: Array, normal: Array, half_width_m: float) -> bool:
    """Say whether a robot can stand near a plate, with most of the plate in its sight."""
    across = _turned(normal, math.pi / 2) * half_width_m * 0.6
    spots = [centre + normal * _PLATE_CLEAR_M + across * way for way in (-1, 0, 1)]
    eyes = (centre + _turned(normal, a) * r for a, r in product(_VIEW_ANGLES_RAD, _REPORT_RANGES_M))
    return any(space.is_free(e) and all(space.is_in_sight(s, e) for s in spots) for e in eyes)


def _turned(vector: Array, angle_rad: float) -> Array:
    turned = complex(*vector) * cmath.rect(1.0, angle_rad)
    return np.array([turned.real, turned.imag])

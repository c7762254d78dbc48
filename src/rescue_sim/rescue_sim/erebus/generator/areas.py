"""Divide the field into areas, wall them in, and join them by passages."""

from collections.abc import Sequence
from itertools import combinations, product
from random import Random

from .awkward import open_slits, ragged_areas
from .plan import ALL_AREAS, Cell, Plan, area_seeds, neighbour, tile_edges

AREA_4_SIDE_SHARE = (0.38, 0.55)
NOTCH_CHANCE = 0.5
NOTCH_SIDE_SHARE = 0.3
SPARE_PASSAGE_CHANCE = 0.25
SMALLEST_AREA_SHARE = 0.16


def draw_areas(
    columns: int,
    rows: int,
    random: Random,
    awkward: bool = False,
    wanted: Sequence[int] = ALL_AREAS,
) -> Plan | None:
    """Return a walled field, or None if this draw left an area too small or cut off."""
    areas = (ragged_areas if awkward else _divide)(columns, rows, random, wanted)
    plan = Plan(columns, rows, areas, is_awkward=awkward)
    smallest = min(len(plan.tiles_of(area)) for area in wanted if area != 4)
    if smallest < SMALLEST_AREA_SHARE * len(plan.areas):
        return None
    for tile, side in product(plan.areas, range(4)):
        if plan.areas.get(neighbour(tile, side)) != plan.areas[tile]:
            plan.walls.update(tile_edges(tile, side))
    group = {area: area for area in wanted}
    pairs = list(combinations(group, 2))
    random.shuffle(pairs)
    for low, high in pairs:
        is_due = group[low] != group[high] or random.random() < SPARE_PASSAGE_CHANCE
        if is_due and _add_passage(plan, low, high, random):
            group = {area: group[low] if g == group[high] else g for area, g in group.items()}
    if awkward:
        open_slits(plan, random)
    return plan if len(set(group.values())) == 1 else None


def _divide(columns: int, rows: int, random: Random, wanted: Sequence[int]) -> dict[Cell, int]:
    """Put Area 4 in one corner, perhaps cut another away, and grow the rest from seeds."""

    def corner(which: tuple[bool, ...], width: int, height: int) -> list[Cell]:
        left, top = which[0] * (columns - width), which[1] * (rows - height)
        return list(product(range(left, left + width), range(top, top + height)))

    first, second = random.sample(list(product((False, True), repeat=2)), 2)
    width, height = (max(2, round(n * random.uniform(*AREA_4_SIDE_SHARE))) for n in (columns, rows))
    areas = dict.fromkeys(corner(first, width, height), 4) if 4 in wanted else {}
    left_over = set(product(range(columns), range(rows))) - set(areas)
    if random.random() < NOTCH_CHANCE:
        width, height = (random.randint(1, int(n * NOTCH_SIDE_SHARE)) for n in (columns, rows))
        left_over -= set(corner(second, width, height))
    frontier = area_seeds(left_over, wanted, random)
    for tile, area in frontier:  # breadth first: the list grows as it is read
        if tile in left_over:
            left_over.remove(tile)
            areas[tile] = area
            frontier += [(neighbour(tile, side), area) for side in range(4)]
    return areas


def _add_passage(plan: Plan, low: int, high: int, random: Random) -> bool:
    """Turn a tile of the lower area into a short corridor, walled along both sides."""

    def area_of(tile: Cell) -> int | None:
        return None if tile in plan.passages else plan.areas.get(tile)

    options = [
        (tile, side)
        for tile, side in product(plan.tiles_of(low), range(4))
        if (area_of(neighbour(tile, side + 2)), area_of(neighbour(tile, side))) == (low, high)
        and not any(neighbour(tile, turn) in plan.passages for turn in range(4))
    ]
    if not options:
        return False
    tile, side = random.choice(options)
    plan.passages[tile] = (low, high)
    plan.walls.difference_update(tile_edges(tile, side))
    plan.walls.update(tile_edges(tile, (side + 1) % 4), tile_edges(tile, (side + 3) % 4))
    return True

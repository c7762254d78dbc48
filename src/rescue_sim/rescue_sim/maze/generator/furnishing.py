"""What lies on a field's tiles and hangs on its walls."""

from random import Random

from ..export import LETTERS, RING_KEYS, fake_letters
from ..field import HALF_WALL_M, RING_VALUES, TILE_M, Cell, Side
from ..glyphs import FAKE_FACES
from ..seasons import LETTER_KITS
from .plan import DeadEndError, Plan, pick

_USUAL_AREA_TILES = 48
# How many of each a field of the usual size has, at least and at most.
_COUNTS = {
    "black": (1, 3),
    "checkpoint": (1, 4),
    "blue": (2, 6),
    "steps": (1, 1),
    "speedbump": (2, 4),
    "obstacle": (1, 2),
    "victim": (8, 12),
    "fake": (3, 5),
}
_OBSTACLE_RADIUS_M = (0.025, 0.04)  # against a wall, the largest leaves 21 cm to the far edge
_ROUTE_OBSTACLES = (1, 2)
_ALONG_WALL_M = 0.06  # from the wall's middle


def furnish(plan: Plan, random: Random) -> None:
    """Choose the start, and place the floor colours, hazards, victims and fakes."""
    scale = plan.columns * plan.rows / _USUAL_AREA_TILES
    counts = {key: max(round(random.randint(*span) * scale), 1) for key, span in _COUNTS.items()}
    # Whatever is put on a tile takes it out of `bare`, and signs only face what stays bare.
    bare = [cell for cell in plan.tiles if cell not in plan.slopes + plan.island[:1]]

    def take(options: list[Cell]) -> Cell:
        bare.remove(cell := pick(random, options))
        return cell

    plan.start = take([cell for cell in bare if cell not in plan.zone + plan.island])
    if plan.zone:
        plan.tiles[take(plan.zone[:1])]["red"] = True
    blocked: list[Cell] = []
    for _ in range(counts["black"]):
        blocked.append(take([cell for cell in bare if _can_block(plan, cell, blocked)]))
        plan.tiles[blocked[-1]]["black"] = True
    for _ in range(counts["obstacle"]):
        if (rooms := _rooms(plan, bare)) and random.random() < 0.5:
            room = [take([cell]) for cell in random.choice(rooms)]
            _add_obstacle(plan, room[0], None, random)
        else:
            by_a_wall = [c for c in bare if plan.walls(c) and _can_block(plan, c, blocked)]
            blocked.append(take(by_a_wall))
            _add_obstacle(plan, blocked[-1], random.choice(plan.walls(blocked[-1])), random)
    for _ in range(counts["steps"]):
        plan.tiles[take([cell for cell in bare if _suits_stairs(plan, cell)])]["steps"] = True
    for index in range(counts["speedbump"]):
        in_zone = [cell for cell in bare if cell in plan.zone and index == 0]
        plan.tiles[take(in_zone or bare)]["speedbump"] = True
    for flag in ("checkpoint", "blue"):
        for _ in range(counts[flag]):
            plan.tiles[take([cell for cell in bare if cell not in plan.zone])][flag] = True
    _hang_signs(plan, bare, counts["victim"], counts["fake"], random)
    if plan.season.obstacles_on_routes:
        for _ in range(max(round(random.randint(*_ROUTE_OBSTACLES) * scale), 1)):
            _obstruct(plan, take([cell for cell in bare if _suits_obstacle(plan, cell)]), random)


def _can_block(plan: Plan, cell: Cell, blocked: list[Cell]) -> bool:
    """Say whether every other tile stays in reach without this one, and the island afloat."""
    left = len(plan.tiles) - len(blocked) - 1
    if cell in plan.island or _beside_slope(plan, cell):
        return False
    return len(plan.reachable(plan.start, [*blocked, cell])) == left


def _beside_slope(plan: Plan, cell: Cell) -> bool:
    return any(cell.beyond(side) in plan.slopes for side in plan.exits[cell])


def _is_corridor(plan: Plan, cell: Cell) -> bool:
    """Say whether a tile lies between two walls, with a tile to drive onto at either end."""
    exits = plan.exits[cell]
    if len(exits) != 2 or exits[0].opposite is not exits[1]:
        return False
    ends = [cell.beyond(side) for side in exits]
    return not any("black" in plan.tiles[end] or "obstacle" in plan.extras[end] for end in ends)


def _suits_stairs(plan: Plan, cell: Cell) -> bool:
    beside_stairs = any("steps" in plan.tiles[cell.beyond(side)] for side in plan.exits[cell])
    return _is_corridor(plan, cell) and not (beside_stairs or _beside_slope(plan, cell))


def _rooms(plan: Plan, bare: list[Cell]) -> list[list[Cell]]:
    """Return the open squares of four bare tiles, each with its top left tile first."""
    rooms = []
    for first in bare:
        cell, room = first, []
        for side in (Side.RIGHT, Side.BOTTOM, Side.LEFT, Side.TOP):
            if cell in bare and side in plan.exits[cell]:
                room.append(cell)
            cell = cell.beyond(side)
        if len(room) == len(Side):
            rooms.append(room)
    return rooms


def _add_obstacle(plan: Plan, cell: Cell, wall: Side | None, random: Random) -> None:
    """Stand an obstacle against a wall, or else in the middle of a room."""
    radius_m = round(random.uniform(*_OBSTACLE_RADIUS_M), 3)
    x_m, y_m = TILE_M / 2, -TILE_M / 2
    if wall:
        x_m, y_m = (round(way * (TILE_M / 2 - HALF_WALL_M - radius_m), 3) for way in wall.outward)
    plan.extras[cell]["obstacle"] = {"x": x_m, "y": y_m, "radius": radius_m}


def _suits_obstacle(plan: Plan, cell: Cell) -> bool:
    """Say whether a tile is the only way to others, and the rules let an obstacle stand on it."""
    has_sign = plan.tiles[cell] or plan.extras[cell]
    beside = [cell.beyond(side) for side in plan.exits[cell]]
    is_crowded = any("steps" in plan.tiles[c] or "obstacle" in plan.extras[c] for c in beside)
    if has_sign or is_crowded or _beside_slope(plan, cell) or not plan.walls(cell):
        return False
    black = [other for other, tile in plan.tiles.items() if "black" in tile]
    return len(plan.reachable(plan.start, [*black, cell])) < len(plan.tiles) - len(black) - 1


def _obstruct(plan: Plan, cell: Cell, random: Random) -> None:
    """Stand an obstacle somewhere along a wall, or in the corner between two."""
    first, *others = random.sample(plan.walls(cell), len(plan.walls(cell)))
    _add_obstacle(plan, cell, first, random)
    obstacle = plan.extras[cell]["obstacle"]
    along_m = round(random.uniform(-_ALONG_WALL_M, _ALONG_WALL_M), 3)
    if others and others[0] is not first.opposite and random.random() < 0.5:
        along_m = sum(others[0].outward) * abs(obstacle["x"] + obstacle["y"])
    obstacle["y" if obstacle["x"] else "x"] = along_m


def _hang_signs(plan: Plan, bare: list[Cell], victims: int, fakes: int, random: Random) -> None:
    walls = [(cell, side) for cell in bare for side in plan.walls(cell)]
    floating = [(cell, side) for cell in plan.island[:1] for side in plan.walls(cell)]
    for index in range(victims + fakes):
        if index == 0 and plan.island:
            cell, side = pick(random, floating)
        else:
            cell, side = pick(random, walls)
            walls.remove((cell, side))
        tile, name, real = plan.tiles[cell], side.name.lower(), index < victims
        if random.random() < 0.5:
            tile.setdefault("victims", {})[name] = "Cognitive"
            tile.setdefault("cognitiveTargets", {})[name] = {"rings": _rings(real, random)}
        elif real:
            tile.setdefault("victims", {})[name] = random.choice(list(LETTERS))
        elif plan.season.victims_are_faces and random.random() < 0.5:
            plan.extras[cell].setdefault("fakeFaces", {})[name] = random.choice(FAKE_FACES)
        else:
            letter = random.choice(fake_letters(plan.season))
            plan.extras[cell].setdefault("fakeLetters", {})[name] = letter
    _settle_ring_alphabet(plan)


def _rings(real: bool, random: Random) -> dict[str, str]:
    while True:
        rings = random.choices(list(RING_VALUES), k=len(RING_KEYS))
        if (sum(RING_VALUES[ring] for ring in rings) in LETTER_KITS.values()) == real:
            return dict(zip(RING_KEYS, rings, strict=True))


def _settle_ring_alphabet(plan: Plan) -> None:
    """Only a black ring tells a reader that B means blue, so a field with targets needs one."""
    targets = [t for tile in plan.tiles.values() for t in tile.get("cognitiveTargets", {}).values()]
    if not any("K" in target["rings"].values() for target in targets):
        raise DeadEndError

"""While the robot doubts where it is, it drives over tiles that it knows, to see their walls."""

from collections import Counter

from rescue_core.maze.state import Phase
from rescue_core.maze.tiles import Bit, Floor, Side, Tile
from rescue_planner.maze.command import STOP, Script
from rescue_planner.maze.pilot import Pilot

_LOOK_S = 0.3
# What puts the robot off a tile, where having been there in this doubt counts 1.
_UNKNOWN, _BLUE, _UNEVEN, _TURN, _BACK = 1.3, 3.5, 0.7, 0.1, 0.5


def wander(pilot: Pilot) -> Script[None]:
    """Return once the map is sure again."""
    entries: Counter[Tile] = Counter([pilot.now.tile])
    if not pilot.now.speed_m_s:
        yield from pilot.stand(_LOOK_S)
    yield from pilot.arrive()
    while pilot.now.phase is Phase.LOST:
        exits = list(pilot.now.tiles.exits(pilot.now.tile))
        if not exits:
            yield STOP
            continue
        side, tile = min(exits, key=lambda way: entries[way[1]] + _reluctance(pilot, *way))
        entries[tile] += 1
        pilot.plan = pilot.now.tile, (side,)
        yield from pilot.step(side)


def _reluctance(pilot: Pilot, side: Side, tile: Tile) -> float:
    now = pilot.now
    return (
        _UNKNOWN * (not now.tiles.has(tile, Bit.VISITED))
        + _BLUE * (now.tiles.floor(tile) is Floor.BLUE)
        + _UNEVEN * (now.tiles.is_slope(tile) or pilot.has_obstacle(tile))
        + _TURN * (side is not now.facing)
        + _BACK * (side is now.facing.opposite) * (1 + _BLUE * pilot.is_tight(now.tile))
    )

"""Holds the robot's tile map against the field."""

from rescue_core.maze.tiles import SIDES, START, Bit, Side, TileMap
from rescue_sim.maze import field as truth


def walls_right(field: truth.Field, start_yaw_rad: float, tiles: TileMap) -> tuple[int, int]:
    """Return how many sides of the visited tiles are mapped rightly, and how many there are.

    Tiles are paired by following the edges that the robot drove. One without a pair is all wrong.
    """
    start_rad = Side.nearest(start_yaw_rad).yaw_rad
    true_sides = {Side.nearest(side.yaw_rad - start_rad): side for side in truth.Side}
    pairs, waiting, right = {START: field.start}, [START], 0
    while waiting:
        tile = waiting.pop()
        for side, true_side in true_sides.items():
            true_beyond = pairs[tile].exits.get(true_side)
            right += tiles.has_wall(tile, side) == (true_beyond is None)
            beyond = tiles.neighbour(tile, side)
            if tiles.has(tile, Bit.DRIVEN + side) and true_beyond and beyond not in pairs:
                pairs[beyond] = true_beyond
                waiting.append(beyond)
    return right, len(SIDES) * len(tiles.visited())

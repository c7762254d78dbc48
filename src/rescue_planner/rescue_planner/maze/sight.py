"""Which piece of wall a camera sees, and whether that is worth another picture."""

import math
from collections import Counter
from typing import NamedTuple

from rescue_core.maze.robot import CameraMount
from rescue_core.maze.rules import VICTIM_SIZE_M
from rescue_core.maze.state import State
from rescue_core.maze.tiles import SIDES, Bit, Floor, Side, Tile, TileMap

FARTHEST_M = 0.24
MOST_TILT_RAD = 0.2
_MIDDLE_STRETCHES = (-1, 0, 1)


class Spot(NamedTuple):
    """A place on a wall."""

    tile: Tile
    side: Side
    across_m: float  # left of the wall's middle


def wall_in_view(now: State, camera: CameraMount, bearing_rad: float) -> tuple[Spot, float] | None:
    """Follow a ray, left of the camera's axis, to a known wall. Return the spot and its range."""
    pose, tile, lattice = now.pose, now.tile, now.lattice
    cos, sin = math.cos(pose.yaw_rad), math.sin(pose.yaw_rad)
    x_m = pose.x_m + cos * camera.x_m - sin * camera.y_m
    y_m = pose.y_m + sin * camera.x_m + cos * camera.y_m
    yaw_rad = pose.yaw_rad + camera.yaw_rad + bearing_rad
    ray = math.cos(yaw_rad), math.sin(yaw_rad)
    while True:
        range_m, side = min(
            ((lattice.face_m - lattice.offset_m(tile, x_m, y_m, side)) / side.along(*ray), side)
            for side in SIDES
            if side.along(*ray) > 0
        )
        if range_m > FARTHEST_M:
            return None
        if now.tiles.has_wall(tile, side):
            across_m = lattice.offset_m(tile, x_m, y_m, side.left)
            across_m += range_m * side.left.along(*ray)
            return Spot(tile, side, across_m), range_m
        tile = now.tiles.neighbour(tile, side)


class Lookout:
    """Pictures cost time on a Pi, so none is taken of an opening or of a wall seen enough."""

    def __init__(self, looks: int) -> None:
        self._looks = looks
        self._taken: Counter[tuple[Tile, Side, int]] = Counter()

    def wants(self, now: State, camera: CameraMount) -> bool:
        stretch = self._stretch(now, camera)
        return stretch is not None and self._taken[stretch] < self._looks

    def count(self, then: State, camera: CameraMount) -> None:
        if stretch := self._stretch(then, camera):
            self._taken[stretch] += 1

    def take_as_seen(self, tiles: TileMap) -> None:
        self._taken.update((*spot[:2], 0) for spot in self.unseen_walls(tiles))

    def unseen_walls(self, tiles: TileMap) -> list[Spot]:
        """Return the middle of each wall that could bear a victim, and that no picture shows."""
        return [
            Spot(tile, side, 0.0)
            for tile in tiles.records
            if _is_plain(tiles, tile)
            for side in SIDES
            if tiles.has_wall(tile, side)
            and not any(self._taken[tile, side, stretch] for stretch in _MIDDLE_STRETCHES)
        ]

    def _stretch(self, now: State, camera: CameraMount) -> tuple[Tile, Side, int] | None:
        seen = wall_in_view(now, camera, 0.0) if now.tilt_rad < MOST_TILT_RAD else None
        if seen is None:
            return None
        tile, side, across_m = seen[0]
        return tile, side, round(across_m / VICTIM_SIZE_M)


def _is_plain(tiles: TileMap, tile: Tile) -> bool:
    """The rules put no victim beside a coloured floor, a slope or an obstacle."""
    is_free = not (tiles.is_slope(tile) or tiles.has(tile, Bit.OBSTACLE))
    return is_free and tiles.has(tile, Bit.VISITED) and tiles.floor(tile) is Floor.WHITE

"""The dispenser's wheel of pockets, and where the kits that fall from it come to rest."""

import math

import numpy as np

from rescue_core.maze.robot import Chute, Dispenser

from ..engine.pose import Array, Pose
from .conditions import Conditions
from .field import Tile
from .seasons import KIT_SIZE_M

_SCATTER_M = 0.015
_OVERLAP = 0.25  # a kit falls this share of a pocket before it is right over the chute


class Kits:
    """Any pocket that passes over a chute empties, whether the robot meant it or not."""

    def __init__(
        self, dispenser: Dispenser, conditions: Conditions, size_m: float = KIT_SIZE_M
    ) -> None:
        self._dispenser, self._size_m = dispenser, size_m
        self._random, self._scatter_m = conditions.random("kits"), _SCATTER_M * conditions.noise
        self._loaded = list(range(dispenser.kits))

    def turn_to(self, angle_rad: float) -> list[Chute]:
        """Return the chute of each kit that falls."""
        falls, slack_rad = [], _OVERLAP * math.radians(self._dispenser.pocket_deg)
        for chute in self._dispenser.chutes:
            for kit in list(self._loaded):
                over_rad = self._dispenser.angle_rad(chute, kit)
                if angle_rad * math.copysign(1, over_rad) >= abs(over_rad) - slack_rad:
                    self._loaded.remove(kit)
                    falls.append(chute)
        return falls

    def take(self, side: str) -> Chute | None:
        """Return the chute by which the next kit falls, if there is a kit and a chute."""
        chute = next((chute for chute in self._dispenser.chutes if chute.side == side), None)
        if not (chute and self._loaded):
            return None
        self._loaded.pop()
        return chute

    def landing_m(self, chute: Chute, robot: Pose, tile: Tile) -> Array:
        """A kit bounces a little, but not through a wall."""
        place_m = robot.position_m + robot.rotation.dot((chute.x_m, chute.y_m, 0.0))
        place_m[:2] += self._random.normal(0, self._scatter_m, 2)
        for side in tile.walls:
            reach_m = (place_m[:2] - tile.centre_m).dot(side.outward)
            beyond_m = reach_m - (tile.sizes.tile_m / 2 - tile.sizes.wall_m / 2 - self._size_m / 2)
            place_m[:2] -= np.multiply(side.outward, max(beyond_m, 0.0))
        return place_m

"""Finds which way the robot faces after it has been put down on a checkpoint."""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from rescue_core.geometry import Pose
from rescue_core.maze.robot import TOF_CONE_RAD, Tof
from rescue_core.maze.tiles import (
    QUARTER_TURN_RAD,
    SIDES,
    USUAL_LATTICE,
    Bit,
    Lattice,
    Side,
    Tile,
    TileMap,
)
from rescue_mapping.maze.beams import Beam

_YAWS_RAD = np.radians(np.arange(-180.0, 180.0))
FARTHEST_M = 0.17  # a longer reading only says that the tile has no wall that way
RANGE_SPREAD_M = 0.015
GYRO_SPREAD_RAD = 0.15
SQUARE_SPREAD_RAD = 0.1  # people put a robot down nearly square to the walls
# Costs are squared standard deviations. Each is capped, so that no one source decides alone.
MOST_RANGE_COST, MOST_GYRO_COST, MOST_SQUARE_COST = 9.0, 6.0, 3.0

DECISIVE_WALLS = 2
MOST_TILES = 6


def fit_heading(
    tofs: Sequence[Tof],
    ranges_m: Sequence[float],
    walls: Sequence[Side],
    gyro_rad: float | None,
    lattice: Lattice = USUAL_LATTICE,
) -> tuple[float, float]:
    """Return the cost and the heading that best explain readings taken near a tile's centre."""
    askew_rad = (_YAWS_RAD + QUARTER_TURN_RAD / 2) % QUARTER_TURN_RAD - QUARTER_TURN_RAD / 2
    costs = np.minimum((askew_rad / SQUARE_SPREAD_RAD) ** 2, MOST_SQUARE_COST)
    if gyro_rad is not None:
        apart_rad = (_YAWS_RAD - gyro_rad + math.pi) % math.tau - math.pi
        costs += np.minimum((apart_rad / GYRO_SPREAD_RAD) ** 2, MOST_GYRO_COST)
    for tof, range_m in zip(tofs, ranges_m, strict=True):
        if math.isnan(range_m):
            continue
        expected_m = np.full(len(_YAWS_RAD), FARTHEST_M)
        for side in walls:
            turns_rad = _YAWS_RAD - side.yaw_rad
            gap_m = lattice.face_m - tof.x_m * np.cos(turns_rad) + tof.y_m * np.sin(turns_rad)
            slant_rad = np.arccos(np.cos(turns_rad + tof.yaw_rad))
            facing = np.cos(np.maximum(slant_rad - TOF_CONE_RAD / 4, 0.0))  # near parts weigh most
            expected_m = np.minimum(expected_m, gap_m / np.maximum(facing, 1e-3))
        errors = (min(range_m, FARTHEST_M) - expected_m) / RANGE_SPREAD_M
        costs += np.minimum(errors**2, MOST_RANGE_COST)
    return float(costs.min()), float(_YAWS_RAD[costs.argmin()])


def _wall_sets() -> list[list[Side]]:
    return [list(walls) for count in range(len(SIDES)) for walls in combinations(SIDES, count)]


def fit_heading_on_any_tile(
    tofs: Sequence[Tof], ranges_m: Sequence[float], gyro_rad: float | None, lattice: Lattice
) -> float:
    """Return a heading that is square to the walls. Only the gyro says which of the four it is."""
    return min(fit_heading(tofs, ranges_m, walls, gyro_rad, lattice) for walls in _wall_sets())[1]


class HeadingCheck:
    """Weighs the four headings on one known tile. `markov.py` does so on every tile at once."""

    def __init__(self, tiles: TileMap, checkpoint: Tile) -> None:
        self._tiles = TileMap.from_rows(tiles.to_rows())
        self._checkpoint = checkpoint
        self._evidence: dict[tuple[tuple[int, int], Side], float] = {}

    def see(self, beam: Beam, evidence: float) -> None:
        key = beam.cell, beam.side
        self._evidence[key] = self._evidence.get(key, 0.0) + evidence

    def verdict(self) -> int | None:
        """Return how many quarter turns left the pose is out by, or None while that is open."""
        scores = [self._agreement(turns) for turns in range(len(SIDES))]
        second, best = sorted(scores)[-2:]
        if best - second >= DECISIVE_WALLS:
            return scores.index(best)
        return 0 if len({cell for cell, _ in self._evidence}) > MOST_TILES else None

    def turned(self, pose: Pose, turns: int, lattice: Lattice = USUAL_LATTICE) -> Pose:
        """Return the pose swung about the checkpoint's centre."""
        centre_m = np.array(lattice.centre_m(self._checkpoint))
        swing = Pose.at(centre_m, turns * QUARTER_TURN_RAD)
        return Pose.at(swing.to_map(pose.position_m - centre_m), pose.yaw_rad + swing.yaw_rad)

    def _agreement(self, turns: int) -> int:
        column, row, level = self._checkpoint
        score = 0
        for (cell, side), evidence in self._evidence.items():
            east, north = cell[0] - column, cell[1] - row
            for _ in range(turns):
                east, north, side = -north, east, side.left
            tile = Tile(column + east, row + north, level)
            if abs(evidence) > DECISIVE_WALLS and self._tiles.has(tile, Bit.EXPLORED):
                score += 1 if self._tiles.has_wall(tile, side) == (evidence > 0) else -1
        return score

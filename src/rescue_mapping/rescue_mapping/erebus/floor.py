"""Fuses floor sightings into one verdict for each tile."""

import numpy as np

from rescue_core.erebus.floor import Floor, FloorTiles
from rescue_core.erebus.rules import TileLattice
from rescue_core.geometry import Floats

MIN_WEIGHT = 1.0  # for a verdict
MAX_WEIGHT = 30.0  # beyond it old evidence fades, so that any verdict can be overturned
DRIVEN_WITHIN_M = 0.03  # of a tile's centre; a robot that falls into a hole never gets so far
START_TILE = (0, 0)

Tile = tuple[int, int]


class FloorMap:
    def __init__(self, lattice: TileLattice) -> None:
        self._lattice = lattice
        self._evidence: dict[Tile, list[float]] = {}  # a weight for each kind of floor
        self._driven: set[Tile] = set()
        self._rows: dict[Tile, int] = {}  # of the table
        self._table = np.zeros((0, 4))  # column, row, kind, weight
        self._decide(START_TILE, Floor.PLAIN, MAX_WEIGHT)

    def add(self, sightings: FloorTiles) -> None:
        tiles = self._lattice.tiles_at(sightings.centres_m).tolist()
        for (column, row), kind, weight in zip(
            tiles, sightings.kinds.tolist(), sightings.weights.tolist(), strict=True
        ):
            self._weigh((column, row), kind, weight)

    def drive_over(self, position_m: Floats) -> None:
        """Note that the floor here bears the robot."""
        tile = self._lattice.tile_at(*position_m.tolist())
        if tile in self._driven:
            return
        if abs(position_m - self._lattice.centres_m(np.array(tile))).max() < DRIVEN_WITHIN_M:
            self._driven.add(tile)
            self._weigh(tile, Floor.PLAIN, MIN_WEIGHT)

    def tiles(self) -> FloorTiles:
        """Return the tiles that have a verdict."""
        centres_m = self._lattice.centres_m(self._table[:, :2].astype(np.intp))
        return FloorTiles(centres_m, self._table[:, 2].astype(np.uint8), self._table[:, 3].copy())

    def _weigh(self, tile: Tile, kind: int, weight: float) -> None:
        if tile == START_TILE:
            return
        weights = self._evidence.setdefault(tile, [0.0] * len(Floor))
        weights[kind] += weight
        if tile in self._driven:
            weights[Floor.HOLE] = 0.0
        total = sum(weights)
        if total > MAX_WEIGHT:
            weights[:] = [each * MAX_WEIGHT / total for each in weights]
        best = max(weights)
        if best >= MIN_WEIGHT or tile in self._rows:
            self._decide(tile, weights.index(best), best)

    def _decide(self, tile: Tile, kind: int, weight: float) -> None:
        if tile not in self._rows:
            self._rows[tile] = len(self._table)
            self._table = np.vstack((self._table, np.zeros(4)))
        self._table[self._rows[tile]] = (*tile, kind, weight)

"""Find out what an unknown tile is, and visit checkpoints."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from rescue_core.erebus.floor import Floor
from rescue_core.erebus.rules import CHECKPOINT_POINTS, TILE_M
from rescue_planner.erebus.goals.base import MAX_TRIPS, Goal, pick_best
from rescue_planner.erebus.memory import MAX_PROBES, Memory, Tile
from rescue_planner.erebus.pilot import Pilot
from rescue_planner.erebus.search.costmap import HOLE_MARGIN_M
from rescue_planner.erebus.search.dijkstra import Routes
from rescue_planner.erebus.search.viewpoints import RETRY_DELAY_S, Stance, best_viewpoints
from rescue_planner.erebus.situation import Script

TILE_POINTS = 3.0  # it may be a checkpoint, or lead to more of the maze
PROBE_REACH_M = 0.026  # creep until the target, just inside the tile, is this near
CHECKPOINT_REACH_M = 0.04  # from its centre

_BESIDE_THE_WAY_M = HOLE_MARGIN_M + 0.01  # a tile so near to a route may be what ends it
_STANCE = Stance(0.035, 0.06, (0.0, 0.45), worse_angle_s=0.3, far_s_m=10.0, first_step_m=0.005)
_SIDES = np.repeat([(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)], 3, axis=0)
_ALONG_SIDE_M = np.tile([-0.03, 0.0, 0.03], 4)[:, None] * _SIDES[:, ::-1]
_EDGE_POINTS_M = _SIDES * (TILE_M / 2 - 0.005) + _ALONG_SIDE_M


@dataclass(frozen=True)
class ProbeTile(Goal):
    tile: Tile

    def is_wanted(self, pilot: Pilot) -> bool:
        return self.tile not in pilot.memory.floors

    def act(self, pilot: Pilot) -> Script[None]:
        """Face the tile and put the robot's nose over it, with the wheels still safe."""
        pose, memory = pilot.now.pose, pilot.memory
        yield from pilot.turn_to(pose.yaw_rad + pose.bearing_to(self.target_m))
        creep_m = max(pose.distance_to(self.target_m) - PROBE_REACH_M, 0.0)
        yield from pilot.creep(creep_m, until=lambda: not self.is_wanted(pilot))
        yield from pilot.wait_for_maps()
        if memory.floors.get(self.tile, Floor.HOLE) is Floor.HOLE:
            yield from pilot.creep(-pilot.now.pose.distance_to(pose.position_m))
        memory.probes[self.tile] += 1


@dataclass(frozen=True)
class VisitCheckpoint(Goal):
    tile: Tile

    def is_wanted(self, pilot: Pilot) -> bool:
        return self.tile not in pilot.memory.visited


def find_probe_goals(pilot: Pilot, routes: Routes) -> Iterator[Goal]:
    costmap, tiles = routes.costmap, _within_the_edges(pilot.memory, routes.costmap.unknown_tiles)
    centres_m = pilot.memory.lattice.centres_m(np.array(tiles).reshape(-1, 1, 2))
    targets_m = (centres_m + _EDGE_POINTS_M).reshape(-1, 2)
    chosen = np.flatnonzero(costmap.is_open(targets_m) & costmap.covers(targets_m))
    normals = _SIDES[chosen % len(_SIDES)]
    tried = ProbeTile.attempts(pilot)
    spots, times_s = best_viewpoints(routes, targets_m[chosen], normals, _STANCE, tried)
    if (best := pick_best(TILE_POINTS, times_s)) is not None:
        tile = tiles[chosen[best] // len(_SIDES)]
        yield ProbeTile(targets_m[chosen[best]], spots[best], times_s[best], TILE_POINTS, tile)


def give_up_probing(pilot: Pilot) -> bool:
    """Count the unknown tiles that no probe can get at as unclear. Return whether there were any.

    A wall may hide all but a corner of a tile, and the only way on may lead past that corner.
    """
    routes, memory = pilot.routes(), pilot.memory
    if any(find_probe_goals(pilot, routes)):
        return False
    near_m = routes.positions_m[routes.gaps_m().ravel() < _BESIDE_THE_WAY_M]
    near = memory.lattice.tiles_at(near_m[routes.costmap.is_open(near_m)])
    unclear = set(map(tuple, np.unique(near, axis=0).tolist())) - set(memory.floors)
    for tile in unclear:
        memory.probes[tile] = MAX_PROBES
    memory.note_floor(pilot.now.maps.floor)
    return bool(unclear)


def _within_the_edges(memory: Memory, tiles: list[Tile]) -> list[Tile]:
    """A robot that fell where no probe could name the floor has found an edge with no wall.

    Fields are rectangles. So from then on, one such tile shows where a whole side ends.
    """
    unclear = [tile for tile, count in memory.probes.items() if count >= MAX_PROBES]
    if memory.fallen_into.isdisjoint(unclear):
        return tiles
    firm = [tile for tile, floor in memory.floors.items() if floor is not Floor.HOLE]
    low, high = np.min(firm, axis=0), np.max(firm, axis=0)
    low = np.where(np.min(unclear, axis=0) < low, low, -np.inf)
    high = np.where(np.max(unclear, axis=0) > high, high, np.inf)
    return [tile for tile in tiles if np.all((low <= tile) & (tile <= high))]


def find_checkpoint_goals(pilot: Pilot, routes: Routes) -> Iterator[Goal]:
    memory = pilot.memory
    tries = Counter(memory.tile_at(attempt.target_m) for attempt in VisitCheckpoint.attempts(pilot))
    for tile, floor in memory.floors.items():
        if floor is Floor.CHECKPOINT and tile not in memory.visited and tries[tile] < MAX_TRIPS:
            centre_m = memory.centre_of(tile)
            if (node := routes.nearest_in_square(centre_m, CHECKPOINT_REACH_M)) is not None:
                time_s = routes.times_s[node] + tries[tile] * RETRY_DELAY_S
                yield VisitCheckpoint(centre_m, node, time_s, CHECKPOINT_POINTS, tile)

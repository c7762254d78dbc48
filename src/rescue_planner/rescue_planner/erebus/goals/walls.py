"""Search a stretch of wall that no camera has seen well enough."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from rescue_core.erebus.tokens import View
from rescue_core.geometry import Floats, dots, lengths
from rescue_planner.erebus.goals.base import Goal, pick_best
from rescue_planner.erebus.motion.aiming import best_heading_rad
from rescue_planner.erebus.pilot import Pilot
from rescue_planner.erebus.search.dijkstra import Routes
from rescue_planner.erebus.search.viewpoints import Stance, best_viewpoints
from rescue_planner.erebus.situation import Script

POINTS_PER_M = 15.0  # of wall face: roughly one token in every dozen tile sides
LEAST_POINTS = 2.0
MIN_STRETCH_POINTS = 4  # on a shorter stretch, a token would show beyond its ends
SAME_SPOT_M = 0.004
_STANCE = Stance(0.04, 0.115, angles_rad=(0.0, 0.4, 0.75), worse_angle_s=0.15, far_s_m=6.0)
# With time to spare, it searches stretches as short as a card, and looks into niches from afar.
_LEAST_THOROUGH_POINTS = 3
_LONGEST_SHORT_TRIP_S = 3.0  # so short a stretch hardly ever hides a token
_THOROUGH_STANCE = Stance(
    0.04, 0.145, (0.0, 0.2, 0.4, 0.6, 0.75, 0.9), 0.05, far_s_m=12.0, max_attempts=1
)
_VIEW = View(0.015, 0.1, 0.0, 0.9)
_STRETCH_NODES, _NEIGHBOURHOOD_NODES = (3, 3), (13, 13)


@dataclass(frozen=True)
class SearchWall(Goal):
    normal: Floats

    def is_wanted(self, pilot: Pilot) -> bool:
        walls = pilot.now.maps.walls
        unsearched = np.flatnonzero(~walls.searched)
        same_spot = lengths(walls.points_m[unsearched] - self.target_m) < SAME_SPOT_M
        return bool(np.any(dots(walls.normals[unsearched[same_spot]], self.normal) > 0))

    def act(self, pilot: Pilot) -> Script[None]:
        sight = (self.target_m, self.normal, _VIEW, 2 * pilot.now.rules.victim_size_m)
        yield from pilot.turn_to(best_heading_rad(pilot.cameras, pilot.now.pose, *sight))
        yield from pilot.wait_for_maps()


def find_wall_goals(pilot: Pilot, routes: Routes) -> Iterator[Goal]:
    walls, frame = pilot.now.maps.walls, routes.costmap.clearance.frame
    unsearched = np.flatnonzero(~walls.searched)
    unsearched = unsearched[routes.costmap.covers(walls.points_m[unsearched])]
    nodes = routes.nodes_at(walls.points_m[unsearched])
    counts = np.bincount(nodes, minlength=routes.times_s.size).astype(np.float32)

    def count_within(size: tuple[int, int]) -> np.ndarray:
        return cv2.boxFilter(counts.reshape(frame.shape), -1, size, normalize=False).ravel()[nodes]

    length_m = count_within(_NEIGHBOURHOOD_NODES) * pilot.now.maps.grid.frame.cell_m
    is_thorough = pilot.memory.is_thorough
    least_points = _LEAST_THOROUGH_POINTS if is_thorough else MIN_STRETCH_POINTS
    chosen = np.flatnonzero(count_within(_STRETCH_NODES) >= least_points)[::2]
    targets_m, normals = walls.points_m[unsearched[chosen]], walls.normals[unsearched[chosen]]
    points = LEAST_POINTS + POINTS_PER_M * length_m[chosen]
    tried = SearchWall.attempts(pilot)
    stance = _THOROUGH_STANCE if is_thorough else _STANCE
    spots, times_s = best_viewpoints(routes, targets_m, normals, stance, tried)
    is_short = count_within(_STRETCH_NODES)[chosen] < MIN_STRETCH_POINTS
    times_s[is_short & (times_s > _LONGEST_SHORT_TRIP_S)] = np.inf
    if (best := pick_best(points, times_s)) is not None:
        yield SearchWall(targets_m[best], spots[best], times_s[best], points[best], normals[best])

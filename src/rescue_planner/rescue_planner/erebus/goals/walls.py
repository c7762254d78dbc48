"""Search a stretch of wall that no camera has seen well enough."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from rescue_core.erebus.tokens import View
from rescue_core.geometry import Floats, Ints, dots, lengths
from rescue_planner.erebus.goals.base import Goal, pick_best
from rescue_planner.erebus.goals.tokens import report_reach_m
from rescue_planner.erebus.motion.aiming import best_heading_rad
from rescue_planner.erebus.pilot import Pilot
from rescue_planner.erebus.search.dijkstra import Routes
from rescue_planner.erebus.search.viewpoints import Stance, best_viewpoints
from rescue_planner.erebus.situation import Script

POINTS_PER_M = 15.0  # of wall face: roughly one token in every dozen tile sides
LEAST_POINTS = 2.0
MIN_STRETCH_POINTS = 4  # on a shorter stretch, a token would show beyond its ends
_LEAST_POINTS_APART = 2  # with no searched wall beside them, they may be a grazed, longer face
SAME_SPOT_M = 0.004
_STANCE = Stance(0.04, 0.115, (0.0, 0.4, 0.75), worse_angle_s=0.15, far_s_m=6.0, stop_s=0.4)
_NICHE_STANCE = Stance(0.04, 0.145, (0.0, 0.2, 0.4, 0.6, 0.75, 0.9), 0.05, 12.0, max_attempts=1)
_REPORT_SLACK_M = 0.015  # for the spacing of the nodes, and for a place to one side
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
    covered = np.flatnonzero(routes.costmap.covers(walls.points_m))
    nodes, is_searched = routes.nodes_at(walls.points_m[covered]), walls.searched[covered]
    unsearched, at_nodes = covered[~is_searched], nodes[~is_searched]

    def count_round_each(counted: Ints, size: tuple[int, int]) -> np.ndarray:
        counts = np.bincount(counted, minlength=routes.times_s.size).astype(np.float32)
        sums = cv2.boxFilter(counts.reshape(frame.shape), -1, size, normalize=False)
        return np.asarray(sums.ravel()[at_nodes])

    is_apart = count_round_each(nodes[is_searched], _STRETCH_NODES) == 0
    least_points = np.where(is_apart, _LEAST_POINTS_APART, MIN_STRETCH_POINTS)
    chosen = np.flatnonzero(count_round_each(at_nodes, _STRETCH_NODES) >= least_points)[::2]
    targets_m, normals = walls.points_m[unsearched[chosen]], walls.normals[unsearched[chosen]]
    length_m = count_round_each(at_nodes, _NEIGHBOURHOOD_NODES) * pilot.now.maps.grid.frame.cell_m
    points = LEAST_POINTS + POINTS_PER_M * length_m[chosen]
    spots, times_s = _viewpoints(pilot, routes, targets_m, normals)
    if (best := pick_best(points, times_s)) is not None:
        yield SearchWall(targets_m[best], spots[best], times_s[best], points[best], normals[best])


def _viewpoints(
    pilot: Pilot, routes: Routes, targets_m: Floats, normals: Floats
) -> tuple[Ints, Floats]:
    """Skip the walls where a token could not be reported. Look into a niche from farther off."""
    reach_m = report_reach_m(pilot) + _REPORT_SLACK_M
    frame, tried = routes.costmap.clearance.frame, SearchWall.attempts(pilot)
    in_front = frame.cells_at(targets_m + normals * pilot.radius_m)
    rest = np.flatnonzero(routes.gaps_m()[in_front] <= reach_m - pilot.radius_m)
    spots, times_s = np.zeros(len(targets_m), np.intp), np.full(len(targets_m), np.inf)
    for stance in (_STANCE, _NICHE_STANCE):
        if len(rest):
            found = best_viewpoints(routes, targets_m[rest], normals[rest], stance, tried)
            spots[rest], times_s[rest] = found
            rest = rest[np.isinf(times_s[rest])]
    return spots, times_s

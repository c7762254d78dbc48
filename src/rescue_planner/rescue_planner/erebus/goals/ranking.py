"""Ranks goals by points for time. With a battery, two kinds of goal come before all others.

1. While the robot needs a contact tile and knows of none, it looks at new floor.
2. Stops to recharge may leave no time for everything, so it serves Area 4 before the rest.
"""

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from rescue_core.erebus.floor import PASSAGES_TO_AREA_4
from rescue_core.geometry import Mask
from rescue_core.grid import GridFrame
from rescue_planner.erebus.goals.base import Goal, merit
from rescue_planner.erebus.goals.floor import ProbeTile
from rescue_planner.erebus.goals.frontiers import VisitFrontier
from rescue_planner.erebus.mission.point_of_return import search_points
from rescue_planner.erebus.pilot import Pilot
from rescue_planner.erebus.search import area_4
from rescue_planner.erebus.search.dijkstra import Routes

_SHOWS_NEW_FLOOR: dict[type, float] = {ProbeTile: 1.0, VisitFrontier: 0.25}  # how surely
_URGENT_POINTS = 100.0  # a search that is worth this much is worth a long trip
_AREA_4_RECHECK_S, _AREA_4_PAUSE_S = 2.0, 10.0  # the pause follows a check that found no goal
_LEAST_POINTS_PER_S = 0.15  # for a goal in Area 4 to come first


class Ranking:
    def __init__(self, finders: Sequence[Callable[[Pilot, Routes], Iterator[Goal]]]) -> None:
        self._finders = finders
        self._area_4: tuple[GridFrame, Mask] | None = None  # while it has goals worth a trip
        self._area_4_checked_s = -math.inf

    def goals(self, pilot: Pilot, routes: Routes, is_whole_map: bool) -> list[Goal]:
        """Return the best first. In a part of the map, return none if a better may lie outside."""
        if extra_points := search_points(pilot):
            goals = self._by_merit(pilot, routes, extra_points)
            searches = [goal for goal in goals if type(goal) in _SHOWS_NEW_FLOOR]
            if extra_points > _URGENT_POINTS and (searches or not is_whole_map):
                return searches
            return goals
        if pilot.memory.battery and (inside := self._routes_into_area_4(pilot, routes)):
            goals = self._by_merit(pilot, inside)
            goals = [goal for goal in goals if goal.points > _LEAST_POINTS_PER_S * goal.time_s]
            if goals or not is_whole_map:
                return goals
            self._area_4, self._area_4_checked_s = None, pilot.now.time_s + _AREA_4_PAUSE_S
        return self._by_merit(pilot, routes)

    def _by_merit(self, pilot: Pilot, routes: Routes, extra_points: float = 0.0) -> list[Goal]:
        def rank(goal: Goal) -> float:
            points = goal.points + _SHOWS_NEW_FLOOR.get(type(goal), 0.0) * extra_points
            return float(merit(points, goal.time_s))

        goals = (goal for find in self._finders for goal in find(pilot, routes))
        return sorted(goals, key=rank, reverse=True)

    def _routes_into_area_4(self, pilot: Pilot, routes: Routes) -> Routes | None:
        if pilot.now.time_s > self._area_4_checked_s + _AREA_4_RECHECK_S:
            self._area_4, self._area_4_checked_s = None, pilot.now.time_s
            if any(floor in PASSAGES_TO_AREA_4 for floor in pilot.memory.floors.values()):
                clearance = pilot.routes().costmap.clearance
                self._area_4 = clearance.frame, area_4.nodes_in_area_4(clearance, pilot.memory)
        if not self._area_4:
            return None
        frame, inside = self._area_4
        is_inside = inside[frame.cells_at(routes.positions_m)]
        return routes.with_times(np.where(is_inside, routes.times_s, np.inf))

"""The default strategy: always head for the tile that gives the most points for its time."""

import math

from rescue_core.maze.rules import KIT_POINTS, Status, blue_visit_points
from rescue_core.maze.tiles import SIDES, START, Bit, Floor, Tile
from rescue_planner.maze import rescue
from rescue_planner.maze.cases import Case
from rescue_planner.maze.command import Script
from rescue_planner.maze.pilot import Pilot
from rescue_planner.maze.routes import Route, find_routes
from rescue_planner.maze.strategies.base import SECONDS_A_POINT, MazeStrategy, blue_toll_s

NEW_TILE_POINTS = 15.0  # on average, with the victims on its walls
VICTIM_POINTS = 35.0
TILES_BEHIND_A_FRONTIER = 3.0
HARMED_A_TILE = 0.07
POCKET_BONUS = 0.5  # for each known neighbour: a pocket that is passed by costs a trip back
DANGER_TOLL_S = 12.0  # for the risk of a lack of progress, so the dangerous zone comes last
BLUE_LATER_S = 30.0
MOST_FAILURES = 2


class PointsStrategy(MazeStrategy):
    def __init__(self) -> None:
        self._frontiers = 1
        self._goal: Tile | None = None
        self._home_region = {START}  # what can be reached from the start without crossing blue

    def explore(self, pilot: Pilot) -> Script[None]:
        while route := self._best_route(pilot):
            beyond = pilot.now.tiles.neighbour(pilot.now.tile, route.sides[0])
            is_a_surprise = pilot.now.tiles.floor(beyond) is not Floor.BLUE
            shun_blue = is_a_surprise and self._blue_must_wait(pilot)
            if not (yield from pilot.step(route.sides[0], shun_blue)):
                self._goal = None

    def kits_for(self, pilot: Pilot, case: Case) -> int:
        """A harmed victim pays 25 a kit and a stable one 20, so the last kits wait for harmed."""
        harmed_to_come = self._frontiers * TILES_BEHIND_A_FRONTIER * HARMED_A_TILE
        is_short = pilot.kits_left <= Status.HARMED * round(harmed_to_come) and pilot.kits_left > 1
        return 0 if case.status is Status.STABLE and is_short else int(case.status)

    def _best_route(self, pilot: Pilot) -> Route | None:
        tiles, failures = pilot.now.tiles, pilot.ledger.failures
        self._home_region = _region(pilot, START)
        routes = find_routes(pilot, lambda tile: self._toll_s(pilot, tile))
        routes = {
            t: route for t, route in routes.items() if route.sides and route.cost_s < math.inf
        }
        frontiers = [t for t in routes if not tiles.has(t, Bit.VISITED) and not failures[t]]
        self._frontiers = len(frontiers)
        points = {tile: self._frontier_points(pilot, tile) for tile in frontiers}
        for case in pilot.ledger.cases:
            tile = case.spot.tile
            if tile in routes and rescue.has_work(pilot, case, self.kits_for):
                worth = KIT_POINTS[case.status] if case.is_signalled else VICTIM_POINTS
                if routes[tile].cost_s - routes[tile].time_s < worth * SECONDS_A_POINT / 2:
                    points[tile] = worth
        if self._goal not in points:  # holding to a goal keeps the robot from dithering
            self._goal = max(points, key=lambda t: points[t] / routes[t].cost_s, default=None)
        return routes[self._goal] if self._goal else None

    def _frontier_points(self, pilot: Pilot, tile: Tile) -> float:
        tiles = pilot.now.tiles
        known = sum(tiles.has(tiles.neighbour(tile, side), Bit.VISITED) for side in SIDES)
        if tiles.floor(tile) is Floor.BLUE:
            return NEW_TILE_POINTS if self._blue_must_wait(pilot) else blue_visit_points(0)
        return NEW_TILE_POINTS * (1 + POCKET_BONUS * (known - 1))

    def _toll_s(self, pilot: Pilot, tile: Tile) -> float:
        floor, is_new = pilot.now.tiles.floor(tile), not pilot.now.tiles.has(tile, Bit.VISITED)
        if pilot.ledger.failures[tile] >= MOST_FAILURES:
            return math.inf
        if floor is Floor.BLUE and is_new:
            return BLUE_LATER_S if self._blue_must_wait(pilot) else 0.0
        return DANGER_TOLL_S if floor is Floor.RED else blue_toll_s(pilot, tile)

    def _blue_must_wait(self, pilot: Pilot) -> bool:
        """Beyond one blue tile, another may lead back. So finish here before crossing it."""
        is_on_blue = pilot.now.tiles.floor(pilot.now.tile) is Floor.BLUE
        return not is_on_blue and pilot.now.tile not in self._home_region


def _region(pilot: Pilot, seed: Tile) -> set[Tile]:
    """Return the visited tiles that join this one without a blue tile between."""
    tiles, region, fringe = pilot.now.tiles, {seed}, [seed]
    while fringe:
        for _, tile in tiles.exits(fringe.pop()):
            is_free = tiles.has(tile, Bit.VISITED) and tiles.floor(tile) is not Floor.BLUE
            if is_free and tile not in region:
                region.add(tile)
                fringe.append(tile)
    return region

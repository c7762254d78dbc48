"""The default strategy: always head for the tile that gives the most points for its time."""

import math

from rescue_core.decisions import Decision
from rescue_core.maze.rules import KIT_POINTS, Status
from rescue_core.maze.tiles import START, Bit, Floor, Tile, TileMap
from rescue_planner.maze import rescue
from rescue_planner.maze.command import Script
from rescue_planner.maze.dijkstra import Route, find_routes
from rescue_planner.maze.pilot import Pilot
from rescue_planner.maze.strategies.base import SECONDS_A_POINT, MazeStrategy, blue_toll_s
from rescue_planner.maze.victim_tracks import VictimTrack

NEW_TILE_POINTS = 15.0  # on average, with the victims on its walls
VICTIM_POINTS = 35.0
HARMED_BEHIND_A_FRONTIER = 0.2

# Blue pays best when crossed once, so finish one side of it before going to the other.
NEW_BLUE_TOLL_S = 60.0
OLD_BLUE_TOLL_S = 80.0
HURRY_SHARE = 0.6  # of the game: from then on, a new blue tile is taken when it is met

DANGER_SHARE = 0.6  # what a tile in the dangerous zone is worth, after the risk of a restart
NO_DANGER_SHARE = 0.85  # of the game: any later, a restart would cost the exit bonus too

_REACHED = "done", "reached"
_OUTDATED = "dropped", "it is no longer worth points, or can no longer be reached"


class PointsStrategy(MazeStrategy):
    def __init__(self) -> None:
        self._frontiers = 1
        self._goal: Tile | None = None

    def explore(self, pilot: Pilot) -> Script[None]:
        while route := self._best_route(pilot):
            pilot.plan = pilot.now.tile, route.sides
            tiles, side = pilot.now.tiles, route.sides[0]
            is_known_blue = tiles.floor(tiles.neighbour(pilot.now.tile, side)) is Floor.BLUE
            # To back away from blue takes time, which pays only if a second visit costs much.
            is_dear = -pilot.rules.blue_visit_points(1) > NEW_TILE_POINTS
            shuns_blue = is_dear and _blue_can_wait(pilot) and not is_known_blue
            if not (yield from pilot.step(side, shuns_blue)):
                self._explain(pilot, "dropped", "the way is barred")
                self._goal = None

    def kits_for(self, pilot: Pilot, case: VictimTrack) -> int:
        """A harmed victim pays 25 a kit and a stable one 20, so the last kits wait for harmed."""
        kept = Status.HARMED * round(self._frontiers * HARMED_BEHIND_A_FRONTIER)
        is_short = pilot.kits_left <= kept and pilot.kits_left % Status.HARMED == 0
        return 0 if case.status is Status.STABLE and is_short else int(case.status)

    def _best_route(self, pilot: Pilot) -> Route | None:
        every = find_routes(pilot, lambda tile: _toll_s(pilot, tile))
        routes = {t: route for t, route in every.items() if route.sides and route.cost_s < math.inf}
        points = _frontier_points(pilot, routes)
        self._frontiers = len(points)
        for track in pilot.memory.cases:
            route = routes.get(track.spot.tile)
            if route and rescue.has_work(pilot, track, self.kits_for):
                worth = KIT_POINTS[track.status] if track.is_signalled else VICTIM_POINTS
                if route.cost_s - route.time_s < worth * SECONDS_A_POINT:
                    points[track.spot.tile] = worth
        if self._goal not in points:  # holding to a goal keeps the robot from dithering
            is_done = self._goal == pilot.now.tile
            self._explain(pilot, *(_REACHED if is_done else _OUTDATED))
            self._goal = max(points, key=lambda t: points[t] / routes[t].cost_s, default=None)
            if self._goal:
                gain = f"{points[self._goal]:.0f} points for {routes[self._goal].cost_s:.0f} s"
                self._explain(pilot, "taken", f"{gain}, the best of {len(points)}")
        return routes[self._goal] if self._goal else None

    def _explain(self, pilot: Pilot, verdict: str, why: str) -> None:
        if goal := self._goal:
            name, centre_m = f"tile {tuple(goal)}", pilot.now.lattice.centre_m(goal)
            pilot.journal.note(Decision("goal", name, verdict, why, *centre_m))


def _frontier_points(pilot: Pilot, routes: dict[Tile, Route]) -> dict[Tile, float]:
    tiles, safe = pilot.now.tiles, _safe_tiles(pilot.now.tiles)
    points = {}
    for tile in routes:
        if tiles.has(tile, Bit.VISITED):
            continue
        if tiles.floor(tile) is Floor.BLUE and not _blue_can_wait(pilot):
            points[tile] = float(pilot.rules.blue_visit_points(0))
        elif tile in safe:
            points[tile] = NEW_TILE_POINTS
        elif _share_of_game(pilot) < NO_DANGER_SHARE:
            points[tile] = NEW_TILE_POINTS * DANGER_SHARE
    return {tile: worth for tile, worth in points.items() if not pilot.is_given_up(tile)}


def _toll_s(pilot: Pilot, tile: Tile) -> float:
    tiles = pilot.now.tiles
    if pilot.is_impassable(tile):
        return math.inf
    if tiles.floor(tile) is not Floor.BLUE:
        return 0.0
    if tiles.has(tile, Bit.VISITED):
        return OLD_BLUE_TOLL_S + blue_toll_s(pilot, tile)
    return NEW_BLUE_TOLL_S if _blue_can_wait(pilot) else 0.0


def _share_of_game(pilot: Pilot) -> float:
    return pilot.now.run_time_s / pilot.settings.game_s


def _blue_can_wait(pilot: Pilot) -> bool:
    is_on_blue = pilot.now.tiles.floor(pilot.now.tile) is Floor.BLUE
    return not is_on_blue and _share_of_game(pilot) < HURRY_SHARE


def _safe_tiles(tiles: TileMap) -> set[Tile]:
    """Return the tiles that can be reached from the start without crossing red."""
    safe, fringe = {START}, [START]
    while fringe:
        for _, tile in tiles.exits(fringe.pop()):
            if tile not in safe and tiles.floor(tile) is not Floor.RED:
                safe.add(tile)
                fringe += [tile] if tiles.has(tile, Bit.VISITED) else []
    return safe

"""The default strategy: always run the errand that gives the most points for its time."""

import math

from rescue_planner.errands.base import Errand, merit
from rescue_planner.errands.floor import find_checkpoint_errands, find_probe_errands
from rescue_planner.errands.frontiers import find_frontier_errands
from rescue_planner.errands.tokens import find_token_errands
from rescue_planner.errands.walls import find_wall_errands
from rescue_planner.pilot import Pilot
from rescue_planner.search.routes import Path
from rescue_planner.search.terrain import TOP_SPEED_M_S
from rescue_planner.situation import Script
from rescue_planner.strategies.base import Strategy

FINDERS = (
    find_token_errands,
    find_checkpoint_errands,
    find_wall_errands,
    find_probe_errands,
    find_frontier_errands,
)
# Searching near the robot first keeps the cost of a plan from growing with the maze.
REACHES_M = (0.26, 0.6, math.inf)
DETOUR = 2.0  # an errand that takes this many times the square's reach may not be the best


class PointsStrategy(Strategy):
    def __init__(self) -> None:
        self._errand: Errand | None = None

    def explore(self, pilot: Pilot) -> Script[None]:
        while choice := self._choose(pilot):
            yield from self._run(pilot, *choice)

    def note_stall(self, pilot: Pilot) -> None:
        if self._errand:
            self._errand.note_failure(pilot)
            self._errand.explain(pilot, "dropped", "the robot got stuck")

    def _choose(self, pilot: Pilot) -> tuple[Errand, Path] | None:
        for reach_m in REACHES_M:
            routes = pilot.routes(reach_m)
            errands = [errand for find in FINDERS for errand in find(pilot, routes)]
            best = max(errands, key=lambda e: float(merit(e.points, e.time_s)), default=None)
            if best and best.time_s < DETOUR * reach_m / TOP_SPEED_M_S:
                gain = f"{best.points:.1f} points in {best.time_s:.1f} s"
                best.explain(pilot, "taken", f"{gain}, the best of {len(errands)}")
                return best, routes.path_to(best.node)
        return None

    def _run(self, pilot: Pilot, errand: Errand, path: Path) -> Script[None]:
        self._errand = errand
        tokens = len(pilot.now.maps.tokens)

        def is_outdated() -> bool:
            return len(pilot.now.maps.tokens) != tokens or not errand.is_wanted(pilot)

        if (yield from pilot.follow(path, until=is_outdated)):
            yield from errand.finish(pilot)
        elif len(pilot.now.maps.tokens) != tokens:
            errand.explain(pilot, "dropped", "the tokens changed, so all goals are weighed again")
        elif errand.is_wanted(pilot):
            errand.explain(pilot, "dropped", "a wall or a new kind of floor lies on the way")
        else:
            errand.explain(pilot, "done", "settled on the way")

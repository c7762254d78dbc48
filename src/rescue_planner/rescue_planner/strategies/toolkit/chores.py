"""What any explorer must do on its way: read and report tokens, and probe unknown floor."""

import math
from collections.abc import Callable, Iterator, Sequence

from rescue_planner.errands.base import Errand
from rescue_planner.errands.floor import find_probe_errands
from rescue_planner.errands.tokens import find_token_errands
from rescue_planner.mission.reporting import is_worth_reporting, wants_a_look
from rescue_planner.pilot import Pilot
from rescue_planner.search.routes import Path, Routes
from rescue_planner.situation import Script

Finder = Callable[[Pilot, Routes], Iterator[Errand]]

NEAR_M = 0.16  # a token this near is dealt with in passing
DOUBT_M = 0.12  # floor that the cameras have not named from here is worth a probe
REACH_M = 0.26  # of the square that is searched for a way to it
TOKEN_DETOUR_S = 4.0
PROBE_DETOUR_S = 1.5
RECHECK_S = 0.7  # searching is dear, and most near tokens that must wait are behind a wall


class Chores:
    def __init__(self) -> None:
        self._errand: Errand | None = None
        self._checked_s = -math.inf

    def is_due(self, pilot: Pilot) -> bool:
        """Whether to break off for a token nearby. Suits `Pilot.follow`'s `until`."""
        if pilot.now.time_s < self._checked_s + RECHECK_S or not _is_token_near(pilot):
            return False
        self._checked_s = pilot.now.time_s
        return _quickest(pilot, [find_token_errands], REACH_M, TOKEN_DETOUR_S) is not None

    def serve_tokens(self, pilot: Pilot) -> Script[None]:
        """Take second looks at the tokens nearby, and report them."""
        while _is_token_near(pilot) and (
            chore := _quickest(pilot, [find_token_errands], REACH_M, TOKEN_DETOUR_S)
        ):
            yield from self._run(pilot, *chore)

    def probe_floor(self, pilot: Pilot) -> Script[None]:
        """Find out whether the unknown tiles nearby are holes. Until then no route enters them."""
        while _is_floor_in_doubt(pilot) and (
            chore := _quickest(pilot, [find_probe_errands], REACH_M, PROBE_DETOUR_S)
        ):
            yield from self._run(pilot, *chore)

    def do_leftover(self, pilot: Pilot) -> Script[bool]:
        """Do the quickest chore, however far away, and return whether there was one."""
        chore = _quickest(pilot, [find_token_errands, find_probe_errands], math.inf, math.inf)
        if chore:
            yield from self._run(pilot, *chore)
        return chore is not None

    def note_stall(self, pilot: Pilot) -> None:
        if self._errand:
            self._errand.note_failure(pilot)

    def _run(self, pilot: Pilot, errand: Errand, path: Path) -> Script[None]:
        self._errand = errand
        try:
            if (yield from pilot.follow(path, until=lambda: not errand.is_wanted(pilot))):
                yield from errand.finish(pilot)
        finally:  # the mission may drop this script at any tick
            self._errand = None


def _quickest(
    pilot: Pilot, finders: Sequence[Finder], reach_m: float, limit_s: float
) -> tuple[Errand, Path] | None:
    routes = pilot.routes(reach_m)
    errands = [e for find in finders for e in find(pilot, routes) if e.time_s < limit_s]
    best = min(errands, key=lambda errand: errand.time_s, default=None)
    return (best, routes.path_to(best.node)) if best else None


def _is_token_near(pilot: Pilot) -> bool:
    return any(
        pilot.now.pose.distance_to(token.position_m) < NEAR_M
        and (wants_a_look(pilot, token) or is_worth_reporting(pilot, token))
        and not pilot.memory.was_reported(token)
        for token in pilot.now.maps.tokens
    )


def _is_floor_in_doubt(pilot: Pilot) -> bool:
    """Whether the lidar sees into a tile nearby whose floor is unknown."""
    scan = pilot.now.scan
    in_view_m = scan.directions[scan.reach_m > NEAR_M] * DOUBT_M
    tiles = pilot.memory.lattice.tiles_at(pilot.now.pose.to_map(scan.origin_m + in_view_m))
    return not set(map(tuple, tiles.tolist())) <= pilot.memory.floors.keys()

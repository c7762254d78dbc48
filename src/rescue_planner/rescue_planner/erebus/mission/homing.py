"""Knowing when to leave, and getting back to the start tile."""

import math

from rescue_planner.erebus.memory import Tile
from rescue_planner.erebus.mission.charging import recharge
from rescue_planner.erebus.pilot import Pilot
from rescue_planner.erebus.search.charging_stops import ChargePlan
from rescue_planner.erebus.search.dijkstra import Path, Routes
from rescue_planner.erebus.situation import Script

HOME_REACH_M = 0.04  # from the start tile's centre: well inside it
SLOWER_THAN_PLANNED = 1.15  # turns are not in a route's time
RETRACE = 1.3  # the way back is at most the way out, but swamps have grown slower since
LAST_MOMENT_S = 4.0  # just before the bridge would end the match by itself
RECHECK_S = 1.0  # of game time
_TURNING_BACK_S = 1.0  # on a swamp it costs several times as much, which the reserve does not cover
_CHARGING_STOP_S = 30.0  # the most that a stop on the way home adds, with its detour
_MARGIN_M = 0.4  # what the way home may grow by until the next check
MIN_RATE_SPAN_S = 20.0  # the referee's clocks count whole seconds


class Clock:
    """Watches both of the referee's clocks, and what the way home would cost."""

    def __init__(self, pilot: Pilot) -> None:
        self._pilot = pilot
        self._first: tuple[float, float] | None = None  # robot time, real time left
        self._home_s = 0.0
        self._priced_at_left_s = math.inf
        self._priced_at_s = -math.inf

    def time_left_s(self) -> float:
        """Return the time until either clock ends the match, at the computer's pace so far."""
        now = self._pilot.now
        if math.isinf(now.real_time_left_s):  # the referee has not answered yet
            return math.inf
        self._first = self._first or (now.time_s, now.real_time_left_s)
        span_s = now.time_s - self._first[0]
        real_s = self._first[1] - now.real_time_left_s
        real_per_sim = max(real_s / span_s, 1.0) if span_s > MIN_RATE_SPAN_S else 1.0
        return min(now.game_time_left_s, now.real_time_left_s / real_per_sim)

    def forget_the_way(self) -> None:
        """The robot has been moved, so its last route home says nothing."""
        self._priced_at_left_s = math.inf

    def must_leave(self) -> bool:
        """Search the whole map only when a cheap upper bound no longer settles the question."""
        now, left_s = self._pilot.now, self.time_left_s()
        clock_factor = self._pilot.memory.clock_factor(self._pilot.memory.tile)
        spare_s = self._pilot.settings.time_reserve_s + _TURNING_BACK_S * (clock_factor - 1)
        budget_s = (left_s - spare_s) / SLOWER_THAN_PLANNED
        most_s = self._home_s + RETRACE * (self._priced_at_left_s - now.game_time_left_s)
        battery = self._pilot.memory.battery
        most_s += _CHARGING_STOP_S if battery else 0.0
        is_fresh = now.time_s < self._priced_at_s + RECHECK_S / clock_factor
        if math.isinf(left_s) or most_s < budget_s or is_fresh:
            return False
        if battery:  # leave while the straight way is still in range, if a stop would make it late
            margin_percent = float(battery.price(_MARGIN_M, RECHECK_S))
            plan = self._pilot.charge_plan(battery)
            way: tuple[object, float] | None = _trip_home(self._pilot, plan, margin_percent)
        else:
            way = way_home(self._pilot)
        self._home_s = way[1] if way else self._home_s
        self._priced_at_left_s, self._priced_at_s = now.game_time_left_s, now.time_s
        return self._home_s + RETRACE * RECHECK_S >= budget_s


def way_home(pilot: Pilot) -> tuple[Path, float] | None:
    """Return the path to the start tile and its game time, if there is one."""
    return _way_home(pilot, pilot.routes())


def _way_home(pilot: Pilot, routes: Routes) -> tuple[Path, float] | None:
    node = routes.nearest_in_square(pilot.memory.lattice.start_m, HOME_REACH_M)
    return None if node is None else (routes.path_to(node), float(routes.times_s[node]))


def drive_home(pilot: Pilot) -> Script[bool]:
    """Return whether the start tile was reached."""
    while True:
        plan = pilot.charge_plan(battery) if (battery := pilot.memory.battery) else None
        if not (way := _way_home(pilot, plan.routes if plan else pilot.routes())):
            return False
        if plan and (trip := _trip_home(pilot, plan)) and trip[0]:
            yield from recharge(pilot, trip[0], "the way home needs more")
        elif (yield from pilot.follow(way[0])):
            return True


def _trip_home(
    pilot: Pilot, plan: ChargePlan, margin_percent: float = 0.0
) -> tuple[Tile | None, float] | None:
    """Return the first contact tile to stop on, and the game time with all stops."""
    node = plan.routes.nearest_in_square(pilot.memory.lattice.start_m, HOME_REACH_M)
    return None if node is None else plan.last_trip(node, margin_percent)

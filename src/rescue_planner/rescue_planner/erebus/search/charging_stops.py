"""Routes with charging stops, as a route planner for an electric car finds them.

1. Run Dijkstra's algorithm from the robot and from each contact tile, and price each way in charge.
2. Join two of these places if the charge lasts from one to the other. Find the quickest chain of
   stops to each contact tile (the Bellman-Ford algorithm).
3. A node is in range if some stop, or the robot, has the charge to get there and on to a refuge.
   The refuge is the nearest contact tile, or the start tile while the robot knows of none.
"""

from functools import cached_property

import numpy as np

from rescue_core.geometry import Floats, Ints
from rescue_planner.erebus.battery import FULL_PERCENT, Battery
from rescue_planner.erebus.memory import Memory, Tile
from rescue_planner.erebus.search.dijkstra import Routes

_STANDING_REACHES_M = (0.03, 0.05)  # from a tile's centre. A wheel on a seam may never lie still.
_AFTER_A_STOP_PERCENT = FULL_PERCENT - 3  # so that a second stop there never seems better
_WORK_M = 0.2  # of turning and creeping at a goal


def standing_node(routes: Routes, centre_m: Floats) -> int | None:
    """Return the quickest node that is well inside a tile, if the tile can be reached."""
    nodes = (routes.nearest_in_square(centre_m, reach_m) for reach_m in _STANDING_REACHES_M)
    return next((node for node in nodes if node is not None), None)


def charge_to_nodes(routes: Routes, battery: Battery) -> Floats:
    return battery.price(routes.weighted_lengths_m(routes.costmap.clock_factors), routes.times_s)


class ChargePlan:
    """Where the robot can go with the charge that it has, and the stops that it knows.

    A leg is the last part of a trip. Leg 0 starts at the robot, and each other leg at a stop.
    """

    def __init__(self, routes: Routes, memory: Memory, battery: Battery) -> None:
        self.routes, self._battery = routes, battery
        nodes = {t: standing_node(routes, memory.centre_of(t)) for t in memory.contact_tiles}
        stops = {tile: node for tile, node in nodes.items() if node is not None}
        self.stops = list(stops)
        legs = [routes, *(Routes(routes.costmap, routes.positions_m[n]) for n in stops.values())]
        self._times_s = np.array([leg.times_s for leg in legs])
        self._percents = np.array([charge_to_nodes(leg, battery) for leg in legs])
        self._budgets = np.array([battery.percent, *[_AFTER_A_STOP_PERCENT] * len(stops)])
        self._budgets -= battery.reserve_percent
        self._chain(np.array(list(stops.values()), np.intp))

        self.dares = memory.dared_with is not None and set(stops) <= memory.dared_with
        if self.dares:  # the reserve is for reaching a refuge, and there may be none
            self._budgets[0] = battery.percent - battery.flat_percent
        in_use = np.flatnonzero(np.isfinite(self._starts_s))[1:]
        if len(in_use):
            self._refuge_percents = self._percents[in_use].min(axis=0)
        else:
            from_home = Routes(routes.costmap, memory.lattice.start_m)
            self._refuge_percents = charge_to_nodes(from_home, battery)
        here = int(routes.times_s.argmin())
        way_back_percent = 0.0 if self.dares else float(self._refuge_percents[here])
        self.spare_percent = float(self._budgets[0]) - way_back_percent

    def routes_in_range(self) -> Routes:
        """Return routes whose times include the stops. Ask `first_stop` before taking a path."""
        return self.routes.with_times(self._trip_times_s.min(axis=0))

    def first_stop(self, node: int) -> Tile | None:
        """Return where to recharge first on the way to a node in range; None to go straight."""
        return self._first_stops[int(self._trip_times_s[:, node].argmin())]

    def last_trip(self, node: int, margin_percent: float = 0.0) -> tuple[Tile | None, float]:
        """Return the first stop and the time of a trip that needs no way back.

        If the charge is too low for any, the robot may as well try the straight one.
        """
        lasts = self._percents[:, node] + margin_percent <= self._budgets
        times_s = self._starts_s + self._times_s[:, node]
        leg = int(np.where(lasts, times_s, np.inf).argmin())
        return self._first_stops[leg], float(times_s[leg])

    def _chain(self, stop_nodes: Ints) -> None:
        """Find when each leg can start, and the first stop on the way there."""
        hop_percents = self._percents[:, stop_nodes]
        lasts = hop_percents <= self._budgets[:, None]
        self.nearest_stop: Tile | None = None
        if len(stop_nodes) and hop_percents[0].min() <= self._battery.percent:
            nearest = int(hop_percents[0].argmin())
            lasts[0, nearest] = True  # this is what the reserve is for
            self.nearest_stop = self.stops[nearest]
        hops_s = np.where(lasts, self._times_s[:, stop_nodes] + self._battery.recharge_s, np.inf)
        self._starts_s = np.array([0.0, *hops_s[0]])
        self._first_stops: list[Tile | None] = [None, *self.stops]
        for _ in self.stops:
            for leg, stop in np.argwhere(lasts[1:]) + 1:
                if (start_s := self._starts_s[leg] + hops_s[leg, stop - 1]) < self._starts_s[stop]:
                    self._starts_s[stop], self._first_stops[stop] = start_s, self._first_stops[leg]

    @cached_property
    def _trip_times_s(self) -> Floats:
        """The time to each node by each leg, and inf where the charge does not last."""
        times_s = self._starts_s[:, None] + self._times_s
        left_percents = self._budgets[:, None] - self._percents - self._battery.price(_WORK_M, 0.0)
        left_percents[np.isinf(times_s)] = -np.inf
        lasts = left_percents >= self._refuge_percents
        if self.dares:  # go one way where there is no way back, and arrive as full as can be
            fullest = left_percents == left_percents.max(axis=0)
            lasts |= ~lasts.any(axis=0) & fullest & (left_percents >= 0)
        return np.where(lasts, times_s, np.inf)

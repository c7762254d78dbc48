"""Recharging on a contact tile: when the robot must, when it pays, and how it is done."""

import math

import numpy as np

from rescue_core.decisions import Decision
from rescue_core.erebus.rules import STOP_TO_REPORT_S, TILE_M
from rescue_planner.erebus.battery import FULL_PERCENT, Battery
from rescue_planner.erebus.memory import Tile
from rescue_planner.erebus.mission import reporting
from rescue_planner.erebus.pilot import Pilot
from rescue_planner.erebus.search.charging_stops import (
    ChargePlan,
    charge_to_nodes,
    standing_node,
)
from rescue_planner.erebus.search.costmap import TOP_SPEED_M_S
from rescue_planner.erebus.search.dijkstra import Routes
from rescue_planner.erebus.situation import STOP, Script

_RECHECK_S = 0.5
_LONGEST_WAIT_S = 17.0  # the referee moves a robot that stands for 20 s
_LATE_S = 1.5  # beyond the wait that was measured before
_TRIES = 2
_FULL_CHARGE_S = 22.0  # what a trip to recharge costs at worst, and so what a full charge can save
_SHORT_RANGE_M = 1.4  # with less than this, the next contact tile may not come in time


class ChargeWatch:
    """The plain rule that every strategy gets: turn back while a refuge is still in range."""

    def __init__(self, pilot: Pilot) -> None:
        self._pilot = pilot
        self._planned_at_s = -math.inf

    def plan_if_low(self) -> ChargePlan | None:
        """Search the whole map only when a cheap bound no longer settles the question."""
        battery, time_s = self._pilot.memory.battery, self._pilot.now.time_s
        if not battery or time_s < self._planned_at_s + _RECHECK_S:
            return None
        if battery.least_spare_percent > 0:
            return None
        self._planned_at_s = time_s
        plan = self._pilot.charge_plan(battery)
        return plan if plan.spare_percent <= 0 else None


def stop_worth_making(pilot: Pilot, battery: Battery, routes: Routes, goal: int) -> Tile | None:
    """Return a contact tile near the way to a node, if a stop there saves a longer trip later."""
    left_s = pilot.now.game_time_left_s
    if battery.percent > battery.price(TOP_SPEED_M_S * left_s, left_s):
        return None
    gains_s: dict[Tile, float] = {}
    for tile in pilot.memory.contact_tiles:
        centre_m = pilot.memory.centre_of(tile)
        is_covered = routes.costmap.covers(centre_m[None])[0]
        if not is_covered or (node := standing_node(routes, centre_m)) is None:
            continue
        percent = battery.percent - charge_to_nodes(routes, battery)[node]
        need = _SHORT_RANGE_M / max(battery.range_m * percent / battery.percent, _SHORT_RANGE_M)
        wait_s = battery.recharge_s - battery.still_s * (tile == pilot.memory.tile)
        gain_s = _FULL_CHARGE_S * (1 - percent / FULL_PERCENT) * need - max(wait_s, 1.0)
        if gain_s > 0 and percent > battery.reserve_percent:
            onward_s = Routes(routes.costmap, routes.positions_m[node]).times_s[goal]
            gains_s[tile] = gain_s - (routes.times_s[node] + onward_s - routes.times_s[goal])
    best = max(gains_s, key=gains_s.__getitem__, default=None)
    return best if best is not None and gains_s[best] > 0 else None


def recharge(pilot: Pilot, tile: Tile, why: str) -> Script[None]:
    """Drive to a contact tile and wait there. Return early if the way turns out to be barred."""
    memory, centre_m = pilot.memory, pilot.memory.centre_of(tile)
    assert memory.battery
    why = f"{memory.battery.percent:.0f} % is left, and {why}"
    pilot.journal.note(Decision("goal", "Recharge", "taken", why, *centre_m))
    is_there = memory.is_well_inside(tile, pilot.now.pose)
    if not (is_there and memory.battery.still_s > STOP_TO_REPORT_S):
        routes = pilot.routes()
        if (node := _place_to_wait(pilot, routes, tile)) is None:
            yield STOP
            return
        if not (yield from pilot.follow(routes.path_to(node))):
            return
    for _ in range(_TRIES):
        if (yield from _wait_for_charge(pilot, memory.battery)):
            return
        yield from pilot.turn_to(pilot.now.pose.yaw_rad + reporting.SHUFFLE_RAD)
    memory.dead_contacts.add(tile)
    memory.battery.forget_spare()
    pilot.journal.note(Decision("goal", "Recharge", "dropped", "it gave no charge", *centre_m))


def _place_to_wait(pilot: Pilot, routes: Routes, tile: Tile) -> int | None:
    """Prefer a place from which the same stop can claim a token."""
    centre_m = pilot.memory.centre_of(tile)
    nodes = routes.nodes_in_square(centre_m, TILE_M / 4)
    spots_m, served = routes.positions_m[nodes], np.zeros(len(nodes))
    for token in pilot.now.maps.tokens:
        if reporting.is_ready(pilot, token):
            ranges_m = reporting.ranges_in_front_m(spots_m, token) + reporting.RADIUS_MARGIN_M
            served += ranges_m < pilot.report_radius_m
    times_s = routes.times_s[nodes] - STOP_TO_REPORT_S * served
    if np.isfinite(times_s.min()):
        return int(nodes[times_s.argmin()])
    return standing_node(routes, centre_m)


def _wait_for_charge(pilot: Pilot, battery: Battery) -> Script[bool]:
    """Reports do not disturb the referee's timer, so claim the tokens in reach meanwhile."""
    recharges = battery.recharges
    limit_s = battery.recharge_s + _LATE_S if recharges else _LONGEST_WAIT_S
    while battery.recharges == recharges and battery.still_s < limit_s:
        if tokens := reporting.tokens_in_reach(pilot):
            yield from reporting.stop_and_report(pilot, tokens[0])
        else:
            yield STOP
    return battery.recharges > recharges or battery.percent == FULL_PERCENT

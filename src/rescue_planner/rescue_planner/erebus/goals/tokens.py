"""Take a second look at a doubtful token, and go to report a settled one."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from rescue_core.erebus import rules
from rescue_core.erebus.tokens import Token, View
from rescue_core.geometry import lengths, unit_vector
from rescue_planner.erebus.goals.base import MAX_TRIPS, Goal
from rescue_planner.erebus.memory import SAME_TOKEN_M
from rescue_planner.erebus.mission import reporting
from rescue_planner.erebus.motion.aiming import best_heading_rad
from rescue_planner.erebus.pilot import Pilot
from rescue_planner.erebus.search.dijkstra import Routes
from rescue_planner.erebus.search.viewpoints import (
    RETRY_DELAY_S,
    SAME_SPOT_M,
    Stance,
    best_viewpoints,
)
from rescue_planner.erebus.situation import Command, Script

UNREAD_POINTS = 12.0  # two in three tokens are real
ARRIVAL_MARGIN_M = 0.003
LAST_RESORT_S = 3.0  # put off a poor report, as exploring may yet open a better spot
TOO_FAR_S_M = 600.0  # the same for each metre beyond the preferred radius
LOOK_S = 0.8  # to turn to a token, and wait for the maps
ANY_VIEW_M = 0.14  # from farther off, the token could not be reported anyway
FAR_VIEW_S_M = 20.0
_ANY_ANGLES_RAD = (0.0, 0.12, 0.25, 0.4, 0.6)
_PUSH_FROM_M = 0.078  # from a token that no route comes near enough to
_PUSH_M_S, _PUSH_S = 0.024, 1.0  # so gently that touching a wall does not count as a stall
_SURE_OF_M = 0.001  # of the margin, which a last resort does without
_SIZE_MARGIN = 1.3  # covers the rule book's larger tokens


@dataclass(frozen=True)
class TokenGoal(Goal):
    token: Token

    def current(self, pilot: Pilot) -> Token | None:
        """Return the token as it is known now, unless it is done with."""
        token = next((now for now in pilot.now.maps.tokens if now.id == self.token.id), None)
        return None if token is None or pilot.memory.was_reported(token) else token


class LookAtToken(TokenGoal):
    def is_wanted(self, pilot: Pilot) -> bool:
        token = self.current(pilot)
        return token is not None and token.wanted_view is not None

    def act(self, pilot: Pilot) -> Script[None]:
        token = self.current(pilot)
        if token and token.wanted_view:
            size_m = pilot.now.rules.token_size_m(token.is_target)
            normal = unit_vector(token.facing_rad)
            sight = (token.position_m, normal, token.wanted_view, _SIZE_MARGIN * size_m)
            yield from pilot.turn_to(best_heading_rad(pilot.cameras, pilot.now.pose, *sight))
            yield from pilot.wait_for_maps()
            pilot.memory.looks[token.id] += 1


class ReportToken(TokenGoal):
    def is_wanted(self, pilot: Pilot) -> bool:
        token = self.current(pilot)
        return token is not None and reporting.claim_points(pilot, token) > 0

    def act(self, pilot: Pilot) -> Script[None]:
        token = self.current(pilot)
        if token and reporting.is_within(pilot, token, pilot.now.rules.report_radius_m):
            yield from reporting.stop_and_report(pilot, token)
        elif token and reporting.is_within(pilot, token, _PUSH_FROM_M):
            yield from _push_in_and_report(pilot, token)


def _push_in_and_report(pilot: Pilot, token: Token) -> Script[None]:
    """Routes treat the robot as a wide circle, but nose first it gets deeper into a corner."""
    pilot.is_reporting = True
    start, radius_m = pilot.now.pose, pilot.now.rules.report_radius_m + _SURE_OF_M
    yield from pilot.turn_to(start.yaw_rad + start.bearing_to(token.position_m))
    end_s = pilot.now.time_s + _PUSH_S
    while pilot.now.time_s < end_s and not reporting.is_within(pilot, token, radius_m):
        yield Command(speed_m_s=_PUSH_M_S)
    if reporting.is_within(pilot, token, radius_m):
        yield from reporting.stop_and_report(pilot, token)
    yield from pilot.creep(-pilot.now.pose.distance_to(start.position_m))
    pilot.is_reporting = False


def report_reach_m(pilot: Pilot) -> float:
    """Return how near a route must come to a token, for a report from there or after a push."""
    return max(pilot.now.rules.report_radius_m, _PUSH_FROM_M)


def find_token_goals(pilot: Pilot, routes: Routes) -> Iterator[Goal]:
    tokens = [t for t in pilot.now.maps.tokens if t.wanted_view or t.expected_points > 0]
    covered = routes.costmap.covers(np.array([(t.x_m, t.y_m) for t in tokens]).reshape(-1, 2))
    for token, is_covered in zip(tokens, covered, strict=True):
        if not is_covered or pilot.memory.was_reported(token):
            continue
        doubtful = reporting.wants_a_look(pilot, token)
        if doubtful and (look := _plan_look(pilot, routes, token)):
            yield look
        elif reporting.claim_points(pilot, token) > 0 and (
            report := _plan_report(pilot, routes, token)
        ):
            yield replace(report, time_s=report.time_s + doubtful * LAST_RESORT_S)


def _plan_look(pilot: Pilot, routes: Routes, token: Token) -> Goal | None:
    assert token.wanted_view is not None
    tried = LookAtToken.attempts(pilot)
    target_m, normal = token.position_m[None], unit_vector(token.facing_rad)[None]
    for stance in _stances_for(token.wanted_view, pilot):
        (node,), (time_s,) = best_viewpoints(routes, target_m, normal, stance, tried)
        if np.isfinite(time_s):
            # Further looks are best taken while the robot is still here.
            delay_s = pilot.memory.looks[token.id] * RETRY_DELAY_S
            time_s = max(time_s - delay_s, routes.times_s[node])
            points = max(token.expected_points, UNREAD_POINTS)
            return LookAtToken(token.position_m, node, time_s, points, token)
    return None


def _stances_for(view: View, pilot: Pilot) -> Iterator[Stance]:
    """Offer the middle of the wanted view, all of it, anything close, and last any view at all."""
    camera_out_m = max(float(np.hypot(*camera.position_m[:2])) for camera in pilot.cameras)
    ranges_m = np.array([view.min_range_m, view.max_range_m]) + camera_out_m
    shares = (0.5, 0.3, 0.7, 0.1, 0.9) if view.min_angle_rad > 0 else (0.0, 0.25, 0.5, 0.7, 0.9)
    angles_rad = np.interp(shares, (0, 1), (view.min_angle_rad, view.max_angle_rad)).tolist()
    limit = pilot.settings.max_looks
    for slack_m, count in ((-0.005, 3), (0.0, 5), (0.02, 5)):
        near_m, far_m = ranges_m[0] - slack_m, max(ranges_m[1] + slack_m, 0.045)
        if near_m < far_m:
            yield Stance(near_m, far_m, angles_rad[:count], stop_s=LOOK_S, max_attempts=limit)
    # A token deep in a niche can be seen only from outside it, and nearly square on.
    yield Stance(0.0, ANY_VIEW_M, _ANY_ANGLES_RAD, 0.0, FAR_VIEW_S_M, LOOK_S, max_attempts=limit)


def _plan_report(pilot: Pilot, routes: Routes, token: Token) -> Goal | None:
    """Stand within the rule book's radius if the robot fits there, else within the referee's."""
    limit_m = report_reach_m(pilot)
    nodes = routes.nodes_in_square(token.position_m, limit_m)
    spots_m = routes.positions_m[nodes]
    stop_s = routes.costmap.stop_times_s(nodes, rules.STOP_TO_REPORT_S)
    radius_m = pilot.report_radius_m
    ranges_m = reporting.ranges_in_front_m(spots_m, token) + ARRIVAL_MARGIN_M
    times_s = routes.times_s[nodes] + stop_s
    times_s += np.maximum(ranges_m - radius_m, 0.0) * TOO_FAR_S_M
    times_s[ranges_m > limit_m] = np.inf
    attempts = ReportToken.attempts(pilot)
    tried = [one for one in attempts if lengths(one.target_m - token.position_m) < SAME_TOKEN_M]
    for attempt in tried:
        times_s[lengths(spots_m - attempt.spot_m) < SAME_SPOT_M] += RETRY_DELAY_S
    if len(tried) >= MAX_TRIPS or not np.isfinite(times_s).any():
        return None

    saved_s = np.zeros(len(nodes))
    for other in reporting.ready_neighbours(pilot, token):
        in_reach = reporting.ranges_in_front_m(spots_m, other) + ARRIVAL_MARGIN_M < radius_m
        saved_s += stop_s * in_reach
    best = (times_s - saved_s).argmin()
    time_s = times_s[best] + len(tried) * RETRY_DELAY_S
    points = reporting.claim_points(pilot, token)
    return ReportToken(token.position_m, nodes[best], time_s, points, token)

"""Stopping beside tokens and claiming them."""

import math
from dataclasses import replace

import numpy as np

from rescue_core.decisions import Decision
from rescue_core.erebus.rules import STOP_TO_REPORT_S
from rescue_core.erebus.tokens import Token
from rescue_core.geometry import Floats, lengths, unit_vector
from rescue_planner.erebus.pilot import Pilot
from rescue_planner.erebus.situation import Command, Script

COMING_TO_REST_S = 0.15
RADIUS_MARGIN_M = 0.003  # for the errors in the robot's place and the token's
IN_FRONT_M = 0.008  # the referee wants the robot on the token's own side of the wall
ROLL_S = 0.064  # a command to stop may act this late
ANSWER_S = 0.5
SENDS_FROM_ONE_STANCE = 2
MAX_SENDS = 4
SHUFFLE_RAD = 0.5
_LEAST_BET_P_REAL = 0.11  # above that of a mark with no reading at all, which is often a phantom
_BET_P_REAL = 0.5
_OWN_SIGN_M = 0.045  # nearer to a claimed token, an unreadable mark may be a part of that one


def wants_a_look(pilot: Pilot, token: Token) -> bool:
    return token.wanted_view is not None and pilot.memory.looks[token.id] < pilot.settings.max_looks


def claim_points(pilot: Pilot, token: Token) -> float:
    """Return what a claim should earn. In the end, the robot bets on a sign that it read badly.

    If close looks neither settle nor remove such a sign, it is probably half sunk into its wall.
    """
    memory = pilot.memory
    is_unreadable = memory.is_thorough and token.wanted_view and memory.looks[token.id]
    if is_unreadable and _LEAST_BET_P_REAL <= token.p_real < _BET_P_REAL:
        # A black ring may look like a card, but a card has no coloured part.
        wholes = (done for done in memory.reported if done.is_target or not token.is_target)
        gaps_m = (math.dist(token.position_m, done.position_m) for done in wholes)
        if min(gaps_m, default=math.inf) > _OWN_SIGN_M:
            return replace(token, p_real=_BET_P_REAL).expected_points
    return token.expected_points


def is_worth_reporting(pilot: Pilot, token: Token) -> bool:
    return claim_points(pilot, token) > 0 and not pilot.memory.was_reported(token)


def judge(pilot: Pilot, token: Token) -> Decision:
    """Say what the robot means to do about a token that it has not claimed."""
    if wants_a_look(pilot, token):
        return _decision(token, "needs a look", "")
    if claim_points(pilot, token) <= 0:
        return _decision(token, "dropped", "a claim would lose points; ")
    if pilot.memory.was_reported(token):
        return _decision(token, "dropped", "it was claimed under another number; ")
    return _decision(token, f"to be claimed: {token.code}", "")


def _decision(token: Token, verdict: str, why: str) -> Decision:
    why += f"{token.p_real:.0%} real, and then {token.p_code:.0%} {token.code}"
    return Decision("token", str(token.id), verdict, why, token.x_m, token.y_m)


def ranges_in_front_m(spots_m: Floats, token: Token) -> Floats:
    """Return the most that each spot may be from a token; inf for a spot behind its wall."""
    offsets_m = spots_m - token.position_m
    in_front = offsets_m @ unit_vector(token.facing_rad) > IN_FRONT_M
    return np.where(in_front, lengths(offsets_m) + RADIUS_MARGIN_M, np.inf)


def is_within(pilot: Pilot, token: Token, radius_m: float) -> bool:
    pose = pilot.now.pose
    if abs(pose.x_m - token.x_m) > radius_m or abs(pose.y_m - token.y_m) > radius_m:
        return False
    return bool(ranges_in_front_m(pose.position_m, token) <= radius_m)


def is_ready(pilot: Pilot, token: Token) -> bool:
    return not wants_a_look(pilot, token) and is_worth_reporting(pilot, token)


def tokens_in_reach(pilot: Pilot) -> list[Token]:
    """Return the tokens that are ready to be claimed from where the robot is."""
    radius_m = pilot.report_radius_m
    tokens = pilot.now.maps.tokens
    return [t for t in tokens if is_within(pilot, t, radius_m) and is_ready(pilot, t)]


def ready_neighbours(pilot: Pilot, token: Token) -> list[Token]:
    """Return the other tokens that one stop might serve along with this one."""
    span_m = 2 * pilot.report_radius_m
    return [
        other
        for other in pilot.now.maps.tokens
        if other.id != token.id
        and math.hypot(other.x_m - token.x_m, other.y_m - token.y_m) < span_m
        and is_ready(pilot, other)
    ]


def token_to_stop_for(pilot: Pilot) -> Token | None:
    """Return a token in reach, unless the robot would roll out of reach or should roll on."""
    for token in tokens_in_reach(pilot):
        radius_m, pose = pilot.report_radius_m, pilot.now.pose
        roll_m = unit_vector(pose.yaw_rad) * pilot.last_command.speed_m_s * ROLL_S
        now_m, rolled_m = ranges_in_front_m(pose.position_m + np.outer((0, 1), roll_m), token)
        awaited = [t for t in ready_neighbours(pilot, token) if not is_within(pilot, t, radius_m)]
        if rolled_m <= radius_m and not (awaited and rolled_m < now_m):
            return token
    return None


def stop_and_report(pilot: Pilot, token: Token) -> Script[None]:
    """Claim a token, and any others that the same stop can serve."""
    pilot.is_reporting = True
    yield from pilot.wait(STOP_TO_REPORT_S + COMING_TO_REST_S)
    token = next((now for now in pilot.now.maps.tokens if now.id == token.id), token)
    if is_worth_reporting(pilot, token):
        yield from _claim(pilot, token)
    while others := tokens_in_reach(pilot):
        yield from _claim(pilot, others[0])
    pilot.is_reporting = False


def _claim(pilot: Pilot, token: Token) -> Script[None]:
    """The referee drops a report in silence if the robot was not still. Only the score tells."""
    pilot.memory.reported.append(token)
    score = pilot.now.score
    for send in range(MAX_SENDS):
        if send >= SENDS_FROM_ONE_STANCE:  # a wheel on the seam of two tiles may never come to rest
            yield from pilot.turn_to(pilot.now.pose.yaw_rad + SHUFFLE_RAD)
            yield from pilot.wait(STOP_TO_REPORT_S + COMING_TO_REST_S)
        deadline_s = pilot.now.time_s + ANSWER_S
        yield Command(report=token)
        while pilot.now.score == score and pilot.now.time_s < deadline_s:
            yield Command()
        if pilot.now.score != score:
            break
    why = f"the score moved by {pilot.now.score - score:+g}; "
    pilot.journal.note(_decision(token, f"taken: {token.code}", why))

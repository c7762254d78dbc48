"""Stopping beside tokens and claiming them."""

from rescue_core.erebus_rules import STOP_TO_REPORT_S
from rescue_core.geometry import unit_vector
from rescue_core.tokens import Token
from rescue_planner.pilot import Pilot
from rescue_planner.situation import Command, Script

COMING_TO_REST_S = 0.15
RADIUS_MARGIN_M = 0.003  # for the errors in the robot's place and the token's
IN_FRONT_M = 0.008  # the referee wants the robot on the token's own side of the wall
ANSWER_S = 0.5
MAX_SENDS = 3


def wants_a_look(pilot: Pilot, token: Token) -> bool:
    return token.wanted_view is not None and pilot.memory.looks[token.id] < pilot.settings.max_looks


def is_worth_reporting(pilot: Pilot, token: Token) -> bool:
    return token.expected_points > 0 and not pilot.memory.was_reported(token)


def is_within(pilot: Pilot, token: Token, radius_m: float) -> bool:
    pose = pilot.now.pose
    if abs(pose.x_m - token.x_m) > radius_m or abs(pose.y_m - token.y_m) > radius_m:
        return False
    in_front_m = (pose.position_m - token.position_m) @ unit_vector(token.facing_rad)
    return (
        pose.distance_to(token.position_m) <= radius_m - RADIUS_MARGIN_M and in_front_m > IN_FRONT_M
    )


def tokens_in_reach(pilot: Pilot) -> list[Token]:
    """Return the tokens that are ready to be claimed from where the robot is."""
    return [
        token
        for token in pilot.now.maps.tokens
        if is_within(pilot, token, pilot.settings.report_radius_m)
        and not wants_a_look(pilot, token)
        and is_worth_reporting(pilot, token)
    ]


def stop_and_report(pilot: Pilot, token: Token) -> Script[None]:
    """Claim a token, and any others that the same stop can serve."""
    yield from pilot.wait(STOP_TO_REPORT_S + COMING_TO_REST_S)
    token = next((now for now in pilot.now.maps.tokens if now.id == token.id), token)
    if is_worth_reporting(pilot, token):
        yield from _claim(pilot, token)
    while others := tokens_in_reach(pilot):
        yield from _claim(pilot, others[0])


def _claim(pilot: Pilot, token: Token) -> Script[None]:
    """The referee drops a report in silence if the robot was not still. Only the score tells."""
    pilot.memory.reported.append(token)
    score = pilot.now.score
    for _ in range(MAX_SENDS):
        deadline_s = pilot.now.time_s + ANSWER_S
        yield Command(report=token)
        while pilot.now.score == score and pilot.now.time_s < deadline_s:
            yield Command()
        if pilot.now.score != score:
            return

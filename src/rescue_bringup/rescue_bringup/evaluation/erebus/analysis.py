"""Explain a finished match: what became of each token, and where the missing points went."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rescue_bringup.evaluation import league
from rescue_core.erebus.camera import ErebusCamera
from rescue_core.erebus.tokens import Token
from rescue_sim.erebus.referee import rules
from rescue_sim.erebus.referee.referee import Referee
from rescue_sim.erebus.worlds.model import Sign

from .description import describe_sign
from .sight_lines import SightLines

CAUSE_OF_FATE = {
    "unseen": "unseen",
    "wrong_type": "misread",
    "rejected": "misread",
    "unreported": "misread",
    "out_of_time": "out_of_time",
    "not_reached": "not_reached",
    "hidden": "not_reached",  # like that one, it is a fault of exploring
    "low_charge": "not_reached",
    "passed_by": "passed_by",  # all that can be said if the robot's beliefs are not known
    "battery": "battery",
}
CAUSES = (*dict.fromkeys(CAUSE_OF_FATE.values()), "checkpoints", "penalty", "exit", "map")
SAME_TOKEN_M = 0.03
PASSED_BY_M = 0.15
_LOW_PERCENT = 20.0  # a robot that leaves with less charge left for lack of it
LATE_SHARE = 0.9  # a robot that leaves after this share of the game time left for lack of it


def token_fates(
    referee: Referee, beliefs: Sequence[Token] | None, cameras: Sequence[ErebusCamera] = ()
) -> list[dict[str, Any]]:
    """Describe each token, with its fate and what the robot took it for, if that is known."""
    tokens, sight_lines = [], SightLines(referee, cameras, PASSED_BY_M)
    for token in referee.world.tokens:
        belief = _belief_about(token, beliefs or ())
        believed = {"type": belief.code, "p_real": float(belief.p_real)} if belief else None
        fate = _fate(referee, token, belief, sight_lines, knows_beliefs=beliefs is not None)
        verdict = {"fate": fate, "believed": believed}
        tokens.append(describe_sign(referee.world, token) | verdict)
    return tokens


def losses(referee: Referee, fates: Sequence[str]) -> dict[str, float]:
    """Split `max_score - score` by cause.

    A missed point counts with the bonuses that the robot did get. What the exit and the map
    lack is counted on all the points, missed ones included.
    """
    world = referee.world
    missed = dict.fromkeys(CAUSES, 0.0)
    for token, fate in zip(world.tokens, fates, strict=True):
        if fate != "found":
            worth = 0.0 if token in referee.found else rules.worth_points(world, token)
            missed[CAUSE_OF_FATE[fate]] += worth + rules.type_points(world, token)
    missed["checkpoints"] = sum(rules.checkpoint_points(world, zone) for zone in referee.unvisited)
    missed["penalty"] = -sum(min(event.points, 0.0) for event in referee.events)

    bonuses = {e.kind: e.points for e in referee.events if e.kind in ("exit_bonus", "map_bonus")}
    all_points = referee.score - sum(bonuses.values()) + sum(missed.values())
    full_exit = 1 + (rules.EXIT_SHARE if world.tokens else 0.0)
    got_exit = full_exit if "exit_bonus" in bonuses else 1.0
    correctness = referee.map_score.correctness if referee.map_score else 0.0
    got_map = 1 + (rules.MAP_SHARE * correctness if "map_bonus" in bonuses else 0.0)

    lost = {cause: points * got_exit * got_map for cause, points in missed.items()}
    lost["exit"] = all_points * (full_exit - got_exit) * got_map
    lost["map"] = all_points * full_exit * (1 + rules.MAP_SHARE - got_map)
    if not referee.score:  # no bonus was paid at all, so none can make a penalty larger
        lost["map"] += lost["penalty"] - missed["penalty"]
        lost["penalty"] = missed["penalty"]
    if referee.ended_by == "battery":  # it took away whatever was still to do
        for cause in ("checkpoints", "exit", *["map"] * (referee.map_score is None)):
            lost["battery"] += lost[cause]
            lost[cause] = 0.0
    if not world.season.has_battery:
        del lost["battery"]

    # The referee rounds each bonus; the largest cause takes up the odd hundredths.
    lost = {cause: round(points, 2) + 0.0 for cause, points in lost.items()}
    largest = max(lost, key=lambda cause: lost[cause])
    rounding = rules.max_score(world) - round(referee.score, 2) - sum(lost.values())
    lost[largest] = round(lost[largest] + rounding, 2) + 0.0
    return lost


def position_error_p95_m(referee: Referee, poses: NDArray[np.float64]) -> float | None:
    """Compare the robot's (time, map x, map y) with the truth, over the time that it drove."""
    time_s, x, z, _ = np.reshape(referee.path, (-1, 4)).T
    return league.position_error_p95_m(np.column_stack([time_s, x, -z]), poses)


def _belief_about(token: Sign, beliefs: Sequence[Token]) -> Token | None:
    facing_rad = math.atan2(-token.normal_xz[1], token.normal_xz[0])

    def distance_m(belief: Token) -> float:
        return math.dist((belief.x_m, -belief.y_m), token.position[::2])

    same_side = (belief for belief in beliefs if math.cos(belief.facing_rad - facing_rad) > 0)
    near = (belief for belief in same_side if distance_m(belief) <= SAME_TOKEN_M)
    return min(near, key=distance_m, default=None)


def _fate(
    referee: Referee,
    token: Sign,
    belief: Token | None,
    sight_lines: SightLines,
    knows_beliefs: bool,
) -> str:
    if token in referee.found:
        return "found" if token in referee.right_type else "wrong_type"
    lack = _what_ran_short(referee, knows_beliefs)
    if belief is not None:
        if belief.p_real < 0.5 and belief.wanted_view is None:  # or else it is undecided
            return "rejected"
        return lack or "unreported"
    if sight_lines.had_in_view(token):
        return "unseen" if knows_beliefs else "passed_by"
    if lack:
        return lack
    return "hidden" if sight_lines.came_near(token) else "not_reached"


def _what_ran_short(referee: Referee, knows_beliefs: bool) -> str | None:
    """Return the fate of the tokens that were left. A team's controller may just have wandered."""
    if referee.ended_by == "battery":
        return "battery"
    if not knows_beliefs:
        return None
    if referee.game_time_s >= LATE_SHARE * referee.world.game_time_s:
        return "out_of_time"
    return "low_charge" if referee.battery and referee.battery.percent < _LOW_PERCENT else None

"""Says why a report scored or did not. Erebus itself says only "misidentification"."""

import math
from collections.abc import Container
from dataclasses import dataclass

from ..worlds.model import LETTER_CODES, TARGET_CODES, Sign, World
from .packets import Report

_MEANT_WITHIN_M = 0.3  # a robot hardly means to report a place that is further from it
_CODES = (*LETTER_CODES.values(), *TARGET_CODES.values())


@dataclass(frozen=True)
class Verdict:
    """A report, and what came of it.

    `reason` is scored, wrong_type, already_scored, fake, wrong_side, too_far or not_still.
    """

    time_s: float  # on the game's clock
    sim_time_s: float
    type: str
    x: float
    z: float
    reason: str
    points: float
    detail: str


def too_early(still_s: float, needed_s: float) -> tuple[str, str]:
    return "not_still", f"The robot had stood still for {still_s:.2f} s, and needs {needed_s:g} s."


def explain(
    world: World,
    report: Report,
    robot_xz: tuple[float, float],
    radius_m: float,
    judged: Sign | None,
    found: Container[Sign],
) -> tuple[str, str]:
    """Return the reason and a sentence. `judged` is the token that the referee took, if any."""

    def miss_m(sign: Sign) -> float:
        return math.dist(sign.position[::2], (report.x, report.z))

    def rank(sign: Sign) -> tuple[bool, float]:
        """Of two signs back to back, the one that the robot can see was meant."""
        return not (miss_m(sign) <= radius_m and sign.faces(*robot_xz, radius_m)), miss_m(sign)

    sign = judged or min((*world.tokens, *world.fakes), key=rank, default=None)
    if sign is None:
        return "too_far", "The world has no tokens."
    name, limit = f"{sign.name} ({world.noun_for(sign)} {sign.symbol})", f"{100 * radius_m:g} cm"
    if not sign.code and miss_m(sign) <= radius_m:
        return "fake", f"{name} is a fake."
    if not sign.code:
        sign = min(world.tokens, key=miss_m, default=sign)
        name = f"{sign.name} ({world.noun_for(sign)} {sign.symbol})"
    gaps_m = {
        "The reported place": miss_m(sign),
        "The robot": math.dist(sign.position[::2], robot_xz),
    }
    if excesses := [
        f"{what} is {100 * gap_m:.1f} cm from {name}, which is {100 * (gap_m - radius_m):.1f} cm "
        f"more than the {limit} allowed."
        for what, gap_m in gaps_m.items()
        if gap_m > radius_m
    ]:
        is_astray = math.dist(robot_xz, (report.x, report.z)) > _MEANT_WITHIN_M
        hint = "The place is far from the robot. Are x and z in centimetres? " * is_astray
        return "too_far", hint + " ".join(excesses)
    if not sign.faces(*robot_xz, radius_m):
        return "wrong_side", f"The robot is behind {name}."
    if sign in found:
        return "already_scored", f"{name} was scored before."
    if report.code != sign.code:
        known = "" if report.code in _CODES else ", which is no type"
        return "wrong_type", f"{name} is of type {sign.code}, not {report.code!r}{known}."
    return "scored", f"{name} is of type {sign.code}."

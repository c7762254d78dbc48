"""A decision of the planner or the map, in words."""

from typing import Literal, NamedTuple

Subject = Literal["mission", "goal", "token", "checkpoint", "doubt", "barrier"]


class Decision(NamedTuple):
    subject: Subject
    name: str  # which goal or token
    verdict: str  # for the mission, its new state
    why: str
    x_m: float
    y_m: float

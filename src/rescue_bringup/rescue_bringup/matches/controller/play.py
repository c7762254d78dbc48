"""Serves a match to a controller until one of them ends."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from rescue_sim.erebus.match import Match

from .program import Controller


class Outcome(NamedTuple):
    """What a controller's process adds to the result."""

    fields: Mapping[str, Any] = {}
    steps: int = 0
    cpu_time_s: float = 0.0


def play_controller(
    match: Match, controller: Controller, seed: int, on_tick: Callable[[], None]
) -> Outcome:
    raise NotImplementedError

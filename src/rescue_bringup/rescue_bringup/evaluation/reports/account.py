"""One run, as a report shows it when there is no ground truth."""

from collections.abc import Sequence
from typing import NamedTuple

from rescue_bringup.evaluation.reports.plots import Plot
from rescue_bringup.evaluation.reports.truth import Event
from rescue_bringup.evaluation.run_log.model import RunLog


class Account(NamedTuple):
    """What a report shows of one run. Times count from a whole second, just before it."""

    title: str
    facts: dict[str, str]
    scores: Sequence[tuple[float, float]]  # each change that the referee told of, with its time
    story: RunLog
    battery: Sequence[Sequence[float]] = ()  # time and per cent, in a season that has one
    plots: Sequence[Plot] = ()
    events: Sequence[Event] = ()

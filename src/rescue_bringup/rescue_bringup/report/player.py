"""The time slider, with the score and the mission's state over time. player.js makes it move."""

from collections.abc import Sequence
from typing import TypeVar

from rescue_bringup.story.model import Note

from .markup import Html, tag
from .paper import during, seconds
from .truth import Clock

SPEEDS = (1, 4, 16, 64)
FIRST_SPEED = 16
_CHART_HEIGHT, _BAND_HEIGHT = 30, 6
_STATE_STYLES = 6  # as many as the style sheet has

Value = TypeVar("Value")
Scores = Sequence[tuple[float, float]]  # each change: its time and the new score


def controls(end_s: float, clock: Clock, scores: Scores, notes: Sequence[Note]) -> Html:
    states = [
        (note.time_s, note.decision.verdict) for note in notes if note.decision.subject == "mission"
    ]
    styles = {
        state: f"state{n % _STATE_STYLES}"
        for n, state in enumerate(dict.fromkeys(s for _, s in states))
    }
    speeds = (
        tag("option", f"{n}×", value=n, selected="" if n == FIRST_SPEED else None) for n in SPEEDS
    )
    knots = " ".join(f"{time_s:.3f}" for time_s in clock.knots_s.ravel().tolist())
    readouts = (
        tag("button.play", "Play", id="play"),
        tag("select", *speeds, id="speed", aria_label="Speed"),
        tag("output", clock.text(end_s), id="clock", data_knots=knots),
        tag(
            "span",
            *(tag("b", f"{score:.2f} points", **during(*span)) for *span, score in _spans(scores)),
            id="score",
        ),
        tag(
            "span",
            *(tag(f"span.key.{styles[s]}", s, **during(*span)) for *span, s in _spans(states)),
            id="state",
        ),
    )
    end = seconds(end_s)
    slider = tag("input", type="range", id="time", max=end, step=0.01, value=end, aria_label="Time")
    bands = (
        tag(
            f"rect.{styles[state]}",
            x=seconds(from_s),
            width=seconds((until_s or end_s) - from_s),
            y=_CHART_HEIGHT,
            height=_BAND_HEIGHT,
        )
        for from_s, until_s, state in _spans(states)
    )
    view = f"0 0 {max(end_s, 0.01):.2f} {_CHART_HEIGHT + _BAND_HEIGHT}"
    chart = tag(
        "svg",
        _score_area(end_s, scores),
        *bands,
        viewBox=view,
        preserveAspectRatio="none",
        aria_hidden="true",
    )
    return tag("div.controls", tag("div.readouts", *readouts), tag("div.timeline", chart, slider))


def _spans(changes: Sequence[tuple[float, Value]]) -> list[tuple[float, float | None, Value]]:
    ends_s = [*(time_s for time_s, _ in changes[1:]), None]
    return [(from_s, end_s, value) for (from_s, value), end_s in zip(changes, ends_s, strict=False)]


def _score_area(end_s: float, scores: Scores) -> Html:
    """The last moment's bonuses would flatten all the rest, so they do not set the scale."""
    highest = max((score for time_s, score in scores if time_s < end_s - 1), default=0) or 1
    steps = (
        f"H{time_s:.2f}V{_CHART_HEIGHT * max(1 - score / highest, 0):.1f}"
        for time_s, score in scores
    )
    return tag("path.score", d=f"M0,{_CHART_HEIGHT}{''.join(steps)}H{end_s:.2f}V{_CHART_HEIGHT}Z")

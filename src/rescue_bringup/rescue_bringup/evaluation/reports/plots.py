"""Plots on the replay's time axis. plots.js moves their cursor with the slider."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rescue_core.geometry import Floats

from .markup import Html, tag

_HELP = (
    "Click a plot to go to that time. A value past a plot's limit is drawn on its edge. Grey "
    "means that the switch was off, and yellow that the robot doubted where it was."
)
_STEP_S = 0.05  # paths are written in whole steps, which keeps the page small
_LONGEST_JOIN_S = 1.5  # readings further apart than this are not joined by a line
_LINE_STYLES = 6  # as many as the style sheet has
_WINDOWS_S = {"Whole run": 0, "60 s": 60, "10 s": 10}
_AXIS_LABELS = 5


class Line(NamedTuple):
    name: str
    times_s: Floats
    values: Floats  # NaN where there was no reading
    style: str = ""  # or else it takes the next colour


class Band(NamedTuple):
    """A stretch of time that is shaded."""

    from_s: float
    until_s: float
    style: str
    tip: str


class Plot(NamedTuple):
    title: str
    unit: str
    limits: tuple[float, float]
    decimals: int
    lines: Sequence[Line]
    bands: Sequence[Band] = ()


def plots_part(plots: Sequence[Plot], end_s: float) -> Html | None:
    if not plots:
        return None
    windows = (tag("option", name, value=length_s) for name, length_s in _WINDOWS_S.items())
    zoom = tag("select", *windows, id="zoom", aria_label="Time shown")
    axis = tag("div.axis", *[tag("span")] * _AXIS_LABELS)
    figures = (_figure(plot, end_s) for plot in plots)
    heading = tag("h3", "Sensors ", zoom)
    return tag("div", heading, tag("p.note", _HELP), axis, *figures, id="plots", data_step=_STEP_S)


def _figure(plot: Plot, end_s: float) -> Html:
    """The drawing is upside down, as y runs down a page, and the style sheet turns it over."""
    scale = 10**plot.decimals
    low, high = (round(limit * scale) for limit in plot.limits)
    margin = (high - low) / 25
    styles = [line.style or f"state{n % _LINE_STYLES}" for n, line in enumerate(plot.lines)]
    lines = list(zip(plot.lines, styles, strict=True))
    steps = f"{max(end_s / _STEP_S, 1):.1f}"
    svg = tag(
        "svg",
        *(_band(band, low - margin) for band in plot.bands),
        tag("path.zero", d=f"M0,0H{steps}") if low < 0 else None,
        *(tag(f"path.line.{style}", d=_path(line, scale, low, high)) for line, style in lines),
        tag("path.cursor", d=f"M0,{low - margin:g}V{high + margin:g}"),
        viewBox=f"0 {low - margin:g} {steps} {high - low + 2 * margin:g}",
        preserveAspectRatio="none",
        role="img",
        aria_label=plot.title,
    )
    keys = (tag(f"span.reading.{style}", f"{line.name} ", tag("b")) for line, style in lines)
    limits = tag("span.note", "{:g} to {:g} ".format(*plot.limits) + plot.unit)
    caption = tag("figcaption", tag("b", plot.title), limits, *keys)
    return tag("figure.plot", caption, svg, data_decimals=plot.decimals, data_high=high)


def _band(band: Band, bottom: float) -> Html:
    x, width = band.from_s / _STEP_S, (band.until_s - band.from_s) / _STEP_S
    place = {"x": f"{x:.0f}", "y": f"{bottom:g}", "width": f"{width:.0f}", "height": "100%"}
    return tag(f"rect.band.{band.style}", tag("title", band.tip), **place)


def _path(line: Line, scale: int, low: int, high: int) -> str:
    """Keep every reading, as one stray value may be the fault. A level stretch needs only ends."""
    is_read = ~np.isnan(line.values)
    xs = np.rint(line.times_s[is_read] / _STEP_S).astype(int)
    ys = np.rint(np.clip(line.values[is_read] * scale, low, high)).astype(int)
    starts = np.diff(xs, prepend=-np.inf) > _LONGEST_JOIN_S / _STEP_S
    repeats = (np.diff(ys, prepend=np.inf) == 0) & ~starts
    kept = ~(repeats & np.append(repeats[1:], False)[: len(xs)])
    moves = zip(starts[kept], *np.diff([xs[kept], ys[kept]], prepend=0).tolist(), strict=True)
    return "".join(f"{'m' if is_start else 'l'}{x},{y}" for is_start, x, y in moves)

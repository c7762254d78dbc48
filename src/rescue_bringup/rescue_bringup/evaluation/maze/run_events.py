"""What the switch and the robot's parts did in a Maze run, in words."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from rescue_bringup.evaluation.reports.truth import Event
from rescue_core.maze import topics

from .run_plots import stretches
from .sensor_log import Complaint, RunSpan, SensorLog

_BOUNCE_S = 0.2  # no hand is so quick
_LULL_S = 3.0  # a complaint that is repeated within this time is still the same one
_LATE_S = 1.5 * topics.TICK_MS / 1000


def run_events(log: SensorLog, span: RunSpan) -> list[Event]:
    return [*_switchings(log, span), *_jumps(log, span), *_complaints(log, span)]


def timing_facts(log: SensorLog, span: RunSpan) -> dict[str, str]:
    facts = {}
    for name, topic in (("Readings", topics.SWITCH), ("Orders", topics.CMD_VEL)):
        table = log.table(topic, span.from_s, span.until_s)
        if table is not None and (gaps_s := np.diff(table[0])).size:
            late = f"{np.sum(gaps_s > _LATE_S)} of {gaps_s.size}"
            facts[f"{name} after a missed tick"] = f"{late}; longest wait {gaps_s.max():.2f} s"
    return facts


def _switchings(log: SensorLog, span: RunSpan) -> Iterator[Event]:
    changes = stretches(log.table(topics.SWITCH, span.from_s, span.until_s))[1:]
    for number, (from_s, until_s, is_on) in enumerate(changes, 1):
        is_bounce = until_s - from_s < _BOUNCE_S
        length = f"for {until_s - from_s:.2f} s" + ": a bounce, or a loose wire?" * is_bounce
        detail = length if number < len(changes) else ""
        yield Event(from_s, f"switch {'on' if is_on else 'off'}", 0, detail)


def _jumps(log: SensorLog, span: RunSpan) -> Iterator[Event]:
    """Even a robot that gives no reasons tells where it took itself to be after a restart."""
    table = log.table(topics.STATE, span.own_from_s, span.until_s)
    for before, (time_s, _, relocations, *tile) in pairwise([] if table is None else table.T):
        if relocations > before[2]:
            place = "to column {:.0f}, row {:.0f}, level {:.0f}".format(*tile)
            yield Event(time_s + span.own_from_s - span.from_s, "pose jumped", 0, place)


def _complaints(log: SensorLog, span: RunSpan) -> Iterator[Event]:
    """A part repeats its complaint each second. Tell each spell once, in its first words."""
    heard = sorted(c for c in log.complaints if span.from_s <= c.time_s <= span.until_s)
    spells: list[list[Complaint]] = []
    latest: dict[tuple[str, bool], list[Complaint]] = {}
    for complaint in heard:
        key = complaint.part, complaint.is_error
        if key not in latest or complaint.time_s - latest[key][-1].time_s > _LULL_S:
            latest[key] = []
            spells.append(latest[key])
        latest[key].append(complaint)
    for spell in spells:
        time_s, part, is_error, message = spell[0]
        length_s = spell[-1].time_s - time_s
        detail = f"{part}: {message}" + f" (for {length_s:.0f} s)" * (len(spell) > 1)
        yield Event(time_s - span.from_s, "fault" if is_error else "warning", 0, detail)

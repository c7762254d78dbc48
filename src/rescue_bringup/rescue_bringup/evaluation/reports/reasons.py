"""The robot's reasons that concern neither a goal nor a token: where it is, and what barred it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rescue_bringup.evaluation.run_log.model import Note

from .markup import Html, cells, section, table, tag, words
from .svg import SvgCanvas, during, seconds
from .truth import Clock

_SHOWN_ELSEWHERE = ("mission", "goal", "token")
_MOST_ROWS = 500


class _Kind(NamedTuple):
    title: str
    label: str  # on the map


_KINDS = {
    "checkpoint": _Kind("Checkpoint", "C"),
    "barrier": _Kind("Barred way", "B"),
    "doubt": _Kind("Doubt", "D"),
}


def reasons_section(notes: Iterable[Note], clock: Clock) -> Html | None:
    reasons = _reasons(notes)
    if not reasons:
        return None
    rows = (_row(note, clock) for note in reasons[:_MOST_ROWS])
    log = tag("div.log", table(("Time", "About", "Verdict", "Why"), rows))
    more = f"These are the first {_MOST_ROWS} of {len(reasons)}. " * (len(reasons) > _MOST_ROWS)
    note = tag("p.note", f"{more}Each has its letter on the robot's map, at that place.")
    return section("Checkpoints, barred ways and doubts", log, note, name="reasons")


def reason_badges(notes: Iterable[Note], canvas: SvgCanvas) -> Iterator[Html]:
    for note in _reasons(notes)[:_MOST_ROWS]:
        decision, timing = note.decision, {"data_jump": seconds(note.time_s), **during(note.time_s)}
        tip = f"{decision.name}: {decision.verdict}; {decision.why}"
        yield canvas.badge((decision.x_m, decision.y_m), "reason", _kind(note).label, tip, **timing)


def _reasons(notes: Iterable[Note]) -> list[Note]:
    return [note for note in notes if note.decision.subject not in _SHOWN_ELSEWHERE]


def _kind(note: Note) -> _Kind:
    """A team's own node may give reasons of any subject."""
    subject = note.decision.subject
    return _KINDS.get(subject, _Kind(words(subject).capitalize(), subject[:1].upper()))


def _row(note: Note, clock: Clock) -> Html:
    decision, (title, label) = note.decision, _kind(note)
    name = "" if decision.name == decision.subject else decision.name
    about = tag("span", tag("span.key.reason", label), f" {title} {name}")
    time = tag("button", clock.text(note.time_s))
    row = cells((time, about, decision.verdict, decision.why))
    return tag("tr.fades", *row, data_jump=seconds(note.time_s), **during(note.time_s))

"""The field and the robot's own map, side by side. The slider shows both as of its time."""

from collections.abc import Iterator
from itertools import chain, zip_longest

import numpy as np

from rescue_bringup.evaluation.run_log.model import PLAIN_FLOOR, RunLog, Stroke
from rescue_core.geometry import Floats
from rescue_core.grid import FREE, OCCUPIED, UNKNOWN

from . import wording
from .markup import Html, tag, words
from .reasons import reason_badges
from .svg import TILE_UNITS, SvgCanvas, during, seconds, sheet
from .tokens import Card, stance
from .truth import DECOY, PENALTIES, Truth

BADGE_OFFSET_TILES = 0.14
_CELL_STYLES = {UNKNOWN: "unknown", FREE: "free", OCCUPIED: "occupied"}
_STANCE_LABELS = {"taken": "✓", "dropped": "×", "open": "?"}


def field_sheets(truth: Truth, cards: list[Card]) -> list[Html]:
    canvas, sheets = truth.paper, []
    for layer, (title, scenery) in enumerate(truth.layers):
        legs = canvas.legs(truth.track[:, :4], truth.track[:, 4] == layer)
        marks = *_signs(truth, cards, layer), *_penalties(truth, layer)
        sheets.append(sheet(title, canvas.points(truth.corners_m), scenery, *legs, *marks))
    return sheets


def own_map_sheet(story: RunLog, truth: Truth | None, cards: list[Card]) -> Html:
    """With a field beside it, the map is turned and framed to match."""
    canvas = SvgCanvas(story.tile_m, truth.robot_frame) if truth else SvgCanvas(story.tile_m)
    path = canvas.points(story.poses[:, 1:3])
    if truth:
        extent = [path, truth.paper.points(truth.corners_m)]
    else:
        extent = [path - TILE_UNITS / 2, path + TILE_UNITS / 2]
        extent += [canvas.points(_run_starts_m(s)) for s in story.strokes if s.value == OCCUPIED]
    parts = (
        tag("g.cells", *(_stroke(canvas, stroke) for stroke in story.strokes)),
        *_floors(canvas, story),
        *canvas.legs(story.poses),
        *reason_badges(story.notes, canvas),
        *_beliefs(canvas, cards),
    )
    return sheet("The robot's own map", np.vstack(extent), *parts)


def legend(truth: Truth | None, story: RunLog | None, cards: list[Card]) -> Html:
    def keys(names: dict[str, str]) -> Iterator[object]:
        return chain(*((tag(f"span.key.{style}", text), " ") for style, text in names.items()))

    parts = []
    if truth:
        fates = {card.fate: wording.fate(card.fate).title for card in cards if card.sign}
        names = {"waiting": "not yet found", **fates, "penalty": "! penalty"}
        parts.append(tag("p.note", "On the field: ", *keys(names), truth.legend))
    if story:
        names = {n: f"{label} {wording.fate(n).title}" for n, label in _STANCE_LABELS.items()}
        parts.append(tag("p.note", "On the robot's map: ", *keys(names)))
    return tag("div.legend", *parts)


def _signs(truth: Truth, cards: list[Card], layer: int) -> Iterator[Html]:
    canvas = truth.paper
    for number, card in enumerate(cards):
        if (sign := card.sign) and sign.layer == layer:
            place_m = sign.place_m + sign.normal * BADGE_OFFSET_TILES * canvas.tile_m
            tip = f"{sign.about}: {wording.fate(card.fate).title}"
            # A token shows its fate from when it scored; one that never did, at the end.
            fate_s = truth.found_s(sign) or truth.result["sim_time_s"]
            timing = {} if sign.fate == DECOY else during(fate_s)
            link = {"data_jump": seconds(card.time_s), "data_token": number}
            yield canvas.badge(place_m, f"{card.fate}.waits", sign.label, tip, **timing, **link)


def _penalties(truth: Truth, layer: int) -> Iterator[Html]:
    for time_s, kind, _, detail in (event for event in truth.events if event.kind in PENALTIES):
        place_m, its_layer = truth.robot_before(time_s)
        if its_layer == layer:
            timing = {"data_jump": seconds(time_s), **during(time_s)}
            yield truth.paper.badge(place_m, "penalty", "!", f"{words(kind)} {detail}", **timing)


def _run_starts_m(stroke: Stroke) -> Floats:
    return stroke.first_centre_m + stroke.runs[:, 1::-1] * stroke.cell_m


def _stroke(canvas: SvgCanvas, stroke: Stroke) -> Html:
    """Each run is a line one cell wide, placed from the end of the one before to save bytes."""
    rows, columns, lengths = stroke.runs.T
    across = columns - np.append(0, (columns + lengths)[:-1])
    numbers = np.column_stack((across, np.diff(rows, prepend=0), lengths)).ravel().tolist()
    return tag(
        f"path.{_CELL_STYLES[stroke.value]}",
        d="M-.5,0" + "m%d,%dh%d" * len(rows) % tuple(numbers),
        transform=canvas.cell_transform(stroke.first_centre_m, stroke.cell_m),
        **during(stroke.time_s),
    )


def _floors(canvas: SvgCanvas, run_log: RunLog) -> Iterator[Html]:
    ends_s: dict[tuple[float, float], float] = {}
    for time_s, centre_m, kind in reversed(run_log.floors):
        if kind != PLAIN_FLOOR:
            yield canvas.square(centre_m, f"floor.{kind}", **during(time_s, ends_s.get(centre_m)))
        ends_s[centre_m] = time_s


def _beliefs(canvas: SvgCanvas, cards: list[Card]) -> Iterator[Html]:
    for number, card in enumerate(cards):
        for notes in card.beliefs:
            link = {"data_jump": seconds(notes[-1].time_s), "data_token": number}
            for note, end_s in zip_longest(notes, [later.time_s for later in notes[1:]]):
                decision, style = note.decision, stance(note)
                place_m, tip = (decision.x_m, decision.y_m), f"{decision.verdict}; {decision.why}"
                timing = during(note.time_s, end_s)
                yield canvas.badge(place_m, style, _STANCE_LABELS[style], tip, **timing, **link)

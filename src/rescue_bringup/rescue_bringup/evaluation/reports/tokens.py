"""A card for each token: what is really there, what the robot made of it, and what it saw."""

import base64
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np

from rescue_bringup.evaluation.run_log.model import Note, Photo, RunLog
from rescue_core.geometry import Floats

from . import wording
from .markup import Html, section, tag
from .svg import during, seconds
from .truth import DECOY, Clock, Sign, Truth

SAME_PLACE_TILES = 0.3
NEAR_TILES = 1.25  # further off, there may well be a wall between
_GROUPS = {  # any other fate lost points
    "found": "Found",
    "taken": "Reported",
    "open": "Undecided",
    "dropped": "Dropped",
    DECOY: "Fakes",
    "phantom": "Seen where nothing is",
}
_NEVER_NEAR = "The robot never came near."
_LOST = "Points lost here"


@dataclass
class Card:
    """All that the report shows of one token."""

    fate: str
    time_s: float  # where a click on it leads
    sign: Sign | None = None
    remark: str = ""
    beliefs: list[list[Note]] = field(default_factory=list)  # the robot's tokens that stand for it

    @property
    def rank(self) -> tuple[bool, float]:
        """Those that the robot never came near have the least to teach."""
        return self.remark == _NEVER_NEAR, self.time_s


def stance(note: Note) -> str:
    verdict = note.decision.verdict.partition(":")[0]
    return verdict if verdict in ("taken", "dropped") else "open"


def cards_of(story: RunLog | None, truth: Truth | None) -> list[Card]:
    beliefs = defaultdict(list)
    for note in story.notes if story else ():
        if note.decision.subject == "token":
            beliefs[note.decision.name].append(note)
    if not truth:
        return [Card(stance(n[-1]), n[-1].time_s, beliefs=[n]) for n in beliefs.values()]
    cards = [_card_of(sign, truth) for sign in truth.signs]
    for notes in beliefs.values():
        assert story
        index = _sign_behind(notes, story.poses, truth)
        if index is None:
            cards.append(Card("phantom", notes[-1].time_s, beliefs=[notes]))
            continue
        card = cards[index]
        card.beliefs.append(notes)
        if card.fate != "found":
            card.time_s = notes[-1].time_s
        if card.fate == DECOY and stance(notes[-1]) == "taken":
            card.fate = "fooled"
    return cards


def tokens_section(cards: list[Card], clock: Clock) -> Html:
    groups: dict[str, list[Html]] = {name: [] for name in (_LOST, *_GROUPS.values())}
    for number, card in sorted(enumerate(cards), key=lambda pair: pair[1].rank):
        groups[_GROUPS.get(card.fate, _LOST)].append(_card(number, card, clock))
    shown = [(f"{name} ({len(group)})", group) for name, group in groups.items() if group]
    parts = (
        tag("details", tag("summary", name), tag("div.cards", *group), open=None if index else "")
        for index, (name, group) in enumerate(shown)
    )
    return section("Tokens", *parts, None if shown else tag("p.note", "None."), name="tokens")


def _card_of(sign: Sign, truth: Truth) -> Card:
    if (found_s := truth.found_s(sign)) is not None:
        return Card(sign.fate, found_s, sign, f"Scored at {truth.clock.text(found_s)}.")
    time_s, gap_m = truth.nearest_pass(sign)
    remark = f"The robot came within {100 * gap_m:.0f} cm, at {truth.clock.text(time_s)}."
    is_near = gap_m < NEAR_TILES * truth.paper.tile_m
    return Card(sign.fate, time_s, sign, remark if is_near else _NEVER_NEAR)


def _sign_behind(notes: list[Note], poses: Floats, truth: Truth) -> int | None:
    """Place a belief from where the robot really was, since its own map may have slipped."""
    seen_s = notes[-1].photo.time_s if notes[-1].photo else notes[0].time_s
    x_m, y_m, believed_x_m, believed_y_m = (
        np.interp(seen_s, rows[:, 0], rows[:, axis])
        for rows in (truth.track, poses)
        for axis in (1, 2)
    )
    last, robot_m = notes[-1].decision, np.array([x_m, y_m])
    offset_m = last.x_m - believed_x_m, last.y_m - believed_y_m
    place_m = robot_m + truth.robot_frame.rotation @ offset_m
    _, layer = truth.robot_before(seen_s)
    near = [
        (bool(np.isinf(truth.gap_m(sign, robot_m, layer))), miss_m, index)
        for index, sign in enumerate(truth.signs)
        if (miss_m := float(np.hypot(*sign.place_m - place_m)))
        < SAME_PLACE_TILES * truth.paper.tile_m
    ]
    return min(near)[-1] if near else None


def _card(number: int, card: Card, clock: Clock) -> Html:
    title = (
        card.sign.about if card.sign else f"The robot's token {card.beliefs[0][0].decision.name}"
    )
    fate = wording.fate(card.fate)
    head = tag(f"span.key.{card.fate}", fate.title), " ", title
    views = [
        _view(photo, list(notes), number, clock)
        for belief in sorted(card.beliefs, key=lambda notes: notes[-1].time_s)
        for photo, notes in groupby(belief, key=lambda note: note.photo)
    ]
    earlier = tag("details", tag("summary", f"Earlier views ({len(views) - 1})"), *views[:-1])
    return tag(
        "article.card",
        tag("button.head", *head, data_jump=seconds(card.time_s), data_token=number),
        tag("p.note", f"{fate.meaning} {card.remark}"),
        *views[-1:],
        earlier if len(views) > 1 else None,
    )


def _view(photo: Photo | None, notes: list[Note], number: int, clock: Clock) -> Html:
    decisions = (
        tag(
            "li.fades",
            tag("button", clock.text(time_s), data_jump=seconds(time_s), data_token=number),
            " ",
            tag("strong", decision.verdict),
            tag("p.note", decision.why),
            **during(time_s),
        )
        for time_s, decision, _ in notes
    )
    return tag("div.view", photo and _pointed_figure(photo, clock), tag("ul", *decisions))


def _pointed_figure(photo: Photo, clock: Clock) -> Html:
    return photo_figure(photo, clock, tag("span.pointer", style=f"left:{photo.across:.0%}"))


def photo_figure(photo: Photo, clock: Clock, mark: Html | None = None) -> Html:
    caption = f"{photo.camera} at {clock.text(photo.time_s)}"
    source = f"data:{photo.media_type};base64,{base64.b64encode(photo.data).decode()}"
    return tag("figure", tag("img", src=source, alt=caption), mark, tag("figcaption", caption))

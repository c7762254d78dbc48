"""Decides whether a blob is a target, and which fit of the rings explains it best."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from rescue_perception.targets import disc
from rescue_perception.targets.blobs import Blob, Floats, without_straight_sides
from rescue_perception.targets.palette import BLACK, RINGS, UNSEEN, WALL, Colours
from rescue_perception.targets.votes import Tally, count_votes

SURE_ENOUGH = 0.85  # a fit of this quality ends the search

_LEAST_PURITY, _LEAST_QUALITY = 0.66, 0.55
_MOST_DISSENT = 0.36  # the share of any ring that a second colour may win
_SPOTTED = 0.03  # the same in a printed disc of one colour, where no blur mixes two
_CLEAR_WIN = 0.55  # one ring may fall short of this share, being blurred or glared on
_LEAST_SEEN, _LEAST_SEEN_IF_PLAIN = 0.4, 0.65
_NARROWEST = 0.3
_RIM_SLACK_RADII, _RIM_SLACK_PX = 0.035, 0.65
_ROUND_ENOUGH = 0.9  # the share of a plain disc's rim that must lie on the circle
_CREDIT_PER_BOUNDARY = 0.08  # each boundary between colours excuses this much of the rim
_WORTH_FITTING = 0.6  # of the rim, on the first guess
_PLAIN = 0.98  # of a blob, in one colour; the bull's eye is 0.04 of a disc


@dataclass(frozen=True)
class Fit:
    """One placing of the five rings on a blob, with the votes that it gets."""

    tally: Tally
    quality: float  # how well five plain rings explain the pixels, from 0 to 1


def fits_as_centre(colours: Colours, blob: Blob) -> list[Fit]:
    """Take the blob for all that lies inside none to three black rings."""
    guesses = _guesses(blob)
    return [fit for n in range(RINGS, 1, -1) if (fit := _fit(colours, blob, guesses, n))]


def fits_as_whole(colours: Colours, blob: Blob) -> list[Fit]:
    """Take the blob for all five rings."""
    best = _fit(colours, blob, _guesses(blob), RINGS)
    if best and best.quality > SURE_ENOUGH:
        return [best]
    # A corner, or the hollow side of a curved wall, hides part of a disc behind a straight edge.
    is_plain = np.bincount(blob.colours, minlength=1).max() >= _PLAIN * len(blob.colours)
    arcs = None if is_plain else without_straight_sides(blob)
    if arcs and (guesses := _guesses(arcs)):
        hidden = _fit(_seen_only_within(blob, colours), arcs, guesses, RINGS)
        if hidden and hidden.tally.boundaries and (best is None or hidden.quality > best.quality):
            return [hidden]
    return [best] if best else []


def _guesses(blob: Blob) -> list[Floats]:
    """A circle in perspective is an ellipse, so a rim that lies on none needs no fitting."""
    guesses = list(disc.first_guesses(blob.rim, blob.cut))
    for to_circle in guesses:
        radius_px = abs(cv2.determinant(to_circle)) ** -0.5
        if _roundness(blob, to_circle, 1.0, radius_px) >= _WORTH_FITTING:
            return guesses
    return []


def _roundness(blob: Blob, to_disc: Floats, blob_radius: float, radius_px: float) -> float:
    """The share of the rim that lies on the circle of `blob_radius`."""
    slack = _RIM_SLACK_RADII * blob_radius + _RIM_SLACK_PX * blob.pixel_px / radius_px
    misses = np.abs(disc.radii(to_disc, blob.rim) - blob_radius)
    return np.count_nonzero(misses < slack) / len(misses)


def _fit(colours: Colours, blob: Blob, guesses: list[Floats], rings_inside: int) -> Fit | None:
    best = None
    for to_circle in guesses:
        fit = _judge(colours, blob, disc.fit(blob, to_circle, rings_inside), rings_inside)
        if fit and (best is None or fit.quality > best.quality):
            best = fit
        if best and best.quality > SURE_ENOUGH:
            break
    return best


def _judge(colours: Colours, blob: Blob, to_disc: Floats, rings_inside: int) -> Fit | None:
    box = disc.bounds(to_disc, most_px=2 * max(colours.labels.shape))
    if box is None or not _NARROWEST < box.width_px / box.height_px < 1 / _NARROWEST:
        return None
    tally = count_votes(colours, to_disc, box)
    winners = tally.winners
    if tally.purity < _LEAST_PURITY or (winners[: RINGS - rings_inside] != BLACK).any():
        return None
    *_, runner_up, winner = np.sort(tally.shares)[tally.quorum == 1].T
    if (runner_up > _MOST_DISSENT).any() or np.count_nonzero(winner < _CLEAR_WIN) > 1:
        return None
    if colours.disc_votes is not None and not tally.boundaries and (runner_up > _SPOTTED).any():
        return None  # an emoji's head, with its eyes
    if tally.seen < (_LEAST_SEEN if tally.boundaries else _LEAST_SEEN_IF_PLAIN):
        return None
    if blob.cut and (winners == BLACK).all():
        return None  # shadows and holes look like this, and such a target would be worth nothing

    radius_px = math.sqrt(box.width_px * box.height_px) / 2
    roundness = _roundness(blob, to_disc, rings_inside / RINGS, radius_px)
    if roundness < _ROUND_ENOUGH - _CREDIT_PER_BOUNDARY * tally.boundaries:
        return None
    # Wall all round confirms the rim; black may be shadow; colour means that the disc goes on.
    ends_here = 0.8 + 0.2 * tally.surround[WALL] - 0.3 * tally.surround[BLACK + 1 : WALL].sum()
    quality = float(tally.purity * roundness * ends_here)
    return Fit(tally, quality) if quality >= _LEAST_QUALITY else None


def _seen_only_within(blob: Blob, colours: Colours) -> Colours:
    outside = np.full_like(colours.labels, UNSEEN)
    cv2.fillConvexPoly(outside, blob.hull, 0)
    return replace(colours, labels=np.maximum(colours.labels, outside))

"""Makes a sighting of an outline: where the token is and, if it can be read, what it is."""

import cmath
import math
from dataclasses import replace
from itertools import pairwise

import numpy as np

from rescue_core.erebus.rules import TARGET_CODES
from rescue_core.erebus.sightings import Sighting
from rescue_core.geometry import Pose, wrap_angle
from rescue_perception.detection import NONE, Box, Detection
from rescue_perception.detector import Detector
from rescue_perception.erebus.sightings.colours import UNSEEN, WALL
from rescue_perception.erebus.sightings.discs import Disc, fit_disc
from rescue_perception.erebus.sightings.outline import Outline
from rescue_perception.erebus.sightings.patch import Patch
from rescue_perception.erebus.sightings.relief import (
    cut_card_log_odds,
    measure_ink,
    raised_face_log_odds,
    raised_log_odds,
)

_SMALLEST_CARD_PX, _SMALLEST_DISC_PX = 7.0, 11.0  # that are worth reading

_WHOLE_CARD_CUT, _READABLE_CARD_CUT = 0.15, 0.45  # shares of the border; a corner may be clipped
_WHOLE_CARD_WIDTH, _READABLE_CARD_WIDTH = 0.85, 0.6  # in heights
_STEEPEST_CARD_RAD = math.radians(63)  # beyond it, a plate off its wall is placed too far out
_LEAST_CONTRAST = 0.3  # found ink has 0.47
_CARD_SHARE_OF_READING = 0.65
_LETTER_READING_PX, _FACE_READING_PX = 40, 64

_WHOLE_RIM, _PROVING_RIM, _READABLE_RIM = 0.6, 0.2, 0.08  # shares of the circle
_PROVING_RINGS = 0.15
_LEAST_RING_CONFIDENCE = 0.5  # with one ring out of view it is 0.2

_LEAST_SPREAD_M = 0.001
_PLATE_SPREAD_M = 0.002  # of a plate's distance from the wall that the lidar sees
_CUT_SPREAD = 0.15  # in token sizes, when the middle has to be guessed


def read_card(card: Outline, detector: Detector, pose: Pose) -> Sighting:
    patch, rules = card.patch, card.patch.frame.rules
    across_m, down_m = patch.blur_m
    size_px = min(card.width_m / across_m, card.height_m / down_m)
    width = (card.width_m + across_m) / card.height_m
    whole = card.cut_share < _WHOLE_CARD_CUT and width > _WHOLE_CARD_WIDTH
    middle_px = card.likely_middle_px(rules.victim_size_m)
    doubt_m = 0.0 if whole else _CUT_SPREAD * rules.victim_size_m
    sighting = _noticed(patch, middle_px, doubt_m, size_px, False, whole, pose)
    readable = card.cut_share < _READABLE_CARD_CUT and width > _READABLE_CARD_WIDTH
    if not readable or size_px < _SMALLEST_CARD_PX or abs(sighting.angle_rad) > _STEEPEST_CARD_RAD:
        return sighting
    ink = measure_ink(card)
    if ink.contrast < _LEAST_CONTRAST:
        return sighting

    side_m = math.sqrt(np.count_nonzero(card.inside)) * patch.pixel_m
    side_m = max(side_m, rules.victim_size_m) / _CARD_SHARE_OF_READING
    side_px = _FACE_READING_PX if detector.reads_faces else _LETTER_READING_PX
    close = Patch(patch.frame, patch.point_at(middle_px), patch.normal, side_m, side_px)
    letter = detector.read_letter(close.bgr, close.kinds != UNSEEN if card.cut_share else None)
    if letter is None:
        return sighting
    chances = [letter.probabilities.get(symbol, 0.0) for symbol in rules.victim_codes]
    if detector.relief:
        raised = raised_face_log_odds(card, detector.relief)
    else:
        raised = raised_log_odds(ink) if whole and not card.is_clipped else cut_card_log_odds(ink)
    probabilities = (*chances, max(1 - sum(chances), 0.0))
    return replace(sighting, probabilities=probabilities, raised_log_odds=raised)


def read_disc(outline: Outline, detector: Detector, pose: Pose) -> Sighting:
    patch, rules = outline.patch, outline.patch.frame.rules
    blur_m = max(patch.blur_m)
    size_px = max(outline.height_m, rules.target_size_m) / blur_m
    disc = fit_disc(outline) if size_px >= _SMALLEST_DISC_PX else None
    if disc is not None and (disc.rim_share > _READABLE_RIM or disc.ring_share > _PROVING_RINGS):
        across_px = 2 * disc.radius_m / patch.pixel_m
        box = Box(disc.middle_px + 0.5, patch.middle_px + 0.5, across_px, across_px)
        showing = patch.kinds > WALL  # a bump in the wall may split a disc into several outlines
        target = detector.read_target(patch.sharp_bgr, showing, blur_m / patch.pixel_m, box)
        chances = _ring_chances(target, disc)
        if chances:
            whole = disc.rim_share >= _WHOLE_RIM
            doubt_m = 0.0 if whole else _PLATE_SPREAD_M
            sighting = _noticed(patch, disc.middle_px, doubt_m, size_px, True, whole, pose)
            return replace(sighting, probabilities=chances)
    middle_px = outline.likely_middle_px(rules.target_size_m)
    whole = not outline.cut_share and outline.width_m > _WHOLE_CARD_WIDTH * outline.height_m
    doubt_m = _LEAST_SPREAD_M if whole else _CUT_SPREAD * rules.target_size_m
    return _noticed(patch, middle_px, doubt_m, size_px, True, whole, pose)


def _ring_chances(target: Detection | None, disc: Disc) -> tuple[float, ...]:
    """With a ring out of view the sum is open, but the clean rings still prove a target."""
    codes = (*TARGET_CODES.values(), NONE)
    if target is None:
        return ()
    # The radius takes the rim or two ring edges; one edge could be that of any ring.
    ring_edges = sum(outer != inner for outer, inner in pairwise(target.label))
    sized = disc.rim_share > _READABLE_RIM or ring_edges > 1
    if sized and target.confidence >= _LEAST_RING_CONFIDENCE:
        return tuple(target.probabilities[code] for code in codes)
    proven = disc.rim_share > _PROVING_RIM or disc.ring_share > _PROVING_RINGS
    return (1 / len(codes),) * len(codes) if proven and disc.rim_share < _WHOLE_RIM else ()


def _noticed(
    patch: Patch,
    middle_px: float,
    doubt_m: float,
    size_px: float,
    is_target: bool,
    is_whole: bool,
    pose: Pose,
) -> Sighting:
    middle = patch.point_at(middle_px)
    range_m, angle_rad = cmath.polar((patch.frame.projection.origin - middle) / patch.normal)
    parallax_m = _PLATE_SPREAD_M * math.tan(angle_rad)
    place = middle * cmath.rect(1.0, pose.yaw_rad)
    return Sighting(
        x_m=pose.x_m + place.real,
        y_m=pose.y_m + place.imag,
        facing_rad=wrap_angle(cmath.phase(patch.normal) + pose.yaw_rad),
        spread_m=math.hypot(_LEAST_SPREAD_M, doubt_m, patch.blur_m[0] / 3, parallax_m),
        range_m=range_m,
        angle_rad=angle_rad,
        size_px=size_px,
        is_target=is_target,
        is_whole=bool(is_whole),
    )

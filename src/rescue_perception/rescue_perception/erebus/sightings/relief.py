"""Tells a raised letter from a printed one by geometry, and asks a network about a face.

Seen at an angle, the top of a raised letter slides away from the camera across its card
(parallax), and its sides come into view and thicken the strokes (widening).
"""

import cmath
import math
from dataclasses import dataclass

import cv2
import numpy as np

from rescue_core.geometry import Floats, Mask
from rescue_perception.erebus.sightings.colours import UNSEEN, WALL
from rescue_perception.erebus.sightings.outline import Outline
from rescue_perception.erebus.sightings.patch import Patch
from rescue_perception.faces.relief import PATCH_CARDS, PATCH_PX, WALL_GREY, ReliefReader

FLAT_INK_SHARE = 0.245  # of Erebus's cards; its three letters lie within 0.02 of this

# The fakes that are reckoned with: any depth, and sides of any shade, since Webots' is unverified.
_DEPTHS = np.linspace(0.1, 0.38, 6)  # in card sides: from 2 mm on 20 to 6 mm on 16
_SIDE_DARKNESS = np.array([[1.0], [0.4], [0.0]])
_SIDE_CHANCES = np.array([0.8, 0.1, 0.1])

# A cue rises with the sweep of the letter's top over its card, and levels off: (limit, rate).
_WIDENING = 0.58, 4.2
_SHIFT_LIMITS = np.array([[0.07], [0.45], [0.45]])  # dark sides count as ink and anchor the box
_SHIFT_RATES = np.array([[14.0], [1.7], [1.7]])
_SIDEWAYS_SLANT = 0.5  # the mean slant over a card that is faced from one side's length away

# Scatter: between letters, then from the camera's coarse pixels, then of the curves above.
_SHARE_SPREAD, _SHARE_SPREAD_PIXELS = 0.025, 4.0
_SHIFT_SPREAD, _SHIFT_SPREAD_PX = 0.012, 0.28
_CURVE_SPREAD = 0.2
_MOST_SPREADS = 5.0  # keeps wild measures from overflowing
_SHOWS_RELIEF_RAD, _SHOWS_RELIEF_PX = 0.45, 12.0
_MOST_LOG_ODDS = 6.0


@dataclass(frozen=True)
class Ink:
    """Measures of a card's ink that do not depend on the card's size or on the light."""

    contrast: float  # between the paper and the darkest ink, from 0 to 1
    share: float  # of the card
    shift: float  # of its box from the card's middle, away from the camera, in card sides
    slant: float  # the tangent of the angle from the normal
    closeness: float  # the card's side over the camera's distance from the wall
    pixels: float  # how many camera pixels the card covers


def measure_ink(card: Outline) -> Ink:
    patch = card.patch
    inside = card.inside.view(np.uint8)
    grey = patch.sharp_bgr[..., 1].copy()
    darkest, paper, _, _ = cv2.minMaxLoc(grey, inside)
    area_px = cv2.countNonZero(inside)
    side_px = math.sqrt(area_px)
    rightward_px = _ink_offset_px(card, card.inside & (grey <= (paper + darkest) / 2))
    out_m, right_m = patch.to_camera.real, patch.to_camera.imag
    return Ink(
        contrast=(paper - darkest) / max(paper, 1),
        share=(paper - cv2.mean(grey, inside)[0]) / max(paper - darkest, 1),
        shift=-math.copysign(1.0, right_m) * rightward_px / side_px,
        slant=abs(right_m) / out_m,
        closeness=side_px * patch.pixel_m / out_m,
        pixels=area_px * patch.pixel_m**2 / math.prod(patch.blur_m),
    )


def _ink_offset_px(card: Outline, ink: Mask) -> float:
    """Return how far right of the card's middle the ink's box lies.

    A letter's centroid depends on the letter, but its box, square to the card, is always centred.
    """
    (x_px, y_px), _, roll_deg = cv2.minAreaRect(card.contour)
    roll = cmath.rect(1.0, math.radians(roll_deg))
    rows, columns = np.divmod(np.flatnonzero(ink), ink.shape[1])
    on_card = (columns - x_px + 1j * (rows - y_px)) / roll
    across, down = on_card.real, on_card.imag
    return (complex(across.min() + across.max(), down.min() + down.max()) / 2 * roll).real


def raised_log_odds(ink: Ink) -> float:
    """Return the evidence that the letter is raised. It is near 0 in a far, head-on view."""
    sweeps = _DEPTHS * math.hypot(ink.slant, _SIDEWAYS_SLANT * ink.closeness)
    gains = _SIDE_DARKNESS * _WIDENING[0] * -np.expm1(-_WIDENING[1] * sweeps)
    spread = math.hypot(_SHARE_SPREAD, _SHARE_SPREAD_PIXELS / ink.pixels)
    ratios = _likelihood_ratios(ink.share - FLAT_INK_SHARE, gains, spread)

    shifts = _SHIFT_LIMITS * -np.expm1(-_SHIFT_RATES * _DEPTHS * ink.slant)
    spread = math.hypot(_SHIFT_SPREAD, _SHIFT_SPREAD_PX / math.sqrt(ink.pixels))
    ratios *= _likelihood_ratios(ink.shift, shifts, spread)

    odds = float(_SIDE_CHANCES @ ratios.sum(axis=1)) / len(_DEPTHS)
    return math.log(min(max(odds, math.exp(-_MOST_LOG_ODDS)), math.exp(_MOST_LOG_ODDS)))


def cut_card_log_odds(ink: Ink) -> float:
    """Part of a card cannot prove a letter flat, but no large part of a flat one is mostly ink."""
    return _MOST_LOG_ODDS / 2 if ink.share > 2 * FLAT_INK_SHARE else 0.0


def raised_face_log_odds(card: Outline, reader: ReliefReader) -> float:
    """Return the evidence that a face is raised."""
    frame = card.patch.frame
    card_m = frame.rules.victim_size_m
    middle = card.patch.point_at(card.likely_middle_px(card_m))
    patch = Patch(frame, middle, card.patch.normal, PATCH_CARDS * card_m, PATCH_PX)
    bare = (patch.kinds == WALL) | ~patch.on_a_wall
    grey = np.where(bare, np.uint8(WALL_GREY), patch.sharp_bgr[..., 1])
    angle_rad = cmath.phase(patch.to_camera)
    log_odds = reader.raised_log_odds(grey, patch.kinds != UNSEEN, angle_rad)
    if log_odds > 0:
        # From the front, a bold drawing looks raised. From afar, so does a card off its wall.
        log_odds *= min(abs(angle_rad) / _SHOWS_RELIEF_RAD, 1.0) ** 2
        log_odds *= min(card_m / max(card.patch.blur_m) / _SHOWS_RELIEF_PX, 1.0) ** 2
    return min(max(log_odds, -_MOST_LOG_ODDS), _MOST_LOG_ODDS)


def _likelihood_ratios(measured: float, if_raised: Floats, spread: float) -> Floats:
    """Compare each raised letter with a flat one, for which the measure would be 0."""
    measured = min(max(measured, -spread), _MOST_SPREADS * spread + float(if_raised.max()))
    spreads = np.hypot(spread, _CURVE_SPREAD * if_raised)
    flat_misfit = min(measured / spread, 2 * _MOST_SPREADS) ** 2
    misfits = ((measured - if_raised) / spreads) ** 2 - flat_misfit
    return spread / spreads * np.exp(-0.5 * misfits)

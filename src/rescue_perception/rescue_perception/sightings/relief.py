"""Tells a raised letter from a printed one by geometry.

Seen at an angle, the top of a raised letter slides away from the camera across its card
(parallax), and its sides come into view and thicken the strokes (widening).
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from rescue_perception.sightings.outline import Outline

_DEPTHS = np.linspace(0.1, 0.38, 8)  # of a fake, in card sides
_FLAT_INK_SHARE = 0.25
_MOST_LOG_ODDS = 6.0


@dataclass(frozen=True)
class Ink:
    """Measures of a card's ink that do not depend on the card's size or on the light."""

    contrast: float  # between the paper and the darkest ink, from 0 to 1
    share: float  # of the card
    shift: float  # of its centroid from the card's, away from the camera, in card sides
    slant: float  # the tangent of the angle from the normal
    closeness: float  # the card's side over the camera's distance from the wall
    pixels: float  # how many camera pixels the card covers


def measure_ink(card: Outline) -> Ink:
    patch = card.patch
    inside = card.inside.view(np.uint8)
    grey = patch.sharp_bgr[..., 1]
    darkest, paper, _, _ = cv2.minMaxLoc(grey, inside)
    ink = cv2.moments((np.uint8(paper) - grey) * inside)
    whole = cv2.moments(inside)
    side_px = math.sqrt(whole["m00"])
    shift_px = ink["m10"] / ink["m00"] - whole["m10"] / whole["m00"] if ink["m00"] else 0.0
    out_m, right_m = patch.to_camera.real, patch.to_camera.imag
    return Ink(
        contrast=(paper - darkest) / max(paper, 1),
        share=ink["m00"] / max(paper - darkest, 1) / whole["m00"],
        shift=-math.copysign(1.0, right_m) * shift_px / side_px,
        slant=abs(right_m) / out_m,
        closeness=side_px * patch.pixel_m / out_m,
        pixels=whole["m00"] * patch.pixel_m**2 / math.prod(patch.blur_m),
    )


def raised_log_odds(ink: Ink) -> float:
    """Return the evidence that the letter is raised, by any depth that a fake may have."""
    sweep = _DEPTHS * math.hypot(ink.slant, 0.5 * ink.closeness)
    shares = _FLAT_INK_SHARE + 0.5 * (1 - np.exp(-3 * sweep))
    spread = math.hypot(0.035, 0.4 / math.sqrt(ink.pixels))
    flat = -0.5 * (max(ink.share - _FLAT_INK_SHARE, 0) / spread) ** 2
    raised = np.exp(-0.5 * ((ink.share - shares) / spread) ** 2).mean()
    return float(np.clip(math.log(raised + 1e-30) - flat, -_MOST_LOG_ODDS, _MOST_LOG_ODDS))

"""CAETI-UAI's reader: stand the mark upright, cut it into 3 x 3 zones, and weigh their ink."""

import math
from collections.abc import Callable

import cv2
import numpy as np
from numpy.typing import NDArray

from rescue_perception.detection import Detection, Image, LetterReader, Mask, letter_at
from rescue_perception.letters.ink import Mark

# Each zone's ink, over the mean of the nine. Rows run from the top; sans-serif, then serif.
_PATTERNS = {
    "Φ": [
        [[0.7, 1.5, 0.7], [1.1, 1.1, 1.1], [0.6, 1.5, 0.6]],
        [[0.6, 1.6, 0.6], [1.2, 1.0, 1.2], [0.6, 1.6, 0.6]],
    ],
    "Ψ": [
        [[1.1, 1.1, 1.1], [1.3, 1.4, 1.3], [0.1, 1.4, 0.1]],
        [[1.2, 1.3, 1.2], [1.1, 1.3, 1.1], [0.1, 1.6, 0.1]],
    ],
    "Ω": [
        [[1.0, 0.9, 1.0], [1.2, 0.0, 1.2], [1.4, 0.8, 1.4]],
        [[1.0, 0.6, 1.0], [1.3, 0.0, 1.3], [1.4, 0.9, 1.4]],
    ],
}
_ROLLS_RAD = np.radians(np.arange(0, 180, 7.5))
_SIDE_PX, _SPREAD_PX = 48, 9.0  # a mark is redrawn with this standard deviation along each axis
_ASYMMETRY_COST = 0.6
_DOUBT = 0.03


class ZoneReader(LetterReader):
    letters = "".join(_PATTERNS)

    def __init__(self, find_marks: Callable[[Image], list[Mark]], most_misfit: float) -> None:
        """A mark that matches no pattern better than `most_misfit` is no letter."""
        self._find_marks, self._most_misfit = find_marks, most_misfit

    def find(self, bgr: Image) -> list[Detection]:
        readings = [self._name(mark) for mark in self._find_marks(bgr) if not mark.cut]
        return [reading for reading in readings if reading.confidence > 0.5]

    def read(self, bgr: Image, valid: Mask | None = None) -> Detection | None:
        whole = [m for m in self._find_marks(bgr) if not (m.cut or m.box.is_cut(bgr, valid))]
        return self._name(whole[0]) if whole else None

    def _name(self, mark: Mark) -> Detection:
        zones, asymmetries = zip(*(_zones(view) for view in _upright_views(mark.ink)), strict=True)
        both_ways_up = np.array([zones, np.flip(zones, axis=(1, 2))])
        misfits = []
        for patterns in _PATTERNS.values():
            errors = np.abs(both_ways_up - np.array(patterns)[:, None, None]).mean(axis=(3, 4))
            misfits.append((errors + _ASYMMETRY_COST * np.array(asymmetries)).min())
        odds = np.exp((self._most_misfit - np.array(misfits)) / _DOUBT)
        return letter_at(mark.box, self.letters, odds / (1 + odds.sum()), mark.cut)


def _upright_views(ink: Image) -> list[Image]:
    """Return the mark at each roll, spread equally both ways to undo foreshortening."""
    moments = cv2.moments(ink, binaryImage=True)
    centre = np.array([moments["m10"], moments["m01"]]) / moments["m00"]
    spread = np.array([[moments["mu20"], moments["mu11"]], [moments["mu11"], moments["mu02"]]])
    unsquash = np.linalg.inv(np.linalg.cholesky(spread / moments["m00"] + np.eye(2) / 12))
    views = []
    for roll_rad in _ROLLS_RAD:
        cos, sin = math.cos(roll_rad), math.sin(roll_rad)
        turn = _SPREAD_PX * np.array([[cos, -sin], [sin, cos]]) @ unsquash
        shift = (_SIDE_PX - 1) / 2 - turn @ centre
        views.append(cv2.warpAffine(ink, np.column_stack([turn, shift]), (_SIDE_PX, _SIDE_PX)))
    return views


def _zones(view: Image) -> tuple[NDArray[np.float64], float]:
    """Return the nine zones' ink, and the share of ink that has no mirror image."""
    left, top, width, height = cv2.boundingRect(view)
    tight = view[top : top + height, left : left + width].astype(np.float64)
    zones = np.asarray(cv2.resize(tight, (3, 3), interpolation=cv2.INTER_AREA), np.float64)
    soft = cv2.blur(view, (5, 5))  # so that a thin stroke may miss its mirror image a little
    asymmetry = cv2.absdiff(soft, cv2.flip(soft, 1)).sum() / (2 * tight.sum())
    return zones / zones.mean(), float(asymmetry)

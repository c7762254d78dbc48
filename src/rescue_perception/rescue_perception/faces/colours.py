"""Takes the colours out of a Maze face, which may be in any ink on any wall.

The scan sees only edges, which every contrast has. The close look sees how far each pixel is from
the face's own ground towards its ink, so that eyes and mouth are always dark on white.
"""

from functools import reduce

import cv2
import numpy as np
from numpy.typing import NDArray

from rescue_perception.detection import Image, Mask
from rescue_perception.letters.pyramid import Pyramid
from rescue_perception.letters.window import CLOSE_INK_PX, RADII_PX, UNSEEN

_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
_EDGE_GAIN, _DIM_LEVELS = 1.5, 30  # the second keeps the noise in dark places faint
_INSIDE = RADII_PX < 0.37 * CLOSE_INK_PX  # clear of the outline
_LEAST_PIXELS, _LEAST_INK_PIXELS = 20, 4
_INK_RANK = 0.98  # among the pixels inside, from ground to ink
_CONTRAST_FLOOR_SHARE, _CONTRAST_FLOOR_LEVELS = 0.1, 6.0  # keep smudges and noise faint
_FAINTEST = 0.5  # ink that differs from its ground by just that floor
_PALEST = -0.25  # of what lies beyond the ground's colour; it stays apart from UNSEEN


class EdgePyramid(Pyramid):
    """A pyramid of a colour frame, whose levels are line drawings."""

    fineness = 5 / 6  # each is drawn at twice its size, so a smaller one still shows thin ink

    def resized(self, scale: float) -> Image:
        return line_drawing(super().resized(2 * scale))


def line_drawing(image: Image) -> Image:
    """Return the edges of all channels (morphological gradient), dark on white, at half size."""
    brightest = cv2.dilate(image, _CROSS)
    steps = cv2.subtract(brightest, cv2.erode(image, _CROSS))
    step, light = (reduce(cv2.max, cv2.split(channels)) for channels in (steps, brightest))
    edges = cv2.divide(step, cv2.convertScaleAbs(light, beta=_DIM_LEVELS), scale=255 * _EDGE_GAIN)
    return 255 - cv2.resize(edges, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def inkiness(pixels: Image, valid: Mask | None = None) -> NDArray[np.float32]:
    """Return the network's input for a close look, by principal component analysis of colours."""
    colours = pixels.reshape(_INSIDE.size, -1).astype(np.float32)
    at = np.flatnonzero(_INSIDE if valid is None else _INSIDE & valid)
    inside = colours.take(at, axis=0)
    if len(inside) < _LEAST_PIXELS:
        return np.full(pixels.shape[:2], UNSEEN, np.float32)
    mean, axes = cv2.PCACompute(inside, np.empty(0), maxComponents=1)
    along = colours @ axes[0] - mean[0] @ axes[0]
    shades = along[at]
    sign = 1 if (shades * shades) @ shades > 0 else -1  # ink is the rarer colour: the long tail
    shades = np.sort(sign * shades)
    ground, ink = shades[len(shades) // 3], shades[int(_INK_RANK * len(shades))]
    floor = _CONTRAST_FLOOR_SHARE * mean.max() + _CONTRAST_FLOOR_LEVELS
    dark = (
        ((sign * along - ground) / (ink - ground + floor)).clip(_PALEST, 1).reshape(_INSIDE.shape)
    )
    if valid is not None:
        dark[~valid] = UNSEEN
    return np.asarray(dark, np.float32)


def is_faint(dark: NDArray[np.float32]) -> bool:
    """Whether a window from `inkiness` has too little ink in its middle to hold a face."""
    return int(np.count_nonzero(dark[_INSIDE] > _FAINTEST)) < _LEAST_INK_PIXELS

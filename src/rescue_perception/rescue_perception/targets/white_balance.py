"""Estimates the colour of the wall behind each pixel, by which a frame is then divided.

1. The frame's white is the median of its whitest part (the white-patch method).
2. The brightness is a closing of the weakest channel, which wipes out signs and keeps shadows.
3. The tint, which a cheap lens changes across the frame, is a wide average of the bare wall.

Each channel must not be closed alone. Yellow ink is as bright as the wall in red and green, so it
would tint the estimate, and the wall round it would turn blue.
"""

import math

import cv2
import numpy as np

from rescue_perception.detection import Image

_MAP_PX = 14  # the short side of the image on which the wall's colour is mapped
_WIDER_THAN_A_SIGN = np.ones((_MAP_PX - 1,) * 2, np.uint8)
_LEAST_WALL_SHARE = 0.3  # of a frame
_DEEPEST_SHADE = 0.5  # against the frame's white
_LEAST_WHITENESS = 0.8  # of bare wall: its weakest channel over its strongest
_TINT_REACH_PX, _WHITES_WEIGHT = 3.0, 0.02


def wall_colours(bgr: Image) -> Image:
    height, width = bgr.shape[:2]
    shrink = min(_MAP_PX / min(height, width), 1.0)
    size = round(width * shrink), round(height * shrink)
    small = cv2.resize(bgr, (2 * size[0], 2 * size[1]), interpolation=cv2.INTER_NEAREST_EXACT)
    small = cv2.resize(small, size, interpolation=cv2.INTER_AREA) + np.float32(1)

    cells = small.reshape(-1, 3)
    whitest = cells[cells.min(axis=1).argsort()[-math.ceil(_LEAST_WALL_SHARE * len(cells)) :]]
    white = np.sort(whitest, axis=0)[len(whitest) // 2]
    shares = small / white
    weakest, strongest = shares.min(axis=2), shares.max(axis=2)

    brightness = cv2.morphologyEx(weakest, cv2.MORPH_CLOSE, _WIDER_THAN_A_SIGN)
    # A sign that fills a corner of the frame outlasts the closing.
    brightness = np.maximum(brightness, strongest.clip(_DEEPEST_SHADE, 1))

    is_wall = (weakest > _LEAST_WHITENESS * strongest) & (strongest > _DEEPEST_SHADE)
    sums = cv2.GaussianBlur(shares * is_wall[..., None], (0, 0), _TINT_REACH_PX) + _WHITES_WEIGHT
    tint = sums / sums.max(axis=2, keepdims=True)
    return cv2.resize(cv2.convertScaleAbs(white * tint * brightness[..., None]), (width, height))

"""Sorts pixels into wall, grey and ring colours, by hue and saturation so light matters little."""

import cv2
import numpy as np

from rescue_perception.detection import Image

UNSEEN, WALL, GREY, COLOURED = range(4)  # GREY runs from black to white
LEAST_STEP = 70  # in some channel, between any two colours of a token

# Webots draws a wall from (18, 30, 32) in shade to (61, 127, 139) in the light.
_WALL_HSV = np.array([84, 65, 12], np.uint8), np.array([103, 175, 255], np.uint8)
_COLOURED_HSV = np.array([0, 90, 60], np.uint8), np.array([180, 255, 255], np.uint8)


def sort_pixels(bgr: Image) -> Image:
    """Return WALL, GREY or COLOURED for each pixel."""
    hsv = cv2.cvtColor(bgr, cv2.COLOR_BGR2HSV)
    kinds = np.full(hsv.shape[:2], GREY, np.uint8)
    kinds[cv2.inRange(hsv, *_COLOURED_HSV) > 0] = COLOURED
    kinds[cv2.inRange(hsv, *_WALL_HSV) > 0] = WALL
    return kinds

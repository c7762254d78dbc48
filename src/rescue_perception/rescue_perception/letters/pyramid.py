"""An image pyramid: a frame with its halves, quarters and so on, for cheap views of it."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from rescue_perception.detection import Box, Image
from rescue_perception.letters import window


class Pyramid:
    fineness = 1.0  # of its first level, against the usual

    def __init__(self, grey: Image) -> None:
        self.grey = grey
        self._octaves = [grey]
        while min(grey.shape[:2]) >= window.WINDOW_PX:
            grey = cv2.resize(grey, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
            self._octaves.append(grey)

    def resized(self, scale: float) -> Image:
        height, width = self.grey.shape[:2]
        octave, _ = self._octave_for(1 / scale)
        return cv2.resize(octave, (round(width * scale), round(height * scale)))

    def cut_out(self, view: Box) -> NDArray[np.float32]:
        """Return the network's input for the window that covers `view`."""
        octave, scale = self._octave_for(min(view.width_px, view.height_px) / window.WINDOW_PX)
        return window.cut_out(octave, view.scaled(scale))

    def _octave_for(self, shrink: float) -> tuple[Image, float]:
        """Return the smallest octave that still has the detail, and its scale."""
        index = min(max(math.floor(math.log2(shrink)), 0), len(self._octaves) - 1)
        return self._octaves[index], 0.5**index

"""Keeps the drawn windows in memory, and deals them out in turned batches."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from rescue_perception.letters.window import BOX_CHANNELS, WINDOW_PX
from rescue_perception.training.samples import Sample

DARKNESS_STEPS = 127  # a byte a pixel


class Dataset:
    def __init__(self, samples: Iterable[Sample], count: int) -> None:
        self._windows = np.zeros((count, WINDOW_PX, WINDOW_PX), np.int8)
        self._labels = np.zeros(count, np.int64)
        self._boxes = np.full((count, BOX_CHANNELS), np.nan, np.float32)
        for index, sample in enumerate(samples):
            self._windows[index] = np.rint(sample.darkness * DARKNESS_STEPS)
            self._labels[index] = sample.label
            if sample.box is not None:
                self._boxes[index] = sample.box

    def batch(
        self, size: int, numbers: np.random.Generator
    ) -> tuple[NDArray[np.int8], NDArray[np.int64], NDArray[np.float32]]:
        """Return windows, labels and boxes (NaN for none), a quarter of them at each turn."""
        chosen = numbers.integers(len(self._labels), size=size)
        windows, boxes = self._windows[chosen], self._boxes[chosen]
        for quarter in (1, 2, 3):
            rest = slice(quarter * size // 4, None)
            windows[rest] = np.rot90(windows[rest], axes=(1, 2))
            boxes[rest] = boxes[rest][:, [1, 0, 3, 2]] * (1, -1, 1, 1)
        return windows, self._labels[chosen], boxes

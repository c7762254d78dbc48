"""Keeps the drawn windows in memory, and deals them out in turned or mirrored batches."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rescue_perception.letters import window
from rescue_perception.letters.window import BOX_CHANNELS, UP_CHANNELS, WINDOW_PX
from rescue_perception.training.samples import Sample

DARKNESS_STEPS = 127  # a byte a pixel
_UPRIGHT_SHARE = 0.6  # of the close looks at faces
_UPRIGHT_SPREAD_RAD = 0.17

_Batch = tuple[NDArray[Any], NDArray[np.int64], NDArray[np.float32]]


class Dataset:
    def __init__(self, samples: Iterable[Sample], count: int) -> None:
        self._windows = np.zeros((count, WINDOW_PX, WINDOW_PX), np.int8)
        self._labels = np.zeros(count, np.int64)
        self._boxes = np.full((count, BOX_CHANNELS), np.nan, np.float32)
        self._ups = np.full((count, UP_CHANNELS), np.nan, np.float32)
        self._close = np.zeros(count, np.bool_)
        for index, sample in enumerate(samples):
            self._windows[index] = np.rint(sample.darkness * DARKNESS_STEPS)
            self._labels[index] = sample.label
            if sample.box is not None:
                self._boxes[index] = sample.box
            if sample.up is not None:
                self._ups[index] = sample.up
            self._close[index] = sample.close

    def batch(self, size: int, numbers: np.random.Generator) -> _Batch:
        """Return windows, labels and boxes (NaN for none), a quarter of them at each turn."""
        return self._turned(numbers.integers(len(self._labels), size=size))

    def _turned(self, chosen: NDArray[np.int64]) -> _Batch:
        windows, boxes = self._windows[chosen], self._boxes[chosen]
        for rest in _later_quarters(len(chosen)):
            windows[rest] = np.rot90(windows[rest], axes=(1, 2))
            boxes[rest] = boxes[rest][:, [1, 0, 3, 2]] * (1, -1, 1, 1)
        return windows, self._labels[chosen], boxes


class FaceDataset(Dataset):
    def batch(self, size: int, numbers: np.random.Generator) -> _Batch:
        """Return `up` before each box. Half are mirrored, and many close looks stand upright."""
        chosen = numbers.integers(len(self._labels), size=size)
        windows, labels, boxes = self._turned(chosen)
        windows, ups = windows.astype(np.float32), self._ups[chosen]
        for rest in _later_quarters(size):
            ups[rest] = ups[rest][:, ::-1] * (1, -1)
        upright = self._close[chosen] & (numbers.random(size) < _UPRIGHT_SHARE)
        for index in np.flatnonzero(upright):
            left_rad = numbers.normal(0, _UPRIGHT_SPREAD_RAD)
            if np.isfinite(ups[index, 0]):
                roll_rad = window.roll_of(ups[index]) - left_rad
                ups[index] = np.sin(left_rad), -np.cos(left_rad)
            else:
                roll_rad = numbers.uniform(-np.pi, np.pi)
            windows[index] = window.unrolled(windows[index], roll_rad)
        boxes[upright] = np.nan
        answers = np.hstack([ups, boxes])
        windows[::2] = windows[::2, :, ::-1]
        answers[::2, [0, UP_CHANNELS]] *= -1
        return windows, labels, answers


class ReliefDataset(Dataset):
    def batch(self, size: int, numbers: np.random.Generator) -> _Batch:
        """The camera is always on the right, so a window may only be flipped from top to bottom."""
        chosen = numbers.integers(len(self._labels), size=size)
        windows = self._windows[chosen]
        windows[::2] = windows[::2, ::-1]
        return windows, self._labels[chosen], self._boxes[chosen]


def _later_quarters(size: int) -> list[slice]:
    return [slice(quarter * size // 4, None) for quarter in (1, 2, 3)]

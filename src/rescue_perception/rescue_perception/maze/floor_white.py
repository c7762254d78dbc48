"""What white reads as on this field: on the start tile, and from one tile to the next."""

import math
from bisect import insort
from collections import Counter, deque
from collections.abc import Hashable, Sequence

import numpy as np

WHITE_READINGS = 10

_STEADY_SHARE = 0.15
_COLD_RATIO = 4.0  # no silver is so much brighter than white
_USUAL_MARGIN, _OUTLIER_MARGIN = 0.02, 0.05
_FIRST_MARGIN, _FIRST_READINGS = 0.25, 80  # it fades as the first few tiles are seen
_WHITE_LEVELS = (0.84, 1.12)  # so near to the start tile's, a grey is taken for white at first
_READINGS_A_TILE = 20  # so that a long stay on one tile does not outweigh the others


class WhiteFinder:
    """Takes the first steady light for white. A chip reads nearly dark just after power-on."""

    def __init__(self) -> None:
        self._readings: deque[Sequence[float]] = deque(maxlen=WHITE_READINGS)

    def find(self, counts: Sequence[float], known: Sequence[float] | None) -> list[float] | None:
        """Return a white if none is known, or if the known one proves to be such a dark reading."""
        if min(counts) <= 0 or (known and counts[-1] < _COLD_RATIO * known[-1]):
            self._readings.clear()
            return None
        self._readings.append(counts)
        if len(self._readings) < WHITE_READINGS:
            return None
        white: list[float] = np.median(self._readings, axis=0).tolist()
        is_steady = all(abs(one[-1] / white[-1] - 1) < _STEADY_SHARE for one in self._readings)
        return white if is_steady else None


class WhiteSpread:
    """Tukey's fences round the levels of the white floor seen so far."""

    def __init__(self, is_silver_measured: bool = False) -> None:
        self._first_margin = 0.0 if is_silver_measured else _FIRST_MARGIN
        self._levels = [1.0]  # in order
        self._readings: Counter[Hashable] = Counter()

    def add(self, level: float, tile: Hashable) -> None:
        is_near = _WHITE_LEVELS[0] < level < _WHITE_LEVELS[1]
        is_white = is_near or self._is_within(level, 1.0, _OUTLIER_MARGIN)
        if is_white and self._readings[tile] < _READINGS_A_TILE:
            self._readings[tile] += 1
            insort(self._levels, level)

    def is_usual(self, level: float) -> bool:
        return self._is_within(level, 0.5, _USUAL_MARGIN)

    def is_outlier(self, level: float) -> bool:
        doubt = self._first_margin * math.exp(-len(self._levels) / _FIRST_READINGS)
        return not self._is_within(level, 1.0, _OUTLIER_MARGIN + doubt)

    def _is_within(self, level: float, quartile_ranges: float, margin: float) -> bool:
        quarter = len(self._levels) // 4
        lower, upper = self._levels[quarter], self._levels[-1 - quarter]
        reach = quartile_ranges * (upper - lower) + margin
        return lower - reach <= level <= upper + reach

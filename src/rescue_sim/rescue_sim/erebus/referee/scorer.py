"""Score a submitted map matrix against the answer."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .packets import Matrix

_Cells = NDArray[np.object_]


@dataclass(frozen=True)
class MapScore:
    """The share of right cells, and the wrong ones as (row, column, what was sent there)."""

    correctness: float
    wrong_cells: tuple[tuple[int, int, str], ...]


def score_map(answer: Matrix, submitted: Matrix) -> MapScore | None:
    """Return the best of the four quarter turns; None if either matrix has no start tile."""
    truth, sent = np.array(answer, dtype=object), np.array(submitted, dtype=object)
    if not ((truth == "5").any() and (sent == "5").any()):
        return None
    scores = []
    for turns in range(4):
        aligned = _align(np.rot90(truth, turns), sent)
        if aligned is None:
            scores.append(MapScore(0.0, _compare(truth, np.full_like(truth, "0")).wrong_cells))
        else:
            scores.append(_compare(truth, np.rot90(aligned, -turns)))
    return max(scores, key=lambda score: score.correctness)


def _align(truth: _Cells, sent: _Cells) -> _Cells | None:
    """Shift the start tiles together. Erebus pads the submission only by its own size."""
    height, width = sent.shape
    padded = np.full((3 * height, 3 * width), "0", dtype=object)
    padded[height : 2 * height, width : 2 * width] = sent
    top, left = np.argwhere(padded == "5")[0] - np.argwhere(truth == "5")[0]
    window = padded[top : top + truth.shape[0], left : left + truth.shape[1]]
    return window if min(top, left) >= 0 and window.shape == truth.shape else None


def _compare(truth: _Cells, sent: _Cells) -> MapScore:
    counted = np.argwhere((truth != "0") | (sent != "0")).tolist()
    wrong = tuple(
        (row, column, sent[row, column])
        for row, column in counted
        if not _matches(truth[row, column], sent[row, column])
    )
    return MapScore((len(counted) - len(wrong)) / len(counted), wrong)


def _matches(truth: str, sent: str) -> bool:
    return sent == truth or (len(truth) == 2 and sent == truth[::-1])

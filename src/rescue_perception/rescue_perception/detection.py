"""What every reader returns, and the interface that the letter readers share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Image = NDArray[Any]  # 8-bit, BGR or grey
Mask = NDArray[np.bool_]

NONE = "none"  # the key, in `probabilities`, of everything that earns no points
MOODS = ("sad", "neutral", "happy")  # the labels of faces


@dataclass(frozen=True)
class Box:
    """An upright box in pixels. (0, 0) is the image's top left corner, not a pixel's centre."""

    x_px: float
    y_px: float
    width_px: float
    height_px: float

    def overlap(self, other: "Box") -> float:
        """Return the share of the smaller box that lies inside the other."""
        across = (self.width_px + other.width_px) / 2 - abs(self.x_px - other.x_px)
        down = (self.height_px + other.height_px) / 2 - abs(self.y_px - other.y_px)
        across = min(max(across, 0.0), self.width_px, other.width_px)
        down = min(max(down, 0.0), self.height_px, other.height_px)
        smaller = min(self.width_px * self.height_px, other.width_px * other.height_px)
        return across * down / max(smaller, 1e-9)

    def scaled(self, factor: float) -> "Box":
        sides = self.width_px * factor, self.height_px * factor
        return Box(self.x_px * factor, self.y_px * factor, *sides)

    def grown(self, factor: float) -> "Box":
        """Return a larger box round the same centre."""
        return Box(self.x_px, self.y_px, self.width_px * factor, self.height_px * factor)

    def resembles(self, other: "Box") -> bool:
        areas = self.width_px * self.height_px, other.width_px * other.height_px
        return self.overlap(other) * min(areas) / max(areas) > 0.5

    def is_cut(self, image: Image, valid: Mask | None = None) -> bool:
        """Whether part of the box lies outside the image, or on pixels that were not seen."""
        left, right = self.x_px - self.width_px / 2, self.x_px + self.width_px / 2
        top, bottom = self.y_px - self.height_px / 2, self.y_px + self.height_px / 2
        if left < 0 or top < 0 or right > image.shape[1] or bottom > image.shape[0]:
            return True
        return valid is not None and not valid[self.pixels].all()

    @property
    def pixels(self) -> tuple[slice, slice]:
        """The rows and columns that the box covers, as an index into an image."""
        ys = self.y_px - self.height_px / 2, self.y_px + self.height_px / 2
        xs = self.x_px - self.width_px / 2, self.x_px + self.width_px / 2
        top, bottom, left, right = (max(round(edge), 0) for edge in (*ys, *xs))
        return slice(top, bottom), slice(left, right)


@dataclass(frozen=True)
class Detection:
    """One letter, face or target in one image.

    `label` is a letter's character, a face's mood, or a target's rings from the outside in
    (`KRYGB`). `confidence` is the probability of that label. `probabilities` sums to 1: over NONE
    and the model's letters, the moods, or the league's scoring types of target.
    """

    kind: Literal["letter", "face", "target"]
    label: str
    confidence: float
    probabilities: dict[str, float]
    centre_px: tuple[float, float]  # x, y from the image's top left corner
    size_px: tuple[float, float]  # width and height of the ink or the disc, unseen parts included
    cut: bool  # part of it lies outside the frame or the mask

    @property
    def box(self) -> Box:
        return Box(*self.centre_px, *self.size_px)

    @property
    def scores(self) -> bool:
        """Whether this is more likely a victim or hazard than a decoy."""
        return self.probabilities[NONE] < 0.5


class LetterReader(ABC):
    """A way to read letters or faces. A team's own needs only `letters` and `find`."""

    letters: Sequence[str] = ()  # the characters or moods that it knows

    def __init__(self, model: Path | None = None) -> None:
        self.model = model  # the file that `letter_model` or `--model` names

    @abstractmethod
    def find(self, bgr: Image) -> list[Detection]:
        """Return the letters in a whole frame."""

    def read(self, bgr: Image, valid: Mask | None = None) -> Detection | None:
        """Read the one letter that fills about half of a patch; `valid` marks the pixels seen."""
        return max(self.find(bgr), key=lambda letter: letter.confidence, default=None)


def letter_at(box: Box, letters: Sequence[str], chances: Iterable[float], cut: bool) -> Detection:
    """Build a letter or a face from one probability a label. What is left over is NONE."""
    probabilities = {letter: float(chance) for letter, chance in zip(letters, chances, strict=True)}
    label = max(probabilities, key=probabilities.__getitem__)
    probabilities[NONE] = max(1.0 - sum(probabilities.values()), 0.0)
    centre_px, size_px = (box.x_px, box.y_px), (box.width_px, box.height_px)
    kind: Literal["letter", "face"] = "face" if label in MOODS else "letter"
    return Detection(kind, label, probabilities[label], probabilities, centre_px, size_px, cut)


def without_overlaps(ranked: list[Detection], most_overlap: float = 0.5) -> list[Detection]:
    """Non-maximum suppression: drop each detection that mostly overlaps one ranked before it."""
    kept: list[Detection] = []
    for detection in ranked:
        if all(detection.box.overlap(other.box) < most_overlap for other in kept):
            kept.append(detection)
    return kept

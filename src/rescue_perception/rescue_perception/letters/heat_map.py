"""The learned reader: a FOMO-style heat map finds letters, then a close look names each one."""

import math
from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from rescue_core.errors import InputError
from rescue_perception.detection import Box, Detection, Image, Mask, letter_at, without_overlaps
from rescue_perception.letters import window
from rescue_perception.letters.onnx_file import OnnxFile
from rescue_perception.letters.window import BOX_CHANNELS, STRIDE_PX, WINDOW_PX

_FIRST_LEVEL_PX = 96  # the short side to which a small frame is scaled for its finest scan
_LAST_LEVEL_PX = 18
_MOST_ENLARGEMENT = 1.5
_WIDEST_STROKE = np.ones((9, 9), np.uint8)
_FAINTEST_SHARE, _FAINTEST_LEVELS = 0.1, 3  # a stroke is this much darker than its paper
_STROKE_REACH_PX, _LEAST_STROKE_DENSITY = 17, 0.06
_WORTH_A_LOOK = 0.12  # a cell's probability of holding any letter
_WORTH_CONFIRMING = 0.25  # the same, once centred
_MOST_CELLS, _MOST_LOOKS = 20, 6
_ACCEPTED = 0.75

Floats = NDArray[np.float32]


class HeatMapReader:
    def __init__(self, model: OnnxFile, smallest_ink_px: float) -> None:
        self._model = model
        self._least_scale = window.SMALLEST_INK_PX / smallest_ink_px
        self.letters = model.metadata.get("letters", "")
        if model.metadata.get("format") != window.MODEL_FORMAT or not self.letters:
            raise InputError(
                f"{model.path}: not a letter model of format {window.MODEL_FORMAT}; "
                "make one with `rescue train`, or choose the yolo reader for a YOLO model"
            )
        expected = (1, len(self.letters) + 1 + BOX_CHANNELS, 1, 2)
        answer = model.run(np.zeros((1, 1, WINDOW_PX, WINDOW_PX + STRIDE_PX), np.float32))
        if answer.shape != expected:
            raise InputError(f"{model.path}: wrong shape: gives {answer.shape}, not {expected}")
        if not np.isfinite(answer).all():
            raise InputError(f"{model.path}: the model's answers are not numbers")

    def find(self, bgr: Image) -> list[Detection]:
        grey = cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY)
        cells = sorted(self._scan(grey), key=lambda cell: -cell[0])[:_MOST_CELLS]
        letters = [self._confirm(grey, box) for box in _distinct([box for _, box in cells])]
        accepted = [letter for letter in letters if letter and letter.confidence >= _ACCEPTED]
        return without_overlaps(sorted(accepted, key=lambda letter: -letter.confidence))

    def read(self, bgr: Image, valid: Mask | None = None) -> Detection:
        grey = cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY)
        height, width = grey.shape
        _, ink = self._look(grey, Box(width / 2, height / 2, width, height), valid)
        chances, ink = self._look(grey, window.close_view(ink), valid)
        return letter_at(ink, self.letters, chances, ink.is_cut(grey, valid))

    def _scan(self, grey: Image) -> Iterator[tuple[float, Box]]:
        """Yield the warm cells of the heat map, at each octave of letter size."""
        height, width = grey.shape
        scale = _FIRST_LEVEL_PX / min(height, width)
        scale = min(max(scale, self._least_scale), _MOST_ENLARGEMENT)
        level = grey
        while min(height, width) * scale >= _LAST_LEVEL_PX:
            size = round(width * scale), round(height * scale)
            how = cv2.INTER_LINEAR if scale > 1 else cv2.INTER_AREA
            level = cv2.resize(level, size, interpolation=how)
            for heat, box in self._scan_level(level):
                yield heat, box.scaled(1 / scale)
            scale /= 2

    def _scan_level(self, level: Image) -> Iterator[tuple[float, Box]]:
        left, top, width, height = cv2.boundingRect(_near_strokes(level))
        if width == 0:
            return  # most frames show a bare wall, and cost no inference
        (left, width), (top, height) = _span(left, width), _span(top, height)
        pad = WINDOW_PX
        dark = cv2.copyMakeBorder(
            window.darkness(level), pad, pad, pad, pad, cv2.BORDER_CONSTANT, value=[window.UNSEEN]
        )[pad + top : pad + top + height, pad + left : pad + left + width]
        cells = self._model.run(np.ascontiguousarray(dark, np.float32)[None, None])[0]
        heat = 1 - _softmax(cells[:-BOX_CHANNELS])[-1]
        for row, column in np.argwhere(heat > _WORTH_A_LOOK).tolist():
            x = left + column * STRIDE_PX + WINDOW_PX / 2
            y = top + row * STRIDE_PX + WINDOW_PX / 2
            view = Box(x, y, WINDOW_PX, WINDOW_PX)
            yield heat[row, column], window.decode_box(cells[-BOX_CHANNELS:, row, column], view)

    def _confirm(self, grey: Image, ink: Box) -> Detection | None:
        """Centre on the ink, then average the verdicts on its four quarter turns."""
        chances, ink = self._look(grey, window.close_view(ink))
        if chances.sum() < _WORTH_CONFIRMING:
            return None
        view = window.close_view(ink)
        dark = window.cut_out(grey, view)
        cells = self._model.run(np.stack([np.rot90(dark, turn) for turn in range(4)])[:, None])
        chances = _softmax(cells[:, :-BOX_CHANNELS, 0, 0].mean(axis=0))[:-1]
        ink = window.decode_box(cells[0, -BOX_CHANNELS:, 0, 0], view)
        return letter_at(ink, self.letters, chances, ink.is_cut(grey))

    def _look(self, grey: Image, view: Box, valid: Mask | None = None) -> tuple[Floats, Box]:
        cell = self._model.run(window.cut_out(grey, view, valid)[None, None]).ravel()
        return _softmax(cell[:-BOX_CHANNELS])[:-1], window.decode_box(cell[-BOX_CHANNELS:], view)


def _distinct(ranked: list[Box]) -> list[Box]:
    """Keep one box of each group that neighbouring cells and levels give for the same ink."""
    kept: list[Box] = []
    for box in ranked:
        if len(kept) < _MOST_LOOKS and not any(box.resembles(other) for other in kept):
            kept.append(box)
    return kept


def _near_strokes(level: Image) -> Image:
    """Mark the places that have enough thin dark lines round them to be a letter's centre."""
    paper = cv2.morphologyEx(level, cv2.MORPH_CLOSE, _WIDEST_STROKE)
    faintest = cv2.convertScaleAbs(paper, alpha=_FAINTEST_SHARE, beta=_FAINTEST_LEVELS)
    strokes = cv2.compare(paper - level, faintest, cv2.CMP_GT)
    density = cv2.blur(strokes, (_STROKE_REACH_PX,) * 2, borderType=cv2.BORDER_CONSTANT)
    return cv2.threshold(density, 255 * _LEAST_STROKE_DENSITY, 255, cv2.THRESH_BINARY)[1]


def _span(first_px: int, length_px: int) -> tuple[int, int]:
    """Return the start and length of the windows whose cells cover a stretch of letter centres."""
    strides = max(math.ceil((length_px - window.SMALLEST_INK_PX - STRIDE_PX) / STRIDE_PX), 0)
    span_px = WINDOW_PX + strides * STRIDE_PX
    return first_px + (length_px - span_px) // 2, span_px


def _softmax(scores: Floats) -> Floats:
    weights = np.exp(scores - scores.max(axis=0))
    return weights / weights.sum(axis=0)

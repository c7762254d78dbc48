"""Slides a FOMO-style network over a frame, at each octave of size, to say where letters may be."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from rescue_perception.detection import Box, Image
from rescue_perception.letters import window
from rescue_perception.letters.onnx_file import OnnxFile
from rescue_perception.letters.pyramid import Pyramid
from rescue_perception.letters.window import BOX_CHANNELS, STRIDE_PX, WINDOW_PX

_FIRST_LEVEL_PX = 96  # the short side to which a small frame is scaled for its finest scan
_LAST_LEVEL_PX = 18
_MOST_ENLARGEMENT = 1.5
_WIDEST_STROKE = np.ones((9, 9), np.uint8)
_FAINTEST_SHARE, _FAINTEST_LEVELS = 0.14, 3  # a stroke is this much darker than its paper
_STROKE_REACH_PX, _LEAST_STROKE_DENSITY = 17, 0.06
_WORTH_A_LOOK = 0.12  # a cell's probability of holding any letter
_LEAST_SPREAD_SHARE, _LEAST_SPREAD_LEVELS = 0.06, 2  # of the grey in a letter's box
_MOST_CELLS, _MOST_PLACES = 20, 6


class _Cell(NamedTuple):
    heat: float
    box_code: NDArray[np.float32]
    centre_px: tuple[float, float]  # in its level
    level: Image
    scale: float  # of the level


def likely_places(
    network: OnnxFile,
    frame: Pyramid,
    smallest_ink_px: float,
    classes: int | None = None,
    least_heat: float = _WORTH_A_LOOK,
) -> list[Box]:
    """Return the boxes of the ink that is most like a letter or a face, likeliest first.

    `classes` counts the network's scores, if it answers more than those and a box.
    """
    short_px = min(frame.grey.shape[:2])
    scale = max(_FIRST_LEVEL_PX / short_px, window.SMALLEST_INK_PX / smallest_ink_px)
    scale = min(scale * frame.fineness, _MOST_ENLARGEMENT)
    cells: list[_Cell] = []
    while short_px * scale >= _LAST_LEVEL_PX:
        cells += _warm_cells(network, frame.resized(scale), scale, classes, least_heat)
        scale /= 2
    places: list[Box] = []
    for cell in sorted(cells, key=lambda cell: -cell.heat)[:_MOST_CELLS]:
        ink = window.decode_box(cell.box_code, Box(*cell.centre_px, WINDOW_PX, WINDOW_PX))
        place = ink.scaled(1 / cell.scale)
        # Neighbouring cells and levels give the same ink.
        if not any(map(place.resembles, places)) and _has_contrast(cell.level[ink.pixels]):
            places.append(place)
        if len(places) == _MOST_PLACES:
            break
    return places


def _warm_cells(
    network: OnnxFile, level: Image, scale: float, classes: int | None, least_heat: float
) -> Iterator[_Cell]:
    left, top, width, height = cv2.boundingRect(_near_strokes(level))
    if width == 0:
        return  # most frames show a bare wall, and cost no inference
    (left, width), (top, height) = _span(left, width), _span(top, height)
    pad = WINDOW_PX
    dark = cv2.copyMakeBorder(
        window.darkness(level), pad, pad, pad, pad, cv2.BORDER_CONSTANT, value=[window.UNSEEN]
    )[pad + top : pad + top + height, pad + left : pad + left + width]
    answers = network.run(np.ascontiguousarray(dark, np.float32)[None, None])[0]
    heat = 1 - window.softmax(answers[: classes or -BOX_CHANNELS])[-1]
    for row, column in np.argwhere(heat > least_heat).tolist():
        centre_px = left + column * STRIDE_PX + WINDOW_PX / 2, top + row * STRIDE_PX + WINDOW_PX / 2
        yield _Cell(
            heat.item(row, column), answers[-BOX_CHANNELS:, row, column], centre_px, level, scale
        )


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


def _has_contrast(patch: Image) -> bool:
    """The network's input is stretched, so that rough paint can look like faint ink."""
    if patch.size == 0:
        return False
    mean, spread = cv2.meanStdDev(patch)
    return bool(spread.item() > _LEAST_SPREAD_SHARE * mean.item() + _LEAST_SPREAD_LEVELS)

"""Letters, faces and targets as they come out of an office printer."""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from ..engine.scene import TEXTURE_PX
from ..engine.shading import Bytes
from .field import Sign
from .glyphs import STROKES
from .smileys import draw_smiley

PAPER_M = 0.06
LETTER_HEIGHT_M = 0.04
_FACE_WIDTH_M = 0.04
RING_DIAMETERS_M = (0.05, 0.04, 0.03, 0.02, 0.01)
SIZE_TOLERANCE = 0.1
RING_COLOURS = {  # what the scoring system sends to the printer
    "K": (0x00, 0x00, 0x00),
    "R": (0xEE, 0x00, 0x00),
    "Y": (0xFF, 0xFF, 0x00),
    "G": (0x00, 0xB0, 0x50),
    "B": (0x00, 0xB0, 0xF0),
}

_PX_PER_M = TEXTURE_PX / PAPER_M
_CENTRE_PX = TEXTURE_PX // 2
_STROKE_SHARE = (0.11, 0.16)  # of the letter's height: Arial's regular face, to a medium one
_WIDTH_SCALE = (0.9, 1.08)
_DARKEST_INK = (30, 60)  # no toner is darker than this level, which also pales the colours
_SEEN_LAB = {  # as team Theseus's camera saw them, in CIELAB, with the wall at (100, 0, 0)
    "K": (35, 2, 11),
    "R": (62, 45, 23),
    "Y": (95, 0, 49),
    "G": (60, -28, 25),
    "B": (84, -9, -19),
}
_SEEN = {
    ring: 255 * cv2.cvtColor(np.array([[lab]], np.float32), cv2.COLOR_Lab2RGB)[0, 0]
    for ring, lab in _SEEN_LAB.items()
}
_GREYING = 0.2  # any other ink goes so far towards its own grey, and pales as black does


def print_sign(sign: Sign, random: np.random.Generator, dullness: float = 0.0) -> Bytes:
    """Return a square of paper, PAPER_M wide, as sRGB and alpha.

    With a `dullness` of 0 the inks are as printed, and with 1 as a real camera saw them.
    """
    paper = np.full((TEXTURE_PX, TEXTURE_PX, 3), 255, np.uint8)
    if sign.kind == "letter":
        _print_letter(paper, sign.symbol, random)
    elif sign.kind == "face":
        paper = draw_smiley(sign.symbol, _FACE_WIDTH_M / PAPER_M, TEXTURE_PX, random)
    else:
        _print_rings(paper, sign.symbol, RING_COLOURS)
    greyed = paper + _GREYING * (paper.mean(axis=2, keepdims=True) - paper)
    seen = _SEEN["K"] + greyed * (1 - _SEEN["K"] / 255)
    if sign.kind not in ("letter", "face"):
        seen = np.full_like(paper, 255)
        _print_rings(seen, sign.symbol, {ring: ink.tolist() for ring, ink in _SEEN.items()})
    darkest = random.uniform(*_DARKEST_INK)
    printed = darkest + paper * (1 - darkest / 255)
    dulled = (printed + dullness * (seen - printed)).round().clip(0, 255).astype(np.uint8)
    return np.dstack([dulled, np.full_like(dulled[..., 0], 255)])


def _print_rings(paper: Bytes, rings: str, inks: Mapping[str, Sequence[float]]) -> None:
    for ring, diameter_m in zip(rings, RING_DIAMETERS_M, strict=True):
        radius_px = round(diameter_m / 2 * _PX_PER_M)
        cv2.circle(paper, (_CENTRE_PX, _CENTRE_PX), radius_px, inks[ring], cv2.FILLED, cv2.LINE_AA)


def _print_letter(paper: Bytes, letter: str, random: np.random.Generator) -> None:
    half_px = round(LETTER_HEIGHT_M / 2 * _PX_PER_M)
    scale = (half_px * random.uniform(*_WIDTH_SCALE), -half_px)
    thickness_px = round(2 * half_px * random.uniform(*_STROKE_SHARE))
    strokes = [np.round(stroke * scale + _CENTRE_PX).astype(np.int32) for stroke in STROKES[letter]]
    cv2.polylines(paper, strokes, False, (0, 0, 0), thickness_px, cv2.LINE_AA)
    paper[: _CENTRE_PX - half_px] = paper[_CENTRE_PX + half_px :] = 255

"""The learned reader: a FOMO-style heat map finds letters, then a close look names each one."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from rescue_core.errors import InputError
from rescue_perception.detection import (
    Box,
    Detection,
    Image,
    LetterReader,
    Mask,
    letter_at,
    without_overlaps,
)
from rescue_perception.letters import window
from rescue_perception.letters.onnx_file import OnnxFile
from rescue_perception.letters.pyramid import Pyramid
from rescue_perception.letters.scan import likely_places
from rescue_perception.letters.window import BOX_CHANNELS, STRIDE_PX, WINDOW_PX

_WORTH_CONFIRMING = 0.25  # the probability of any letter, at the first close look
_ACCEPTED = 0.75

Floats = NDArray[np.float32]


class HeatMapReader(LetterReader):
    def __init__(self, model: OnnxFile, smallest_ink_px: float) -> None:
        self._model, self._smallest_ink_px = model, smallest_ink_px
        self.letters: Sequence[str] = model.metadata.get("letters", "")
        if model.metadata.get("format") == window.FACE_FORMAT:
            raise InputError(f"{model.path}: reads 2027's faces, but the 2026 season has letters")
        if model.metadata.get("format") != window.MODEL_FORMAT or not self.letters:
            raise InputError(
                f"{model.path}: not a letter model of format {window.MODEL_FORMAT}; "
                "make one with `rescue train`, or choose the yolo reader for a YOLO model"
            )
        channels = len(self.letters) + 1 + BOX_CHANNELS
        check_answers(model, channels)
        # Scanning whole frames is most of the work, and needs less skill than naming a letter.
        if scout := model.embedded(window.SCOUT_ENTRY):
            check_answers(scout, channels)
        self._scout = scout or model

    def find(self, bgr: Image) -> list[Detection]:
        frame = Pyramid(cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY))
        places = likely_places(self._scout, frame, self._smallest_ink_px)
        if not places:
            return []
        views = [window.close_view(ink) for ink in places]
        looks = zip(views, self._run([frame.cut_out(view) for view in views]), strict=True)
        letters: list[Detection] = []
        for view, cell in looks:
            chances, ink = _chances(cell), _ink(cell, view)
            label = self.letters[int(chances.argmax())]
            is_known = any(one.label == label and ink.resembles(one.box) for one in letters)
            if chances.sum() >= _WORTH_CONFIRMING and not is_known:
                letter = self._confirm(frame, ink)
                if letter.confidence >= _ACCEPTED:
                    letters.append(letter)
        return without_overlaps(sorted(letters, key=lambda letter: -letter.confidence))

    def read(self, bgr: Image, valid: Mask | None = None) -> Detection:
        grey = cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY)
        height, width = grey.shape
        view = Box(width / 2, height / 2, width, height)
        (cell,) = self._run([window.cut_out(grey, view, valid)])
        view = window.close_view(_ink(cell, view))
        (cell,) = self._run([window.cut_out(grey, view, valid)])
        ink = _ink(cell, view)
        return letter_at(ink, self.letters, _chances(cell), ink.is_cut(grey, valid))

    def _confirm(self, frame: Pyramid, ink: Box) -> Detection:
        """Centre on the ink, and average the verdicts on its four quarter turns."""
        view = window.close_view(ink)
        dark = window.cut_out(frame.grey, view)
        cells = self._run([np.rot90(dark, turn) for turn in range(4)])
        ink = _ink(cells[0], view)
        return letter_at(ink, self.letters, _chances(cells.mean(axis=0)), ink.is_cut(frame.grey))

    def _run(self, windows: list[Floats]) -> Floats:
        """Return one cell a window."""
        return self._model.run(np.array(windows)[:, None])[:, :, 0, 0]


def _chances(cell: Floats) -> Floats:
    """Return each letter's probability."""
    return window.softmax(cell[:-BOX_CHANNELS])[:-1]


def _ink(cell: Floats, view: Box) -> Box:
    return window.decode_box(cell[-BOX_CHANNELS:], view)


def check_answers(network: OnnxFile, channels: int) -> None:
    """Refuse a network that does not give so many numbers for each cell."""
    expected = (1, channels, 1, 2)
    answer = network.run(np.zeros((1, 1, WINDOW_PX, WINDOW_PX + STRIDE_PX), np.float32))
    if answer.shape != expected:
        raise InputError(f"{network.path}: wrong shape: gives {answer.shape}, not {expected}")
    # OpenCV 5 turns NaN into the largest float.
    if not (np.abs(answer) < np.finfo(np.float32).max).all():
        raise InputError(f"{network.path}: the model's answers are not numbers")

"""Black Radiators' way: a team's own YOLO detector, as Ultralytics exports it to ONNX."""

import ast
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
from rescue_perception.letters.names import letter_named, mood_named
from rescue_perception.letters.onnx_file import OnnxFile

_USUAL_SIDE_PX, _LARGEST_SIDE_PX = 640, 2048
_PADDING_GREY = 114  # as in Ultralytics' training
_ACCEPTED, _WORTH_A_GUESS = 0.5, 0.05
_MOST_BOXES = 100


class YoloReader(LetterReader):
    def __init__(self, model: OnnxFile, faces: bool = False) -> None:
        self._model = model
        names = [(mood_named if faces else letter_named)(name) for name in _class_names(model)]
        labels = tuple(dict.fromkeys(filter(None, names)))
        self.letters: Sequence[str] = labels if faces else "".join(labels)
        if not labels:
            wanted = "a face, such as sad or harmed" if faces else "a letter, such as Φ, phi or H"
            raise InputError(f"{model.path}: no class is named as {wanted}")
        self._class_is_letter = np.array([[name == c for c in self.letters] for name in names])
        height, width = (0, 0, *model.input_shape)[-2:]
        self._size_px = width or _USUAL_SIDE_PX, height or _USUAL_SIDE_PX
        if max(self._size_px) > _LARGEST_SIDE_PX:
            raise InputError(f"{model.path}: takes images over {_LARGEST_SIDE_PX} pixels a side")
        self.find(np.zeros((8, 8, 3), np.uint8))  # a wrong shape is reported now, not mid-match

    def find(self, bgr: Image) -> list[Detection]:
        return without_overlaps(self._detect(bgr, _ACCEPTED))

    def read(self, bgr: Image, valid: Mask | None = None) -> Detection | None:
        return next(iter(self._detect(bgr, _WORTH_A_GUESS, valid)), None)

    def _detect(self, bgr: Image, least: float, valid: Mask | None = None) -> list[Detection]:
        width, height = self._size_px
        scale = min(width / bgr.shape[1], height / bgr.shape[0])
        columns, rows = (max(round(side * scale), 1) for side in bgr.shape[1::-1])
        left, top = (width - columns) // 2, (height - rows) // 2
        letterbox = np.full((height, width, 3), _PADDING_GREY, np.uint8)
        letterbox[top : top + rows, left : left + columns] = cv2.resize(bgr, (columns, rows))
        blob = cv2.dnn.blobFromImage(letterbox, 1 / 255, swapRB=True)
        boxes, scores = self._unpack(self._model.run(np.asarray(blob, np.float32)))

        chances = np.nan_to_num(scores).clip(0, 1) @ self._class_is_letter
        chances /= np.maximum(chances.sum(axis=1, keepdims=True), 1)
        best = np.where(np.isfinite(boxes).all(axis=1), chances.max(axis=1), 0)
        found = []
        for index in np.argsort(-best)[: min(int((best >= least).sum()), _MOST_BOXES)]:
            box = Box(*(boxes[index] - (left, top, 0, 0)).tolist()).scaled(1 / scale)
            found.append(letter_at(box, self.letters, chances[index], box.is_cut(bgr, valid)))
        return found

    def _unpack(self, output: NDArray[np.float32]) -> tuple[NDArray[np.float32], ...]:
        """Return a row of centre and size for each box, and a row of class scores."""
        classes = len(self._class_is_letter)
        is_final = classes > 1 or self._model.metadata.get("end2end") == "True"
        if output.ndim == 3 and output.shape[2] == 6 and is_final:  # YOLO26: corners, score, class
            first, last, score, number = np.split(output[0], [2, 4, 5], axis=1)
            boxes = np.hstack([(first + last) / 2, last - first])
            return boxes, score * (np.rint(number) == np.arange(classes))
        if output.ndim == 3 and output.shape[1] == 4 + classes:  # YOLOv8 and YOLO11
            return output[0, :4].T, output[0, 4:].T
        if output.ndim == 3 and output.shape[2] == 5 + classes:  # YOLOv5, with objectness
            return output[0, :, :4], output[0, :, 4:5] * output[0, :, 5:]
        raise InputError(
            f"{self._model.path}: wrong shape: gives {output.shape}, where a detector gives "
            f"(1, {4 + classes}, boxes), (1, boxes, {5 + classes}) or (1, boxes, 6)"
        )


def _class_names(model: OnnxFile) -> list[str]:
    try:
        names = ast.literal_eval(model.metadata["names"])
        return [str(names[index]) for index in range(len(names))]
    except (LookupError, MemoryError, RecursionError, SyntaxError, TypeError, ValueError):
        raise InputError(f"{model.path}: no class names, which Ultralytics' export adds") from None

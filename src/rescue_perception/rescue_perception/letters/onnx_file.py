"""Runs an ONNX file on OpenCV, and reads the entries that OpenCV leaves out."""

import base64
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from rescue_core.errors import InputError
from rescue_core.files import read_bytes

_LIMIT_BYTES = 200_000_000
# Field numbers from onnx.proto, and wire types from the protobuf encoding.
_GRAPH, _METADATA, _KEY, _VALUE = 7, 14, 1, 2
_INPUT, _TYPE, _TENSOR, _SHAPE = 11, 2, 1, 2
_FIXED_DIMENSION_TAG = b"\x08"
_VARINT, _SIZED = 0, 2
_FIXED_SIZES = {1: 8, 5: 4}


class OnnxFile:
    def __init__(self, path: Path, content: bytes | None = None) -> None:
        self.path = path
        if content is None:
            content = read_bytes(path, _LIMIT_BYTES)
        try:
            self.metadata = _metadata(memoryview(content))
            self.input_shape = _input_shape(memoryview(content))
        except (IndexError, KeyError, StopIteration, ValueError):
            raise InputError(f"{path}: not an ONNX model, or a damaged one") from None
        try:
            self._network = cv2.dnn.readNetFromONNX(np.frombuffer(content, np.uint8))
            is_loaded = not self._network.empty()  # OpenCV 5 would crash on running an empty one
        except cv2.error:
            is_loaded = False
        if not is_loaded:
            raise InputError(f"{path}: OpenCV {cv2.__version__} cannot load this model")

    def embedded(self, key: str) -> "OnnxFile | None":
        """Return the second model that a metadata entry holds in Base64, if there is one."""
        if key not in self.metadata:
            return None
        try:
            content = base64.b64decode(self.metadata[key], validate=True)
        except ValueError:
            raise InputError(f"{self.path}: its {key} entry is damaged") from None
        return OnnxFile(self.path, content)

    def run(self, images: NDArray[np.float32]) -> NDArray[np.float32]:
        wrong = f"{self.path}: wrong shape: the model does not take an input of {images.shape}"
        # OpenCV 5 runs some mismatches without complaint.
        sides = zip(self.input_shape, images.shape, strict=False)
        if len(self.input_shape) != images.ndim or any(a not in (0, b) for a, b in sides):
            raise InputError(wrong)
        try:
            self._network.setInput(images)
            return np.asarray(self._network.forward(), np.float32)
        except cv2.error:
            raise InputError(wrong) from None


def _metadata(model: memoryview) -> dict[str, str]:
    fields = _sized_fields(model)
    entries = [dict(_sized_fields(entry)) for number, entry in fields if number == _METADATA]
    return {str(e.get(_KEY, b""), "utf-8"): str(e.get(_VALUE, b""), "utf-8") for e in entries}


def _input_shape(message: memoryview) -> tuple[int, ...]:
    """Return the first input's dimensions, with 0 for one that may vary."""
    for wanted in (_GRAPH, _INPUT, _TYPE, _TENSOR, _SHAPE):
        message = next(field for number, field in _sized_fields(message) if number == wanted)
    return tuple(
        _varint(dimension, 1)[0] if dimension[:1] == _FIXED_DIMENSION_TAG else 0
        for _, dimension in _sized_fields(message)
    )


def _sized_fields(message: memoryview) -> Iterator[tuple[int, memoryview]]:
    """Yield a protobuf message's strings and sub-messages, each with its field number."""
    at = 0
    while at < len(message):
        tag, at = _varint(message, at)
        number, wire_type = divmod(tag, 8)
        if number == 0:
            raise ValueError("no such field")
        if wire_type == _VARINT:
            _, at = _varint(message, at)
        elif wire_type == _SIZED:
            size, at = _varint(message, at)
            if at + size > len(message):
                raise ValueError("cut short")
            yield number, message[at : at + size]
            at += size
        else:
            at += _FIXED_SIZES[wire_type]


def _varint(message: memoryview, at: int) -> tuple[int, int]:
    value = 0
    for index, byte in enumerate(message[at : at + 10]):
        value |= (byte & 0x7F) << (7 * index)
        if byte < 0x80:
            return value, at + index + 1
    raise ValueError("endless number")

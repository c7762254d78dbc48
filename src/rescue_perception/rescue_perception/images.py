"""Reads image files as cameras and people save them."""

import struct
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from rescue_core.errors import InputError
from rescue_core.files import read_bytes
from rescue_perception.detection import Image

LIMIT_BYTES = 200_000_000
LIMIT_PIXELS = 120_000_000

_JPEG = b"\xff\xd8"
_JPEG_FRAME_MARKERS = {*range(0xC0, 0xD0)} - {0xC4, 0xC8, 0xCC}


def read_image(path: Path) -> Image:
    """Return 8-bit BGR, turned as its EXIF tag says. What is transparent is white."""
    content = read_bytes(path, LIMIT_BYTES)
    if not content:
        raise InputError(f"{path}: the file is empty")
    too_large = InputError(f"{path}: larger than the limit of {LIMIT_PIXELS:,} pixels")
    if _declared_pixels(content) > LIMIT_PIXELS:
        raise too_large
    try:
        bgr = _decode(np.frombuffer(content, np.uint8))
    except cv2.error:
        bgr = None
    if bgr is None:
        raise InputError(f"{path}: not an image that OpenCV can read, or a damaged one")
    if bgr.shape[0] * bgr.shape[1] > LIMIT_PIXELS:
        raise too_large
    return bgr


def _decode(content: NDArray[np.uint8]) -> Any:
    """Only IMREAD_COLOR heeds the EXIF tag, and only IMREAD_UNCHANGED keeps the alpha channel."""
    is_jpeg = content[:2].tobytes() == _JPEG
    whole: Any = None if is_jpeg else cv2.imdecode(content, cv2.IMREAD_UNCHANGED)
    if whole is not None and whole.shape[2:] == (4,) and whole.dtype in (np.uint8, np.uint16):
        bgra = cv2.convertScaleAbs(whole, alpha=255 / np.iinfo(whole.dtype).max)
        alpha = bgra[..., 3]
        if alpha.any() and alpha.min() < 255:  # all zero is padding, as some cameras leave it
            ink = cv2.multiply(255 - bgra[..., :3], cv2.merge([alpha] * 3), scale=1 / 255)
            return 255 - ink
    return cv2.imdecode(content, cv2.IMREAD_COLOR)


def _declared_pixels(content: bytes) -> int:
    """Read a PNG's or JPEG's size from its header, as a small file can unpack to gigabytes."""
    height = width = 0
    if content.startswith(b"\x89PNG") and len(content) >= 24:
        width, height = struct.unpack_from(">II", content, 16)
    at = 2
    while content.startswith(_JPEG) and at + 9 <= len(content) and content[at] == 0xFF:
        marker, length, _, rows, columns = struct.unpack_from(">BHBHH", content, at + 1)
        if marker in _JPEG_FRAME_MARKERS:
            return int(rows * columns)
        at += 2 + length
    return height * width

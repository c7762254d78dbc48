"""Reads image files as cameras and people save them."""

import struct
from pathlib import Path

import cv2
import numpy as np

from rescue_core.errors import InputError
from rescue_core.files import read_bytes
from rescue_perception.detection import Image

LIMIT_BYTES = 200_000_000
LIMIT_PIXELS = 120_000_000

_JPEG_FRAME_MARKERS = {*range(0xC0, 0xD0)} - {0xC4, 0xC8, 0xCC}


def read_image(path: Path) -> Image:
    """Return 8-bit BGR, turned as its EXIF tag says. An alpha channel is ignored."""
    content = read_bytes(path, LIMIT_BYTES)
    if not content:
        raise InputError(f"{path}: the file is empty")
    too_large = InputError(f"{path}: larger than the limit of {LIMIT_PIXELS:,} pixels")
    if _declared_pixels(content) > LIMIT_PIXELS:
        raise too_large
    try:
        bgr = cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_COLOR)
    except cv2.error:
        bgr = None
    if bgr is None:
        raise InputError(f"{path}: not an image that OpenCV can read, or a damaged one")
    if bgr.shape[0] * bgr.shape[1] > LIMIT_PIXELS:
        raise too_large
    return bgr


def _declared_pixels(content: bytes) -> int:
    """Read a PNG's or JPEG's size from its header, as a small file can unpack to gigabytes."""
    height = width = 0
    if content.startswith(b"\x89PNG") and len(content) >= 24:
        width, height = struct.unpack_from(">II", content, 16)
    at = 2
    while content.startswith(b"\xff\xd8") and at + 9 <= len(content) and content[at] == 0xFF:
        marker, length, _, rows, columns = struct.unpack_from(">BHBHH", content, at + 1)
        if marker in _JPEG_FRAME_MARKERS:
            return int(rows * columns)
        at += 2 + length
    return height * width

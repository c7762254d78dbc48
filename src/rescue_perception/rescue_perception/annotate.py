"""Draws detections on a copy of their image."""

import math
from collections.abc import Iterable

import cv2

from rescue_perception.detection import Box, Detection, Image
from rescue_perception.letters.names import ascii_name

_LEAST_WIDTH_PX = 320  # a robot's tiny frame is enlarged, so that there is room to write
_SCORING_BGR, _DECOY_BGR = (0, 255, 0), (255, 0, 255)
_FONT, _FONT_SCALE, _LINE_PX = cv2.FONT_HERSHEY_SIMPLEX, 0.45, 14


def annotate(bgr: Image, detections: Iterable[Detection]) -> Image:
    """Box each detection, in green if it scores and in magenta if it is a decoy."""
    zoom = math.ceil(_LEAST_WIDTH_PX / max(bgr.shape[:2]))
    picture = cv2.resize(bgr, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_NEAREST)
    boxes = (
        (one.box.scaled(zoom), f"{ascii_name(one.label)} {one.confidence:.2f}", one.scores)
        for one in detections
    )
    return draw_boxes(picture, boxes)


def draw_boxes(picture: Image, boxes: Iterable[tuple[Box, str, bool]]) -> Image:
    """Draw on the picture itself. Each box comes with its text, and with whether it scores."""
    pen = max(picture.shape[1] // (2 * _LEAST_WIDTH_PX), 1)
    for box, text, scores in boxes:
        colour = _SCORING_BGR if scores else _DECOY_BGR
        rows, columns = box.pixels
        cv2.rectangle(picture, (columns.start, rows.start), (columns.stop, rows.stop), colour, pen)
        (width, _), _ = cv2.getTextSize(text, _FONT, _FONT_SCALE * pen, pen)
        left = max(min(columns.start, picture.shape[1] - width), 0)
        below = min(rows.stop + _LINE_PX * pen, len(picture))
        base = rows.start if rows.start >= _LINE_PX * pen else below
        cv2.rectangle(picture, (left, base - _LINE_PX * pen), (left + width, base), colour, -1)
        cv2.putText(picture, text, (left, base - 3 * pen), _FONT, _FONT_SCALE * pen, (0, 0, 0), pen)
    return picture

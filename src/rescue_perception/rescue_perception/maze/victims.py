"""Reads the Maze's victims in a side camera's frame."""

import cv2

from rescue_core.maze.rules import FACE_STATUS, LETTER_STATUS, Status
from rescue_core.maze.views import FAKE, UNREAD, View
from rescue_perception.detection import NONE, Detection, Image
from rescue_perception.detector import Detector

_THUMBNAIL_PX = (40, 30)
_LEAST_CONTRAST = 12  # grey levels between neighbours in the thumbnail, in any colour channel
_MIDDLE_ROWS = slice(4, 26)  # a sign that is large enough to read reaches into these
_LEAST_CONFIDENCE = 0.5
_CUT_WEIGHT = 0.4
_LEAST_ACROSS_PX = {"letter": 18, "face": 18, "target": 26}


def read_victims(detector: Detector, bgr: Image) -> list[View]:
    if is_blank(bgr):
        return []
    return [_view(detection) for detection in detector.detect(bgr)]


def is_blank(bgr: Image) -> bool:
    """Most frames show bare wall, and this says so far faster than the detector."""
    small = cv2.resize(bgr, _THUMBNAIL_PX, interpolation=cv2.INTER_AREA)[_MIDDLE_ROWS]
    return int(cv2.absdiff(small[:, 2:], small[:, :-2]).max()) < _LEAST_CONTRAST


def _view(detection: Detection) -> View:
    name, chance = max(detection.probabilities.items(), key=lambda item: item[1])
    if chance < _LEAST_CONFIDENCE or (detection.cut and name == NONE):
        kits = UNREAD
    elif name == NONE:
        kits = FAKE
    elif min(detection.size_px) < _LEAST_ACROSS_PX[detection.kind]:
        kits = UNREAD  # far off or edge-on, a decoy can pass for a victim, with a high confidence
    elif detection.kind != "target":
        kits = int((LETTER_STATUS | FACE_STATUS).get(name, FAKE))
    else:
        kits = int(Status[name.upper()])
    confidence = chance * (_CUT_WEIGHT if detection.cut else 1.0)
    return View(
        kits, detection.kind == "target", confidence, *detection.centre_px, detection.size_px[1]
    )

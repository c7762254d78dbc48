"""Finds letters, faces and targets in a frame, or reads one from a patch. No ROS here."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from rescue_core.errors import InputError
from rescue_perception.detection import Box, Detection, Image, LetterReader, Mask
from rescue_perception.faces.reader import FaceReader
from rescue_perception.faces.relief import ReliefReader
from rescue_perception.leagues import SEASONS, League
from rescue_perception.letters.heat_map import HeatMapReader
from rescue_perception.letters.ink import tint
from rescue_perception.letters.onnx_file import OnnxFile
from rescue_perception.letters.own import OwnReader
from rescue_perception.letters.window import RELIEF_ENTRY
from rescue_perception.letters.yolo import YoloReader
from rescue_perception.letters.zones import ZoneReader
from rescue_perception.targets.reader import TargetReader

READERS = ("fomo", "zones", "yolo")
READER_HELP = f"How letters or faces are read: {', '.join(READERS)} or module:Class."

_SURE_MOOD = 0.6
_SMALLEST_FRAME_PX = 8
_WIDEST_FRAME = 8  # long side over short side, at the league's largest frame


class Detector:
    def __init__(
        self, league: str, reader: str = "fomo", model: Path | None = None, season: int = 2026
    ) -> None:
        if season not in SEASONS:
            raise InputError(f"season {season} is not one of {', '.join(map(str, SEASONS))}")
        if league not in SEASONS[season]:
            raise InputError(f"league {league!r} is not one of {', '.join(SEASONS[season])}")
        self._league = settings = SEASONS[season][league]
        self._letters = _letter_reader(reader, model, settings)
        ours = model if reader == "fomo" else None  # only our format holds a relief network
        self.relief = _relief_reader(ours, settings) if settings.has_faces else None
        self._targets = TargetReader(
            settings.colours, settings.target_types, settings.smallest_target_px
        )

    @property
    def letters(self) -> Sequence[str]:
        """The characters that it reads, or else the moods of faces."""
        return self._letters.letters

    @property
    def reads_faces(self) -> bool:
        return self._league.has_faces

    def detect(self, bgr: Image) -> list[Detection]:
        """Return all the tokens in a frame, surest first, with invalid sums included."""
        bgr = as_bgr(bgr)
        short, long = sorted(bgr.shape[:2])
        shrink = max(short, long / _WIDEST_FRAME) / self._league.largest_frame_px
        if short / max(shrink, 1) < _SMALLEST_FRAME_PX:
            return []
        letters = _find_shrunk(self._find_black_letters, bgr, shrink)
        if short >= self._league.halve_targets_from_px:
            shrink = 2 * max(shrink, 1)
        elif self._league.grain_blur_px:  # halving would have smoothed the grain too
            bgr = cv2.GaussianBlur(bgr, (3, 3), self._league.grain_blur_px)
        targets = _find_shrunk(self._targets.find, bgr, shrink)
        if self.reads_faces:
            # A round emoji can pass for an all-yellow target, whatever its expression.
            targets = [disc for disc in targets if not any(_covers(one, disc) for one in letters)]
            letters = [face for face in letters if face.confidence >= _SURE_MOOD]
        letters = [one for one in letters if not any(_is_part_of(one, disc) for disc in targets)]
        return sorted(letters + targets, key=lambda detection: -detection.confidence)

    def read_letter(self, patch: Image, valid: Mask | None = None) -> Detection | None:
        """Read the letter or face near the middle of a patch, however unsure the answer.

        The ink should span 35 to 80 % of the patch. `valid` is false where the camera saw nothing.
        """
        return self._letters.read(as_bgr(patch), valid)

    def read_target(
        self, patch: Image, valid: Mask | None = None, blur_px: float = 1.0, at: Box | None = None
    ) -> Detection | None:
        """Read the flat-on disc that fills the box `at`, or else search for the largest one.

        `blur_px` is the size of one camera pixel in the patch; a larger one lowers the confidence.
        """
        if at is not None:
            return self._targets.read(as_bgr(patch), at, valid, blur_px)
        found = self._targets.find(as_bgr(patch), valid, blur_px)
        return max(found, key=lambda target: target.size_px[1], default=None)

    def _find_black_letters(self, bgr: Image) -> list[Detection]:
        most_tint = self._league.most_ink_tint
        return [letter for letter in self._letters.find(bgr) if tint(bgr, letter.box) < most_tint]


def _letter_reader(name: str, model: Path | None, league: League) -> LetterReader:
    if name == "fomo":
        kind = FaceReader if league.has_faces else HeatMapReader
        return kind(OnnxFile(model or league.model), league.smallest_letter_px)
    if name == "zones":
        if league.has_faces:
            raise InputError("the zones reader knows only 2026's letters, and no faces")
        if model is not None:
            raise InputError(f"{model}: the zones reader takes no model")
        return ZoneReader(league.find_marks, league.most_zone_misfit)
    if name == "yolo":
        if model is None:
            raise InputError("the yolo reader needs a model: your own, exported to ONNX")
        return YoloReader(OnnxFile(model), league.has_faces)
    if ":" in name:
        return OwnReader(name, model)
    raise InputError(f"letter reader {name!r} is not one of {', '.join(READERS)} or module:Class")


def _relief_reader(model: Path | None, league: League) -> ReliefReader | None:
    """Return what tells raised faces from flat ones: the team's model if it can, else ours."""
    files = (OnnxFile(path) for path in (model, league.model) if path)
    network = next(filter(None, (file.embedded(RELIEF_ENTRY) for file in files)), None)
    return ReliefReader(network) if network else None


def as_bgr(image: Image) -> Image:
    """Accept grey and BGRA too."""
    if image.dtype != np.uint8 or image.shape[2:] not in ((), (1,), (3,), (4,)) or image.ndim < 2:
        raise InputError(
            f"an image must be 8-bit grey, BGR or BGRA, not {image.dtype} {image.shape}"
        )
    image = np.atleast_3d(image)
    return np.ascontiguousarray(image.repeat(3, axis=2) if image.shape[2] == 1 else image[..., :3])


def _is_part_of(letter: Detection, target: Detection) -> bool:
    """Rings can look like a letter in grey. Bold ink can look like a target, but a black one."""
    return set(target.label) != {"K"} and letter.box.overlap(target.box) > 0.5


def _covers(face: Detection, target: Detection) -> bool:
    """Whether the target is the face's head or its ground, and not larger rings round it."""
    is_plain = len(set(target.label)) == 1
    is_alike = target.size_px[1] < 2 * face.size_px[1]
    return face.box.overlap(target.box) > 0.3 and (is_plain or is_alike)


def _find_shrunk(
    find: Callable[[Image], list[Detection]], bgr: Image, shrink: float
) -> list[Detection]:
    """Search a smaller copy, and answer in the original's pixels."""
    if shrink <= 1:
        return find(bgr)
    small = cv2.resize(bgr, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
    boxes = [(detection, detection.box.scaled(shrink)) for detection in find(small)]
    return [
        replace(detection, centre_px=(box.x_px, box.y_px), size_px=(box.width_px, box.height_px))
        for detection, box in boxes
    ]

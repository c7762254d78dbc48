"""Turns the cameras' frames into sightings: notice a mark, straighten it, trace it, read it."""

import cmath
import math
from collections.abc import Sequence

from rescue_core import erebus_rules as rules
from rescue_core.camera import Camera
from rescue_core.geometry import Pose
from rescue_core.scan import Scan
from rescue_core.sightings import Sighting
from rescue_core.tokens import Token
from rescue_perception.detection import Image
from rescue_perception.detector import Detector
from rescue_perception.sightings.colours import WALL
from rescue_perception.sightings.fan import Fan, wall_points
from rescue_perception.sightings.marks import Mark, find_marks
from rescue_perception.sightings.outline import trace
from rescue_perception.sightings.patch import Frame, Patch
from rescue_perception.sightings.reading import LARGEST_CARD_M, read_card, read_disc

_SMALLEST_LETTER_PX = 3.5  # sets how far it looks
_STEEPEST_RAD = math.radians(72)
_PATCH_PX = 64
_CARD_PATCH_M, _DISC_PATCH_M = 0.04, 0.068


class Spotter:
    def __init__(self, cameras: Sequence[Camera], detector: Detector) -> None:
        self._fans = [Fan(camera) for camera in cameras]
        self._detector = detector

    def look(
        self, images: Sequence[Image], scan: Scan, pose: Pose, known: Sequence[Token] = ()
    ) -> list[list[Sighting]]:
        """Return what each camera sees, other than the known tokens."""
        walls = None
        seen: list[list[Sighting]] = [[] for _ in self._fans]
        for fan, bgr, sightings in zip(self._fans, images, seen, strict=True):
            kinds = fan.kinds(bgr)
            if (fan.band(kinds) == WALL).all():
                continue
            walls = wall_points(scan) if walls is None else walls
            frame = Frame(fan, bgr, kinds, fan.ranges_m(walls, complex(*scan.origin_m)))
            reach_m = fan.camera.range_for(rules.LETTER_SIZE_M, _SMALLEST_LETTER_PX)
            marks = find_marks(fan, kinds, frame.ranges_m, walls, reach_m)
            for mark in sorted(marks, key=lambda mark: -mark.width_m):
                if any(mark.lies_on(token, pose) for token in (*known, *sightings)):
                    continue
                if sighting := self._examine(frame, mark, pose):
                    sightings.append(sighting)
        return seen

    def _examine(self, frame: Frame, mark: Mark, pose: Pose) -> Sighting | None:
        if abs(cmath.phase((frame.fan.origin - mark.middle) / mark.normal)) > _STEEPEST_RAD:
            return None
        if mark.is_coloured:
            disc = trace(Patch(frame, mark.middle, mark.normal, _DISC_PATCH_M, _PATCH_PX))
            if disc and disc.could_be_token(rules.TARGET_SIZE_M):
                return read_disc(disc, self._detector, pose)
        elif mark.width_m < LARGEST_CARD_M:  # an all-black disc is worthless, so it may go unseen
            card = trace(Patch(frame, mark.middle, mark.normal, _CARD_PATCH_M, _PATCH_PX))
            if card and card.could_be_token(rules.LETTER_SIZE_M):
                return read_card(card, self._detector, pose)
        return None

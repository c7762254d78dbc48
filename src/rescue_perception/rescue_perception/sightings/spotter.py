"""Turns one camera's frame into sightings: notice a mark, straighten it, measure it, read it."""

import cmath
from dataclasses import replace

import numpy as np

from rescue_core import erebus_rules as rules
from rescue_core.camera import Camera
from rescue_core.geometry import Pose, wrap_angle
from rescue_core.scan import Scan
from rescue_core.sightings import Sighting
from rescue_perception.detection import NONE, Box, Image
from rescue_perception.detector import Detector
from rescue_perception.sightings import relief
from rescue_perception.sightings.colours import WALL
from rescue_perception.sightings.discs import fit_disc
from rescue_perception.sightings.fan import Fan, wall_points
from rescue_perception.sightings.marks import Mark, find_marks
from rescue_perception.sightings.outline import Outline, trace
from rescue_perception.sightings.patch import Frame, Patch

_SMALLEST_NOTICED_PX = 3.5
_SMALLEST_READ_CARD_PX, _SMALLEST_READ_DISC_PX = 6.5, 11.0
_STEEPEST_RAD = 1.25
_PATCH_PX = 64
_CARD_PATCH_M, _DISC_PATCH_M = 0.04, 0.064
_LARGEST_CARD_M = 0.031  # the rule book's card on its corner, and a little more
_CARD_SHARE_OF_READING = 0.65
_READING_PX = 40


class Spotter:
    def __init__(self, cameras: list[Camera], detector: Detector) -> None:
        self._fans = [Fan(camera) for camera in cameras]
        self._detector = detector

    def look(self, images: list[Image], scan: Scan, pose: Pose) -> list[list[Sighting]]:
        """Return what each camera sees."""
        walls = None
        seen: list[list[Sighting]] = []
        for fan, bgr in zip(self._fans, images, strict=True):
            seen.append([])
            kinds = fan.kinds(bgr)
            if (fan.band(kinds) == WALL).all():
                continue
            walls = wall_points(scan) if walls is None else walls
            frame = Frame(fan, bgr, kinds, fan.ranges_m(walls, complex(*scan.origin_m)))
            reach_m = fan.camera.range_for(rules.LETTER_SIZE_M, _SMALLEST_NOTICED_PX)
            for mark in find_marks(fan, kinds, frame.ranges_m, walls, reach_m):
                if sighting := self._examine(frame, mark):
                    seen[-1].append(_in_map(sighting, pose))
        return seen

    def _examine(self, frame: Frame, mark: Mark) -> Sighting | None:
        if abs(cmath.phase((frame.fan.origin - mark.middle) / mark.normal)) > _STEEPEST_RAD:
            return None
        is_target = mark.is_coloured or mark.width_m > _LARGEST_CARD_M
        side_m = _DISC_PATCH_M if is_target else _CARD_PATCH_M
        outline = trace(Patch(frame, mark.middle, mark.normal, side_m, _PATCH_PX))
        if outline is None:
            return None
        return self._target(outline, mark) if is_target else self._letter(outline)

    def _letter(self, card: Outline) -> Sighting | None:
        patch = card.patch
        blur_m = patch.blur_m
        if card.height_m > _LARGEST_CARD_M + blur_m[1] or abs(card.rise_m) > 0.005 + blur_m[1]:
            return None
        size_px = min(card.width_m / blur_m[0], card.height_m / blur_m[1])
        whole = not card.cut and card.width_m > 0.85 * card.height_m - blur_m[0]
        middle_px = card.likely_middle_px(rules.LETTER_SIZE_M)
        sighting = _noticed(patch, middle_px, size_px, False, whole)
        if not whole or size_px < _SMALLEST_READ_CARD_PX:
            return sighting
        ink = relief.measure_ink(card)
        if ink.contrast < 0.25:
            return sighting
        side_m = np.sqrt(np.count_nonzero(card.inside)) * patch.pixel_m / _CARD_SHARE_OF_READING
        close = Patch(patch.frame, patch.point_at(middle_px), patch.normal, side_m, _READING_PX)
        letter = self._detector.read_letter(close.bgr)
        if letter is None:
            return sighting
        chances = tuple(letter.probabilities.get(key, 0.0) for key in (*rules.LETTER_CODES, NONE))
        return replace(sighting, probabilities=chances, raised_log_odds=relief.raised_log_odds(ink))

    def _target(self, outline: Outline, mark: Mark) -> Sighting | None:
        patch = outline.patch
        blur_m = patch.blur_m
        if not mark.is_coloured:
            return None
        disc = fit_disc(outline)
        size_px = 2 * disc.radius_m / max(blur_m)
        if disc.rim_share < 0.15 or size_px < _SMALLEST_READ_DISC_PX:
            middle_px = outline.likely_middle_px(rules.TARGET_SIZE_M)
            return _noticed(patch, middle_px, size_px, True, not outline.cut)
        sighting = _noticed(patch, disc.middle_px, size_px, True, disc.rim_share > 0.6)
        across_px = 2 * disc.radius_m / patch.pixel_m
        box = Box(disc.middle_px + 0.5, patch.middle_px + 0.5, across_px, across_px)
        target = self._detector.read_target(
            patch.sharp_bgr, outline.inside, max(blur_m) / patch.pixel_m, box
        )
        if target is None:
            return sighting
        codes = (*rules.TARGET_CODES.values(), NONE)
        return replace(sighting, probabilities=tuple(target.probabilities[code] for code in codes))


def _noticed(
    patch: Patch, middle_px: float, size_px: float, is_target: bool, whole: bool
) -> Sighting:
    middle = patch.point_at(middle_px)
    range_m, angle_rad = cmath.polar((patch.frame.fan.origin - middle) / patch.normal)
    size_m = rules.TARGET_SIZE_M if is_target else rules.LETTER_SIZE_M
    spread_m = (
        0.001 + patch.blur_m[0] / 2 + 0.001 * abs(np.tan(angle_rad)) + (not whole) * size_m / 8
    )
    return Sighting(
        middle.real,
        middle.imag,
        cmath.phase(patch.normal),
        float(spread_m),
        range_m,
        angle_rad,
        float(size_px),
        is_target,
        whole,
    )


def _in_map(sighting: Sighting, pose: Pose) -> Sighting:
    place = complex(sighting.x_m, sighting.y_m) * cmath.rect(1.0, pose.yaw_rad)
    return replace(
        sighting,
        x_m=pose.x_m + place.real,
        y_m=pose.y_m + place.imag,
        facing_rad=wrap_angle(sighting.facing_rad + pose.yaw_rad),
    )

"""Draws flat and raised faces as an Erebus camera sees them, from the right, and straightened.

Lengths are in sides of a card, which is 20 mm. The wall's x runs to the right and its y down.
"""

import math
from collections.abc import Sequence
from random import Random

import cv2
import numpy as np

from rescue_perception.detection import MOODS, Image
from rescue_perception.faces import relief
from rescue_perception.faces.relief import PATCH_PX, WALL_GREY
from rescue_perception.training.faces import Face, FacePool
from rescue_perception.training.samples import Sample, log_uniform
from rescue_perception.training.scene import Matrix, project
from rescue_perception.training.styles import Style

_DEPTHS = (0.085, 0.42)  # a little beyond 2 to 8 mm
_RANGES = (1.4, 5.5)
_CARD_PX = (9.0, 45.0)  # in height
_MOST_OFF_AXIS_RAD = 0.9
_MOST_LAYERS = 12
_PALE_SIDES_SHARE, _FOUND_SHARE, _CUT_SHARE = 0.25, 0.1, 0.2

_WALL_PX, _WALL_CARDS = 112, 2.0
_SHAPE = (_WALL_PX, _WALL_PX)
_SQUARE = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])
_INVERSE_NEAREST = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP


class ReliefSamples:
    def __init__(self, style: Style, seed: int, textures: Sequence[Face] = ()) -> None:
        self._random, self._style = Random(seed), style
        self._faces = FacePool(self._random, textures)

    def draw(self) -> Sample:
        random = self._random
        raised = random.random() < 0.5
        # Slanted views and shallow faces matter most, so they are drawn most.
        slant_rad = relief.BANDS * relief.BAND_RAD * random.triangular(0.0, 1.0, 0.7)
        depth = raised * log_uniform(random, *_DEPTHS)
        distance = log_uniform(random, *_RANGES)
        camera = np.array([math.sin(slant_rad), random.gauss(0.02, 0.04), math.cos(slant_rad)])
        camera *= distance
        camera[2] = max(camera[2], 2 * depth)
        wall = self._paint(depth, camera)
        grey, valid = self._photograph(wall, slant_rad, distance)
        label = 2 * relief.band_of(slant_rad + random.gauss(0, 0.04)) + raised
        return Sample(relief.relief_window(grey, valid), label, None)

    def _paint(self, depth: float, camera: Matrix) -> Image:
        """Return the wall, with each layer of the face where the camera sees it against it."""
        random = self._random
        face = self._faces.in_mood(random.randrange(len(MOODS)))
        roll_rad = random.uniform(-math.pi, math.pi)
        if random.random() < 0.25:
            roll_rad = random.randrange(4) * math.pi / 2
        cos, sin = math.cos(roll_rad), math.sin(roll_rad)
        roll = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
        fill = random.uniform(*self._style.ink_fill)
        if face.card_fill and not depth:  # a mesh need not be as large as its texture
            fill = face.card_fill
        on_card = _placed(fill, fill, random.gauss(0, 0.006), random.gauss(0, 0.015))
        on_wall = roll @ on_card @ np.linalg.inv(_to_pixels(1.0, len(face.ink)))
        to_wall = _to_pixels(_WALL_CARDS, _WALL_PX)

        def layer(coverage: Image, height: float) -> Image:
            zoom = camera[2] / (camera[2] - height)
            seen = _placed(zoom, zoom, *(camera[:2] * (1 - zoom)))
            return cv2.warpAffine(coverage, (to_wall @ seen @ on_wall)[:2], _SHAPE)

        paper = random.uniform(160, 255)
        wall = np.full(_SHAPE, WALL_GREY, np.float32)
        corners = np.rint(16 * project(to_wall @ roll, _SQUARE)).astype(np.int32)
        cv2.fillConvexPoly(wall, corners, paper, shift=4)
        ink_level = paper * random.uniform(0, 0.55 if random.random() < _FOUND_SHARE else 0.12)
        if face.ground is not None and not depth:
            _blend(wall, layer(face.ground, 0.0), paper * random.uniform(0.7, 1.3))
        if depth:
            sweep_px = depth * (camera[0] + 0.5) / (camera[2] - depth) * _WALL_PX / _WALL_CARDS
            heights = np.linspace(0, depth, min(2 + int(sweep_px / 2), _MOST_LAYERS))
            sides = np.max([layer(face.ink, height) for height in heights], axis=0)
            is_pale = random.random() < _PALE_SIDES_SHARE
            _blend(wall, sides, paper * min(random.uniform(0.1, 1.4), 1) if is_pale else ink_level)
        _blend(wall, layer(face.ink, depth), ink_level)
        return wall.clip(0, 255).astype(np.uint8)

    def _photograph(self, wall: Image, slant_rad: float, distance: float) -> tuple[Image, Image]:
        """Sample the wall on a camera's pixels, and straighten it by a plane that is a bit off."""
        random = self._random
        aside_rad = random.triangular(-_MOST_OFF_AXIS_RAD, _MOST_OFF_AXIS_RAD)
        axis_rad, ahead = slant_rad + aside_rad, distance * math.cos(aside_rad)
        focal_px = log_uniform(random, *_CARD_PX) * ahead
        across = focal_px * (math.cos(axis_rad) + math.tan(aside_rad) * math.sin(axis_rad))
        to_frame = np.array([[across, 0, 0], [0, focal_px, 0], [-math.sin(axis_rad), 0, ahead]])
        side_px = 2 * math.ceil(1.6 * max(across, focal_px) / ahead)
        to_frame = _placed(1, 1, *(side_px / 2 + random.random() for _ in "xy")) @ to_frame
        from_wall = to_frame @ np.linalg.inv(_to_pixels(_WALL_CARDS, _WALL_PX))
        if random.random() < 0.3:  # filtered textures
            wall = cv2.GaussianBlur(wall, (0, 0), 0.35 * _WALL_PX / _WALL_CARDS * ahead / focal_px)
        frame = cv2.warpPerspective(wall, from_wall, (side_px, side_px), borderValue=[WALL_GREY])

        left, _, width, _ = cv2.boundingRect((wall != WALL_GREY).view(np.uint8))
        middle = ((left + width / 2) / _WALL_PX - 0.5) * _WALL_CARDS + random.gauss(0, 0.04)
        zoom = math.exp(random.gauss(0, 0.035))
        stretch = math.exp(random.gauss(0, 0.02 + 0.03 * math.tan(slant_rad)))
        misplaced = _placed(zoom * stretch, zoom, middle, random.gauss(0, 0.025))
        from_patch = to_frame @ misplaced @ np.linalg.inv(_to_pixels(relief.PATCH_CARDS, PATCH_PX))
        size = PATCH_PX, PATCH_PX
        grey = cv2.warpPerspective(
            frame, from_patch, size, flags=_INVERSE_NEAREST, borderValue=[WALL_GREY]
        )
        valid = np.ones(size, np.bool_)
        if random.random() < _CUT_SHARE:
            cut_px = random.randrange(PATCH_PX * 3 // 8)
            np.rot90(valid, random.randrange(4))[:cut_px] = False
            if random.random() < 0.3:
                valid[: cut_px // 2] = valid[PATCH_PX - cut_px // 2 :] = False
        return grey, valid


def _placed(width: float, height: float, x: float, y: float) -> Matrix:
    return np.array([[width, 0, x], [0, height, y], [0, 0, 1]])


def _to_pixels(side: float, side_px: int) -> Matrix:
    return _placed(side_px / side, side_px / side, (side_px - 1) / 2, (side_px - 1) / 2)


def _blend(wall: Image, coverage: Image, level: float) -> None:
    wall += (np.float32(level) - wall) * (coverage * np.float32(1 / 255))

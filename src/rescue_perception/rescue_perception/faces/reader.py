"""Reads a face's mood. A sad mouth upside down is a happy one, so it finds "up" first.

1. The scan, or the caller, says roughly where the face is.
2. Close looks give its box, and the direction of its top, which the network takes from the eyes.
3. The window is turned upright, and the network reads it and its mirror image.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from rescue_core.errors import InputError
from rescue_perception.detection import (
    MOODS,
    Box,
    Detection,
    Image,
    LetterReader,
    Mask,
    letter_at,
    without_overlaps,
)
from rescue_perception.faces.colours import EdgePyramid, inkiness, is_faint
from rescue_perception.letters import window
from rescue_perception.letters.heat_map import check_answers
from rescue_perception.letters.onnx_file import OnnxFile
from rescue_perception.letters.pyramid import Pyramid
from rescue_perception.letters.scan import likely_places
from rescue_perception.letters.window import BOX_CHANNELS, UP_CHANNELS

# The network's scores: one for each mood, one for no face, and one for any other expression.
NO_FACE, OTHER_FACE, CLASSES = len(MOODS), len(MOODS) + 1, len(MOODS) + 2
SCOUT_CLASSES = 2  # a face, and none

_UP = slice(CLASSES, CLASSES + UP_CHANNELS)
_WORTH_CONFIRMING, _IS_A_FACE = 0.1, 0.9  # the probability of any face, at first and at last
_IS_A_FACE_IN_ANY_INK = 0.993  # dirt on a real wall can look a little like one
_CLEAR_MOOD = 0.93  # such dirt seldom has a clear mood, and a print nearly always has
_WORTH_TURNING, _CERTAIN = 0.8, 0.998
_LEAST_HEAT = 0.35  # of the scout; most faces get over 0.9, and most marks on real walls under 0.5
_MOST_STEPS, _WIDER, _WIDEST = 3, 1.3, 1.5
_SIZE_MARGIN = 0.8  # the scan's box is rough
_UPRIGHT_WEIGHT = 0.7  # the rest goes to the looks that found "up"

_Floats = NDArray[np.float32]


class _Look(NamedTuple):
    place: Box
    chance: float  # of any face
    ink: Box  # where the network puts it

    @property
    def is_settled(self) -> bool:
        return self.chance >= _CERTAIN and self.ink.resembles(self.place)


class FaceReader(LetterReader):
    """A model with a scout reads any ink on any wall. One without reads only dark ink."""

    letters: tuple[str, ...] = MOODS

    def __init__(self, model: OnnxFile, smallest_px: float) -> None:
        if model.metadata.get("format") != window.FACE_FORMAT:
            raise InputError(
                f"{model.path}: not a face model, which the 2027 season needs; make one with "
                "`rescue train --season 2027`, or choose the yolo reader for a YOLO model"
            )
        check_answers(model, CLASSES + UP_CHANNELS + BOX_CHANNELS)
        self._model, self._smallest_px = model, smallest_px
        self._scout = model.embedded(window.SCOUT_ENTRY)
        if self._scout:
            check_answers(self._scout, SCOUT_CLASSES + BOX_CHANNELS)

    def find(self, bgr: Image) -> list[Detection]:
        """Return all faces. One with another expression has most of its probability on NONE."""
        image = self._prepared(bgr)
        faces: list[tuple[bool, Detection]] = []  # each with whether it is certainly a face
        for place in self._places(image):
            if any(_is_within(place, face.box) for _, face in faces):
                continue
            ink = self._framed(image, place)
            if ink is None or any(certain and ink.resembles(face.box) for certain, face in faces):
                continue
            chances, ink = self._confirm(image, ink)
            least = _IS_A_FACE_IN_ANY_INK if self._scout else _IS_A_FACE
            if (chance := 1 - chances[NO_FACE]) >= least and ink.height_px >= self._smallest_px:
                moods = chances[:NO_FACE]
                if self._scout and moods.max() < _CLEAR_MOOD:
                    moods = np.zeros_like(moods)  # it counts as another expression
                face = letter_at(ink, MOODS, moods, ink.is_cut(image))
                faces.append((bool(self._scout and chance >= _CERTAIN), face))
        # Two eyes and a mouth can be found again in a part of a face, so the largest wins.
        faces.sort(key=lambda found: (found[0], math.prod(found[1].size_px)), reverse=True)
        return without_overlaps([face for _, face in faces])

    def read(self, bgr: Image, valid: Mask | None = None) -> Detection:
        image = self._prepared(bgr)
        height, width = image.shape[:2]
        view = Box(width / 2, height / 2, width, height)
        (cell,) = self._run([self._cut_out(image, view, valid)])
        chances, ink = self._confirm(image, _ink(cell, view), valid)
        return letter_at(ink, MOODS, chances[:NO_FACE], ink.is_cut(image, valid))

    def _places(self, image: Image) -> list[Box]:
        smallest_px = self._smallest_px
        if self._scout:
            places = likely_places(self._scout, EdgePyramid(image), smallest_px, None, _LEAST_HEAT)
        else:
            places = likely_places(self._model, Pyramid(image), smallest_px, NO_FACE + 1)
        return [place for place in places if place.height_px >= _SIZE_MARGIN * smallest_px]

    def _framed(self, image: Image, place: Box) -> Box | None:
        """Return the box of the face that may be at a place, by hill climbing in the Maze.

        Round a face with no outline, the network's box is often too tight for it to know the face
        again, so each step also tries a wider one.
        """
        best = self._look(image, place)
        if not self._scout:
            return best.ink if best.chance >= _WORTH_CONFIRMING else None
        if 0 < best.chance < _WORTH_TURNING:  # and so is the scout's
            best = max(best, self._look(image, place.grown(_WIDEST)), key=lambda look: look.chance)
        for _ in range(_MOST_STEPS):
            if best.chance < _WORTH_CONFIRMING or best.is_settled:
                break
            rivals = (self._look(image, best.ink.grown(factor)) for factor in (1, _WIDER))
            rival = max(rivals, key=lambda look: look.chance)
            if rival.chance < best.chance and best.ink.resembles(best.place):
                break
            best = rival
        if best.chance < _WORTH_TURNING:
            return None
        return best.ink if best.is_settled else best.place

    def _look(self, image: Image, place: Box) -> _Look:
        view = window.close_view(place)
        dark = self._cut_out(image, view)
        if self._scout and is_faint(dark):
            return _Look(place, 0.0, place)
        (cell,) = self._run([dark])
        return _Look(place, float(1 - _chances(cell)[NO_FACE]), _ink(cell, view))

    def _confirm(self, image: Image, ink: Box, valid: Mask | None = None) -> tuple[_Floats, Box]:
        view = window.close_view(ink)
        dark = self._cut_out(image, view, valid)
        cells = self._run([np.rot90(dark, turn) for turn in range(4)])
        # Each quarter turn has a say on where "up" is. As x + iy, a turn back is a factor of i.
        up = complex((cells[:, _UP] @ (1, 1j)) @ 1j ** np.arange(4))
        upright = window.unrolled(dark, window.roll_of(np.array([up.real, up.imag])))
        verdict = self._run([upright, upright[:, ::-1]]).mean(axis=0)
        verdict = _UPRIGHT_WEIGHT * verdict + (1 - _UPRIGHT_WEIGHT) * cells.mean(axis=0)
        return _chances(verdict), _ink(cells[0], view)

    def _prepared(self, bgr: Image) -> Image:
        return bgr if self._scout else cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY)

    def _cut_out(self, image: Image, view: Box, valid: Mask | None = None) -> _Floats:
        return (inkiness if self._scout else window.darkness)(*window.pixels_in(image, view, valid))

    def _run(self, windows: list[_Floats]) -> _Floats:
        return self._model.run(np.array(windows)[:, None])[:, :, 0, 0]


def _is_within(place: Box, face: Box) -> bool:
    return place.overlap(face) > 0.5 and _SIZE_MARGIN * place.height_px < face.height_px


def _chances(cell: _Floats) -> _Floats:
    return window.softmax(cell[:CLASSES])


def _ink(cell: _Floats, view: Box) -> Box:
    return window.decode_box(cell[-BOX_CHANNELS:], view)

"""Draws labelled windows: letters, decoys, fragments of both, and bare walls."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from random import Random

import numpy as np
from numpy.typing import NDArray

from rescue_perception.detection import MOODS, Box, Image, Mask
from rescue_perception.faces.colours import inkiness, is_faint, line_drawing
from rescue_perception.faces.reader import NO_FACE, OTHER_FACE
from rescue_perception.letters import window
from rescue_perception.letters.window import WINDOW_PX
from rescue_perception.training import scene
from rescue_perception.training.camera import Camera, shrunk
from rescue_perception.training.faces import Face, FacePool
from rescue_perception.training.glyphs import Alphabet, Glyph, characters_to_reject
from rescue_perception.training.marks import random_mark, random_specks
from rescue_perception.training.scene import CANVAS, CANVAS_PX
from rescue_perception.training.styles import STYLES, Style

_WALL_SHARE, _MARK_SHARE, _FRAGMENT_SHARE = 0.1, 0.09, 0.1
_MARKS = 3000
_CUT_SHARE = 0.25
_LEAST_SEEN = 0.65  # a letter with less of its outline in the frame counts as "none"
_FAINTEST_EDGES = 0.35
_TOP_AND_BOTTOM = np.array([(0.0, -0.5), (0.0, 0.5)])
_LIKE_A_FACE, _LIKE_A_FACE_WEIGHT = "ΦΨΩΘθØO@⊕HSU", 8

ToInput = Callable[[Image, Mask | None], NDArray[np.float32]]


@dataclass(frozen=True)
class Sample:
    """One training window, with the answer that the network should give."""

    darkness: NDArray[np.float32]
    label: int  # an index into the letters; one past the last is "none"
    box: NDArray[np.float32] | None  # None where the window holds no whole mark
    up: NDArray[np.float64] | None = None  # of a face: the unit vector from its chin to its top
    close: bool = False  # the window is a close look, with the mark in its middle


def face_input(style: Style) -> ToInput:
    return inkiness if style.has_scout else window.darkness


def random_view(ink: Box, random: Random, style: Style = STYLES["maze"]) -> tuple[Box, bool]:
    """Return a window on the ink as a reader might place it, and whether it is a close look."""
    close = random.random() < style.close_share
    if close:
        view = window.close_view(ink)
        width, height = (
            side * math.exp(random.gauss(0, style.close_spread))
            for side in (view.width_px, view.height_px)
        )
        right, down = random.gauss(0, 1.0), random.gauss(0, 1.0)
    else:
        ink_px = log_uniform(random, window.SMALLEST_INK_PX - 1, window.LARGEST_INK_PX + 1)
        width = height = max(ink.width_px, ink.height_px) * WINDOW_PX / ink_px
        reach_px = window.STRIDE_PX / 2 + 1
        right, down = random.uniform(-reach_px, reach_px), random.uniform(-reach_px, reach_px)
    x, y = ink.x_px + right * width / WINDOW_PX, ink.y_px + down * height / WINDOW_PX
    return Box(x, y, width, height), close


def fragment_view(ink: Box, random: Random) -> Box:
    """Return a window on only part of the ink, since part of one letter can look like another."""
    size = max(ink.width_px, ink.height_px)
    if random.random() < 0.5:
        side = size * random.uniform(0.3, 0.75)
        reach = size * random.uniform(0.0, 0.5)
    else:
        side = size * random.uniform(1.0, 2.5)
        reach = side * random.uniform(0.4, 0.7)
    angle_rad = random.uniform(-math.pi, math.pi)
    x, y = ink.x_px + reach * math.cos(angle_rad), ink.y_px + reach * math.sin(angle_rad)
    return Box(x, y, side * random.uniform(0.8, 1.2), side)


class _Samples(ABC):
    """Hangs a glyph on a wall and photographs it. A subclass chooses the glyphs."""

    def __init__(self, classes: int, style: Style, seed: int) -> None:
        self._random = random = Random(seed)
        self._style, self._none = style, classes
        self._marks = [random_mark(random) for _ in range(_MARKS)]
        self._camera = Camera(style, random)

    def draw(self) -> Sample:
        random, style = self._random, self._style
        glyph, label = self._choose()
        pose = scene.random_pose(glyph or self._marks[0], style, random)
        outline = scene.project(pose, (glyph or self._marks[0]).points)
        ink = scene.bounds(outline)
        is_fragment = random.random() < _FRAGMENT_SHARE
        view, close = (
            (fragment_view(ink, random), False) if is_fragment else random_view(ink, random, style)
        )

        to_canvas = _onto_canvas(view)
        canvas = scene.paint(glyph, to_canvas @ pose, style, random)
        exposure = self._camera.expose(canvas, *self._sensor_pixels(ink, view, close))
        valid, seen = self._frame(scene.project(to_canvas, outline))
        darkness = self._input(exposure, valid)
        if glyph is None or is_fragment or seen < _LEAST_SEEN:
            return Sample(darkness, self._none, None)
        up = None
        if isinstance(glyph, Face):
            top, bottom = scene.project(to_canvas @ pose, _TOP_AND_BOTTOM)
            up = (top - bottom) / math.dist(top, bottom)
        return Sample(darkness, label, window.encode_box(ink, view), up, close)

    def _choose(self) -> tuple[Glyph | None, int]:
        random = self._random
        chance = random.random()
        if chance < _WALL_SHARE:
            return None, self._none
        if chance < _WALL_SHARE + _MARK_SHARE:
            return random.choice(self._marks), self._none
        if chance < _WALL_SHARE + _MARK_SHARE + self._style.decoy_share:
            return self._decoy()
        label = random.randrange(self._none)
        return self._wanted(label), label

    def _input(self, exposure: Image, valid: Mask | None) -> NDArray[np.float32]:
        return window.darkness(shrunk(exposure), valid)

    @abstractmethod
    def _decoy(self) -> tuple[Glyph, int]: ...

    @abstractmethod
    def _wanted(self, label: int) -> Glyph: ...

    def _sensor_pixels(self, ink: Box, view: Box, close: bool) -> tuple[int, int]:
        """How many of the camera's columns and rows the window spans."""
        size = max(ink.width_px, ink.height_px)
        density = log_uniform(self._random, *self._style.camera_ink_px) / size
        rectified = self._random.random() < (0.2 if close else 0.1)  # from a slanted wall
        squeeze = self._random.uniform(0.5, 1.0) if rectified else 1.0
        least_columns = 0.8 * self._style.camera_ink_px[0] * view.width_px / ink.width_px
        columns = max(view.width_px * density * squeeze, least_columns)
        rows = view.height_px * density
        return min(max(round(columns), 4), CANVAS_PX), min(max(round(rows), 4), CANVAS_PX)

    def _frame(self, outline: scene.Matrix) -> tuple[Mask | None, float]:
        """Let the frame's edges cross the window. Return its mask and the share of ink inside."""
        random = self._random
        if random.random() > _CUT_SHARE:
            return None, 1.0
        valid = np.ones((WINDOW_PX, WINDOW_PX), np.bool_)
        seen = np.ones(len(outline), np.bool_)
        centres = np.arange(WINDOW_PX) + 0.5 - WINDOW_PX / 2
        offsets = (outline - CANVAS.x_px) * WINDOW_PX / CANVAS_PX
        for _ in range(random.choice([1, 1, 2, 3])):
            tilt_rad = random.gauss(0, 0.2) if random.random() < 0.2 else 0.0
            angle_rad = random.randrange(4) * math.pi / 2 + tilt_rad
            cos, sin = math.cos(angle_rad), math.sin(angle_rad)
            distance_px = random.triangular(0, WINDOW_PX / 2, 12)
            valid &= centres * cos + centres[:, None] * sin < distance_px
            seen &= offsets @ (cos, sin) < distance_px
        return valid, float(seen.mean())


class SyntheticSamples(_Samples):
    """Letters, with every other character as a decoy."""

    def __init__(self, letters: str, style: Style, seed: int) -> None:
        super().__init__(len(letters), style, seed)
        self._alphabet = Alphabet(letters, style)
        self._decoy_weights = list(accumulate(self._alphabet.decoy_weights.tolist()))

    def _decoy(self) -> tuple[Glyph, int]:
        decoys = self._random.choices(self._alphabet.decoys, cum_weights=self._decoy_weights)
        return decoys[0], self._none

    def _wanted(self, label: int) -> Glyph:
        serif = self._random.random() < self._style.serif_share
        glyphs = self._alphabet.letters[label]
        return self._random.choice([g for g in glyphs if g.serif == serif] or glyphs)


class FaceSamples(_Samples):
    """Faces, each in a new drawing or one of a team's `textures`, which are in order of mood."""

    def __init__(self, style: Style, seed: int, textures: Sequence[Face] = ()) -> None:
        super().__init__(len(MOODS), style, seed)
        self._faces = FacePool(self._random, textures)
        drawings = characters_to_reject()
        self._characters = [
            glyph
            for character, glyphs in drawings.items()
            for glyph in glyphs * (_LIKE_A_FACE_WEIGHT if character in _LIKE_A_FACE else 1)
        ]

    def draw(self) -> Sample:
        """A face that is lost in noise would teach the network to see faces in noise."""
        sample = super().draw()
        while self._style.has_scout and self._is_lost(sample):
            sample = super().draw()
        return sample

    def _is_lost(self, sample: Sample) -> bool:
        return is_faint(sample.darkness)

    def _input(self, exposure: Image, valid: Mask | None) -> NDArray[np.float32]:
        return face_input(self._style)(shrunk(exposure), valid)

    def _decoy(self) -> tuple[Glyph, int]:
        if self._style.speck_share and self._random.random() < self._style.speck_share:
            return random_specks(self._random), NO_FACE
        if self._random.random() < self._style.other_face_share:
            return self._faces.other(), OTHER_FACE
        return self._random.choice(self._characters), NO_FACE

    def _wanted(self, label: int) -> Glyph:
        return self._faces.in_mood(label)


class ScoutSamples(FaceSamples):
    """Line drawings as a scan sees them. The label is 0 for any face, and 1 for none."""

    def __init__(self, style: Style, seed: int) -> None:
        # A scan sees a shrunken frame, in which there is less noise.
        style = replace(style, close_share=0.0, other_face_share=0.2, weathered_share=0.6)
        super().__init__(style, seed)

    def draw(self) -> Sample:
        sample = super().draw()
        return replace(sample, label=int(sample.label == NO_FACE))

    def _is_lost(self, sample: Sample) -> bool:
        contrast = float(np.ptp(sample.darkness[8:-8, 8:-8]))
        return sample.label != NO_FACE and contrast < _FAINTEST_EDGES

    def _input(self, exposure: Image, valid: Mask | None) -> NDArray[np.float32]:
        return window.darkness(line_drawing(exposure), valid)


def _onto_canvas(view: Box) -> scene.Matrix:
    across, down = CANVAS_PX / view.width_px, CANVAS_PX / view.height_px
    left, top = CANVAS.x_px - view.x_px * across, CANVAS.y_px - view.y_px * down
    return np.array([[across, 0, left], [0, down, top], [0, 0, 1]])


def log_uniform(random: Random, low: float, high: float) -> float:
    return math.exp(random.uniform(math.log(low), math.log(high)))

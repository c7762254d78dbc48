"""Names each pixel's colour by the nearest example in CIELAB, through a look-up table."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from rescue_perception.detection import Image, Mask
from rescue_perception.targets.white_balance import wall_colours

RINGS = 5
RING_COLOURS = "KRYGB"  # worth -2 to 2, in this order
BLACK, WALL, UNSEEN = 0, 5, 6  # labels 0 to 4 are the ring colours

Rgb = tuple[float, float, float]

_DOUBT_LAB = 2.0  # a colour this much farther from an example gets 1/e of the vote
_VIVID_STEP = 0.25
_PAPER_LEVEL, _GAMMA = 230, 2.2


@dataclass(frozen=True, eq=False)
class Colours:
    """An image, and what a palette makes of it."""

    bgr: Image
    codes: NDArray[np.uint16]  # each pixel's row in `votes`
    labels: NDArray[np.uint8]
    votes: NDArray[np.float32]
    sharp_step: float = _VIVID_STEP
    disc_votes: NDArray[np.float32] | None = None  # in place of `votes`, inside a disc


@dataclass(frozen=True)
class Palette:
    """A nearest-neighbour classifier for one league's ring and wall colours."""

    examples: dict[str, list[Rgb]]  # by ring colour, and "wall" for all else
    white_walls: bool  # so that their colour is that of the light
    sharp_step: float = _VIVID_STEP  # the least change of colour at a rim, as a share of the light
    glared: dict[str, list[Rgb]] | None = None  # examples inside a disc, where grey is no wall

    def classify(self, bgr: Image, valid: Mask | None = None) -> Colours:
        codes = self.codes(bgr)
        labels = self.labels.take(codes)
        if valid is not None:
            labels[~valid] = UNSEEN
        return Colours(bgr, codes, labels, self.votes, self.sharp_step, self._disc_votes)

    def codes(self, bgr: Image) -> NDArray[np.uint16]:
        """Return each pixel's row in `labels` and `votes`."""
        if self.white_walls:
            bgr = cv2.divide(bgr, wall_colours(bgr), scale=_PAPER_LEVEL)
        return cv2.cvtColor(bgr, cv2.COLOR_BGR2BGR555).view(np.uint16)[..., 0]

    @cached_property
    def votes(self) -> NDArray[np.float32]:
        """How each colour splits its vote among the ring colours and the wall."""
        return _votes(self.examples)

    @cached_property
    def _disc_votes(self) -> NDArray[np.float32] | None:
        return _votes(self.glared) if self.glared else None

    @cached_property
    def labels(self) -> NDArray[np.uint8]:
        return self.votes.argmax(axis=1).astype(np.uint8)


def _votes(examples: dict[str, list[Rgb]]) -> NDArray[np.float32]:
    levels = np.arange(32) * 8 + 3.5
    lab = _lab(np.stack(np.meshgrid(levels, levels, levels, indexing="ij"), axis=-1))
    trees = [KDTree(_lab(np.array(examples[name]))) for name in [*RING_COLOURS, "wall"]]
    distances = np.column_stack([tree.query(lab)[0] for tree in trees])
    weights = np.exp((distances.min(axis=1, keepdims=True) - distances) / _DOUBT_LAB)
    return (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)


def _lab(rgb: NDArray[np.float64]) -> NDArray[np.float32]:
    scaled = (rgb.reshape(1, -1, 3) / 255).clip(0, 1).astype(np.float32)
    return np.asarray(cv2.cvtColor(scaled, cv2.COLOR_RGB2Lab)[0], np.float32)


def _shades(colours: list[Rgb], gains: list[float], veils: list[float]) -> list[Rgb]:
    """Each colour in dimmer light, and washed out towards white."""
    return [
        tuple((gain * (np.array(colour) * (1 - veil) + 255 * veil)).tolist())
        for colour, gain, veil in product(colours, gains, veils)
    ]


def _erebus_ring(colour: Rgb) -> list[Rgb]:
    return _shades([colour], [0.6, 0.8, 1.0], [0.0, 0.17, 0.34])  # paler once found


def _print(*colours: Rgb) -> list[Rgb]:
    return _shades(list(colours), [0.45, 0.6, 0.75, 0.9], [0.0, 0.15, 0.3])


def _dull(lab: tuple[float, float, float]) -> list[Rgb]:
    rgb = 255 * cv2.cvtColor(np.array([[lab]], np.float32), cv2.COLOR_Lab2RGB)[0, 0]
    return _shades([tuple(rgb)], [0.6, 0.75, 0.9], [0.0, 0.15])


def _with_glare(colours: list[Rgb], shares: tuple[float, ...]) -> list[Rgb]:
    """Each colour with a share of the paper's light added, which a glossy print mirrors."""
    light = np.array(colours) ** _GAMMA
    glared = [(light + share * _PAPER_LEVEL**_GAMMA) ** (1 / _GAMMA) for share in (0, *shares)]
    return list(map(tuple, np.vstack(glared).tolist()))


def _greys(levels: range) -> list[Rgb]:
    return [(level, level, level) for level in levels]


_EREBUS_WALLS: list[Rgb] = [
    (18 + 43 * lit, 30 + 97 * lit, 32 + 107 * lit) for lit in np.linspace(0, 1.3, 27).tolist()
]
_EREBUS_SKY_AND_SWAMP: list[Rgb] = [(60, 73, 114), (100, 120, 170), (165, 140, 85)]

_FOUND_BLACK = (60, 68, 70)  # slightly transparent, over a lit wall
_PURE: list[Rgb] = [(255, 0, 0), (255, 255, 0), (0, 255, 0), (0, 0, 255)]  # these bleed into black

SIMULATION = Palette(
    {
        "K": [*_greys(range(0, 80, 4)), _FOUND_BLACK, *_shades(_PURE, [0.15, 0.3], [0.0, 0.2])],
        "R": _erebus_ring((255, 0, 0)),
        "Y": _erebus_ring((255, 255, 0)),
        "G": _erebus_ring((0, 255, 0)),
        "B": _erebus_ring((0, 0, 255)),
        "wall": _EREBUS_WALLS + _EREBUS_SKY_AND_SWAMP + _greys(range(105, 256, 15)),
    },
    white_walls=False,
)

_TINTS: list[Rgb] = [(255, 255, 255), (255, 245, 225), (232, 241, 255), (255, 230, 243)]

# First the colours that the organisers print, then what other printers and cameras make of them.
# The dull ones are what one team's camera measured, in CIELAB, with the wall at (100, 0, 0).
_BLACKS = _shades(_TINTS, [0.0, 0.08, 0.16, 0.24, 0.32, 0.38], [0.0]) + _dull((35, 2, 11))
_COLOURED_INKS = {
    "R": _print((238, 0, 0), (220, 50, 70)) + _dull((62, 45, 23)),
    "Y": _print((255, 255, 0), (255, 215, 20)) + _dull((95, 0, 49)),
    "G": _print((0, 176, 80), (50, 200, 30), (0, 120, 70)) + _dull((60, -28, 25)),
    "B": _print((0, 176, 240), (0, 100, 220), (0, 0, 255)) + _dull((84, -9, -19)),
}
MAZE = Palette(
    {
        "K": _BLACKS + _shades(_PURE, [0.25], [0.4]),
        **_COLOURED_INKS,
        "wall": _shades(_TINTS, [0.46, 0.55, 0.65, 0.75, 0.85, 1.0], [0.0]),
    },
    white_walls=True,
    sharp_step=0.15,
    glared={
        "K": _with_glare(_BLACKS, (0.1, 0.2, 0.35, 0.5)) + _shades(_PURE, [0.25], [0.4]),
        **{name: _with_glare(inks, (0.2, 0.45)) for name, inks in _COLOURED_INKS.items()},
        "wall": _shades(_TINTS, [0.88, 1.0], [0.0]),
    },
)

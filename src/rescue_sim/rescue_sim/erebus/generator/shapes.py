"""Draw Area 4's free shapes: winding walls, blobs and polygons, off the grid."""

import math
from random import Random

import numpy as np
from scipy.spatial.distance import cdist

from ..worlds.model import TILE_M
from ..worlds.solids import WALL_THICKNESS_M
from .plan import Plan, centre_of, tile_of
from .space import Space

TILES_PER_SHAPE = 4
TRIES_PER_TILE = 40
POINT_SPACING_M = 0.008
SHAPE_GAP_M = 0.03
EDGE_GAP_M = 0.015
RIBBON_LENGTH_M = (0.1, 0.35)
MAX_CURVATURE_PER_M = 20.0
RADIUS_M = (0.03, 0.085)
MAX_RIPPLE = 0.18


def add_shapes(plan: Plan, space: Space, random: Random) -> None:
    """Add outlines that stay on Area 4's plain floor and apart from each other."""
    tiles = plan.tiles_of(4)
    plain = set(tiles) - plan.floors.keys()
    low = np.min(tiles, axis=0) * TILE_M + EDGE_GAP_M
    high = (np.max(tiles, axis=0) + 1) * TILE_M - EDGE_GAP_M
    kinds = [_ribbon, _ribbon, _blob, _polygon]
    if plan.is_awkward:  # shapes may lean on the walls, and hide whole tiles
        low, high = low - EDGE_GAP_M, high + EDGE_GAP_M
        kinds += [_star, _star, _zigzag, _zigzag, _boulder, _boulder]
    for _ in range(TRIES_PER_TILE * len(tiles)):
        shift = complex(*(random.uniform(-TILE_M, TILE_M) / 2 for _ in "xz"))
        ring = random.choice(kinds)(random)
        ring = ring * np.exp(1j * random.uniform(0, math.tau)) + shift
        outline = np.column_stack([ring.real, ring.imag]) + centre_of(random.choice(tiles))
        if (
            ((outline > low) & (outline < high)).all()
            and all(tile_of(point) in plain for point in outline)
            and all(cdist(outline, other).min() > SHAPE_GAP_M for other in plan.shapes)
            and space.is_free(outline.mean(axis=0))
            and space.try_add([outline], filled=True)
        ):
            plan.shapes.append(outline)
            if len(plan.shapes) * TILES_PER_SHAPE >= len(tiles):
                return


# Each outline is a ring of points x + iz, ordered by falling angle so that its mesh faces outwards.


def _ribbon(random: Random) -> np.ndarray:
    along_m = np.arange(0, random.uniform(*RIBBON_LENGTH_M), POINT_SPACING_M)
    wave = np.sin(along_m * random.uniform(5, 30) + random.uniform(0, math.tau))
    headings = np.cumsum(wave) * random.uniform(0, MAX_CURVATURE_PER_M) * POINT_SPACING_M
    forward = np.exp(1j * headings)
    middle = np.cumsum(forward) * POINT_SPACING_M
    side = 1j * forward * WALL_THICKNESS_M / 2
    return np.concatenate([middle + side, (middle - side)[::-1]]) - middle.mean()


def _blob(random: Random) -> np.ndarray:
    radius_m = random.uniform(*RADIUS_M)
    angles = -np.linspace(0, math.tau, round(math.tau * radius_m / POINT_SPACING_M), endpoint=False)
    ripples = sum(
        random.uniform(0, MAX_RIPPLE) * np.cos(lobes * angles + random.uniform(0, math.tau))
        for lobes in (2, 3, 5)
    )
    return np.asarray(radius_m * (1 + ripples) * np.exp(1j * angles))


def _polygon(random: Random) -> np.ndarray:
    count = random.randint(3, 5)
    corners = [random.uniform(*RADIUS_M) * np.exp(-1j * math.tau * k / count) for k in range(count)]
    return _joined(corners)


def _star(random: Random) -> np.ndarray:
    count, radius_m = 2 * random.randint(3, 6), random.uniform(*RADIUS_M) + 0.02
    radii_m = radius_m * np.resize([1.0, random.uniform(0.3, 0.6)], count)
    return _joined(list(radii_m * np.exp(-1j * math.tau * np.arange(count) / count)))


def _zigzag(random: Random) -> np.ndarray:
    """A thin wall of one to three straight legs, whose bends make nooks."""
    bends_rad = [random.uniform(-2.0, 2.0) for _ in range(random.randint(1, 3))]
    forward = np.exp(1j * np.cumsum(bends_rad))
    middle = np.cumsum([0, *(way * random.uniform(0.05, 0.12) for way in forward)])
    before, after = np.append(forward[0], forward), np.append(forward, forward[-1])
    mitres = 1j * (before + after) / (1 + (after / before).real) * random.uniform(0.002, 0.005)
    return np.asarray(_joined([*(middle + mitres), *(middle - mitres)[::-1]]) - middle.mean())


def _boulder(random: Random) -> np.ndarray:
    corners = np.array([1 + 1j, 1 - 1j, -1 - 1j, -1 + 1j])
    return _joined([corner * random.uniform(0.05, 0.11) for corner in corners])


def _joined(corners: list[complex]) -> np.ndarray:
    sides = zip(corners, np.roll(corners, -1), strict=True)
    return np.concatenate(
        [
            np.linspace(a, b, math.ceil(abs(b - a) / POINT_SPACING_M), endpoint=False)
            for a, b in sides
        ]
    )

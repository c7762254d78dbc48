"""Serif Phi, Psi and Omega of our own, for worlds that lie outside an Erebus checkout.

A letter is a list of four-cornered pieces in the square from -1 to 1, with y up.
"""

import cv2
import numpy as np

from ..engine.pose import Array
from ..engine.shading import Bytes

_BOW_PIECES = 10
_SUBPIXEL_BITS = 4


def draw_letter(symbol: str, size_px: int, ink_share: float) -> Bytes:
    """Return the letter in black on white, `ink_share` of the picture wide and high."""
    picture = np.full((size_px, size_px), 255, np.uint8)
    for piece in _pieces(symbol):
        corners_px = (piece * (ink_share, -ink_share) + 1) * size_px / 2 - 0.5
        corners = np.round(corners_px * 2**_SUBPIXEL_BITS).astype(np.int32)
        cv2.fillConvexPoly(picture, corners, (0,), shift=_SUBPIXEL_BITS)
    return picture


def raise_letter(symbol: str) -> Array:
    """Return the triangles of the letter as a solid, from z = 0 up to 1."""
    triangles = []
    for piece in _pieces(symbol):
        anticlockwise = cv2.contourArea(piece.astype(np.float32), oriented=True) > 0
        foot = np.column_stack([piece if anticlockwise else piece[::-1], np.zeros(len(piece))])
        top = np.add(foot, (0, 0, 1))
        triangles += [top[[0, 1, 2]], top[[0, 2, 3]]]
        for i in range(len(piece)):
            triangles += [[foot[i - 1], foot[i], top[i]], [foot[i - 1], top[i], top[i - 1]]]
    return np.array(triangles)


def _pieces(symbol: str) -> list[Array]:
    """Each letter is symmetrical, so only its right half is spelt out."""
    stem = [_bar(0, 0.13, -1, 1), _bar(0, 0.3, -1, -0.91), _bar(0, 0.3, 0.91, 1)]
    right = {
        "phi": stem + _bow(0.0, (1.0, 0.68), (0.7, 0.56), -90, 90),
        "psi": [
            *stem,
            *_bow(0.35, (0.86, 0.61), (0.59, 0.48), -90, 0),
            _bar(0.59, 0.86, 0.35, 1),
            _bar(0.59, 1, 0.91, 1),
        ],
        "omega": [
            *_bow(0.18, (0.84, 0.82), (0.51, 0.68), -30, 90),
            np.array([(0.22, -0.78), (0.42, -0.78), (0.727, -0.23), (0.442, -0.16)]),
            _bar(0.22, 0.97, -1, -0.76),
            _bar(0.85, 1, -0.8, -0.58),
        ],
    }[symbol]
    return right + [piece * (-1, 1) for piece in right]


def _bar(left: float, right: float, bottom: float, top: float) -> Array:
    return np.array([(left, bottom), (right, bottom), (right, top), (left, top)], float)


def _bow(
    centre_y: float,
    outer_radii: tuple[float, float],
    inner_radii: tuple[float, float],
    from_deg: float,
    to_deg: float,
) -> list[Array]:
    """Return the stroke between two ellipses: thick at the sides, thin at top and bottom."""
    angles = np.radians(np.linspace(from_deg, to_deg, _BOW_PIECES + 1))
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    outer, inner = (circle * radii + (0, centre_y) for radii in (outer_radii, inner_radii))
    return list(np.stack([inner[:-1], outer[:-1], outer[1:], inner[1:]], axis=1))

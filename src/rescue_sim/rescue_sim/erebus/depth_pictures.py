"""Webots casts no lidar rays. It draws four depth pictures, and looks each ray up in them.

R2023b takes the nearest pixel, which misplaces hits on a slanted wall. Bilinear interpolation
would instead leave ghost points between a near edge and a far wall, as real lidars do.
"""

import math

import numpy as np

from ..engine.pose import Array

_COLUMNS, _ROWS = 163, 28  # of each picture; together they make the four sides of a cube
_HALF_HEIGHT = math.tan(1.27 * 18 * math.tau / 512 / 2)  # of a picture, one unit ahead
_LOST_BEYOND = 0.146  # a ray that leaves a picture's corner by this much finds no pixel


class DepthPictures:
    """Says which pixels a lidar's rays need, and makes the rays' ranges from those pixels'."""

    def __init__(self, rays: Array, interpolates: bool) -> None:
        """`rays` are unit vectors in the lidar's frame."""
        level = rays[:, 0] + 1j * rays[:, 1]
        sides = np.rint(np.angle(level) / (math.pi / 2)).astype(np.intp) % 4
        level /= 1j**sides  # now the real part is along its own picture's axis
        rises = rays[:, 2] / level.real
        columns, across = _taps(level.imag / level.real, _COLUMNS, interpolates)
        rows, down = _taps(rises / _HALF_HEIGHT, _ROWS, interpolates)
        pixels = ((rows[:, None] * 4 + sides) * _COLUMNS + columns).reshape(-1, len(rays))
        needed, taps = np.unique(pixels, return_inverse=True)
        self._taps = taps.reshape(pixels.shape)
        self._weights = (down[:, None] * across).reshape(pixels.shape) / level.real
        self._is_lost = abs(rises) > _LOST_BEYOND

        row, side, column = np.unravel_index(needed, (_ROWS, 4, _COLUMNS))
        flat = (1 + 1j * _centres(column, _COLUMNS)) * 1j**side
        to_pixels = np.column_stack((flat.real, flat.imag, _centres(row, _ROWS) * _HALF_HEIGHT))
        self._cosines = 1 / np.linalg.norm(to_pixels, axis=1)
        self.directions: Array = to_pixels * self._cosines[:, None]  # of the needed pixels

    def ranges_m(self, pixel_ranges_m: Array, far_m: float) -> Array:
        """A pixel that shows nothing counts as `far_m` deep."""
        depths_m = np.minimum(pixel_ranges_m * self._cosines, far_m)
        ranges_m: Array = np.einsum("ij,ij->j", depths_m[self._taps], self._weights)
        ranges_m[self._is_lost] = np.inf
        return ranges_m


def _taps(places: Array, count: int, interpolates: bool) -> tuple[np.ndarray, Array]:
    """Return the one or two pixels at each place from -1 to 1, and their weights."""
    pixels = np.clip((places + 1) * count / 2 - 0.5, 0, count - 1)
    if not interpolates:
        return np.rint(pixels).astype(np.intp)[None], np.ones((1, len(places)))
    lower = np.minimum(pixels.astype(np.intp), count - 2)
    return np.array([lower, lower + 1]), np.array([lower + 1 - pixels, pixels - lower])


def _centres(pixels: np.ndarray, count: int) -> Array:
    return np.asarray((pixels + 0.5) * 2 / count - 1)

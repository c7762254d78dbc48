"""How much of a sensor's own light a matte surface sends back to it."""

import numpy as np
from numpy.typing import NDArray

from .pose import Array
from .rays import NOTHING
from .vectors import column, compiled, dot


@compiled
def reflect_back(
    colours: Array, normals: Array, rotation: Array, directions: Array, triangles: NDArray[np.int64]
) -> Array:
    """Return the colour of each ray's triangle, dimmed by Lambert's cosine law."""
    echoes = np.zeros((len(triangles), 3))
    for ray, triangle in enumerate(triangles):
        if triangle != NOTHING:
            normal = (normals[triangle, 0], normals[triangle, 1], normals[triangle, 2])
            facing = 0.0
            for axis in range(3):
                facing -= dot(normal, column(rotation, axis)) * directions[ray, axis]
            for band in range(3):
                echoes[ray, band] = facing * colours[triangle, band]
    return echoes

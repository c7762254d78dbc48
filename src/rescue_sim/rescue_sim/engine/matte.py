"""Quick shading for opaque, matte surfaces, seen through a lens that bends straight lines."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .pose import Array
from .raster import Lens, pixel_rays
from .shading import (
    NO_TEXTURE,
    TEXEL_LIGHT,
    Bytes,
    Light,
    Paint,
    expose,
    texel_index,
    texture_point,
)
from .vectors import along, compiled


class BentLens(NamedTuple):
    """Where each pixel lies in the picture of a pinhole camera that sees at least as much."""

    pinhole: Lens
    places_px: Array  # rows x columns x (column, row)
    nearest: NDArray[np.uint32]  # the pinhole's pixel there, counted row by row


class Colours(NamedTuple):
    """What each triangle gives off. The sky comes last, where NOTHING finds it."""

    light: Array  # red, green and blue
    levels: Bytes  # blue, green and red, as the camera shows them; then 1 if it has a texture


def bend(lens: Lens, barrel: float) -> BentLens:
    """Radial distortion that keeps the angle across the width, and so magnifies the middle.

    The middle is 1 + `barrel` times as large as a pinhole would show it.
    """
    half_px = np.array([lens.width_px - 1, lens.height_px - 1]) / 2
    offsets_px = np.dstack(np.meshgrid(range(lens.width_px), range(lens.height_px))) - half_px
    radii_squared = (offsets_px**2).sum(axis=2, keepdims=True) / (lens.width_px / 2) ** 2
    offsets_px *= (1 + barrel * radii_squared) / (1 + barrel)
    reach_px = offsets_px.max(axis=(0, 1))
    margin_px = np.ceil(reach_px - half_px - 1e-9).clip(min=0)
    width_px, height_px = (2 * (half_px + margin_px) + 1).astype(int).tolist()
    fov_rad = 2 * math.atan(math.tan(lens.fov_rad / 2) * width_px / lens.width_px)
    places_px = offsets_px + half_px + margin_px
    nearest = places_px.round().dot([1, width_px]).astype(np.uint32)
    return BentLens(Lens(width_px, height_px, fov_rad, lens.near_m), places_px, nearest)


@compiled
def colours_of(paint: Paint, light: Light) -> Colours:
    """Lambert shading, once for each triangle."""
    count = len(paint.material)
    lights, levels = np.empty((count + 1, 3)), np.zeros((count + 1, 4), np.uint8)
    lights[count] = light.sky[0, 0]
    for triangle in range(count):
        finish = paint.finish[paint.material[triangle]]
        sunlight = max((paint.normals[triangle] * np.array(light.sun)).sum(), 0.0)
        lights[triangle] = finish[:3] + finish[3:6] * sunlight
        levels[triangle, 3] = paint.texture[paint.material[triangle]] != NO_TEXTURE
    for triangle in range(count + 1):
        for band in range(3):
            levels[triangle, 2 - band] = expose(light.response, lights[triangle, band])
    return Colours(lights, levels)


@compiled
def shade_matte(
    corners: Array,
    paint: Paint,
    colours: Colours,
    response: Bytes,
    lens: BentLens,
    position_m: Array,
    rotation: Array,
    seen: NDArray[np.int64],
    dimming: Bytes,
) -> Bytes:
    """Return a BGR image. Each pixel keeps (`dimming` + 1) / 256 of its level."""
    pinhole, places_px, nearest = lens
    material_of, _, uv, _, texture_of, texels = paint
    lights, levels = colours
    pixels, triangles, shares = nearest.ravel(), seen.ravel(), dimming.ravel()
    image = np.empty((len(pixels), 3), np.uint8)
    textured, count = np.empty(len(pixels), np.int64), 0
    last, blue, green, red, has_texture = len(levels), 0, 0, 0, 0
    for pixel in range(len(pixels)):
        triangle, share = triangles[pixels[pixel]], shares[pixel] + 1
        if triangle != last:
            last, has_texture = triangle, levels[triangle, 3]
            blue, green, red = levels[triangle, 0], levels[triangle, 1], levels[triangle, 2]
        image[pixel, 0] = blue * share >> 8
        image[pixel, 1] = green * share >> 8
        image[pixel, 2] = red * share >> 8
        if has_texture:
            textured[count] = pixel
            count += 1
    eye, size = (position_m[0], position_m[1], position_m[2]), texels.shape[1]
    first_ray, per_column, per_row = pixel_rays(pinhole, rotation)
    places = places_px.reshape(-1, 2)
    for pixel in textured[:count]:
        triangle, share = triangles[pixels[pixel]], shares[pixel] + 1
        ray = along(along(first_ray, per_column, places[pixel, 0]), per_row, places[pixel, 1])
        u, v = texture_point(corners, uv, triangle, eye, ray)
        texture = texture_of[material_of[triangle]]
        row, column = texel_index(v, size), texel_index(u, size)
        for band in range(3):
            light = lights[triangle, band] * TEXEL_LIGHT[texels[texture, row, column, band]]
            image[pixel, 2 - band] = expose(response, light) * share >> 8
    return image.reshape((nearest.shape[0], nearest.shape[1], 3))

"""Turns what each pixel sees into a colour: Lambert shading, shadow rays, textures and sky."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .bvh import STACK_SIZE, Bvh
from .pose import Array
from .raster import Lens, pixel_rays
from .rays import NOTHING, meet, trace
from .vectors import Vector, along, compiled, dot, unit

Bytes = NDArray[np.uint8]

NO_TEXTURE = -1
RESPONSE_STEPS = 8192
_BRIGHTEST_ROOT = 3.0
_FILTER_TAPS_PX = (-0.6, -0.2, 0.2, 0.6)  # about as soft as a mipmapped texture
_CLEARANCE_M = 1e-6  # keeps a ray from meeting the surface that it leaves


def to_linear(srgb: Array) -> Array:
    """Convert sRGB levels, from 0 to 1, into light."""
    return np.where(srgb < 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


def response_inputs() -> Array:
    """Return the light at each step of a camera's response. The steps are finest in the dark."""
    return ((np.arange(RESPONSE_STEPS) + 0.5) * _BRIGHTEST_ROOT / RESPONSE_STEPS) ** 2


TEXEL_LIGHT = to_linear(np.arange(256) / 255)


class Paint(NamedTuple):
    """The looks of a BVH's triangles."""

    material: NDArray[np.int64]  # per triangle
    normals: Array  # per triangle
    uv: Array  # triangles x 3 corners x (across, down) the texture
    finish: Array  # materials x (glow red, green, blue, diffuse red, green, blue, gloss)
    texture: NDArray[np.int64]  # per material
    texels: Bytes  # textures x rows x columns x RGBA


class Light(NamedTuple):
    """What lights a scene, and how a camera responds to it."""

    sun: Vector  # towards the sun, as long as it is strong
    sky: Array  # light by sine of elevation (-1 to 1), azimuth (-pi to pi) and RGB
    response: Bytes  # pixel level for each of `response_inputs()`
    shadows: bool
    filtered_textures: bool


@compiled
def shade(
    tree: Bvh,
    paint: Paint,
    light: Light,
    lens: Lens,
    position_m: Array,
    rotation: Array,
    seen: NDArray[np.int64],
    nearness: Array,
    lamp_m2: float,
) -> Bytes:
    """Return a BGRA image. A lamp at the eye adds `lamp_m2` / distance squared to the light."""
    corners, boxes, runs = tree
    material_of, normals, uv, finish, texture_of, texels = paint
    sun, sky, response, shadows, filtered = light
    image = np.full((lens.height_px, lens.width_px, 4), 255, np.uint8)
    stack = np.empty(STACK_SIZE, np.int64)
    eye = (position_m[0], position_m[1], position_m[2])
    first_ray, per_column, per_row = pixel_rays(lens, rotation)
    flat, levels = NOTHING, (response[0], response[0], response[0])
    for y in range(lens.height_px):
        for x in range(lens.width_px):
            triangle = seen[y, x]
            # A `flat` triangle has one colour all over, so its next pixel keeps the same `levels`.
            if triangle == NOTHING or triangle != flat:
                ray = along(along(first_ray, per_column, float(x)), per_row, float(y))
                depth_m = 1.0 / nearness[y, x]
                colour, share, flat = (0.0, 0.0, 0.0), 1.0, triangle
                while triangle != NOTHING:  # goes on through whatever is see-through
                    material = material_of[triangle]
                    normal = (normals[triangle, 0], normals[triangle, 1], normals[triangle, 2])
                    sunlight, lamplight = max(dot(normal, sun), 0.0), 0.0
                    if shadows and sunlight > 0.0:
                        flat, point = NOTHING, along(eye, ray, depth_m)
                        blocker = trace(corners, boxes, runs, stack, point, sun, _CLEARANCE_M, 1.0)
                        sunlight *= blocker[1] == NOTHING
                    if lamp_m2 > 0.0:
                        flat = NOTHING
                        lamplight = -dot(normal, unit(ray)) * lamp_m2 / (dot(ray, ray) * depth_m**2)
                    own, cover = _reflect(finish, material, sunlight, lamplight), 1.0
                    if texture_of[material] != NO_TEXTURE:
                        flat = NOTHING
                        rays = (ray, per_column, per_row)
                        footprint = _footprint(corners, uv, triangle, eye, rays, filtered)
                        tint, cover = _sample(texels, texture_of[material], footprint, filtered)
                        own = (own[0] * tint[0], own[1] * tint[1], own[2] * tint[2])
                    colour = along(colour, own, share * cover)
                    share *= 1.0 - cover
                    if share == 0.0:
                        break
                    beyond_m = depth_m + _CLEARANCE_M
                    depth_m, triangle = trace(corners, boxes, runs, stack, eye, ray, beyond_m, 1e9)
                if share > 0.0:
                    colour = along(colour, _sky(sky, ray), share)
                levels = (
                    expose(response, colour[2]),
                    expose(response, colour[1]),
                    expose(response, colour[0]),
                )
            image[y, x, 0], image[y, x, 1], image[y, x, 2] = levels
    return image


@compiled
def texture_point(
    corners: Array, uv: Array, triangle: int, eye: Vector, ray: Vector
) -> tuple[float, float]:
    """Return the point of a triangle's texture that a ray meets."""
    _, second, third = meet(corners, triangle, eye, ray)
    shares = (1.0 - second - third, second, third)
    across = (uv[triangle, 0, 0], uv[triangle, 1, 0], uv[triangle, 2, 0])
    down = (uv[triangle, 0, 1], uv[triangle, 1, 1], uv[triangle, 2, 1])
    return dot(shares, across), dot(shares, down)


@compiled
def texel_index(share: float, size: int) -> int:
    """Return the row or column at a share of a texture's size, held to its edges."""
    return int(min(max(share * size, 0.0), size - 1.0))


@compiled
def _footprint(
    corners: Array,
    uv: Array,
    triangle: int,
    eye: Vector,
    rays: tuple[Vector, Vector, Vector],
    filtered: bool,
) -> tuple[Vector, Vector]:
    """Return a pixel's u and its v, each with its change per column and per row."""
    ray, per_column, per_row = rays
    u, v = texture_point(corners, uv, triangle, eye, ray)
    if not filtered:
        return (u, 0.0, 0.0), (v, 0.0, 0.0)
    right = texture_point(corners, uv, triangle, eye, along(ray, per_column, 1.0))
    below = texture_point(corners, uv, triangle, eye, along(ray, per_row, 1.0))
    return (u, right[0] - u, below[0] - u), (v, right[1] - v, below[1] - v)


@compiled
def _sample(
    texels: Bytes, texture: int, footprint: tuple[Vector, Vector], filtered: bool
) -> tuple[Vector, float]:
    """Return a texture's tint and opacity: one texel's, or their mean over the footprint."""
    taps = len(_FILTER_TAPS_PX) if filtered else 1
    red = green = blue = alpha = 0
    for i in range(taps):
        for j in range(taps):
            tap = (1.0, _FILTER_TAPS_PX[i], _FILTER_TAPS_PX[j])
            x = texel_index(dot(footprint[0], tap), texels.shape[2])
            y = texel_index(dot(footprint[1], tap), texels.shape[1])
            red += texels[texture, y, x, 0]
            green += texels[texture, y, x, 1]
            blue += texels[texture, y, x, 2]
            alpha += texels[texture, y, x, 3]
    count = taps * taps
    tint = (TEXEL_LIGHT[red // count], TEXEL_LIGHT[green // count], TEXEL_LIGHT[blue // count])
    return tint, alpha / (255 * count)


@compiled
def _reflect(finish: Array, material: int, sunlight: float, lamplight: float) -> Vector:
    glow = (finish[material, 0], finish[material, 1], finish[material, 2])
    diffuse = (finish[material, 3], finish[material, 4], finish[material, 5])
    lit = along(glow, diffuse, sunlight + lamplight)
    return along(lit, (1.0, 1.0, 1.0), finish[material, 6] * lamplight)


@compiled
def _sky(sky: Array, ray: Vector) -> Vector:
    y = texel_index((unit(ray)[2] + 1.0) / 2, sky.shape[0])
    x = texel_index(math.atan2(ray[1], ray[0]) / math.tau + 0.5, sky.shape[1])
    return sky[y, x, 0], sky[y, x, 1], sky[y, x, 2]


@compiled
def expose(response: Bytes, light: float) -> int:
    return int(response[texel_index(math.sqrt(light) / _BRIGHTEST_ROOT, RESPONSE_STEPS)])

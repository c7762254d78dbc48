"""Everything that can be seen, and the two ways to look at it: rays and cameras."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from .bvh import build_bvh
from .echo import reflect_back
from .fan import cast
from .matte import BentLens, Colours, colours_of, shade_matte
from .pose import Array, Pose
from .raster import Lens, rasterise
from .rays import NOTHING
from .shading import NO_TEXTURE, Bytes, Light, Paint, shade, texel_index, texture_point
from .vectors import Vector

TEXTURE_PX = 256
_FORWARD = np.array([[1.0, 0.0, 0.0]])


@dataclass(frozen=True, eq=False)
class Material:
    """A surface gives off texture x (glow + diffuse x light + gloss x lamplight), as linear RGB."""

    glow: Vector = (0.0, 0.0, 0.0)
    diffuse: Vector = (0.0, 0.0, 0.0)
    gloss: float = 0.0
    texture: Bytes | None = None  # TEXTURE_PX square, sRGB and alpha
    infrared: float = 1.0  # what a range sensor gets back; the texture's red scales it


@dataclass(frozen=True, eq=False)
class Patch:
    """Triangles of one material, anticlockwise seen from their visible side."""

    corners: Array  # N x 3 x (x, y, z)
    material: Material
    uv: Array | None = None  # N x 3 x (across, down) the texture, from 0 to 1


class Scene:
    """Patches that never move, under one light."""

    def __init__(self, patches: Sequence[Patch], light: Light) -> None:
        self._light = light
        self._materials = list(dict.fromkeys(patch.material for patch in patches))
        self._numbers = {material: number for number, material in enumerate(self._materials)}
        self._bvh, order = build_bvh(np.concatenate([patch.corners for patch in patches]))

        counts = [len(patch.corners) for patch in patches]
        material_of = np.repeat([self._numbers[patch.material] for patch in patches], counts)
        uv = [np.zeros((len(p.corners), 3, 2)) if p.uv is None else p.uv for p in patches]
        a, b, c = self._bvh.corners.transpose(1, 0, 2)
        normals = np.cross(b - a, c - a)
        normals /= np.linalg.norm(normals, axis=1, keepdims=True).clip(min=1e-30)
        textures = [m.texture for m in self._materials if m.texture is not None]
        textured = np.array([material.texture is not None for material in self._materials])
        self._paint = Paint(
            material=material_of[order],
            normals=np.ascontiguousarray(normals),
            uv=np.concatenate(uv)[order],
            finish=np.array([[*m.glow, *m.diffuse, m.gloss] for m in self._materials], float),
            texture=np.where(textured, np.cumsum(textured) - 1, NO_TEXTURE),
            texels=np.array(textures, np.uint8).reshape(-1, TEXTURE_PX, TEXTURE_PX, 4),
        )
        colours = np.array([np.add(m.glow, m.diffuse) for m in self._materials])
        self._colours = colours[self._paint.material]

    def repaint(self, material: Material, texture: Bytes) -> None:
        """Give a textured material another picture."""
        self._paint.texels[self._paint.texture[self._numbers[material]]] = texture

    def ranges(self, pose: Pose, directions: Array, near_m: float, far_m: float) -> Array:
        """Return the range along each unit direction of the sensor's frame, or infinity."""
        return cast(self._bvh, *pose, directions, near_m, far_m)[0]

    def echoes(self, pose: Pose, directions: Array, far_m: float) -> tuple[Array, Array]:
        """Return each ray's range, and the shares of red, green and blue that come back."""
        ranges_m, triangles = cast(self._bvh, *pose, directions, 0.0, far_m)
        normals = self._paint.normals
        return ranges_m, reflect_back(self._colours, normals, pose.rotation, directions, triangles)

    def probe(self, pose: Pose, far_m: float) -> tuple[float, float]:
        """Return the range straight ahead, or infinity, and the infrared level of what is there."""
        (range_m,), (triangle,) = cast(self._bvh, *pose, _FORWARD, 0.0, far_m)
        if triangle == NOTHING:
            return np.inf, 0.0
        number = self._paint.material[triangle]
        infrared, texture = self._materials[number].infrared, self._paint.texture[number]
        if texture != NO_TEXTURE:
            eye, ray = tuple(pose.position_m), tuple(pose.rotation[:, 0])
            u, v = texture_point(self._bvh.corners, self._paint.uv, triangle, eye, ray)
            row, column = texel_index(v, TEXTURE_PX), texel_index(u, TEXTURE_PX)
            infrared *= self._paint.texels[texture, row, column, 0] / 255
        return float(range_m), float(infrared)

    def photograph(self, pose: Pose, lens: Lens, lamp_m2: float = 0.0) -> tuple[Bytes, Array]:
        """Return a BGRA image, and 1 / depth for each pixel (0 for the sky)."""
        seen, nearness = rasterise(self._bvh, lens, *pose)
        image = shade(self._bvh, self._paint, self._light, lens, *pose, seen, nearness, lamp_m2)
        return image, nearness

    def survey(self, pose: Pose, lens: Lens) -> tuple[NDArray[np.int64], Array]:
        """Return each pixel's triangle, and its 1 / depth (0 for the sky)."""
        return rasterise(self._bvh, lens, *pose)

    def shade_matte(
        self, pose: Pose, lens: BentLens, seen: NDArray[np.int64], dimming: Bytes
    ) -> Bytes:
        """Return a survey as a BGR image, with a plain sky and no gloss, lamp or transparency."""
        looks = self._bvh.corners, self._paint, self._matte_colours, self._light.response
        return shade_matte(*looks, lens, *pose, seen, dimming)

    @cached_property
    def _matte_colours(self) -> Colours:
        return colours_of(self._paint, self._light)

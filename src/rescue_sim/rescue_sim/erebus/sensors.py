"""What cameras, lidar, colour sensor and distance sensors read with the robot at any pose."""

import math
from dataclasses import replace

import numpy as np

from rescue_core.erebus.robot import CAMERA_FOV_RAD, Part, PartKind, RobotDesign

from ..engine.faces import random_style_number
from ..engine.pose import Array, Pose
from ..engine.raster import Lens
from ..engine.scene import Scene
from ..engine.shading import Bytes
from .body import body_patches
from .conditions import EREBUS, Conditions
from .default_robot import BuiltIn
from .depth_pictures import DepthPictures
from .lighting import erebus_light
from .scenery import solid_patch
from .signs import sign_patches, sign_texture
from .worlds.model import Sign, World

LIDAR_RAYS = 512
LIDAR_LAYERS = 4
LIDAR_FOV_RAD = 6.2832
LIDAR_VERTICAL_FOV_RAD = 0.2
LIDAR_MIN_M = 0.01
LIDAR_MAX_M = 1.0
DISTANCE_MAX = 0.8

_CAMERA_NEAR_M = 0.0045
_COLOUR_LENS = Lens(1, 1, math.pi / 4, 0.01)
_COLOUR_LAMP_M2 = 0.01 / 12.56
_BLACK_REFLECTANCE = 0.2
_ORIGIN = Pose.on_floor(0.0, 0.0, 0.0)


def lens_of(part: Part) -> Lens:
    if part.kind is PartKind.COLOUR_SENSOR:
        return _COLOUR_LENS
    return Lens(part.width_px, part.height_px, CAMERA_FOV_RAD, _CAMERA_NEAR_M)


def lidar_directions(offset_rays: float = 0.0) -> Array:
    """Return the lidar's rays in its part's frame: top layer first, clockwise from the front.

    Webots draws a panorama of square pixels, and reads the pixels' centres in four of its rows.
    """
    pixel_rad = math.tau / LIDAR_RAYS
    last_row = math.ceil(LIDAR_VERTICAL_FOV_RAD / pixel_rad)
    rows = np.arange(LIDAR_LAYERS) * last_row // (LIDAR_LAYERS - 1)
    azimuths = -(np.arange(LIDAR_RAYS) + 0.5 + offset_rays) * pixel_rad
    elevations = (last_row / 2 - rows) * pixel_rad
    azimuth, elevation = (grid.ravel() for grid in np.meshgrid(azimuths, elevations))
    level = np.cos(elevation)
    return np.column_stack([level * np.cos(azimuth), level * np.sin(azimuth), np.sin(elevation)])


class SensorRig:
    """A robot's optical sensors in a world. Poses are those of `base_link` in `map`."""

    def __init__(
        self, world: World, design: RobotDesign, conditions: Conditions = EREBUS, seed: int = 0
    ) -> None:
        if conditions.face_style is None:  # from a stream of its own, apart from the noise
            style = random_style_number(np.random.default_rng(seed).spawn(1)[0])
            conditions = replace(conditions, face_style=style)
        self.conditions = conditions
        self.random = np.random.default_rng(seed)
        self._protos = world.protos
        self._last_images: dict[Part, tuple[object, Bytes]] = {}  # a robot at rest sees the same
        self._last_scan: tuple[object, object, Array] = None, None, np.empty(0)
        self._directions = lidar_directions(conditions.lidar_offset_rays)
        self._depth_pictures = None
        if conditions.lidar_pixels or conditions.ghost_points:
            self._depth_pictures = DepthPictures(self._directions, bool(conditions.ghost_points))
            self._directions = self._depth_pictures.directions
        self._signs = {
            sign: sign_patches(sign, world.protos, conditions)
            for sign in (*world.tokens, *world.fakes)
        }
        patches = [solid_patch(solid, conditions.season) for solid in world.solids]
        patches += [patch for sign in self._signs.values() for patch in sign]
        light = erebus_light(conditions)
        self.patches, self._scene = patches, Scene(patches, light)

        # What a sensor sees of its own robot never changes, so it is worked out once.
        self._body = body = Scene(body_patches(design), light)
        mounts = {part: _mounted(part, _ORIGIN) for part in design.parts}
        self._own_images: dict[Part, tuple[Lens, tuple[Bytes, Array] | None]] = {}
        self._own_probes = {
            part: body.probe(mounts[part], DISTANCE_MAX)
            for part in design.of_kind(PartKind.DISTANCE_SENSOR)
        }
        self._own_ranges_m = {
            part: body.ranges(mounts[part], self._directions, LIDAR_MIN_M, LIDAR_MAX_M)
            for part in design.of_kind(PartKind.LIDAR)
        }

    def show_found(self, token: Sign) -> None:
        """Give a token the paler look that it has once identified."""
        texture = sign_texture(token, self._protos, True, self.conditions.face_style)
        self._last_images.clear()
        self._scene.repaint(self._signs[token][0].material, texture)

    def image(self, part: Part, pose: Pose, fov_rad: float | None = None) -> Bytes:
        """Return a camera's or colour sensor's picture, perhaps zoomed: rows x columns x BGRA."""
        lens = lens_of(part) if fov_rad is None else lens_of(part)._replace(fov_rad=fov_rad)
        key = lens, _key_of(pose)
        if part not in self._last_images or self._last_images[part][0] != key:
            self._last_images[part] = key, self.photograph(part, pose, lens)
        return self._last_images[part][1].copy()

    def photograph(self, part: Part, pose: Pose, lens: Lens) -> Bytes:
        """Draw a picture afresh, which changes nothing that the robot will read."""
        lamp_m2 = _COLOUR_LAMP_M2 if part.kind is PartKind.COLOUR_SENSOR else 0.0
        lamp_m2 *= part.lamp_gain if isinstance(part, BuiltIn) else 1.0
        image, nearness = self._scene.photograph(_mounted(part, pose), lens, lamp_m2)
        if own_view := self._own_view(part, lens):
            own_image, own_nearness = own_view
            hidden = own_nearness > nearness
            image[hidden] = own_image[hidden]
        return image

    def nearness(self, part: Part, pose: Pose) -> Array:
        """Return 1 / depth for each pixel of a camera's picture, or 0 for the sky."""
        _, nearness = self._scene.survey(_mounted(part, pose), lens_of(part))
        own_view = self._own_view(part, lens_of(part))
        return np.maximum(nearness, own_view[1]) if own_view else nearness

    def ranges(self, part: Part, pose: Pose) -> Array:
        """Return the lidar's layers x rays, in metres; infinity where out of range."""
        if self._last_scan[0] is not pose or self._last_scan[1] is not part:
            cast_m = self._scene.ranges(_mounted(part, pose), self._directions, 0.0, LIDAR_MAX_M)
            self._last_scan = pose, part, cast_m
        ranges_m = np.minimum(self._last_scan[2], self._own_ranges_m[part])
        if self._depth_pictures:
            ranges_m = self._depth_pictures.ranges_m(ranges_m, LIDAR_MAX_M)
        if self.conditions.lidar_noise_m:
            ranges_m += self.random.normal(0.0, self.conditions.lidar_noise_m, ranges_m.size)
        ranges_m[(ranges_m < LIDAR_MIN_M) | (ranges_m > LIDAR_MAX_M)] = np.inf
        return ranges_m.reshape(LIDAR_LAYERS, LIDAR_RAYS)

    def distance(self, part: Part, pose: Pose) -> float:
        """Return a distance sensor's value. The less red a surface is, the further off it seems."""
        outside = self._scene.probe(_mounted(part, pose), DISTANCE_MAX)
        range_m, red = min(outside, self._own_probes[part])
        return min(range_m / (_BLACK_REFLECTANCE + (1 - _BLACK_REFLECTANCE) * red), DISTANCE_MAX)

    def _own_view(self, part: Part, lens: Lens) -> tuple[Bytes, Array] | None:
        """Return a camera's picture of its own robot, and its nearness, if it sees any."""
        if part not in self._own_images or self._own_images[part][0] != lens:
            view = self._body.photograph(_mounted(part, _ORIGIN), lens)
            self._own_images[part] = lens, view if view[1].any() else None
        return self._own_images[part][1]


def _key_of(pose: Pose) -> bytes:
    """Name a pose, ignoring the solver's tremor, which is far below a pixel."""
    numbers = np.concatenate((pose.position_m, pose.rotation.ravel()))
    return (numbers * 1e5).astype(np.int32).tobytes()


def _mounted(part: Part, pose: Pose) -> Pose:
    return pose.carry(part.position_m, part.rotation)

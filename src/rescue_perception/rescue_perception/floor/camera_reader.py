"""Names the tiles that the cameras see, by a vote of the pixels that land on each."""

from collections.abc import Sequence

import numpy as np

from rescue_core.camera import Camera
from rescue_core.erebus_rules import TILE_M, TileLattice
from rescue_core.floor import Floor
from rescue_core.geometry import Floats, Ints, Mask, Pose, lengths
from rescue_core.robot_design import BODY_RADIUS_M
from rescue_core.scan import Scan
from rescue_perception.floor.colours import GREY, NOT_FLOOR, Bytes, name_colours
from rescue_perception.floor.ground_pixels import GroundPixels
from rescue_perception.floor.sighting import HOLE_RIM_M, Sighting

USUAL_WHITE = 192  # lit plain floor in Webots
WHITE_RANGE = (145, 245)
MIN_COLOUR_BRIGHTNESS = 50  # hues are unreliable below it

# Shares of the lit floor's brightness. In Webots a pit's sides show 0.05 to 0.16, a shadow 0.19,
# a rim 0.21 and a sign's white 1.08.
PLAIN_LEVELS = (0.9, 1.05)
SHADOW_LEVELS = (0.18, 0.205)
MAX_PIT_LEVEL = 0.12
MAX_DARK_LEVEL = 0.27

# Erebus's one light is fixed: a wall shades a point if it stands within this step of it.
TOWARD_LIGHT_M = np.array([0.036, 0.033])
_LIGHT_STEPS = np.linspace(0.15, 1.2, 8)[:, None, None]
_SIGHT_STEPS = np.array([0.2, 0.4, 0.65])[:, None, None]

SHADOW = GREY  # as a vote: plain floor, probably
MIN_PIXELS = 3
MIN_HOLE_PIXELS = 5
MIN_SHARE = 0.7
MIN_CHECKPOINT_SHARE = 0.3  # parts of the metal look like plain floor
PIXELS_PER_WEIGHT = 4
MAX_WEIGHT = 3.0
HOLE_DISCOUNT = 0.4  # the dark side of a low obstacle looks much like a hole
SHADOW_DISCOUNT = 0.25

_REACH_TILES = 4  # the votes are counted in a square that reaches so far round the robot
_SIDE_TILES = 2 * _REACH_TILES + 1


class CameraFloorReader:
    def __init__(self, cameras: Sequence[Camera], lattice: TileLattice) -> None:
        self._pixels = GroundPixels(cameras)
        self._lattice = lattice
        self._grey_counts = np.zeros(256, np.intp)
        self._grey_counts[USUAL_WHITE] = 1

    def read(self, images: Sequence[Bytes], pose: Pose, up: Floats, scan: Scan) -> list[Sighting]:
        """Return what one picture from each camera shows. `up` is the vertical in base_link."""
        names, brightness = name_colours(self._pixels.colours(images))
        points_m = self._pixels.land(up)
        seen = self._unhidden(points_m, names != NOT_FLOOR, scan)
        names, brightness, points_m = names[seen], brightness[seen], points_m[seen]

        in_map_m = pose.to_map(points_m)
        tiles = self._lattice.tiles_at(in_map_m)
        offsets_m = abs(in_map_m - self._lattice.centres_m(tiles))
        insets_m = TILE_M / 2 - np.maximum(*offsets_m.T) - self._pixels.errors_m[seen]

        grey = names == GREY
        levels = brightness / self._white(brightness[grey])
        past_rim = grey & (insets_m > HOLE_RIM_M)
        votes = np.where(grey | (brightness < MIN_COLOUR_BRIGHTNESS), NOT_FLOOR, names)
        votes[grey & _within(levels, PLAIN_LEVELS)] = Floor.PLAIN
        votes[past_rim & _within(levels, SHADOW_LEVELS)] = SHADOW
        votes[past_rim & (levels < MAX_PIT_LEVEL)] = Floor.HOLE
        dark = np.flatnonzero(grey & (levels < MAX_DARK_LEVEL))
        if len(dark):
            votes[dark[_in_the_light(points_m[dark], pose, scan)]] = Floor.HOLE

        counted = (votes != NOT_FLOOR) & (insets_m > 0)
        return _count(tiles[counted], votes[counted], self._lattice.tiles_at(pose.position_m))

    def _unhidden(self, points_m: Floats, candidates: Mask, scan: Scan) -> Ints:
        """Return the candidates whose line of sight crosses only what the lidar finds clear."""
        index = np.flatnonzero(candidates & scan.is_clear(points_m, 0.0))
        eyes_m = self._pixels.eyes_m[index]
        on_the_way_m = eyes_m + _SIGHT_STEPS * (points_m[index] - eyes_m)
        return index[scan.is_clear(on_the_way_m).all(axis=0)]

    def _white(self, greys: Bytes) -> int:
        """Return the commonest light grey so far, which is the plain floor's."""
        self._grey_counts += np.bincount(greys, minlength=256)
        return WHITE_RANGE[0] + int(self._grey_counts[slice(*WHITE_RANGE)].argmax())


def _within(levels: Floats, bounds: tuple[float, float]) -> Mask:
    return (levels >= bounds[0]) & (levels <= bounds[1])


def _in_the_light(points_m: Floats, pose: Pose, scan: Scan) -> Mask:
    """Return which points neither a wall nor the robot can be shading."""
    toward_light_m = points_m + _LIGHT_STEPS * (TOWARD_LIGHT_M @ pose.rotation)
    clear = scan.is_clear(toward_light_m, 0.003) & (lengths(toward_light_m) > BODY_RADIUS_M * 1.1)
    return np.asarray(clear.all(axis=0))


def _count(tiles: Ints, votes: Bytes, robot_tile: Ints) -> list[Sighting]:
    corner = robot_tile - _REACH_TILES
    columns, rows = (tiles - corner).T
    shape = (_SIDE_TILES, _SIDE_TILES, SHADOW + 1)
    slots = np.ravel_multi_index((columns, rows, votes), shape, mode="clip")
    counts = np.bincount(slots, minlength=np.prod(shape)).reshape(shape)
    sightings = []
    for column, row in np.argwhere(counts.sum(axis=2) >= MIN_PIXELS).tolist():
        if verdict := _verdict(counts[column, row].tolist()):
            sightings.append(Sighting(column + corner[0], row + corner[1], *verdict))
    return sightings


def _verdict(counts: list[int]) -> tuple[Floor, float] | None:
    """Return a tile's kind and the weight of that, or None if its pixels disagree."""
    holes, shadows = counts[Floor.HOLE], counts[SHADOW]
    lit = sum(counts) - holes - shadows
    if lit == 0 and holes >= max(MIN_HOLE_PIXELS, 2 * shadows):
        return Floor.HOLE, _weight(holes) * HOLE_DISCOUNT
    if lit == 0 and holes == 0:
        return Floor.PLAIN, _weight(shadows) * SHADOW_DISCOUNT
    if lit < max(MIN_PIXELS, holes):
        return None
    if counts[Floor.CHECKPOINT] >= max(MIN_PIXELS, MIN_CHECKPOINT_SHARE * lit):
        return Floor.CHECKPOINT, _weight(counts[Floor.CHECKPOINT])
    for kind in Floor:
        if kind is not Floor.HOLE and counts[kind] >= MIN_SHARE * lit:
            return kind, _weight(counts[kind])
    return None


def _weight(pixels: int) -> float:
    return min(pixels / PIXELS_PER_WEIGHT, MAX_WEIGHT)

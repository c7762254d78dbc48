"""A field as carpenters would build it: each part a little off, and differently at each seed."""

import math

import numpy as np
from scipy.spatial.transform import Rotation

from ..engine.physics import Collider
from ..engine.pose import Array, Pose
from ..engine.scene import Material, Patch
from ..engine.vectors import Vector
from .conditions import Conditions
from .field import SLAB_M, TILE_M, WALL_HEIGHT_M, Colour, Field, Side, Sign, Tile
from .prints import PAPER_M, SIZE_TOLERANCE, print_sign
from .solids import sheet, skin

WALL_TOLERANCE_M = 0.0025  # of each face
LIP_M = 0.003
STEP_M = 0.02

_SIGN_SHIFT_M = 0.06  # along the wall, from its middle
_TREAD_M = 0.075
_HUMP_STEP_M = (0.015, STEP_M)
_HUMP_LENGTHS_M = (0.26, 0.16)
_BUMP_M, _ZONE_BUMP_M = (0.005, 0.01), (0.01, 0.02)
_BUMP_SHIFT_M, _BUMP_SKEW_RAD = 0.06, 0.25
_DEBRIS_A_TILE = 4
_DEBRIS_SIZES_M = ((0.007, 0.03, 0.05), (0.012, 0.04, 0.12))  # half of each is in the floor
_SHEET_M, _SHEET_SHIFT_M = 0.28, 0.005  # on a tile of the usual size
_FILM_M = 2e-4  # lifts paper clear of what it is stuck to
_SCUFF_CHANCE, _SCUFF_M = 0.4, (0.002, 0.02)
_SCUFF_PLACES_M = np.array([(-0.12, 0.02), (0.12, 0.13)])  # on a wall of the usual size
_AMBIENT_SHARE = 0.7
_PITCHED_UP = Rotation.from_euler("y", -math.pi / 2).as_matrix()
_PAPER = (0.84, 0.85, 0.88)
_WHITE = (0.8, 0.8, 0.77)
_BLUES_RED = (0.5, 0.73)  # over its green
_RED, _REDS_GREEN = 0.48, 0.6  # as a share of white's red; over its blue
_WOOD, _BRICK, _DIRT = (0.66, 0.58, 0.44), (0.42, 0.22, 0.15), (0.42, 0.4, 0.37)
WHITE_FLOOR = float(np.mean(_WHITE))


class Scenery:
    """What the robot can touch and see, and where each sign hangs."""

    def __init__(self, field: Field, conditions: Conditions) -> None:
        self.colliders: list[Collider] = []
        self.patches: list[Patch] = []
        self.sign_positions_m: dict[Sign, Array] = {}
        self.sign_patches: dict[Sign, Patch] = {}
        self._season, self._sizes, self._conditions = field.season, field.sizes, conditions
        self._scale = field.sizes.tile_m / TILE_M
        self._random, self._gaps = conditions.random("scenery"), conditions.random("gaps")
        self._faces: dict[tuple[Tile, Side], Pose] = {}
        self._shares_of_white = _floor_colours(conditions)
        shades, vary = conditions.random_for("shades"), conditions.value("floor_vary")
        for tile in field.tiles.values():
            self._add_floor(tile, 1.0 if tile is field.start else 1 - vary * shades.random())
            for side in tile.walls:
                self._add_wall(tile, side)
            self._add_hazards(tile, tile in field.dangerous_zone)
        for sign in field.signs:
            self._add_sign(sign)

    def _material(self, colour: tuple[float, float, float], spread: float = 0.02) -> Material:
        return _matte(np.multiply(colour, self._random.uniform(1 - spread, 1 + spread)))

    def _add(self, solid: Collider, colour: tuple[float, float, float]) -> None:
        self.colliders.append(solid)
        self.patches.append(Patch(skin(solid), self._material(colour)))

    def _add_box(
        self, on: Pose, centre_m: tuple[float, ...], size_m: tuple[float, ...], shade: float = 1.0
    ) -> None:
        box = Collider("box", on.carry(np.array(centre_m), np.eye(3)), np.array(size_m))
        self._add(box, _of_white((shade,) * 3))

    def _add_floor(self, tile: Tile, shade: float) -> None:
        if tile.slope_kind == "stairs":
            self._add_stairs(tile, shade)
            return
        lip_m = 0.0 if tile.rise_m else self._random.uniform(-LIP_M, 0)
        top = _surface(tile).carry(np.array([0, 0, lip_m]), np.eye(3))
        # Half of a gap is on each side of the tile, and the neighbour adds a half of its own.
        gap_m, tile_m = self._gaps.uniform(0, self._season.widest_gap_m), self._sizes.tile_m
        length_m, width_m = math.hypot(tile_m, tile.rise_m) - gap_m, tile_m - gap_m
        self._add_box(top, (0, 0, -SLAB_M / 2), (length_m, width_m, SLAB_M), shade)
        if tile.colour != "white":
            shift_m, size_m = np.zeros(2), (width_m, length_m)
            if self._season.coloured_tiles_shift:
                shift_m = self._random.uniform(-_SHEET_SHIFT_M, _SHEET_SHIFT_M, 2)
                size_m = (_SHEET_M * self._scale,) * 2
            corners, _ = sheet(top.carry(np.append(shift_m, _FILM_M), _PITCHED_UP), size_m)
            colour = _of_white(self._shares_of_white[tile.colour])
            self.patches.append(Patch(corners, self._material(colour)))

    def _add_stairs(self, tile: Tile, shade: float) -> None:
        """Steps climb to the next level; on one level they go up and down again."""
        foot = _upright(tile, tile.uphill.yaw_rad, tile.height_m - tile.rise_m / 2)
        tile_m = self._sizes.tile_m
        self._add_box(foot, (0, 0, -SLAB_M / 2), (tile_m, tile_m, SLAB_M), shade)
        if tile.rise_m:
            count = math.ceil(tile.rise_m / STEP_M)
            step_m = tile.rise_m / count
            tread_m = min(_TREAD_M, tile_m / count)
            lengths_m = [tile_m - index * tread_m for index in range(count)]
        else:
            step_m, lengths_m = self._random.uniform(*_HUMP_STEP_M), list(_HUMP_LENGTHS_M)
        for index, length_m in enumerate(lengths_m):
            middle_m = (tile_m - length_m) / 2 if tile.rise_m else 0.0
            centre_m = middle_m, 0, (index + 0.5) * step_m
            self._add_box(foot, centre_m, (length_m, tile_m, step_m), shade)

    def _add_wall(self, tile: Tile, side: Side) -> None:
        """Each tile builds its own half of a wall, as its neighbour may lie at another height."""
        random, (tile_m, wall_m, height_m) = self._random, self._sizes
        thickness_m = wall_m / 2 + random.uniform(-WALL_TOLERANCE_M, WALL_TOLERANCE_M)
        if spans := self._season.size_spans:  # no carpenter may go beyond them
            least_m, most_m = ((tile_m - passage_m) / 2 for passage_m in spans.passage_m[::-1])
            thickness_m = min(max(thickness_m, min(least_m, wall_m / 2)), max(most_m, wall_m / 2))
        inward = _upright(tile, side.opposite.yaw_rad, tile.height_m)
        size_m = (thickness_m, tile_m + wall_m, height_m + tile.rise_m + SLAB_M)
        centre_m = ((thickness_m - tile_m) / 2, 0, (height_m - SLAB_M) / 2)
        self._add_box(inward, centre_m, size_m)
        face = inward.carry(np.array([thickness_m - tile_m / 2, 0, 0]), np.eye(3))
        self._faces[tile, side] = face
        if random.random() < _SCUFF_CHANCE:
            places_m = _SCUFF_PLACES_M * (self._scale, height_m / WALL_HEIGHT_M)
            place_m = (_FILM_M / 2, *random.uniform(*places_m))
            across_m, up_m = random.uniform(*_SCUFF_M, 2)
            corners, _ = sheet(face.carry(np.array(place_m), self._roll()), (across_m, up_m))
            self.patches.append(Patch(corners, self._material(_DIRT, spread=0.5)))

    def _add_hazards(self, tile: Tile, dangerous: bool) -> None:
        random, floor = self._random, _surface(tile)
        if tile.obstacle:
            x_m, y_m, radius_m = tile.obstacle
            place_m = np.array([x_m, y_m, WALL_HEIGHT_M / 2])
            pose = _upright(tile, 0.0, tile.height_m).carry(place_m, np.eye(3))
            size_m = np.array([2 * radius_m, 2 * radius_m, WALL_HEIGHT_M])
            self._add(Collider("cylinder", pose, size_m), _BRICK)
        if tile.bump:  # half a dowel, across the way to one of the exits
            height_m = random.uniform(*(_ZONE_BUMP_M if dangerous else _BUMP_M)) - LIP_M / 2
            way = next(iter(tile.exits), Side.RIGHT)
            across_rad = way.yaw_rad - tile.uphill.yaw_rad + math.pi / 2
            across_rad += random.uniform(-_BUMP_SKEW_RAD, _BUMP_SKEW_RAD)
            aside = Pose.on_floor(0, 0, across_rad).rotation[:, 1]
            place_m = aside * random.uniform(-_BUMP_SHIFT_M, _BUMP_SHIFT_M) - (0, 0, LIP_M / 2)
            size_m = np.array([2 * height_m, 2 * height_m, _SHEET_M * self._scale])
            self._add(Collider("cylinder", _lying(floor, place_m, across_rad), size_m), _WOOD)
        elif dangerous and tile.colour == "white" and not tile.slope_kind:
            # Real debris rolls and slides. Ours is fixed, so it is rounded, lest it catch a wheel.
            reach_m = self._sizes.tile_m / 4
            for _ in range(_DEBRIS_A_TILE):
                place_m = np.append(random.uniform(-reach_m, reach_m, 2), -LIP_M)
                pose = _lying(floor, place_m, random.uniform(0, math.pi))
                self._add(Collider("ellipsoid", pose, random.uniform(*_DEBRIS_SIZES_M)), _WOOD)

    def _add_sign(self, sign: Sign) -> None:
        random = self._random
        spreads = np.array([SIZE_TOLERANCE, self._season.sign_height_spread])
        shares = random.uniform(1 - spreads, 1 + spreads)
        size_m, height_m = shares * (PAPER_M, self._season.sign_height_m)
        height_m = self._conditions.sign_height_m or height_m
        height_m = min(height_m, self._sizes.wall_height_m - size_m / 2)  # the ink is on the wall
        place_m = np.array([_FILM_M, random.uniform(-_SIGN_SHIFT_M, _SIGN_SHIFT_M), height_m])
        pose = self._faces[sign.tile, sign.side].carry(place_m, self._roll())
        corners, uv = sheet(pose, (size_m, size_m))
        picture = print_sign(sign, random, self._conditions.value("dull_inks"))
        self.patches.append(Patch(corners, _matte(np.array(_PAPER), picture), uv))
        self.sign_patches[sign] = self.patches[-1]
        self.sign_positions_m[sign] = pose.position_m

    def _roll(self) -> Array:
        return np.asarray(Rotation.from_euler("x", self._random.uniform(0, math.tau)).as_matrix())


def _floor_colours(conditions: Conditions) -> dict[Colour, Vector]:
    """Return each floor's red, green and blue, as shares of the white's."""
    silver, black, blue = map(conditions.value, ("silver", "black", "blue"))
    blues_green = blue / conditions.value("blue_lead")
    blues_red = blues_green * conditions.random_for("blue's red").uniform(*_BLUES_RED)
    reds_blue = _RED / conditions.value("red_lead")
    return {
        "silver": (silver, silver, silver),  # foil may mirror the lamp, or send its light away
        "black": (black, black, black),
        "blue": (blues_red, blues_green, blue),
        "red": (_RED, reds_blue * _REDS_GREEN, reds_blue),
    }


def _of_white(shares: Vector) -> Vector:
    return shares[0] * _WHITE[0], shares[1] * _WHITE[1], shares[2] * _WHITE[2]


def _matte(colour: Array, texture: np.ndarray | None = None) -> Material:
    glow, diffuse = colour * _AMBIENT_SHARE, colour * (1 - _AMBIENT_SHARE)
    return Material(glow=tuple(glow), diffuse=tuple(diffuse), texture=texture)


def _upright(tile: Tile, yaw_rad: float, height_m: float) -> Pose:
    return Pose.on_floor(*tile.centre_m, yaw_rad, height_m)


def _lying(floor: Pose, place_m: Array, yaw_rad: float) -> Pose:
    """Return the pose of something whose x points up and whose z lies along the floor."""
    return floor.carry(place_m, Pose.on_floor(0, 0, yaw_rad).rotation @ _PITCHED_UP)


def _surface(tile: Tile) -> Pose:
    """Return the middle of a tile's floor, with x pointing uphill."""
    pitch = Rotation.from_euler("y", -math.atan2(tile.rise_m, tile.sizes.tile_m)).as_matrix()
    return _upright(tile, tile.uphill.yaw_rad, tile.height_m).carry(np.zeros(3), pitch)

"""Frames from a Simulation world, as an Erebus robot's cameras take them."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from rescue_core.erebus.camera import cameras_of, is_blind
from rescue_core.erebus.robot import PartKind, RobotDesign, load_design
from rescue_core.erebus.rules import FACE_CODES
from rescue_core.errors import InputError
from rescue_core.geometry import Floats
from rescue_perception.detection import Image
from rescue_sim.engine.pose import Pose
from rescue_sim.erebus.conditions import Conditions
from rescue_sim.erebus.sensors import SensorRig, lens_of
from rescue_sim.erebus.signs import sign_patches
from rescue_sim.erebus.worlds.model import LETTER_CODES, TARGET_CODES, TILE_M, Sign, World
from rescue_sim.erebus.worlds.solids import FLOOR_Y_M, outline

from .labels import Depths, Print
from .studio import Studio

_CELL_M = 0.004
_OUTLINES_Y_M = (FLOOR_Y_M + 0.005, 0.0)  # the lower one finds low obstacles
_FOUND_SHARE = 0.2


class SimulationStudio(Studio):
    reach_m = 0.25
    least_px = 5

    def __init__(
        self, world: World, robot: RobotDesign, seed: int, rough: bool, fixed: Mapping[str, Any]
    ) -> None:
        rules, random = world.season, np.random.default_rng(seed)
        drawn = Conditions.rough(seed, rules) if rough else Conditions.usual(rules)
        self._rig = SensorRig(world, robot, replace(drawn, **fixed), seed)
        for token in world.tokens:
            if random.random() < _FOUND_SHARE:
                self._rig.show_found(token)
        pairs = zip(robot.of_kind(PartKind.CAMERA), cameras_of(robot), strict=True)
        self._parts, self.cameras = zip(*(p for p in pairs if not is_blind(p[1])), strict=True)
        self.prints = [self._print(world, sign) for sign in (*world.tokens, *world.fakes)]
        self.places_m = _places_m(world, robot.radius_m)

    @staticmethod
    def classes(world: World) -> list[str]:
        victims, noun = (
            (FACE_CODES, "face") if world.season.victims_are_faces else (LETTER_CODES, "letter")
        )
        targets = (f"target_{code}" for code in TARGET_CODES.values())
        return [*victims, *targets, f"fake_{noun}", "fake_target"]

    @staticmethod
    def read_robot(path: Path) -> RobotDesign:
        design = load_design(path)
        if all(map(is_blind, cameras_of(design))):
            raise InputError(f"{path}: this robot has no camera that sees past its own body")
        return design

    def depths(self, camera: int, pose: Pose) -> Depths:
        part = self._parts[camera]
        eye = pose.carry(part.position_m, part.rotation)
        return Depths(eye, lens_of(part), self._rig.nearness(part, pose))

    def photograph(self, camera: int, pose: Pose) -> Image:
        return self._rig.image(self._parts[camera], pose)[..., :3]

    def _print(self, world: World, sign: Sign) -> Print:
        card, *relief = sign_patches(sign, world.protos, self._rig.conditions)
        name = sign.symbol if sign.kind == "letter" else f"target_{sign.code}"
        texture = card.material.texture
        shape = np.ones((1, 1), bool) if texture is None else texture[..., 3] > 0
        flat = Print.of(name if sign.code else f"fake_{world.noun_for(sign)}", card.corners, shape)
        heights_m = ((patch.corners - flat.centre_m) @ flat.normal for patch in relief)
        return replace(flat, relief_m=max((h.max(initial=0) for h in heights_m), default=0.0))


@lru_cache(maxsize=1)
def _places_m(world: World, radius_m: float) -> Floats:
    """Return the places that the robot can drive to from the start, by flood fill."""
    corner_xz = np.array(world.bounds.min_xz)
    per_tile = round(TILE_M / _CELL_M)
    has_floor = np.reshape([tile.floor and not tile.hole for tile in world.tiles], (-1, world.rows))
    free = has_floor.T.repeat(per_tile, axis=0).repeat(per_tile, axis=1).astype(np.uint8)
    sides = [outline(s, y_m) for s in world.solids if s.collides for y_m in _OUTLINES_Y_M]
    cells = np.rint((np.concatenate([np.empty((0, 2, 2)), *sides]) - corner_xz) / _CELL_M)
    cv2.polylines(free, list(cells.astype(np.int32)), False, (0,), round(2 * radius_m / _CELL_M))
    start_xz = np.array([world.start.x, world.start.z])
    _, rooms = cv2.connectedComponents(free, connectivity=4)
    room = rooms[tuple(np.rint((start_xz - corner_xz) / _CELL_M).astype(int)[::-1])]
    cells_xz = np.argwhere((rooms == room) & (free > 0))[:, ::-1]
    x_m, z_m = np.vstack((start_xz, corner_xz + cells_xz * _CELL_M)).T
    return np.column_stack((x_m, -z_m, np.zeros_like(x_m)))

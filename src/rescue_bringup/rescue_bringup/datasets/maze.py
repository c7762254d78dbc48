"""Frames from a Maze field, with the simulator's bent lens, glare, shadows and grain."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from rescue_core.geometry import Floats, Mask
from rescue_core.maze.robot import MazeRobot
from rescue_core.maze.robot_file import load_maze_robot
from rescue_perception.detection import Image
from rescue_perception.letters.names import ascii_name
from rescue_sim.engine.pose import Pose
from rescue_sim.engine.scene import Scene
from rescue_sim.maze.camera import Camera
from rescue_sim.maze.conditions import Conditions
from rescue_sim.maze.field import Field, Sign
from rescue_sim.maze.lighting import Lighting
from rescue_sim.maze.scenery import Scenery

from .labels import Depths, Print
from .studio import Studio

_TARGETS = ("target_unharmed", "target_stable", "target_harmed")  # by their kits
_PLACES_A_TILE = 40
_LEAST_INK_CONTRAST = 25  # levels, in any colour
_LEAST_MARGIN_M = 0.005


class MazeStudio(Studio):
    reach_m = 0.5
    least_px = 10

    def __init__(
        self, world: Field, robot: MazeRobot, seed: int, rough: bool, fixed: Mapping[str, Any]
    ) -> None:
        world.check_buildable()
        conditions = Conditions(seed, rough, **fixed).on(world)
        field, self._random = conditions.build(world), np.random.default_rng(seed)
        scenery, lighting = Scenery(field, conditions), Lighting(conditions)
        scene = Scene(scenery.patches, lighting.light)
        self._cameras = [
            Camera(mount, scene, lighting, conditions, index)
            for index, mount in enumerate(robot.cameras)
        ]
        self._game_s = field.game_time_s
        self.cameras = [mount.pinhole for mount in robot.cameras]
        self.prints = [
            Print.of(_class_of(sign), patch.corners, _inked(patch.material.texture))
            for sign, patch in scenery.sign_patches.items()
        ]
        self.places_m = _places_m(field, robot, self._random)

    @staticmethod
    def classes(world: Field) -> list[str]:
        victims = [ascii_name(symbol).lower() for symbol in world.season.victim_kits]
        return [*victims, *_TARGETS[::-1], "fake_face", "fake_letter", "fake_target"]

    @staticmethod
    def read_robot(path: Path) -> MazeRobot:
        return load_maze_robot(path)

    def depths(self, camera: int, pose: Pose) -> Depths:
        return Depths(*self._cameras[camera].survey(pose))

    def photograph(self, camera: int, pose: Pose) -> Image:
        at_rest, time_s = np.zeros(3), self._random.uniform(0, self._game_s)
        return self._cameras[camera].photograph(pose, at_rest, at_rest, time_s)


def _class_of(sign: Sign) -> str:
    if sign.kits is None:
        return f"fake_{sign.kind}"
    return _TARGETS[sign.kits] if sign.kind == "target" else ascii_name(sign.symbol).lower()


def _inked(texture: Any) -> Mask:
    """The paper is as white as the wall, so the sign is the convex hull of its ink."""
    is_ink = abs(texture.astype(int) - texture[0, 0]).max(axis=2) > _LEAST_INK_CONTRAST
    hull = cv2.convexHull(np.argwhere(is_ink)[:, ::-1].astype(np.int32))
    return np.asarray(cv2.fillConvexPoly(np.zeros(is_ink.shape, np.uint8), hull, (1,)) > 0)


def _places_m(field: Field, robot: MazeRobot, random: np.random.Generator) -> Floats:
    """Return places on the level, empty tiles, at which the robot has room to turn."""
    tiles = [
        tile
        for tile in field.tiles.values()
        if tile is field.start
        or (tile in field.reachable and not (tile.slope_kind or tile.obstacle))
    ]
    face_m = (field.sizes.tile_m - field.sizes.wall_m) / 2
    play_m = max(face_m - robot.body.sweep_radius_m, _LEAST_MARGIN_M)
    places_m = np.repeat([(*tile.centre_m, tile.height_m) for tile in tiles], _PLACES_A_TILE, 0)
    places_m[:, :2] += random.uniform(-play_m, play_m, (len(places_m), 2))
    return places_m

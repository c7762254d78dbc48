"""A straight corridor in the simulator, in which to hang signs and stand a robot.

It runs along the map's x axis. The north wall's face is at y = 0, so the robot stands at y < 0.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np
from scipy.spatial.transform import Rotation

from rescue_bringup.paths import config_dir
from rescue_core.erebus.camera import cameras_of
from rescue_core.erebus.robot import PartKind, RobotDesign
from rescue_core.erebus.rules import FACE_CODES
from rescue_core.erebus.tokens import View
from rescue_core.geometry import Floats, Pose, unit_vector
from rescue_core.scan import Scan
from rescue_drivers.erebus.sensors import scans_of
from rescue_perception.detection import Image
from rescue_sim.engine.pose import Pose as SimPose
from rescue_sim.erebus.conditions import EREBUS, Conditions
from rescue_sim.erebus.sensors import SensorRig
from rescue_sim.erebus.worlds.loader import load_world
from rescue_sim.erebus.worlds.model import LETTER_CODES, Sign, World
from rescue_sim.erebus.worlds.signs import target_code
from rescue_sim.erebus.worlds.solids import WALL_COLOUR, Box, Solid

WIDTH_M = 0.11
_LENGTH_M = 1.2
_WALL_M = 0.01
_FLOOR_COLOUR = (0.635, 0.635, 0.635)
_CLEARANCE_M = 0.038
_AIM_SPREAD_RAD = 0.05
_MOST_TRIES = 1000


def hang(
    symbol: str,
    x_m: float = 0.0,
    y_m: float = 0.0,
    facing_rad: float = -math.pi / 2,
    roll_rad: float = 0.0,
    raised: bool = False,
) -> Sign:
    """Return a letter ("phi"), a face ("sad") or a target (five of KRYGB) at a map position."""
    codes = LETTER_CODES | FACE_CODES
    kind: Literal["letter", "target"] = "letter" if symbol in codes else "target"
    code = target_code(symbol) if kind == "target" else "" if raised else codes[symbol]
    rotation = Rotation.from_euler("YZ", [facing_rad - math.pi / 2, roll_rad]).as_matrix()
    return Sign(symbol, kind, symbol, code, 0, (x_m, 0.0, -y_m), rotation)


class Corridor:
    def __init__(
        self,
        design: RobotDesign,
        signs: Sequence[Sign],
        conditions: Conditions = EREBUS,
        protos: Path | None = None,
        solids: Sequence[Solid] = (),
        seed: int = 0,
        width_m: float = WIDTH_M,
    ) -> None:
        floor = Box(
            surface="floor", colour=_FLOOR_COLOUR, centre=(0, -0.034, 0), size_m=(2, 0.008, 2)
        )
        size_m = (_LENGTH_M, 0.06, _WALL_M)
        walls = [
            Box(surface="wall", colour=WALL_COLOUR, centre=(0, 0, z_m), size_m=size_m)
            for z_m in (-_WALL_M / 2, width_m + _WALL_M / 2)
        ]
        world = replace(
            any_world(),
            solids=(floor, *walls, *solids),
            tokens=tuple(signs),
            fakes=(),
            protos=protos,
        )
        self.design = design
        self._width_m = width_m
        self.cameras = cameras_of(design)
        self.rig = SensorRig(world, design, conditions, seed)

    def frames(self, pose: Pose) -> list[Image]:
        parts = self.design.of_kind(PartKind.CAMERA)
        return [self.rig.image(part, SimPose.on_floor(*pose))[..., :3].copy() for part in parts]

    def layers_m(self, pose: Pose) -> Floats:
        return self.rig.ranges(self.design.of_kind(PartKind.LIDAR)[0], SimPose.on_floor(*pose))

    def scan(self, pose: Pose) -> Scan:
        lidar = self.design.of_kind(PartKind.LIDAR)[0]
        layers_m = self.layers_m(pose)
        return scans_of(lidar, layers_m.ravel().tolist(), layers_m.shape[1])[0]

    def aim(self, view: View, random: np.random.Generator, x_m: float = 0.0) -> Pose:
        """Return a random pose in the corridor that gives some camera this view of the wall."""
        for _ in range(_MOST_TRIES):
            camera = self.cameras[random.integers(len(self.cameras))]
            angle_rad = random.uniform(view.min_angle_rad, view.max_angle_rad)
            sight_rad = math.pi / 2 + angle_rad * random.choice((-1, 1))
            lens_m = -unit_vector(sight_rad) * random.uniform(view.min_range_m, view.max_range_m)
            yaw_rad = sight_rad - camera.heading_rad + random.normal(0, _AIM_SPREAD_RAD)
            east_m, north_m = lens_m - Pose(0, 0, yaw_rad).to_map(camera.position_m[:2])
            if _CLEARANCE_M < -north_m < self._width_m - _CLEARANCE_M:
                return Pose(x_m + east_m, north_m, yaw_rad)
        raise ValueError(f"no pose in the corridor gives {view}")


@cache
def any_world() -> World:
    """Only its solids and signs reach the sensors, and both are replaced."""
    return load_world(config_dir() / "worlds" / "builtin.wbt")

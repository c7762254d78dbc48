"""A practice room with no referee, and hands that do what `doctor` and `calibrate` ask for.

. . V . |_|     V: a victim on the wall     |_|: a passage
. S . . .       S: the start                B: a box to stand the robot on
. . . B .
. . . R .       R: the foot of a ramp
k s b r .       black, silver, blue and red
"""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from rescue_core.maze.robot import CameraMount, MazeRobot, Motor, Tof

from ..engine.physics import Collider
from ..engine.pose import Pose
from ..engine.shading import Bytes
from .drive import Drive
from .export import COLOURS, field_from_export
from .field import HALF_WALL_M, SLAB_M, TILE_M, WALL_HEIGHT_M, Cell, Field
from .history import Moment
from .match import MazeMatch
from .seasons import SEASON_2027

_SIZE = 5
_START, _VICTIM, _PASSAGE, _CORNER = (1, 1), (2, 0), (4, 0), (0, 0)
_BOX, _RAMP = (3, 2), (3, 3)  # the wheels feel these two, but no sensor sees them
_RAMP_DEG = 20
_FLOORS: dict[str, tuple[int, int]] = {
    colour: (column, _SIZE - 1) for column, colour in enumerate(COLOURS.values())
}
_USUAL = {"tile_m": TILE_M, "wall_m": 2 * HALF_WALL_M, "wall_height_m": WALL_HEIGHT_M}
_USUAL |= {"switch_glitch_s": math.inf}
_WHEELS_UP_M, _CARD_M = 0.02, 0.05
_COVERED_SHARE = 0.05  # of the light, which gets past a hand
_FLICK_S = 0.5, 0.9  # when the switch goes on and off, from now
_LEAST_TURN_RAD = 0.5


class Workbench(MazeMatch):
    """The sensors and motors have the same faults as in a match."""

    def __init__(
        self, robot: MazeRobot, seed: int = 0, fixed: Mapping[str, Any] | None = None
    ) -> None:
        self._held: Pose | None = None
        self._switched_on_s = math.inf, math.inf
        self._covered: Tof | CameraMount | None = None
        super().__init__(_room(), robot, seed, False, {**_USUAL, **(fixed or {})})
        colliders = [*self.scenery.colliders, self._box(), self._ramp()]
        self._drive = Drive(robot, colliders, self.conditions)
        self.stand_on("white")

    @property
    def ended(self) -> bool:
        return False

    @property
    def running(self) -> bool:
        return self._switched_on_s[0] <= self.time_s < self._switched_on_s[1]

    @property
    def is_lit(self) -> bool:
        return self._lit

    @property
    def passage_m(self) -> float:
        return self.field.sizes.tile_m - self.field.sizes.wall_m

    def turn_switch(self, on: bool) -> None:
        self._switched_on_s = self.time_s if on else math.inf, math.inf

    def flick_switch(self) -> None:
        self._switched_on_s = self.time_s + _FLICK_S[0], self.time_s + _FLICK_S[1]

    def stand_on(self, colour: str, yaw_deg: float = 0) -> None:
        """White is the start, which has free floor all round it."""
        self._place(_FLOORS.get(colour, _START), yaw_deg)

    def put_on_box(self) -> None:
        self._place(_BOX, 0, z_m=_WHEELS_UP_M)

    def stand_at_ramp(self) -> None:
        """The front wheels touch it."""
        drive = self.robot.drive
        reach_m = drive.wheel_radius_m * math.tan(math.radians(_RAMP_DEG) / 2)
        self._place(_RAMP, 0, x_m=-max(motor.x_m for motor in drive.motors) - reach_m)

    def lift_nose(self, angle_deg: float) -> None:
        lift = Rotation.from_euler("y", -angle_deg, degrees=True).as_matrix()
        self._held = self._drive.pose.carry(np.array([0, 0, self.robot.body.length_m / 2]), lift)

    def push_in_passage(self, free_side_deg: float) -> None:
        """Press the opposite side of the robot against one wall."""
        body = self.robot.body
        across_m = body.width_m if free_side_deg % 180 else body.length_m
        self._place(_PASSAGE, -free_side_deg, x_m=(across_m - self.passage_m) / 2)

    def face_bare_wall(self, camera_yaw_deg: float) -> None:
        self._place(_PASSAGE, -camera_yaw_deg)

    def face_lone_wall(self) -> None:
        self._place(_VICTIM, 90, y_m=-_CARD_M)

    def face_victim(self, camera_yaw_deg: float, short_m: float = 0.0) -> None:
        """Stand so far before the place at which a camera on that side faces the victim."""
        x_m = self.scenery.sign_positions_m[self.field.signs[0]][0] - self._centre_m(_VICTIM)[0]
        ahead = math.copysign(1, camera_yaw_deg)
        self._place(_VICTIM, 90 - 90 * ahead, x_m=x_m - ahead * short_m)

    def point_into_corner(self, end_deg: float, gap_m: float) -> None:
        """Point the front (0) or the back (180) of the robot at a corner, clear of both walls."""
        body = self.robot.body
        inward_m = (body.length_m + body.width_m) / math.sqrt(8) + gap_m - self.passage_m / 2
        self._place(_CORNER, 135 - end_deg, inward_m, -inward_m)

    def stand_before_black(self, gap_m: float) -> None:
        """The gap is from the floor sensor to the tile's edge."""
        y_m = self.field.sizes.tile_m / 2 + gap_m + self.robot.colour.x_m
        self._place(_FLOORS["black"], -90, y_m=y_m)

    def cover(self, sensor: Tof | CameraMount | None) -> None:
        """Hold a card before this one alone."""
        self._covered = sensor

    def mark(self) -> None:
        """Remember where the robot and its wheels stand, for the questions that follow."""
        self._mark, self._marked_rad = self._drive.pose, self._drive.wheel_angles_rad

    def metres_from_mark(self) -> float:
        return math.dist(self.pose.position_m, self._mark.position_m)

    def wheel_direction(self, motor: Motor) -> int:
        """Return 1 if the wheel has turned forward since the mark, -1 if backward, or else 0."""
        index = self.robot.drive.motors.index(motor)
        turn_rad = self.wheel_angle_rad(index) - self._marked_rad[index]
        return int(math.copysign(1, turn_rad)) if abs(turn_rad) > _LEAST_TURN_RAD else 0

    def kit_sides(self) -> list[str]:
        lefts_m = (
            (kit_m - self.pose.position_m) @ self.pose.rotation[:, 1] for kit_m in self.kits_m
        )
        return ["left" if left_m > 0 else "right" for left_m in lefts_m]

    def range_m(self, tof: int) -> float:
        return _CARD_M if self.robot.tofs[tof] == self._covered else super().range_m(tof)

    def image(self, camera: int) -> Bytes:
        share = _COVERED_SHARE if self.robot.cameras[camera] == self._covered else 1
        return (super().image(camera) * share).astype(np.uint8)

    def _place(
        self, tile: tuple[int, int], yaw_deg: float, x_m: float = 0, y_m: float = 0, z_m: float = 0
    ) -> None:
        centre_x_m, centre_y_m = self._centre_m(tile)
        pose = Pose.on_floor(centre_x_m + x_m, centre_y_m + y_m, math.radians(yaw_deg), z_m)
        self._held = self._covered = None
        self._drive.place(pose)
        self.mark()

    def _centre_m(self, tile: tuple[int, int]) -> tuple[float, float]:
        return self.field.tiles[Cell(*tile, 0)].centre_m

    def _box(self) -> Collider:
        """It fits between the wheels."""
        body, drive = self.robot.body, self.robot.drive
        width_m = 0.8 * (drive.track_m - drive.wheel_width_m)
        size_m = np.array([body.length_m, width_m, body.clearance_m + _WHEELS_UP_M])
        return Collider("box", Pose.on_floor(*self._centre_m(_BOX), 0, size_m[2] / 2), size_m)

    def _ramp(self) -> Collider:
        size_m = np.array([TILE_M, TILE_M, SLAB_M])
        slope = Rotation.from_euler("y", -_RAMP_DEG, degrees=True).as_matrix()
        foot = Pose(np.array([*self._centre_m(_RAMP), 0]), slope)
        return Collider("box", foot.carry(size_m * (0.5, 0, -0.5), np.eye(3)), size_m)

    def _moment(self) -> Moment:
        moment = super()._moment()
        return moment._replace(pose=self._held) if self._held else moment

    def _judge(self) -> None:
        """There is no referee."""


def _room() -> Field:
    def key(column: float, row: float) -> str:
        return f"{2 * column + 1:.0f},{2 * row + 1:.0f},0"

    rim = [(along, edge) for along in range(_SIZE) for edge in (-0.5, _SIZE - 0.5)]
    walls = [*rim, *(place[::-1] for place in rim), (_PASSAGE[0] - 0.5, _PASSAGE[1])]
    cells: dict[str, Any] = {key(*wall): {"isWall": True} for wall in walls}
    cells |= {key(*_FLOORS[colour]): {"tile": {flag: True}} for flag, colour in COLOURS.items()}
    cells[key(*_VICTIM)] = {"tile": {"victims": {"top": "PHI"}}}
    start = {"x": 2 * _START[0] + 1, "y": 2 * _START[1] + 1, "z": 0}
    export = {"width": _SIZE, "length": _SIZE, "startTile": start, "cells": cells}
    return field_from_export(export, Path("workbench"), SEASON_2027)

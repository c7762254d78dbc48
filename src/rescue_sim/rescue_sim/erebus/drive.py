"""The robot on the move: wheel commands in, and a record of its motion, tick by tick, out."""

import math
from typing import NamedTuple

from rescue_core.robot_design import MAX_WHEEL_SPEED_RAD_S, PartKind, RobotDesign

from ..engine.physics import Motion, Physics
from .body import REACH_M, robot_mjcf
from .conditions import Conditions
from .frames import pose_of
from .scenery import solid_colliders
from .webots.controller.session import TICK_MS
from .worlds.model import Placement, World

TICK_S = TICK_MS / 1000
_POSITION_GAIN_HZ = 10.0  # Webots' default for a motor that is sent to a position


class Command(NamedTuple):
    """A motor's orders. Like Webots, it starts out holding position 0, with full speed allowed."""

    position_rad: float = 0.0
    speed_rad_s: float = MAX_WHEEL_SPEED_RAD_S

    def speed_at(self, angle_rad: float) -> float:
        """Return the speed at which a wheel at this angle turns."""
        limit = min(abs(self.speed_rad_s), MAX_WHEEL_SPEED_RAD_S)
        if math.isinf(self.position_rad):
            return math.copysign(limit, self.speed_rad_s)
        return min(max(_POSITION_GAIN_HZ * (self.position_rad - angle_rad), -limit), limit)


class Moment(NamedTuple):
    """The truth at one tick."""

    motion: Motion
    wheel_angles_rad: tuple[float, ...]


class Drive:
    """Turns the wheels and moves the robot. The motors never stall: a blocked robot skids."""

    def __init__(self, world: World, design: RobotDesign, conditions: Conditions) -> None:
        wheels = design.of_kind(PartKind.WHEEL)
        colliders = [collider for solid in world.solids for collider in solid_colliders(solid)]
        self._physics = Physics(robot_mjcf(design, conditions.wall_friction), REACH_M, colliders)
        self._physics.place(pose_of(world.start))
        self._conditions = conditions
        self._forward_signs = [math.copysign(1.0, wheel.axle[1]) for wheel in wheels]
        self._obeyed = self._queued = [Command()] * len(wheels)
        self.history = [Moment(self._physics.motion, (0.0,) * len(wheels))]
        self.relocations: set[int] = set()  # the ticks after which it was lifted

    @property
    def tick(self) -> int:
        """How many ticks have passed."""
        return len(self.history) - 1

    def accept(self, latest: list[Command]) -> None:
        """Hand each motor its orders, as happens when the controller calls `step`."""
        self._obeyed = self._queued if self._conditions.delayed_motors else latest
        self._queued = latest

    def relocate(self, placement: Placement) -> None:
        """Lift the robot to another place. Its motors keep their orders."""
        self._physics.place(pose_of(placement))
        self.relocations.add(self.tick)

    def advance(self) -> None:
        """Move on by one tick."""
        angles = self.history[-1].wheel_angles_rad
        speeds = [order.speed_at(angle) for order, angle in zip(self._obeyed, angles, strict=True)]
        self._physics.step(self._with_slip(speeds), TICK_S)
        angles = tuple(angle + speed * TICK_S for angle, speed in zip(angles, speeds, strict=True))
        self.history.append(Moment(self._physics.motion, angles))

    def _with_slip(self, speeds: list[float]) -> list[float]:
        """Scale the part that the wheels share, and the part by which they differ."""
        speed_gain, turn_gain = self._conditions.speed_gain, self._conditions.turn_gain
        if speed_gain == turn_gain == 1.0:
            return speeds
        wheels = list(zip(speeds, self._forward_signs, strict=True))
        shared = sum(speed * sign / len(wheels) for speed, sign in wheels)
        return [
            speed_gain * shared * sign + turn_gain * (speed - shared * sign)
            for speed, sign in wheels
        ]

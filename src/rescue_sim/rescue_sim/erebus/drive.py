"""The robot on the move: wheel commands in, and a record of its motion, tick by tick, out."""

import math
import operator
from typing import NamedTuple

from rescue_core.erebus.robot import (
    MAX_WHEEL_SPEED_RAD_S,
    WHEEL_RADIUS_M,
    Part,
    PartKind,
    RobotDesign,
)

from ..engine.physics import Motion, Physics
from .body import REACH_M, YAW_ROTOR_KG_M2, robot_mjcf
from .conditions import Conditions
from .frames import pose_of
from .scenery import solid_colliders
from .webots.controller.session import TICK_MS
from .worlds.model import Placement, World

TICK_S = TICK_MS / 1000
_POSITION_GAIN_HZ = 10.0  # Webots' default for a motor that is sent to a position
# Webots' wheels turn the robot by their outer rims, as if this much further apart.
_RIMS_M = 0.00485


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
        self._track_m = _track_m(wheels)
        self._holds_heading = bool(self._track_m) and not conditions.wall_friction
        mjcf = robot_mjcf(design, conditions.wall_friction, self._holds_heading)
        self._physics = Physics(mjcf, REACH_M, colliders, YAW_ROTOR_KG_M2 * self._holds_heading)
        rim_gain = abs(self._track_m) / (abs(self._track_m) + _RIMS_M) if self._track_m else 1.0
        self._turn_gain = conditions.turn_gain * rim_gain
        self._physics.place(pose_of(world.start))
        self._conditions = conditions
        self._forward_signs = [math.copysign(1.0, wheel.axle[1]) for wheel in wheels]
        self._obeyed = self._queued = [Command()] * len(wheels)
        self._speeds: list[float] | None = None
        self._controls: list[float] = []  # that give those speeds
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
        angles = self.history[-1].wheel_angles_rad
        speeds = list(map(Command.speed_at, self._obeyed, angles))
        if speeds != self._speeds:
            self._speeds, self._controls = speeds, self._with_slip(speeds)
            if self._holds_heading:
                first, second = map(operator.mul, self._controls, self._forward_signs)
                self._controls.append((second - first) * WHEEL_RADIUS_M / self._track_m)
        self._physics.step(self._controls, TICK_S)
        angles = tuple(angle + speed * TICK_S for angle, speed in zip(angles, speeds, strict=True))
        self.history.append(Moment(self._physics.motion, angles))

    def _with_slip(self, speeds: list[float]) -> list[float]:
        """Scale the part that the wheels share, and the part by which they differ."""
        speed_gain, turn_gain = self._conditions.speed_gain, self._turn_gain
        wheels = list(zip(speeds, self._forward_signs, strict=True))
        shared = sum(speed * sign / len(wheels) for speed, sign in wheels)
        return [
            speed_gain * shared * sign + turn_gain * (speed - shared * sign)
            for speed, sign in wheels
        ]


def _track_m(wheels: list[Part]) -> float:
    """Return how far left of the second wheel the first is; 0 unless two share one axle."""
    if len(wheels) != 2 or any(abs(wheel.axle[1]) < 0.99 for wheel in wheels):
        return 0.0
    ahead_m, left_m, up_m = (wheels[0].position_m - wheels[1].position_m).tolist()
    on_floor = wheels[0].position_m[2] < WHEEL_RADIUS_M + 0.0005
    return left_m if on_floor and math.hypot(ahead_m, up_m) < 0.001 else 0.0

"""One robot among fixed shapes, moved by MuJoCo.

MuJoCo's cost grows with every shape in its model. So the field is cut into square districts, each
with a small model of its own, and the robot is handed from one to the next.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import mujoco
import numpy as np

from .pose import Array, Pose

_DISTRICT_RADII = 4  # a district's side, in robot radii
_AT_REST = 1e-5  # in m/s and rad/s
_STEPS_TO_SLEEP = 3
_YAW = 5  # among the free joint's degrees of freedom
_SHAPES = {
    "box": mujoco.mjtGeom.mjGEOM_BOX,
    "cylinder": mujoco.mjtGeom.mjGEOM_CYLINDER,
    "ellipsoid": mujoco.mjtGeom.mjGEOM_ELLIPSOID,
}


class Collider(NamedTuple):
    """A fixed shape that fills a box. A cylinder's axis is its own z."""

    shape: Literal["box", "cylinder", "ellipsoid"]
    pose: Pose
    size_m: Array


@dataclass(frozen=True, eq=False)
class Motion:
    """The robot's state at one instant, in the world's frame."""

    position_m: Array
    quaternion_wxyz: Array
    velocity_m_s: Array
    spin_rad_s: Array

    @cached_property
    def pose(self) -> Pose:
        rotation = np.empty(9)
        mujoco.mju_quat2Mat(rotation, self.quaternion_wxyz)
        return Pose(self.position_m, rotation.reshape(3, 3))

    def velocity_at(self, lever_m: Array) -> Array:
        """Return the velocity of the robot's point that lies `lever_m` from its origin."""
        swing_m_s = np.empty(3)
        mujoco.mju_cross(swing_m_s, self.spin_rad_s, lever_m)
        return self.velocity_m_s + swing_m_s


class Physics:
    """Moves the robot in `robot_mjcf`, whose first joint is free and which fits in `radius_m`.

    `yaw_rotor_kg_m2` adds to its inertia about its own z alone, which MJCF cannot say.
    """

    def __init__(
        self,
        robot_mjcf: str,
        radius_m: float,
        colliders: Sequence[Collider],
        yaw_rotor_kg_m2: float = 0.0,
    ) -> None:
        self._yaw_rotor_kg_m2 = yaw_rotor_kg_m2
        self._robot_mjcf = robot_mjcf
        self._radius_m = radius_m
        self._side_m = _DISTRICT_RADII * radius_m
        self._colliders = colliders = [c for c in colliders if c.size_m.min() > 0.0]
        self._centres_m = np.reshape([c.pose.position_m[:2] for c in colliders], (-1, 2))
        reaches_m = [np.abs(c.pose.rotation[:2]) @ c.size_m / 2 for c in colliders]
        self._reaches_m = np.reshape(reaches_m, (-1, 2))
        self._models: dict[tuple[int, int], mujoco.MjModel] = {}
        self.place(Pose.on_floor(0.0, 0.0, 0.0))

    def place(self, pose: Pose) -> None:
        """Put the robot down, at rest."""
        self._enter(self._district_at(pose.position_m))
        self._data.qpos[:3] = pose.position_m
        self._data.qpos[3:7] = _quaternion(pose.rotation)
        self._still_steps = 0
        self.motion = self._read_motion()

    def step(self, controls: Sequence[float], duration_s: float) -> None:
        """Advance `motion`. A robot at rest with idle motors sleeps, and keeps the same object."""
        idle = not any(controls)
        if idle and self._still_steps >= _STEPS_TO_SLEEP:
            return
        self._data.ctrl[:] = controls
        mujoco.mj_step(self._model, self._data, round(duration_s / self._timestep_s))
        still = idle and np.abs(self._data.qvel).max() < _AT_REST
        self._still_steps = self._still_steps + 1 if still else 0
        self.motion = self._read_motion()
        district = self._district_at(self.motion.position_m)
        if district != self._district:
            old = self._data
            self._enter(district)
            self._data.qpos, self._data.qvel = old.qpos, old.qvel
            self._data.qacc_warmstart = old.qacc_warmstart

    @property
    def joint_positions(self) -> Array:
        """Of every joint after the free one, since the robot was last put down."""
        return np.array(self._data.qpos[7:])

    def _read_motion(self) -> Motion:
        place, speeds, spin = self._data.qpos.copy(), self._data.qvel.copy(), np.empty(3)
        mujoco.mju_rotVecQuat(spin, speeds[3:6], place[3:7])
        return Motion(place[:3], place[3:7], speeds[:3], spin)

    def _district_at(self, position_m: Array) -> tuple[int, int]:
        x_m, y_m, _ = position_m.tolist()
        return math.floor(x_m / self._side_m), math.floor(y_m / self._side_m)

    def _enter(self, district: tuple[int, int]) -> None:
        if district not in self._models:
            self._models[district] = self._build(district)
        self._district, self._model = district, self._models[district]
        self._data = mujoco.MjData(self._model)
        self._timestep_s = self._model.opt.timestep

    def _build(self, district: tuple[int, int]) -> mujoco.MjModel:
        middle_m = (np.array(district) + 0.5) * self._side_m
        gaps_m = np.abs(self._centres_m - middle_m) - self._reaches_m - self._side_m / 2
        spec = mujoco.MjSpec.from_string(self._robot_mjcf)
        for index in np.flatnonzero(gaps_m.max(axis=1) < self._radius_m).tolist():
            shape, pose, size_m = self._colliders[index]
            spec.worldbody.add_geom(
                type=_SHAPES[shape],
                pos=pose.position_m,
                quat=_quaternion(pose.rotation),
                size=size_m[[0, 2, 1] if shape == "cylinder" else [0, 1, 2]] / 2,
            )
        model = spec.compile()
        model.dof_armature[_YAW] += self._yaw_rotor_kg_m2
        return model


def _quaternion(rotation: Array) -> Array:
    quaternion = np.empty(4)
    mujoco.mju_mat2Quat(quaternion, rotation.ravel())
    return quaternion

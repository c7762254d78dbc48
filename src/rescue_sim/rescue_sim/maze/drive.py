"""The robot on the move: motor duties in, and its true motion out."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from rescue_core.maze.robot import MazeRobot

from ..engine.physics import Collider, Physics
from ..engine.pose import Array, Pose
from .chassis import FRICTION_SHARE, TIMESTEP_S, robot_mjcf
from .conditions import Conditions

RATED_V = 12.0

_FRICTION_SHARES = (FRICTION_SHARE, 0.12)  # of every motor but the stiffest
_WHEEL_SPREAD = 0.003
_OFF_CENTRE_M = 0.003
_FULL_V = 12.4  # three lithium cells
_SAG_V = 0.4  # with every motor at full duty
_DRAIN_V_S = 0.0015


class Drive:
    """No two motors or wheels are quite alike, and the weight is never quite in the middle."""

    def __init__(
        self, robot: MazeRobot, colliders: Sequence[Collider], conditions: Conditions
    ) -> None:
        random, count = conditions.random("drive"), len(robot.drive.motors)
        wear = random.normal(1, _WHEEL_SPREAD * conditions.noise, count)
        off_centre_m = random.normal(0, _OFF_CENTRE_M * conditions.noise, 2)
        radii_m = wear * robot.drive.wheel_radius_m
        motors, least_duty = conditions.random_for("motors"), conditions.value("least_duty")
        strengths = 1 + conditions.value("motor_spread") * motors.uniform(-1, 1, count)
        least_duties = np.minimum(motors.uniform(*_FRICTION_SHARES, count), least_duty)
        least_duties[motors.integers(count)] = least_duty
        frictions, grip = (least_duties * strengths).tolist(), conditions.value("grip")
        mjcf = robot_mjcf(robot, grip, radii_m.tolist(), off_centre_m.tolist(), frictions)
        reach_m = robot.body.sweep_radius_m + robot.body.height_m / 4
        self._physics = Physics(mjcf, reach_m, colliders)
        self._strengths = (strengths / [motor.trim for motor in robot.drive.motors]).tolist()
        self._earlier_angles_rad = np.zeros(count)
        self._time_s, self._steps = 0.0, 0
        self._delay_s = conditions.value("motor_delay_s")
        self.duties = [0.0] * count  # as they are asked for
        self._orders = deque([(0, list(self.duties))])  # and from which physics step each holds
        self.acceleration_m_s2 = np.zeros(3)

    @property
    def pose(self) -> Pose:
        return self._physics.motion.pose

    @property
    def spin_rad_s(self) -> Array:
        return self._physics.motion.spin_rad_s

    @property
    def velocity_m_s(self) -> Array:
        return self._physics.motion.velocity_m_s

    @property
    def wheel_angles_rad(self) -> Array:
        return self._earlier_angles_rad + self._physics.joint_positions[: len(self.duties)]

    @property
    def battery_v(self) -> float:
        load = sum(map(abs, self._orders[0][1])) / len(self.duties)
        return _FULL_V - _DRAIN_V_S * self._time_s - _SAG_V * load

    def place(self, pose: Pose) -> None:
        self._earlier_angles_rad = self.wheel_angles_rad
        self._physics.place(pose)
        self.acceleration_m_s2 = np.zeros(3)

    def advance(self, duration_s: float) -> None:
        """Move by whole physics steps, and keep what is left over for the next call."""
        if self.duties != self._orders[-1][1]:
            due_step = round((self._time_s + self._delay_s) / TIMESTEP_S)
            self._orders.append((due_step, list(self.duties)))
        self._time_s += duration_s
        first_step, last_step = self._steps, int(self._time_s / TIMESTEP_S + 1e-6)
        before_m_s = self.velocity_m_s
        while len(self._orders) > 1 and self._orders[1][0] <= last_step:
            self._run_to(self._orders[1][0])
            self._orders.popleft()
        self._run_to(last_step)
        if run_s := (last_step - first_step) * TIMESTEP_S:
            self.acceleration_m_s2 = (self.velocity_m_s - before_m_s) / run_s

    def _run_to(self, step: int) -> None:
        if step > self._steps:
            supply = self.battery_v / RATED_V
            pairs = zip(self._orders[0][1], self._strengths, strict=True)
            controls = [duty * strength * supply for duty, strength in pairs]
            self._physics.step(controls, (step - self._steps) * TIMESTEP_S)
            self._steps = step

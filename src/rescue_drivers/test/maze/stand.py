"""A test stand for the Maze drivers. The workshop's tests use it too."""

import math
from contextlib import ExitStack
from types import SimpleNamespace

import numpy as np
import pytest

from rescue_bringup.evaluation.maze.compose import simulated_hardware
from rescue_bringup.paths import config_dir
from rescue_core.maze.robot_file import load_maze_robot
from rescue_sim.maze.conditions import Conditions

TICK_S = 0.05


class Stand:
    """A robot on a test stand: its wheels spin freely, and a test sets what its sensors meet."""

    LAG_S = 0.04
    DEAD_BAND = 0.08

    def __init__(self, robot):
        motors = len(robot.drive.motors)
        self.top_rad_s = robot.drive.top_wheel_rad_s
        self.duties, self.strengths = [0.0] * motors, [1.0] * motors
        self.speeds_rad_s, self.angles_rad = [0.0] * motors, [0.0] * motors
        self.ranges_m = [0.1 + 0.05 * index for index in range(len(robot.tofs))]
        self.light = (0.15, 0.16, 0.14, 0.45)
        self.attitude_rad, self.rates_rad_s = (0.0, 0.0, 0.0), (0.0, 0.0, 0.0)
        self.switch_on, self.battery_v, self.led = True, 12.0, False
        self.dispenser_rad, self.kits = [], []
        self.conditions = Conditions()
        self.time_s = self.last_driven_s = 0.0
        self._random = np.random.default_rng(0)

    def step(self, duration_s):
        self.time_s += duration_s
        if any(self.duties):
            self.last_driven_s = self.time_s
        decay = math.exp(-duration_s / self.LAG_S)
        for motor, duty in enumerate(self.duties):
            push = math.copysign(max(abs(duty or 0) - self.DEAD_BAND, 0), duty or 0)
            final = push * self.strengths[motor] * self.top_rad_s
            gap = self.speeds_rad_s[motor] - final
            self.angles_rad[motor] += final * duration_s + gap * self.LAG_S * (1 - decay)
            self.speeds_rad_s[motor] = final + gap * decay

    def set_duty(self, motor, duty):
        self.duties[motor] = duty

    def set_led(self, on):
        self.led = on

    def set_dispenser(self, angle_rad):
        self.dispenser_rad.append(angle_rad)

    def wheel_angle_rad(self, motor):
        return self.angles_rad[motor]

    def range_m(self, tof):
        return self.ranges_m[tof]

    def lidar_ranges_m(self, bearings_rad):
        """A room: its walls are 0.5 m ahead, 0.2 m to the left, and 1 m on the other sides."""
        cos, sin = np.cos(bearings_rad), np.sin(bearings_rad)
        return 1 / np.max([cos / 0.5, sin / 0.2, -cos, -sin], axis=0)

    def drop_kit(self, side):
        self.kits.append(side)

    def floor_light(self):
        return self.light

    def orientation(self):
        return self.attitude_rad

    def angular_velocity(self):
        return self.rates_rad_s

    def acceleration(self):
        return (0.0, 0.0, 9.81)

    def image(self, camera):
        return self._random.integers(0, 256, (120, 160, 3), np.uint8)


@pytest.fixture
def robot_file(request):
    return config_dir() / f"robots/{getattr(request, 'param', 'theseus')}.yaml"


@pytest.fixture
def robot(robot_file):
    return load_maze_robot(robot_file)


@pytest.fixture
def make_rig():
    """Put a robot on the stand, with register-level chips under the real libraries."""
    with ExitStack() as stack:

        def make(robot, registers=True):
            stand = Stand(robot)
            hardware, board = stack.enter_context(simulated_hardware(robot, stand, registers))

            def run(duration_s, each_tick):
                results = []
                for _ in range(round(duration_s / TICK_S)):
                    board.advance_to(board.now_s() + TICK_S)
                    results.append(each_tick())
                return results

            bus = board.i2c(robot.bus)
            return SimpleNamespace(stand=stand, hardware=hardware, board=board, bus=bus, run=run)

        yield make


@pytest.fixture
def rig(make_rig, robot):
    return make_rig(robot)

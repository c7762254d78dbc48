"""Drives the Maze's mapper through drawings of fields, with exact rays for its sensors."""

import math
from collections import deque
from pathlib import Path

import numpy as np

from rescue_core.geometry import wrap_angle
from rescue_core.maze.robot_file import load_maze_robot
from rescue_core.maze.tiles import SIDES, Floor, Tile
from rescue_mapping.maze.ekf import UNMEASURED
from rescue_mapping.maze.mapper import Mapper, Senses
from rescue_mapping.maze.odometry import Attitude

ROBOTS = Path(__file__).parents[4] / "config/robots"
FIELD = """
+-+-+-+-+
|   | | |
+ +-+ + +
|S      |
+-+-+-+-+
"""
SILVER = Tile(1, 0, 0)  # east of the start


def wall_boxes(drawing, tile_m=0.3, wall_m=0.02):
    """Return rows of left, bottom, right and top, with the S at the origin."""
    lines = drawing.strip().splitlines()
    ((row_0, column_0),) = [(r, line.index("S")) for r, line in enumerate(lines) if "S" in line]
    boxes = []
    for row, line in enumerate(lines):
        for column, mark in enumerate(line):
            if mark in "-|":
                centre = np.array([column - column_0, row_0 - row]) * tile_m / 2
                half = (np.array([tile_m, 0] if mark == "-" else [0, tile_m]) + wall_m) / 2
                boxes.append([*(centre - half), *(centre + half)])
    return np.array(boxes).reshape(-1, 4)


class Puppet:
    """Moves exactly as told. Its wheels count `slip` times too much."""

    def __init__(
        self,
        drawing=FIELD,
        name="theseus",
        folder="",
        slip=1.0,
        size=(0.3, 0.02),
        prior=UNMEASURED,
        mounting_rad=0.0,
    ):
        self.robot, self.folder = load_maze_robot(ROBOTS / f"{name}.yaml"), str(folder)
        self.boxes, self.slip, self.tile_m = wall_boxes(drawing, *size), slip, size[0]
        self.x = self.y = self.yaw = self.pitch = self.gyro_error = self.time_s = 0.0
        self.wheel_rad = self.lead_rad = 0.0  # the right wheels turn so much further forward
        self.is_on, self.mounting_rad = False, mounting_rad
        self.floors = {SILVER[:2]: Floor.SILVER}
        self.late_ticks, self.readings = 0, deque(maxlen=4)
        self.extra_m = np.zeros(len(self.robot.tofs))
        self.random = np.random.default_rng(0)
        self.mapper = Mapper(self.robot, self.folder, prior)
        self.switch(False)
        self.switch(True)

    def range_m(self, tof):
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        at = np.array(
            [self.x + cos * tof.x_m - sin * tof.y_m, self.y + sin * tof.x_m + cos * tof.y_m]
        )
        ray = np.array([math.cos(self.yaw + tof.yaw_rad), math.sin(self.yaw + tof.yaw_rad)]) + 1e-12
        slabs = (self.boxes.reshape(-1, 2, 2) - at) / ray
        near, far = slabs.min(axis=1).max(axis=1), slabs.max(axis=1).min(axis=1)
        return near[(near > 0) & (near < far)].min(initial=1.2) + self.random.normal(0, 0.002)

    def tick(self):
        self.time_s += 0.05
        ranges_m = (
            np.array([self.range_m(tof) for tof in self.robot.tofs]) + self.extra_m
        ).tolist()
        wheels_rad = [
            self.wheel_rad - self.lead_rad * np.sign(motor.y_m)
            for motor in self.robot.drive.measured
        ]
        yaw_rad = wrap_angle(self.yaw + self.gyro_error)
        attitude = Attitude(0.0, self.pitch + self.mounting_rad, yaw_rad)
        spot = self.x + 0.09 * math.cos(self.yaw), self.y + 0.09 * math.sin(self.yaw)
        floor = self.floors.get(tuple(round(m / self.tile_m) for m in spot), Floor.WHITE)
        self.readings.appendleft((attitude, ranges_m, floor))
        senses = Senses(self.time_s, self.is_on, wheels_rad, *self.readings[self.late_ticks])
        self.state = self.mapper.update(senses)

    def switch(self, is_on, ticks=25):
        self.is_on = is_on
        for _ in range(ticks):
            self.tick()

    def go(self, moves):
        """f: a tile forward; u, d: up or down a ramp; l, r: a quarter turn."""
        for move in moves:
            self.pitch = {"u": -0.43, "d": 0.43}.get(move, 0.0)
            for _ in range(24):
                if move in "lr":
                    drive, step_rad = self.robot.drive, math.pi / 48 * (1 if move == "l" else -1)
                    self.yaw += step_rad
                    self.lead_rad += step_rad * drive.track_m / 2 / drive.wheel_radius_m
                else:
                    self.x += self.tile_m / 24 * math.cos(self.yaw)
                    self.y += self.tile_m / 24 * math.sin(self.yaw)
                    rolled_m = self.slip * self.tile_m / 24 / math.cos(self.pitch)
                    self.wheel_rad += rolled_m / self.robot.drive.wheel_radius_m
                self.tick()
        return self

    def carry_to_checkpoint(self, yaw_deg, gyro_error_deg=0.0, reboot=False):
        self.carry(SILVER, yaw_deg, gyro_error_deg, reboot)

    def carry(self, tile, yaw_deg, gyro_error_deg=0.0, reboot=False):
        self.switch(False)
        self.x, self.y = tile[0] * self.tile_m + 0.005, tile[1] * self.tile_m - 0.004
        step_rad = (math.radians(yaw_deg) - self.yaw) / 40
        for _ in range(40):
            self.yaw += step_rad
            self.gyro_error += math.radians(gyro_error_deg) / 40
            self.tick()
        if reboot:
            self.mapper, self.gyro_error = Mapper(self.robot, self.folder), -self.yaw
            self.switch(False)
        self.switch(True)

    def walls(self, *tile):
        return "".join(s.name[0] for s in SIDES if self.state.tiles.has_wall(Tile(*tile), s))

    def errors(self):
        """The robot's metres are those of its wheels, so its position is judged in tiles."""
        pose = self.state.pose
        position_m = pose.position_m * self.tile_m / self.state.lattice.tile_m
        return math.dist(position_m, (self.x, self.y)), abs(wrap_angle(pose.yaw_rad - self.yaw))


TOUR = "ffflfllfrfrfllfrffrf"  # every tile but the top row's second, ending above the start

"""Small fields drawn as text, and a chauffeur who drives by the true pose."""

import math
from pathlib import Path

import numpy as np
import pytest

from rescue_core.maze.robot_file import load_maze_robot
from rescue_sim.maze.export import field_from_export

ROBOTS = Path(__file__).parents[4] / "config" / "robots"
FLAGS = {"#": "black", "c": "checkpoint", "b": "blue", "r": "red"}
FLAGS |= {"/": "ramp", "=": "steps", "~": "speedbump"}


@pytest.fixture(scope="session")
def theseus():
    return load_maze_robot(ROBOTS / "theseus.yaml")


@pytest.fixture(scope="session")
def compact():
    return load_maze_robot(ROBOTS / "compact.yaml")


def draw_export(*floors, tiles=None):
    """Each character of a drawing is one cell of the export's doubled grid. S is the start."""
    export = {"height": len(floors), "cells": {}}
    for z, drawing in enumerate(floors):
        lines = drawing.split()
        export |= {"width": len(lines[0]) // 2, "length": len(lines) // 2}
        for y, line in enumerate(lines):
            for x, mark in enumerate(line):
                if mark in "-|":
                    export["cells"][f"{x},{y},{z}"] = {"isWall": True}
                elif mark in FLAGS:
                    export["cells"][f"{x},{y},{z}"] = {"isTile": True, "tile": {FLAGS[mark]: True}}
                elif mark == "S":
                    export["startTile"] = {"x": x, "y": y, "z": z}
    for key, tile in (tiles or {}).items():
        export["cells"].setdefault(key, {"isTile": True, "tile": {}})["tile"].update(tile)
    return export


@pytest.fixture
def export_of():
    return draw_export


@pytest.fixture
def corridor():
    """One row of tiles, such as "S./."."""

    def build(marks, tiles=None):
        wall = "+-" * len(marks) + "+"
        export = draw_export(f"{wall} |{'.'.join(marks)}| {wall}", tiles=tiles)
        return field_from_export(export, Path("corridor.json"))

    return build


class Chauffeur:
    TICK_S = 0.048

    def __init__(self, match):
        self.match = match
        match.step(2.0)

    def wheels(self, ahead, left):
        for index, motor in enumerate(self.match.robot.drive.motors):
            self.match.set_duty(index, ahead - math.copysign(1, motor.y_m) * left)
        self.match.step(self.TICK_S)

    def wait(self, duration_s):
        self.wheels(0, 0)
        self.match.step(duration_s - self.TICK_S)

    def blink(self, on_s, off_s, times):
        for _ in range(times):
            for lit, duration_s in ((True, on_s), (False, off_s)):
                self.match.set_led(lit)
                self.wait(duration_s)

    def error_rad(self, yaw_rad):
        forward = self.match.pose.rotation[:, 0]
        return math.remainder(yaw_rad - math.atan2(forward[1], forward[0]), math.tau)

    def gap_m(self, tile):
        return np.array(tile.centre_m) - self.match.pose.position_m[:2]

    def face(self, yaw_rad):
        """Turn about the tile's centre, although a bump may catch a wheel."""
        while abs(error := self.error_rad(yaw_rad)) > 0.03 and self.match.running:
            ahead = 12 * self.gap_m(self.match.referee.tile) @ self.match.pose.rotation[:2, 0]
            self.wheels(ahead, math.copysign(min(0.35 + 2 * abs(error), 0.8), error))

    def go(self, side):
        """Drive to the middle of the next tile, backing off from whatever is in the way."""
        goal, ahead = self.match.referee.tile.exits[side], np.array(side.outward)
        if abs(self.error_rad(side.yaw_rad)) > 0.5:
            self.face(side.yaw_rad)
        history_m = []
        while (left_m := (gap := self.gap_m(goal)) @ ahead) > 0.004 and self.match.running:
            aside_m = ahead[0] * gap[1] - ahead[1] * gap[0]
            self.steer(min(0.35 + 8 * left_m, 0.8), side.yaw_rad + math.atan(aside_m / 0.08))
            history_m.append(left_m)
            if len(history_m) > 20 and history_m[-20] - left_m < 0.005:
                history_m.clear()
                for _ in range(15):
                    self.steer(-0.5, side.yaw_rad - math.atan(aside_m / 0.08))

    def steer(self, ahead, yaw_rad):
        left = min(max(4 * self.error_rad(yaw_rad), -0.7), 0.7)
        self.wheels(ahead * (1 - abs(left)), left)

    def tour(self, visited, heading=None):
        """Visit every tile without a black floor or an obstacle at a wall, and come back."""
        here = self.match.referee.tile
        visited.add(here)
        for side, tile in here.exits.items():
            blocked = tile.obstacle and 0 in tile.obstacle[:2]
            wanted = tile not in visited or (here.bump and side is heading)  # never turn on a bump
            if wanted and tile.colour != "black" and not blocked:
                for way in (side, side.opposite):
                    self.go(way)
                    assert self.match.running, self.match.referee.events[-1:]
                    if self.match.referee.tile.colour == "blue":
                        self.wait(5.2)
                    if way is side:
                        self.tour(visited, side)


@pytest.fixture
def chauffeur():
    return Chauffeur

"""Marks the tiles where an obstacle stands: seen beside the robot, seen ahead, or run into."""

import math
from collections.abc import Sequence

import numpy as np

from rescue_core.geometry import Pose
from rescue_core.maze.robot import MazeRobot
from rescue_core.maze.tiles import Lattice, Side, Tile
from rescue_mapping.maze.beams import CORNER_MARGIN_M, GRAZING_M, OPEN_M, Beam
from rescue_mapping.maze.tile_map import Survey

OBSTACLE_DEPTH_M = 0.015
OBSTACLE_READINGS = 2
OBSTACLE_RANGE_M = 0.2
OBSTACLE_ALONG_M = 0.08  # from its tile's centre; further off, it may be the end of a wall
# Nearer to a side wall than this, or turned further towards it, a front beam falls on that wall.
OBSTACLE_ACROSS_M, OBSTACLE_SLANT_RAD = 0.1, 0.1


class ObstacleFinder:
    def __init__(self, robot: MazeRobot) -> None:
        self._robot = robot
        self._close_readings = [0] * len(robot.tofs)
        self._readings_ahead = 0
        self.found: list[str] = []  # how each new one was noticed, until someone takes it out

    def see_beside(self, survey: Survey, beam: Beam, is_sure_of_line: bool) -> None:
        """Mark a tile where something stands so close beside the robot that it cannot turn."""
        aside_m = abs(self._robot.tofs[beam.sensor].y_m) + beam.range_m
        is_close = aside_m < self._robot.body.sweep_radius_m and beam.excess_m < -OBSTACLE_DEPTH_M
        count = self._close_readings[beam.sensor] + 1 if is_close and is_sure_of_line else 0
        self._close_readings[beam.sensor] = count
        tile = survey.tile_at(beam.cell)
        is_within_tile = beam.reach_m < survey.lattice.face_m - CORNER_MARGIN_M
        if tile and count >= OBSTACLE_READINGS and is_within_tile:
            self._mark(survey, tile, beam.side, beam)

    def see_ahead(self, survey: Survey, beams: Sequence[Beam]) -> None:
        """One front sensor sees something in the middle of the next tile, and the other past it."""
        beams = sorted(beams, key=lambda beam: beam.range_m)
        is_seen = len(beams) > 1 and _is_on_obstacle(beams[0], beams[-1], survey.lattice)
        self._readings_ahead = (self._readings_ahead + 1) * is_seen
        if self._readings_ahead >= OBSTACLE_READINGS:
            near = beams[0]
            steps = round((survey.lattice.face_m + near.excess_m) / survey.lattice.tile_m)
            (column, row), (east, north) = near.cell, near.side.step
            if tile := survey.tile_at((column + steps * east, row + steps * north)):
                self._mark(survey, tile, near.flank, near)

    def feel_corner(self, survey: Survey, pose: Pose, side: Side) -> None:
        """Something holds the front corner on this side."""
        x_m, y_m = pose.to_map(np.array([self._robot.body.length_m / 2, 0.0]))
        lattice = survey.lattice
        tile = survey.tile_at(lattice.cell_at(x_m, y_m))
        if tile is None or lattice.offset_m(tile, x_m, y_m, side) >= GRAZING_M:
            return  # scraping the wall
        if abs(lattice.offset_m(tile, x_m, y_m, Side.nearest(pose.yaw_rad))) < OBSTACLE_ALONG_M:
            self._mark(survey, tile, side, None)

    def _mark(self, survey: Survey, tile: Tile, side: Side, beam: Beam | None) -> None:
        if survey.tiles.obstacle_side(tile) is not side:
            survey.tiles.set_obstacle(tile, side)
            how = f"{self._robot.tofs[beam.sensor].name} sees it" if beam else "a corner feels it"
            self.found.append(f"{how} on the {side.name.lower()} side of tile {tuple(tile)}")


def _is_on_obstacle(near: Beam, far: Beam, lattice: Lattice) -> bool:
    is_ahead = abs(near.across_m) < OBSTACLE_ACROSS_M and abs(near.slant_rad) < OBSTACLE_SLANT_RAD
    if not (is_ahead and near.range_m < min(OBSTACLE_RANGE_M, far.range_m - OPEN_M)):
        return False
    return abs(math.remainder(lattice.face_m + near.excess_m, lattice.tile_m)) < OBSTACLE_ALONG_M

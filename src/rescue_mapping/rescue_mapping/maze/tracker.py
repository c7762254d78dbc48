"""Turns each tick's readings into pose and map together: each is needed to find the other."""

import math
from collections.abc import Sequence

from rescue_core.geometry import Pose, wrap_angle
from rescue_core.maze.rules import TILE_M
from rescue_core.maze.state import LEVEL_TILT_RAD
from rescue_core.maze.tiles import SIDES, Bit, Floor, Tile
from rescue_core.maze_robot import TOF_MIN_RANGE_M, MazeRobot
from rescue_mapping.maze.beams import FACE_M, Beam, aim
from rescue_mapping.maze.heading import HeadingCheck, fit_heading_rad
from rescue_mapping.maze.odometry import Motion
from rescue_mapping.maze.pose_filter import PoseFilter
from rescue_mapping.maze.survey import Survey

FARTHEST_WALL_M = 0.17  # further on, a cone also catches side walls and ramps
WALL_TOLERANCE_M = 0.045
OPEN_M = 0.12  # an echo from this far beyond the edge proves that it has no wall
DRIVEN_TOLERANCE_M = 0.02  # it takes a closer fit to put a wall where the robot has driven
FLOOR_ECHO = 2.7  # beyond this many times its own height, a sensor may be seeing the floor
OBSTACLE_DEPTH_M = 0.015
OBSTACLE_READINGS = 2
SURE_SPREAD_M = 0.008
CORNER_MARGIN_M = 0.015
MOST_SPREAD_M = 0.025
# Evidence from one reading. No echo says little: a dark wall or a broken sensor gives none either.
WALL, OPEN, NO_ECHO = 1.0, -1.2, -0.5
STILL_M_S, STILL_RAD_S = 0.005, 0.15
READINGS_AT_REST = 10  # more of the same would only make the filter too sure
AHEAD_RAD = 0.3
GYRO_AGREES_RAD = 0.5
BLIND_MARGIN_M = 0.005  # at its least range, a sensor only says that the wall is no further


class Tracker:
    def __init__(self, robot: MazeRobot, survey: Survey) -> None:
        self.survey = survey
        self.filter = PoseFilter(len(robot.tofs))
        self.relocations = 0
        self.ahead_m = math.inf
        self._robot = robot
        self._front = [i for i, tof in enumerate(robot.tofs) if abs(tof.yaw_rad) < AHEAD_RAD]
        self._ticks_at_rest = 0
        self._close_readings = [0] * len(robot.tofs)
        self._on_trial: tuple[HeadingCheck, Survey] | None = None

    def update(self, motion: Motion, readings_m: Sequence[float], floor: Floor | None) -> None:
        is_moving = abs(motion.speed_m_s) > STILL_M_S or abs(motion.turn_rad_s) > STILL_RAD_S
        self._ticks_at_rest = 0 if is_moving else self._ticks_at_rest + 1
        motion = motion._replace(forward_m=self.filter.move(motion))
        pose, is_level = self.filter.pose, motion.tilt_rad < LEVEL_TILT_RAD
        self.survey.follow(pose, motion)
        ranges_m = self._corrected(readings_m)
        ahead_m = [ranges_m[i] for i in self._front if is_level and not math.isnan(ranges_m[i])]
        self.ahead_m = min(ahead_m, default=math.inf)
        if self._ticks_at_rest > READINGS_AT_REST:
            return
        if floor is not None and is_level and is_moving:
            self.survey.see_floor(floor, pose, self._robot.colour.x_m)

        beams = []
        for sensor, tof in enumerate(self._robot.tofs):
            beam = aim(sensor, tof, ranges_m[sensor], pose, motion.pitch_rad)
            if beam is None or math.isnan(beam.range_m):
                continue
            # Tilted, a beam along the robot meets the floor, and one across may pass over a wall.
            if is_level or (beam.is_sideways and beam.excess_m < OPEN_M):
                beams.append(beam)
        self.filter.see_walls([beam for beam in beams if self._survey_wall(beam)], motion)
        for beam in beams:
            if beam.is_sideways and beam.is_square and is_level:
                self.filter.see_wall_end(beam)
                self._survey_obstacle(beam)
        self._check_heading()

    def restart(self, readings_m: Sequence[float], gyro_rad: float | None) -> None:
        """The robot has been put down on its last checkpoint, facing any way."""
        survey = self.survey
        checkpoint = survey.checkpoint
        walls = [side for side in SIDES if survey.tiles.has_wall(checkpoint, side)]
        yaw_rad = fit_heading_rad(self._robot.tofs, self._corrected(readings_m), walls, gyro_rad)
        self._jump(checkpoint, Pose(checkpoint.column * TILE_M, checkpoint.row * TILE_M, yaw_rad))
        self._on_trial = None
        if gyro_rad is None or abs(wrap_angle(yaw_rad - gyro_rad)) > GYRO_AGREES_RAD:
            untouched = Survey.from_saved(survey.to_saved())
            self._on_trial = HeadingCheck(survey.tiles, checkpoint), untouched

    def _jump(self, tile: Tile, pose: Pose) -> None:
        self.survey.stand_on(tile)
        self.filter.place(pose)
        self.relocations += 1
        self._ticks_at_rest = 0

    def _corrected(self, readings_m: Sequence[float]) -> list[float]:
        """A reading of minus infinity means too close to measure."""
        pairs = zip(readings_m, self.filter.offsets_m, strict=True)
        return [(TOF_MIN_RANGE_M if r == -math.inf else r) - offset_m for r, offset_m in pairs]

    def _survey_wall(self, beam: Beam) -> bool:
        """Weigh a beam as evidence, and return whether it fell on a wall."""
        tile = self.survey.tile_at(beam.cell)
        spread_m = min(self.filter.spread_m(beam.side), MOST_SPREAD_M)
        margin_m = CORNER_MARGIN_M + min(self.filter.spread_m(beam.side.left), MOST_SPREAD_M)
        if tile is None or beam.wall_m > FARTHEST_WALL_M or beam.reach_m > FACE_M - margin_m:
            return False
        tolerance_m = WALL_TOLERANCE_M + 2 * spread_m
        is_open = beam.excess_m > OPEN_M
        may_be_floor = beam.range_m > FLOOR_ECHO * self._robot.tofs[beam.sensor].z_m
        if beam.excess_m < -tolerance_m or (may_be_floor and not is_open):
            return False  # something else hides the edge
        if self.survey.tiles.has(tile, Bit.DRIVEN + beam.side):
            tolerance_m = DRIVEN_TOLERANCE_M
        if beam.is_square and (is_open or beam.excess_m < tolerance_m):
            evidence = (OPEN if math.isfinite(beam.range_m) else NO_ECHO) if is_open else WALL
            self.survey.weigh_wall(tile, beam.side, evidence)
            if self._on_trial:
                self._on_trial[0].see(beam, evidence)
        is_blinded = beam.range_m < TOF_MIN_RANGE_M + BLIND_MARGIN_M and beam.excess_m > 0
        return not (is_open or is_blinded) and self.survey.tiles.has_wall(tile, beam.side)

    def _survey_obstacle(self, beam: Beam) -> None:
        """Mark a tile where something stands so close beside the robot that it cannot turn."""
        aside_m = abs(self._robot.tofs[beam.sensor].y_m) + beam.range_m
        is_close = aside_m < self._robot.body.sweep_radius_m and beam.excess_m < -OBSTACLE_DEPTH_M
        is_sure = self.filter.spread_m(beam.side) < SURE_SPREAD_M
        count = self._close_readings[beam.sensor] + 1 if is_close and is_sure else 0
        self._close_readings[beam.sensor] = count
        tile = self.survey.tile_at(beam.cell)
        if tile and count >= OBSTACLE_READINGS and beam.reach_m < FACE_M - CORNER_MARGIN_M:
            self.survey.tiles.mark(tile, Bit.OBSTACLE)

    def _check_heading(self) -> None:
        if self._on_trial is None or (turns := self._on_trial[0].verdict()) is None:
            return
        (check, untouched), self._on_trial = self._on_trial, None
        if turns:
            pose, self.survey = check.turned(self.filter.pose, turns), untouched
            cell = round(pose.x_m / TILE_M), round(pose.y_m / TILE_M)
            self._jump(Tile(*cell, untouched.checkpoint.level), pose)

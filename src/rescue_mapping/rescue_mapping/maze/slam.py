"""Simultaneous localisation and mapping (SLAM): the pose and the map each need the other.

1. The EKF (`ekf.py`) predicts the pose from the wheels and the gyro.
2. From that pose, each range sensor's beam is followed to the next tile edge (`beams.py`).
3. The reading is evidence for or against a wall on that edge (`tile_map.py`).
4. The beams that fell on walls correct the pose.
5. Walls that contradict the map make the robot doubt which tile it is on (`relocalisation.py`).
The textbook's EKF SLAM keeps the landmarks' positions in the filter. Our walls stand only on tile
edges, so the filter holds only the tiles' size, and the map only says which edges have a wall.
Read more in Thrun, Burgard and Fox, "Probabilistic Robotics", chapter 10.
"""

import math
from collections import deque
from collections.abc import Sequence

from rescue_core.decisions import Decision, Subject
from rescue_core.geometry import Pose, wrap_angle
from rescue_core.maze.ages import FRESH, TICK_S, Ages
from rescue_core.maze.robot import TOF_CONE_RAD, TOF_MIN_RANGE_M, MazeRobot
from rescue_core.maze.state import LEVEL_TILT_RAD
from rescue_core.maze.tiles import QUARTER_TURN_RAD, START, Bit, Floor, Side, Tile
from rescue_mapping.maze.beams import CORNER_MARGIN_M, OPEN_M, Beam, aim
from rescue_mapping.maze.ekf import UNMEASURED, ExtendedKalmanFilter, LatticeBelief
from rescue_mapping.maze.heading import fit_heading_on_any_tile
from rescue_mapping.maze.obstacles import ObstacleFinder
from rescue_mapping.maze.odometry import Motion
from rescue_mapping.maze.outliers import OutlierFilter
from rescue_mapping.maze.ramps import RampEndFinder
from rescue_mapping.maze.relocalisation import Relocaliser
from rescue_mapping.maze.slips import SlipFinder
from rescue_mapping.maze.tile_map import Survey
from rescue_mapping.maze.wheel_spin import WheelSpinDetector

FARTHEST_WALL_M = 0.17  # further on, a cone also catches side walls and ramps
WALL_TOLERANCE_M = 0.045
WALL_END_M = 0.07  # from further back, a cone catches the end of a wall that is not in the way
DRIVEN_TOLERANCE_M = 0.02  # it takes a closer fit to put a wall where the robot has driven
FLOOR_ECHO = 2.7  # beyond this many times its own height, a sensor may be seeing the floor
PRESSED_M = 0.02  # a sensor that is pressed against a wall gets no echo from it
SNAG_SLANT_RAD = 0.3
SURE_SPREAD_M = 0.008
MOST_SPREAD_M = 0.025
# Evidence from one reading. No echo says little: a dark wall or a broken sensor gives none either.
WALL, OPEN, NO_ECHO = 1.0, -1.2, -0.5
STILL_M_S, STILL_RAD_S = 0.005, 0.15
READINGS_AT_REST = 10  # more of the same would only make the filter too sure
AHEAD_RAD = 0.3
GYRO_AGREES_RAD = 0.5
LOST_WALLS = 4  # so many are overturned only by a robot that is on another tile than it thinks
BLIND_MARGIN_M = 0.005  # at its least range, a sensor only says that the wall is no further
_DOUBT_COST = 0.15  # turns a checkpoint's doubt into the units of `markov.py`
_MOST_UNREAD = 100
_TILTED_REACH_M = 0.06  # further off, a tilted robot may be looking at the floor
_OVER_WALL_M = 0.02  # from a step, part of a beam passes over a low wall, and it reads long
_FAR_WALL_M, _FLAT_M, _UNSURE_SPREAD_M = 0.45, 0.02, 0.02
# Wheels that slip leave a wall further off than expected, but a ramp reads further still.
_NEW_WALL_EXCESS_M = (-0.03, 0.08)
_GRAZING_RANGE_M = 0.135


class Slam:
    def __init__(
        self, robot: MazeRobot, survey: Survey, belief: LatticeBelief = UNMEASURED
    ) -> None:
        self.survey = survey
        self.filter = ExtendedKalmanFilter(len(robot.tofs), belief)
        survey.lattice = belief.mean
        self.relocations = 0
        self.ahead_m = math.inf
        self._robot = robot
        self._front = [i for i, tof in enumerate(robot.tofs) if abs(tof.yaw_rad) < AHEAD_RAD]
        self._ticks_at_rest = 0
        self._obstacles = ObstacleFinder(robot)
        self._wheel_spin = WheelSpinDetector(robot.tofs)
        self._outliers = [OutlierFilter() for _ in robot.tofs]
        self._ramp_ends = RampEndFinder()
        self._slips = SlipFinder()
        self.relocaliser = Relocaliser(survey)
        self.decisions: deque[Decision] = deque(maxlen=_MOST_UNREAD)
        self._was_lost = False
        self.keep_map()

    def update(
        self,
        motion: Motion,
        readings_m: Sequence[float],
        floor: Floor | None,
        ages: Ages = FRESH,
    ) -> None:
        """The pose is as old as the gyro's reading, and each other reading is set against that."""
        is_moving = abs(motion.speed_m_s) > STILL_M_S or abs(motion.turn_rad_s) > STILL_RAD_S
        self._ticks_at_rest = 0 if is_moving else self._ticks_at_rest + 1
        pairs = zip(self._outliers, self._corrected(readings_m), strict=True)
        ranges_m = [outliers.filtered_m(range_m) for outliers, range_m in pairs]
        motion = self._wheel_spin.corrected(motion, ranges_m)
        motion = motion._replace(forward_m=self.filter.move(motion))
        if motion.snagged_on:
            self._feel_snag(motion)
        if ramp_rad := self._ramp_ends.ramp_left_rad(motion):
            self.filter.feel_ramp_end(ramp_rad, motion.forward_m)
        pose, is_level = self.filter.pose, motion.tilt_rad < LEVEL_TILT_RAD
        lattice = self.survey.lattice = self.filter.lattice
        if (side := self.survey.way_out(pose)) is not None:
            self.relocaliser.cross(self.survey, side)
        visit = self.relocaliser.visit
        visit.slope = self.survey.follow(pose, motion) or visit.slope
        for sensor in filter(self._grazes_wall, self._front):
            ranges_m[sensor] = math.nan
        reach_m = math.inf if is_level else _TILTED_REACH_M
        ahead_m = [ranges_m[i] for i in self._front if ranges_m[i] < reach_m]
        self.ahead_m = min(ahead_m, default=math.inf)
        if self._ticks_at_rest > READINGS_AT_REST:
            return
        if floor is not None:
            then = _earlier(pose, motion, ages.floor_s - ages.imu_s)
            self._see_floor(floor, then, is_level, is_moving)

        beams = []
        older_than_gyro_s = dict(enumerate(age_s - ages.imu_s for age_s in ages.ranges_s))
        for sensor, tof in enumerate(self._robot.tofs):
            older_s = self.filter.lag_s + older_than_gyro_s.get(sensor, 0.0)
            then = _earlier(pose, motion, older_s + TICK_S * self._outliers[sensor].is_late)
            beam = aim(sensor, tof, ranges_m[sensor], then, motion.pitch_rad, lattice)
            if beam is None or math.isnan(beam.range_m):
                continue
            if beam.is_sideways and beam.wall_m < PRESSED_M and beam.excess_m > WALL_TOLERANCE_M:
                continue
            # Tilted, a beam along the robot meets the floor, and one across may pass over a wall.
            if is_level or (beam.is_sideways and beam.excess_m < OPEN_M):
                beams.append(beam)
        if is_level and (slip := self._slips.find(beams, self.filter)):
            self._slip(*slip)
            return
        for beam in list(filter(self._is_on_wall_end, beams)):
            self.filter.feel_wall_end(beam.flank, self._robot.body.width_m)
            beams.remove(beam)
        self.filter.see_walls([beam for beam in beams if self._survey_wall(beam, is_level)], motion)
        self.filter.see_walls(
            self._on_far_wall([b for b in beams if b.sensor in self._front]), motion
        )
        is_flat = is_level and not self.survey.tiles.is_slope(self.survey.tile)
        for beam in beams:
            if beam.is_sideways and beam.is_square and is_flat:
                self.filter.see_wall_end(beam)
                is_sure = self.filter.spread_m(beam.side) < SURE_SPREAD_M
                self._obstacles.see_beside(self.survey, beam, is_sure)
        self._obstacles.see_ahead(self.survey, [b for b in beams if b.sensor in self._front])
        while self._obstacles.found:
            self._note("barrier", "obstacle", self._obstacles.found.pop())
        self._weigh_doubt()

    def restart(
        self, readings_m: Sequence[float], gyro_rad: float | None, floor: Floor | None
    ) -> None:
        """The robot has been put down facing any way, most likely on its last checkpoint."""
        survey = self.relocaliser.good_map(self.survey)
        if survey.overturned - self._overturned_before >= LOST_WALLS:
            survey = self._at_checkpoint  # it was lost unawares, and has spoilt the map since
        doubts = survey.possible_checkpoints(floor)
        checkpoint, least = min(doubts.items(), key=lambda item: item[1])
        survey.stand_on(checkpoint)
        costs = {tile: _DOUBT_COST * (doubt - least) for tile, doubt in doubts.items()}
        self._put_down(survey, costs, readings_m, gyro_rad)
        underfoot = f"the floor here is {floor.name.lower() if floor is not None else 'unclear'}"
        latest = "the latest silver tile" if checkpoint == survey.checkpoint != START else None
        self._note("checkpoint", "chosen", f"{latest or 'the best fit'}, and {underfoot}")

    def carried(self, readings_m: Sequence[float], gyro_rad: float | None) -> None:
        """The robot has been lifted with its switch on, and may have been put down anywhere."""
        survey = self.relocaliser.before_visit(self.survey)
        self._put_down(survey, {}, readings_m, gyro_rad)
        self._note("doubt", "doubts", "it was lifted off the floor")

    def keep_map(self) -> None:
        """Call on a checkpoint: this is the map to go back to, should the robot get lost."""
        self._at_checkpoint, self._overturned_before = self.survey.copy(), self.survey.overturned

    def _put_down(
        self,
        survey: Survey,
        costs: dict[Tile, float],
        readings_m: Sequence[float],
        gyro_rad: float | None,
    ) -> None:
        tofs, lattice = self._robot.tofs, self.filter.lattice
        yaw_rad = fit_heading_on_any_tile(tofs, self._corrected(readings_m), gyro_rad, lattice)
        has_gyro = gyro_rad is not None and abs(wrap_angle(yaw_rad - gyro_rad)) < GYRO_AGREES_RAD
        self.relocaliser.put_down(survey, costs, has_gyro)
        self._jump(survey, Pose(*lattice.centre_m(survey.tile), yaw_rad))
        self.keep_map()

    def _jump(self, survey: Survey, pose: Pose) -> None:
        self.survey = survey
        self.filter.place(pose)
        self.relocations += 1
        self._ticks_at_rest = 0
        self._ramp_ends = RampEndFinder()

    def _slip(self, side: Side, distance_m: float) -> None:
        self.filter.shift(side, distance_m)
        self.survey.flatten()
        self.relocaliser.slipped(self.survey)
        why = f"a wall shows that it slipped {abs(distance_m) * 100:.0f} cm"
        self._note("doubt", "doubts", why)

    def _weigh_doubt(self) -> None:
        relocaliser, lattice = self.relocaliser, self.filter.lattice
        if why := relocaliser.check(self.survey):
            self._note("doubt", "doubts", why)
        if better := relocaliser.better_place(self.survey):
            (survey, turns), pose, left = better, self.filter.pose, self.survey.tile
            swing = Pose(*lattice.centre_m(survey.tile), turns * QUARTER_TURN_RAD)
            position_m = swing.to_map(pose.position_m - lattice.centre_m(left))
            self._jump(survey, Pose.at(position_m, pose.yaw_rad + swing.yaw_rad))
            why = f"the walls fit better here than on tile {tuple(left)}, turned {90 * turns}°"
            self._note("doubt", "moved", why)
        if self._was_lost and not relocaliser.is_lost:
            self._note("doubt", "settled", "no other tile or heading fits nearly as well")
        self._was_lost = relocaliser.is_lost

    def _note(self, subject: Subject, verdict: str, why: str) -> None:
        name, (x_m, y_m, _) = f"tile {tuple(self.survey.tile)}", self.filter.pose
        self.decisions.append(Decision(subject, name, verdict, why, x_m, y_m))

    def _see_floor(self, floor: Floor, pose: Pose, is_level: bool, is_moving: bool) -> None:
        """At rest, the same spot would outvote all the rest of its tile."""
        survey, ahead_m = self.survey, self._robot.colour.x_m
        if is_moving:
            survey.see_floor(floor, pose, ahead_m, is_level)
        tile = survey.floor_tile(floor, pose, ahead_m) if is_level else None
        visit, facing = self.relocaliser.visit, Side.nearest(pose.yaw_rad)
        if tile == survey.tile:
            visit.floor_votes[floor] += 1
        elif tile and floor is Floor.BLACK:
            visit.black_votes[facing] += 1
            if self.relocaliser.is_lost and facing in visit.black_sides:
                survey.admit_floor(tile, floor)  # the map's votes may be for another tile

    def _corrected(self, readings_m: Sequence[float]) -> list[float]:
        """A reading of minus infinity means too close to measure."""
        pairs = zip(readings_m, self.filter.offsets_m, strict=True)
        return [(TOF_MIN_RANGE_M if r == -math.inf else r) - offset_m for r, offset_m in pairs]

    def _survey_wall(self, beam: Beam, is_level: bool) -> bool:
        """Weigh a beam as evidence, and return whether it fell on a wall."""
        tile = self.survey.tile_at(beam.cell)
        spread_m = min(self.filter.spread_m(beam.side), MOST_SPREAD_M)
        margin_m = CORNER_MARGIN_M + min(self.filter.spread_m(beam.side.left), MOST_SPREAD_M)
        is_within_tile = beam.reach_m <= self.survey.lattice.face_m - margin_m
        if tile is None or beam.wall_m > FARTHEST_WALL_M or not is_within_tile:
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
            if evidence == NO_ECHO and self.survey.is_flank_of_stairs(tile, beam.side):
                evidence = WALL  # the rules promise one, and from up here the beam may pass over it
            self.survey.weigh_wall(tile, beam.side, evidence)
            if tile == self.survey.tile:
                self.relocaliser.visit.weigh_wall(beam.side, evidence)
        is_blinded = beam.range_m < TOF_MIN_RANGE_M + BLIND_MARGIN_M and beam.excess_m > 0
        is_raised = not is_level or self.survey.tiles.is_slope(tile)
        is_over_wall = is_raised and beam.excess_m > _OVER_WALL_M
        return not (is_open or is_blinded or is_over_wall) and self.survey.tiles.has_wall(
            tile, beam.side
        )

    def _on_far_wall(self, front: list[Beam]) -> list[Beam]:
        """After a slip, even a far wall helps. Otherwise it does not, as it may be a ramp."""
        ranges_m = [beam.range_m for beam in front if beam.is_square]
        if len(ranges_m) < 2 or not max(ranges_m) < min(min(ranges_m) + _FLAT_M, _FAR_WALL_M):
            return []
        beam, tile_m = front[0], self.filter.lattice.tile_m
        if beam.range_m < FARTHEST_WALL_M or self.filter.spread_m(beam.side) < _UNSURE_SPREAD_M:
            return []
        steps, tile = round(beam.excess_m / tile_m), self.survey.tile
        for _ in range(steps + 1):
            is_known = self.survey.wall_at(tile, beam.side)
            if self.survey.tiles.is_slope(tile := self.survey.tiles.neighbour(tile, beam.side)):
                return []
        least_m, most_m = _NEW_WALL_EXCESS_M
        if steps < 0 or not (is_known or least_m < beam.excess_m - steps * tile_m < most_m):
            return []
        (column, row), (east, north) = beam.cell, beam.side.step
        cell = column + steps * east, row + steps * north
        return [beam._replace(cell=cell, wall_m=beam.wall_m + steps * tile_m)]

    def _grazes_wall(self, sensor: int) -> bool:
        """Close along a wall, the front sensor on that side sees little but the wall."""
        tof, pose, tile = self._robot.tofs[sensor], self.filter.pose, self.survey.tile
        facing, lattice = Side.nearest(pose.yaw_rad), self.filter.lattice
        side = facing.left if tof.y_m > 0 else facing.right
        gap_m = lattice.face_m - lattice.offset_m(tile, pose.x_m, pose.y_m, side) - abs(tof.y_m)
        towards_rad = wrap_angle(pose.yaw_rad - facing.yaw_rad) * math.copysign(1.0, tof.y_m)
        gap_m -= tof.x_m * math.sin(towards_rad)
        reach_m = _GRAZING_RANGE_M * math.sin(max(towards_rad, 0.0) + TOF_CONE_RAD / 2)
        return gap_m < reach_m and self.filter.spread_m(side) < SURE_SPREAD_M

    def _feel_snag(self, motion: Motion) -> None:
        """Sure of its line, the robot has met an obstacle. Otherwise it is a wall's end."""
        pose, body = self.filter.pose, self._robot.body
        facing = Side.nearest(pose.yaw_rad)
        side = facing.left if motion.snagged_on > 0 else facing.right
        if abs(wrap_angle(facing.yaw_rad - pose.yaw_rad)) > SNAG_SLANT_RAD:
            return
        if self.filter.spread_m(side) > SURE_SPREAD_M:
            end_m = math.copysign(body.length_m / 2, motion.speed_m_s)
            end_m += self.filter.lattice.offset_m(self.survey.tile, *pose[:2], facing)
            if self.filter.lattice.face_m - abs(end_m) < WALL_TOLERANCE_M:  # it is at an edge
                self.filter.feel_wall_end(side, body.width_m)
        elif motion.speed_m_s > 0 and motion.tilt_rad < LEVEL_TILT_RAD:
            self._obstacles.feel_corner(self.survey, pose, side)

    def _is_on_wall_end(self, beam: Beam) -> bool:
        """A sensor on a front corner sees something close by, in an edge known to be open."""
        survey, tile = self.survey, self.survey.tile
        is_on_corner = abs(self._robot.tofs[beam.sensor].y_m) > self._robot.body.width_m / 3
        return (
            beam.sensor in self._front
            and is_on_corner
            and beam.is_square
            and beam.cell == tile[:2]
            and beam.wall_m < WALL_END_M
            and abs(beam.excess_m) < WALL_TOLERANCE_M
            and survey.is_sure(tile, beam.side)
            and not survey.tiles.has_wall(tile, beam.side)
            and self.filter.spread_m(beam.side.left) > MOST_SPREAD_M
        )


def _earlier(pose: Pose, motion: Motion, by_s: float) -> Pose:
    return pose.driven(-motion.speed_m_s * by_s, -motion.turn_rad_s * by_s)

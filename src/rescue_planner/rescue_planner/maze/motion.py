"""Drives along the middle of a passage, and turns on a tile's centre."""

import math
from collections import Counter

import numpy as np

from rescue_core.geometry import wrap_angle
from rescue_core.maze.robot import MazeRobot
from rescue_core.maze.rules import FREE_BESIDE_OBSTACLE_M
from rescue_core.maze.state import LEVEL_TILT_RAD, Phase, State
from rescue_core.maze.tiles import Bit, Side, Tile
from rescue_planner.maze.command import STOP, Command, Script
from rescue_planner.maze.settings import MazePlannerSettings

BRAKING_M_S2 = 0.6
DISTANCE_GAIN_1_S = 6.0
CREEP_M_S = 0.03
ARRIVED_M = 0.005

CENTRING_M = 0.12  # aim at the middle line this far ahead
MOST_SLANT_RAD = 0.2  # any more, and a corner of the body nears the wall
FAR_ASIDE_M, FAR_SLANT_RAD = 0.035, 0.45  # so far off the line, the next wall's end is in the way
STEERING_SHARE = 0.3
HEADING_GAIN_1_S = 7.0
_STEERING_GAIN_1_S = 4.5
SLOWEST_TURN_RAD_S = 0.6
TURNED_RAD = 0.06
HOLDING_GAIN_1_S = 4.5
PIVOT_SHARE, MOST_PIVOT_M = 0.7, 0.018

CATCH_RAD, CATCH_S = 0.1, 0.22  # a turn that makes less than this in so long has caught
FREEING_M_S = 0.12
TOUCHING_M = 0.04
_ROAMING_M = 0.02  # past the tile's centre, while it frees itself

LANE_GAP_M = 0.008
OBSTACLE_M = 0.02  # how far it reaches along a passage, from the middle of its tile
_GAP_M = 0.012
_USUAL_DEPTH_M, _DEEPER_M = 0.08, 0.02  # from its wall: a large bottle, and more after each scrape

# From black under the floor sensor to the wheels' stop, with a slow sensor; and the room it leaves.
_REACTION_S, _BLACK_MARGIN_M, _LEAST_EDGE_M_S = 0.27, 0.02, 0.12

PATIENCE_S, TURN_PATIENCE_S = 0.7, 2.0
PROGRESS_M, PROGRESS_RAD = 0.005, 0.3


class Progress:
    """Notices a gap that has stopped closing."""

    def __init__(self, step: float, patience_s: float = PATIENCE_S) -> None:
        self._step, self._patience_s = step, patience_s
        self._least, self._since_s = math.inf, 0.0

    def has_stalled(self, gap: float, time_s: float) -> bool:
        if abs(gap) < self._least - self._step:
            self._least, self._since_s = abs(gap), time_s
        return time_s - self._since_s > self._patience_s


class Motion:
    """The feedback controllers for driving and turning. `Pilot` builds on them."""

    def __init__(self, robot: MazeRobot, settings: MazePlannerSettings, now: State) -> None:
        self.robot = robot
        self.settings = settings
        self.now = now
        self.target = now.tile  # of the latest move
        self.cruise_m_s = settings.cruise_share * robot.drive.top_speed_m_s
        self.bumpy: set[Tile] = set()
        self.felt: dict[Tile, Side | None] = {}  # obstacles that only a failed move has shown
        self.scrapes: Counter[Tile] = Counter()
        self.plan: tuple[Tile, tuple[Side, ...]] = now.tile, ()  # from where, and which way
        self._alongside: Tile | None = None  # entered in the middle lane, so too late to change
        self._careful_m_s = min(self.cruise_m_s, settings.careful_m_s)
        self._edge_m_s = max((robot.colour.x_m - _BLACK_MARGIN_M) / _REACTION_S, _LEAST_EDGE_M_S)
        # Wheels ahead of and behind the centre must skid, so they resist turning, gently most.
        wheelbase_m = 2 * max(abs(motor.x_m) for motor in robot.drive.motors)
        self._skid = 1 + (wheelbase_m / robot.drive.track_m) ** 2
        self._swing_m, self._turned_rad = 0.0, 1.0  # into the turn, summed over all turns

    def speed_limit_m_s(self, tile: Tile) -> float:
        """At full speed the robot cannot stop short of black, and it tips over a ramp's top."""
        is_uneven = self.now.tiles.is_slope(tile) or tile in self.bumpy or self.has_obstacle(tile)
        return self.cruise_m_s if self._is_known(tile) and not is_uneven else self._careful_m_s

    def has_obstacle(self, tile: Tile) -> bool:
        return tile in self.felt or self.now.tiles.has(tile, Bit.OBSTACLE)

    def obstacle_side(self, tile: Tile) -> Side | None:
        felt = self.felt.get(tile)
        return self.now.tiles.obstacle_side(tile) if felt is None else felt

    def shift_m(self, tile: Tile, side: Side, is_turning: bool = True) -> float:
        """Return how far towards a side the robot must keep, to clear a tile's obstacle.

        An obstacle stands against a wall. Unless the robot knows which, it keeps away from each.
        """
        if not self.has_obstacle(tile):
            return 0.0
        tiles, body, face_m = self.now.tiles, self.robot.body, self.now.lattice.face_m
        is_corridor = tiles.has_wall(tile, side) and tiles.has_wall(tile, side.opposite)
        reach_m = body.sweep_radius_m if is_turning and not is_corridor else body.width_m / 2
        depth_m = _USUAL_DEPTH_M + _DEEPER_M * self.scrapes[tile]
        needed_m = min(depth_m, 2 * face_m - FREE_BESIDE_OBSTACLE_M) + reach_m + _GAP_M - face_m
        shift_m = min(max(needed_m, 0.0), face_m - body.width_m / 2 - LANE_GAP_M)
        if (known := self.obstacle_side(tile)) is not None and tiles.has_wall(tile, known):
            return -shift_m * side.along(*known.step)
        if known in (side, side.opposite):
            return shift_m if known is side.opposite else -shift_m
        return shift_m * (tiles.has_wall(tile, side.opposite) - tiles.has_wall(tile, side))

    def past_m(self, tile: Tile, side: Side) -> float:
        """Return how far the robot is from the middle of a tile's free floor, towards a side."""
        return self.now.offset_m(tile, side) - self.shift_m(tile, side)

    def lane_m(self, side: Side) -> float:
        """Return how far left of the middle line to drive, so as to pass an obstacle."""
        now = self.now
        is_passing = abs(now.offset_m(now.tile, side)) < self.robot.body.length_m / 2 + OBSTACLE_M
        is_leaving = is_passing and now.tile not in (self.target, self._alongside)
        if is_leaving and (lane_m := self.shift_m(now.tile, side.left, is_turning=False)):
            return lane_m
        if self.target == self._alongside:
            return 0.0
        return self.shift_m(self.target, side.left, self._may_turn_on_target(side))

    def off_line_m(self, tile: Tile, side: Side) -> float:
        """Return how far left of its lane through a tile the robot is."""
        return self.now.offset_m(tile, side.left) - self.lane_m(side)

    def steer(self, tile: Tile, side: Side, remaining_m: float) -> Command:
        """Return the command that runs along a tile's middle line. Negative is backward."""
        now, gap_m = self.now, abs(remaining_m)
        braking_m_s = min(math.sqrt(2 * BRAKING_M_S2 * gap_m), DISTANCE_GAIN_1_S * gap_m)
        speed_m_s = min(self.speed_limit_m_s(now.tile), self.speed_limit_m_s(tile), braking_m_s)
        if remaining_m > 0 and self._may_meet_black(tile, side):
            speed_m_s = min(speed_m_s, self._edge_m_s)
        aside_m = self.off_line_m(tile, side)
        most_rad = MOST_SLANT_RAD if abs(aside_m) < FAR_ASIDE_M else FAR_SLANT_RAD
        slant_rad = _clamp(-aside_m / CENTRING_M, most_rad) * math.copysign(1.0, remaining_m)
        error_rad = wrap_angle(side.yaw_rad + slant_rad - now.pose.yaw_rad)
        if abs(error_rad) > FAR_SLANT_RAD / 2:  # steer first
            speed_m_s *= STEERING_SHARE
        turn_rad_s = _clamp(
            _STEERING_GAIN_1_S * self._skid**2 * error_rad, self.settings.turn_rad_s
        )
        return Command(math.copysign(max(speed_m_s, CREEP_M_S), remaining_m), turn_rad_s)

    def slide(self, tile: Tile, ahead_m: float = 0.0) -> Script[bool]:
        """Drive forward or backward until the robot is so far past a tile's centre."""
        side, progress = self.now.facing, Progress(PROGRESS_M)
        while abs(remaining_m := ahead_m - self.past_m(tile, side)) > ARRIVED_M:
            if progress.has_stalled(remaining_m, self.now.time_s):
                return False
            yield self.steer(tile, side, remaining_m)
        return True

    @property
    def pivot_ahead_m(self) -> float:
        """Where to put the tile's centre for a turn. Walls allow only part of the true pivot."""
        return _clamp(-PIVOT_SHARE * self._swing_m / self._turned_rad, MOST_PIVOT_M)

    def spin(self, side: Side) -> Script[bool]:
        """Turn on the spot, rolling meanwhile so as to keep the pivot on the tile's centre."""
        tile, progress = self.now.tile, Progress(PROGRESS_RAD, TURN_PATIENCE_S)
        shift_m = [self.shift_m(tile, way) for way in (Side.EAST, Side.NORTH)]
        centre_m = np.add(self.now.lattice.centre_m(tile), shift_m)
        catch, catches, free_until_s, free_m_s = Progress(CATCH_RAD, CATCH_S), 0, 0.0, 0.0
        while abs(left_rad := wrap_angle(side.yaw_rad - self.now.pose.yaw_rad)) > TURNED_RAD:
            pose = self.now.pose
            if progress.has_stalled(left_rad, self.now.time_s):
                return False
            to_centre_m = float(pose.to_robot(centre_m)[0])
            speed_m_s = HOLDING_GAIN_1_S * (to_centre_m - self.pivot_ahead_m)
            rate_rad_s = self._skid * max(HEADING_GAIN_1_S * abs(left_rad), SLOWEST_TURN_RAD_S)
            turn_rad_s = math.copysign(min(rate_rad_s, self.settings.turn_rad_s), left_rad)
            if catch.has_stalled(left_rad, self.now.time_s) and self.now.time_s > free_until_s:
                # A corner has caught on a wall, so roll that end away from it.
                is_too_far = self.now.ahead_m < TOUCHING_M or to_centre_m < -_ROAMING_M
                free_m_s = -FREEING_M_S if is_too_far else FREEING_M_S
                free_until_s, catches = self.now.time_s + CATCH_S, catches + 1
            if self.now.time_s > free_until_s:
                yield Command(_clamp(speed_m_s, FREEING_M_S), turn_rad_s)
            elif catches % 2:
                yield Command(free_m_s, turn_rad_s)
            else:  # that did not help, so a wheel may be against a bump: charge over it
                yield Command(math.copysign(self._careful_m_s, free_m_s))
            turned_rad = wrap_angle(self.now.pose.yaw_rad - pose.yaw_rad)
            swing_m = float(pose.to_robot(self.now.pose.position_m)[1])
            self._swing_m += swing_m * math.copysign(1.0, turned_rad)
            self._turned_rad += abs(turned_rad)
        return True

    def stand(self, duration_s: float) -> Script[None]:
        """Stand still for so long, counted from when the wheels stop."""
        progress = Progress(PROGRESS_M)
        yield STOP
        while abs(self.now.speed_m_s) > CREEP_M_S / 2:
            if progress.has_stalled(0.0, self.now.time_s):
                break
            yield STOP
        until_s = self.now.time_s + duration_s
        while self.now.time_s < until_s:
            yield STOP

    def blink(self, on_s: float, duration_s: float) -> Script[None]:
        began_s = self.now.time_s - 1e-3  # so that rounding cannot move an edge by a tick
        while (elapsed_s := self.now.time_s - began_s) < duration_s:
            yield Command(led=elapsed_s % (2 * on_s) < on_s)

    def _may_turn_on_target(self, side: Side) -> bool:
        start, sides = self.plan
        return sides[:2] != (side, side) or start == self.target

    def _is_known(self, tile: Tile) -> bool:
        return self.now.tiles.has(tile, Bit.VISITED) and self.now.phase is not Phase.LOST

    def _may_meet_black(self, tile: Tile, side: Side) -> bool:
        """Say whether the floor sensor is about to cross onto a new tile, or has just done so."""
        now = self.now
        to_edge_m = -now.offset_m(tile, side) - now.lattice.tile_m / 2
        is_near = _BLACK_MARGIN_M < to_edge_m < self.robot.colour.x_m + _BLACK_MARGIN_M
        return is_near and not self._is_known(tile) and now.tilt_rad < LEVEL_TILT_RAD


def _clamp(value: float, limit: float) -> float:
    return min(max(value, -limit), limit)

"""Drives along the middle of a passage, and turns on a tile's centre."""

import math

from rescue_core.geometry import wrap_angle
from rescue_core.maze.state import State
from rescue_core.maze.tiles import Side, Tile
from rescue_core.maze_robot import MazeRobot
from rescue_planner.maze.command import STOP, Command, Script
from rescue_planner.maze.settings import MazePlannerSettings

BRAKING_M_S2 = 0.6
DISTANCE_GAIN_1_S = 6.0
CREEP_M_S = 0.03
ARRIVED_M = 0.005

CENTRING_M = 0.1  # aim at the middle line this far ahead
MOST_SLANT_RAD = 0.2  # any more, and a corner of the body nears the wall
HEADING_GAIN_1_S = 7.0
SLOWEST_TURN_RAD_S = 0.6
TURNED_RAD = 0.06

PATIENCE_S = 0.7
PROGRESS_M, PROGRESS_RAD = 0.005, 0.05


class Progress:
    """Notices a gap that has stopped closing."""

    def __init__(self, step: float) -> None:
        self._step = step
        self._least, self._since_s = math.inf, 0.0

    def has_stalled(self, gap: float, time_s: float) -> bool:
        if abs(gap) < self._least - self._step:
            self._least, self._since_s = abs(gap), time_s
        return time_s - self._since_s > PATIENCE_S


class Motion:
    def __init__(self, robot: MazeRobot, settings: MazePlannerSettings, now: State) -> None:
        self.robot = robot
        self.settings = settings
        self.now = now
        self.cruise_m_s = settings.cruise_share * robot.drive.top_speed_m_s
        # Wheels ahead of and behind the centre must skid, so they resist turning, gently most.
        wheelbase_m = 2 * max(abs(motor.x_m) for motor in robot.drive.motors)
        self._skid = 1 + (wheelbase_m / robot.drive.track_m) ** 2

    def steer(self, tile: Tile, side: Side, remaining_m: float) -> Command:
        """Return the command that runs along a tile's middle line. Negative is backward."""
        now, gap_m = self.now, abs(remaining_m)
        braking_m_s = min(math.sqrt(2 * BRAKING_M_S2 * gap_m), DISTANCE_GAIN_1_S * gap_m)
        speed_m_s = min(self.cruise_m_s, braking_m_s)
        slant_rad = _clamp(-now.offset_m(tile, side.left) / CENTRING_M, MOST_SLANT_RAD)
        wanted_rad = side.yaw_rad + slant_rad * math.copysign(1.0, remaining_m)
        turn_rad_s = HEADING_GAIN_1_S * self._skid**2 * wrap_angle(wanted_rad - now.pose.yaw_rad)
        turn_rad_s = _clamp(turn_rad_s, self.settings.turn_rad_s)
        return Command(math.copysign(max(speed_m_s, CREEP_M_S), remaining_m), turn_rad_s)

    def slide(self, tile: Tile, ahead_m: float = 0.0) -> Script[bool]:
        """Drive forward or backward until the robot is so far past a tile's centre."""
        side, progress = self.now.facing, Progress(PROGRESS_M)
        while abs(remaining_m := ahead_m - self.now.offset_m(tile, side)) > ARRIVED_M:
            if progress.has_stalled(remaining_m, self.now.time_s):
                return False
            yield self.steer(tile, side, remaining_m)
        return True

    def spin(self, side: Side) -> Script[bool]:
        """Turn on the spot. Rolling towards the centre meanwhile wins back millimetres."""
        tile, progress = self.now.tile, Progress(PROGRESS_RAD)
        while abs(left_rad := wrap_angle(side.yaw_rad - self.now.pose.yaw_rad)) > TURNED_RAD:
            now = self.now
            if progress.has_stalled(left_rad, now.time_s):
                return False
            east_m, north_m = now.offset_m(tile, Side.EAST), now.offset_m(tile, Side.NORTH)
            past_m = east_m * math.cos(now.pose.yaw_rad) + north_m * math.sin(now.pose.yaw_rad)
            rate_rad_s = self._skid * max(HEADING_GAIN_1_S * abs(left_rad), SLOWEST_TURN_RAD_S)
            turn_rad_s = math.copysign(min(rate_rad_s, self.settings.turn_rad_s), left_rad)
            yield Command(-DISTANCE_GAIN_1_S * past_m, turn_rad_s)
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


def _clamp(value: float, limit: float) -> float:
    return min(max(value, -limit), limit)

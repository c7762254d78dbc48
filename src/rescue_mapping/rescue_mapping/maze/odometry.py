"""How far the robot moved in a tick, by its encoders and its gyro."""

import math
from collections import deque
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from rescue_core.geometry import Pose, wrap_angle
from rescue_core.maze.robot import Drive
from rescue_core.maze.state import LEVEL_TILT_RAD
from rescue_mapping.maze.delay import WheelHistory

FASTEST_TURN_RAD_S = 8.0  # a gyro that claims more has sent a corrupt sample, or was reset
# Wheels that take so tight a curve for so long, while the gyro shows so little of it, are spinning.
SNAG_TICKS, SNAG_RADIUS_M, SNAG_SHARE = 6, 0.17, 0.12
SNAG_M_S = 0.05
# On a ramp the pitch changes one way and then holds. On steps it goes up and down.
_ROCKING_TICKS, _ROCKING_RAD = 10, 0.06
_JAM_TICKS, _JAM_SHARE = 3, 0.6
_MOST_MOUNTING_RAD = 0.26


class Attitude(NamedTuple):
    roll_rad: float
    pitch_rad: float  # nose up is negative
    yaw_rad: float


class Motion(NamedTuple):
    """How the robot moved in one tick."""

    forward_m: float  # over the ground, as seen from above
    turn_rad: float
    skid_rad: float  # how much its turn differed from what the wheels usually give
    speed_m_s: float
    turn_rad_s: float
    pitch_rad: float
    jolt_rad: float  # the change of pitch
    tilt_rad: float
    has_gyro: bool
    snagged_on: int  # something holds the left side (1), the right (-1), or neither (0)
    is_climbing_steps: bool = False


class _Effort(NamedTuple):
    duration_s: float
    travel_m: float
    wheel_turn_rad: float
    turn_rad: float


class Odometry:
    """Each `Motion` is as old as the gyro's reading. `ahead` brings a pose up to the present."""

    def __init__(self, drive: Drive, delay_s: float = 0.0) -> None:
        self._drive = drive
        self._is_left = [motor.y_m > 0 for motor in drive.measured]
        self._wheels = WheelHistory(delay_s)
        self._rolled_m = 0.0, 0.0  # by each side, when the gyro was read
        self.speed_m_s = 0.0  # at present
        self.pose = Pose(0.0, 0.0, 0.0)  # by dead reckoning, when the gyro was read
        self._last: tuple[float, Sequence[float]] | None = None
        self._last_yaw_rad: float | None = None
        self._roll_rad = self._pitch_rad = 0.0
        self._level_rad = 0.0, 0.0  # the roll and pitch that the gyro gives on a flat floor
        # Skidding wheels turn the robot less than their track implies. These learn by how much.
        self._gyro_turned_rad = self._wheels_turned_rad = 1.0
        self._efforts: deque[_Effort] = deque(maxlen=SNAG_TICKS)
        self._pitches_rad: deque[float] = deque(maxlen=_ROCKING_TICKS)
        self._snagged_on = self._free_ticks = self._jammed_ticks = 0

    def update(
        self, time_s: float, wheels_rad: Sequence[float], attitude: Attitude | None
    ) -> Motion:
        last_s, last_rad = self._last or (time_s, wheels_rad)
        self._last = time_s, wheels_rad
        duration_s = max(time_s - last_s, 1e-3)
        steps_rad = [now - before for now, before in zip(wheels_rad, last_rad, strict=True)]
        left_m, right_m = (self._travel_m(steps_rad, left, duration_s) for left in (True, False))
        self.speed_m_s = (left_m + right_m) / 2 / duration_s
        self._wheels.add(time_s, left_m, right_m)

        last_pitch_rad = self._pitch_rad
        turn_rad = self._gyro_turn_rad(attitude, duration_s)
        self._wheels.compare(turn_rad or 0.0)
        before_m, self._rolled_m = self._rolled_m, self._wheels.rolled_m(self.delay_s)
        left_m, right_m = (
            now - before for now, before in zip(self._rolled_m, before_m, strict=True)
        )
        wheel_turn_rad = (right_m - left_m) / self._drive.track_m
        has_gyro = turn_rad is not None
        usual_turn_rad = wheel_turn_rad * self._gyro_turned_rad / self._wheels_turned_rad
        if turn_rad is None:
            turn_rad = usual_turn_rad
        elif left_m * right_m < 0:
            self._gyro_turned_rad += abs(turn_rad)
            self._wheels_turned_rad += abs(wheel_turn_rad)

        travel_m, pitch_rad = (left_m + right_m) / 2, self._pitch_rad
        self._efforts.append(_Effort(duration_s, travel_m, wheel_turn_rad, turn_rad))
        if left_m * right_m < 0 and self._is_jammed():
            travel_m = 0.0
            self._jammed_ticks = SNAG_TICKS
        else:
            self._jammed_ticks -= 1
        self._pitches_rad.append(pitch_rad)
        is_climbing = -pitch_rad * math.copysign(1.0, travel_m) > LEVEL_TILT_RAD
        forward_m = self._unless_snagged_m(travel_m) * math.cos(pitch_rad)
        self.pose = self.pose.driven(forward_m, turn_rad)
        return Motion(
            forward_m,
            turn_rad,
            abs(usual_turn_rad - turn_rad) if left_m * right_m <= 0 else 0.0,
            travel_m / duration_s,
            turn_rad / duration_s,
            pitch_rad,
            abs(pitch_rad - last_pitch_rad),
            math.hypot(self._roll_rad, pitch_rad),
            has_gyro,
            self._snagged_on,
            is_climbing and self._is_rocking(),
        )

    @property
    def delay_s(self) -> float:
        """How much later than the encoders the gyro reports."""
        return self._wheels.delay_s

    def ahead(self, pose: Pose) -> Pose:
        """Move a pose on by what the wheels have done since the gyro was read."""
        pairs = zip(self._wheels.rolled_m(0.0), self._rolled_m, strict=True)
        left_m, right_m = (now - then for now, then in pairs)
        grip = self._gyro_turned_rad / self._wheels_turned_rad
        step_m = 0.0 if self._snagged_on else (left_m + right_m) / 2 * math.cos(self._pitch_rad)
        return pose.driven(step_m, grip * (right_m - left_m) / self._drive.track_m)

    def take_as_level(self) -> None:
        """No gyro is mounted quite flat. The start tile and the checkpoints are."""
        if math.hypot(self._roll_rad, self._pitch_rad) < _MOST_MOUNTING_RAD:
            roll_rad, pitch_rad = self._level_rad
            self._level_rad = roll_rad + self._roll_rad, pitch_rad + self._pitch_rad

    def _is_jammed(self) -> bool:
        """In a turn that a bump or a wall holds up, the wheels spin and carry the robot nowhere."""
        lately = _Effort(*map(sum, zip(*list(self._efforts)[-_JAM_TICKS:], strict=True)))
        grip = self._gyro_turned_rad / self._wheels_turned_rad
        return abs(lately.turn_rad) < _JAM_SHARE * grip * abs(lately.wheel_turn_rad)

    def _is_straight(self) -> bool:
        latest = self._efforts[-1]
        return abs(latest.travel_m) > SNAG_RADIUS_M / 2 * abs(latest.wheel_turn_rad)

    def _is_rocking(self) -> bool:
        changes_rad = [after - before for before, after in pairwise(self._pitches_rad)]
        return sum(map(abs, changes_rad)) - abs(sum(changes_rad)) > _ROCKING_RAD

    def _unless_snagged_m(self, travel_m: float) -> float:
        """A held corner swings the robot round, and the wheels then fight that in vain."""
        lately = _Effort(*map(sum, zip(*self._efforts, strict=True)))
        is_snagged = (
            SNAG_M_S * lately.duration_s < abs(lately.travel_m)
            and abs(lately.travel_m) < SNAG_RADIUS_M * abs(lately.wheel_turn_rad)
            and lately.turn_rad / lately.wheel_turn_rad < SNAG_SHARE
            and lately.travel_m * travel_m > 0
            and (self._jammed_ticks <= 0 or not self._is_straight())  # a charge out of a jam
        )
        self._snagged_on, self._free_ticks = 0, self._free_ticks + 1
        if not is_snagged:
            return travel_m
        self._snagged_on = -1 if lately.wheel_turn_rad * lately.travel_m > 0 else 1
        is_new, self._free_ticks = self._free_ticks > SNAG_TICKS, 0
        return travel_m - lately.travel_m if is_new else 0.0  # with what was counted meanwhile

    def _travel_m(self, steps_rad: list[float], left: bool, duration_s: float) -> float:
        """Average one side's wheels, without any whose count was lost or began again."""
        most_rad = 3 * self._drive.top_wheel_rad_s * duration_s
        sides = zip(steps_rad, self._is_left, strict=True)
        good_rad = [step for step, is_left in sides if is_left == left and abs(step) < most_rad]
        return self._drive.wheel_radius_m * sum(good_rad) / max(len(good_rad), 1)

    def _gyro_turn_rad(self, attitude: Attitude | None, duration_s: float) -> float | None:
        last_rad, self._last_yaw_rad = self._last_yaw_rad, attitude.yaw_rad if attitude else None
        if attitude is None or last_rad is None:
            return None
        turn_rad = wrap_angle(attitude.yaw_rad - last_rad)
        if not abs(turn_rad) < FASTEST_TURN_RAD_S * duration_s:
            return None
        self._roll_rad = attitude.roll_rad - self._level_rad[0]
        self._pitch_rad = attitude.pitch_rad - self._level_rad[1]
        return turn_rad

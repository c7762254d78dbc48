"""A straight line, a turn and a rocking motion, under the same wheel control as a run."""

import math
import statistics
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import NamedTuple

import numpy as np

from rescue_bringup.workshop.rig import Rig, Trouble
from rescue_core.geometry import Floats, wrap_angle
from rescue_core.maze.robot import LINK
from rescue_drivers.maze import parts
from rescue_drivers.maze.attitude import ImuSample, yaw_rad
from rescue_drivers.maze.device import Level
from rescue_drivers.maze.link import protocol

_SPEED_M_S, _CREEP_M_S = 0.12, 0.02
_TURN_RAD_S, _CREEP_RAD_S = 1.5, 0.4
_GAIN_PER_S, _ROCK_GAIN_PER_S = 4.0, 1.5  # the second is low enough for a late gyro
_MOST_VEER_RAD = math.radians(20)
_NEAREST_WALL_M = 0.03
_AHEAD_DEG = 15
_MOST_STRAY_RAYS = 5
_TIMEOUT_S, _SETTLE_S = 15.0, 0.4
_ROCK_PERIOD_S, _ROCKS = 2.5, 5
_MOST_MISSED_SAMPLES = 5
_CHECK_WIRING = "run `rescue doctor --wiring`"
_VEERS = f"it veers, so a wheel turns the wrong way or slips: {_CHECK_WIRING}"


class Travel(NamedTuple):
    distance_m: float  # by the encoders
    turn_rad: float  # by the gyro


class Track(NamedTuple):
    """How far the encoders had counted at each time."""

    times_s: Floats
    places_m: Floats


def drive(rig: Rig, distance_m: float) -> Travel:
    ahead = [rig.tofs[tof.name] for tof in rig.robot.tofs if abs(tof.yaw_deg) < _AHEAD_DEG]
    with closing(_Move(rig)) as move:
        for travel in move.ticks():
            left_m = distance_m - travel.distance_m
            if left_m <= 0:
                break
            if abs(travel.turn_rad) > _MOST_VEER_RAD:
                raise Trouble(_VEERS)
            if any(sensor.range_m() < _NEAREST_WALL_M for sensor in ahead) or _lidar_sees_wall(rig):
                raise Trouble(f"something is in the way after {travel.distance_m:.2f} m")
            speed_m_s = min(_CREEP_M_S + _GAIN_PER_S * left_m, _SPEED_M_S)
            move.wheels.command(speed_m_s, -_GAIN_PER_S * travel.turn_rad)
        return move.stop()


def turn_left(rig: Rig, angle_rad: float) -> Travel:
    with closing(_Move(rig)) as move:
        for travel in move.ticks():
            left_rad = angle_rad - travel.turn_rad
            if left_rad <= 0:
                break
            if travel.turn_rad < -_MOST_VEER_RAD:
                raise Trouble(f"it turns right, so left and right are swapped: {_CHECK_WIRING}")
            move.wheels.command(0.0, min(_CREEP_RAD_S + _GAIN_PER_S * left_rad, _TURN_RAD_S))
        return move.stop()


def rock(rig: Rig, distance_m: float, on_tick: Callable[[float, ImuSample | None], None]) -> Track:
    """Drive so far and back, several times and smoothly. `on_tick` gets the time and the IMU's."""
    rows, pace_rad_s = [], math.tau / _ROCK_PERIOD_S
    with closing(_Move(rig)) as move:
        began_s = rig.hardware.board.now_s()
        for travel in move.ticks():
            time_s = rig.hardware.board.now_s()
            phase_rad = (time_s - began_s) * pace_rad_s
            if phase_rad > _ROCKS * math.tau:
                break
            if abs(travel.turn_rad) > _MOST_VEER_RAD:
                raise Trouble(_VEERS)
            rows.append((time_s - move.wheels_age_s(), travel.distance_m))
            on_tick(time_s, move.sample)
            behind_m = distance_m * (1 - math.cos(phase_rad)) / 2 - travel.distance_m
            speed_m_s = distance_m * math.sin(phase_rad) * pace_rad_s / 2
            move.wheels.command(
                speed_m_s + _ROCK_GAIN_PER_S * behind_m, -_ROCK_GAIN_PER_S * travel.turn_rad
            )
        move.stop()
    return Track(*np.transpose(rows))


def _lidar_sees_wall(rig: Rig) -> bool:
    if not (rig.lidar and rig.robot.lidar):
        return False
    bearings_rad, ranges_m, _ = rig.sweep()
    nose_m = rig.robot.body.length_m / 2 - rig.robot.lidar.x_m
    is_ahead = np.cos(bearings_rad) > math.cos(math.radians(_AHEAD_DEG))
    return int(np.sum(is_ahead & (ranges_m < nose_m + _NEAREST_WALL_M))) > _MOST_STRAY_RAYS


class _Move:
    def __init__(self, rig: Rig) -> None:
        rig.wait_for_switch()
        self._rig, self._imu = rig, rig.imu
        self.wheels = parts.wheels(rig.hardware, rig.wheel_settings)
        self.sample: ImuSample | None = None  # the newest
        self._yaw_rad: float | None = None
        self._turn_rad, self._missed = 0.0, 0
        self._start_m = self._measure().distance_m

    def ticks(self) -> Iterator[Travel]:
        for _ in self._rig.ticks(_TIMEOUT_S):
            self._rig.check_switch()
            travel = self._measure()
            for part in self.wheels.health():
                if part.level is Level.ERROR:
                    raise Trouble(f"{part.name}: {part.message}; {_CHECK_WIRING}")
            yield travel._replace(distance_m=travel.distance_m - self._start_m)
        raise Trouble(f"it never got there: check the motors' battery, and {_CHECK_WIRING}")

    def stop(self) -> Travel:
        self.wheels.command(0.0, 0.0)
        travel = self._rig.sample(self._measure, _SETTLE_S)[-1]
        return travel._replace(distance_m=travel.distance_m - self._start_m)

    def wheels_age_s(self) -> float:
        is_linked = self._rig.robot.drive.kind == LINK
        reading = self._rig.hardware.link.reading(protocol.WHEELS) if is_linked else None
        return reading.age_s if reading else 0.0

    def close(self) -> None:
        self.wheels.close()

    def _measure(self) -> Travel:
        self.wheels.tick()
        self.sample = sample = self._imu.sample()
        self._missed = 0 if sample else self._missed + 1
        if self._missed > _MOST_MISSED_SAMPLES:
            raise Trouble(f"imu: {self._imu.health().message}")
        if sample:
            last_rad, self._yaw_rad = self._yaw_rad, yaw_rad(sample.quaternion)
            self._turn_rad += 0.0 if last_rad is None else wrap_angle(self._yaw_rad - last_rad)
        angle_rad = statistics.mean(wheel.angle_rad for wheel in self.wheels.measured)
        return Travel(angle_rad * self._rig.robot.drive.wheel_radius_m, self._turn_rad)

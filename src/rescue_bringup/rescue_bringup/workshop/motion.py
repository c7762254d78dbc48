"""A straight line, a turn and a rocking motion, under the same wheel control as a run."""

import math
import statistics
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import NamedTuple

import numpy as np

from rescue_bringup.workshop.rig import Rig, Trouble
from rescue_core.geometry import Floats, wrap_angle
from rescue_drivers.maze.attitude import yaw_rad
from rescue_drivers.maze.device import Level
from rescue_drivers.maze.wheels import Wheels

_SPEED_M_S, _CREEP_M_S = 0.12, 0.02
_TURN_RAD_S, _CREEP_RAD_S = 1.5, 0.4
_GAIN_PER_S, _ROCK_GAIN_PER_S = 4.0, 1.5  # the second is low enough for a late gyro
_MOST_VEER_RAD = math.radians(20)
_NEAREST_WALL_M = 0.03
_AHEAD_DEG = 15
_TIMEOUT_S, _SETTLE_S = 15.0, 0.4
_ROCK_PERIOD_S, _ROCKS = 2.5, 5
_MOST_MISSED_SAMPLES = 5
_CHECK_WIRING = "run `rescue doctor --wiring`"


class Travel(NamedTuple):
    distance_m: float  # by the encoders
    turn_rad: float  # by the gyro


class Track(NamedTuple):
    """Where a rocking robot was at each tick."""

    times_s: Floats
    places: Floats  # by the encoders: metres ahead, or in a turn, how far the right side leads
    turns_rad: Floats  # by the gyro


def drive(rig: Rig, distance_m: float) -> Travel:
    ahead = [rig.tofs[tof.name] for tof in rig.robot.tofs if abs(tof.yaw_deg) < _AHEAD_DEG]
    with closing(_Move(rig)) as move:
        for travel in move.ticks():
            left_m = distance_m - travel.distance_m
            if left_m <= 0:
                break
            if abs(travel.turn_rad) > _MOST_VEER_RAD:
                raise Trouble(f"it veers, so a wheel turns the wrong way or slips: {_CHECK_WIRING}")
            if any(sensor.range_m() < _NEAREST_WALL_M for sensor in ahead):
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


def rock(
    rig: Rig,
    distance_m: float = 0.0,
    turn_rad: float = 0.0,
    on_tick: Callable[[float], None] = lambda _: None,
) -> Track:
    """Drive or turn so far and back, several times and smoothly. `on_tick` is given the time."""
    rows, pace_rad_s = [], math.tau / _ROCK_PERIOD_S
    with closing(_Move(rig)) as move:
        began_s = rig.hardware.board.now_s()
        for travel in move.ticks():
            time_s = rig.hardware.board.now_s()
            phase_rad = (time_s - began_s) * pace_rad_s
            if phase_rad > _ROCKS * math.tau:
                break
            if abs(travel.turn_rad - turn_rad / 2) > abs(turn_rad) / 2 + _MOST_VEER_RAD:
                raise Trouble(f"it veers, so a wheel turns the wrong way or slips: {_CHECK_WIRING}")
            rows.append((time_s, move.lead_m() if turn_rad else travel.distance_m, travel.turn_rad))
            on_tick(time_s)
            share, rate = (1 - math.cos(phase_rad)) / 2, math.sin(phase_rad) * pace_rad_s / 2
            move.wheels.command(
                rate * distance_m + _ROCK_GAIN_PER_S * (share * distance_m - travel.distance_m),
                rate * turn_rad + _ROCK_GAIN_PER_S * (share * turn_rad - travel.turn_rad),
            )
        move.stop()
    return Track(*np.transpose(rows))


class _Move:
    def __init__(self, rig: Rig) -> None:
        self._rig, self._imu = rig, rig.imu
        rig.wait_for_switch()
        self.wheels = Wheels(rig.hardware, rig.wheel_settings)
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

    def lead_m(self) -> float:
        angles_rad = (w.angle_rad * -math.copysign(1, w.motor.y_m) for w in self.wheels.measured)
        return statistics.mean(angles_rad) * self._rig.robot.drive.wheel_radius_m

    def close(self) -> None:
        self.wheels.close()

    def _measure(self) -> Travel:
        self.wheels.tick()
        sample = self._imu.sample()
        self._missed = 0 if sample else self._missed + 1
        if self._missed > _MOST_MISSED_SAMPLES:
            raise Trouble(f"imu: {self._imu.health().message}")
        if sample:
            last_rad, self._yaw_rad = self._yaw_rad, yaw_rad(sample.quaternion)
            self._turn_rad += 0.0 if last_rad is None else wrap_angle(self._yaw_rad - last_rad)
        angle_rad = statistics.mean(wheel.angle_rad for wheel in self.wheels.measured)
        return Travel(angle_rad * self._rig.robot.drive.wheel_radius_m, self._turn_rad)

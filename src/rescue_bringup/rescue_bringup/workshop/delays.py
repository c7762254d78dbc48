"""Measures how old each sensor's readings are, against the wheel encoders.

1. The robot rocks to and fro, so that it passes every place in both directions.
2. A late sensor reads differently on the way out and on the way back: its curve is a loop.
3. The delay is the shift in time that closes the loop. Read more under "time delay estimation".
"""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from functools import partial
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from rescue_bringup.workshop import motion, mounting
from rescue_bringup.workshop.rig import Rig, Trouble
from rescue_bringup.workshop.robot_file import Changes, Key
from rescue_core.geometry import Floats
from rescue_core.maze.robot import CameraMount
from rescue_drivers.maze import parts
from rescue_drivers.maze.attitude import ImuSample

_STROKE_M, _CLIMB_M = 0.12, 0.07
_WALL_GAP_M = 0.04
_BACKWARD_DEG = 135
_SECTOR_RAD = math.radians(8)
_THUMBNAIL_PX = (16, 12)
_CANDIDATES_S = np.arange(-0.1, 0.5, 0.002)
_KNOTS = 12  # of the curve that is fitted to the readings
_KEPT_SHARE = 0.95  # the rest may be stray readings
_LEAST_READINGS = 50
_MOST_UNEXPLAINED = 0.25  # of the readings' variance


class _Sensor(NamedTuple):
    name: str
    # The age that its driver knows of, and then anything that depends on the robot's place.
    read: Callable[[], Sequence[float]]


def delays(rig: Rig) -> Changes:
    changes = dict(_imu(rig))
    for end, end_deg in (("front", 0), ("back", 180)):
        changes |= _ranges(rig, end, end_deg)
    changes |= _floor(rig)
    for index, mount in rig.cameras.items():
        changes |= _camera(rig, index, mount)
    return changes


def delay_s(track: motion.Track, times_s: Floats, readings: Floats) -> float:
    """Each row of `readings` was heard at one of the times. Return NaN if no delay fits."""
    if len(times_s) < _LEAST_READINGS or not (variance := readings.var(axis=0).sum()):
        return math.nan
    knots = np.linspace(track.places_m.min(), track.places_m.max(), _KNOTS)

    def misfits(shift_s: float, rows: NDArray[np.intp]) -> Floats:
        places = np.interp(times_s - shift_s, track.times_s, track.places_m)
        curve = np.maximum(1 - abs(places[:, None] - knots) / (knots[1] - knots[0]), 0)
        terms = np.column_stack([curve, times_s - times_s[0]])  # the wheels slowly slip
        weights = np.linalg.lstsq(terms[rows], readings[rows], rcond=None)[0]
        return np.square(terms @ weights - readings).sum(axis=1)

    def best(rows: NDArray[np.intp]) -> float:
        return float(min(_CANDIDATES_S, key=lambda shift_s: misfits(shift_s, rows)[rows].sum()))

    every = np.arange(len(times_s))
    kept = np.argsort(misfits(best(every), every))[: round(_KEPT_SHARE * len(every))]
    shift_s = best(kept)
    fits = misfits(shift_s, kept)[kept].mean() < _MOST_UNEXPLAINED * variance
    return round(max(shift_s, 0.0), 3) if fits and shift_s < _CANDIDATES_S[-1] else math.nan


def _imu(rig: Rig) -> Changes:
    """By its pitch. In a turn the wheels skid, and the robot itself lags behind them."""
    words = "Stand the robot at the foot of a ramp, facing up, with its front wheels against it."
    rig.request(words, lambda bench: bench.stand_at_ramp())
    rows = []

    def listen(time_s: float, sample: ImuSample | None) -> None:
        if sample:
            rows.append((time_s - rig.imu.age_s, *mounting.ups_of([sample])[0]))

    return {("imu", "delay_s"): _fitted_s("the IMU", motion.rock(rig, _CLIMB_M, listen), rows)}


def _ranges(rig: Rig, end: str, end_deg: float) -> Changes:
    """In a corner, the walls slant towards the sensors at the sides too."""
    sensors: dict[Key, _Sensor] = {
        ("tofs", index, "delay_s"): _Sensor(tof.name, partial(_range, rig, tof.name))
        for index, tof in enumerate(rig.robot.tofs)
        if (abs(tof.yaw_deg) > _BACKWARD_DEG) == bool(end_deg)
    }
    if rig.lidar and not end_deg:
        sensors["lidar", "delay_s"] = _Sensor("the lidar", partial(_left_wall, rig))
    if not sensors:
        return {}
    rig.request(
        f"Point its {end} into a corner of two long walls, {_WALL_GAP_M * 100:.0f} cm from both.",
        lambda bench: bench.point_into_corner(end_deg, _WALL_GAP_M),
    )
    return _measure(rig, sensors, _STROKE_M if end_deg else -_STROKE_M)


def _range(rig: Rig, name: str) -> Sequence[float]:
    range_m = rig.tofs[name].range_m()
    return rig.tofs[name].age_s, range_m


def _left_wall(rig: Rig) -> Sequence[float]:
    bearings_rad, ranges_m, ages_s = rig.sweep()
    is_square = (np.cos(bearings_rad - math.pi / 4) > math.cos(_SECTOR_RAD)) & (ranges_m > 0)
    return (
        np.median([ages_s[is_square], ranges_m[is_square]], axis=1).tolist()
        if is_square.any()
        else ()
    )


def _floor(rig: Rig) -> Changes:
    gap_m, sensor = _STROKE_M / 2, parts.floor_sensor(rig.hardware)
    rig.request(
        f"Stand it on white, with its floor sensor {gap_m * 100:.0f} cm before a black tile.",
        lambda bench: bench.stand_before_black(gap_m),
    )

    def level() -> Sequence[float]:
        clear = sensor.light()[-1]
        return sensor.age_s, clear

    return _measure(rig, {("colour", "delay_s"): _Sensor("the floor sensor", level)}, _STROKE_M)


def _camera(rig: Rig, index: int, mount: CameraMount) -> Changes:
    short_m = _STROKE_M / 2
    rig.request(
        f"Stand it beside a wall, {short_m * 100:.0f} cm before {mount.name} faces a victim.",
        lambda bench: bench.face_victim(mount.yaw_deg, short_m + mount.x_m),
    )
    with closing(parts.camera(rig.hardware, mount)) as camera:

        def thumbnail() -> Sequence[float]:
            if (picture := camera.picture()) is None:
                return ()
            small = cv2.resize(picture, _THUMBNAIL_PX, interpolation=cv2.INTER_AREA).ravel()
            return 0.0, *small / max(small.mean(), 1)

        sensors: dict[Key, _Sensor] = {
            ("cameras", index, "delay_s"): _Sensor(mount.name, thumbnail)
        }
        return _measure(rig, sensors, _STROKE_M)


def _measure(rig: Rig, sensors: Mapping[Key, _Sensor], stroke_m: float) -> Changes:
    heard: dict[Key, list[tuple[float, ...]]] = {key: [] for key in sensors}

    def listen(time_s: float, _: object) -> None:
        for key, sensor in sensors.items():
            if (reading := sensor.read()) and np.isfinite(reading).all():
                heard[key].append((time_s - reading[0], *reading[1:]))

    track = motion.rock(rig, stroke_m, listen)
    return {key: _fitted_s(sensor.name, track, heard[key]) for key, sensor in sensors.items()}


def _fitted_s(name: str, track: motion.Track, rows: Sequence[Sequence[float]]) -> float:
    """Each row is a time and a reading."""
    table = np.array(rows)
    if not rows or math.isnan(found_s := delay_s(track, table[:, 0], table[:, 1:])):
        advice = "stand the robot as asked, and run `rescue doctor --wiring`"
        raise Trouble(f"the readings of {name} did not follow the wheels: {advice}")
    return found_s

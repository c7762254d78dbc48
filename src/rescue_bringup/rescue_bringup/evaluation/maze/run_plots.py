"""Chooses what to plot of a Maze run."""

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from rescue_bringup.evaluation.reports.plots import Band, Line, Plot
from rescue_core.geometry import Floats
from rescue_core.maze import topics
from rescue_core.maze.robot import MazeRobot, Motor, Tof
from rescue_core.maze.state import Phase
from rescue_core.maze.tiles import Floor
from rescue_core.ros.topics import Topic

from .sensor_log import LIDAR_WAYS_DEG, RunSpan, SensorLog

_MM_PER_M = _MS_PER_S = 1000
_MOST_RANGE_MM = 800
_MOST_TILT_DEG = 35
_LONGEST_TICK_MS = 250
_CHANNELS = ("clear", "red", "green", "blue")


def run_plots(log: SensorLog, span: RunSpan) -> list[Plot]:
    """A topic that the bag lacks has no plot. All are shaded during a pause or a doubt."""

    def table(topic: Topic) -> Floats | None:
        return log.table(topic, span.from_s, span.until_s)

    switch, orders = table(topics.SWITCH), table(topics.CMD_VEL)
    makers: dict[Topic, Callable[[Floats], Iterator[Plot]]] = {
        topics.RANGES: lambda ranges: _ranges(log.robot.tofs, ranges),
        topics.SCAN: _lidar,
        topics.FLOOR_LIGHT: lambda light: _floor(light, table(topics.FLOOR)),
        topics.IMU: _tilt,
        topics.JOINT_STATES: lambda speeds: _wheels(log.robot, log.wheels, speeds, orders),
        topics.BATTERY: lambda battery: _battery(log.robot, battery),
        topics.SWITCH: lambda ticks: _timing(ticks[0], orders),
    }
    pauses = [Band(a, b, "paused", "The switch is off") for a, b, on in stretches(switch) if not on]
    doubts = [
        Band(from_s, until_s, "doubt", "The robot doubts where it is")
        for from_s, until_s, phase in stretches(table(topics.STATE))
        if phase > Phase.RUNNING
    ]
    return [
        plot._replace(bands=[*pauses, *doubts, *plot.bands])
        for topic, make in makers.items()
        if (columns := table(topic)) is not None
        for plot in make(columns)
    ]


def stretches(table: Floats | None) -> list[tuple[float, float, int]]:
    """Return the start, end and value of each stretch in which a table's value stayed the same."""
    if table is None:
        return []
    times_s, values = table[:2]
    firsts = np.flatnonzero(np.diff(values, prepend=math.inf))
    ends_s = [*times_s[firsts[1:]].tolist(), float(times_s[-1])]
    return list(zip(times_s[firsts].tolist(), ends_s, map(int, values[firsts]), strict=True))


def _ranges(tofs: Sequence[Tof], table: Floats) -> Iterator[Plot]:
    times_s, *ranges_m = table
    lines: dict[str, list[Line]] = {"ahead and behind": [], "to the left": [], "to the right": []}
    for tof, range_m in zip(tofs, ranges_m, strict=False):
        side = "to the left" if tof.yaw_deg > 0 else "to the right"
        way = side if 45 < abs(tof.yaw_deg) < 135 else "ahead and behind"
        lines[way].append(Line(tof.name, times_s, range_m * _MM_PER_M))
    for way in filter(lines.get, lines):
        yield Plot(f"Ranges {way}", "mm", (0, _MOST_RANGE_MM), 0, lines[way])


def _lidar(table: Floats) -> Iterator[Plot]:
    ways = zip(LIDAR_WAYS_DEG, table[1:] * _MM_PER_M, strict=True)
    lines = [Line(way, table[0], ranges_mm) for way, ranges_mm in ways]
    yield Plot("Ranges of the lidar", "mm", (0, _MOST_RANGE_MM), 0, lines)


def _floor(light: Floats, verdicts: Floats | None) -> Iterator[Plot]:
    times_s, percent = light[0], light[1:] * 100
    lines = [Line(n, times_s, p, f"light_{n}") for n, p in zip(_CHANNELS, percent, strict=True)]
    colours = {floor.value: floor.name.lower() for floor in Floor if floor is not Floor.WHITE}
    bands = [
        Band(from_s, until_s, colours[floor], f"Taken for {colours[floor]}")
        for from_s, until_s, floor in stretches(verdicts)
        if floor in colours
    ]
    top = math.floor(np.nanmax(percent, initial=0) / 10 + 1) * 10
    yield Plot("Floor level", "% of full scale", (0, top), 1, lines, bands)


def _tilt(table: Floats) -> Iterator[Plot]:
    times_s, (pitch_deg, roll_deg) = table[0], np.degrees(table[1:])
    lines = Line("nose up", times_s, pitch_deg), Line("left side up", times_s, roll_deg)
    yield Plot("Tilt", "degrees", (-_MOST_TILT_DEG, _MOST_TILT_DEG), 1, lines)


def _wheels(
    robot: MazeRobot, motors: Sequence[Motor], table: Floats, orders: Floats | None
) -> Iterator[Plot]:
    times_s, speeds_mm_s = table[0], table[1:] * robot.drive.wheel_radius_m * _MM_PER_M
    top = math.ceil(robot.drive.top_speed_m_s * 10) * 100
    for name, sign in (("left", 1), ("right", -1)):
        wheels = zip(motors, speeds_mm_s, strict=True)
        lines = [
            Line(motor.name, times_s, speed) for motor, speed in wheels if motor.y_m * sign > 0
        ]
        if orders is not None:
            asked_m_s = orders[1] - orders[2] * sign * robot.drive.track_m / 2
            lines.insert(0, Line("asked", orders[0], asked_m_s * _MM_PER_M, "asked"))
        yield Plot(f"Wheel speeds on the {name}", "mm/s", (-top, top), 0, lines)


def _battery(robot: MazeRobot, table: Floats) -> Iterator[Plot]:
    """It is read once a second, so the last reading holds for as long."""
    times_s, voltages_v = np.append(table[0], table[0, -1] + 1), np.append(table[1], table[1, -1])
    lines = [Line("voltage", times_s, voltages_v)]
    if robot.battery:
        lines.append(Line("low_v", times_s, np.full_like(times_s, robot.battery.low_v), "asked"))
    levels_v = np.concatenate([line.values for line in lines])
    if (levels_v := levels_v[np.isfinite(levels_v)]).size:
        limits = math.floor(levels_v.min()), math.floor(levels_v.max()) + 1
        yield Plot("Battery", "V", limits, 2, lines)


def _timing(ticks_s: Floats, orders: Floats | None) -> Iterator[Plot]:
    """An order is late by the ticks that came between its readings and itself."""
    lines = [Line("between readings", ticks_s[1:], np.diff(ticks_s) * _MS_PER_S)]
    if orders is not None:
        lines.append(Line("between orders", orders[0, 1:], np.diff(orders[0]) * _MS_PER_S))
        lines.append(Line("order late by", orders[0], orders[3] * _MS_PER_S))
    yield Plot("Tick timing", "ms", (0, _LONGEST_TICK_MS), 0, lines)

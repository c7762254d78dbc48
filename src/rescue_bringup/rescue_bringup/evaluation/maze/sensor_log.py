"""The readings, orders and complaints in a Maze bag, as tables over time."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from diagnostic_msgs.msg import DiagnosticStatus

from rescue_bringup.bags.cdr import stamp_ms_of
from rescue_bringup.bags.reader import Bag
from rescue_core.geometry import Floats
from rescue_core.maze import topics
from rescue_core.maze.robot import Lidar, MazeRobot
from rescue_core.maze.state import Phase
from rescue_core.maze.sweep import sweep_from
from rescue_core.ros.messages import up_of
from rescue_core.ros.topics import Topic

LIDAR_WAYS_DEG = {"ahead": 0, "left": 90, "behind": 180, "right": -90}
_SECTOR_RAD = math.radians(5)  # either side of each of those
_MARGIN_S = 10  # of a robot that waits, shown before and after each run


class Complaint(NamedTuple):
    time_s: float
    part: str
    is_error: bool  # or else a warning
    message: str


class RunSpan(NamedTuple):
    """The stamps of one run's page."""

    from_s: float
    until_s: float
    own_from_s: float  # before this, the robot still held the map of an earlier run


class SensorLog:
    """Each table's first column is the stamp, in seconds."""

    def __init__(self, bag: Bag, robot: MazeRobot) -> None:
        self.robot = robot
        self.wheels = robot.drive.measured
        self.complaints: list[Complaint] = []
        self._tick_s = -math.inf  # the newest that the recorder had heard of
        self._run_ids: list[int] = []  # of each state; they are too long for a float
        columns = self._columns()
        rows: defaultdict[Topic, list[tuple[float, ...]]] = defaultdict(list)
        for topic, data in bag.raw([*columns, topics.DIAGNOSTICS]):
            time_s, message = stamp_ms_of(data) / 1000, bag.read(topic, data)
            if topic is topics.DIAGNOSTICS:
                self._note_complaints(time_s, message.status)
                continue
            if topic is topics.SWITCH:
                self._tick_s = time_s
            elif topic is topics.STATE:
                self._run_ids.append(message.run)
            rows[topic].append((time_s, *columns[topic](message, time_s)))
        self._tables = {topic: np.array(table) for topic, table in rows.items()}

    def table(self, topic: Topic, from_s: float, until_s: float) -> Floats | None:
        """Return the columns for a stretch of time, counted from its start, if it has any rows."""
        if (table := self._tables.get(topic)) is None:
            return None
        table = table[(from_s <= table[:, 0]) & (table[:, 0] <= until_s)]
        table[:, 0] -= from_s
        return table.T if len(table) else None

    def runs(self) -> list[RunSpan]:
        """A flick of the switch also names a run, but one that never drives. It does not count."""
        times_s, phases, *_ = self._tables[topics.STATE].T
        ids, spans, last_end_s = np.array(self._run_ids), [], math.floor(times_s[0])
        for run in dict.fromkeys(ids[phases >= Phase.RUNNING].tolist()):
            own_s = times_s[ids == run]
            start_s, end_s = times_s[(ids == run) & (phases != Phase.PAUSED)][[0, -1]]
            is_first = not ids[times_s < own_s[0]].any()
            from_s = math.floor(min(max(start_s - _MARGIN_S, math.ceil(last_end_s)), start_s))
            until_s = min(end_s + _MARGIN_S, own_s[-1])
            spans.append(RunSpan(from_s, until_s, from_s if is_first else max(own_s[0], from_s)))
            last_end_s = end_s
        return spans

    def _columns(self) -> dict[Topic, Callable[[Any, float], Sequence[float]]]:
        def speeds(joints: Any, _: float) -> list[float]:
            by_name = dict(zip(joints.name, joints.velocity, strict=False))
            return [by_name.get(motor.name, math.nan) for motor in self.wheels]

        def order(command: Any, time_s: float) -> tuple[float, float, float]:
            late_s = max(self._tick_s - time_s, 0.0)
            return command.twist.linear.x, command.twist.angular.z, late_s

        return {
            topics.SCAN: lambda scan, _: _four_ways_m(scan, self.robot.lidar),
            topics.RANGES: lambda ranges, _: ranges.ranges_m,
            topics.FLOOR_LIGHT: lambda light, _: (light.clear, light.red, light.green, light.blue),
            topics.FLOOR: lambda floor, _: (floor.floor,),
            topics.IMU: lambda imu, _: _pitch_and_roll_rad(imu),
            topics.JOINT_STATES: speeds,
            topics.CMD_VEL: order,
            topics.BATTERY: lambda battery, _: (battery.voltage,),
            topics.SWITCH: lambda switch, _: switch.buttons[:1],
            topics.STATE: lambda state, _: (state.phase, state.relocations, *state.tile),
        }

    def _note_complaints(self, time_s: float, statuses: Sequence[Any]) -> None:
        for status in statuses:
            if status.level != DiagnosticStatus.OK:
                is_error = status.level != DiagnosticStatus.WARN
                self.complaints.append(Complaint(time_s, status.name, is_error, status.message))


def _four_ways_m(scan: Any, lidar: Lidar | None) -> list[float]:
    ways_m = [math.nan] * len(LIDAR_WAYS_DEG)
    if lidar:
        bearings_rad, ranges_m, _ = sweep_from(scan, lidar)
        for index, way_deg in enumerate(LIDAR_WAYS_DEG.values()):
            is_near = np.cos(bearings_rad - math.radians(way_deg)) > math.cos(_SECTOR_RAD)
            if (heard_m := np.sort(ranges_m[is_near & ~np.isnan(ranges_m)])).size:
                ways_m[index] = float(heard_m[heard_m.size // 2])
    return ways_m


def _pitch_and_roll_rad(imu: Any) -> tuple[float, float]:
    """Nose up and left side up are positive."""
    if imu.orientation_covariance[0] < 0:
        return math.nan, math.nan
    forward, left, up = up_of(imu.orientation).tolist()
    return math.atan2(forward, math.hypot(left, up)), math.atan2(left, up)

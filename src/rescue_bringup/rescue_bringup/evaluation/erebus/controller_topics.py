"""A team's controller as messages, on the topics that our own robot would use. It needs no ROS.

They hold the true pose, the prints, and the samples that the controller read. A camera or lidar
that it does not read is drawn once a second, which changes nothing that it will read later.
"""

import array
import math
from collections.abc import Callable, Sequence
from typing import Any

import cv2
import numpy as np
from geometry_msgs.msg import PointStamped, PoseStamped
from rcl_interfaces.msg import Log
from sensor_msgs.msg import BatteryState, JointState, LaserScan, Range
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage

from rescue_bringup.evaluation.controller.console import Line
from rescue_core.erebus import topics
from rescue_core.erebus.camera import cameras_of
from rescue_core.erebus.robot import LIDAR_MAIN_SLOPE_RAD, Part, PartKind
from rescue_core.geometry import Pose
from rescue_core.ros.images import camera_info_message, image_message
from rescue_core.ros.lockstep import stamp_from_ms
from rescue_core.ros.messages import BASE_FRAME, MAP_FRAME
from rescue_core.ros.topics import TF, TF_STATIC, Topic, camera_info
from rescue_core.ros.transforms import mount_transform, named_transform, write_pose
from rescue_interfaces.msg import GameStatus
from rescue_sim.erebus import sensors
from rescue_sim.erebus.match import Match
from rescue_sim.erebus.webots.controller.session import TICK_MS

_PRINTS = Topic("/rosout", Log)
_SLOW_PERIOD_MS = 1024
_INFO = 20  # a log's level

_Listener = Callable[[Topic, int, Any], None]  # gets the topic, the time in ms, and the message


class ControllerTopics:
    """Its listeners must be added before `begin`."""

    def __init__(self, match: Match) -> None:
        self.listeners: list[_Listener] = []
        self._match = match
        self._now_ms = self._period = 0
        self._slow_ms = -_SLOW_PERIOD_MS
        self._due: set[str] = set()  # the sensors whose next sample is wanted
        self._sent_ms: dict[str, int] = {}
        self._fixtures: dict[Topic, Any] = {TF_STATIC: TFMessage()}
        self._sensors: dict[str, tuple[Part, Topic, str]] = {}  # with its frame
        design = match.design
        for camera, part in zip(cameras_of(design), design.of_kind(PartKind.CAMERA), strict=True):
            frame = f"{camera.name}_optical"
            self._add(part, topics.image(camera.name), frame, camera.rotation)
            self._fixtures[camera_info(camera.name)] = camera_info_message(camera, frame)
        for index, part in enumerate(design.of_kind(PartKind.DISTANCE_SENSOR)):
            self._add(part, topics.distance(index), f"distance_{index}", part.rotation)
        for part in design.parts:
            if part.kind is PartKind.LIDAR:
                self._add(part, topics.SCAN, "lidar", part.rotation)
            elif part.kind is PartKind.COLOUR_SENSOR:
                self._add(part, topics.FLOOR_COLOUR, "colour_sensor", part.rotation)
            elif part.kind is PartKind.GPS:
                self._sensors[part.name] = part, topics.GPS, MAP_FRAME
        self._pose = PoseStamped(header=Header(frame_id=MAP_FRAME))
        self._tf = TFMessage(transforms=[named_transform(MAP_FRAME, BASE_FRAME)])
        self._joints = JointState(name=[wheel.name for wheel in design.of_kind(PartKind.WHEEL)])

    @property
    def topics(self) -> Sequence[Topic]:
        own = topics.POSE, TF, topics.JOINT_STATES, topics.STATUS, topics.BATTERY, _PRINTS
        return [*self._fixtures, *own, *(topic for _, topic, _ in self._sensors.values())]

    def begin(self) -> None:
        for topic, message in self._fixtures.items():
            self._tell(topic, message)
        self.tick(is_urgent=True)

    def note_sample(self, name: str, tick: int, reading: Any) -> None:
        if name in self._due:
            self._due.remove(name)
            self._tell_sample(name, tick * TICK_MS, reading)

    def note_line(self, line: Line) -> None:
        stamp = stamp_from_ms(round(1000 * line.sim_time_s))
        self._tell(_PRINTS, Log(stamp=stamp, level=_INFO, name="controller", msg=line.text))

    def tick(self, is_urgent: bool = False) -> None:
        """Call after each step."""
        self._now_ms = round(1000 * self._match.time_s)
        before, self._period = self._period, self._now_ms // topics.LOOK_PERIOD_MS
        if self._period == before and not is_urgent:
            return
        if is_urgent or self._now_ms >= self._slow_ms + _SLOW_PERIOD_MS:
            self._slow_ms = self._now_ms
            self._tell_status()
            self._look_unasked()
        self._tell_pose()
        self._due = set(self._sensors)

    def _add(self, part: Part, topic: Topic, frame: str, rotation: Any) -> None:
        self._sensors[part.name] = part, topic, frame
        self._fixtures[TF_STATIC].transforms.append(
            mount_transform(frame, part.position_m, rotation)
        )

    def _tell(self, topic: Topic, message: Any) -> None:
        for listener in self.listeners:
            listener(topic, self._now_ms, message)

    def _tell_sample(self, name: str, stamp_ms: int, reading: Any) -> None:
        part, topic, frame = self._sensors[name]
        header = Header(stamp=stamp_from_ms(stamp_ms), frame_id=frame)
        self._tell(topic, _message(part, reading, header))
        self._sent_ms[name] = self._now_ms

    def _look_unasked(self) -> None:
        for name, (part, _, _) in self._sensors.items():
            is_stale = self._sent_ms.get(name, -math.inf) <= self._now_ms - _SLOW_PERIOD_MS
            if is_stale and part.kind in (PartKind.CAMERA, PartKind.LIDAR):
                self._tell_sample(name, self._now_ms, self._match.peek(part))

    def _tell_pose(self) -> None:
        (x_m, y_m, _), axes = self._match.pose
        pose, edge = Pose(x_m, y_m, math.atan2(axes[1, 0], axes[0, 0])), self._tf.transforms[0]
        write_pose(pose, self._pose.pose.position, self._pose.pose.orientation)
        write_pose(pose, edge.transform.translation, edge.transform.rotation)
        self._joints.position = array.array("d", self._match.wheel_angles_rad)
        stamp = stamp_from_ms(self._now_ms)
        self._pose.header.stamp = edge.header.stamp = self._joints.header.stamp = stamp
        self._tell(topics.POSE, self._pose)
        self._tell(TF, self._tf)
        self._tell(topics.JOINT_STATES, self._joints)

    def _tell_status(self) -> None:
        referee, header = self._match.referee, Header(stamp=stamp_from_ms(self._now_ms))
        status, clocks = GameStatus(header=header, score=float(referee.score)), referee.clocks
        status.game_time_left_s = float(clocks.game_limit_s - clocks.game_s)
        status.real_time_left_s = float(clocks.real_limit_s - clocks.real_s)
        status.lacks_of_progress = sum(e.kind == "lack_of_progress" for e in referee.events)
        self._tell(topics.STATUS, status)
        if referee.battery:
            share = referee.battery.percent / 100
            self._tell(topics.BATTERY, BatteryState(header=header, present=True, percentage=share))


def _message(part: Part, reading: Any, header: Header) -> Any:
    if part.kind is PartKind.GPS:
        fix = PointStamped(header=header)
        (fix.point.x, fix.point.z, south_m), _ = reading
        fix.point.y = -south_m
        return fix
    if part.kind is PartKind.DISTANCE_SENSOR:
        most_m = sensors.DISTANCE_MAX
        range_m = float(reading) if reading < most_m else math.inf
        return Range(header=header, radiation_type=Range.INFRARED, max_range=most_m, range=range_m)
    if part.kind is PartKind.LIDAR:
        layer = 2 if part.rotation[2, 2] > 0 else 1  # the one that slopes down a little
        ranges_m = np.frombuffer(reading, np.float32).reshape(sensors.LIDAR_LAYERS, -1)[layer]
        step_rad = -math.tau / sensors.LIDAR_RAYS
        return LaserScan(
            header=header,
            angle_min=step_rad / 2,
            angle_max=step_rad * (sensors.LIDAR_RAYS - 0.5),
            angle_increment=step_rad,
            range_min=sensors.LIDAR_MIN_M,
            range_max=sensors.LIDAR_MAX_M,
            ranges=array.array("f", (ranges_m * math.cos(LIDAR_MAIN_SLOPE_RAD)).tobytes()),
        )
    bgra = np.frombuffer(reading, np.uint8).reshape(part.height_px, part.width_px, 4)
    return image_message(np.asarray(cv2.cvtColor(bgra, cv2.COLOR_BGRA2BGR)), header)

"""Publishes the robot's pose, its odometry and the two moving transforms."""

import math
from dataclasses import dataclass
from typing import Any

from geometry_msgs.msg import PoseStamped, Quaternion
from std_msgs.msg import Header

from rescue_core.erebus import topics
from rescue_core.erebus.node import ErebusNode, is_at_start
from rescue_core.erebus.robot import WHEEL_RADIUS_M, PartKind
from rescue_core.geometry import Pose
from rescue_core.ros.lockstep import Tick
from rescue_core.ros.messages import MAP_FRAME, scan_from, yaw_of
from rescue_core.ros.odometry import OdometryPublisher, map_to_odom_setting
from rescue_mapping.erebus.pose.estimator import PoseEstimator, PoseSettings, Readings


@dataclass(frozen=True)
class PoseNodeSettings(PoseSettings):
    publish_map_to_odom: bool = map_to_odom_setting()


class PoseNode(ErebusNode):
    NAME = "pose"
    SETTINGS = PoseNodeSettings

    def __init__(self, **node_options: Any) -> None:
        super().__init__(**node_options)
        design = self.declare_robot()
        self._settings = self.declare_settings(PoseNodeSettings)
        self._lidar_m = design.of_kind(PartKind.LIDAR)[0].position_m
        self._gps_mount_m = design.of_kind(PartKind.GPS)[0].position_m[:2]
        self._has_only_gyro = not design.of_kind(PartKind.INERTIAL_UNIT)
        self._estimator: PoseEstimator | None = None
        self._last: Tick | None = None
        self._pose = PoseStamped(header=Header(frame_id=MAP_FRAME))
        self._pose_publisher = self.advertise(topics.POSE)
        self._odometry = OdometryPublisher(self, self._settings.publish_map_to_odom)
        inputs = [topics.JOINT_STATES, topics.IMU, topics.GPS, topics.SCAN, topics.STATUS]
        self.each_tick(inputs, self._on_tick)

    def _on_tick(self, tick: Tick) -> None:
        last, self._last = self._last or tick, tick
        readings = self._readings(tick, last)
        if self._estimator is None:
            self._estimator = PoseEstimator(self._settings, readings, self._has_only_gyro)
            if not is_at_start(tick):
                self._estimator.start_anywhere(readings)
            elif self._has_only_gyro:  # the bridge has nudged it, to find its heading
                turned_rad = sum(tick[topics.JOINT_STATES].position)
                self._estimator.start_ahead(WHEEL_RADIUS_M * turned_rad / 2)
        self._estimator.update(readings)
        pose = self._estimator.pose

        self._pose.header.stamp = tick.stamp
        self._pose.pose.position.x, self._pose.pose.position.y = pose.x_m, pose.y_m
        tilted = tick[topics.IMU].orientation
        self._pose.pose.orientation = _turned(tilted, self._estimator.yaw_correction_rad)
        self._pose_publisher.publish(self._pose)
        self._odometry.publish(tick, pose, self._estimator.odometry)

    def _readings(self, tick: Tick, last: Tick) -> Readings:
        joints, last_joints = tick[topics.JOINT_STATES], last[topics.JOINT_STATES]
        turned_rad = sum(joints.position) - sum(last_joints.position)
        yaw_rad = yaw_of(tick[topics.IMU].orientation)
        fix = tick[topics.GPS].point
        return Readings(
            travel_m=WHEEL_RADIUS_M * turned_rad / 2,
            yaw_rad=yaw_rad,
            gps_m=Pose(fix.x, fix.y, yaw_rad).to_map(-self._gps_mount_m),
            scan=scan_from(tick[topics.SCAN], self._lidar_m),
            was_moved=tick[topics.STATUS].lacks_of_progress > last[topics.STATUS].lacks_of_progress,
        )


def _turned(q: Quaternion, angle_rad: float) -> Quaternion:
    """Turn an orientation about the map's vertical, which keeps its tilt."""
    if not angle_rad:
        return q
    cos, sin = math.cos(angle_rad / 2), math.sin(angle_rad / 2)
    x, y = cos * q.x - sin * q.y, cos * q.y + sin * q.x
    return Quaternion(x=x, y=y, z=cos * q.z + sin * q.w, w=cos * q.w - sin * q.z)

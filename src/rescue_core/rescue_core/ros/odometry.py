"""Publishes `odom`, and the frames `map`, `odom` and `base_link` that ROS's REP 105 asks for."""

from typing import Any

import numpy as np
from nav_msgs.msg import Odometry
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage

from rescue_core.geometry import Pose, wrap_angle
from rescue_core.ros.lockstep import Tick
from rescue_core.ros.messages import BASE_FRAME, MAP_FRAME, ODOM_FRAME
from rescue_core.ros.node import RescueNode
from rescue_core.ros.topics import ODOM, TF
from rescue_core.ros.transforms import named_transform, write_pose, write_transform
from rescue_core.settings import setting


def map_to_odom_setting() -> Any:
    return setting(True, "Send the transform from map to odom. False leaves it to another node.")


class OdometryPublisher:
    """Odometry drifts but never jumps. Each correction goes into the transform from map to odom."""

    def __init__(self, node: RescueNode, publish_map_to_odom: bool) -> None:
        self._odom = Odometry(header=Header(frame_id=ODOM_FRAME), child_frame_id=BASE_FRAME)
        frames = [(ODOM_FRAME, BASE_FRAME), *[(MAP_FRAME, ODOM_FRAME)] * publish_map_to_odom]
        self._tf = TFMessage(transforms=[named_transform(*pair) for pair in frames])
        self._odom_publisher = node.advertise(ODOM)
        self._tf_publisher = node.advertise(TF)
        self._last: tuple[float, Pose] | None = None
        self._publish_map_to_odom = publish_map_to_odom
        self._origin: Pose | None = None

    def publish(self, tick: Tick, pose: Pose, odometry: Pose) -> None:
        """`pose` is the robot in the map frame, and `odometry` the robot in the odom frame."""
        if not self._publish_map_to_odom:  # a stock SLAM lays its map on odom, and so on our map
            origin = self._origin = self._origin or _odom_in_map(pose, odometry)
            yaw_rad = wrap_angle(origin.yaw_rad + odometry.yaw_rad)
            odometry = Pose.at(origin.to_map(odometry.position_m), yaw_rad)
        last_s, before = self._last or (tick.time_s, odometry)
        self._last = tick.time_s, odometry
        if self._odom_publisher.get_subscription_count():
            self._publish_odometry(tick, odometry, before, tick.time_s - last_s)
        if self._tf_publisher.get_subscription_count():
            self._publish_transforms(tick, pose, odometry)

    def _publish_odometry(self, tick: Tick, odometry: Pose, before: Pose, span_s: float) -> None:
        self._odom.header.stamp = tick.stamp
        write_pose(odometry, self._odom.pose.pose.position, self._odom.pose.pose.orientation)
        if span_s:
            twist = self._odom.twist.twist
            twist.linear.x = -float(odometry.to_robot(before.position_m)[0]) / span_s
            twist.angular.z = wrap_angle(odometry.yaw_rad - before.yaw_rad) / span_s
        self._odom_publisher.publish(self._odom)

    def _publish_transforms(self, tick: Tick, pose: Pose, odometry: Pose) -> None:
        correction = _odom_in_map(pose, odometry)
        for message, link in zip(self._tf.transforms, (odometry, correction), strict=False):
            message.header.stamp = tick.stamp
            write_transform(link, message.transform)
        self._tf_publisher.publish(self._tf)


def _odom_in_map(pose: Pose, odometry: Pose) -> Pose:
    return Pose.at(pose.to_map(odometry.to_robot(np.zeros(2))), pose.yaw_rad - odometry.yaw_rad)

"""Builds the entries of /tf and /tf_static."""

import math

from geometry_msgs.msg import Quaternion, Transform, TransformStamped, Vector3
from scipy.spatial.transform import Rotation
from std_msgs.msg import Header

from rescue_core.geometry import Floats, Pose
from rescue_core.ros.messages import BASE_FRAME


def named_transform(parent: str, child: str) -> TransformStamped:
    return TransformStamped(header=Header(frame_id=parent), child_frame_id=child)


def mount_transform(frame: str, position_m: Floats, rotation: Floats) -> TransformStamped:
    """Fix a sensor's frame on the robot."""
    message = named_transform(BASE_FRAME, frame)
    translation, turn = message.transform.translation, message.transform.rotation
    translation.x, translation.y, translation.z = position_m.tolist()
    turn.x, turn.y, turn.z, turn.w = Rotation.from_matrix(rotation).as_quat().tolist()
    return message


def write_pose(pose: Pose, position: Vector3, orientation: Quaternion) -> None:
    """Fill in the fields of a message that is reused."""
    position.x, position.y = float(pose.x_m), float(pose.y_m)
    orientation.z, orientation.w = math.sin(pose.yaw_rad / 2), math.cos(pose.yaw_rad / 2)


def write_transform(pose: Pose, transform: Transform) -> None:
    write_pose(pose, transform.translation, transform.rotation)

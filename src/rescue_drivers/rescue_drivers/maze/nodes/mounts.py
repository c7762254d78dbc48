"""Publishes where the Maze robot's sensors sit."""

import math
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage

from rescue_core.maze.node import MazeNode
from rescue_core.maze.robot import Mount
from rescue_core.ros.topics import ROBOT_DESCRIPTION, TF_STATIC
from rescue_core.ros.transforms import mount_transform
from rescue_drivers.maze.nodes.cameras import optical_frame
from rescue_drivers.maze.nodes.floor_light import COLOUR_FRAME
from rescue_drivers.maze.nodes.imu import IMU_FRAME
from rescue_drivers.maze.nodes.lidar import LIDAR_FRAME
from rescue_drivers.maze.urdf import maze_urdf


class MountsNode(MazeNode):
    NAME = "mounts"

    def __init__(self, **node_options: Any) -> None:
        super().__init__(**node_options)
        robot = self.declare_maze_robot()
        transforms = [
            mount_transform(IMU_FRAME, np.zeros(3), np.eye(3)),
            _turned(COLOUR_FRAME, robot.colour, "y", math.pi / 2),
            *(_turned(tof.name, tof, "z", tof.yaw_rad) for tof in robot.tofs),
        ]
        if robot.lidar:
            transforms.append(_turned(LIDAR_FRAME, robot.lidar, "z", robot.lidar.yaw_rad))
        for camera in (mount.pinhole for mount in robot.cameras):
            frame = optical_frame(camera.name)
            transforms.append(mount_transform(frame, camera.position_m, camera.rotation))
        self.advertise(TF_STATIC).publish(TFMessage(transforms=transforms))
        self.advertise(ROBOT_DESCRIPTION).publish(String(data=maze_urdf(robot)))


def _turned(frame: str, mount: Mount, axis: str, angle_rad: float) -> Any:
    position_m = np.array([mount.x_m, mount.y_m, mount.z_m])
    return mount_transform(frame, position_m, Rotation.from_euler(axis, angle_rad).as_matrix())

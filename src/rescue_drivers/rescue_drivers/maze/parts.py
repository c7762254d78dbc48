"""Opens each part of the robot with the driver that its `kind` in the robot file names."""

from rescue_drivers.maze.hardware import Hardware
from rescue_drivers.maze.lidar.serial_lidar import SerialLidar
from rescue_drivers.maze.lidar.topic_lidar import TopicLidar


def lidar(hardware: Hardware) -> SerialLidar | TopicLidar:
    mount = hardware.robot.lidar
    assert mount
    return (TopicLidar if mount.kind == "topic" else SerialLidar)(hardware, mount)

"""The length of a tick, and how long before its tick each reading was taken."""

from typing import Any, NamedTuple

from rescue_core.maze.robot import MazeRobot

TICK_MS = 50  # the drivers read every sensor this often
TICK_S = TICK_MS / 1000
# In `reading_ages`, these stand beside the range sensors' names, which never begin with _.
WHEELS, IMU, FLOOR = "_wheels", "_imu", "_floor"


class Ages(NamedTuple):
    wheels_s: float
    imu_s: float
    floor_s: float
    ranges_s: tuple[float, ...]  # in the robot file's order


FRESH = Ages(0.0, 0.0, 0.0, ())


def ages_from(robot: MazeRobot, message: Any = None) -> Ages:
    """Add the robot file's delays to the ages that a driver has measured, if any.

    ROS has no type for a list of named numbers but `JointState`, so `position` holds the ages.
    """
    measured_s = dict(zip(message.name, message.position, strict=True)) if message else {}
    return Ages(
        measured_s.get(WHEELS, 0.0),
        measured_s.get(IMU, 0.0) + robot.imu.delay_s,
        measured_s.get(FLOOR, 0.0) + robot.colour.delay_s,
        tuple(measured_s.get(tof.name, 0.0) + tof.delay_s for tof in robot.tofs),
    )
